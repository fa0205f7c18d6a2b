# An accumulator is a plain value: the core's stored bytes, and the names of its columns if it has
# several. So it needs no freeing, and saveRDS() and parallel workers keep it whole.
#
# The default metrics depend on the kind of prediction, but stored bytes name theirs. So one with
# default metrics `waits` for its first rows, and is then made anew from its `options`.

new_accumulator <- function(bytes, columns = NULL, options = NULL, waits = FALSE) {
  structure(
    list(bytes = bytes, columns = columns, options = options, waits = waits),
    class = "n4m_accumulator"
  )
}

accumulator <- function(metrics = NULL, k = NULL, season = NULL, na.rm = FALSE) {
  options <- list(metrics = joined(metrics), k = k, season = season, na.rm = na.rm)
  new_accumulator(core("create", options), NULL, options, waits = is.null(metrics))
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
  if (is.null(y_true) && !is.null(options)) check_losses_are_meant(substitute(y_true), options$metrics)
  arrays <- arrays_of(list(
    y_true = y_true, y_pred = y_pred, weights = weights, reference = reference, y_train = y_train
  ))
  timing <- timing_of(y_train, if (is.null(options)) 1 else options$season)
  if (!is.null(options) && !identical(timing$season, options$season)) {
    refuse(
      "y_train has a frequency of ", timing$season, "; give accumulator() that season, or 1",
      argument = "season"
    )
  }
  waits <- isTRUE(object$waits)
  start <- if (waits) options else list(bytes = to_bytes(object))
  new_accumulator(
    core("update", c(arrays, start, timing, list(threads = threads))),
    common_names(object$columns, names_of_columns(arrays)), options,
    waits && NROW(parts_of(y_pred)[[1]]) == 0
  )
}

merge.n4m_accumulator <- function(x, y, ...) {
  check_no_more(...)
  request <- list(bytes = to_bytes(x), other = to_bytes(y))
  if (identical(x$options, y$options) && (isTRUE(x$waits) || isTRUE(y$waits))) {
    return(if (isTRUE(x$waits)) y else x)
  }
  new_accumulator(core("merge", request), common_names(x$columns, y$columns), x$options %||% y$options)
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
