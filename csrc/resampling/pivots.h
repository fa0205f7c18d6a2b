/* How far a score strays, in its own standard errors: the bootstrap-t, for any metric.
 *
 * A part's influence is how much the score falls without it, and is held fixed. A resample of the
 * parts has t = the mean of their influences over its standard error. That needs two sums. */
#ifndef N4M_PIVOTS_H
#define N4M_PIVOTS_H

#include "replicates.h"

/* Of several statistics, one after another. */
typedef struct {
    double *squares; /* t |t| for each resample, which orders as t does and needs no root */
    double *errors;  /* the jackknife's standard error */
} n4m_pivots;

/* From n_parts jackknifed values for each of `count` statistics. */
n4m_outcome n4m_find_pivots(n4m_pivots pivots, const double *jackknifed, int64_t count,
                            int64_t n_parts, const n4m_job *job, const n4m_band *band);

#endif
