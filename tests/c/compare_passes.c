/* compare_passes CELLS SEED: scores random cells with and without the first pass, on every kernel
 * that has one, and expects the same bits or the same refusal. Prints the cells and the doubts. */
#include "check.h"
#include "random.h"

enum { MOST_VALUES = 1 << 19 };

static double y[MOST_VALUES], p[MOST_VALUES], w[MOST_VALUES], other[MOST_VALUES];
static int32_t codes[MOST_VALUES];

static const char *some_metrics(const n4m_stats_input_t *input) {
    static const char *const lists[] = {
        "rmse,mae,r2", "rmse,mae,r2",  "sse",
        "mse,bias",    "pbias",        "nrmse",
        "nrmse(sd)",   "pinball(0.1)", "explained_variance",
        "rpd",         "pearson_r",    "ccc",
        "slope",       "intercept",    "max_error",
        "wape,rmse",   "huber(0.5)",   "huber(1e-9)",
        "sep",         "r2_adjusted",  "rpd(rmse)"}; /* the last three take no weights */
    if (input->reference.data) return below(2) ? "q2,r2" : "relative_mae";
    if (input->y_train.data) return below(2) ? "mase" : "rmsse,mae";
    return lists[below((int)(sizeof lists / sizeof *lists) - 3 * !!input->weights.data)];
}

/* Every d is the midpoint of two doubles, and so are its means. Then one row may leave it. */
static void aim_at_boundary(double *truth, double *prediction, int n) {
    const double x = any_significand(), half_gap = below(2) ? 0x1p-53 : -0x1p-53;
    for (int i = 0; i < n; i++) truth[i] = half_gap, prediction[i] = x;
    if (below(4)) truth[below(n)] += ldexp(half_gap, -below(54)) * any_significand();
}

/* Mostly many short columns; sometimes a few so long that they are read in slices. */
static n4m_stats_input_t some_input(void) {
    const int length = below(1000);
    const int n = 1 + below(length < 950 ? 8 : length < 990 ? 70 : length < 999 ? 2500 : 170000);
    const int width = 1 + below(n <= 70 ? 100 : n > MOST_VALUES / 20 || below(4) ? 3 : 20);
    const int one_truth = !below(8), weighted = !below(3);
    for (int at = 0; at < n * width; at += n) {
        if (at == 0 || !one_truth) fill_somehow(y + at, n);
        if (!one_truth && !below(8))
            aim_at_boundary(y + at, p + at, n);
        else
            predict_somehow(p + at, one_truth ? y : y + at, n);
        if (weighted) fill_somehow(w + at, n);
    }
    for (int i = 0; weighted && i < n * width; i++) w[i] = below(50) ? fabs(w[i]) : 0;

    n4m_stats_input_t input = n4m_stats_pairs(y, p, n);
    input.n_columns = width;
    input.weights = n4m_stats_doubles(weighted ? w : NULL);
    input.y_pred.column_stride = 8 * n;
    input.y_true.column_stride = one_truth ? 0 : 8 * n;
    input.weights.column_stride = one_truth && below(2) ? 0 : 8 * n;
    if (!below(n > 70 ? 2 : 16)) {
        input.groups = codes;
        input.n_groups = 1 + below(below(2) ? 3 : 1 + n / (1 + below(200)));
        for (int i = 0, sorted = below(2); i < n; i++)
            codes[i] = (int32_t)(sorted ? i * input.n_groups / n : below((int)input.n_groups));
    }
    const int further = below(8);
    if (further < 2) fill_somehow(other, n * width);
    const n4m_stats_array_t of_other = {other, 8, below(2) ? 0 : 8 * n, N4M_STATS_FLOAT64};
    if (further == 0) input.reference = of_other;
    if (further == 1 && n > 1) {
        input.y_train = of_other;
        input.n_train = n;
        input.train_groups = input.groups;
    }
    return input;
}

static void spoil_somehow(n4m_stats_input_t *input) {
    const int n_values = (int)(input->n_rows * input->n_columns);
    double *const arrays[] = {y, p, w, other};
    for (int gaps = below(4) ? 0 : 1 + below(1 + n_values / 20); gaps > 0; gaps--)
        arrays[below(4)][below(n_values)] = NAN;
    if (!below(50))
        arrays[below(4)][below(n_values)] = (double[]){INFINITY, -INFINITY, -1}[below(3)];
}

