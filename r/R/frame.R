# Scores and ranks of the columns of a data frame, by group.

score_frame <- function(data, y_true, y_pred, by = NULL, metrics = NULL, weights = NULL,
                        reference = NULL, k = NULL, train = NULL, season = NULL, na.rm = FALSE,
                        confidence_level = NULL, cluster = NULL, block = NULL, baseline = NULL,
                        n_resamples = NULL, seed = NULL, threads = NULL, mean_over = NULL,
                        time = NULL, cutoff = NULL) {
  resamples <- !is.null(c(confidence_level, cluster, block, baseline))
  frame_table(if (resamples) "bootstrap" else "score", environment(), metrics, baseline)
}

rank_models <- function(data, y_true, y_pred, by = NULL, metric = NULL, weights = NULL,
                        reference = NULL, k = NULL, train = NULL, season = NULL, na.rm = FALSE,
                        confidence_level = NULL, cluster = NULL, block = NULL, n_resamples = NULL,
                        seed = NULL, threads = NULL, mean_over = NULL, time = NULL, cutoff = NULL) {
  frame_table("rank", environment(), metric, NULL)
}

# `asked` holds the arguments that the two functions share.
frame_table <- function(task, asked, metrics, baseline) {
  data <- asked$data
  y_true <- asked$y_true
  if (!is.null(baseline)) check_names(baseline, "baseline")
  models <- models_of(asked$y_pred)
  further <- names(columns_in(data, setdiff(baseline, names(models)), "baseline"))
  if (length(y_true) < 2) models[further] <- further
  by <- union(dplyr_groups(data), names(columns_in(data, asked$by, "by")))
  if (!is.null(asked$cutoff)) column_in(data, asked$cutoff, "cutoff")
  series <- series_in(data, by, asked$mean_over, asked$cutoff)

  request <- arrays_in(data, y_true, models, asked$weights, asked$reference, asked$train)
  if (!is.null(baseline)) {
    request$baselines <- baselines_of(baseline, y_true, names(models), request)
  }
  for (role in c("time", "cluster")) {
    if (is.character(asked[[role]])) request$subjects[[role]] <- subjects_of(asked[[role]], role)
  }
  described <- core(task, c(
    request, series$request, training_in(asked, models, series$keys),
    drawn_in(asked, task != "score", !is.null(series$request$means)),
    resampling_options(asked),
    list(
      metrics = joined(metrics), takes_one_metric = task == "rank", is_described = TRUE,
      spellings = c(y_train = "train", metrics = if (task == "rank") "metric")
    )
  ))
  fields <- beside_scores(described)

  group <- rep(seq_along(series$rows), each = length(models))
  model <- rep_len(seq_along(models), length(group))
  if (task == "rank") {
    sorted <- order(group, request$targets[model], fields[["rank"]])
    model <- model[sorted]
    fields <- lapply(fields, `[`, sorted)
  }
  keys <- lapply(.subset(data, by), function(key) unname(key[series$rows[group]]))
  target <- if (length(y_true) > 1) unname(y_true)[model]
  table_of(c(keys, list(target = target, prediction = names(models)[model])), fields)
}

training_in <- function(asked, models, keys) {
  train <- asked$train
  if (is.null(train) || nrow(asked$data) == 0) {
    return(list(season = asked$season))
  }
  predictions <- unlist(lapply(models, columns_of_model), use.names = FALSE)
  scored <- c(asked$y_true, asked$weights, asked$reference, predictions)
  c(
    list(season = asked$season %||% season_of(train[[asked$y_true[1]]])),
    histories_in(train, keys, asked$time, asked$cutoff, names(asked$data), scored)
  )
}

# The clusters and times of the rows. A mean over series draws whole series, whatever their times.
drawn_in <- function(asked, resamples, takes_means) {
  draws_times <- resamples && !takes_means
  if (!is.null(asked$time) && is.null(asked$train)) column_in(asked$data, asked$time, "time")
  list(
    time = if (draws_times && !is.null(asked$time)) times_in(asked$data, asked$time, "time")$values,
    cluster = if (!is.null(asked$cluster)) {
      labels <- column_in(asked$data, asked$cluster, "cluster")
      clusters_of(labels, subjects_of(asked$cluster, "cluster"))
    }
  )
}

# For each target, the column of the prediction that `baseline` names.
baselines_of <- function(baseline, y_true, models, request) {
  columns <- which(models %in% baseline & !duplicated(paste(request$targets, models)))
  targets <- request$targets[columns]
  if (!all(baseline %in% models) || any(tabulate(targets + 1L, request$n_targets) != 1)) {
    refuse(
      "baseline must name one of the predictions of each y_true: ",
      quoted(unique(y_true %||% "losses")),
      argument = "baseline"
    )
  }
  columns[order(targets)] - 1L
}
