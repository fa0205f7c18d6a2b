/* Walks the cells of an input. A cell is one column in one group, and a band is a few neighbouring
 * columns in one group, which are read together. */
#ifndef N4M_BANDS_H
#define N4M_BANDS_H

#include "groups.h"
#include "sums.h"

/* Two cache lines of a row-major array. */
#define BAND_COLUMNS 16

/* What scales.h finds: at [group * n_columns + column], where one column may serve all. */
typedef struct n4m_scale n4m_scale;
typedef struct {
    n4m_scale **of;
    int64_t count, n_columns;
} n4m_scales;

/* What a call has to do, and what it may use. */
typedef struct {
    n4m_source source;
    int64_t n_groups;
    const n4m_plan *plan;
    int64_t season;
    n4m_workspace *workspace;
    int max_threads;
    const bool *only_groups;  /* optional: the rows of the others are not needed */
    const n4m_scales *scales; /* optional: if they have been found already */
} n4m_call;

typedef struct {
    const n4m_source *source;
    const n4m_scales *scales; /* optional */
    const n4m_groups *groups; /* the rows of every group; NULL without groups */
    n4m_rows rows;
    int64_t group, first_cell, first_column;
    int width, max_threads;
    n4m_workspace *workspace;
    n4m_sums *sums; /* room for each column's and, if there are several, for the truth's */
} n4m_band;

/* What finishing a cell costs, in pairs. */
#define CELL_COST 1024

/* For deciding on threads: what a row costs at least, in plain pairs. */
static inline int64_t cost_of_row(const n4m_plan *plan) {
    return plan->kinds < KIND_BIT(N_MOMENTS) ? 1 : 4;
}

/* Calls visit(state, band) for every band, from several threads if that is worth it. */
n4m_outcome n4m_visit_bands(const n4m_call *call,
                            n4m_outcome (*visit)(void *state, const n4m_band *band), void *state);

/* Sets band->sums[j] to those of its column j. */
n4m_outcome n4m_sum_band(const n4m_band *band);

static inline int sums_in_band(int64_t width) {
    return width == 1 ? 1 : 1 + (int)(width < BAND_COLUMNS ? width : BAND_COLUMNS);
}

#endif
