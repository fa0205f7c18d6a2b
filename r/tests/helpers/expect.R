library(n4mstats)

same <- function(got, wanted) {
  if (!identical(got, wanted)) stop(deparse1(got), " is not ", deparse1(wanted))
}

refused <- function(call, words) {
  error <- tryCatch(call, n4m_error = identity)
  if (!inherits(error, "n4m_error")) stop(deparse1(substitute(call)), " was not refused")
  if (!grepl(words, conditionMessage(error), fixed = TRUE)) stop(conditionMessage(error))
  invisible(error)
}

warned <- function(call, words) {
  message <- tryCatch(call, n4m_warning = conditionMessage)
  stopifnot(is.character(message), grepl(words, message, fixed = TRUE))
}
