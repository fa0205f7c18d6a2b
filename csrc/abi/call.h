/* Runs the engine for an entry point, and words what it finds wrong. */
#ifndef N4M_ABI_CALL_H
#define N4M_ABI_CALL_H

#include "input.h"

typedef struct {
    const n4m_stats_config_t *config;
    const n4m_stats_input_t *input; /* checked */
    const n4m_plan *plan;
    n4m_outcome (*work)(n4m_context_t *ctx, n4m_call *call, void *state);
    void *state;
} n4m_task;

/* Does the work in the default floating-point environment, with the input's gaps found and the
 * caller's interrupt in place. The work may adjust the call. */
n4m_status_t n4m_run(n4m_context_t *ctx, n4m_task task);

#endif
