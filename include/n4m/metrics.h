/* Scores of data in memory. n4m.h has the rules for ownership, threads and errors.
 *
 * A score is its formula in real arithmetic on the given numbers, rounded once to the nearest
 * double. One that is undefined is NaN, with status N4M_OK; one too large is an infinity.
 */
#ifndef N4M_METRICS_H
#define N4M_METRICS_H

#include "context.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The table of metrics ------------------------------------------------------------------ */

typedef enum n4m_stats_better {
    N4M_STATS_LOWER = 0,
    N4M_STATS_HIGHER = 1,
    N4M_STATS_NEAR_ZERO = 2,
    N4M_STATS_NEAR_ONE = 3
} n4m_stats_better_t;

typedef enum n4m_stats_trait {
    N4M_STATS_UNWEIGHTED = 1,       /* has no weighted form */
    N4M_STATS_IN_MEMORY = 2,        /* depends on the order of the values, so it cannot stream */
    N4M_STATS_BOUNDED_ERROR = 4,    /* the same bits everywhere, but not correctly rounded */
    N4M_STATS_NEEDS_K = 8,          /* needs the number of fitted parameters */
    N4M_STATS_NEEDS_REFERENCE = 16, /* needs a reference predictor */
    N4M_STATS_NEEDS_UPPER = 32,     /* scores the interval from y_pred to y_upper */
    N4M_STATS_NEEDS_TRAINING = 64,  /* needs y_train */
    N4M_STATS_NEEDS_NUMBER = 128,   /* a number replaces the word in its name's brackets */
    N4M_STATS_VARIANT = 256,        /* another name or form of a metric: "all" leaves it out */
    N4M_STATS_MEAN_LOSS = 512,      /* the mean of a loss that each row has by itself */
    N4M_STATS_OF_RATIOS = 1024,     /* only the rows with y, p > 0 bear on it */
    N4M_STATS_PERCENT_OF_ROWS = 2048,
    N4M_STATS_FRACTION_OF_ROWS = 4096,
    N4M_STATS_FOLD = 8192,         /* a factor: half and double are equally far from 1 */
    N4M_STATS_EXTREME = 16384,     /* the worst row alone decides it */
    N4M_STATS_UNSWAPPABLE = 32768, /* it centres or ranks the predictions, or takes their median */
    N4M_STATS_UNBOUNDED = 65536,   /* one infinite error makes it infinite... */
    N4M_STATS_RELATIVE = 131072,   /* ...or NaN if the truth is infinite, as it divides by that */
    N4M_STATS_OF_MEMBERS = 262144, /* scores all quantiles or members of a forecast */
    N4M_STATS_OF_ENSEMBLES = 524288,   /* but takes no quantiles */
    N4M_STATS_NEEDS_MEMBERS = 1048576, /* and needs at least two members */
    N4M_STATS_TAKES_LEVELS = 2097152,  /* its number says which quantiles it scores */
    N4M_STATS_OF_LOSSES = 4194304,     /* takes no truth: the predictions are losses */
    N4M_STATS_DISTANCE = 8388608,      /* from a point in space, so it bends sharply at its best */

    /* A metric of which less is better is at least 0, and one of which more is better is at most 1,
     * unless a trait says otherwise. */
    N4M_STATS_ANY_SIGN = 16777216,    /* less is better, and it may be negative */
    N4M_STATS_OVER_ERROR = 33554432,  /* a spread over an error: from 0 up */
    N4M_STATS_CORRELATION = 67108864, /* from -1 to 1 */
    N4M_STATS_UP_TO_TWO = 134217728   /* from 0 to 2 */
} n4m_stats_trait_t;

typedef struct n4m_stats_metric {
    const char *name;      /* such as "rmse", "nrmse(sd)" or "pinball(q)" */
    const char *formula;   /* in words, with d = prediction - truth */
    const char *undefined; /* when it is NaN; "" for never */
    int32_t better;        /* a n4m_stats_better_t */
    int32_t traits;        /* n4m_stats_trait_t bits */
} n4m_stats_metric_t;

/* Describes metric 0, 1, ... in static storage; NULL outside the table. */
N4M_API const n4m_stats_metric_t *n4m_stats_metric(int32_t index);

/* ---- What to compute ----------------------------------------------------------------------- */

typedef struct n4m_stats_config n4m_stats_config_t;

/* The predictions of one truth are always scored on the same rows, so that they can be compared. */
typedef enum n4m_stats_nan_policy {
    N4M_STATS_NAN_RAISE = 0,   /* a NaN is an error that names its row */
    N4M_STATS_NAN_OMIT = 1,    /* its row is left out for that truth, and counted in n_omitted */
    N4M_STATS_NAN_OMIT_ROW = 2 /* likewise for every truth */
} n4m_stats_nan_policy_t;

