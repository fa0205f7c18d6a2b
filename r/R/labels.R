# What an argument says about its numbers: names, times and units. Values are paired by position and
# never converted, so what two arguments both say must agree.

# `x` is as the user gave it, and `numbers` as the core gets it.
labels_of <- function(x, numbers, role) {
  columns <- if (is.list(numbers)) numbers else list(numbers)
  labels <- list(
    columns = if (!role %in% c("quantiles", "ensemble")) column_names(numbers),
    units = if (!role %in% c("weights", "key")) units_of(columns)
  )
  if (role == "y_train") { # which has rows and times of its own
    return(labels)
  }
  if (is.data.frame(x)) {
    has_names <- .row_names_info(x) > 0
    return(c(labels, if (has_names) list(rows = row.names(x)) else list(n_numbered = nrow(x))))
  }
  index <- if (inherits(x, "zoo")) attr(x, "index")
  rows <- if (is_text(index)) as.character(index) else attr(x, "dimnames")[[1]]
  c(labels, list(rows = rows %||% if (!is.list(x)) attr(x, "names"), times = times_along(x)))
}

# Each part of a distribution counts as an argument.
labels_of_all <- function(given, arrays) {
  labels <- list()
  for (argument in names(given)) {
    x <- given[[argument]]
    if (is_distribution(x)) {
      labels[part_names(x, argument)] <- Map(labels_of, x$parts, arrays[[argument]]$parts, x$kind)
    } else {
      labels[[argument]] <- labels_of(x, arrays[[argument]], argument)
    }
  }
  labels
}

# Of each column as text, or NA; NULL if none has any. The package units keeps one as a fraction.
units_of <- function(columns) {
  units <- lapply(columns, attr, "units", exact = TRUE)
  has_one <- lengths(units) > 0
  if (!any(has_one)) {
    return(NULL)
  }
  side <- function(symbols) if (length(symbols)) paste(sort(symbols), collapse = "*") else "1"
  spelt <- function(unit) {
    if (!inherits(unit, "symbolic_units")) {
      return(toString(unit))
    }
    paste0(side(unit$numerator), if (length(unit$denominator)) paste0("/", side(unit$denominator)))
  }
  replace(rep(NA_character_, length(units)), has_one, vapply(units[has_one], spelt, ""))
}

# All numbers that bear on one truth have one unit. `units` is a list with those of each argument,
# and `targets` one with the truth that each of those bears on.
check_units <- function(units, targets) {
  targets <- targets[lengths(units) > 0]
  units <- Map(rep_len, units[lengths(units) > 0], lengths(targets))
  is_known <- !is.na(unlist(units, use.names = FALSE))
  known <- function(x) unlist(x, use.names = FALSE)[is_known]
  owners <- known(rep(names(units), lengths(units)))
  units <- known(units)
  first <- match(known(targets), known(targets))
  for (i in which(units != units[first])) {
    refuse(
      owners[i], " is in other units than ", owners[first[i]], ": ", units[i], " and ",
      units[first[i]], "; convert one",
      argument = owners[i]
    )
  }
}

# Whether some name is in both, at different places.
is_reordered <- function(a, b) {
  length(a) == length(b) && !identical(a, b) && any(a != b & nzchar(a) & a %in% b, na.rm = TRUE)
}

# A data frame without row names may have lost them, so only its own numbers in another order count.
shuffles <- function(rows, n_numbered) {
  identical(length(rows), n_numbered) && is_reordered(rows, numbers <- paste(seq_along(rows))) &&
    all(numbers %in% rows)
}

# Names that repeat, as those of means[group] do, are not those of rows.
name_other_rows <- function(a, b) {
  name_rows <- function(x) !anyDuplicated(x) && !anyNA(x) && all(nzchar(x))
  length(a) == length(b) && !identical(a, b) && name_rows(a) && name_rows(b)
}

# The times of a ts are computed, so they are equal within R's own tolerance for them.
are_other_times <- function(a, b) {
  if (is.null(a) || is.null(b) || identical(a, b)) {
    return(FALSE)
  }
  a$are_dates != b$are_dates || length(a$values) != length(b$values) ||
    !isTRUE(all(abs(a$values - b$values) <= 1e-5 * min(1, diff(a$values))))
}

conflict_of <- function(x, other) {
  if (is_reordered(x$rows, other$rows) || shuffles(x$rows, other$n_numbered) ||
    shuffles(other$rows, x$n_numbered)) {
    "has the names of %s in another order; reorder it, or drop the names to pair by position"
  } else if (name_other_rows(x$rows, other$rows)) {
    "has other names than %s; select the same rows, or drop the names to pair by position"
  } else if (is_reordered(x$columns, other$columns)) {
    "has the columns of %s in another order; reorder them, or unname() it"
  } else if (are_other_times(x$times, other$times)) {
    "covers other times than %s; cut both to the same window(), or use as.numeric()"
  }
}

# For the labels of each argument of a call whose truth has so many columns.
check_labels <- function(labels, n_targets) {
  arguments <- names(labels)
  for (i in seq_along(labels)) {
    for (j in seq_len(i - 1)) {
      for (problem in conflict_of(labels[[i]], labels[[j]])) {
        refuse(arguments[i], " ", sprintf(problem, arguments[j]), argument = arguments[i])
      }
    }
  }
  units <- lapply(labels, `[[`, "units")
  if (any(lengths(units) > 0)) {
    times <- function(count) if (count == n_targets) 1 else count
    check_units(units, lapply(lengths(units), function(n) rep(seq_len(n_targets), each = times(n))))
  }
}
