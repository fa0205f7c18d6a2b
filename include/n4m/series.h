/* Series and time. n4m.h has the rules for ownership, threads and errors.
 *
 * Point an input's `series` to this. Each group of the input is then one series, and is scored
 * alone. A time is any finite number; for dates it is the seconds since 1970.
 */
#ifndef N4M_SERIES_H
#define N4M_SERIES_H

#include "metrics.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Start from n4m_stats_series, then fill in what you have. It may grow as n4m_stats_input_t. */
typedef struct n4m_stats_series {
    int64_t struct_size;

    /* Optional: for each series a code in [0, n_means), or -1 for one without rows. The groups of
     * the result are then these, and a score is the exact mean of its series' scores, rounded once.
     * With weights, a series weighs as its mean weight, rounded. The counts add up, and "n_series"
     * follows them. A series without a score makes the mean NaN. Where missing values are omitted,
     * it is left out for every metric and prediction of its truth, and counted in
     * "n_series_omitted". n4m_stats_bootstrap and n4m_stats_rank draw whole series. A ranking gains
     * "win_rate": the chance of beating another model on a series, where a tie counts half. */
    const int32_t *means;
    int64_t n_means;

    /* Optional, for resampling those means: a code for each series. Those with one code are drawn
     * together, unless the resampling has clusters, each of which must hold whole series. */
    const int32_t *units;

    /* Optional: for each series, the code that its history has in train_groups, in
     * [0, n_histories), or -1 for none. Without it, that is the code of the series itself. */
    const int32_t *histories;
    int64_t n_histories;

    /* Optional: the time of each row of y_train, whose order then does not matter. A time that
     * repeats within a history is an error. So is a gap, where the season is above 1: a step of
     * more than 1.5 times the shortest, other than from Friday to Monday among working days. */
    const double *train_times;
    int32_t times_are_dates;
    int32_t keeps_order; /* the times only check the order given: they must rise in each history */

    /* Optional, with train_times: for each series, the last time of its history that it may see. */
    const double *cutoffs;
} n4m_stats_series_t;

static inline n4m_stats_series_t n4m_stats_series(void) {
    n4m_stats_series_t series = {sizeof series, NULL, 0, NULL, NULL, 0, NULL, 0, 0, NULL};
    return series;
}

#ifdef __cplusplus
}
#endif
#endif
