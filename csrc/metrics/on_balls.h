/* The formulas of of_moments.h, on the first pass's balls, for several cells at once. */
#ifndef N4M_ON_BALLS_H
#define N4M_ON_BALLS_H

#include "../sums/ball_sums.h"

/* Sets each cell's score by the formula at this place in OF_MOMENTS; NaN where it is in doubt. */
void n4m_evaluate_on_balls(double scores[N_BALLS], const n4m_ball_sums *sums,
                           const n4m_kernel *kernel, int formula, int64_t k, double parameter);

#endif
