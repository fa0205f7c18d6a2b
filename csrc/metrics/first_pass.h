/* The one driver of scoring: the first pass where it is certain, and the exact sums elsewhere. */
#ifndef N4M_FIRST_PASS_H
#define N4M_FIRST_PASS_H

#include "../sums/ball_sums.h"
#include "scoring.h"

typedef struct {
    bool skipped;
    int64_t cells, in_doubt; /* how many it was given, and how many it left to the exact sums */
} n4m_first_pass;

/* Fills the table, and adds to the pass's counts. */
n4m_outcome n4m_fill_table(const n4m_table *table, const n4m_call *call, n4m_first_pass *pass);

/* Whether the pass, the kernel and the table's metrics allow scoring on balls of the moments. */
bool n4m_can_score_balls(const n4m_table *table, const n4m_kernel *kernel,
                         const n4m_first_pass *pass);

/* If so, this writes the metrics of their cells, and returns a bit for each that is in doubt. */
unsigned n4m_score_balls(const n4m_table *table, const n4m_ball_sums *sums,
                         const n4m_kernel *kernel);

#endif
