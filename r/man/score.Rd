\name{score}
\alias{score}
\alias{n4mstats}
\alias{n4m_error}
\title{Score predictions exactly}
\description{
Compares predictions with the true values. A score is its formula in real arithmetic on the given
numbers, rounded once, so it does not depend on the order of the rows or on the machine.
\code{\link{metric_table}} marks the few metrics that keep an error bound instead.

See \code{\link{score_frame}} for groups in a data frame, \code{\link{bootstrap}} for confidence
intervals, \code{\link{compare}} and \code{\link{rank_models}} to choose between models, and
\code{\link{accumulator}} for data that comes in pieces.
}
\usage{
score(y_true, y_pred, metrics = NULL, weights = NULL,
      reference = NULL, k = NULL, y_train = NULL, season = NULL, na.rm = FALSE,
      threads = NULL)
}
\arguments{
\item{y_true, y_pred}{The true values and their predictions, as numeric vectors, matrices or data
  frames with the same number of rows. Each column is scored by itself, and a single column is
  paired with every column of the other. \code{y_pred} may also be \code{\link{bounds}},
  \code{\link{quantiles}} or an \code{\link{ensemble}}. With \code{NULL} written as the truth,
  \code{y_pred} is a loss of your own for each row, and its metric is \code{"mean"}.}
\item{metrics}{Names from \code{\link{metric_table}}, such as \code{"bias"} or
  \code{"pinball(0.9)"}. \code{"all"} stands for every metric without brackets that the other
  arguments allow. For plain predictions the default is \code{c("rmse", "mae", "r2")}.}
\item{weights}{A weight for each row, finite and not negative. A row of weight 0 does not count.}
\item{reference}{The prediction that \code{"q2"} compares with: a value for each row, or one number,
  such as the mean of the training data.}
\item{k}{The number of fitted parameters, the intercept included, for metrics such as \code{"aic"}.}
\item{y_train}{The series that the model was trained on, in the order of time, for \code{"mase"} and
  \code{"rmsse"}.}
\item{season}{How many steps back the naive forecast of those two metrics looks. The default is
  the frequency of a \code{y_train} that is a \code{ts} or a \code{zooreg}, and otherwise 1.}
\item{na.rm}{If \code{TRUE}, a row with an \code{NA} or \code{NaN} is left out and counted. If
  \code{FALSE}, it is an error that names the row. A value that haven declares missing counts as
  \code{NA}. An infinity is an error, unless it is an open bound. If
  \code{y_true} is a single column, a row that one prediction lacks is left out for all of them.}
\item{threads}{The most threads to use. By default, long inputs use every core. No result depends on
  it.}
}
\value{
A data frame with a row for each column of the input. \code{n} counts the rows that were scored and
\code{n_omitted} those left out, and each metric has a column. With several rows, \code{column} says
which is which. With a metric of the ratios of prediction to truth, \code{n_ratio} counts the rows
that have such a ratio. A score that is undefined, such as \code{r2} for a constant truth, is
\code{NaN}.
}
\section{Errors}{
Values are paired by position, and never recycled or converted. It is an error if two arguments have
other names or row names, if two time series (\code{ts}, \code{zoo} or \code{xts}) cover different
times, or if their units differ. A factor is an error too, since its codes are not its labels.

Bad input raises a condition of class \code{n4m_error}. Its \code{argument} names the input at fault.
Where one value is the cause, \code{row}, \code{column} and \code{member} give its place, counting
from 1, and \code{level} that of a quantile. \code{kind} says what is wrong, such as \code{"missing"},
\code{"infinite"}, \code{"negative"} or \code{"crossed"}.
}
\examples{
fit <- lm(dist ~ speed, cars)
score(cars$dist, fitted(fit))
score(cars$dist, fitted(fit), c("bias", "rpd", "r2_adjusted"), k = 2)

# Several models against one truth
curved <- lm(dist ~ poly(speed, 2), cars)
score(cars$dist, cbind(line = fitted(fit), curve = fitted(curved)))

# Missing values
tryCatch(score(1:3, c(1, NA, 4)), n4m_error = function(e) e$row)
score(1:3, c(1, NA, 4), na.rm = TRUE)
}
