# Bounds, quantiles, ensembles and losses, and the verdicts on them.
source("helpers/expect.R")

y <- c(3, 0)
members <- rbind(c(1, 5), c(2, 4))
levels <- c(0.25, 0.75)
gappy <- replace(members, 4, NA)

# Each kind has its own default metrics, in one call or in pieces.
predictions <- list(bounds(members[, 1], members[, 2]), quantiles(members, levels), ensemble(members))
defaults <- list(list(coverage = 0.5, width = 3), list(wis = 1.75, n_crossed = 0L), list(crps = 1.75))
for (i in 1:3) {
  scores <- score(y, predictions[[i]])
  same(as.list(scores[-(1:2)]), defaults[[i]])
  piece <- update(accumulator(), y, predictions[[i]])
  same(result(Reduce(merge, list(accumulator(), piece, accumulator()))), scores)
  same(result(update(piece, y, predictions[[i]]))[[3]], scores[[3]])
}
same(result(update(update(accumulator(), y[0], ensemble(members[0, ])), y, ensemble(members)))$crps, 1.75)
same(score(y, ensemble(as.data.frame(members))), score(y, ensemble(members)))
same(score(y, ensemble(matrix(as.integer(members), 2)), "bias")$bias, 1.5)
same(score(y, quantiles(members[, 2:1], rev(levels))), score(y, quantiles(members, levels)))
same(score(y, quantiles(members, levels), "coverage(0.5)")[[3]], 0.5)
same(score(cbind(a = y, b = 3), ensemble(members))$crps, c(1.75, 0.75))
same(score(y, ensemble(gappy), na.rm = TRUE)$crps, 1)
same(score(y, bounds(c(-Inf, 1), c(3, Inf)))$coverage, 0.5)
same(
  calibration(y, quantiles(members, levels)),
  data.frame(n = 2L, n_omitted = 0L, level = levels, share = c(0.5, 1))
)
same(calibration(y, ensemble(members), weights = c(3, 1))$share, c(0.25, 1))

same(refused(score(y, ensemble(gappy)), "y_pred is missing at row 2, member 2;")$member, 2)
same(refused(score(y, quantiles(gappy, levels)), "y_pred is missing at row 2, level 0.75;")$level, 0.75)
refused(score(y, bounds(y, c(4, NA))), "upper is missing at row 2")
refused(score(y, quantiles(members, c(10, 90))), "a quantile of level 10")
refused(score(y, quantiles(members, c(0.5, 0.5))), "two quantiles of level 0.5")
refused(score(y, quantiles(members, 0.5)), "2 columns of quantiles, but 1 levels")
refused(score(y, quantiles(members)), "levels must be")
refused(score(y, quantiles(members, levels), "rmse"), "no quantile of level 0.5")
refused(score(y, ensemble(y), "crps(fair)"), "at least two members")
refused(score(1:3, ensemble(members)), "y_pred has 2 rows, but y_true has 3")
refused(score(y, ensemble(c("a", "b"))), "must be numeric")
refused(score(y, bounds(y, NULL)), "upper must be numeric, not NULL")
refused(score(y, y, "coverage"), "use bounds()")
refused(score(ensemble(members), y), "y_true must be numeric")
refused(calibration(y, y), "must be quantiles or an ensemble")

