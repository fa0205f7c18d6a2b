\name{calibration}
\alias{calibration}
\title{How often the truth lies below each level of a forecast}
\description{For a calibrated forecast, each level and its share of the true values agree.}
\usage{calibration(y_true, y_pred, weights = NULL, na.rm = FALSE, threads = NULL)}
\arguments{
\item{y_true}{The true values.}
\item{y_pred}{\code{\link{quantiles}} or an \code{\link{ensemble}}.}
\item{weights, na.rm, threads}{As for \code{\link{score}}.}
}
\value{
A data frame with the counts of \code{\link{score}}, each \code{level}, and the \code{share} of the true
values at or below its quantile. Of m members, the k-th smallest has the level k / (m + 1).
}
\examples{
draws <- simulate(lm(dist ~ speed, cars), 9, seed = 1)
calibration(cars$dist, ensemble(draws))
}
