/* From the scores of the replicates to an interval. */
#ifndef N4M_INTERVAL_H
#define N4M_INTERVAL_H

#include "statistic.h"

enum {
    INTERVAL_LOW,
    INTERVAL_HIGH,
    INTERVAL_SE,
    INTERVAL_UNDEFINED,
    INTERVAL_NOTE,
    INTERVAL_FIELDS
};

/* A difference gets the symmetric bootstrap-t interval. A score gets the hull of the equal-tailed
 * one, with a margin for heavy tails, and Efron's BCa interval, at a level widened for few units as
 * Hesterberg (2015) does for percentiles. `keys` are those that n4m_scatter_of left, and are used
 * up. */
void n4m_find_interval(double interval[INTERVAL_FIELDS], const n4m_statistic *statistic,
                       const n4m_scatter *scatter, double level, uint64_t *keys, n4m_arena *arena);

/* Sets the range of a metric's scores, and whether they are a share of the rows. */
void n4m_set_range(n4m_statistic *score, const n4m_stats_metric_t *about);

#endif
