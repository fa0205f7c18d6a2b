# Scores of vectors and matrices.

score <- function(y_true, y_pred, metrics = NULL, weights = NULL, reference = NULL, k = NULL,
                  y_train = NULL, season = NULL, na.rm = FALSE, threads = NULL) {
  arrays <- arrays_of(list(
    y_true = y_true, y_pred = y_pred, weights = weights, reference = reference, y_train = y_train
  ))
  score_columns(c(arrays, list(
    metrics = joined(metrics), k = k, season = season, na.rm = na.rm, threads = threads
  )))
}

score_interval <- function(y_true, lower, upper, level, weights = NULL, na.rm = FALSE,
                           threads = NULL) {
  # The core would blame the name of a metric, which the user has not written.
  if (!is.numeric(level) || is.object(level) || !isTRUE(level > 0 & level < 1)) {
    refuse("level must be one number between 0 and 1, such as 0.95", argument = "level")
  }
  arrays <- arrays_of(list(y_true = y_true, lower = lower, upper = upper, weights = weights), 3)
  names(arrays)[2:3] <- c("y_pred", "y_upper")
  scores <- score_columns(c(arrays, list(
    metrics = sprintf("coverage,width,interval_score(%.17g)", level), na.rm = na.rm,
    threads = threads, subjects = list(y_pred = "lower", y_upper = "upper")
  )))
  names(scores)[ncol(scores)] <- "interval_score"
  scores
}

score_columns <- function(request) {
  scores <- core("score", request)
  n_columns <- length(.subset2(scores, "n")) # nrow() would take as long as 100 pairs do
  if (n_columns == 1) {
    return(scores)
  }
  table_of(list(column = column_key(names_of_columns(request), n_columns)), scores)
}

metric_table <- function() {
  table <- as.data.frame(t(core("metrics")))
  flags <- c("weighted", "streams", "correctly_rounded")
  names(table) <- c("name", "formula", "undefined", "better", flags)
  table[flags] <- lapply(table[flags], as.logical)
  table
}
