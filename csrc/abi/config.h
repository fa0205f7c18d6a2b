/* What was asked for, and which of it the inputs allow. */
#ifndef N4M_ABI_CONFIG_H
#define N4M_ABI_CONFIG_H

#include "../metrics/scoring.h"
#include "context.h"

#define MAX_METRICS 256

/* Far more cells than memory holds, yet few enough that no arithmetic on their count overflows. */
#define CELL_LIMIT (INT64_C(1) << 48)

struct n4m_stats_config {
    const n4m_request *request;
    int count;
    bool all; /* then a metric that the inputs do not allow is left out, not refused */
    int32_t nan_policy;
    int64_t k, season;
    bool usual; /* no metrics were set, so they follow what a call comes with */
};

const n4m_stats_config_t *n4m_config_or_default(const n4m_stats_config_t *config);

/* The same, with the metrics of a call with these n4m_stats_with_t bits if none were set.
 * Start from this to put other requests in. */
n4m_stats_config_t n4m_config_for(const n4m_stats_config_t *config, int32_t with);

/* One more such bit: an accumulator without rows cannot know what they will come with. */
#define WITH_ROWS_TO_COME (1 << 20)

bool n4m_is_among(const n4m_request *request, const n4m_request *others, int count);

/* Fails if a call with these n4m_stats_with_t bits does not allow a metric asked for by name. */
n4m_status_t n4m_check_metrics(n4m_context_t *ctx, const n4m_stats_config_t *config, int32_t with);

/* The metrics that such a call allows and, unless it is NULL, that `also` has too. It is yours to
 * free; NULL if out of memory. */
n4m_selection *n4m_select(const n4m_stats_config_t *config, int32_t with,
                          const n4m_stats_config_t *also);

#endif
