# Scores of the columns of a data frame, by group.

score_frame <- function(data, y_true, y_pred, by = NULL, metrics = NULL, weights = NULL,
                        reference = NULL, k = NULL, train = NULL, season = NULL, na.rm = FALSE,
                        confidence_level = NULL, cluster = NULL, block = NULL, baseline = NULL,
                        n_resamples = NULL, seed = NULL, threads = NULL) {
  columns_in(data, baseline, "baseline")
  if (length(baseline) && length(y_true) == 1) y_pred <- union(y_pred, baseline)
  by <- union(dplyr_groups(data), names(columns_in(data, by, "by")))
  keys <- columns_in(data, by, "by")
  groups <- groups_of(keys, if (!is.null(train)) columns_in(train, by, "by", "train"))
  request <- c(arrays_in(data, y_true, y_pred, weights, reference, train), groups, list(
    metrics = joined(metrics), k = k, season = season, na.rm = na.rm, threads = threads,
    confidence_level = confidence_level, block = block, n_resamples = n_resamples, seed = seed
  ))
  # Group 0 has the rows of `train` that belong to no group of the data.
  shown <- function(fields) if (length(keys)) lapply(fields, `[`, -seq_along(y_pred)) else fields
  fields <- if (is.null(c(confidence_level, cluster, block, baseline))) {
    shown(core("score", request))
  } else {
    if (!is.null(baseline)) request$baselines <- baselines_of(baseline, y_true, y_pred, request)
    resampled <- resample(request, if (!is.null(cluster)) column_in(data, cluster, "cluster"))
    resampled$fields <- shown(resampled$fields)
    beside_scores(resampled)
  }

  rows <- rep(if (length(keys)) groups$rows else 1, each = length(y_pred))
  names <- list(target = if (length(y_true) > 1) y_true, prediction = y_pred)
  names <- lapply(Filter(length, names), rep_len, length(rows))
  table_of(c(lapply(keys, function(key) unname(key[rows])), names), fields)
}

# The arrays of a request, and what its errors should call their columns.
arrays_in <- function(data, y_true, y_pred, weights, reference, train) {
  optional <- list(weights = weights, reference = reference)
  roles <- c(list(y_true = y_true, y_pred = y_pred), Filter(Negate(is.null), optional))
  arrays <- Map(function(names, role) numbers_in(data, names, role), roles, names(roles))
  if (length(y_true) > 1 && length(y_true) != length(y_pred)) {
    refuse("y_true must name one column, or one for each y_pred", argument = "y_true")
  }
  subject <- function(names, role) paste(role, encodeString(names, quote = '"'))
  subjects <- c(Map(subject, roles, names(roles)), list(y_train = subject(y_true, "train")))
  if (!is.null(train)) arrays$y_train <- numbers_in(train, y_true, "y_true", "train")
  for (role in names(arrays)[-1]) check_labels(arrays[[role]], arrays$y_true, role, "y_true")
  targets <- unique(y_true)
  c(arrays, list(
    targets = rep_len(match(y_true, targets) - 1L, length(y_pred)), n_targets = length(targets),
    subjects = subjects, spellings = c(y_train = "train")
  ))
}

# For each target, the column of the prediction that `baseline` names.
baselines_of <- function(baseline, y_true, y_pred, request) {
  columns <- which(y_pred %in% baseline)
  targets <- request$targets[columns]
  if (!all(baseline %in% y_pred) || any(tabulate(targets + 1L, request$n_targets) != 1)) {
    refuse(
      "baseline must name one of the predictions of each y_true: ", quoted(unique(y_true)),
      argument = "baseline"
    )
  }
  columns[order(targets)] - 1L
}

columns_in <- function(data, names, argument, frame = "data") {
  if (!is.data.frame(data)) {
    refuse(frame, " must be a data frame; score() takes vectors and matrices", argument = frame)
  }
  if (!is.null(names) && !is.character(names)) {
    refuse(argument, " must be column names, in quotes", argument = argument)
  }
  places <- match(names, names(data))
  is_repeated <- names %in% names(data)[duplicated(names(data))]
  for (i in which(is.na(places) | is_repeated)) {
    refuse(
      argument, " ", quoted(names[i]),
      if (is_repeated[i]) " names several columns" else " is not a column",
      " of ", frame, "; the columns are ", quoted(names(data)),
      argument = argument
    )
  }
  .subset(data, places)
}

column_in <- function(data, name, argument) {
  if (length(name) != 1) refuse(argument, " must be one column's name", argument = argument)
  columns_in(data, name, argument)[[1]]
}

# A column that is named twice is converted once, as a baseline must share its truth's memory.
numbers_in <- function(data, names, argument, frame = "data") {
  columns <- columns_in(data, names, argument, frame)
  if (argument == "weights" || !anyDuplicated(names)) {
    return(unname(double_columns(columns, argument)))
  }
  distinct <- double_columns(columns[!duplicated(names)], argument)
  unname(if (is.list(distinct)) distinct else list(distinct))[match(names, unique(names))]
}
