# The way into the C core, and the one class of error.

refuse <- function(..., argument = "", kind = "other", row = NA_real_, column = NA_real_,
                   status = 1) {
  stop(errorCondition(
    paste0(...),
    kind = kind, argument = argument, row = row, column = column, status = status,
    class = "n4m_error"
  ))
}

quoted <- function(x) toString(encodeString(x, quote = '"'))
in_full <- function(x) format(x, scientific = FALSE)

# Runs a task of src/tasks.c. The request is a list with any of these, where NULL means absent:
#   arrays     under the core's names: a double vector or matrix, or a list of double columns
#   codes      integers from 0, for rows (groups, cluster) or columns (targets, baselines)
#   options    as the user gave them, but for the metrics, which are one string
#   spellings  our words for those of the core's messages
#   subjects   what an error calls an array, or each of its columns
core <- function(task, request = list()) .Call(c_run, task, request)

# src/job.c calls this with a failure. One without a message is from its own checks.
report <- function(failure, subjects) {
  subject <- subjects[[failure$argument]]
  place <- paste("row", in_full(failure$row))
  if (length(subject) > 1 && !is.na(failure$column)) {
    subject <- subject[[failure$column]]
  } else if (!is.na(failure$column)) {
    place <- paste0(place, ", column ", in_full(failure$column))
  }
  if (length(subject) != 1) subject <- failure$argument
  if (!nzchar(failure$message)) refuse(subject, " ", failure$problem, argument = subject)
  if (!is.na(failure$row)) {
    failure$message <- paste0(subject, " ", failure$problem, " at ", place, "; ", failure$advice)
  }
  refuse(
    failure$message,
    argument = failure$argument, kind = failure$kind, row = failure$row, column = failure$column,
    status = failure$status
  )
}

# The fields of a result, after the columns that say what each row is about.
table_of <- function(keys, fields) {
  columns <- c(keys[lengths(keys) > 0], fields)
  if (twice <- anyDuplicated(names(columns))) {
    refuse(
      "the result would have two columns ", quoted(names(columns)[twice]), "; rename yours",
      argument = "by"
    )
  }
  list2DF(columns)
}
