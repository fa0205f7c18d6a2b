# Finds the columns of a data frame that a call names, and reads them.

subjects_of <- function(names, role) paste(role, encodeString(names, quote = '"'))

columns_in <- function(data, names, argument, frame = "data") {
  if (!is.data.frame(data)) {
    refuse(frame, " must be a data frame; score() takes vectors and matrices", argument = frame)
  }
  if (is.null(names)) {
    return(list())
  }
  check_names(names, argument)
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

check_names <- function(names, argument) {
  if (!is.character(names)) {
    refuse(argument, " must be column names, in quotes", argument = argument)
  }
}

column_in <- function(data, name, argument, frame = "data") {
  if (length(name) != 1) refuse(argument, " must be one column's name", argument = argument)
  columns_in(data, name, argument, frame)[[1]]
}

times_in <- function(data, name, argument, frame = "data") {
  times_of(column_in(data, name, argument, frame), subjects_of(name, argument), argument)
}

# A column that is named twice is converted once, as a baseline must share its truth's memory.
numbers_in <- function(data, names, argument, frame = "data", may_be_matrix = FALSE) {
  columns <- columns_in(data, names, argument, frame)[!duplicated(names)]
  may_be_matrix <- !names(columns) %in% names[!may_be_matrix]
  unname(double_columns(columns, argument, may_be_matrix))[match(names, names(columns))]
}

# y_pred as a list, with the name that the result gives each model.
models_of <- function(y_pred) {
  if (!is.list(y_pred)) {
    check_names(y_pred, "y_pred")
    return(structure(as.list(y_pred), names = y_pred))
  }
  models <- if (is_distribution(y_pred)) list(y_pred) else y_pred
  own <- vapply(models, name_of_model, "")
  given <- names(models) %||% own
  names(models) <- ifelse(nzchar(given), given, own)
  is_repeated <- duplicated(names(models)) & !duplicated(Map(list, names(models), models))
  for (name in names(models)[is_repeated]) {
    refuse(
      "two predictions are called ", quoted(name), "; give y_pred as a list with a name for each",
      argument = "y_pred"
    )
  }
  models
}

name_of_model <- function(model) {
  for (part in parts_of(model)) {
    check_names(part, "y_pred")
    if (has_members(model) && (length(part) == 0 || anyDuplicated(part))) {
      refuse(model$kind, "() must name at least one column, and each once", argument = "y_pred")
    }
    if (!has_members(model) && length(part) != 1) {
      refuse("a prediction or a bound must be one column's name", argument = "y_pred")
    }
  }
  if (has_members(model)) model$kind else columns_of_model(model)[1]
}

columns_of_model <- function(model) {
  if (is.list(model)) unlist(model$parts, use.names = FALSE) else model
}

# The model with its columns in place of their names. One column may hold a matrix of members.
filled <- function(model, columns) {
  if (!is.list(model)) {
    return(columns[[1]])
  }
  model$parts <- if (has_members(model) && length(columns) > 1) list(columns) else columns
  model
}

# The arrays of a request, and what its errors should call their columns.
arrays_in <- function(data, y_true, models, weights, reference, train) {
  roles <- Filter(Negate(is.null), list(y_true = y_true, weights = weights, reference = reference))
  arrays <- Map(function(names, role) numbers_in(data, names, role), roles, names(roles))
  if (length(y_true) > 1 && length(y_true) != length(models)) {
    refuse("y_true must name one column, or one for each y_pred", argument = "y_true")
  }
  if (!is.null(weights)) arrays$weights <- as_one_array(arrays$weights)
  if (!is.null(train)) arrays$y_train <- numbers_in(train, y_true, "y_true", "train")

  names <- lapply(models, columns_of_model)
  owners <- rep(seq_along(models), lengths(names))
  is_alone <- lengths(names) == 1 & vapply(models, is.list, NA)
  columns <- numbers_in(data, unlist(names, use.names = FALSE), "y_pred", "data", is_alone[owners])
  predictions <- side_by_side(Map(filled, models, split(columns, owners)))

  targets <- rep_len(if (is.null(y_true)) 1L else match(y_true, unique(y_true)), length(models))
  units <- lapply(c(arrays[names(arrays) != "weights"], list(y_pred = columns)), units_of)
  if (any(lengths(units) > 0)) {
    check_units(units, c(rep(list(targets), length(units) - 1), list(targets[owners])))
  }

  subjects <- Map(subjects_of, roles, names(roles))
  subjects$y_train <- subjects_of(as.character(y_true), "train")
  subjects$y_pred <- subjects_of(names(models), "y_pred")
  if (!is.null(predictions$y_upper)) {
    subjects$y_pred <- subjects_of(vapply(names, `[`, "", 1), "lower")
    subjects$y_upper <- subjects_of(vapply(names, `[`, "", 2), "upper")
  }
  c(arrays, predictions, list(
    targets = targets - 1L, n_targets = max(targets), subjects = subjects
  ))
}
