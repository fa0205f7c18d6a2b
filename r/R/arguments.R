# Converts what users pass into the form that src/request.c reads, which checks lengths and options.

joined <- function(metrics) {
  if (is.null(metrics)) {
    return(NULL)
  }
  if (!is.character(metrics) || anyNA(metrics)) {
    refuse('metrics must be "all", or names such as "rmse"', argument = "metrics")
  }
  paste(metrics, collapse = ",")
}

# An integer64 keeps its bits in a double, where they mean another number.
check_not_integer64 <- function(x, subject, argument, converter) {
  if (inherits(x, "integer64")) {
    refuse(subject, " is an integer64; convert it with ", converter, argument = argument)
  }
}

check_numeric <- function(x, subject, argument) {
  check_not_integer64(x, subject, argument, "as.numeric()")
  if (!is.numeric(x) && !is.logical(x)) {
    refuse(
      subject, " must be numeric, not ", if (is.object(x)) class(x)[1] else typeof(x),
      if (is.factor(x)) "; as.numeric(as.character(x)) reads a factor's labels as numbers",
      argument = argument
    )
  }
}

# Labels of groups or clusters, as a plain vector with one kind of missing value.
labels_of <- function(x, subject, argument) {
  check_not_integer64(x, subject, argument, "as.character()")
  if (!is.atomic(x) || length(x) != NROW(x)) {
    refuse(subject, " must be a vector or a factor", argument = argument)
  }
  x <- if (is.factor(x)) as.character(x) else as.vector(unclass(x))
  if (anyNA(x)) replace(x, is.na(x), NA) else x
}

# A list of columns as doubles. Those that are plain doubles already are not copied.
double_columns <- function(columns, argument) {
  if (length(columns) == 0) refuse(argument, " has no columns", argument = argument)
  subject <- function(i) paste(argument, "column", quoted(names(columns)[i]))
  for (i in seq_along(columns)) {
    check_numeric(columns[[i]], subject(i), argument)
    if (length(columns[[i]]) != NROW(columns[[i]])) {
      refuse(subject(i), " is a matrix, where one column is needed", argument = argument)
    }
  }
  if (length(columns) == 1) {
    return(numbers_of(unname(drop(columns[[1]])), argument))
  }
  columns <- lapply(columns, as.double)
  # The core has no view for each column of weights.
  if (argument == "weights") do.call(cbind, columns) else columns
}

# A double vector, matrix or list of columns. An array loses its later dimensions of length 1, so
# that the samples x 1 x components of a PLS model is a matrix.
numbers_of <- function(x, argument) {
  if (is.data.frame(x)) {
    rows <- if (.row_names_info(x) > 0) row.names(x) # as in as.matrix()
    x <- double_columns(as.list(x), argument)
    return(structure(x, row_names = rows))
  }
  check_numeric(x, argument, argument)
  if (length(dim(x)) > 2) {
    longest <- 1 + which.max(dim(x)[-1])
    if (prod(dim(x)[-c(1, longest)]) != 1) {
      refuse(argument, " must be a vector or a matrix, but has ", length(dim(x)), " dimensions",
        argument = argument
      )
    }
    x <- array(x, dim(x)[c(1, longest)], dimnames(x)[c(1, longest)])
  }
  if (NCOL(x) == 0) refuse(argument, " has no columns", argument = argument)
  if (!is.double(x)) storage.mode(x) <- "double"
  x
}

row_names <- function(x) {
  attr(x, "row_names") %||% if (is.matrix(x)) rownames(x) else if (!is.list(x)) names(x)
}
column_names <- function(x) if (is.list(x)) names(x) else if (is.matrix(x)) colnames(x)
`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x

# Whether some name is in both, at different places.
is_reordered <- function(a, b) {
  length(a) == length(b) && !identical(a, b) && any(a != b & nzchar(a) & a %in% b, na.rm = TRUE)
}

# Values are paired by position, so labels that say otherwise are an error.
check_labels <- function(x, other, argument, other_argument) {
  differ <- function(label) {
    both <- list(attr(x, label, exact = TRUE), attr(other, label, exact = TRUE))
    all(lengths(both) > 0) && !isTRUE(all.equal(both[[1]], both[[2]], tolerance = 1e-10))
  }
  is_paired <- argument != "y_train" # which has rows and times of its own
  problem <- if (is_paired && is_reordered(row_names(x), row_names(other))) {
    "has the names of %s in another order; reorder it, or unname() it"
  } else if (is_reordered(column_names(x), column_names(other))) {
    "has the columns of %s in another order; reorder them, or unname() it"
  } else if (is_paired && differ("tsp")) {
    "covers other times than %s; cut both to the same window(), or use as.numeric()"
  } else if (differ("units")) {
    "is in other units than %s; convert it"
  }
  if (!is.null(problem)) {
    refuse(argument, " ", sprintf(problem, other_argument), argument = argument)
  }
}

# The arrays of a call, y_true first. The `required` first ones may not be NULL.
arrays_of <- function(arrays, required = 2) {
  for (i in seq_along(arrays)) {
    x <- arrays[[i]]
    needs_nothing <- if (is.null(x)) i > required else is.double(x) && is.null(attributes(x))
    if (needs_nothing) next
    argument <- names(arrays)[i]
    arrays[[i]] <- x <- numbers_of(x, argument)
    if (i > 1 && !is.null(attributes(arrays$y_true))) {
      check_labels(x, arrays$y_true, argument, "y_true")
    }
  }
  arrays
}

# The names of several columns of scores: those of the prediction, or else of the truth.
names_of_columns <- function(request) {
  Find(function(names) length(names) > 1, lapply(request[c("y_pred", "y_true")], column_names))
}

column_key <- function(names, n_columns) {
  if (n_columns > 1) names %||% seq_len(n_columns)
}
