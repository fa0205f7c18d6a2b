/* The sums of the naive forecasts within y_train, for every group. Each history is summed once,
 * however many columns, groups and cutoffs see it. */
#ifndef N4M_SCALES_H
#define N4M_SCALES_H

#include "bands.h"

/* Free them however this ends. */
n4m_outcome n4m_scales_find(n4m_scales *scales, const n4m_call *call);
void n4m_scales_free(n4m_scales *scales);

/* Adds those of one cell to its sums. */
void n4m_add_scale(n4m_sums *sums, const n4m_scales *scales, int64_t group, int64_t column);

#endif
