/* Quantiles and ensembles: defaults, layouts, calibration, resampling and refusals. */
#include "asking.h"

enum { ROWS = 1500, M = 3 };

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
    n4m_stats_config_t *own;
    n4m_stats_accumulator_t *sums, *empty;
    n4m_stats_result_t *usual, *named, *streamed;
    CHECK(strcmp(n4m_stats_default_metrics(with), names) == 0);
    OK(n4m_stats_config_create(ctx, &own));
    OK(n4m_stats_accumulator_create(ctx, own, &sums));
    OK(n4m_stats_accumulator_create(ctx, NULL, &empty));
    OK(n4m_stats_accumulator_update(ctx, sums, &input));
    OK(n4m_stats_accumulator_merge(ctx, sums, empty));
    OK(n4m_stats_accumulator_merge(ctx, empty, sums));
    static char bytes[N4M_STATS_ACCUMULATOR_MAX_BYTES];
    size_t size;
    OK(n4m_stats_accumulator_to_bytes(ctx, empty, bytes, sizeof bytes, &size));
    n4m_stats_accumulator_destroy(empty);
    OK(n4m_stats_accumulator_from_bytes(ctx, bytes, size, &empty));
    OK(n4m_stats_accumulator_result(ctx, empty, &streamed));
    OK(n4m_stats_score(ctx, NULL, &input, &usual));
    OK(n4m_stats_config_set_metrics(ctx, own, names));
    OK(n4m_stats_score(ctx, own, &input, &named));
    CHECK(same_result(named, usual) && same_result(named, streamed));
    for (int i = 0; n4m_stats_result_field(named, i); i++)
        CHECK(strcmp(n4m_stats_result_field(named, i), n4m_stats_result_field(usual, i)) == 0);
    n4m_stats_result_destroy(usual);
    n4m_stats_result_destroy(named);
    n4m_stats_result_destroy(streamed);
    n4m_stats_accumulator_destroy(sums);
    n4m_stats_accumulator_destroy(empty);
    n4m_stats_config_destroy(own);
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

/* Members as floats, out of alignment, and with unlike strides. */
static void test_layouts(const double *levels) {
    static float narrow[ROWS][M];
    static char shifted[sizeof x + 1];
    static double apart[ROWS];
    for (int i = 0; i < ROWS; i++)
        for (int k = 0; k < M; k++)
            apart[i] = x[i][k] = narrow[i][k] = (float)((i * 37 + k * 501) % 2048) / 512;
    memcpy(shifted + 1, x, sizeof x);
    forecast.levels = levels;
    ask_for(levels ? "wis,mae" : "crps,spread,mae", N4M_STATS_NAN_RAISE);
    for (int way = 0; way < 4; way++) {
        const n4m_stats_input_t input = with_members();
        OK(score(input));
        n4m_stats_result_t *plain = taken();
        for (int k = 0; k < M; k++) {
            if (way == 0)
                views[k] = (n4m_stats_array_t){&narrow[0][k], sizeof *narrow, 0, N4M_STATS_FLOAT32};
            if (way == 1) views[k].data = shifted + 1 + 8 * k;
        }
        if (way == 2) views[M - 1] = n4m_stats_doubles(apart);
        if (way == 3) views[M - 1].column_stride = 8;
        OK(score(input));
        check_same_as(plain);
    }
    forecast.levels = NULL;
}

static void test_refusals(void) {
    n4m_stats_input_t input = with_members();
    input.n_forecasts = 2;
    REFUSED(n4m_stats_score(ctx, NULL, &input, fresh()), SHAPE_MISMATCH, "n_forecasts is 2");
    input = with_members();
    input.y_upper = input.y_true;
    REFUSED(n4m_stats_score(ctx, NULL, &input, fresh()), INVALID_ARGUMENT, "cannot be combined");
    input = with_members();
    input.y_true.data = NULL;
    REFUSED(n4m_stats_score(ctx, NULL, &input, fresh()), INVALID_ARGUMENT, "y_true is needed");
    input = with_members();
    forecast.n_members = 0;
    REFUSED(n4m_stats_score(ctx, NULL, &input, fresh()), SHAPE_MISMATCH, "has 0 members");
    input = n4m_stats_pairs(y, y, ROWS);
    REFUSED(n4m_stats_calibration(ctx, NULL, &input, fresh()), INVALID_ARGUMENT, "quantiles");
}

