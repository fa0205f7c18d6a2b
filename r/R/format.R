# Tables of intervals as they are printed. The core has the rule for the digits.

format_intervals <- function(table, n_resamples = NULL) {
  if (!is.data.frame(table)) refuse("table must be a data frame", argument = "table")
  names <- names(Filter(is.numeric, as.list(table)))
  of_differences <- sub("_diff$", "_p", grep("_diff$", names, value = TRUE))
  alone <- c("p_value", if ("could_be_best" %in% names(table)) "p")
  for (name in intersect(names, c(of_differences, alone))) {
    p <- as.double(table[[name]])
    n_compared <- if (name %in% alone) rep(1, length(p)) else n_compared_in(table, p)
    request <- list(p = p, n_compared = n_compared, n_resamples = n_resamples)
    table[[name]] <- core("format_p", request)
  }
  for (name in names) {
    ends <- paste0(if (!name %in% c("estimate", "difference")) paste0(name, "_"), c("low", "high"))
    if (!all(ends %in% names)) next
    parts <- lapply(.subset(table, c(name, ends)), as.double)
    table[[name]] <- core("format_interval", structure(parts, names = c("estimate", "low", "high")))
    table[ends] <- NULL
  }
  table
}

# Holm's correction spans the predictions of one group and target, whose keys come before them.
n_compared_in <- function(table, p) {
  if (!"prediction" %in% names(table)) {
    return(rep(1, length(p)))
  }
  keys <- .subset(table, seq_len(match("prediction", names(table)) - 1))
  groups <- numbered(Map(ranks_of, keys, names(keys), "table"), length(p))$codes + 1L
  as.double(tabulate(groups[!is.na(p)], max(0L, groups))[groups])
}
