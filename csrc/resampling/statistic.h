/* A score or a difference of scores, and how its replicates scatter. */
#ifndef N4M_STATISTIC_H
#define N4M_STATISTIC_H

#include "pivots.h"

typedef struct {
    double estimate;
    const double *resampled, *pivots; /* n_resamples of each */
    const double *jackknifed;         /* n_parts */
    int64_t n_resamples, n_parts;
    double jackknife_error; /* NaN where it cannot be trusted */
    double effective_units;
    bool is_difference;
    bool is_extreme;
    bool is_distance;
    bool is_share;
    bool rows_alike;    /* then resamples that are all alike are no accident of too few units */
    double least, most; /* that it can be */
} n4m_statistic;

typedef struct {
    int64_t n, below, above; /* of the resamples that have a score, and against the estimate */
    double least, most;
    double deviation; /* their standard deviation, correctly rounded; NaN for fewer than two */
    double error;     /* the standard error that the pivots multiply */
    double slack;     /* how much further than that the truth may lie, on either side */
} n4m_scatter;

/* It leaves the keys of the resamples that have a score in `keys`. */
n4m_scatter n4m_scatter_of(const n4m_statistic *statistic, uint64_t *keys, const n4m_band *band);

/* The square of t, for the claim that a difference is not 0. */
double n4m_evidence(const n4m_statistic *difference, const n4m_scatter *scatter);

/* All of m units fall on one side of their median with chance 2^(1 - m). If that is more than the
 * level allows, even their whole range is too narrow. */
double n4m_least_p_value(double effective_units);

/* N4M_STATS_FEW_UNITS, N4M_STATS_FEW_RESAMPLES or N4M_STATS_NO_NOTE. */
int32_t n4m_shortage(double effective_units, int64_t n_resamples, double level);

static inline double value_of(uint64_t key) { return from_bits(bits_of(key)); }

/* One NaN for every machine. */
static inline double difference_of(double a, double b) {
    return is_nan(a - b) ? not_a_number() : a - b;
}

#endif
