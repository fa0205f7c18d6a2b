\name{ensemble}
\alias{ensemble}
\alias{quantiles}
\alias{bounds}
\title{Predictions that are intervals or distributions}
\description{
These wrap a prediction for \code{\link{score}}, \code{\link{score_frame}}, \code{\link{bootstrap}},
\code{\link{compare}}, \code{\link{rank_models}} and an \code{\link{accumulator}}. For a data frame,
give the names of columns in place of the numbers. One such column may hold the whole matrix.
}
\usage{
bounds(lower, upper)

quantiles(values, levels)

ensemble(members)
}
\arguments{
\item{lower, upper}{The ends of each interval. An open end is infinite.}
\item{values, members}{A matrix or data frame with a row for each forecast, and a column for each
  level or member. A forecast that lacks one is missing.}
\item{levels}{The level of each column, from 0 to 1.}
}
\value{
An object to pass as \code{y_pred}. Its default metrics are \code{"coverage"} and \code{"width"} for
bounds, \code{"wis"} for quantiles, and \code{"crps"} for an ensemble. A metric of points, such as
\code{"rmse"}, scores the quantile of level 0.5 or the mean of the members. Crossed quantiles are
scored as given, and counted in \code{n_crossed}.
}
\seealso{\code{\link{calibration}}}
\examples{
fit <- lm(dist ~ speed, cars)
ends <- predict(fit, cars, interval = "prediction", level = 0.8)
score(cars$dist, bounds(ends[, "lwr"], ends[, "upr"]))
score(cars$dist, quantiles(ends, c(0.5, 0.1, 0.9)), c("wis", "coverage(0.8)", "mae"))

cars$draws <- as.matrix(simulate(fit, 20, seed = 1))
cars$line <- fitted(fit)
score_frame(cars, "dist", list(simulated = ensemble("draws"), point = "line"))
}
