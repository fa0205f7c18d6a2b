# What R users pass, and what they get back.
source("helpers/expect.R")

y <- c(1, 3, 5, 7)
p <- c(2, 2, 6, 6)
plain <- data.frame(n = 4L, n_omitted = 0L, rmse = 1, mae = 1, r2 = 0.8)

# Vectors of every numeric kind.
same(score(y, p), plain)
same(score(as.integer(y), as.integer(p)), plain)
same(score(ts(y, start = 2000), ts(p, start = 2000)), plain)
same(score(array(y), matrix(p)), plain)
same(score(data.frame(y), array(p, c(4, 1, 1))), plain)
same(score(mtcars["mpg"], fitted(lm(mpg ~ wt, mtcars)))$n, 32L)
same(score(I(y), setNames(p, letters[1:4])), plain)
same(score(c(TRUE, FALSE), c(0.5, 0.25), "mae")$mae, 0.375)
same(score(1:1e5, 2:100001, "bias")$bias, 1)
same(score(.Machine$integer.max, -.Machine$integer.max, "mae")$mae, 2^32 - 2)
same(score(c(2, 2), 1:2)$r2, NaN)
same(names(score(y, p, c("MAE", "pinball(.50)"))), c("n", "n_omitted", "mae", "pinball(0.5)"))
same(score(y, p, "q2", reference = 4)$q2, 0.8)
same(score(y, p, "bias", weights = c(3L, 1L, 0L, 0L))$bias, 0.5)
same(score(c(5, 7), c(6, 6), "mase", y_train = c(1, 3, 2, 6))$mase, 3 / 7)
same(
  score_interval(y, p - 0.5, p + c(0, 1, 1, 1), level = 0.5)[-(1:2)],
  data.frame(coverage = 0.5, width = 1.25, interval_score = 2.25)
)

refused(score(factor(y), p), "y_true must be numeric, not factor; as.numeric(as.character(x))")
refused(score(y, as.character(p)), "y_pred must be numeric, not character")
refused(score(y, as.list(p)), "not list")
refused(score(y, NULL), "not NULL")
refused(score(Sys.Date() + y, p), "not Date")
refused(score(structure(y, class = "integer64"), p), "integer64")
refused(score(y, 1:2), "y_pred has 2 rows, but y_true has 4")
refused(score(y, 1), "y_pred has 1 rows")
refused(score(numeric(), numeric()), "no rows")
refused(score(c(a = 1, b = 2), c(b = 2, a = 1)), "names of y_true in another order")
refused(score(c(a = 1, b = 2), c(b = 2, c = 3)), "names of y_true in another order")
refused(score(mtcars[1], mtcars[32:1, 2:3]), "another order")
refused(score(ts(y, start = 2000), ts(p, start = 2001)), "other times")
refused(score(y, p, "rsme"), "did you mean rmse?")
refused(score(y, p, mean), "metrics must be")
refused(score(y, p, character()), "empty name")
refused(score(y, p, "aic", k = 1.5), "k must be one whole number")
same(refused(score(y, p, "aic", k = -1), "k is -1; it counts the fitted")$argument, "k")
refused(score(y, p, season = 0), "season is 0; it counts the steps")
refused(score(y, p, threads = "2"), "threads must be one whole number")
same(refused(score_interval(y, p, p[-1], 0.9), "upper has 3 rows")$argument, "upper")
refused(score(y, p, na.rm = NA), "TRUE or FALSE")
refused(score(y, p, weights = c(1, 1, -1, 1)), "weights is negative at row 3")
refused(score_interval(y, p, p - c(0, 1, 0, 0), 0.9), "at row 2")
refused(score_interval(y, p, p, 90), "between 0 and 1")

