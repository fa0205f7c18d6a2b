/* The commonest call of the Python package as one C function: for a hundred pairs, each crossing
 * from Python costs as much as the sums. */
#include <n4m/n4m.h>

/* Scores contiguous doubles, and copies the first `n_fields` fields of the result. */
static inline n4m_status_t score_pairs(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                       const void *y_true, const void *y_pred, int64_t n,
                                       int32_t threads, double *fields, int n_fields) {
    const n4m_stats_input_t input = n4m_stats_pairs(y_true, y_pred, n);
    n4m_stats_result_t *result;
    n4m_context_set_num_threads(ctx, threads);
    n4m_status_t status = n4m_stats_score(ctx, config, &input, &result);
    if (status != N4M_OK) return status;
    const double *values = n4m_stats_result_values(result, "n");
    for (int i = 0; i < n_fields; i++) fields[i] = values[i];
    n4m_stats_result_destroy(result);
    return N4M_OK;
}
