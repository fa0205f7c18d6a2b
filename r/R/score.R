# Scores of vectors and matrices.

score <- function(y_true, y_pred, metrics = NULL, weights = NULL, reference = NULL, k = NULL,
                  y_train = NULL, season = NULL, na.rm = FALSE, threads = NULL) {
  if (is.null(y_true)) check_losses_are_meant(substitute(y_true), metrics)
  arrays <- arrays_of(list(
    y_true = y_true, y_pred = y_pred, weights = weights, reference = reference, y_train = y_train
  ))
  if (!is.null(y_train)) {
    season <- season %||% season_of(y_train)
    arrays <- c(arrays, training_times_of(y_train))
  }
  request <- c(arrays, list(
    metrics = joined(metrics), k = k, season = season, na.rm = na.rm, threads = threads
  ))
  scores <- core("score", request)
  n_columns <- length(.subset2(scores, "n")) # nrow() would take as long as 100 pairs do
  if (n_columns == 1) {
    return(scores)
  }
  table_of(list(column = column_key(names_of_columns(request), n_columns)), scores)
}

score_interval <- function(y_true, lower, upper, level, weights = NULL, na.rm = FALSE,
                           threads = NULL) {
  # The core would blame the name of a metric, which the user has not written.
  if (!is.numeric(level) || is.object(level) || !isTRUE(level > 0 & level < 1)) {
    refuse("level must be one number between 0 and 1, such as 0.95", argument = "level")
  }
  metrics <- sprintf("coverage,width,interval_score(%.17g)", level)
  scores <- score(y_true, bounds(lower, upper), metrics, weights, na.rm = na.rm, threads = threads)
  names(scores)[ncol(scores)] <- "interval_score"
  scores
}

metric_table <- function() metric_rows(core("metrics"))

metric_rows <- function(texts) {
  table <- as.data.frame(t(texts))
  flags <- c("weighted", "streams", "correctly_rounded")
  names(table) <- c("name", "formula", "undefined", "better", flags)
  table[flags] <- lapply(table[flags], as.logical)
  table
}
