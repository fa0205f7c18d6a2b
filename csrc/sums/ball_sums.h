/* The sums of the first pass: for each moment of a cell, a ball that holds its exact sum. */
#ifndef N4M_BALL_SUMS_H
#define N4M_BALL_SUMS_H

#include "bands.h"

/* Those of up to N_BALLS cells in a row, from one whose number is a multiple of that. */
typedef struct {
    int64_t first_cell;
    int count;
    unsigned given_up; /* a bit for each cell with a fault or a number out of range */
    bool has_rows;
    double n[N_BALLS], n_omitted[N_BALLS];
    n4m_balls moment[N_MOMENTS]; /* those not in the plan mean nothing */
} n4m_ball_sums;

/* How many it takes for so many cells. */
static inline int64_t ball_sums_for(int64_t n_cells) { return (n_cells + N_BALLS - 1) / N_BALLS; }

/* Empties them, to be those with this number. */
void n4m_ball_sums_start(n4m_ball_sums *sums, int64_t which, int64_t n_cells);

/* The rest needs a kernel with a first pass, and an input of truths, predictions and weights. */

/* Adds the rows that the band's walk has for their cells, on this thread. `wanted` is the kinds. */
n4m_outcome n4m_ball_sums_add(n4m_ball_sums *sums, const n4m_band *band, unsigned wanted);

/* Whether the cells are so few and so long that it pays to keep them all while the rows go by. */
bool n4m_has_long_cells(const n4m_call *call);

/* Sums all cells that way, on several threads if that is worth it. Free `*all` however it ends. */
n4m_outcome n4m_ball_sums_of_all(n4m_ball_sums **all, const n4m_call *call);

#endif
