\name{format_intervals}
\alias{format_intervals}
\title{Print each score with its interval}
\description{
Joins each score and its interval into one column of text, such as \code{"2.67 [2.24, 3.37]"}. All three
numbers end at the second digit of half the interval's width. P-values get two digits.
}
\usage{format_intervals(table, n_resamples = NULL)}
\arguments{
\item{table}{A result of \code{\link{score_frame}}, \code{\link{rank_models}}, \code{\link{bootstrap}}
  or \code{\link{compare}}.}
\item{n_resamples}{How many resamples were drawn for it; 9,999 by default. The least p-value that they
  can show is printed as \code{"< 0.0001"} or the like.}
}
\value{The table, whose other columns stay as they are.}
\examples{
format_intervals(bootstrap(cars$dist, 4 * cars$speed - 18))
}
