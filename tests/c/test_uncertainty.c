/* What only C can ask of the bootstrap. tests/uncertainty checks its numbers. */
#include <fenv.h>
#include <stddef.h>

#include "check.h"

enum { ROWS = 500 };
static n4m_context_t *ctx;
static n4m_stats_input_t input;

static void refused_for(n4m_stats_resampling_t resampling, const char *argument) {
    n4m_stats_result_t *result = NULL;
    REFUSED(n4m_stats_bootstrap(ctx, NULL, &input, &resampling, &result), INVALID_ARGUMENT,
            argument);
    CHECK(!result && strcmp(n4m_stats_last_error(ctx)->argument, argument) == 0);
}

#define REFUSED_WITH(field, value)                                                                 \
    (resampling = n4m_stats_resampling(), resampling.field = (value),                              \
     refused_for(resampling, #field))

static void test_refusals(void) {
    static const int32_t clusters[ROWS];
    n4m_stats_resampling_t resampling;
    n4m_stats_result_t *result;
    REFUSED_WITH(confidence_level, 0);
    REFUSED_WITH(confidence_level, 1);
    REFUSED_WITH(confidence_level, -0.5);
    REFUSED_WITH(n_resamples, 1);
    REFUSED_WITH(n_resamples, N4M_STATS_MAX_RESAMPLES + 1);
    REFUSED_WITH(baseline, 2);
    REFUSED_WITH(baseline, -2);
    REFUSED_WITH(block, -1);
    resampling.block = 2;
    resampling.clusters = clusters;
    refused_for(resampling, "block");

    resampling = n4m_stats_resampling();
    resampling.baseline = 0;
    input.y_true.column_stride = 8;
    refused_for(resampling, "baseline");
    input.y_true.column_stride = 0;
    resampling.struct_size += 8;
    REFUSED(n4m_stats_bootstrap(ctx, NULL, &input, &resampling, &result), ABI_MISMATCH, "size");
    REFUSED(n4m_stats_bootstrap(ctx, NULL, NULL, NULL, &result), NULL_POINTER, "input");
    REFUSED(n4m_stats_bootstrap(ctx, NULL, &input, NULL, NULL), NULL_POINTER, "out");

    n4m_stats_input_t huge = n4m_stats_pairs(input.y_true.data, NULL, INT64_C(1) << 30);
    huge.y_true.row_stride = 0;
    huge.y_true.dtype = N4M_STATS_CONSTANT;
    huge.y_pred = huge.y_true;
    REFUSED(n4m_stats_bootstrap(ctx, NULL, &huge, NULL, &result), UNSUPPORTED, "2^30");
    CHECK(*n4m_stats_note_text(N4M_STATS_AT_BOUND) && !*n4m_stats_note_text(N4M_STATS_NO_NOTE));
    CHECK(!*n4m_stats_note_text(-1) && !*n4m_stats_note_text(7));
}

static int32_t cancel_at_once(void *calls, double fraction) {
    CHECK(fraction > 0 && fraction < 1);
    return ++*(int *)calls;
}

static void test_cancelling(void) {
    n4m_stats_resampling_t resampling = n4m_stats_resampling();
    n4m_stats_result_t *result = NULL;
    int calls = 0;
    resampling.n_resamples = 100000;
    resampling.progress = cancel_at_once;
    resampling.progress_state = &calls;
    REFUSED(n4m_stats_bootstrap(ctx, NULL, &input, &resampling, &result), CANCELLED, "cancelled");
    CHECK(calls == 1 && !result);
}

static void test_neither_rounding_mode_nor_cluster_codes_show(void) {
    static int32_t clusters[ROWS];
    n4m_stats_resampling_t resampling = n4m_stats_resampling();
    n4m_stats_config_t *config;
    n4m_stats_result_t *a, *b;
    resampling.n_resamples = 49;
    resampling.baseline = 1;
    resampling.clusters = clusters;
    OK(n4m_stats_config_create(ctx, &config));
    OK(n4m_stats_config_set_metrics(ctx, config, "all"));
    for (int i = 0; i < ROWS; i++) clusters[i] = i * 7 % 300;
    OK(n4m_stats_bootstrap(ctx, config, &input, &resampling, &a));
    for (int i = 0; i < ROWS; i++) clusters[i] = (150 - clusters[i]) * 14000000;
#ifdef FE_UPWARD
    CHECK(fesetround(FE_UPWARD) == 0);
#endif
    OK(n4m_stats_bootstrap(ctx, config, &input, &resampling, &b));
    CHECK(fesetround(FE_TONEAREST) == 0);
    CHECK(same_result(a, b) && *n4m_stats_result_values(a, "n_units") == 300);
    CHECK(*n4m_stats_result_values(a, "rmse_low") < *n4m_stats_result_values(a, "rmse_high"));
    n4m_stats_result_destroy(a);
    n4m_stats_result_destroy(b);
    n4m_stats_config_destroy(config);
}

static void test_a_struct_from_before_times_is_taken(void) {
    static const double times[ROWS];
    n4m_stats_resampling_t resampling = n4m_stats_resampling();
    n4m_stats_result_t *result;
    resampling.n_resamples = 49;
    resampling.times = times;
    resampling.struct_size = offsetof(n4m_stats_resampling_t, times);
    OK(n4m_stats_bootstrap(ctx, NULL, &input, &resampling, &result));
    CHECK(*n4m_stats_result_values(result, "n_units") == ROWS);
    n4m_stats_result_destroy(result);
}

static void test_ranks_by_time_heed_no_rounding_mode(const char *metric) {
    static double times[ROWS];
    n4m_stats_resampling_t resampling = n4m_stats_resampling();
    n4m_stats_config_t *config;
    n4m_stats_result_t *a, *b;
    for (int i = 0; i < ROWS; i++) times[i] = i * 7 % 300;
    resampling.n_resamples = 49;
    resampling.times = times;
    OK(n4m_stats_config_create(ctx, &config));
    REFUSED(n4m_stats_rank(ctx, config, &input, &resampling, &a), INVALID_ARGUMENT, "by one");
    OK(n4m_stats_config_set_metrics(ctx, config, metric));
    OK(n4m_stats_rank(ctx, config, &input, &resampling, &a));
#ifdef FE_UPWARD
    CHECK(fesetround(FE_UPWARD) == 0);
#endif
    OK(n4m_stats_rank(ctx, config, &input, &resampling, &b));
    CHECK(fesetround(FE_TONEAREST) == 0);
    const double *rank = n4m_stats_result_values(a, "rank"), *p = n4m_stats_result_values(a, "p");
    CHECK(same_result(a, b) && rank[0] + rank[1] == 3 && p[rank[1] == 1] == 1);
    CHECK(*n4m_stats_result_values(a, "block") >= 1);
    n4m_stats_result_destroy(a);
    n4m_stats_result_destroy(b);
    n4m_stats_config_destroy(config);
}

int main(void) {
    double *x = numbers(3 * ROWS);
    for (int i = 0; i < 3 * ROWS; i += 13) x[i] *= 0x1p-900;
    input = n4m_stats_pairs(x, x + ROWS, ROWS);
    input.n_columns = 2;
    input.y_pred.column_stride = 8 * ROWS;
    OK(n4m_context_create(&ctx));
    test_refusals();
    test_cancelling();
    test_neither_rounding_mode_nor_cluster_codes_show();
    test_a_struct_from_before_times_is_taken();
    test_ranks_by_time_heed_no_rounding_mode("rmse");
    test_ranks_by_time_heed_no_rounding_mode("median_ae");
    n4m_context_destroy(ctx);
    free(x);
    return 0;
}
