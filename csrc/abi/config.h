/* What was asked for, and which of it the inputs allow. */
#ifndef N4M_ABI_CONFIG_H
#define N4M_ABI_CONFIG_H

#include "../metrics/scoring.h"
#include "context.h"

/* Counts of rows and parameters stay below this, so that each is also a double. */
#define COUNT_LIMIT (INT64_C(1) << 53)

struct n4m_stats_config {
    int count;
    uint8_t metric[N_METRICS];
    bool all; /* then a metric that the inputs do not allow is left out, not refused */
    bool omit_missing;
    int64_t k;
};

const n4m_stats_config_t *n4m_config_or_default(const n4m_stats_config_t *config);

typedef struct {
    bool weighted, has_reference, streaming;
} n4m_situation;

static inline n4m_situation situation_of(const n4m_stats_input_t *input, bool streaming) {
    return (n4m_situation){input->weights.data != NULL, input->reference.data != NULL, streaming};
}

/* Why this metric cannot be had, to follow its name in a message; NULL if it can. */
const char *n4m_obstacle(int metric, int64_t k, n4m_situation situation);

/* Those of the metrics that can be had. */
n4m_selection n4m_select(const n4m_stats_config_t *config, n4m_situation situation);

/* Fails if that leaves out one that was asked for by name. */
n4m_status_t n4m_check_metrics(n4m_context_t *ctx, const n4m_stats_config_t *config,
                               n4m_situation situation);

#endif