/* Two forecasts of the same four rows: of three members, and of the first two of those. */
static n4m_stats_input_t two_forecasts(const double *levels, const double *second_levels) {
    static const double truth[] = {0, 1.5, 2, 9}, members[] = {3, 1, 2};
    static n4m_stats_array_t constants[M];
    static n4m_stats_forecast_t two[2];
    for (int k = 0; k < M; k++)
        constants[k] = (n4m_stats_array_t){members + k, 0, 0, N4M_STATS_CONSTANT};
    two[0] = (n4m_stats_forecast_t){M, constants, levels};
    two[1] = (n4m_stats_forecast_t){2, constants, second_levels};
    n4m_stats_input_t input = n4m_stats_pairs(truth, NULL, 4);
    input.forecasts = two;
    input.n_columns = input.n_forecasts = 2;
    return input;
}

static void test_calibration(void) {
    n4m_stats_input_t input = two_forecasts((const double[]){0.9, 0.1, 0.5}, NULL);
    ask_for("mae", N4M_STATS_NAN_RAISE);
    OK(calibrate(input));
    CHECK(value("level", 0) == (double)0.1 && value("share", 0) == 0.25 &&
          value("share", 1) == 0.75);
    CHECK(value("level", 3) == (double)(1.0 / 3) && value("share", 4) == 0.75);
    CHECK(isnan(value("level", 5)) && isnan(value("share", 5)));
    input.weights = n4m_stats_doubles((const double[]){4, 2, 1, 1});
    OK(calibrate(input));
    CHECK(value("share", 0) == 0.5 && value("share", 2) == 0.875 && value("share", 3) == 0.5);
    input.y_true = n4m_stats_doubles((const double[]){0, NAN, 2, 9});
    REFUSED(calibrate(input), INVALID_ARGUMENT, "y_true is missing at row 1");
    ask_for("mae", N4M_STATS_NAN_OMIT);
    OK(calibrate(input));
    CHECK(value("n", 0) == 3 && value("n_omitted", 3) == 1);
    input.n_rows = 0;
    REFUSED(calibrate(input), INVALID_ARGUMENT, "no rows");
    input.n_columns = 0;
    REFUSED(calibrate(input), SHAPE_MISMATCH, "a column");
}

static void test_levels(void) {
    const double fine[] = {0.95, 0.05, 0.5};
    ask_for("wis", N4M_STATS_NAN_RAISE);
    REFUSED(score(two_forecasts(fine, (const double[]){90, 0.1})), INVALID_ARGUMENT,
            "level 90 in column 1");
    REFUSED(score(two_forecasts(fine, (const double[]){-0.5, 0.1})), INVALID_ARGUMENT,
            "level -0.5");
    REFUSED(score(two_forecasts(fine, (const double[]){NAN, 0.1})), INVALID_ARGUMENT, "level NaN");
    REFUSED(score(two_forecasts(fine, (const double[]){0.1, 0.1})), INVALID_ARGUMENT,
            "two quantiles of level 0.1");
    ask_for("pinball(0.5)", N4M_STATS_NAN_RAISE);
    REFUSED(score(two_forecasts(fine, fine)), INVALID_ARGUMENT, "no quantile of level 0.5");
    ask_for("coverage(0.8)", N4M_STATS_NAN_RAISE);
    REFUSED(score(two_forecasts(fine, fine)), INVALID_ARGUMENT, "no quantile of level 0.1 ");
    ask_for("coverage(0.9),width(0.9)", N4M_STATS_NAN_RAISE);
    OK(score(two_forecasts(fine, fine)));
    CHECK(value("coverage(0.9)", 1) == 0.5 && value("width(0.9)", 0) == 2);
}

