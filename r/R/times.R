# Turns whatever holds times into the core's numbers: for dates, the seconds since 1970.

is_text <- function(x) is.character(x) || is.factor(x)
new_times <- function(values, are_dates) list(values = as.double(values), are_dates = are_dates)

# Numbers, dates, durations, or text that is all numbers or all ISO 8601 dates.
times_of <- function(x, subject, argument) {
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  if (inherits(x, "difftime")) x <- as.double(x, units = "secs")
  values <- key_of(without_declared_missing(x), subject, argument)
  if (is.character(values)) {
    distinct <- unique(values)
    times <- read_times(distinct, subject, argument)
    return(new_times(times$values[match(values, distinct)], times$are_dates))
  }
  if (!is.numeric(values)) refuse(subject, " must be numbers or dates", argument = argument)
  new_times(if (inherits(x, "Date")) values * 86400 else values, inherits(x, c("Date", "POSIXct")))
}

read_times <- function(text, subject, argument) {
  is_given <- !is.na(text) & nzchar(text)
  numbers <- suppressWarnings(as.double(text))
  if (!anyNA(numbers[is_given])) {
    return(new_times(numbers, FALSE))
  }
  seconds <- read_dates(text)
  for (unread in text[is_given & is.na(seconds)]) {
    refuse(
      subject, " has ", quoted(unread), "; give numbers, or dates that are written as 2024-01-31",
      argument = argument
    )
  }
  new_times(seconds, TRUE)
}

# as.POSIXct() alone would ignore what follows the part that it can read, such as a time zone.
read_dates <- function(text) {
  date <- "^(\\d{4}-\\d\\d)(?:(-\\d\\d)"
  shape <- paste0(date, "(?:[T ](\\d\\d:\\d\\d)(:[0-9.]+)? ?(?:Z|([+-]\\d\\d):?(\\d\\d)?)?)?)?$")
  part <- function(i, otherwise) {
    found <- sub(shape, paste0("\\", i), text, perl = TRUE)
    ifelse(nzchar(found), found, otherwise)
  }
  day <- paste0(part(1, ""), part(2, "-01"))
  whole <- paste0(day, " ", part(3, "00:00"), part(4, ":00"), part(5, "+00"), part(6, "00"))
  whole[!grepl(shape, text, perl = TRUE)] <- NA
  as.double(as.POSIXct(whole, "UTC", format = "%Y-%m-%d %H:%M:%OS%z"))
}

# Those that a ts, a zoo or an xts carries, read without their packages.
times_along <- function(x) {
  index <- if (inherits(x, "zoo")) attr(x, "index")
  if (inherits(x, "xts")) {
    new_times(index, TRUE)
  } else if (!is.null(index) && !is_text(index)) {
    times_of(index, "the index", "time")
  } else if (length(span <- attr(x, "tsp"))) {
    new_times(span[1] + (seq_len(NROW(x)) - 1) / span[3], FALSE)
  }
}

# The frequency of a ts or a zooreg, which counts the steps of a season unless its times are dates.
season_of <- function(x) {
  is_regular <- inherits(x, "zooreg") && !inherits(attr(x, "index"), c("Date", "POSIXt"))
  frequency <- if (is_regular) attr(x, "frequency") else attr(x, "tsp")[3]
  if (!isTRUE(frequency > 1)) {
    return(NULL)
  }
  if (frequency != round(frequency)) {
    refuse(
      "the training series has a frequency of ", format(frequency), "; give a whole season",
      argument = "season"
    )
  }
  frequency
}

# The parts of a request that hold the times of y_train.
training_times_of <- function(y_train) {
  times <- times_along(y_train)
  list(train_times = times$values, times_are_dates = times$are_dates)
}
