\name{accumulator}
\alias{accumulator}
\alias{update.n4m_accumulator}
\alias{merge.n4m_accumulator}
\alias{result}
\alias{to_bytes}
\alias{from_bytes}
\title{Score data that comes in pieces}
\description{
An accumulator holds exact sums of the rows that it has been given. However the rows are split,
ordered and merged, its result is that of \code{\link{score}} on all of them, to the last bit.

It is an ordinary R value: \code{update} and \code{merge} return a new one, which you must assign.
It can be saved with \code{\link{saveRDS}} or returned from a parallel worker.
}
\usage{
accumulator(metrics = NULL, k = NULL, season = NULL, na.rm = FALSE)

\method{update}{n4m_accumulator}(object, y_true, y_pred, weights = NULL, reference = NULL,
       y_train = NULL, threads = NULL, ...)

\method{merge}{n4m_accumulator}(x, y, ...)

result(x)

to_bytes(x)

from_bytes(bytes)
}
\arguments{
\item{metrics, k, season, na.rm}{As for \code{\link{score}}. \code{\link{metric_table}} says which
  metrics can be computed in pieces.}
\item{object, x, y}{Accumulators. Two can be merged if they were made with the same arguments.}
\item{y_true, y_pred, weights, reference, y_train, threads}{As for \code{\link{score}}. Every piece
  has the same columns. Give weights or a reference with every piece or with none.}
\item{bytes}{A raw vector that n4m-stats stored, in any language and any release up to this one.}
\item{\dots}{Nothing may be passed here.}
}
\value{
\code{accumulator}, \code{update}, \code{merge} and \code{from_bytes} return an accumulator.
\code{result} returns a data frame like that of \code{\link{score}}. \code{to_bytes} returns a raw
vector that the Python, JavaScript and C libraries can open too. It does not hold the names of
columns.
}
\examples{
first <- update(accumulator(), c(1, 2, 3), c(2, 3, 4))
second <- update(accumulator(), c(10, 20, 30), c(17, 13, 37))
result(merge(first, second))

file <- tempfile()
writeBin(to_bytes(first), file)
from_bytes(readBin(file, "raw", file.size(file)))
}
