/* Checks an input's description before any of its memory is read, and words what is wrong. */
#ifndef N4M_ABI_INPUT_H
#define N4M_ABI_INPUT_H

#include "config.h"

/* No rows at all pass here: only some callers refuse that. */
n4m_status_t n4m_check_input(n4m_context_t *ctx, const n4m_stats_input_t *input);

/* Each of these fails, with its message. */
n4m_status_t n4m_refuse_fault(n4m_context_t *ctx, const n4m_source *source);
n4m_status_t n4m_refuse_no_rows(n4m_context_t *ctx);
n4m_status_t n4m_refuse_zero_weights(n4m_context_t *ctx);

const char *n4m_array_name(int array);

#endif
