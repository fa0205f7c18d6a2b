# Predictions that are intervals or distributions. Their parts are arrays, or names of columns.

new_distribution <- function(kind, parts, levels = NULL) {
  structure(list(kind = kind, parts = parts, levels = levels), class = "n4m_distribution")
}

is_distribution <- function(x) inherits(x, "n4m_distribution")
has_members <- function(x) is_distribution(x) && x$kind != "bounds"
parts_of <- function(x) if (is_distribution(x)) x$parts else list(x)

bounds <- function(lower, upper) new_distribution("bounds", list(lower = lower, upper = upper))

ensemble <- function(members) new_distribution("ensemble", list(members))

quantiles <- function(values, levels) {
  if (missing(levels) || !is.numeric(levels) || is.object(levels)) {
    refuse("levels must be a number for each quantile, such as c(0.1, 0.9)", argument = "levels")
  }
  new_distribution("quantiles", list(values), as.double(levels))
}

# What an error calls each part.
part_names <- function(x, argument) {
  if (x$kind != "bounds") {
    return(argument)
  }
  paste0(if (argument != "y_pred") paste0(argument, "$"), names(x$parts))
}

# The parts of a request for a list of predictions. Beside a forecast, a plain prediction is an
# ensemble of one member.
side_by_side <- function(predictions) {
  kinds <- vapply(predictions, function(x) if (is_distribution(x)) x$kind else "plain", "")
  part <- function(i) lapply(predictions, function(x) parts_of(x)[[i]])
  columns <- function(i) if (length(predictions) == 1) part(i)[[1]] else part(i)
  if (all(kinds == "plain")) {
    list(y_pred = predictions)
  } else if (all(kinds == "bounds")) {
    list(y_pred = columns(1), y_upper = columns(2))
  } else if (any(kinds == "bounds")) {
    refuse("bounds can only be scored beside other bounds", argument = "y_pred")
  } else {
    levels <- lapply(predictions, function(x) if (is_distribution(x)) x$levels)
    list(forecasts = part(1), levels = levels)
  }
}

calibration <- function(y_true, y_pred, weights = NULL, na.rm = FALSE, threads = NULL) {
  arrays <- arrays_of(list(y_true = y_true, y_pred = y_pred, weights = weights))
  if (n_columns_in(arrays$y_true) > 1) refuse("y_true must be one column", argument = "y_true")
  core("calibration", c(arrays, list(na.rm = na.rm, threads = threads)))
}
