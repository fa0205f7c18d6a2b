# Series and time. tests/r compares the bits of a backtest with those of Python.
source("helpers/expect.R")

january <- function(days) as.Date("2024-01-01") + days - 1
mase <- function(data, train, ...) score_frame(data, "y", "p", metrics = "mase", train = train, ...)
one <- data.frame(y = 5, p = 6)

# Several series, each with errors of 1 and steps of 1.
panel <- data.frame(id = c("a", "b"), y = c(4, 104), p = c(5, 105))
past <- data.frame(id = c("a", "b"), y = c(1, 101, 2, 102, 3, 103))
same(
  mase(panel, past, mean_over = "id"),
  data.frame(prediction = "p", n = 2L, n_omitted = 0L, n_series = 2L, mase = 1)
)
same(mase(panel, transform(past, id = factor(id, c("b", "a"))), mean_over = "id")$mase, 1)
same(mase(cbind(panel, model = 1:2), past, by = "model", mean_over = "id")$mase, c(1, 1))
same(mase(panel, past[c(1, 3, 5), "y", drop = FALSE], by = "id")$mase, c(1, 1))
for (ids in list(c("a", "b"), factor(1:2), 1:2, c(7, 3))) {
  refused(mase(transform(panel, id = ids), transform(past, id = ids)), '"id" varies within a series')
}
dated <- cbind(past, day = january(c(1, 1, 2, 2, 3, 3)))
refused(mase(panel, dated, time = "day"), 'train "y" repeats a time of its series at row 2')
refused(mase(panel[-1], dated), "name their key in mean_over")
refused(mase(panel, cbind(past, day = january(1:6))), '"id" varies within a series')
refused(mase(panel, transform(past, id = toupper(id)), mean_over = "id"), "none of the groups")
refused(mase(panel, past[0, ], mean_over = "id"), "none of the groups")
refused(mase(panel[0, ], past, mean_over = "id"), "no rows")

# A series without a history has no score.
same(mase(panel, past[c(1, 3, 5), ], mean_over = "id")$mase, NaN)
same(
  as.list(mase(panel, past[c(1, 3, 5), ], mean_over = "id", na.rm = TRUE)[-(1:3)]),
  list(n_series = 1L, n_series_omitted = 1L, mase = 1)
)
same(names(score_frame(panel, "y", "p", NULL, "gmfe", mean_over = "id"))[5:6], c("gmfe", "n_ratio"))

# Keys of another type.
for (key in list(format(january(1)), as.POSIXct(january(1)), as.double(january(1)))) {
  refused(mase(cbind(one, g = january(1)), data.frame(g = key, y = 1:3), by = "g"), "Date values in data")
}
refused(mase(cbind(one, g = 1e5), data.frame(g = "100000", y = 1:3), by = "g"), "but text in train")
same(mase(cbind(one, g = 1e5), data.frame(g = 100000L, y = 1:3), by = "g")$mase, 1)

# Training rows out of order, in every form of time.
days <- c(1, 4, 2, 3)
zones <- c("2024-01-01T12:00Z", "2024-01-01T07:30:00.5-08:00", "2024-01-01 22:00+0900", "2024-01-01 14:00")
dates <- list(january(days), as.POSIXct(january(days)), format(january(days)), paste0("2024-0", days), zones)
for (day in c(dates, list(factor(dates[[3]]), days, paste(days * 5), as.difftime(days, units = "hours")))) {
  same(mase(one, data.frame(day, y = days), time = "day")$mase, 1)
}
for (day in dates) refused(mase(one, data.frame(day, y = days)), "goes back in time at row 3")
refused(mase(cbind(one, step = 5), data.frame(step = days, y = days)), '"step" varies')
same(mase(cbind(one, step = 5, x = 0), data.frame(step = 9:11, x = c(2.5, 1, 2), y = 1:3))$mase, 1)
same(mase(cbind(one, step = 5), data.frame(step = paste(9:11), y = 1:3))$mase, 1)
for (day in c("01/02/2024", "2024-02-30", "2024-01-01 noon")) {
  refused(mase(one, data.frame(day, y = 1), time = "day"), "written as 2024-01-31")
}
refused(mase(one, data.frame(day = c(1, NA, 3), y = 1:3), time = "day"), "has no time at row")
refused(mase(one, data.frame(y = 1:3), time = "day"), 'time "day" is not a column of train')
refused(score_frame(one, "y", "p", time = "day"), 'time "day" is not a column of data')

gappy <- data.frame(day = january(c(1:3, 5:7)), y = c(10, 50, 11, 12, 52, 13))
refused(mase(one, gappy, time = "day", season = 2), "has a gap in time at row 4")
same(mase(one, data.frame(day = january(c(4:5, 8:9)), y = 1:4), time = "day", season = 2)$mase, 0.5)

# Each cutoff sees only its past, in which the naive errors are 1, and then 1 and 3.
backtest <- data.frame(cut = january(3:2), y = 0, p = 1)
history <- data.frame(day = january(4:1), y = c(99, 4, 1, 0))
same(mase(backtest, history, time = "day", cutoff = "cut", by = "cut")$mase, c(1, 0.5))
same(mase(backtest, history, time = "day", cutoff = "cut")$mase, 0.75)
refused(mase(backtest, history[4:1, ], cutoff = "cut"), "cutoff needs time")
refused(mase(transform(backtest, cut = 3:2), history, time = "day", cutoff = "cut"), "both be dates")

# The frequency of a ts is the season.
quarters <- ts(c(10, 20, 30, 40, 11, 21, 31, 41), frequency = 4)
same(score(5, 6, "mase", y_train = quarters)$mase, 1)
same(score(5, 6, "mase", y_train = quarters, season = 1)$mase, 7 / 89)
same(mase(one, data.frame(y = quarters))$mase, 1)
same(bootstrap(1:9, 1:9 + c(0, 1, 2), "mase", y_train = quarters)$estimate, 1)
same(result(update(accumulator("mase", season = 4), 5, 6, y_train = quarters))$mase, 1)
refused(update(accumulator("mase"), 5, 6, y_train = quarters), "give accumulator() that season")
refused(score(5, 6, "mase", y_train = ts(1:400, frequency = 365.25)), "give a whole season")
same(score(5, 6, "mase", y_train = ts(1:3, frequency = 0.1))$mase, 1)

# Rows with times are drawn in runs, whatever their order.
lake <- data.frame(year = c(time(LakeHuron)), y = c(LakeHuron), p = c(579, LakeHuron[-98]), q = 579)
mixed <- lake[order(lake$y), ]
in_runs <- with(lake, compare(y, p, q, time = year, block = 5))
same(in_runs$block, 5L)
same(with(mixed, compare(y, p, q, time = year, block = 5)), in_runs)
same(compare(LakeHuron, lake$p, lake$q, block = 5), in_runs)
same(bootstrap(LakeHuron, lake$p), with(mixed, bootstrap(y, p, time = year)))
table <- score_frame(mixed, "y", "p", metrics = "rmse", baseline = "q", time = "year", block = 5)
same(table$rmse_diff_low[1], in_runs$low)
warned(bootstrap(ts(1:60), 1:60 + sin(1:60 / 20), "mae"), "the errors stay alike")
refused(with(lake, bootstrap(y, p, time = replace(year, 3, NA))), "time is missing at row 3")
refused(with(lake, bootstrap(y, p, time = "year")), 'time has "year"')
refused(with(lake, bootstrap(y, p, time = 1:2)), "time has 2 rows")
