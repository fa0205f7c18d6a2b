# Runs the suite's cases (see suite/case.py): a line in, a line out. A case goes through the public
# functions if they can express it, and otherwise through the call beneath them.
library(n4mstats)
core <- n4mstats:::core

from_hex <- function(words) {
  letter <- as.integer(charToRaw(paste(words, collapse = "")))
  digit <- matrix(letter %% 16 + 9 * (letter > 64), 2)
  readBin(as.raw(16 * digit[1, ] + digit[2, ]), "double", length(words), endian = "big")
}

to_hex <- function(x) {
  bytes <- as.integer(writeBin(as.double(x), raw(), endian = "big"))
  digits <- charToRaw("0123456789abcdef")[rbind(bytes %/% 16L, bytes %% 16L) + 1L]
  rawToChar(rbind(charToRaw(","), matrix(digits, 16))[-1])
}

read_case <- function(line) {
  words <- strsplit(line, " ", fixed = TRUE)[[1]]
  at <- 0
  take <- function(count = 1) words[seq_len(count) + (at <<- at + count) - count]
  number <- function() as.numeric(take())
  counted <- function(read) if (count <- number()) read(take(count))
  case <- list(
    call = take(), metrics = take(), k = number(), omit = number() == 1, doublings = number(),
    cuts = counted(as.integer), y_true = counted(from_hex), y_pred = counted(from_hex),
    weights = counted(from_hex), reference = counted(from_hex), groups = counted(as.integer),
    y_upper = counted(from_hex), y_train = counted(from_hex), train_groups = counted(as.integer),
    season = number(), members = counted(from_hex), levels = counted(from_hex)
  )
  stopifnot(at == length(words))
  case["k"] <- list(if (case$k >= 0) case$k)
  case$n <- max(lengths(case[c("y_true", "y_pred")]))
  if (length(case$members)) case$members <- matrix(case$members, case$n, byrow = TRUE)
  case
}

rows_of <- function(case, rows = seq_len(case$n), train = TRUE) {
  arrays <- c("y_true", "y_pred", "weights", "reference", "y_upper", "groups")
  c(
    lapply(case[arrays], `[`, rows), if (train) case[c("y_train", "train_groups")],
    if (length(case$members)) {
      list(forecasts = list(case$members[rows, , drop = FALSE]), levels = list(case$levels))
    },
    n_groups = max(0, case$groups) + 1
  )
}

prediction_of <- function(y_pred, y_upper, members, levels) {
  if (!is.null(levels)) {
    quantiles(members, levels)
  } else if (!is.null(members)) {
    ensemble(members)
  } else if (!is.null(y_upper)) {
    bounds(y_pred, y_upper)
  } else {
    y_pred
  }
}

arguments_of <- function(rows) {
  y_pred <- prediction_of(rows$y_pred, rows$y_upper, rows$forecasts[[1]], rows$levels[[1]])
  list(rows$y_true, y_pred, weights = rows$weights, reference = rows$reference, y_train = rows$y_train)
}

score_case <- function(case) {
  options <- c(case[c("metrics", "k", "season")], na.rm = case$omit)
  if (is.null(case$groups)) {
    return(do.call(score, c(arguments_of(rows_of(case)), options)))
  }
  if (length(unique(case$groups)) <= max(case$groups)) { # a frame has no group without rows
    return(core("score", c(rows_of(case), options)))
  }
  data <- data.frame(groups = case$groups)
  for (name in c("y_true", "y_pred", "y_upper", "members", "weights", "reference")) {
    data[[name]] <- case[[name]]
  }
  named <- function(name) if (name %in% names(data)) name
  y_pred <- prediction_of("y_pred", named("y_upper"), named("members"), case$levels)
  train <- if (length(case$y_train)) data.frame(y_true = case$y_train, groups = case$train_groups)
  do.call(score_frame, c(options, list(
    data, named("y_true"), y_pred, "groups",
    weights = named("weights"), reference = named("reference"), train = train
  )))[-(1:2)]
}

accumulate_case <- function(case) {
  empty <- accumulator(case$metrics, case$k, case$season, case$omit)
  holding <- function(rows) {
    if (length(case$groups)) {
      return(from_bytes(core("update", c(rows, list(bytes = to_bytes(empty))))))
    }
    do.call(update, c(list(empty), arguments_of(rows)))
  }
  total <- holding(rows_of(case, 0))
  edges <- c(0, case$cuts, case$n)
  for (i in rev(seq_along(edges)[-1])) {
    piece <- holding(rows_of(case, edges[i - 1] + seq_len(edges[i] - edges[i - 1]), train = FALSE))
    total <- merge(total, from_bytes(to_bytes(piece)))
  }
  for (i in seq_len(case$doublings)) total <- merge(total, total)
  scores <- result(total)
  c(scores[names(scores) != "group"], list(bytes = to_bytes(total)))
}

outcome_of <- function(case) {
  fields <- if (case$call == "score") score_case(case) else accumulate_case(case)
  vapply(fields, function(x) if (is.raw(x)) paste(x, collapse = "") else to_hex(x), "")
}

for (line in readLines(file("stdin"))) {
  outcome <- tryCatch(outcome_of(read_case(line)), n4m_error = function(error) {
    c(status = error$status, row = if (is.na(error$row)) -1 else error$row - 1)
  })
  writeLines(paste0(names(outcome), "=", outcome, collapse = " "))
}
