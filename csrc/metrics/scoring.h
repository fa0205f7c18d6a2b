/* Fills a table of scores: one value of each field for every group and column. */
#ifndef N4M_SCORING_H
#define N4M_SCORING_H

#include "table.h"

#define NO_K (-1)
#define NAME_BYTES 56 /* a stem of up to 22 letters, the brackets, and a number */

/* A metric as it was asked for. */
typedef struct {
    const n4m_metric *metric;
    double parameter;
    char name[NAME_BYTES]; /* only if it has a parameter */
} n4m_request;

static inline const char *name_of(const n4m_request *request) {
    return request->metric->domain ? request->name : request->metric->about.name;
}

/* The metrics of one call, all of which its inputs allow, and what they need. */
typedef struct {
    int64_t k;
    n4m_plan plan;
    n4m_order_needs order;
    int32_t traits; /* that any of them has */
    int count;
    n4m_request request[];
} n4m_selection;

/* Field f of cell c is at values[f * n_cells + c]. */
typedef struct {
    const n4m_selection *selection;
    double *values;
    int64_t n_cells;
    const int64_t *ks; /* optional: cell c has ks[c % n_ks] in place of the selection's k */
    int64_t n_ks;
} n4m_table;

/* The fields are these two, the metrics, and each further count whose sum is in the plan. */
enum { FIELD_N, FIELD_N_OMITTED, FIELD_FIRST_METRIC };

static inline double *metric_in(const n4m_table *table, int metric) {
    return table->values + (FIELD_FIRST_METRIC + metric) * table->n_cells;
}

typedef struct {
    const char *name; /* NULL after the last */
    n4m_kind_id kind;
} n4m_count_field;

extern const n4m_count_field n4m_further_counts[];

static inline int field_count(const n4m_selection *selection) {
    int count = FIELD_FIRST_METRIC + selection->count;
    for (const n4m_count_field *c = n4m_further_counts; c->name; c++)
        count += (selection->plan.kinds & KIND_BIT(c->kind)) != 0;
    return count;
}

n4m_outcome n4m_score_cell(const n4m_table *table, int64_t cell, const n4m_sums *sums,
                           const n4m_order *order, n4m_arena *arena);

/* A visitor for n4m_visit_bands, whose state is a n4m_table. */
n4m_outcome n4m_score_band(void *table, const n4m_band *band);

#endif
