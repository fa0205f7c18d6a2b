# The way into the C core, and the one class of error.

refuse <- function(..., argument = "", kind = "other", row = NA_real_, column = NA_real_,
                   member = NA_real_, level = NA_real_, status = 1) {
  stop(errorCondition(
    paste0(...),
    kind = kind, argument = argument, row = row, column = column, member = member, level = level,
    status = status, class = "n4m_error"
  ))
}

quoted <- function(x) toString(encodeString(x, quote = '"'))
in_full <- function(x) format(x, scientific = FALSE)

# Runs a task of src/tasks.c. The request is a list with any of these, where NULL means absent:
#   arrays     under the core's names: a double vector or matrix, or a list of double columns
#   forecasts  in place of y_pred: a list with such an array of members for each, and one of levels
#   codes      integers from 0, for rows (groups, cluster), columns (targets, baselines) or series
#              (means, units, histories)
#   times      doubles, for rows (time, train_times) or series (cutoffs)
#   options    as the user gave them, but for the metrics, which are one string
#   spellings  our words for those of the core's messages
#   subjects   what an error calls an array, or each of its columns
core <- function(task, request = list()) .Call(c_run, task, request)

# src/job.c calls this with a failure. One without a message is from its own checks.
report <- function(failure, request) {
  subjects <- request$subjects[[failure$argument]]
  names_column <- length(subjects) > 1 && !is.na(failure$column)
  subject <- if (names_column) subjects[[failure$column]] else unique(subjects)
  if (length(subject) != 1) {
    subject <- as.list(request$spellings)[[failure$argument]] %||% failure$argument
  }
  if (!nzchar(failure$message)) refuse(subject, " ", failure$problem, argument = subject)
  details <- c("argument", "kind", "row", "column", "member", "level", "status")
  do.call(refuse, c(message_of(failure, subject, names_column), failure[details]))
}

# The core counts rows, columns and members from 0, so a message with one of them is made anew.
message_of <- function(failure, subject, names_column) {
  place <- function(noun) if (!is.na(failure[[noun]])) paste(noun, in_full(failure[[noun]]))
  level <- paste("level", format(failure$level, digits = 15))
  if (!is.na(failure$row)) {
    member <- if (is.na(failure$level)) place("member") else level
    where <- toString(c(place("row"), if (!names_column) place("column"), member))
    paste0(subject, " ", failure$problem, " at ", where, "; ", failure$advice)
  } else if (failure$kind != "level" || is.na(failure$column)) {
    failure$message
  } else if (is.na(failure$member)) {
    paste0(subject, " has no quantile of ", level, ", which a metric needs")
  } else {
    paste0(subject, " has a quantile of ", level, "; levels must differ, and run from 0 to 1")
  }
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
