#ifndef N4M_ABI_ACCUMULATOR_H
#define N4M_ABI_ACCUMULATOR_H

#include "config.h"

/* A plain value: it owns nothing. */
struct n4m_stats_accumulator {
    n4m_stats_config_t config;
    bool started;            /* has seen a row, which settles the situation */
    n4m_situation situation; /* until then, the one that allows the most metrics */
    n4m_sums sums;
};

#define OPEN_SITUATION ((n4m_situation){false, true, true})

/* False only if no rows could give these sums. It checks all that a formula or a merge relies on.
 */
bool n4m_is_possible(const n4m_stats_accumulator_t *accumulator);

#endif