# Missing values of each type.
for (gap in list(NA, NA_integer_, NA_real_, NaN)) {
  same(score(c(1L, 3L, gap, 5L, 7L), c(2, 2, 0, 6, 6), na.rm = TRUE), replace(plain, 2, 1L))
  error <- refused(score(1:2, c(1L, gap)), "y_pred is missing at row 2; fix it, or set na.rm to TRUE to leave")
  same(error[c("kind", "argument", "row")], list(kind = "missing", argument = "y_pred", row = 2))
}
same(score(1:2, c(NA, NA), "mae", na.rm = TRUE), data.frame(n = 0L, n_omitted = 2L, mae = NaN))
refused(score(1:2, c(1, Inf), na.rm = TRUE), "y_pred is infinite at row 2")
refused(score(y, p, "mase", y_train = c(1, NA, 3)), "y_train is missing at row 2")
refused(score(1:1e5, c(2:1e5, NA)), "at row 100000;")

# Several columns.
same(score(y, cbind(a = p, b = y), "mae")[c(1, 4)], data.frame(column = c("a", "b"), mae = c(1, 0)))
same(score(y, data.frame(a = p, b = y)), score(y, cbind(a = p, b = y)))
same(score(unname(cbind(y, p)), p, "mae")[c(1, 4)], data.frame(column = 1:2, mae = c(1, 0)))
same(score(y, array(c(p, y), c(4, 1, 2)), "mae")$mae, c(1, 0))
same(refused(score(y, cbind(p, c(1, 2, NA, 4))), "at row 3, column 2")$column, 2)
refused(score(cbind(a = y, b = p), cbind(b = p, a = y)), "columns of y_true in another order")
refused(score(cbind(y, y), cbind(p, p, p)), "y_true has 2 columns, but must have 1 or 3")
refused(score(y, data.frame(p, id = letters[1:4])), 'y_pred column "id" must be numeric')
refused(score(y, data.frame()), "no columns")
refused(score(data.frame(a = y, b = p), data.frame(b = p, a = y)), "columns of y_true in another")
refused(score(y, data.frame(a = 1:2, b = 1:2)), "y_pred has 2 rows, but y_true has 4")
same(score(y, cbind(p, p), "bias", weights = data.frame(c(1, 0, 0, 0), c(0, 1, 0, 0)))$bias, c(1, -1))
same(score(y, data.frame(p, p), "q2", reference = data.frame(4, 0))$q2, c(0.8, 80 / 84))

# Predictions of one truth are scored on the same rows. A truth is known by its name.
one <- c(1, 2, 3)
gaps <- data.frame(y = one, z = one, a = c(2, 3, 13), b = c(2, 3, NA), c = one)
same(score(one, gaps[c("a", "b")], "mae", na.rm = TRUE)$mae, c(1, 1))
same(score(one, as.matrix(gaps[c("a", "b")]), "mae", na.rm = TRUE)$mae, c(1, 1))
same(score(gaps[c("y", "z")], gaps[c("a", "b")], "mae", na.rm = TRUE)$mae, c(4, 1))
same(result(update(accumulator("mae", na.rm = TRUE), one, gaps[c("a", "b")]))$mae, c(1, 1))
by_truths <- function(...) score_frame(gaps, c(...), c("a", "b", "c"), metrics = "mae", na.rm = TRUE)
same(as.list(by_truths("y", "y", "z")[c("n", "mae")]), list(n = c(2L, 2L, 3L), mae = c(1, 1, 0)))
same(as.list(by_truths("z", "y", "y")[c("n", "mae")]), list(n = c(3L, 2L, 2L), mae = c(4, 1, 0)))
same(by_truths("y", "y", "y")[-1], by_truths("y"))

