/* Resamples a few columns of a group on the same draws, and writes their intervals and their
 * comparisons with a baseline. */
#ifndef N4M_COLUMNS_H
#define N4M_COLUMNS_H

#include "fields.h"

typedef struct {
    n4m_table resampled, jackknifed;
} n4m_replicates;

/* The columns of one group, which are worked on a few at a time. */
typedef struct {
    const n4m_job *job;
    const n4m_band *band;
    n4m_labels labels;
    bool runs_are_short; /* for the errors of the columns at hand */
    int64_t baseline;    /* of those columns, which comes first */
    int at_once;         /* the most columns that the tables below have room for */
    double share;        /* of the whole job, for one column's resamples */
    n4m_sums *sums;      /* those of y_train, and a scratch */
    uint64_t *keys;
    n4m_replicates own, of_baseline;
    n4m_table swapped;
    n4m_pivots pivots;
    n4m_statistic first_score[MOST_SAMPLES]; /* of the last columns, until the next */
} n4m_study;

/* For up to `at_once` columns that have the same rows, and some. A baseline comes by itself. */
n4m_outcome n4m_study_columns(n4m_study *study, const int64_t *columns, int count);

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
