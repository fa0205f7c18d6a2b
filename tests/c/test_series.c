/* Means over series, and the histories that scale their errors. */
#include "asking.h"

#define DAY 86400.0

static const double zeros[64];
static n4m_stats_series_t series;

/* Four series of two rows, with mean absolute errors 1, 3, 8 and 6, in two means. */
static n4m_stats_input_t four_series(const double *errors) {
    static const double usual[] = {1, 1, 2, 4, 8, 8, 5, 7};
    static const int32_t groups[] = {0, 0, 1, 1, 2, 2, 3, 3}, means[] = {0, 0, 1, 1, -1, 1};
    n4m_stats_input_t input = n4m_stats_pairs(zeros, errors ? errors : usual, 8);
    series = n4m_stats_series();
    series.means = means;
    series.n_means = 2;
    input.groups = groups;
    input.n_groups = 6; /* the last two have no rows */
    input.series = &series;
    return input;
}

static void a_score_is_the_mean_of_its_series(void) {
    n4m_stats_input_t input = four_series(NULL);
    ask_for("mae,max_error,afe", N4M_STATS_NAN_RAISE);
    input.y_true = n4m_stats_doubles((const double[]){0, 0, 0, 0, 0, 0, 10, 14});
    OK(score(input));
    CHECK(value("mae", 0) == 2 && value("mae", 1) == 7 && value("max_error", 0) == 2.5);
    CHECK(value("n", 0) == 4 && value("n_series", 1) == 2 && value("n_ratio", 1) == 2);
    CHECK(isnan(value("afe", 1)) && !n4m_stats_result_values(result, "n_series_omitted"));
    ask_for("mae,afe", N4M_STATS_NAN_OMIT);
    OK(score(input));
    CHECK(value("mae", 1) == 6 && value("n_series_omitted", 1) == 1 && value("n_omitted", 1) == 2);
    CHECK(isnan(value("mae", 0)) && value("n_series", 0) == 0);

    input = four_series(NULL);
    input.weights = n4m_stats_doubles((const double[]){3, 3, 1, 1, 1, 1, 1, 1});
    ask_for("mae", N4M_STATS_NAN_RAISE);
    OK(score(input));
    CHECK(value("mae", 0) == 1.5 && value("mae", 1) == 7);

    n4m_stats_accumulator_t *sums;
    OK(n4m_stats_accumulator_create(ctx, config, &sums));
    n4m_stats_result_t *whole = taken();
    REFUSED(n4m_stats_accumulator_result_like(ctx, sums, &input, fresh()), INVALID_ARGUMENT,
            "no rows");
    OK(n4m_stats_accumulator_update(ctx, sums, &input));
    OK(n4m_stats_accumulator_result_like(ctx, sums, &input, fresh()));
    check_same_as(whole);
    input.n_groups = 5;
    REFUSED(n4m_stats_accumulator_result_like(ctx, sums, &input, fresh()), SHAPE_MISMATCH,
            "other groups");
    input.n_columns = 2;
    REFUSED(n4m_stats_accumulator_result_like(ctx, sums, &input, fresh()), SHAPE_MISMATCH,
            "or columns");
    input.n_columns = 0;
    REFUSED(n4m_stats_accumulator_result_like(ctx, sums, &input, fresh()), SHAPE_MISMATCH,
            "a column");
    n4m_stats_accumulator_destroy(sums);
}

static void a_score_that_is_not_finite_decides_its_mean(void) {
    const double huge = 0x1.8p1023;
    n4m_stats_input_t input =
        four_series((const double[]){huge, huge, huge, huge, huge, huge, -huge, -huge});
    input.y_true =
        n4m_stats_doubles((const double[]){-huge, -huge, -huge, -huge, -huge, -huge, huge, huge});
    ask_for("bias", N4M_STATS_NAN_RAISE);
    OK(bootstrap(input, resamples(99)));
    CHECK(value("bias", 0) == INFINITY && isnan(value("bias", 1)));
    CHECK(isnan(value("bias_low", 0)) && isnan(value("bias_se", 1)));
}

static void each_target_keeps_its_own_series(void) {
    const double p[] = {1, 1, 2, 4, 8, 8, 5, 7, NAN, NAN, 2, 4, 8, 8, 5, 7, 1, 1, 2, 4, 8, 8, 5, 7};
    n4m_stats_input_t input = four_series(p);
    input.n_columns = 3;
    input.y_pred.column_stride = 64;
    ask_for("mae", N4M_STATS_NAN_OMIT);
    OK(score(input));
    CHECK(value("mae", 0) == 3 && value("mae", 1) == 3 && value("n_omitted", 2) == 2);
    input.y_true.column_stride = 64;
    OK(score(input));
    CHECK(value("mae", 0) == 2 && value("mae", 1) == 3 && value("mae", 2) == 2);
    input.y_true.column_stride = 0;
    input.n_targets = 3;
    input.targets = (const int32_t[]){2, 2, 0};
    OK(score(input));
    CHECK(value("mae", 0) == 3 && value("mae", 1) == 3 && value("mae", 2) == 2);

    n4m_stats_resampling_t resampling = resamples(99);
    input.n_targets = 2;
    input.targets = (const int32_t[]){1, 1, 0};
    resampling.baselines = (const int64_t[]){2, 1};
    OK(bootstrap(input, resampling));
    CHECK(value("mae_diff", 0) == 0 && isnan(value("mae_p", 1)) && isnan(value("mae_p", 2)));
}