/* Makes a configuration for you to destroy: no k, season 1, NAN_RAISE. Until its metrics are set,
 * they are the n4m_stats_default_metrics of each call. Errors: OUT_OF_MEMORY. */
N4M_API n4m_status_t n4m_stats_config_create(n4m_context_t *ctx, n4m_stats_config_t **out);

/* Makes an independent copy for you to destroy. Errors: OUT_OF_MEMORY. */
N4M_API n4m_status_t n4m_stats_config_clone(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                            n4m_stats_config_t **out);

/* Frees a configuration. NULL is fine. */
N4M_API void n4m_stats_config_destroy(n4m_stats_config_t *config);

/* Chooses up to 256 metrics: names between commas, in any letter case, such as "mae,pinball(0.9)".
 * A number is read as the nearest double, in any locale. "all" stands for all without brackets that
 * the inputs allow. Errors: INVALID_ARGUMENT for no name or a wrong one; OUT_OF_MEMORY. */
N4M_API n4m_status_t n4m_stats_config_set_metrics(n4m_context_t *ctx, n4m_stats_config_t *config,
                                                  const char *names);

/* Describes the chosen metric 0, 1, ...; NULL after the last. Unless `name` is NULL, it gets the
 * name that results use, with the shortest spelling of its number. That lasts until the config
 * changes. A NULL config means the defaults; they are described as for plain predictions. */
N4M_API const n4m_stats_metric_t *n4m_stats_config_metric(const n4m_stats_config_t *config,
                                                          int32_t index, const char **name);

/* Sets the number of fitted parameters, the intercept included.
 * Errors: INVALID_ARGUMENT unless 0 <= k < 2^53. */
N4M_API n4m_status_t n4m_stats_config_set_k(n4m_context_t *ctx, n4m_stats_config_t *config,
                                            int64_t k);

/* Sets how far back the naive forecast of mase and rmsse looks.
 * Errors: INVALID_ARGUMENT unless 1 <= season < 2^53. */
N4M_API n4m_status_t n4m_stats_config_set_season(n4m_context_t *ctx, n4m_stats_config_t *config,
                                                 int64_t season);

/* Sets what a NaN does, a n4m_stats_nan_policy_t. An infinity is an error, but for an open bound.
 * Errors: INVALID_ARGUMENT for an unknown policy. */
N4M_API n4m_status_t n4m_stats_config_set_nan_policy(n4m_context_t *ctx, n4m_stats_config_t *config,
                                                     int32_t policy);

/* ---- The data ------------------------------------------------------------------------------ */

typedef enum n4m_stats_dtype {
    N4M_STATS_FLOAT64 = 0,
    N4M_STATS_FLOAT32 = 1,
    N4M_STATS_CONSTANT = 2, /* one double that serves every row of its column */
    N4M_STATS_INT64 = 3,    /* one that a double cannot hold is an error */
    N4M_STATS_INT32 = 4,
    N4M_STATS_FETCHED = 5 /* one n4m_stats_fetcher_t that serves every row of its column */
} n4m_stats_dtype_t;

/* For numbers that are out of C's reach, as in another language's memory. A call then uses only
 * your thread. It may ask for a row several times, and asks for up to 1,024 at once; with groups,
 * or to resample, for one. If `fetch` fails it writes infinities, which end the call unless they
 * are open bounds: give those of the other sign there. */
typedef struct n4m_stats_fetcher {
    void (*fetch)(void *state, int64_t first_row, int32_t n_rows, double *to);
    void *state;
} n4m_stats_fetcher_t;

/* A view of your numbers, in native byte order and of any alignment. The element of row i and
 * column j is at (const char *)data + i * row_stride + j * column_stride. */
typedef struct n4m_stats_array {
    const void *data;
    int64_t row_stride;    /* in bytes; may be negative; 0 for CONSTANT and FETCHED alone */
    int64_t column_stride; /* in bytes; 0 shares one column between all */
    int32_t dtype;         /* a n4m_stats_dtype_t */
} n4m_stats_array_t;

/* A prediction that is a distribution: quantiles, or the members of an ensemble. An ensemble of one
 * member is a plain prediction. A row with a missing member is missing. A metric of points scores
 * the quantile of level 0.5, or the mean of the members rounded once. */
typedef struct n4m_stats_forecast {
    int64_t n_members;                /* from 1 to 2^20 */
    const n4m_stats_array_t *members; /* a view of each, with a value for every row */
    const double *levels;             /* of each, from 0 to 1 in any order; NULL for an ensemble */
} n4m_stats_forecast_t;

/* Start from n4m_stats_pairs, then fill in what else you have. Later releases add fields at the
 * end, and tell from `struct_size` which of them a compiled program knows. */
