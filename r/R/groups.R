# Numbers the groups of rows in the order of their keys.

dplyr_groups <- function(data) {
  if (inherits(data, "grouped_df")) setdiff(names(attr(data, "groups")), ".rows")
}

# A key as a plain vector, with one kind of missing value.
key_of <- function(x, subject, argument) {
  check_not_integer64(x, subject, argument, "as.character()")
  if (!is.atomic(x) || !is_one_column(x)) {
    refuse(subject, " must be a vector or a factor", argument = argument)
  }
  x <- if (is.factor(x)) as.character(x) else as.vector(unclass(x))
  if (anyNA(x)) replace(x, is.na(x), NA) else x
}

# The place of each value among the sorted values. Missing values are one, and last. factor() would
# merge doubles that agree to 15 digits. Text is sorted by the locale only for people to read: which
# series or clusters are drawn depends on their order, and must be the same everywhere.
ranks_of <- function(key, subject, argument, is_shown = FALSE) {
  if (is.factor(key)) {
    ranks <- as.integer(key)
    return(if (anyNA(ranks)) replace(ranks, is.na(ranks), match(NA, c(levels(key), NA))) else ranks)
  }
  values <- key_of(key, subject, argument)
  distinct <- unique(values)
  sorted <- if (is.character(distinct) && !is_shown) {
    order(enc2utf8(distinct), method = "radix")
  } else {
    order(distinct)
  }
  match(values, distinct[sorted])
}

# For a list with the ranks of each part of a key: the `codes` of the rows, from 0, and one of the
# `rows` of each code. Without any part, all rows are one group.
numbered <- function(ranks, n_rows = length(ranks[[1]])) {
  if (length(ranks) == 0) ranks <- list(rep(1L, n_rows))
  ranks <- if (length(ranks) == 1) ranks[[1]] else joint_ranks(unname(ranks))
  rows <- integer(max(0L, ranks))
  rows[ranks] <- seq_along(ranks)
  list(codes = (cumsum(rows > 0) - 1L)[ranks], rows = rows[rows > 0])
}

joint_ranks <- function(ranks) {
  sorted <- do.call(order, ranks)
  differs <- Reduce(`|`, lapply(ranks, function(rank) diff(rank[sorted]) != 0))
  replace(integer(length(sorted)), sorted, cumsum(c(1L, differs)))
}

# NA is the core's code for a row without a cluster.
clusters_of <- function(cluster, subject) {
  cluster <- without_declared_missing(cluster)
  ranks <- ranks_of(cluster, subject, "cluster")
  replace(ranks, is.na(key_of(cluster, subject, "cluster")), NA)
}