/* With one row in each series, drawing series is drawing rows. */
static void whole_series_are_drawn(void) {
    enum { N = 40 };
    int32_t groups[N], means[N] = {0}, units[N];
    double *p = numbers(2 * N);
    for (int i = 0; i < N; i++) groups[i] = i, units[i] = i / 2;
    n4m_stats_input_t rows = models(zeros, p, N, 2), input = rows;
    series = n4m_stats_series();
    series.means = means;
    series.n_means = 1;
    input.series = &series;
    input.groups = groups;
    input.n_groups = N;
    n4m_stats_resampling_t resampling = resamples(99), clustered;
    resampling.baseline = 1;
    clustered = resampling;
    clustered.clusters = units;
    ask_for("bias", N4M_STATS_NAN_RAISE);
    for (int way = 0; way < 3; way++) {
        OK(bootstrap(rows, way ? clustered : resampling));
        const double low = value("bias_low", 0), p_value = value("bias_p", 0);
        series.units = way == 1 ? units : NULL;
        OK(bootstrap(input, way == 2 ? clustered : resampling));
        CHECK(value("bias_low", 0) == low && value("bias_p", 0) == p_value);
        CHECK(value("n_units", 0) == (way ? N / 2 : N));
    }
    input.groups = NULL;
    REFUSED(bootstrap(input, clustered), INVALID_ARGUMENT, "changes within a series at row 2");
    units[1] = N4M_STATS_UNLABELLED;
    REFUSED(bootstrap(input, clustered), INVALID_ARGUMENT, "cluster is missing at row 1");
    free(p);
}

static void a_ranking_counts_wins(void) {
    const double p[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 0, 0, 2, 2};
    n4m_stats_input_t input = four_series(p);
    input.n_columns = 2;
    input.y_pred.column_stride = 64;
    ask_for("mae", N4M_STATS_NAN_RAISE);
    OK(rank(input, resamples(99)));
    CHECK(value("win_rate", 0) == 0.75 && value("win_rate", 1) == 0.25 && value("rank", 1) == 2);
    CHECK(value("win_rate", 2) == 0.5 && value("win_rate", 3) == 0.5 && value("rank", 3) == 1);

    input.y_true = input.y_pred;
    input.y_true.column_stride = 0;
    ask_for("gmfe", N4M_STATS_NAN_RAISE); /* which the predictions of 0 do not have */
    OK(rank(input, resamples(99)));
    CHECK(value("win_rate", 2) == 1 && value("win_rate", 3) == 0 && isnan(value("rank", 3)));
}

static void impossible_series_are_refused(void) {
    n4m_stats_input_t input = four_series(NULL);
    ask_for("mae", N4M_STATS_NAN_RAISE);
    series.struct_size = 8;
    REFUSED(score(input), ABI_MISMATCH, "n4m_stats_series");
    input = four_series(NULL);
    for (series.n_means = 0; series.n_means <= 7; series.n_means += 7)
        REFUSED(score(input), SHAPE_MISMATCH, "n_means must be");
    series.n_means = 1;
    REFUSED(score(input), INVALID_ARGUMENT, "means[2] is 1");
    input = four_series(NULL);
    series.histories = (const int32_t[]){0, -2, 0, 0, 0, 0};
    REFUSED(score(input), INVALID_ARGUMENT, "histories[1] is -2");
    input = four_series(NULL);
    input.n_columns = 2;
    input.weights = (n4m_stats_array_t){zeros, 8, 64, N4M_STATS_FLOAT64};
    REFUSED(score(input), INVALID_ARGUMENT, "weights must be one column");
    input = four_series((const double[]){1, 1, NAN, 1, 1, 1, 1, 1});
    REFUSED(score(input), INVALID_ARGUMENT, "y_pred is missing at row 2");
    input.n_rows = 0;
    REFUSED(score(input), INVALID_ARGUMENT, "no rows");
    REFUSED(bootstrap(input, resamples(99)), INVALID_ARGUMENT, "no rows");
    input.n_groups = 0;
    REFUSED(score(input), SHAPE_MISMATCH, "n_groups");
}

/* An error of 12, after a history with these times. */
static n4m_stats_input_t after(const double *history, const double *times, int64_t n) {
    static const double errors[] = {12, 12, 12, 12};
    n4m_stats_input_t input = n4m_stats_pairs(zeros, errors, 1);
    series = n4m_stats_series();
    series.train_times = times;
    input.series = &series;
    input.y_train = n4m_stats_doubles(history);
    input.n_train = n;
    return input;
}