# Data frames.
data <- data.frame(
  site = factor(c("z", "a", NA, "z", "a", "z"), c("z", "unused", "a")),
  day = as.Date("2020-01-01") + c(1, 0, 0, 0, 0, 1),
  y = c(1L, 10L, 5L, 2L, 20L, 3L), old = c(2, 17, 5, 3, 13, 4), new = c(1, 11, 9, 2, NA, 6)
)
same(
  score_frame(data, "y", c("old", "new"), "site", "mae", na.rm = TRUE),
  data.frame(
    site = data$site[c(1, 1, 2, 2, 3, 3)], prediction = c("old", "new"),
    n = rep(c(3L, 1L, 1L), each = 2), n_omitted = rep(c(0L, 1L, 0L), each = 2),
    mae = c(1, 1, 7, 1, 0, 4)
  )
)
same(
  score_frame(data, "y", "old", c("day", "site"), "mae")[c("day", "site", "n")],
  data.frame(day = data$day[c(4, 2, 3, 1)], site = data$site[c(4, 2, 3, 1)], n = c(1L, 2L, 1L, 2L))
)
same(score_frame(data, "y", "old")[-1], score(data$y, data$old))
same(score_frame(data, c("y", "old"), c("old", "new"), na.rm = TRUE)$n, c(6L, 5L))
same(score_frame(data.frame(y, p, x = c(0.3, 0.1 + 0.2, NA, NaN)), "y", "p", "x")$n, c(1L, 1L, 2L))
same(score_frame(data.frame(y, p, x = c(0, -0, 0, -0)), "y", "p", "x")$n, 4L)
accents <- c("\u00e9", iconv("\u00e9", "UTF-8", "latin1"))
same(score_frame(data.frame(y, p, x = accents), "y", "p", "x")$n, 4L)
grouped <- structure(data, class = c("grouped_df", "data.frame"), groups = list(site = 0, .rows = 0))
same(score_frame(grouped, "y", "old"), score_frame(data, "y", "old", "site"))
past <- data.frame(site = c("a", "z", "other", "a", "z", "other"), y = c(0, 0, 0, 14, 2, 99))
same(score_frame(data, "y", "old", "site", "mase", train = past)$mase, c(0.5, 0.5, NaN))
past$day <- data$day[c(2, 1, 1, 2, 1, 1)]
same(score_frame(data, "y", "old", c("day", "site"), "mase", train = past)$mase, c(NaN, 0.5, NaN, 0.5))

refused(score_frame(data, "y", c("old", "new")), 'y_pred "new" is missing at row 5')
refused(score_frame(data, "y", "nwe"), 'y_pred "nwe" is not a column of data; the columns are')
refused(score_frame(data, "y", "old", metrics = "mase"), "mase needs train")
refused(score_frame(data, "site", "old"), "not factor")
refused(score_frame(data, data$y, data$old), "column names, in quotes")
refused(score_frame(data, "y", "old", data$site), "column names, in quotes")
refused(score_frame(cbind(data, y = 0), "y", "old"), "names several columns")
refused(score_frame(cbind(data, n = 0), "y", "old", "n"), 'two columns "n"')
refused(score_frame(data[0, ], "y", "old", c("site", "day")), "no rows")
refused(score_frame(as.matrix(data), "y", "old"), "must be a data frame")

# Intervals. tests/r compares their bits with those of Python.
truth <- cars$dist
line <- unname(fitted(lm(dist ~ speed, cars)))
curve <- unname(fitted(lm(dist ~ poly(speed, 2), cars)))
set.seed(1)
state <- .Random.seed
both <- bootstrap(truth, cbind(line, curve), c("rmse", "mae"))
same(.Random.seed, state)
same(both$column, rep(c("line", "curve"), each = 2))
same(both$estimate, c(t(score(truth, cbind(line, curve))[c("rmse", "mae")])))
same(as.list(both[3:4, -1]), as.list(bootstrap(truth, curve, c("rmse", "mae"))))
by_speed <- bootstrap(truth, line, cluster = cars$speed)
same(by_speed$n_units, rep(19L, 3))
same(bootstrap(truth, line, cluster = factor(-cars$speed)), by_speed)
same(bootstrap(truth, line, cluster = c(NA, 2:50), na.rm = TRUE)$n_omitted, rep(1L, 3))
same(compare(truth, line, curve, c("mae", "r2"))$metric, c("mae", "r2"))
same(compare(truth, line, curve)$difference, both$estimate[1] - both$estimate[3])
same(
  bootstrap(truth, line),
  bootstrap(truth, line, c("rmse", "mae", "r2"), confidence_level = 0.95, n_resamples = 9999, seed = 0)
)

