# Intervals for scores, and comparisons of predictions.

bootstrap <- function(y_true, y_pred, metrics = NULL, cluster = NULL, block = NULL,
                      confidence_level = NULL, n_resamples = NULL, seed = NULL, weights = NULL,
                      reference = NULL, k = NULL, y_train = NULL, season = NULL, na.rm = FALSE,
                      threads = NULL) {
  arrays <- arrays_of(list(
    y_true = y_true, y_pred = y_pred, weights = weights, reference = reference, y_train = y_train
  ))
  resampled <- resample(cluster = cluster, c(arrays, list(
    metrics = joined(metrics), k = k, season = season, na.rm = na.rm, threads = threads,
    confidence_level = confidence_level, block = block, n_resamples = n_resamples, seed = seed
  )))
  by_metric(resampled, names_of_columns(arrays), TRUE, c(
    estimate = "estimate", low = "low", high = "high", standard_error = "se",
    n_undefined = "undefined"
  ))
}

compare <- function(y_true, pred_a, pred_b, metric = "rmse", cluster = NULL, block = NULL,
                    confidence_level = NULL, n_resamples = NULL, seed = NULL, weights = NULL,
                    reference = NULL, k = NULL, y_train = NULL, season = NULL, na.rm = FALSE,
                    threads = NULL) {
  arrays <- arrays_of(required = 3, list(
    y_true = y_true, pred_a = pred_a, pred_b = pred_b, weights = weights, reference = reference,
    y_train = y_train
  ))
  if (any(vapply(arrays, function(x) is.list(x) || NCOL(x) > 1, NA))) {
    refuse("compare() takes vectors; score_frame() compares several predictions with a baseline")
  }
  check_labels(arrays$pred_b, arrays$pred_a, "pred_b", "pred_a")
  resampled <- resample(cluster = cluster, c(arrays, list(
    y_pred = arrays[2:3], subjects = list(y_pred = names(arrays)[2:3]),
    targets = c(0L, 0L), n_targets = 1, baselines = 1L,
    metrics = joined(metric), k = k, season = season, na.rm = na.rm, threads = threads,
    confidence_level = confidence_level, block = block, n_resamples = n_resamples, seed = seed
  )))
  resampled$fields <- lapply(resampled$fields, `[`, 1)
  by_metric(resampled, NULL, resampled$estimate != resampled$metric, c(
    difference = "estimate", low = "low", high = "high", p_value = "p", n_undefined = "undefined"
  ))
}

# The `fields` of a bootstrap, with the `role`, `metric`, `estimate` and `place` of each.
resample <- function(request, cluster) {
  if (!is.null(cluster)) {
    labels <- labels_of(cluster, "cluster", "cluster")
    check_labels(cluster, request$y_true, "cluster", "y_true")
    request$cluster <- replace(match(labels, labels), is.na(labels), NA)
  }
  core("bootstrap", request)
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

# The fields that score_frame() shows. It warns of what it has no column for.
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
  counts <- .subset(resampled$fields, resampled$role == "count")
  n_columns <- length(counts[["n"]])
  column <- rep(column_key(column_names, n_columns), each = length(metrics))
  table_of(
    list(column = column, metric = rep(metrics, n_columns)),
    c(values, lapply(counts, rep, each = length(metrics)))
  )
}
