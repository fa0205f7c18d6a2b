\name{score_frame}
\alias{score_frame}
\title{Score the columns of a data frame, by group}
\description{Scores one or more predictions in each group of a data frame.}
\usage{
score_frame(data, y_true, y_pred, by = NULL, metrics = NULL,
            weights = NULL, reference = NULL, k = NULL, train = NULL, season = NULL,
            na.rm = FALSE, confidence_level = NULL, cluster = NULL, block = NULL,
            baseline = NULL, n_resamples = NULL, seed = NULL, threads = NULL,
            mean_over = NULL, time = NULL, cutoff = NULL)
}
\arguments{
\item{data}{A data frame. The groups of a tibble from dplyr's \code{group_by} come before \code{by}.}
\item{y_true}{The name of the column of true values, or one name for each of \code{y_pred}. With
  \code{NULL}, the predictions are losses.}
\item{y_pred}{The names of one or more columns of predictions. It may also be \code{\link{bounds}},
  \code{\link{quantiles}} or an \code{\link{ensemble}} of columns, or a list of any of these, whose
  names are those of the models.}
\item{by}{The names of the columns whose values make the groups.}
\item{weights, reference}{Names of columns, which are used as in \code{\link{score}}.}
\item{mean_over}{The names of the columns whose values make the series. Each series is scored alone,
  and the result is the mean of those scores, with \code{n_series}. A series without a score makes it
  \code{NaN}, unless \code{na.rm} leaves that series out. Intervals draw whole series.}
\item{train}{A data frame with the training series for \code{"mase"} and \code{"rmsse"}. It has the
  columns \code{y_true}, and is matched on those of \code{by} and \code{mean_over} that it has.
  Without \code{time}, its rows must be in the order of time. It is then an error if its dates do not
  rise, or if a label that \code{data} has too varies within a series.}
\item{time}{The name of the column of times, as for \code{\link{bootstrap}}. The order of the rows then
  does not matter. A time that repeats within a training series is an error, and so is a gap if
  \code{season} is above 1.}
\item{cutoff}{The name of the column with the last time that each forecast could see, up to which
  \code{train} scales it. Each cutoff is a series, unless it is in \code{by}.}
\item{na.rm}{As for \code{\link{score}}. A row that one prediction lacks is left out for all
  predictions of that truth, so that they are compared on the same rows.}
\item{confidence_level}{A level such as 0.95 adds the intervals of \code{\link{bootstrap}}. Giving
  \code{cluster}, \code{block} or \code{baseline} adds them too, at 0.95 by default.}
\item{cluster}{The name of a column that labels the rows that are drawn together.}
\item{baseline}{The name of the prediction that the others are compared with, as by
  \code{\link{compare}}. With several truths, name one of \code{y_pred} for each.}
\item{block, n_resamples, seed}{As for \code{\link{bootstrap}}. Each group is resampled by itself.}
\item{metrics, k, season, threads}{As for \code{\link{score}}.}
}
\value{
A data frame with a row for each group and prediction. It has the \code{by} columns, then
\code{target} if there are several truths, \code{prediction}, and the columns that
\code{\link{score}} gives. Groups come in the order of \code{\link{order}}, so a factor's follow its
levels. A level without rows is not shown, and the rows whose key is \code{NA} are the last group.

With intervals, \code{rmse} is followed by \code{rmse_low} and \code{rmse_high}, and so is each
metric. A baseline adds \code{rmse_diff}, \code{rmse_diff_low}, \code{rmse_diff_high} and
\code{rmse_p}, which has Holm's correction across the predictions of one truth in a group.
}
\seealso{\code{\link{rank_models}}, and \code{\link{format_intervals}} to print the result.}
\examples{
flowers <- iris
flowers$pooled <- fitted(lm(Sepal.Length ~ Petal.Length, iris))
flowers$separate <- fitted(lm(Sepal.Length ~ Petal.Length * Species, iris))
score_frame(flowers, "Sepal.Length", c("pooled", "separate"), by = "Species")
score_frame(flowers, "Sepal.Length", "separate", metrics = "rmse", baseline = "pooled")
}
