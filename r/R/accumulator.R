# An accumulator is a plain value: the core's stored bytes, the names of its columns if it has
# several, and the options that it was made with if they are known. So it needs no freeing, and
# saveRDS() and parallel workers keep it whole.

new_accumulator <- function(bytes, columns = NULL, options = NULL) {
  structure(list(bytes = bytes, columns = columns, options = options), class = "n4m_accumulator")
}

accumulator <- function(metrics = NULL, k = NULL, season = NULL, na.rm = FALSE) {
  options <- list(metrics = joined(metrics), k = k, season = season, na.rm = na.rm)
  new_accumulator(core("create", options), NULL, options)
}

to_bytes <- function(x) {
  if (!inherits(x, "n4m_accumulator")) {
    refuse("an accumulator is needed, not ", class(x)[1], "; from_bytes() opens stored bytes")
  }
  x$bytes
}

from_bytes <- function(bytes) {
  if (!is.raw(bytes)) refuse("bytes must be a raw vector", argument = "bytes")
  core("columns", list(bytes = bytes)) # which checks them
  new_accumulator(as.vector(bytes))
}

update.n4m_accumulator <- function(object, y_true, y_pred, weights = NULL, reference = NULL,
                                   y_train = NULL, threads = NULL, ...) {
  check_no_more(...)
  options <- object$options
  if (is.null(y_true) && !is.null(options)) {
    check_losses_are_meant(substitute(y_true), options$metrics)
  }
  arrays <- arrays_of(list(
    y_true = y_true, y_pred = y_pred, weights = weights, reference = reference, y_train = y_train
  ))
  if (!is.null(options) && is.null(options$season) && length(frequency <- season_of(y_train))) {
    refuse(
      "y_train has a frequency of ", frequency, "; give accumulator() that season, or 1",
      argument = "season"
    )
  }
  request <- list(bytes = to_bytes(object), threads = threads)
  bytes <- core("update", c(arrays, training_times_of(y_train), request))
  new_accumulator(bytes, common_names(object$columns, names_of_columns(arrays)), options)
}

merge.n4m_accumulator <- function(x, y, ...) {
  check_no_more(...)
  bytes <- core("merge", list(bytes = to_bytes(x), other = to_bytes(y)))
  new_accumulator(bytes, common_names(x$columns, y$columns), x$options %||% y$options)
}

result <- function(x) {
  request <- list(bytes = to_bytes(x))
  fields <- core("result", request)
  n_columns <- core("columns", request)
  n_groups <- nrow(fields) / n_columns # a C program can store groups
  keys <- list(
    group = if (n_groups > 1) rep(seq_len(n_groups), each = n_columns),
    column = rep(column_key(x$columns, n_columns), n_groups)
  )
  table_of(keys, fields)
}

print.n4m_accumulator <- function(x, ...) {
  cat("<n4m_accumulator>\n")
  tryCatch(print(result(x), ...), n4m_error = function(e) writeLines(conditionMessage(e)))
  invisible(x)
}

common_names <- function(ours, theirs) {
  if (length(ours) && length(theirs) && !identical(ours, theirs)) {
    refuse("the accumulator has the columns ", quoted(ours), ", but the new rows ", quoted(theirs))
  }
  if (is.null(ours)) theirs else ours
}

# The generics have dots, in which a misspelt weight or a third accumulator would vanish.
check_no_more <- function(...) {
  if (...length()) {
    refuse("unused argument ", sub("^list", "", deparse1(substitute(list(...)))))
  }
}
