# One of our metrics as a metric of the package yardstick.

yardstick_metric <- function(metric, k = NULL) {
  if (!is.character(metric) || length(metric) != 1 || is.na(metric)) {
    refuse('metric must be one name, such as "kge"', argument = "metric")
  }
  about <- metric_rows(core("metrics", list(metrics = metric, na.rm = FALSE)))
  if (nrow(about) != 1) refuse("metric must name one metric", argument = "metric")
  direction <- c(lower = "minimize", higher = "maximize", `near 0` = "zero")[about$better]
  if (is.na(direction)) {
    refuse(
      about$name, " is best near 1, and yardstick has no such direction; use score_frame()",
      argument = "metric"
    )
  }
  force(k)

  # yardstick expects NA for what cannot be scored for lack of values.
  of_vectors <- function(truth, estimate, case_weights, na_rm) {
    weights <- if (!is.null(case_weights)) as.double(unclass(case_weights))
    tryCatch(
      score(unname(truth), unname(estimate), metric, weights, k = k, na.rm = na_rm)[[about$name]],
      n4m_error = function(e) if (e$kind %in% c("missing", "no_rows")) NA_real_ else stop(e)
    )
  }
  of_frame <- function(data, truth, estimate, na_rm = TRUE, case_weights = NULL, ...) {
    yardstick::numeric_metric_summarizer(
      about$name, of_vectors, data, {{ truth }}, {{ estimate }},
      na_rm = na_rm, case_weights = {{ case_weights }}
    )
  }
  yardstick::new_numeric_metric(of_frame, unname(direction))
}