typedef struct n4m_stats_input {
    int64_t struct_size;
    int64_t n_rows;
    int64_t n_columns;        /* each is scored by itself */
    n4m_stats_array_t y_true; /* without it, y_pred is a loss of your own for each row */
    n4m_stats_array_t y_pred;
    n4m_stats_array_t weights;   /* optional; finite and >= 0; a row of weight 0 does not count */
    n4m_stats_array_t reference; /* optional: the predictor that q2 compares with */
    const int32_t *groups;       /* optional: for each row, a code in [0, n_groups) */
    int64_t n_groups;
    int64_t first_row; /* what error messages call row 0, for a piece of a longer input */

    /* Optional, in place of y_pred: n_columns views of one column each, wherever they lie. */
    const n4m_stats_array_t *predictions;

    /* Optional: makes each prediction an interval, from y_pred up to this. If only intervals
     * are scored, a bound may be open: minus infinity below, or infinity above.
     */
    n4m_stats_array_t y_upper;

    /* Optional: the n_train values that the model was trained on, in the order of time. With
     * groups, train_groups has a code for each, and the values of one code are one series. */
    n4m_stats_array_t y_train;
    int64_t n_train;
    const int32_t *train_groups;

    /* Optional: for each column a code in [0, n_targets). Those with one code predict one truth.
     * Without codes, all do if y_true is a single column, and otherwise each has its own. */
    int64_t n_targets;
    const int32_t *targets;

    /* Optional, as `predictions` is: in place of y_true, reference, y_upper and y_train. */
    const n4m_stats_array_t *truths, *references, *uppers, *trainings;

    /* Optional: each column's k, in place of the one that the config has. */
    const int64_t *ks;

    /* Optional: what the groups are as series, and the times of y_train; see series.h. */
    const struct n4m_stats_series *series;

    /* Optional, in place of y_pred: one that serves every column, or one for each. */
    const n4m_stats_forecast_t *forecasts;
    int64_t n_forecasts;
} n4m_stats_input_t;

/* A view of contiguous doubles; for an optional array, NULL means absent. */
static inline n4m_stats_array_t n4m_stats_doubles(const double *data) {
    n4m_stats_array_t array = {data, sizeof(double), 0, N4M_STATS_FLOAT64};
    return array;
}

/* The input of n contiguous pairs. It borrows both arrays. */
static inline n4m_stats_input_t n4m_stats_pairs(const double *y_true, const double *y_pred,
                                                int64_t n) {
    n4m_stats_input_t input;
    input.struct_size = sizeof input;
    input.n_rows = n;
    input.n_columns = 1;
    input.y_true = n4m_stats_doubles(y_true);
    input.y_pred = n4m_stats_doubles(y_pred);
    input.weights = input.reference = input.y_upper = input.y_train = n4m_stats_doubles(NULL);
    input.predictions = input.truths = input.references = input.uppers = input.trainings = NULL;
    input.groups = input.train_groups = input.targets = NULL;
    input.n_groups = input.first_row = input.n_train = input.n_targets = 0;
    input.ks = NULL;
    input.series = NULL;
    input.forecasts = NULL;
    input.n_forecasts = 0;
    return input;
}

/* ---- Scoring ------------------------------------------------------------------------------- */

/* A table that never changes. Its fields are "n", "n_omitted", the metrics in the order asked, then
 * "n_ratio" with a metric of the ratios p / y, and "n_crossed" with quantiles. Counts are doubles
 * too, and exact. */
typedef struct n4m_stats_result n4m_stats_result_t;

/* Scores any finite numbers, and hands you a result to destroy. A NULL config means the defaults.
 * A group or column with no row left has n = 0 and NaN scores. Extra memory does not grow with the
 * rows, except for unsorted groups, metrics that cannot stream, and gaps that columns share.
 * Errors: INVALID_ARGUMENT  no rows; a group code out of range; a missing or infinite value, a
 * negative weight or crossed bounds (the first such row is named); all weights zero and no row
 * omitted; a metric that the input does not allow SHAPE_MISMATCH    a count that is negative or too
 * large DTYPE_MISMATCH    an unknown dtype; an integer that a double cannot hold STRIDE_INVALID a
 * row stride of 0, or strides that reach outside the address space ABI_MISMATCH      a struct_size
 * that this library does not know OUT_OF_MEMORY, CANCELLED */
N4M_API n4m_status_t n4m_stats_score(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                     const n4m_stats_input_t *input, n4m_stats_result_t **out);