# Each target is compared with its own baseline, as if it were alone.
models <- data.frame(y = as.integer(truth), z = as.integer(truth + 9), line, curve, a = line + 5, b = 50)
against <- function(...) score_frame(models, ..., metrics = "mae", n_resamples = 999)
together <- against(c("y", "z", "z", "y"), c("line", "a", "b", "curve"), baseline = c("b", "curve"))
same(as.list(together[c(1, 4), -1]), as.list(against("y", "line", baseline = "curve")))
same(as.list(together[2:3, -1]), as.list(against("z", "a", baseline = "b")))
refused(against(c("y", "z"), c("line", "a"), baseline = "a"), "predictions of each y_true")
refused(against("y", "line", baseline = c("a", "b")), "predictions of each y_true")

warned(bootstrap(y, p, "bias"), "the interval of bias is NaN: there are too few rows")
warned(score_frame(data, "y", "old", "site", confidence_level = 0.9), "for 3 of 3 results")
refused(bootstrap(truth, line, cluster = c(1, NA, 3:50)), "cluster is missing at row 2")
refused(bootstrap(truth, line, cluster = "speed"), "cluster has 1 rows, but y_true has 50")
refused(bootstrap(truth, line, cluster = cars$speed, block = 2), "cannot be combined")
refused(bootstrap(truth, line, block = 0), "block must be one whole number, from 1")
refused(bootstrap(truth, line, seed = -1), "seed must be one whole number")
refused(bootstrap(truth, line, confidence_level = 95), "between 0 and 1")
refused(compare(y, p, c(1, NA, 3, 4)), "pred_b is missing at row 2")
refused(bootstrap(truth, line, n_resamples = 1), "n_resamples is 1; it must be from 2")
refused(compare(y, p, 1:2), "pred_b has 2 rows")
refused(compare(y, p, cbind(p, p)), "takes vectors")
refused(score_frame(data, "y", "old", baseline = 1), "baseline must be column names")

# Accumulators are values.
empty <- accumulator()
first <- update(empty, y[1:2], p[1:2])
second <- unserialize(serialize(update(empty, y[3:4], p[3:4]), NULL))
same(result(Reduce(merge, list(second, empty, first))), plain)
same(result(from_bytes(to_bytes(first))), score(y[1:2], p[1:2]))
same(update(first, numeric(), numeric()), first)
same(result(update(empty, y, cbind(a = p, b = y))), score(y, cbind(a = p, b = y)))
same(capture.output(first), c("<n4m_accumulator>", capture.output(result(first))))

refused(result(empty), "no rows")
refused(update(first, y, p, wieghts = y), "unused argument (wieghts = y)")
refused(merge(first, second, empty), "unused argument")
refused(merge(first, accumulator(na.rm = TRUE)), "differ in na.rm")
refused(merge(first, to_bytes(second)), "from_bytes()")
refused(update(update(empty, y, cbind(a = p, b = y)), y, cbind(b = y, a = p)), '"b", "a"')
refused(from_bytes(to_bytes(first)[-9]), "corrupt")
refused(from_bytes(raw()), "too short")
refused(accumulator("median_ae"), "median_ae")

# A collection at every allocation finds any value that the C code left unprotected.
tortured <- function(task, request) {
  on.exit(gctorture(FALSE))
  routine <- n4mstats:::c_run
  force(request)
  gctorture(TRUE)
  .Call(routine, task, request)
}
request <- list(y_true = y, y_pred = p, na.rm = FALSE)
same(tortured("score", request), plain)
same(refused(tortured("score", c(request, metrics = "x")), "x")$kind, "unknown_metric")
same(tortured("create", request), to_bytes(empty))
request <- list(y_true = y, y_pred = list(p, y), na.rm = FALSE, n_resamples = 9)
request <- c(request, is_described = TRUE, takes_one_metric = TRUE)
same(tortured("rank", request), n4mstats:::core("rank", request))
same(tortured("format_interval", list(estimate = 2, low = 1, high = 3)), "2.0 [1.0, 3.0]")
