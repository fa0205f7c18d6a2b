/* The rule that the predictions of one truth are scored on the same rows. */
#ifndef N4M_GAPS_H
#define N4M_GAPS_H

#include "sums.h"

/* Sets the `lacking` and `targets` of the source's gaps, under a n4m_stats_nan_policy_t. Free the
 * former however this ends. It takes no memory unless something is missing. */
n4m_outcome n4m_find_gaps(n4m_source *source, int32_t nan_policy, n4m_workspace *workspace);

#endif
