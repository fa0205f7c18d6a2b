# Converts what users pass into the form that src/request.c reads, which checks lengths and options.

`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x

joined <- function(metrics) {
  if (is.null(metrics)) {
    return(NULL)
  }
  if (!is.character(metrics) || anyNA(metrics)) {
    refuse('metrics must be "all", or names such as "rmse"', argument = "metrics")
  }
  paste(metrics, collapse = ",")
}

# A misspelt data$column is NULL too, and must not turn predictions into losses.
check_losses_are_meant <- function(written, metrics) {
  if (!is.null(written) && !identical(tolower(metrics), "mean")) {
    refuse(
      'y_true is NULL; if the predictions are losses, write NULL itself or name the metric "mean"',
      argument = "y_true"
    )
  }
}

# An integer64 keeps its bits in a double, where they mean another number.
check_not_integer64 <- function(x, subject, argument, converter) {
  if (inherits(x, "integer64")) {
    refuse(subject, " is an integer64; convert it with ", converter, argument = argument)
  }
}

# haven keeps the codes that SPSS declares to be missing as numbers.
without_declared_missing <- function(x) {
  if (!inherits(x, "haven_labelled_spss")) {
    return(x)
  }
  x <- unclass(x)
  range <- attr(x, "na_range") %||% c(NA, NA)
  replace(x, which(x %in% attr(x, "na_values") | (x >= range[1] & x <= range[2])), NA)
}

# Doubles are not copied.
doubles_of <- function(x, subject, argument) {
  check_not_integer64(x, subject, argument, "as.numeric()")
  if (!is.numeric(x) && !is.logical(x)) {
    refuse(
      subject, " must be numeric, not ", if (is.object(x)) class(x)[1] else typeof(x),
      if (is.factor(x)) "; as.numeric(as.character(x)) reads a factor's labels as numbers",
      argument = argument
    )
  }
  x <- without_declared_missing(x)
  if (!is.double(x)) storage.mode(x) <- "double"
  x
}

is_one_column <- function(x) length(x) == NROW(x)

double_columns <- function(columns, argument, may_be_matrix = FALSE) {
  if (length(columns) == 0) refuse(argument, " has no columns", argument = argument)
  may_be_matrix <- rep_len(may_be_matrix, length(columns))
  subject <- function(i) paste(argument, "column", quoted(names(columns)[i]))
  for (i in seq_along(columns)) {
    x <- columns[[i]]
    if (is.double(x) && is.null(attributes(x))) next
    columns[[i]] <- doubles_of(x, subject(i), argument)
    if (!is_one_column(x) && !(may_be_matrix[i] && is.matrix(x) && ncol(x) > 0)) {
      refuse(subject(i), " is a matrix, where one column is needed", argument = argument)
    }
  }
  columns
}

# For a single column, and for weights, of whose columns the core takes no list.
as_one_array <- function(columns) {
  if (length(columns) > 1) do.call(cbind, lapply(columns, as.double)) else columns[[1]]
}

# A double vector, matrix or list of columns. An array loses its later dimensions of length 1, so
# that the samples x 1 x components of a PLS model is a matrix.
numbers_of <- function(x, argument) {
  if (is.double(x) && !is.object(x) && is.null(dim(x))) {
    return(x)
  }
  if (is.data.frame(x)) {
    columns <- double_columns(as.list(x), argument)
    return(if (length(columns) == 1 || argument == "weights") as_one_array(columns) else columns)
  }
  x <- doubles_of(x, argument, argument)
  if (length(dim(x)) > 2) {
    longest <- 1 + which.max(dim(x)[-1])
    if (prod(dim(x)[-c(1, longest)]) != 1) {
      refuse(argument, " must be a vector or a matrix, but has ", length(dim(x)), " dimensions",
        argument = argument
      )
    }
    x <- structure(
      array(x, dim(x)[c(1, longest)], dimnames(x)[c(1, longest)]),
      units = attr(x, "units", exact = TRUE)
    )
  }
  if (NCOL(x) == 0) refuse(argument, " has no columns", argument = argument)
  x
}

# The arrays of a call: y_true, so many predictions, and the optional ones. The labels of the `keys`
# must agree with theirs. A single prediction comes back as the parts that the core takes.
arrays_of <- function(arrays, n_predictions = 1, keys = NULL) {
  given <- arrays
  labelled <- NULL
  for (i in seq_along(arrays)) {
    x <- arrays[[i]]
    is_prediction <- i > 1 && i <= 1 + n_predictions
    if (if (is.null(x)) !is_prediction else is.double(x) && is.null(attributes(x))) next
    if (is_prediction && is_distribution(x)) {
      arrays[[i]]$parts <- Map(numbers_of, x$parts, part_names(x, names(arrays)[i]))
    } else {
      arrays[[i]] <- numbers_of(x, names(arrays)[i])
    }
    labelled <- c(labelled, i)
  }
  if (is.null(labelled) || (is.null(keys) && are_alike(given[labelled]))) {
    return(arrays)
  }
  labels <- labels_of_all(given[labelled], arrays[labelled])
  check_labels(c(labels, lapply(keys, labels_of, NULL, "key")), n_columns_in(arrays$y_true))
  if (n_predictions > 1 || !is_distribution(arrays[[2]])) {
    return(arrays)
  }
  subjects <- if (arrays[[2]]$kind == "bounds") list(y_pred = "lower", y_upper = "upper")
  c(arrays[-2], side_by_side(arrays[2]), list(subjects = subjects))
}

# Vectors or matrices with the same attributes cannot disagree, which is quick to see.
are_alike <- function(arrays) {
  first <- attributes(arrays[[1]])
  for (x in arrays) {
    if (is.list(x) || !identical(attributes(x), first)) {
      return(FALSE)
    }
  }
  TRUE
}

n_columns_in <- function(x) if (is.list(x)) length(x) else max(1, NCOL(x))
column_names <- function(x) if (is.list(x)) names(x) else if (is.matrix(x)) colnames(x)

# The names of several columns of scores: those of the prediction, or else of the truth.
names_of_columns <- function(request) {
  Find(function(names) length(names) > 1, lapply(request[c("y_pred", "y_true")], column_names))
}

column_key <- function(names, n_columns) {
  if (n_columns > 1) names %||% seq_len(n_columns)
}
