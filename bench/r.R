# Prints a line for each race: the work, the peer, then our seconds and theirs in each round.
library(n4mstats)

with_means <- function(y, p) {
  d <- p - y
  mse <- mean(d^2)
  c(rmse = sqrt(mse), mae = mean(abs(d)), r2 = 1 - mse / mean((y - mean(y))^2))
}

# mean() is a generic with checks of its own, so those who count microseconds avoid it.
with_sums <- function(y, p) {
  n <- length(y)
  d <- p - y
  sse <- sum(d^2)
  c(rmse = sqrt(sse / n), mae = sum(abs(d)) / n, r2 = 1 - sse / sum((y - sum(y) / n)^2))
}

seconds <- function(call, repeats) {
  start <- Sys.time()
  for (i in seq_len(repeats)) call()
  as.double(Sys.time() - start, units = "secs") / repeats
}

race <- function(work, peer, ours, theirs, repeats) {
  rounds <- replicate(10, c(seconds(ours, repeats), seconds(theirs, repeats)))
  writeLines(paste(c(work, peer, rounds[, -1]), collapse = "\t")) # the first round compiles
}

set.seed(1)
y <- rnorm(100, 10)
p <- y + rnorm(100)
work <- "100 pairs from R"
ours <- function() score(y, p)
race(work, "base R with `mean`", ours, function() with_means(y, p), 10000)
race(work, "base R with `sum`", ours, function() with_sums(y, p), 10000)
race(work, "base R with `sum`, as a data frame", ours, function() {
  list2DF(as.list(with_sums(y, p)))
}, 10000)
named <- setNames(p, seq_along(p)) # as fitted() and predict() give them
race("100 named pairs from R", "base R with `mean`", function() score(y, named), function() {
  with_means(y, named)
}, 10000)

of_predictions <- function(count) {
  data <- data.frame(y, y + matrix(rnorm(100 * count), 100))
  predictions <- names(data)[-1]
  function() score_frame(data, "y", predictions)
}
race("10,000 predictions from R", "our 1,000", of_predictions(10000), of_predictions(1000), 3)

of_series <- function(count) {
  history <- data.frame(id = rep(sprintf("s%d", sample(count)), each = 40), day = 1:40)
  history$y <- rnorm(nrow(history))
  data <- transform(history[history$day > 31, ], cutoff = 31 + (day - 32) %/% 3 * 3, p = 0)
  function() {
    score_frame(data, "y", "p",
      metrics = "mase", train = history, mean_over = "id", time = "day", cutoff = "cutoff"
    )
  }
}
race("a backtest of 30,000 series from R", "our 3,000", of_series(30000), of_series(3000), 1)
