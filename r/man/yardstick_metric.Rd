\name{yardstick_metric}
\alias{yardstick_metric}
\title{Use a metric in tidymodels}
\description{Makes a numeric metric for the package yardstick, which must be installed.}
\usage{yardstick_metric(metric, k = NULL)}
\arguments{
\item{metric}{One name from \code{\link{metric_table}}. One that is best near 1, such as
  \code{"slope"}, is refused, because yardstick has no such direction.}
\item{k}{As for \code{\link{score}}.}
}
\value{
A function like yardstick's \code{rmse}, which can go into a \code{metric_set}. It knows its direction,
and takes groups and case weights. As in yardstick, missing rows are left out by default, and with
\code{na_rm = FALSE} they make the score \code{NA}.
}
\examples{
if (requireNamespace("yardstick", quietly = TRUE)) {
  kge <- yardstick_metric("kge")
  both <- yardstick::metric_set(kge, yardstick::rmse)
  both(transform(cars, line = 4 * speed - 18), dist, line)
}
}