/* What a call comes with, as bits. */
typedef enum n4m_stats_with {
    N4M_STATS_WITH_WEIGHTS = 1,
    N4M_STATS_WITH_REFERENCE = 2,
    N4M_STATS_WITH_UPPER = 4,
    N4M_STATS_WITH_TRAINING = 8,
    N4M_STATS_WITH_STREAMING = 16, /* it goes through an accumulator */
    N4M_STATS_WITH_NO_TRUTH = 32,
    N4M_STATS_WITH_QUANTILES = 64, /* each of these four: some forecast is such */
    N4M_STATS_WITH_ENSEMBLE = 128, /* of at least two members */
    N4M_STATS_WITH_ONE_MEMBER = 256,
    N4M_STATS_WITH_NO_MEDIAN = 512 /* quantiles without the level 0.5 */
} n4m_stats_with_t;

/* The bits that a forecast adds to a call. */
N4M_API int32_t n4m_stats_forecast_with(int64_t n_members, const double *levels);

/* What such a call scores unless metrics are set, as a static string: "mean" without a truth, "wis"
 * with quantiles, "crps" with an ensemble, "coverage,width" with bounds, else "rmse,mae,r2". */
N4M_API const char *n4m_stats_default_metrics(int32_t with);

/* Hands you a result to destroy, with the fields "n", "n_omitted", "level" and "share": the
 * weighted share of the truths at or below the quantile of each level, in ascending order. Of m
 * members, the kth smallest has the level k / (m + 1). With M the most members that a forecast has,
 * level k of group g and column j is at [(g * n_columns + j) * M + k]; NaN fills the rest of a
 * shorter one. Only the NaN policy of the config counts. Errors: those of n4m_stats_score. */
N4M_API n4m_status_t n4m_stats_calibration(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                           const n4m_stats_input_t *input,
                                           n4m_stats_result_t **out);

/* Hands you, to destroy, a result of size 0 with the fields that such a call would give.
 * Errors: INVALID_ARGUMENT for a metric that it would not allow; OUT_OF_MEMORY. */
N4M_API n4m_status_t n4m_stats_config_fields(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                             int32_t with, n4m_stats_result_t **out);

/* How many values each field has: groups (1 without) times columns. 0 for NULL. */
N4M_API int64_t n4m_stats_result_size(const n4m_stats_result_t *result);

/* What a field holds, so that no program need take its name apart. No text is NULL. */
typedef struct n4m_stats_field {
    const char *name;     /* that of a count, and no other, is "n" or starts with "n_" */
    const char *role;     /* "count", "estimate", "low", "high", "se", "undefined", "note" or "p" */
    const char *metric;   /* "" for a count */
    const char *estimate; /* the field that it tells about: the metric, or its difference */
    int32_t place;        /* among the columns of a table for people; -1 if that leaves it out */
} n4m_stats_field_t;

/* Describes field 0, 1, ... for as long as the result lasts; NULL outside them. */
N4M_API const n4m_stats_field_t *n4m_stats_result_about(const n4m_stats_result_t *result,
                                                        int32_t index);

/* Its name alone. That of a count, or of a metric without a number, is static. */
N4M_API const char *n4m_stats_result_field(const n4m_stats_result_t *result, int32_t index);

/* The values of a field, that of group g and column j at [g * n_columns + j]; NULL if there is no
 * such field. They last as long as the result. The fields follow each other in memory, so those of
 * "n" are the start of the whole table. */
N4M_API const double *n4m_stats_result_values(const n4m_stats_result_t *result, const char *field);

/* Frees a result. NULL is fine. */
N4M_API void n4m_stats_result_destroy(n4m_stats_result_t *result);

/* ---- The libn4m entry point ---------------------------------------------------------------- */

/* Writes {RMSE, MAE, significand of R2, exponent of R2} to `out`: R2 = out[2] * 2^out[3]. The
 * exponent is 0 unless SSE/SST >= 2^999; then the significand is in (-1, -0.5]. R2 is NaN for a
 * constant y_true. Errors, checked in this order:
 *   NULL_POINTER      a NULL context or buffer
 *   INVALID_ARGUMENT  n < 1; a NaN or an infinity
 *   UNSUPPORTED       a vector outside the declared domain: every nonzero |x| in [2^-256, 2^256],
 *                     and max |x| / min nonzero |x| <= 2^32. n4m_stats_score has no such limit.
 *   OUT_OF_MEMORY, CANCELLED */
N4M_API n4m_status_t n4m_stats_regression_scores(n4m_context_t *ctx, const double *y_true,
                                                 const double *y_pred, int64_t n, double out[4]);

/* The same for an input of one column, with nothing but y_true and y_pred. */
N4M_API n4m_status_t n4m_stats_regression_scores_of(n4m_context_t *ctx,
                                                    const n4m_stats_input_t *input, double out[4]);

#ifdef __cplusplus
}
#endif
#endif
