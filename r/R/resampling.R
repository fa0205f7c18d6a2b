# Intervals for scores, and comparisons of predictions.

bootstrap <- function(y_true, y_pred, metrics = NULL, cluster = NULL, block = NULL,
                      confidence_level = NULL, n_resamples = NULL, seed = NULL, weights = NULL,
                      reference = NULL, k = NULL, y_train = NULL, season = NULL, na.rm = FALSE,
                      threads = NULL, time = NULL) {
  if (is.null(y_true)) check_losses_are_meant(substitute(y_true), metrics)
  given <- list(
    y_true = y_true, y_pred = y_pred, weights = weights, reference = reference, y_train = y_train
  )
  arrays <- arrays_of(given, keys = list(cluster = cluster, time = time))
  resampled <- resample(c(arrays, list(metrics = joined(metrics))), given[1:2], environment())
  by_metric(resampled, names_of_columns(arrays), TRUE, c(
    estimate = "estimate", low = "low", high = "high", standard_error = "se",
    n_undefined = "undefined"
  ))
}

compare <- function(y_true, pred_a, pred_b, metric = NULL, cluster = NULL, block = NULL,
                    confidence_level = NULL, n_resamples = NULL, seed = NULL, weights = NULL,
                    reference = NULL, k = NULL, y_train = NULL, season = NULL, na.rm = FALSE,
                    threads = NULL, time = NULL) {
  if (is.null(y_true)) check_losses_are_meant(substitute(y_true), metric)
  given <- list(
    y_true = y_true, pred_a = pred_a, pred_b = pred_b, weights = weights, reference = reference,
    y_train = y_train
  )
  arrays <- arrays_of(given, n_predictions = 2, keys = list(cluster = cluster, time = time))
  columns <- lapply(Filter(Negate(has_members), arrays), parts_of)
  if (any(vapply(unlist(columns, recursive = FALSE), n_columns_in, 0) > 1)) {
    refuse("compare() takes vectors; score_frame() compares several predictions with a baseline")
  }
  request <- c(arrays, side_by_side(arrays[2:3]), list(
    subjects = list(y_pred = names(arrays)[2:3], y_upper = paste0(names(arrays)[2:3], "$upper")),
    targets = c(0L, 0L), n_targets = 1, baselines = 1L,
    metrics = joined(metric), takes_one_metric = TRUE
  ))
  resampled <- resample(request, given[1:3], environment())
  resampled$fields <- lapply(resampled$fields, `[`, 1)
  by_metric(resampled, NULL, resampled$estimate != resampled$metric, c(
    difference = "estimate", low = "low", high = "high", p_value = "p", n_undefined = "undefined"
  ))
}

# The `fields` of a bootstrap, with the `role`, `metric`, `estimate` and `place` of each. `asked`
# holds the arguments that the two functions share. A time series among the `scored` has times.
resample <- function(request, scored, asked) {
  times <- if (!is.null(asked$time)) {
    times_of(asked$time, "time", "time")
  } else if (is.null(asked$cluster)) {
    Find(length, lapply(unlist(lapply(scored, parts_of), recursive = FALSE), times_along))
  }
  cluster <- if (!is.null(asked$cluster)) clusters_of(asked$cluster, "cluster")
  core("bootstrap", c(
    request, training_times_of(asked$y_train), resampling_options(asked),
    list(cluster = cluster, time = times$values, is_described = TRUE),
    list(season = asked$season %||% season_of(asked$y_train))
  ))
}

resampling_options <- function(asked) {
  mget(c("k", "na.rm", "threads", "confidence_level", "block", "n_resamples", "seed"), asked)
}

# The `chosen` fields that have a role, each under the name of the estimate that it tells about.
with_role <- function(resampled, role, chosen = TRUE) {
  chosen <- chosen & resampled$role == role
  structure(.subset(resampled$fields, chosen), names = resampled$estimate[chosen])
}

caution <- function(...) warning(warningCondition(paste0(...), class = "n4m_warning"))

# One warning for each reason why intervals are NaN or may be too narrow.
warn_of_notes <- function(notes) {
  for (note in setdiff(unlist(notes, use.names = FALSE), 0)) {
    subjects <- names(Filter(function(x) note %in% x, notes))
    found <- Reduce(`|`, lapply(notes, `==`, note))
    caution(
      if (length(found) > 1) sprintf("for %d of %d results, ", sum(found), length(found)),
      "the interval of ", toString(subjects), " ", core("note", list(note = note))
    )
  }
}

# The fields that a table of a data frame shows. It warns of what it has no column for.
beside_scores <- function(resampled) {
  warn_of_notes(lapply(with_role(resampled, "note"), `[`, resampled$fields[["n"]] > 0))
  low <- with_role(resampled, "low")
  undefined <- with_role(resampled, "undefined", resampled$estimate == resampled$metric)
  for (metric in names(undefined)) {
    if (most <- max(0, undefined[[metric]][!is.na(low[[metric]])])) {
      caution("up to ", in_full(most), " resamples have no ", metric, "; its interval omits them")
    }
  }
  .subset(resampled$fields, order(resampled$place, na.last = NA))
}

# A row for each column and metric. `roles` says which of the `chosen` fields to show, and as what.
by_metric <- function(resampled, column_names, chosen, roles) {
  warn_of_notes(with_role(resampled, "note", chosen))
  metrics <- resampled$metric[chosen & resampled$role == "estimate"]
  values <- lapply(roles, function(role) c(do.call(rbind, with_role(resampled, role, chosen))))
  counts <- .subset(resampled$fields, resampled$role %in% c("count", "block"))
  n_columns <- length(counts[["n"]])
  column <- rep(column_key(column_names, n_columns), each = length(metrics))
  table_of(
    list(column = column, metric = rep(metrics, n_columns)),
    c(values, lapply(counts, rep, each = length(metrics)))
  )
}
