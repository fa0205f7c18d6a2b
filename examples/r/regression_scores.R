# After R CMD SHLIB n4m_stats_r.c: source("regression_scores.R", chdir = TRUE)
dyn.load(paste0("n4m_stats_r", .Platform$dynlib.ext))

# Returns c(rmse, mae, r2), each correctly rounded, for any finite numbers.
regression_scores <- function(y, pred) {
  for (x in list(y, pred)) {
    if (!is.numeric(x) || inherits(x, "integer64") || length(x) != NROW(x)) {
      stop("y and pred must be numeric vectors")
    }
  }
  if (length(y) != length(pred)) stop("y and pred must have the same length")
  scores <- .Call("n4m_r_scores", as.double(y), as.double(pred), PACKAGE = "n4m_stats_r")
  names(scores) <- c("rmse", "mae", "r2")
  scores
}
