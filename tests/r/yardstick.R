# Our metrics in the real yardstick; `make test-yardstick` runs this in r/tests.
source("helpers/expect.R")
library(yardstick)

data <- data.frame(g = cars$speed > 15, y = cars$dist, p = 4 * cars$speed - 18, w = 1:50)
kge <- yardstick_metric("KGE")
pinball <- yardstick_metric("pinball(.9)")
bias <- yardstick_metric("bias")
aic <- yardstick_metric("aic", k = 2)
names <- c("kge", "pinball(0.9)", "bias")

same(vapply(c(kge, pinball, bias), attr, "", "direction"), c("maximize", "minimize", "zero"))
same(aic(data, y, p)$.estimate, score(data$y, data$p, "aic", k = 2)$aic)

set <- metric_set(kge, pinball, bias, rmse)
same(set(data, y, p)$.metric, c(names, "rmse"))
same(set(data, y, "p")$.estimate[1:3], unlist(score(data$y, data$p, names)[names], use.names = FALSE))
wanted <- unlist(score_frame(data, "y", "p", "g", names, "w")[names], use.names = FALSE)
for (weights in c(identity, hardhat::importance_weights, hardhat::frequency_weights)) {
  grouped <- dplyr::group_by(dplyr::mutate(data, w = weights(w)), g)
  same(set(grouped, y, p, case_weights = w)$.estimate[1:6], wanted)
}
same(score_frame(dplyr::group_by(data, g), "y", "p"), score_frame(data, "y", "p", "g"))

data$p[3] <- NA
same(bias(data, y, p), bias(data[-3, ], y, p))
same(set(data, y, p, na_rm = FALSE)$.estimate, rep(NA_real_, 4))

refused(yardstick_metric("slope"), "best near 1")
refused(yardstick_metric("rsme"), "did you mean rmse?")
refused(yardstick_metric("all"), "one metric")
refused(aic(data, y, p, case_weights = w), "no weighted form")
