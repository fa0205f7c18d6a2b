\name{rank_models}
\alias{rank_models}
\title{Rank models, and say which could be the best}
\description{Ranks several predictions by one metric, in each group of a data frame.}
\usage{
rank_models(data, y_true, y_pred, by = NULL, metric = NULL, weights = NULL,
            reference = NULL, k = NULL, train = NULL, season = NULL, na.rm = FALSE,
            confidence_level = NULL, cluster = NULL, block = NULL,
            n_resamples = NULL, seed = NULL, threads = NULL, mean_over = NULL,
            time = NULL, cutoff = NULL)
}
\arguments{
\item{metric}{One name from \code{\link{metric_table}}. The default is the first that
  \code{\link{score}} gives, such as \code{"rmse"} or \code{"crps"}.}
\item{data, y_true, y_pred, by, weights, reference, k, train, season, na.rm, threads, mean_over, time,
  cutoff}{As for \code{\link{score_frame}}.}
\item{confidence_level, cluster, block, n_resamples, seed}{As for \code{\link{score_frame}}; the level is
  0.95 by default.}
}
\value{
A data frame like that of \code{\link{score_frame}} with intervals, with the best model first.
\code{rank} is \code{NA} for a model without a score. \code{could_be_best} is the model confidence set
of Hansen, Lunde and Nason (2011): at the confidence level, it holds every model that is truly best.
\code{p} is its p-value. With \code{mean_over}, \code{win_rate} is the chance that a model beats another
on a series.
}
\examples{
guesses <- transform(cars, flat = 43, line = 4 * speed - 18, square = speed^2 / 6)
rank_models(guesses, "dist", c("flat", "line", "square"))
}
