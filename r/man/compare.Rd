\name{compare}
\alias{compare}
\title{Test whether one prediction is better than another}
\description{
Gives the score of \code{pred_a} minus that of \code{pred_b}, with a confidence interval from scoring
both on the same resamples. The two-sided p-value is the share of swaps of the two predictions, within
rows, clusters or blocks, that give a difference at least as large. For \code{"median_ae"},
and for a metric that centres or ranks the predictions, such as \code{"rpd"}, it comes from
the interval instead.
}
\usage{
compare(y_true, pred_a, pred_b, metric = NULL, cluster = NULL, block = NULL,
        confidence_level = NULL, n_resamples = NULL, seed = NULL, weights = NULL,
        reference = NULL, k = NULL, y_train = NULL, season = NULL, na.rm = FALSE,
        threads = NULL, time = NULL)
}
\arguments{
\item{y_true, pred_a, pred_b}{The true values and two predictions of them, as numeric vectors.
  Distributions and losses are given as for \code{\link{score}}.}
\item{metric}{One or more names from \code{\link{metric_table}}. Each is tested by itself. The
  default is the first that \code{\link{score}} gives, such as \code{"rmse"} or \code{"crps"}.}
\item{cluster, time, block, confidence_level, n_resamples, seed}{As for \code{\link{bootstrap}}.}
\item{na.rm}{If \code{TRUE}, a row that either prediction lacks is left out for both.}
\item{weights, reference, k, y_train, season, threads}{As for \code{\link{score}}.}
}
\value{
A data frame with a row for each \code{metric}. It has the \code{difference}, the ends \code{low} and
\code{high} of its interval, the \code{p_value}, and the counts of \code{\link{bootstrap}}. For an
error such as \code{"rmse"}, a negative difference means that \code{pred_a} is better.
}
\seealso{\code{\link{score_frame}} compares several predictions with one baseline, and
\code{\link{rank_models}} all with each other.}
\examples{
odd <- iris[c(TRUE, FALSE), ]
even <- iris[c(FALSE, TRUE), ]
by_petal <- predict(lm(Sepal.Length ~ Petal.Length, odd), even)
by_all <- predict(lm(Sepal.Length ~ ., odd), even)
compare(even$Sepal.Length, by_all, by_petal)
}
