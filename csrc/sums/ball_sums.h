/* The sums of the first pass: for each sum of a cell, a ball that holds its exact value. */
#ifndef N4M_BALL_SUMS_H
#define N4M_BALL_SUMS_H

#include "bands.h"

/* After the kernel's sums come those of the training, which are known exactly, and their count. */
enum { BALL_NAIVE_ABS_D = N_KERNEL_BALLS, BALL_NAIVE_DD, BALL_N_NAIVE, N_BALL_SUMS };

/* What a plan asks of the kernel; see n4m_ball_targets. */
typedef struct {
    unsigned wanted;
    double limit;
    size_t bytes; /* of a n4m_ball_sums, up to the last sum that the plan has */
} n4m_ball_plan;

/* False if the first pass cannot make all sums of the plan. */
bool n4m_plan_balls(n4m_ball_plan *of_balls, const n4m_plan *plan);

/* Those of up to N_BALLS cells in a row, from one whose number is a multiple of that. */
typedef struct {
    int64_t first_cell;
    int count;
    unsigned given_up; /* a bit for each cell with a fault or a number out of range */
    unsigned unclean;  /* and for each whose last block had rows that do not count */
    n4m_ball_plan plan;
    double n[N_BALLS], n_omitted[N_BALLS];
    n4m_past past;
    n4m_balls moment[N_BALL_SUMS]; /* those not in the plan mean nothing */
} n4m_ball_sums;

/* How many it takes for so many cells. */
static inline int64_t ball_sums_for(int64_t n_cells) { return (n_cells + N_BALLS - 1) / N_BALLS; }

/* In an array, each takes only the bytes that the plan needs. */
static inline n4m_ball_sums *ball_sums_at(n4m_ball_sums *all, n4m_ball_plan plan, int64_t which) {
    return (n4m_ball_sums *)(void *)((char *)all + (size_t)which * plan.bytes);
}

/* Empties them, to be those with this number. */
void n4m_ball_sums_start(n4m_ball_sums *sums, n4m_ball_plan plan, int64_t which, int64_t n_cells);

/* Sets ball i around an exact number. */
void n4m_set_ball(n4m_balls *balls, int i, n4m_dyadic x);

/* Sets the sums of the training, if the plan has any. It needs the band's scales and its room. */
void n4m_ball_sums_scale(n4m_ball_sums *sums, const n4m_band *band);

/* The rest needs a kernel with a first pass, and an input without upper bounds. */

/* Adds the rows that the band's walk has for their cells, on this thread. */
n4m_outcome n4m_ball_sums_add(n4m_ball_sums *sums, const n4m_band *band);

/* Whether the cells are so few and so long that it pays to keep them all while the rows go by. */
bool n4m_has_long_cells(const n4m_call *call);

/* Sums all cells that way, on several threads if that is worth it. Free `*all` however it ends. */
n4m_outcome n4m_ball_sums_of_all(n4m_ball_sums **all, n4m_ball_plan plan, const n4m_call *call);

#endif
