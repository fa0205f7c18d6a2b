#ifndef N4M_ABI_RESULT_H
#define N4M_ABI_RESULT_H

#include "../resampling/fields.h"
#include "input.h"

struct n4m_stats_result {
    n4m_table table; /* whose selection it owns; a bootstrap's fields follow its own */
    int n_fields;
    n4m_stats_field_t *field;
    double storage[];
};

/* Checks the metrics for a call with these n4m_stats_with_t bits, and makes a table to fill. */
n4m_status_t n4m_result_create(n4m_context_t *ctx, const n4m_stats_config_t *config, int32_t with,
                               int64_t n_cells, n4m_added_fields added, n4m_stats_result_t **out);

/* The same for the cells of an input, which must have rows. The table borrows its `ks`. */
n4m_status_t n4m_result_for(n4m_context_t *ctx, const n4m_stats_config_t *config,
                            const n4m_stats_input_t *input, n4m_added_fields added,
                            n4m_stats_result_t **out);

/* Hands over a result whose filling ended with this status, or destroys it. */
n4m_status_t n4m_result_deliver(n4m_context_t *ctx, n4m_status_t status, n4m_stats_result_t *result,
                                n4m_stats_result_t **out);

#endif
