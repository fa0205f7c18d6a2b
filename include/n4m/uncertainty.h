/* How sure a score is, and whether one prediction is better than another. n4m.h has the rules for
 * ownership, threads and errors, and docs/uncertainty.md has the methods.
 *
 * A unit is what is drawn as a whole: a row, a cluster of rows, or a block of consecutive rows or
 * times. A resample draws as many units as there are, and its score is exactly that of
 * n4m_stats_score on the rows drawn. The same rows, in the same order, with the same seed give the
 * same bits.
 */
#ifndef N4M_UNCERTAINTY_H
#define N4M_UNCERTAINTY_H

#include "metrics.h"

#ifdef __cplusplus
extern "C" {
#endif

#define N4M_STATS_NO_BASELINE (-1)
#define N4M_STATS_MAX_RESAMPLES 10000000

/* The cluster of a row that has no label. The row counts as one whose truth is missing. */
enum { N4M_STATS_UNLABELLED = -2147483647 - 1 };

/* Start from n4m_stats_resampling, then change what you need. It may grow as n4m_stats_input_t. */
typedef struct n4m_stats_resampling {
    int64_t struct_size;
    double confidence_level; /* between 0 and 1 */
    int64_t n_resamples;     /* from 2 to N4M_STATS_MAX_RESAMPLES */
    uint64_t seed;
    int64_t baseline; /* the column that the others are compared with, or N4M_STATS_NO_BASELINE */

    /* Optional: cuts the rows of each group, in their order, into blocks of this many. With
     * `times` it counts those, and 0 has it chosen from the errors. */
    int64_t block;

    /* Optional: a code for each row. Rows of one group with equal codes are a cluster. Any numbers
     * but N4M_STATS_UNLABELLED will do, and no result depends on which they are. */
    const int32_t *clusters;

    /* Optional: is told the fraction of the work that is done, some tens of times a second, on the
     * calling thread. It returns 0 to go on, and anything else to cancel. It must return, and must
     * not change the input. */
    int32_t (*progress)(void *progress_state, double fraction);
    void *progress_state;

    /* Optional, in place of `baseline`: for each of the input's n_targets, one of its columns. */
    const int64_t *baselines;

    /* Optional: a finite number for each row. A group's distinct times, in their order, are cut
     * into blocks, and the order of the rows changes no bit. A NaN is like N4M_STATS_UNLABELLED. If
     * there are clusters too, they are drawn instead, and the order of their codes matters. */
    const double *times;
} n4m_stats_resampling_t;

/* The defaults: 95% intervals from 9,999 resamples of single rows, with seed 0. */
static inline n4m_stats_resampling_t n4m_stats_resampling(void) {
    n4m_stats_resampling_t resampling = {
        sizeof resampling, 0.95, 9999, 0, N4M_STATS_NO_BASELINE, 0, NULL, NULL, NULL, NULL, NULL};
    return resampling;
}

/* What the user should be told about an interval. */
typedef enum n4m_stats_note {
    N4M_STATS_NO_NOTE = 0,
    N4M_STATS_FEW_UNITS = 1,     /* it is NaN: too few units for the level (6 are enough for 95%) */
    N4M_STATS_FEW_RESAMPLES = 2, /* it is NaN: too few resamples have a score, for the level */
    N4M_STATS_AT_BOUND = 3,      /* it may be too narrow: no resample goes beyond a score */
    N4M_STATS_ONE_ROW_DECIDES = 4, /* it is NaN: a difference of two scores such as max_error */
    N4M_STATS_LASTING_ERRORS = 5,  /* it may be too narrow: ten blocks of times are too short */
    N4M_STATS_NONE_RULED_OUT = 6   /* as AT_BOUND, in a ranking by max_error, whose p is NaN */
} n4m_stats_note_t;

/* A note in words that can follow "the interval of rmse ": a static string; "" for any other. */
N4M_API const char *n4m_stats_note_text(int32_t note);

/* Scores the input as n4m_stats_score does, and hands you a result to destroy that has further
 * fields after the usual ones. Their names last as long as it does. They are "n_units" and then,
 * for each metric, here rmse:
 *
 *   rmse_low, rmse_high   the interval, within the range of the metric; NaN if the score is
 *   rmse_se               the standard deviation of the resamples' scores
 *   rmse_undefined        how many resamples have no score; the other fields leave them out
 *   rmse_note             a n4m_stats_note_t
 *
 * With a baseline, each metric's fields go on:
 *
 *   rmse_diff             this column's score minus the baseline's, in the same group
 *   rmse_diff_low, rmse_diff_high, rmse_diff_se, rmse_diff_undefined, rmse_diff_note   as above
 *   rmse_p                the two-sided p-value from swapping the two predictions within units,
 *                         with Holm's correction across its truth's columns; NaN for a baseline
 *
 * Swaps mislead for median_ae, and for a metric that centres or ranks the predictions, such as sep.
 * There p is 1 minus the highest level at which the difference's interval leaves out 0.
 *
 * If times are drawn, the last field is "block": how many are drawn together, or 0 without rows.
 * Columns that are compared have one length, and others each their own.
 *
 * Each group is resampled as if it were the whole input, and columns that have the same units get
 * the same resamples. A y_train is held fixed. NULL
 * for the config or the resampling means the defaults. Memory grows with the rows plus the
 * resamples. Errors: those of n4m_stats_score;
 *   INVALID_ARGUMENT  a field of `resampling` out of range, which is the error's argument; both
 *                     clusters and blocks; a baseline, if columns differ in truth, weights or k;
 *                     an infinite time, or a missing one under NAN_RAISE, with the argument "time"
 *   UNSUPPORTED       2^30 rows or more
 *   CANCELLED         `progress` asked for it */
N4M_API n4m_status_t n4m_stats_bootstrap(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                         const n4m_stats_input_t *input,
                                         const n4m_stats_resampling_t *resampling,
                                         n4m_stats_result_t **out);

/* Ranks the columns of each group and target by the config's one metric. The result is that of
 * n4m_stats_bootstrap without a baseline, in the order of the columns, with these before "block":
 *
 *   rank            1 for the best score; equal scores share the better rank
 *   p               the p-value of the model confidence set (Hansen, Lunde and Nason, 2011): 1 for
 *                   the best, and NaN if there are too few units or resamples for the level
 *   could_be_best   0 if p is at most 1 minus the level, and else 1
 *
 * A column whose score is NaN has NaN, NaN and 0. Memory grows with the columns times the
 * resamples, and time also with the square of the columns. Errors: those of n4m_stats_bootstrap;
 *   INVALID_ARGUMENT  several metrics; a baseline; columns of one target that differ in truth or
 *                     weights */
N4M_API n4m_status_t n4m_stats_rank(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                    const n4m_stats_input_t *input,
                                    const n4m_stats_resampling_t *resampling,
                                    n4m_stats_result_t **out);

/* ---- Printing ------------------------------------------------------------------------------ */

/* Both functions write ASCII as snprintf does: at most `size` bytes with the closing 0. They return
 * the length of the whole text. This is room for any. */
#define N4M_STATS_TEXT_BYTES 1024

/* "2.67 [2.24, 3.37]": all three end at the second digit of half the interval's width, or without a
 * width have up to six digits. "NaN", "Inf" and "-Inf" are spelt so. */
N4M_API int64_t n4m_stats_format_interval(double estimate, double low, double high, char *buffer,
                                          int64_t size);

/* "0.012", with two digits. Resamples cannot show a p-value below n_compared / (n_resamples + 1),
 * so one that is no larger is "< 0.0001" or the like. n_compared is 1 for a ranking, and else
 * counts the p-values of Holm's correction: those of one metric, group and target that are not NaN.
 * Give 0 resamples for a p-value that has no such floor. */
N4M_API int64_t n4m_stats_format_p(double p, int64_t n_resamples, int64_t n_compared, char *buffer,
                                   int64_t size);

#ifdef __cplusplus
}
#endif
#endif
