/* Runs the cases of tests/data/uncertainty.json, as tests/platforms writes them out. */
#include "lines.h"

static void run_case(const char *nan_policy, const char *metrics) {
    n4m_stats_resampling_t resampling = n4m_stats_resampling();
    resampling.n_resamples = read_count();
    resampling.seed = (uint64_t)read_count();
    resampling.block = read_count();
    resampling.baseline = read_count();
    const int64_t ranks = read_count();
    int64_t n, n_predictions, n_codes;
    double *level = read_doubles(NULL), *y = read_doubles(&n), *p = read_doubles(&n_predictions);
    double *w = read_doubles(NULL), *r = read_doubles(NULL), *times = read_doubles(NULL);
    int32_t *groups = read_ints(&n_codes), *clusters = read_ints(&(int64_t){0});
    resampling.confidence_level = *level;
    resampling.clusters = clusters;
    resampling.times = times;

    n4m_stats_input_t input = n4m_stats_pairs(y, p, n);
    input.n_columns = n_predictions / n;
    input.y_pred.column_stride = n * input.y_pred.row_stride;
    input.weights = n4m_stats_doubles(w);
    input.reference = n4m_stats_doubles(r);
    input.groups = groups;
    for (int64_t i = 0; i < n_codes; i++)
        if (groups[i] >= input.n_groups) input.n_groups = groups[i] + 1;

    n4m_stats_config_t *config;
    n4m_stats_result_t *result;
    OK(n4m_stats_config_create(ctx, &config));
    OK(n4m_stats_config_set_metrics(ctx, config, metrics));
    OK(n4m_stats_config_set_nan_policy(ctx, config, strcmp(nan_policy, "omit") == 0));
    OK((ranks ? n4m_stats_rank : n4m_stats_bootstrap)(ctx, config, &input, &resampling, &result));
    print_and_destroy(result);
    putchar('\n');
    n4m_stats_config_destroy(config);
    void *owned[] = {level, y, p, w, r, times, groups, clusters};
    for (int i = 0; i < 8; i++) free(owned[i]);
}
