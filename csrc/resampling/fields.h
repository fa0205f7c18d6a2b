/* The fields that a bootstrap adds to a table of scores. */
#ifndef N4M_FIELDS_H
#define N4M_FIELDS_H

#include "interval.h"
#include "ranking.h"

/* They follow the table's own in memory: n_units, then these for each metric, then the RANK_FIELDS
 * of a ranking, and last the block of rows that are drawn by time. */
enum {
    OF_SCORE = 0, /* an interval */
    DIFFERENCE = INTERVAL_FIELDS,
    OF_DIFFERENCE, /* another */
    P_VALUE = OF_DIFFERENCE + INTERVAL_FIELDS,
    FIELDS_WITH_BASELINE
};

typedef struct {
    int per_metric; /* 0 without a bootstrap */
    bool has_ranks, has_block;
} n4m_added_fields;

#define NO_ADDED_FIELDS ((n4m_added_fields){0, false, false})

static inline n4m_added_fields added_by(const n4m_job *job) {
    return (n4m_added_fields){compares(job->resampling) ? FIELDS_WITH_BASELINE : INTERVAL_FIELDS,
                              job->ranks, draws_times(job->resampling)};
}

static inline int added_count(n4m_added_fields added, int n_metrics) {
    return (added.per_metric > 0) + n_metrics * added.per_metric + added.has_ranks * RANK_FIELDS +
           added.has_block;
}

#endif