static void times_put_a_history_in_order(void) {
    const double history[] = {6, 0, 2, 12}, times[] = {2, 0, 1, 3};
    n4m_stats_input_t input = after(history, times, 4);
    ask_for("mase", N4M_STATS_NAN_RAISE);
    OK(score(input));
    CHECK(value("mase", 0) == 3);
    series.keeps_order = 1;
    REFUSED(score(input), INVALID_ARGUMENT, "goes back in time at row 1");
    REFUSED(score(after(history, (const double[]){2, 0, 1, 2}, 4)), INVALID_ARGUMENT,
            "repeats a time");
    REFUSED(score(after(history, (const double[]){2, NAN, 1, 3}, 4)), INVALID_ARGUMENT,
            "has no time at row 1");
    REFUSED(score(after((const double[]){6, 0, INFINITY, 12}, times, 4)), INVALID_ARGUMENT,
            "y_train is infinite at row 2");
}

static void a_season_allows_no_gap_but_a_weekend(void) {
    const double history[] = {0, 1, 2, 3, 4};
    double days[] = {0, DAY, 4 * DAY, 5 * DAY, 6 * DAY}; /* from a Thursday */
    const n4m_stats_input_t input = after(history, days, 5);
    ask_for("mase", N4M_STATS_NAN_RAISE);
    OK(score(input));
    CHECK(value("mase", 0) == 12);
    OK(n4m_stats_config_set_season(ctx, config, 2));
    REFUSED(score(input), INVALID_ARGUMENT, "gap in time at row 2");
    series.times_are_dates = 1;
    for (int zone = 0; zone < 2; zone++) {
        OK(score(input));
        CHECK(value("mase", 0) == 6);
        for (int i = 0; i < 5; i++) days[i] -= DAY / 8; /* midnight, further east */
    }
    days[4] += DAY;
    REFUSED(score(input), INVALID_ARGUMENT, "gap in time at row 4");
    days[4] = 1e300;
    REFUSED(score(input), INVALID_ARGUMENT, "gap in time at row 4");
    OK(score(after(history, history, 5)));
    CHECK(value("mase", 0) == 6);
}

static void a_series_sees_its_history_up_to_its_cutoff(void) {
    const double history[] = {0, 2, 6, 12, 5, 17}, times[] = {0, 1, 2, 3, 0, 1};
    n4m_stats_input_t input = after(history, times, 6);
    input.n_rows = input.n_groups = 4;
    input.groups = (const int32_t[]){0, 1, 2, 3};
    input.train_groups = (const int32_t[]){0, 0, 0, 0, 1, 1};
    series.n_histories = 3;
    series.histories = (const int32_t[]){1, 0, 0, -1};
    series.cutoffs = (const double[]){9, 3, 1.5, NAN};
    ask_for("mase", N4M_STATS_NAN_RAISE);
    OK(score(input));
    CHECK(value("mase", 0) == 1 && value("mase", 1) == 3 && value("mase", 2) == 6);
    CHECK(isnan(value("mase", 3)));
    series.histories = (const int32_t[]){2, -1, -1, -1};
    OK(score(input));
    CHECK(isnan(value("mase", 0)));
    series.histories = (const int32_t[]){-1, -1, -1, -1};
    OK(score(input));
    CHECK(isnan(value("mase", 0)));

    series.histories = (const int32_t[]){0, 0, 0, 0};
    REFUSED(score(input), INVALID_ARGUMENT, "cutoff is missing");
    series.histories = NULL;
    REFUSED(score(input), INVALID_ARGUMENT, "cutoff is missing");
    series.keeps_order = 1;
    REFUSED(score(input), INVALID_ARGUMENT, "cutoff needs time");
    series.train_times = NULL;
    REFUSED(score(input), INVALID_ARGUMENT, "cutoff needs time");
    input.y_train.data = NULL;
    ask_for("mae", N4M_STATS_NAN_RAISE);
    OK(score(input));
    CHECK(value("mae", 3) == 12);
}

/* So many rows that threads share the histories. */
static void threads_name_the_first_fault_of_the_histories(void) {
    enum { N = 140000 };
    static double history[N], times[N];
    static int32_t codes[N];
    for (int i = 0; i < N; i++) times[i] = i, codes[i] = i / (N / 4);
    n4m_stats_input_t input = after(history, times, N);
    input.n_rows = input.n_groups = 4;
    input.groups = (const int32_t[]){0, 1, 2, 3};
    input.train_groups = codes;
    ask_for("mase", N4M_STATS_NAN_RAISE);
    times[N - 1] = times[N - 2];
    REFUSED(score(input), INVALID_ARGUMENT, "repeats a time of its series at row 139999");
    history[N / 4 - 1] = INFINITY;
    REFUSED(score(input), INVALID_ARGUMENT, "y_train is infinite at row 34999");
}

int main(void) {
    OK(n4m_context_create(&ctx));
    a_score_is_the_mean_of_its_series();
    a_score_that_is_not_finite_decides_its_mean();
    each_target_keeps_its_own_series();
    whole_series_are_drawn();
    a_ranking_counts_wins();
    impossible_series_are_refused();
    times_put_a_history_in_order();
    a_season_allows_no_gap_but_a_weekend();
    a_series_sees_its_history_up_to_its_cutoff();
    threads_name_the_first_fault_of_the_histories();
    finish();
}
