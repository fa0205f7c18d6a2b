\name{bootstrap}
\alias{bootstrap}
\alias{n4m_warning}
\title{Confidence intervals for scores}
\description{
Says how much a score would vary with other rows, for a model that stays as it was fitted. The
interval joins the bias-corrected and accelerated bootstrap (BCa) and the bootstrap-t.
}
\usage{
bootstrap(y_true, y_pred, metrics = NULL, cluster = NULL,
          block = NULL, confidence_level = NULL, n_resamples = NULL, seed = NULL,
          weights = NULL, reference = NULL, k = NULL, y_train = NULL, season = NULL,
          na.rm = FALSE, threads = NULL, time = NULL)
}
\arguments{
\item{y_true, y_pred, metrics}{As for \code{\link{score}}.}
\item{cluster}{A label for each row, such as its subject. Rows with one label are drawn together.
  Without it, rows that resemble each other give an interval that is too narrow. A row whose
  label is \code{NA} counts as missing.}
\item{time}{The time of each row: numbers, dates, or text such as \code{"2024-01-31"}. Without
  \code{cluster}, a \code{ts}, \code{zoo} or \code{xts} brings its own. Runs of consecutive times are
  then drawn, and the order of the rows does not matter.}
\item{block}{How many consecutive times, or else rows, are drawn together. With times, it is chosen
  from the errors by default, and the result has it as \code{block}.}
\item{confidence_level}{A number between 0 and 1; 0.95 by default.}
\item{n_resamples}{How many resamples to draw; 9,999 by default.}
\item{seed}{A whole number; 0 by default. The same rows, in the same order, with the same seed give
  the same result on any machine and in Python. R's own random numbers are
  neither used nor changed.}
\item{weights, reference, k, y_train, season, na.rm, threads}{As for \code{\link{score}}.}
}
\value{
A data frame with a row for each metric, and for each \code{column} if there are several.
\code{estimate} is the score, \code{low} and \code{high} are the ends of its interval, and
\code{standard_error} is the standard deviation of the resamples' scores. \code{n_undefined} counts
the resamples that have no score, which are left out. \code{n_units} counts the rows, clusters or
blocks that were drawn from. The other counts are those of \code{\link{score}}.

If there are too few units for the level, the ends are \code{NaN}, and a warning of class
\code{n4m_warning} says so. Another warns of an interval that may be too narrow.
}
\seealso{\code{\link{compare}}, and \code{\link{score_frame}} for intervals by group.}
\examples{
fit <- lm(weight ~ Time * Diet, ChickWeight)

# Each chick was weighed many times, so its rows are drawn together.
bootstrap(ChickWeight$weight, fitted(fit), cluster = ChickWeight$Chick)
}
