/* From the scores of the replicates to an interval or a p-value. */
#ifndef N4M_INTERVAL_H
#define N4M_INTERVAL_H

#include "replicates.h"

/* A score or a difference of two: of the sample itself, and of its replicates. */
typedef struct {
    double estimate;
    const double *resampled, *jackknifed;
    int64_t n_resamples, n_parts;
    double effective_units;
    bool extreme;
    bool rows_alike;    /* then resamples that are all alike are no accident of too few units */
    double least, most; /* the range of a share of the rows, or of a difference of two; else 0 */
} n4m_statistic;

enum {
    INTERVAL_LOW,
    INTERVAL_HIGH,
    INTERVAL_SE,
    INTERVAL_UNDEFINED,
    INTERVAL_NOTE,
    INTERVAL_FIELDS
};

/* Efron's BCa interval, at a level widened for few units as Hesterberg (2015) does for percentiles.
 * `keys` is room for one for each resample. */
void n4m_find_interval(double interval[INTERVAL_FIELDS], const n4m_statistic *statistic,
                       double level, uint64_t *keys, const n4m_kernel *kernel,
                       n4m_workspace *workspace);

/* The least multiple of 1 / (resamples + 1) at whose level the interval leaves out 0. */
double n4m_interval_p_value(const n4m_statistic *statistic, uint64_t *keys, n4m_arena *arena);

/* The two-sided p-value of a difference, from the pairs of scores that the swaps gave. */
double n4m_swap_p_value(double difference, const double *pairs, int64_t n_swaps, bool exhaustive);

/* Holm's correction of the p-values that are not NaN: of all, or with `targets` of those of one.
 * False if out of memory. */
bool n4m_correct_holm(double *p, int64_t count, const int32_t *targets, int64_t target);

/* One NaN for every machine. */
static inline double difference_of(double a, double b) {
    return is_nan(a - b) ? not_a_number() : a - b;
}

#endif