# In a data frame the parts are names, and one column may be a matrix.
data <- data.frame(y, low = members[, 1], high = members[, 2], gap = c(5, NA))
data$draws <- members
ends <- c("low", "high")
same(
  score_frame(data, "y", list(a = ensemble(ends), ensemble("draws"), "low"))[c(1, 4)],
  data.frame(prediction = c("a", "ensemble", "low"), crps = c(1.75, 1.75, 2))
)
same(score_frame(data, "y", quantiles(ends, levels))[-1], score(y, quantiles(members, levels)))
same(score_frame(data, "y", list(bounds("low", "high"), bounds("y", "y")))$width, c(3, 0))
two <- function(...) score_frame(data, "y", list(a = quantiles(ends, levels), b = quantiles(...)), NULL, "pinball(0.25)")
refused(two(c("low", "gap"), levels), 'y_pred "b" is missing at row 2, level 0.75;')
refused(two(ends, c(0.1, 0.9)), 'y_pred "b" has no quantile of level 0.25')
refused(two(ends, c(0.25, 75)), 'y_pred "b" has a quantile of level 75')
refused(two(ends, 0.25), 'y_pred "b" has 2 columns')
refused(two(c("low", "low"), levels), "each once")
refused(two(members, levels), "must be column names")
refused(two(c("low", "draws"), levels), "is a matrix")
refused(score_frame(data, "y", "draws"), "is a matrix")
refused(score_frame(data, "y", bounds("low", "gap")), 'upper "gap" is missing at row 2')
refused(score_frame(data, "y", list(bounds("low", "high"), "low")), "two predictions are called")
refused(score_frame(data, "y", list(bounds("low", "high"), "high")), "beside other bounds")
refused(score_frame(data, "y", list(ensemble(ends), ensemble("draws"))), "a name for each")
refused(score_frame(data, "y", character()), "no columns")

# Losses.
same(score(NULL, c(1, 4)), data.frame(n = 2L, n_omitted = 0L, mean = 2.5))
same(score(data$nothing, c(1, 4), "mean")$mean, 2.5)
same(result(update(accumulator(), NULL, c(1, 4)))$mean, 2.5)
same(score_frame(data, NULL, ends)$mean, c(1.5, 4.5))
refused(score(data$misspelt, data$low), "y_true is NULL")
refused(update(accumulator(), data$misspelt, data$low), "y_true is NULL")
refused(score(NULL, y, "rmse"), "needs y_true")
refused(score(NULL, ensemble(members)), "y_true is needed")
refused(compare(NULL, 1:3, 1:2), "pred_b has 2 rows, but the first prediction has 3")

# Verdicts. tests/r compares their bits with those of Python.
models <- with(cars, data.frame(y = dist, far = dist + 30 + speed, line = 4 * speed - 18, flat = 43))
same(
  with(models, compare(NULL, abs(line - y), abs(flat - y)))[-1],
  with(models, compare(y, line, flat, "mae"))[-1]
)
same(with(models, compare(y, ensemble(cbind(line, flat)), far))$metric, "crps")
same(with(models, compare(y, bounds(line - 9, line + 9), bounds(flat, flat + 9)))$metric, "coverage")
ranked <- rank_models(models, "y", c("far", "line", "flat"))
same(
  ranked[c("prediction", "rank", "could_be_best")],
  data.frame(prediction = c("line", "flat", "far"), rank = 1:3, could_be_best = c(TRUE, FALSE, FALSE))
)
same(ranked$rmse, score(models$y, models[ranked$prediction])$rmse)
same(rank_models(models, "y", c("flat", "line"), metric = "pearson_r")$rank, c(1L, NA))
refused(rank_models(models, "y", c("far", "line"), metric = c("mae", "r2")), "metric has 2 names")
warned(rank_models(models[1:3, ], "y", c("far", "line")), "too few rows")

same(
  format_intervals(data.frame(g = "a", rmse = 2.6687, rmse_low = 2.2371, rmse_high = 3.3749, p = 0.5)),
  data.frame(g = "a", rmse = "2.67 [2.24, 3.37]", p = 0.5)
)
same(format_intervals(ranked)$p[3], "< 0.0001")
same(format_intervals(format_intervals(ranked)), format_intervals(ranked))
same(format_intervals(ranked[0, ])$rmse, character())
compared <- format_intervals(with(models, compare(y, line, far, n_resamples = 999)), 999)
same(names(compared)[2:3], c("difference", "p_value"))
same(compared$p_value, "< 0.001")
