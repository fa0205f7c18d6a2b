# Tells the core what the groups of a data frame are as series: their means, histories and cutoffs.

# Each distinct value of the columns of by, mean_over and cutoff is a series. Returns the parts of a
# `request`, the `keys` of each series, and one of the `rows` of each group of the result.
series_in <- function(data, by, mean_over, cutoff) {
  roles <- list(by = by, mean_over = mean_over, cutoff = cutoff)
  keys <- do.call(c, unname(Map(columns_in, list(data), roles, names(roles))))
  roles <- rep(names(roles), lengths(roles))[!duplicated(names(keys))]
  keys <- keys[!duplicated(names(keys))]
  if (length(keys) == 0 || nrow(data) == 0) {
    return(list(rows = 1))
  }
  ranks <- Map(ranks_of, keys, subjects_of(names(keys), roles), roles, roles == "by")
  series <- numbered(ranks)
  rows <- series$rows
  request <- list(groups = series$codes, n_groups = length(rows))
  if (length(mean_over) || length(keys) > length(by)) {
    ranks <- lapply(ranks, `[`, rows)
    means <- numbered(ranks[seq_along(by)], length(rows))
    rows <- rows[means$rows]
    units <- if (length(keys) > length(by) + 1) ranks[[length(by) + 1]]
    request <- c(request, list(means = means$codes, n_means = length(rows), units = units))
  }
  list(request = request, keys = lapply(keys, `[`, series$rows), rows = rows)
}

# The parts of a request that say which rows of `train` each series sees. `shared` are the columns
# that the data has too, and `scored` those that the call names for other ends.
histories_in <- function(train, keys, time, cutoff, shared, scored) {
  request <- if (length(keys)) matched(keys, train)
  times <- if (is.null(time)) {
    others <- setdiff(names(train), c(scored, names(keys), names(train)[duplicated(names(train))]))
    evidence_in(.subset(train, others), shared, request$train_groups)
  } else {
    times_in(train, time, "time", "train")
  }
  if (!is.null(cutoff) && length(keys)) {
    cutoffs <- times_of(keys[[cutoff]], subjects_of(cutoff, "cutoff"), "cutoff")
    if (!is.null(time) && times$are_dates != cutoffs$are_dates) {
      refuse("cutoff and time must both be dates, or both numbers", argument = "cutoff")
    }
    request$cutoffs <- cutoffs$values
  }
  c(request, list(
    train_times = times$values, times_are_dates = times$are_dates, keeps_order = is.null(time)
  ))
}

# Numbers the histories of `train` by those of the keys that it has, and finds that of each series.
matched <- function(keys, train) {
  series <- seq_along(keys[[1]])
  theirs <- columns_in(train, intersect(names(keys), names(train)), "by", "train")
  if (length(theirs) == 0) {
    return(list(histories = integer(length(series))))
  }
  both <- numbered(Map(joint_codes, keys[names(theirs)], theirs, names(theirs)))
  histories <- both$codes[series]
  train_groups <- both$codes[-series]
  has_rows <- tabulate(train_groups + 1L, length(both$rows)) > 0
  if (!any(has_rows[histories + 1L])) {
    refuse("train has none of the groups of data in ", quoted(names(theirs)), argument = "train")
  }
  list(histories = histories, n_histories = length(both$rows), train_groups = train_groups)
}

type_of_key <- function(x) {
  if (is_text(x)) {
    "text"
  } else if (inherits(x, "difftime")) {
    units(x)
  } else if (is.numeric(x)) {
    "numbers"
  } else {
    paste(c(intersect(c("Date", "POSIXct"), class(x)), class(x))[1], "values")
  }
}

# R would compare keys of two types as text, in which a date is a count of days and 100000 is 1e+05.
joint_codes <- function(ours, theirs, name) {
  subject <- subjects_of(name, "train")
  values <- c(key_of(ours, subject, "train"), key_of(theirs, subject, "train"))
  if (type_of_key(ours) != type_of_key(theirs)) {
    refuse(
      "the column ", quoted(name), " has ", type_of_key(ours), " in data, but ",
      type_of_key(theirs), " in train; convert one",
      argument = "train"
    )
  }
  match(values, unique(values))
}

# Without named times, train must not show another order or several series. Returns dates for the
# core to check. Those of several series may rise too, so the labels must tell.
evidence_in <- function(columns, shared, histories) {
  is_shared <- names(columns) %in% shared
  dates <- lapply(columns, dates_in)
  are_dated <- vapply(dates, function(x) length(unique(x$values[!is.na(x$values)])) > 1, NA)
  labels <- columns[is_shared & !are_dated]
  for (name in names(Filter(function(x) varies_as_a_label(x, histories), labels))) {
    refuse(
      "the column ", quoted(name), " varies within a series of train. If it tells several series ",
      "apart, name it in mean_over or by; if not, name the column of times in time, or leave this ",
      "one out of train",
      argument = "train"
    )
  }
  likeliest <- order(vapply(columns, anyNA, NA), !is_shared)
  if (any(are_dated)) dates[[likeliest[are_dated[likeliest]][1]]]
}

dates_in <- function(x) {
  starts_as_a_date <- is_text(x) && grepl("^[0-9]{4}-[0-9]{2}", x[match(FALSE, is.na(x))])
  if (starts_as_a_date || inherits(x, c("Date", "POSIXt", "yearmon", "yearqtr"))) {
    tryCatch(times_of(x, "", ""), n4m_error = function(error) NULL)
  }
}

# Measurements and flags are no labels, and whole numbers that rise count the time.
varies_as_a_label <- function(x, histories) {
  if (!typeof(x) %in% c("integer", "double", "character") || !is_one_column(x)) {
    return(FALSE)
  }
  if (inherits(x, "integer64")) {
    x <- unclass(x) # whose bits, read as doubles, are in the same order
  } else if (is.double(x) && any(unclass(x) %% 1 != 0, na.rm = TRUE)) {
    return(FALSE)
  } else if (is.character(x) && !anyNA(numbers <- suppressWarnings(as.double(x)))) {
    x <- numbers
  }
  histories <- histories %||% integer(length(x))
  sorted <- order(histories)
  steps <- diff(ranks_of(x, "", "")[sorted])[diff(histories[sorted]) == 0]
  any(steps != 0) && !all(steps > 0)
}
