/* The headers of the two libraries define the same types, so a file includes those of only one. */
#include "n4m_stats.h"

int exact_score(const char *metric, const double *y, const double *pred, int64_t n, double *out) {
    const n4m_stats_input_t input = n4m_stats_pairs(y, pred, n);
    n4m_context_t *ctx = NULL;
    n4m_stats_config_t *config = NULL;
    n4m_stats_result_t *result = NULL;
    const int failed = n4m_context_create(&ctx) || n4m_stats_config_create(ctx, &config) ||
                       n4m_stats_config_set_metrics(ctx, config, metric) ||
                       n4m_stats_score(ctx, config, &input, &result);
    if (!failed) *out = *n4m_stats_result_values(result, n4m_stats_result_field(result, 2));
    n4m_stats_result_destroy(result);
    n4m_stats_config_destroy(config);
    n4m_context_destroy(ctx);
    return failed;
}
