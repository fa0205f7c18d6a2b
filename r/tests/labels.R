# What the labels of an argument say must agree with the others.
source("helpers/expect.R")

y <- c(1, 2, 4, 8)
named <- function(names) setNames(y, names)

refused(score(named(1:4), named(5:8)), "y_pred has other names than y_true")
refused(score(y, named(1:4), weights = named(4:1)), "weights has the names of y_pred in another")
refused(compare(y, named(1:4), named(4:1)), "pred_b has the names of pred_a")
refused(bootstrap(named(1:4), y, cluster = named(4:1)), "cluster has the names of y_true")
refused(score(named(1:4), ensemble(cbind(named(4:1), 0))), "another order")
refused(score(y, bounds(named(1:4), named(4:1))), "upper has the names of lower")
same(score(named(1:4), named(c("a", "a", "b", "b")))$rmse, 0)
same(score(named(1:4), y, "q2", reference = c(mean = 0))$q2, 1)

fit <- lm(dist ~ speed, cars)
refused(score(cars["dist"], predict(fit, cars[50:1, ])), "another order")
refused(score(cars[1:25, "dist", drop = FALSE], predict(fit, cars[26:50, ])), "other names")
same(score(cars["dist"], predict(fit, cars)), score(cars$dist, predict(fit, cars)))
even <- cars[c(FALSE, TRUE), ]
same(score(data.frame(even$dist), predict(fit, even))$n, 25L)

same(score(window(co2, 1990), ts(tail(c(co2), 96), start = 1990, frequency = 12))$rmse, 0)
refused(score(ts(y), ts(y, frequency = 4)), "other times")

if (requireNamespace("xts", quietly = TRUE)) {
  zoo <- zoo::zoo
  days <- as.Date("2024-01-01") + 0:3
  instants <- as.POSIXct(days) + 0.25
  refused(score(zoo(y, 1:4), zoo(2 * y, 2:5)), "y_pred covers other times than y_true")
  refused(score(zoo(y, days), xts::xts(y, days + 1)), "other times")
  refused(score(xts::xts(y, instants), xts::xts(y, instants + 0.001)), "other times")
  refused(score(ts(y), zoo(y, 2:5)), "other times")
  refused(score(zoo(y, letters[1:4]), zoo(y, letters[5:8])), "other names")
  refused(compare(y, zoo(y, 1:4), zoo(y, 2:5)), "pred_b covers other times than pred_a")
  refused(score(zoo(y, 1:4), quantiles(zoo(cbind(y, 9), 2:5), 1:2 / 3)), "other times")
  same(score(zoo(y, days), xts::xts(y + 1, days)), score(y, y + 1))
  same(score(xts::xts(1:4, days), xts::xts(cbind(a = y, b = 1), days)), score(1:4, cbind(a = y, b = 1)))
  same(score(co2, zoo::as.zoo(co2))$rmse, 0)

  quarters <- zoo::zooreg(c(10, 20, 30, 40, 11, 21, 31, 41), 2000, frequency = 4)
  same(score(5, 6, "mase", y_train = quarters)$mase, 1)
  gappy <- xts::xts(c(10, 50, 11, 12, 52, 13), days[1] + c(0:2, 4:6))
  refused(score(5, 6, "mase", y_train = gappy, season = 2), "y_train has a gap in time at row 4")
  later <- days[1] + 0:49
  same(bootstrap(xts::xts(cars$dist, later), cars$speed * 3), with(cars, bootstrap(dist, speed * 3, time = later)))
}

if (requireNamespace("units", quietly = TRUE)) {
  km <- units::as_units(y, "km")
  data <- data.frame(y = km, p = units::set_units(km, "m"), q = km, area = units::as_units(y, "ha"), plain = y)
  refused(score(km, data$p), "y_pred is in other units than y_true: m and km")
  refused(score(km, data[c("q", "p")]), "other units")
  refused(score(y, data[c("q", "p")]), "other units")
  refused(score(km, ensemble(data[c("q", "p")])), "other units")
  refused(score(km, km, "mase", y_train = data$p), "y_train is in other units")
  refused(score(km / data$area, km * data$area), "other units")
  refused(compare(y, km, data$p), "pred_b is in other units than pred_a")
  refused(score_frame(data, "y", c("q", "p")), "other units")
  refused(score_frame(data, "plain", c("q", "p")), "other units")
  refused(score_frame(data, "y", bounds("q", "p")), "other units")
  refused(score_frame(data, "y", "q", metrics = "mase", train = data.frame(y = data$p)), "other units")
  same(score(km, 2 * km, weights = data$area), score(y, 2 * y, weights = y))
  same(score_frame(data, "y", "q", weights = "area")$rmse, 0)
  same(score_frame(data, c("y", "area"), c("q", "area"))$rmse, c(0, 0))
  same(score(data[c("y", "area")], data[c("y", "area")])$rmse, c(0, 0))
}

if (requireNamespace("haven", quietly = TRUE)) {
  p <- c(1, 2, 4, 3)
  for (answers in list(
    haven::labelled_spss(c(1, 2, 3, 99), na_values = 99),
    haven::labelled_spss(c(1L, 2L, 3L, 99L), c(refused = 99L), na_range = c(90, Inf)),
    haven::labelled(c(1, 2, 3, haven::tagged_na("a")), c(low = 1))
  )) {
    wanted <- score(c(1, 2, 3, NA), p, na.rm = TRUE)
    same(score(answers, p, na.rm = TRUE), wanted)
    same(score_frame(list2DF(list(y = answers, p = p)), "y", "p", na.rm = TRUE)[-1], wanted)
    refused(score(p, answers), "y_pred is missing at row 4")
    refused(score(p, p, weights = answers), "weights is missing at row 4")
    refused(bootstrap(p, p, cluster = answers), "cluster is missing at row 4")
    refused(bootstrap(p, p, time = answers), "time is missing at row 4")
  }
}
