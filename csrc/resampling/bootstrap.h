/* Fills the fields that n4m_stats_bootstrap adds to a table of scores. */
#ifndef N4M_BOOTSTRAP_H
#define N4M_BOOTSTRAP_H

#include "interval.h"

/* They follow the table's own in memory: n_units, and then these for each metric. */
enum {
    OF_SCORE = 0, /* an interval */
    DIFFERENCE = INTERVAL_FIELDS,
    OF_DIFFERENCE, /* another */
    P_VALUE = OF_DIFFERENCE + INTERVAL_FIELDS,
    FIELDS_WITH_BASELINE
};

static inline int fields_per_metric(const n4m_stats_resampling_t *resampling) {
    return compares(resampling) ? FIELDS_WITH_BASELINE : INTERVAL_FIELDS;
}

/* A visitor for n4m_visit_bands on one thread, whose state is a n4m_job with its scores filled. */
n4m_outcome n4m_bootstrap_band(void *job, const n4m_band *band);

#endif
