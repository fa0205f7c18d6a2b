/* Checks an input's description before any of its memory is read, and words what is wrong. */
#ifndef N4M_ABI_INPUT_H
#define N4M_ABI_INPUT_H

#include "config.h"

/* Copies the caller's input, which may be of an earlier release's size, and checks it. No rows at
 * all pass here: only some callers refuse that. */
n4m_status_t n4m_take_input(n4m_context_t *ctx, n4m_stats_input_t *input,
                            const n4m_stats_input_t *given);

/* Each column's k, if there are any. */
n4m_status_t n4m_check_ks(n4m_context_t *ctx, const int64_t *ks, int64_t n_columns);

n4m_status_t n4m_refuse_no_rows(n4m_context_t *ctx);

static inline int64_t groups_in(const n4m_stats_input_t *input) {
    return input->groups || (has_training(input) && input->train_groups) ? input->n_groups : 1;
}

/* The truth that n4m_take_input gives an input without one. */
extern const double n4m_no_truth;

/* Its n4m_stats_with_t bits. */
static inline int32_t with_of(const n4m_stats_input_t *input) {
    int32_t with = input->y_true.data == &n4m_no_truth ? N4M_STATS_WITH_NO_TRUTH : 0;
    for (int64_t j = 0; j < input->n_forecasts; j++)
        with |= n4m_stats_forecast_with(input->forecasts[j].n_members, input->forecasts[j].levels);
    return with | (input->weights.data ? N4M_STATS_WITH_WEIGHTS : 0) |
           (has_array(input, ARRAY_REFERENCE) ? N4M_STATS_WITH_REFERENCE : 0) |
           (has_array(input, ARRAY_UPPER) ? N4M_STATS_WITH_UPPER : 0) |
           (has_training(input) ? N4M_STATS_WITH_TRAINING : 0);
}

const char *n4m_array_name(int array);

#endif
