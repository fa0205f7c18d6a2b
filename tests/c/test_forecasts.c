/* What only C can ask of forecasts: the defaults of a config, and members that are not floats. */
#include "check.h"

enum { ROWS = 1500, M = 3 };

static n4m_context_t *ctx;
static double y[ROWS], x[ROWS][M];
static n4m_stats_array_t views[M];
static n4m_stats_forecast_t forecast = {M, views, NULL};

static n4m_stats_input_t with_members(void) {
    n4m_stats_input_t input = n4m_stats_pairs(y, NULL, ROWS);
    for (int k = 0; k < M; k++)
        views[k] = (n4m_stats_array_t){&x[0][k], sizeof *x, 0, N4M_STATS_FLOAT64};
    input.forecasts = &forecast;
    input.n_forecasts = 1;
    return input;
}

/* Scoring, an accumulator and the published names must all follow the input. */
static void check_defaults(n4m_stats_input_t input, int32_t with, const char *names) {
    n4m_stats_config_t *config;
    n4m_stats_accumulator_t *sums, *empty;
    n4m_stats_result_t *usual, *named, *streamed;
    CHECK(strcmp(n4m_stats_default_metrics(with), names) == 0);
    OK(n4m_stats_config_create(ctx, &config));
    OK(n4m_stats_accumulator_create(ctx, config, &sums));
    OK(n4m_stats_accumulator_create(ctx, NULL, &empty));
    OK(n4m_stats_accumulator_update(ctx, sums, &input));
    OK(n4m_stats_accumulator_merge(ctx, sums, empty));
    OK(n4m_stats_accumulator_merge(ctx, empty, sums));
    OK(n4m_stats_accumulator_result(ctx, empty, &streamed));
    OK(n4m_stats_score(ctx, NULL, &input, &usual));
    OK(n4m_stats_config_set_metrics(ctx, config, names));
    OK(n4m_stats_score(ctx, config, &input, &named));
    CHECK(same_result(named, usual) && same_result(named, streamed));
    for (int i = 0; n4m_stats_result_field(named, i); i++)
        CHECK(strcmp(n4m_stats_result_field(named, i), n4m_stats_result_field(usual, i)) == 0);
    n4m_stats_result_destroy(usual);
    n4m_stats_result_destroy(named);
    n4m_stats_result_destroy(streamed);
    n4m_stats_accumulator_destroy(sums);
    n4m_stats_accumulator_destroy(empty);
    n4m_stats_config_destroy(config);
}

static void test_defaults(void) {
    static const double levels[M] = {0.9, 0.1, 0.4};
    n4m_stats_input_t bounds = n4m_stats_pairs(y, y, ROWS);
    check_defaults(bounds, 0, "rmse,mae,r2");
    bounds.y_upper = bounds.y_pred;
    check_defaults(bounds, N4M_STATS_WITH_UPPER, "coverage,width");
    check_defaults(n4m_stats_pairs(NULL, y, ROWS), N4M_STATS_WITH_NO_TRUTH, "mean");
    check_defaults(with_members(), n4m_stats_forecast_with(M, NULL), "crps");
    forecast.levels = levels;
    check_defaults(with_members(), n4m_stats_forecast_with(M, levels), "wis");
    forecast.levels = NULL;
}

static void fetch_second(void *state, int64_t first_row, int32_t n_rows, double *to) {
    for (int i = 0; i < n_rows; i++) to[i] = x[first_row + i][1];
    (void)state;
}

static void test_other_dtypes(void) {
    static int64_t integers[ROWS];
    const n4m_stats_fetcher_t fetcher = {fetch_second, NULL};
    n4m_stats_result_t *plain, *mixed;
    for (int i = 0; i < ROWS; i++) x[i][2] = (double)(integers[i] = i % 3);
    const n4m_stats_input_t input = with_members();
    for (int i = 0; i < 2; i++) {
        with_members();
        OK((i ? n4m_stats_calibration : n4m_stats_score)(ctx, NULL, &input, &plain));
        views[1] = (n4m_stats_array_t){&fetcher, 0, 0, N4M_STATS_FETCHED};
        views[2] = (n4m_stats_array_t){integers, 8, 0, N4M_STATS_INT64};
        OK((i ? n4m_stats_calibration : n4m_stats_score)(ctx, NULL, &input, &mixed));
        CHECK(same_result(plain, mixed));
        n4m_stats_result_destroy(plain);
        n4m_stats_result_destroy(mixed);
    }
    integers[1100] = INT64_MAX;
    REFUSED(n4m_stats_score(ctx, NULL, &input, &mixed), DTYPE_MISMATCH, "row 1100, member 2;");
}

static void test_refusals(void) {
    n4m_stats_result_t *result;
    n4m_stats_input_t input = with_members();
    input.n_forecasts = 2;
    REFUSED(n4m_stats_score(ctx, NULL, &input, &result), SHAPE_MISMATCH, "n_forecasts is 2");
    input = with_members();
    input.y_upper = input.y_true;
    REFUSED(n4m_stats_score(ctx, NULL, &input, &result), INVALID_ARGUMENT, "cannot be combined");
    input = with_members();
    input.y_true.data = NULL;
    REFUSED(n4m_stats_score(ctx, NULL, &input, &result), INVALID_ARGUMENT, "y_true is needed");
    input = with_members();
    forecast.n_members = 0;
    REFUSED(n4m_stats_score(ctx, NULL, &input, &result), SHAPE_MISMATCH, "has 0 members");
    input = n4m_stats_pairs(y, y, ROWS);
    REFUSED(n4m_stats_calibration(ctx, NULL, &input, &result), INVALID_ARGUMENT, "quantiles");
}

int main(void) {
    fill(y, ROWS);
    for (int i = 0; i < ROWS; i++) fill(x[i], M);
    OK(n4m_context_create(&ctx));
    test_defaults();
    test_other_dtypes();
    test_refusals();
    n4m_context_destroy(ctx);
    return 0;
}
