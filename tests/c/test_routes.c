/* Inputs that the first pass reads in ways of their own. Each must give the bits of the exact sums.
 */
#include "asking.h"

enum { ROOM = 40000, WIDE = 20 };
static double *x;
static int32_t groups[ROOM];

static void check_both_passes(const char *metrics, n4m_stats_input_t input) {
    ask_for(metrics, N4M_STATS_NAN_OMIT);
    OK(n4m_stats_set_exact_only(ctx, 1));
    OK(score(input));
    n4m_stats_result_t *exact = taken();
    OK(n4m_stats_set_exact_only(ctx, 0));
    OK(score(input));
    check_same_as(exact);
}

static n4m_stats_input_t in_groups(n4m_stats_input_t input, int32_t count) {
    for (int i = 0; i < ROOM; i++) groups[i] = i % count;
    input.groups = groups;
    input.n_groups = count + 1; /* the last has no rows */
    return input;
}

static void sums_beyond_the_moments(void) {
    const char *const metrics[] = {"max_error,wape", "huber(0.25)", "bias,slope,rmse"};
    for (int i = 0; i < 6; i++) {
        n4m_stats_input_t input = models(x, x + 3000, 3000, 1);
        input.weights = n4m_stats_doubles(i == 4 ? x + 7 : NULL);
        check_both_passes(metrics[i % 3], i < 3 ? in_groups(input, 40) : input);
    }
    ask_for("huber(0.25),huber(4),mse", N4M_STATS_NAN_RAISE);
    OK(score(models(x, x + 50, 50, 1)));
    CHECK(value("huber(4)", 0) == value("mse", 0) / 2 &&
          value("huber(0.25)", 0) < value("huber(4)", 0));
}

static void scales_from_training(void) {
    double *train = numbers(WIDE * 12);
    for (int i = 0; i < 12; i++) train[12 + i] *= 1e300, train[24 + i] *= 1e-300, train[36 + i] = 1;
    n4m_stats_input_t input = models(x, x + 30, 30, WIDE);
    input.y_train = n4m_stats_doubles(train);
    input.n_train = 12;
    check_both_passes("mase,rmsse", input);
    input.y_train.column_stride = 12 * 8;
    check_both_passes("mase,rmsse", input);
    input = in_groups(models(x, x + 30, 30, 2), 3);
    input.y_train = n4m_stats_doubles(train);
    input.n_train = 12;
    input.train_groups = groups;
    check_both_passes("mase", input);
    free(train);
}

static void long_cells(void) {
    n4m_stats_input_t input = models(x, x + 100, 8200, 17);
    input.y_pred.column_stride = 8;
    check_both_passes("rmse", input);
    check_both_passes("rmse", in_groups(input, 3));
}

static void copy_out(void *state, int64_t first_row, int32_t n_rows, double *to) {
    memcpy(to, (const double *)state + first_row, (size_t)n_rows * sizeof *to);
}

static void short_cells(void) {
    n4m_stats_input_t input = models(x, x + 150, 150, WIDE);
    input.y_pred = (n4m_stats_array_t){x + 150, 8 * WIDE, 8, N4M_STATS_FLOAT64};
    check_both_passes("mae,r2", input);
    input.n_rows = 10;
    input.reference = n4m_stats_doubles(x + 5);
    check_both_passes("q2,relative_mae", input);

    const n4m_stats_fetcher_t fetcher = {copy_out, x};
    input = models(x, x + 10, 10, WIDE);
    input.y_true = (n4m_stats_array_t){&fetcher, 0, 0, N4M_STATS_FETCHED};
    check_both_passes("mae,r2", input);

    const n4m_stats_array_t members[] = {n4m_stats_doubles(x + 100), n4m_stats_doubles(x + 200)};
    input = in_groups(n4m_stats_pairs(x, NULL, 100), 15);
    input.forecasts = &(n4m_stats_forecast_t){2, members, NULL};
    input.n_forecasts = 1;
    check_both_passes("rmse", input);
}

int main(void) {
    x = numbers(ROOM);
    OK(n4m_context_create(&ctx));
    sums_beyond_the_moments();
    scales_from_training();
    long_cells();
    short_cells();
    int64_t cells, in_doubt;
    const char *kernel;
    OK(n4m_stats_get_first_pass_counts(ctx, &cells, &in_doubt));
    OK(n4m_stats_get_kernel(ctx, &kernel));
    CHECK(cells - in_doubt > 100 || strcmp(kernel, "portable") == 0);
    finish();
    free(x);
}