static void store_as(char *to, double x, int32_t dtype) {
    const float f32 = fabs(x) > 1e38 ? 1 : (float)x;
    const int64_t i64 = fabs(x) < 0x1p40 ? (int64_t)(x * 0x1p12) : 1;
    const int32_t i32 = (int32_t)(i64 % INT32_MAX);
    if (dtype == N4M_STATS_FLOAT64) memcpy(to, &x, sizeof x);
    if (dtype == N4M_STATS_FLOAT32) memcpy(to, &f32, sizeof f32);
    if (dtype == N4M_STATS_INT64) memcpy(to, &i64, sizeof i64);
    if (dtype == N4M_STATS_INT32) memcpy(to, &i32, sizeof i32);
}

/* Stores some of the arrays row by row, or in another type. */
static void store_somehow(n4m_stats_input_t *input) {
    static const int32_t dtypes[] = {N4M_STATS_FLOAT32, N4M_STATS_INT32, N4M_STATS_INT64};
    static char stored[3][8 * MOST_VALUES];
    n4m_stats_array_t *const arrays[] = {&input->y_true, &input->y_pred, &input->reference};
    const int n = (int)input->n_rows, width = (int)input->n_columns;
    for (int a = 0; a < 3; a++) {
        const double *x = arrays[a]->data;
        if (arrays[a]->column_stride != 8 * n) continue;
        const int type = below(24), size = type < 2 ? 4 : 8, by_row = below(2);
        const n4m_stats_array_t view = {stored[a], by_row ? size * width : size,
                                        by_row ? size : size * n,
                                        type < 3 ? dtypes[type] : N4M_STATS_FLOAT64};
        for (int i = 0; i < n * width; i++)
            store_as(stored[a] + i % n * view.row_stride + i / n * view.column_stride, x[i],
                     view.dtype);
        *arrays[a] = view;
    }
}

static void compare(n4m_context_t *quick, n4m_context_t *exact, n4m_stats_config_t *config) {
    n4m_stats_input_t input = some_input();
    spoil_somehow(&input);
    store_somehow(&input);
    const int32_t policies[] = {N4M_STATS_NAN_RAISE, N4M_STATS_NAN_OMIT, N4M_STATS_NAN_OMIT_ROW};
    OK(n4m_stats_config_set_metrics(quick, config, some_metrics(&input)));
    OK(n4m_stats_config_set_nan_policy(quick, config, policies[below(3)]));
    OK(n4m_stats_config_set_k(quick, config, below(4)));

    n4m_stats_result_t *ours = NULL, *right = NULL;
    CHECK(n4m_stats_score(quick, config, &input, &ours) ==
          n4m_stats_score(exact, config, &input, &right));
    CHECK(!right || same_result(ours, right));
    n4m_stats_result_destroy(ours);
    n4m_stats_result_destroy(right);

    double four[2][4] = {{0}};
    CHECK(n4m_stats_regression_scores(quick, y, p, input.n_rows, four[0]) ==
          n4m_stats_regression_scores(exact, y, p, input.n_rows, four[1]));
    CHECK(memcmp(four[0], four[1], sizeof four[0]) == 0);
    CHECK(strcmp(n4m_context_last_error(quick), n4m_context_last_error(exact)) == 0);
}

int main(int argc, char **argv) {
    static const char *const kernels[] = {"sse2", "avx2", "avx512", "neon"};
    n4m_context_t *quick, *exact;
    n4m_stats_config_t *config;
    int64_t cells = 0, in_doubt = 0;
    CHECK(argc == 3);
    random_state = (uint64_t)atoi(argv[2]);
    OK(n4m_context_create(&quick));
    OK(n4m_context_create(&exact));
    OK(n4m_stats_config_create(quick, &config));
    OK(n4m_stats_set_exact_only(quick, 0));
    OK(n4m_stats_set_exact_only(exact, 1));
    for (int i = 0; cells < atoi(argv[1]) && (i < 4 || cells > 0); i++) {
        const n4m_status_t lacking = n4m_stats_set_kernel(quick, kernels[i % 4]);
        n4m_context_clear_error(quick);
        n4m_context_clear_error(exact);
        if (!lacking) compare(quick, exact, config);
        OK(n4m_stats_get_first_pass_counts(quick, &cells, &in_doubt));
    }
    printf("%ld %ld\n", (long)cells, (long)in_doubt);
    OK(n4m_stats_get_first_pass_counts(exact, &cells, &in_doubt));
    CHECK(cells == 0);
    n4m_stats_config_destroy(config);
    n4m_context_destroy(quick);
    n4m_context_destroy(exact);
    return 0;
}
