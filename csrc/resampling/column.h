/* Resamples one column of a group, and writes its intervals and its comparison with a baseline. */
#ifndef N4M_COLUMN_H
#define N4M_COLUMN_H

#include "fields.h"

typedef struct {
    n4m_table resampled, jackknifed;
} n4m_replicates;

/* The columns of one group, which are worked on one after another. */
typedef struct {
    const n4m_job *job;
    const n4m_band *band;
    n4m_labels labels;
    bool runs_are_short; /* for the errors of the columns at hand */
    int64_t baseline;    /* of those columns, which comes first */
    double share;        /* of the whole job, for one column's resamples */
    n4m_sums *sums;      /* those of y_train, and a scratch */
    uint64_t *keys;
    n4m_replicates own, of_baseline;
    n4m_table swapped;
    n4m_pivots pivots;
    n4m_statistic first_score; /* of the last column, until the next */
} n4m_study;

/* For a column that has rows. */
n4m_outcome n4m_study_column(n4m_study *study, int64_t column);

static inline const n4m_stats_metric_t *about_metric(const n4m_study *study, int metric) {
    return &study->job->scores->selection->request[metric].metric->about;
}

/* Field 0 is n_units. */
static inline double *added_field(const n4m_study *study, int field, int64_t column) {
    const n4m_table *scores = study->job->scores;
    return scores->values + (field_count(scores->selection) + field) * scores->n_cells +
           study->band->first_cell + column;
}

static inline double *field_of(const n4m_study *study, int metric, int field, int64_t column) {
    return added_field(study, 1 + metric * added_by(study->job).per_metric + field, column);
}

#endif
