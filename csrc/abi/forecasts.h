/* Makes the forecasts of an input ready for a call, and refuses levels that will not do. */
#ifndef N4M_ABI_FORECASTS_H
#define N4M_ABI_FORECASTS_H

#include "context.h"

/* For a checked input, in the default floating-point environment. `*out` is yours to free whatever
 * the status, and NULL for an input without forecasts. */
n4m_status_t n4m_prepare_forecasts(n4m_context_t *ctx, const n4m_stats_input_t *input,
                                   const n4m_plan *plan, n4m_forecast **out);

/* Whether the sums of any two columns are on one scale, so that rows can be swapped between them.
 * They are, but for ensembles of many different sizes. */
bool n4m_share_a_divisor(const n4m_stats_input_t *input, const n4m_plan *plan);

#endif
