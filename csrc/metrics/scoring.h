/* Fills a table of scores: one value of each field for every group and column. */
#ifndef N4M_SCORING_H
#define N4M_SCORING_H

#include "formulas.h"

#define NO_K (-1)

/* The metrics of one call, all of which its inputs allow. */
typedef struct {
    int count;
    uint8_t metric[N_METRICS];
    n4m_needs needs;
    int64_t k;
} n4m_selection;

/* Field f of cell c is at values[f * n_cells + c]. */
typedef struct {
    double *values;
    int64_t n_cells;
} n4m_table;

/* The fields are these two, the metrics, and n_ratio if a ratio is among them. */
enum { FIELD_N, FIELD_N_OMITTED, FIELD_FIRST_METRIC };

static inline int field_count(const n4m_selection *selection) {
    return FIELD_FIRST_METRIC + selection->count + ((selection->needs & NEED(RATIO_W)) != 0);
}

void n4m_score_cell(n4m_table table, int64_t cell, const n4m_selection *selection,
                    const n4m_sums *sums, const n4m_order *order);

typedef enum { SCORED, FAULTY_INPUT, NO_MEMORY } n4m_outcome;

n4m_outcome n4m_score_cells(n4m_table table, const n4m_selection *selection,
                            const n4m_source *source, int max_threads);

#endif
