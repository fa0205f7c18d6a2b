/* One context, config and result, for tests that make call after call. */
#include <math.h>

#include "check.h"

static n4m_context_t *ctx;
static n4m_stats_config_t *config;
static n4m_stats_result_t *result;

static inline double value(const char *field, int cell) {
    CHECK(n4m_stats_result_values(result, field) && cell < n4m_stats_result_size(result));
    return n4m_stats_result_values(result, field)[cell];
}

static inline void ask_for(const char *metrics, int32_t nan_policy) {
    n4m_stats_config_destroy(config);
    OK(n4m_stats_config_create(ctx, &config));
    OK(n4m_stats_config_set_metrics(ctx, config, metrics));
    OK(n4m_stats_config_set_k(ctx, config, 1));
    OK(n4m_stats_config_set_nan_policy(ctx, config, nan_policy));
}

static inline n4m_stats_result_t **fresh(void) {
    n4m_stats_result_destroy(result);
    result = NULL;
    return &result;
}

/* The last result, which is now the caller's to destroy. */
static inline n4m_stats_result_t *taken(void) {
    n4m_stats_result_t *last = result;
    result = NULL;
    return last;
}

static inline void check_same_as(n4m_stats_result_t *earlier) {
    CHECK(same_result(earlier, result));
    n4m_stats_result_destroy(earlier);
}

static inline n4m_status_t score(n4m_stats_input_t input) {
    return n4m_stats_score(ctx, config, &input, fresh());
}

static inline n4m_status_t bootstrap(n4m_stats_input_t input, n4m_stats_resampling_t resampling) {
    return n4m_stats_bootstrap(ctx, config, &input, &resampling, fresh());
}

static inline n4m_status_t rank(n4m_stats_input_t input, n4m_stats_resampling_t resampling) {
    return n4m_stats_rank(ctx, config, &input, &resampling, fresh());
}

static inline n4m_status_t calibrate(n4m_stats_input_t input) {
    return n4m_stats_calibration(ctx, config, &input, fresh());
}

static inline n4m_stats_resampling_t resamples(int64_t count) {
    n4m_stats_resampling_t resampling = n4m_stats_resampling();
    resampling.n_resamples = count;
    return resampling;
}

/* One truth, and predictions that follow each other in memory. */
static inline n4m_stats_input_t models(const double *y, const double *p, int64_t n, int64_t count) {
    n4m_stats_input_t input = n4m_stats_pairs(y, p, n);
    input.n_columns = count;
    input.y_pred.column_stride = n * input.y_pred.row_stride;
    return input;
}

static inline void finish(void) {
    fresh();
    n4m_stats_config_destroy(config);
    n4m_context_destroy(ctx);
}