/* A forecast is compared with itself and with one of another size, by row and by time. */
static void test_resampling(const char *metrics, const double *levels) {
    const n4m_stats_forecast_t three[] = {
        {M, views, levels}, {M, views, levels}, {2, views, levels}};
    n4m_stats_input_t input = with_members();
    n4m_stats_resampling_t resampling = resamples(49);
    input.n_rows = 30;
    input.forecasts = three;
    input.n_columns = input.n_forecasts = 3;
    resampling.baseline = 0;
    ask_for(metrics, N4M_STATS_NAN_RAISE);
    OK(score(input));
    n4m_stats_result_t *scores = taken();
    const char *metric = n4m_stats_result_field(scores, 2);
    const double *plain = n4m_stats_result_values(scores, metric);
    char diff[40], p[40];
    sprintf(diff, "%s_diff", metric);
    sprintf(p, "%s_p", metric);
    for (int by_time = 0; by_time < 2; by_time++) {
        resampling.times = by_time ? y : NULL;
        OK(bootstrap(input, resampling));
        CHECK(value(metric, 2) == plain[2] && value(diff, 2) == (double)(plain[2] - plain[0]));
        CHECK(value(diff, 1) == 0 && value(p, 1) == 1);
    }
    n4m_stats_result_destroy(scores);
}

static void test_sizes_without_a_common_divisor(void) {
    static n4m_stats_array_t many[2503];
    const n4m_stats_forecast_t primes[] = {
        {2503, many, NULL}, {2477, many, NULL}, {2473, many, NULL}};
    for (int k = 0; k < 2503; k++) many[k] = n4m_stats_doubles(y + 1);
    n4m_stats_input_t input = n4m_stats_pairs(y, NULL, 1);
    n4m_stats_resampling_t resampling = resamples(49);
    input.forecasts = primes;
    input.n_columns = input.n_forecasts = 3;
    ask_for("crps", N4M_STATS_NAN_RAISE);
    OK(score(input));
    CHECK(value("crps", 0) == fabs(y[1] - y[0]) && value("crps", 2) == value("crps", 0));
    resampling.baseline = 0;
    REFUSED(bootstrap(input, resampling), INVALID_ARGUMENT, "too many sizes");
}

static void test_a_faulty_member_is_named(void) {
    const double infinite[] = {INFINITY}, missing[] = {NAN};
    const n4m_stats_array_t bad[] = {n4m_stats_doubles(infinite), n4m_stats_doubles(missing),
                                     n4m_stats_doubles(y)};
    const n4m_stats_forecast_t two[] = {{1, bad + 2, NULL}, {3, bad, NULL}};
    n4m_stats_input_t input = n4m_stats_pairs(y, NULL, 1);
    input.forecasts = two;
    input.n_columns = input.n_forecasts = 2;
    ask_for("crps", N4M_STATS_NAN_RAISE);
    REFUSED(score(input), INVALID_ARGUMENT, "at row 0, column 1, member ");
}

static void test_open_bounds(void) {
    n4m_stats_input_t input =
        n4m_stats_pairs((const double[]){1, 5}, (const double[]){-INFINITY, 0}, 2);
    input.y_upper = n4m_stats_doubles((const double[]){INFINITY, 4});
    ask_for("coverage,width,interval_score(0.5)", N4M_STATS_NAN_RAISE);
    OK(score(input));
    CHECK(value("coverage", 0) == 0.5 && value("width", 0) == INFINITY);
    CHECK(value("interval_score(0.5)", 0) == INFINITY);
    input.y_upper = (n4m_stats_array_t){(const int64_t[]){INT64_MAX, 4}, 8, 0, N4M_STATS_INT64};
    REFUSED(score(input), DTYPE_MISMATCH, "y_upper has an integer");
}

int main(void) {
    fill(y, ROWS);
    for (int i = 0; i < ROWS; i++) fill(x[i], M);
    OK(n4m_context_create(&ctx));
    test_defaults();
    test_other_dtypes();
    test_layouts(NULL);
    test_layouts((const double[]){0.25, 0.5, 0.75});
    test_refusals();
    test_calibration();
    test_levels();
    test_resampling("crps,spread_skill,rmse", NULL);
    test_resampling("crps(fair),median_ae", NULL);
    test_resampling("wis,wql,mae", (const double[]){0.5, 0.25, 0.75});
    test_sizes_without_a_common_divisor();
    test_a_faulty_member_is_named();
    test_open_bounds();
    finish();
}
