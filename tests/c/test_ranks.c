/* Ranking models, drawing runs of times, and intervals at the edge of a metric's range. */
#include "asking.h"

enum { N = 64, MODELS = 4 };
static double y[N], p[MODELS * N], times[N];

/* The truth times each factor, which makes errors of about that size. */
static n4m_stats_input_t scaled_by(double a, double b, double c, double d) {
    const double factor[] = {a, b, c, d};
    for (int i = 0; i < MODELS * N; i++) p[i] = y[i % N] * factor[i / N];
    return models(y, p, N, MODELS);
}

static void check_ranks(double a, double b, double c, double d) {
    CHECK(value("rank", 0) == a && value("rank", 1) == b);
    CHECK(value("rank", 2) == c && value("rank", 3) == d);
}

static void each_metric_knows_what_is_better(void) {
    const struct {
        const char *metric;
        double rank[MODELS];
    } cases[] = {{"mae", {2, 3, 1, 4}},   {"r2", {2, 3, 1, 4}},  {"bias", {2, 3, 1, 4}},
                 {"slope", {3, 2, 1, 4}}, {"afe", {3, 2, 1, 4}}, {"median_ae", {2, 3, 1, 4}}};
    for (int i = 0; i < 6; i++) {
        const double *wanted = cases[i].rank;
        ask_for(cases[i].metric, N4M_STATS_NAN_RAISE);
        OK(rank(scaled_by(0.5, 1.75, 1.125, 0.0625), resamples(49)));
        check_ranks(wanted[0], wanted[1], wanted[2], wanted[3]);
        CHECK(value("p", 2) == 1 && value("could_be_best", 2) == 1 &&
              value("could_be_best", 3) == 0);
    }
}

static void equal_infinite_and_undefined_scores(void) {
    ask_for("mse", N4M_STATS_NAN_RAISE);
    OK(rank(scaled_by(2, 1e300, 2, 3), resamples(49)));
    check_ranks(1, 4, 1, 3);
    CHECK(value("p", 0) == 1 && value("p", 2) == 1 && value("p", 1) == (double)(1.0 / 50));
    ask_for("aic", N4M_STATS_NAN_RAISE);
    OK(rank(scaled_by(2, 1, 1, 3), resamples(49)));
    check_ranks(3, 1, 1, 4);
    CHECK(value("could_be_best", 0) == 0);
    OK(rank(scaled_by(2, 1, 1, 3), resamples(2)));
    CHECK(isnan(value("p", 0)) && value("could_be_best", 0) == 1);
    ask_for("gmfe", N4M_STATS_NAN_RAISE);
    OK(rank(scaled_by(2, -1, 4, 3), resamples(49)));
    CHECK(isnan(value("rank", 1)) && isnan(value("p", 1)) && value("could_be_best", 1) == 0);
    OK(rank(scaled_by(-1, -1, -1, -1), resamples(49)));
    CHECK(isnan(value("rank", 0)));
}

static void each_target_has_its_own_ranking(void) {
    n4m_stats_input_t input = scaled_by(2, 3, 4, 1.5);
    n4m_stats_resampling_t resampling = resamples(49);
    ask_for("mae", N4M_STATS_NAN_RAISE);
    input.n_targets = 2;
    input.targets = (const int32_t[]){0, 1, 0, 1};
    OK(rank(input, resampling));
    check_ranks(1, 2, 2, 1);
    resampling.baseline = 0;
    REFUSED(rank(input, resampling), INVALID_ARGUMENT, "no place in a ranking");
    REFUSED(bootstrap(input, resampling), INVALID_ARGUMENT, "each target by itself");
    input.weights = input.y_pred;
    REFUSED(rank(input, resamples(49)), INVALID_ARGUMENT, "with the same weights");
    input.y_true = input.y_pred;
    REFUSED(rank(input, resamples(49)), INVALID_ARGUMENT, "rank each target by itself");
    input = scaled_by(2, 3, 4, 1.5);
    input.y_train = input.y_pred;
    input.n_train = N;
    REFUSED(rank(input, resamples(49)), INVALID_ARGUMENT, "rank each target by itself");
    input.n_rows = 0;
    REFUSED(rank(input, resamples(49)), INVALID_ARGUMENT, "no rows");
    input.n_rows = -1;
    REFUSED(rank(input, resamples(49)), SHAPE_MISMATCH, "-1 rows");
}

static void the_order_of_rows_with_times_does_not_show(const char *metric) {
    double *w = numbers(N);
    n4m_stats_input_t input = scaled_by(2, 3, 1, 1.5);
    n4m_stats_resampling_t resampling = resamples(49);
    for (int i = 0; i < N; i++) times[i] = i / 2, p[i] = y[i] + i;
    input.weights = n4m_stats_doubles(w);
    resampling.times = times;
    resampling.baseline = 1;
    ask_for(metric, N4M_STATS_NAN_RAISE);
    OK(bootstrap(input, resampling));
    CHECK(value("block", 0) > 1);
    n4m_stats_result_t *forward = taken();
    n4m_stats_array_t *arrays[] = {&input.y_true, &input.y_pred, &input.weights};
    for (int a = 0; a < 3; a++) {
        arrays[a]->data = (const double *)arrays[a]->data + N - 1;
        arrays[a]->row_stride = -8;
    }
    for (int i = 0; i < N; i++) times[i] = (N - 1 - i) / 2;
    OK(bootstrap(input, resampling));
    check_same_as(forward);
    free(w);
}

static void a_row_needs_a_finite_time(void) {
    const n4m_stats_input_t input = scaled_by(2, 3, 1, 1.5);
    n4m_stats_resampling_t resampling = resamples(49);
    for (int i = 0; i < N; i++) times[i] = i;
    resampling.times = times;
    resampling.block = 7;
    times[5] = INFINITY;
    ask_for("mae", N4M_STATS_NAN_RAISE);
    REFUSED(rank(input, resampling), INVALID_ARGUMENT, "time is infinite at row 5");
    times[5] = NAN;
    REFUSED(rank(input, resampling), INVALID_ARGUMENT, "time is missing at row 5");
    ask_for("mae", N4M_STATS_NAN_OMIT);
    OK(rank(input, resampling));
    CHECK(value("n_omitted", 0) == 1 && value("block", 0) == 7 && value("n_units", 0) == 9);
    for (int i = 0; i < N; i++) times[i] = NAN;
    resampling.block = 0;
    OK(rank(input, resampling));
    CHECK(value("n", 0) == 0 && value("block", 0) == 0 && isnan(value("rank", 0)));
}

static void an_interval_keeps_to_the_range_of_its_metric(void) {
    const n4m_stats_input_t input = scaled_by(1.5, 3, 1, -1);
    ask_for("within_2fold,smape,mae", N4M_STATS_NAN_RAISE);
    OK(bootstrap(input, resamples(99)));
    /* Clopper and Pearson: 1 - 0.025^(1 / 64) is 5.6%. */
    CHECK(value("within_2fold_high", 0) == 100 && floor(10 * value("within_2fold_low", 0)) == 943);
    CHECK(value("within_2fold_low", 1) == 0 && floor(10 * value("within_2fold_high", 1)) == 56);
    CHECK(isnan(value("within_2fold_low", 3)) && value("smape_high", 3) == 2);
    CHECK(value("mae_low", 2) == 0 && value("mae_high", 2) == 0);

    n4m_stats_resampling_t resampling = resamples(99);
    resampling.baseline = 0;
    ask_for("mse", N4M_STATS_NAN_RAISE);
    OK(bootstrap(scaled_by(1.5, 1e300, 1, 1.5), resampling));
    CHECK(value("mse_diff", 1) == INFINITY && value("mse_diff_high", 1) == INFINITY);
    CHECK(value("mse_diff_high", 2) < 0 && value("mse_diff_low", 3) == 0 && value("mse_p", 3) == 1);
}

static void a_model_without_a_score_is_compared_with_none(void) {
    const n4m_stats_input_t input = scaled_by(-1, 3, 2, 1.5);
    n4m_stats_resampling_t resampling = resamples(49);
    for (int i = 0; i < N; i++) times[i] = i;
    resampling.times = times;
    ask_for("gmfe", N4M_STATS_NAN_RAISE);
    OK(rank(input, resampling));
    CHECK(isnan(value("rank", 0)) && value("rank", 3) == 1);
    resampling.baseline = 1;
    OK(bootstrap(input, resampling));
    CHECK(isnan(value("gmfe_p", 0)) && isnan(value("gmfe_diff", 0)) && value("gmfe_p", 2) < 1);
}

static void each_of_many_models_has_its_own_k(void) {
    int64_t ks[20];
    int32_t clusters[N];
    n4m_stats_input_t input = scaled_by(1.5, 1, 1, 1);
    n4m_stats_resampling_t resampling = resamples(39);
    for (int j = 0; j < 20; j++) ks[j] = 20 - j;
    for (int i = 0; i < N; i++) times[i] = clusters[i] = i / 4;
    input.n_columns = 20;
    input.y_pred.column_stride = 0;
    input.ks = ks;
    resampling.times = times;
    resampling.clusters = clusters;
    ask_for("aic", N4M_STATS_NAN_RAISE);
    OK(rank(input, resampling));
    for (int j = 0; j < 20; j++) CHECK(value("rank", j) == 20 - j && value("n_units", j) == N / 4);
}

int main(void) {
    fill(y, N);
    OK(n4m_context_create(&ctx));
    each_metric_knows_what_is_better();
    equal_infinite_and_undefined_scores();
    each_target_has_its_own_ranking();
    the_order_of_rows_with_times_does_not_show("rmse");
    the_order_of_rows_with_times_does_not_show("median_ae");
    a_row_needs_a_finite_time();
    an_interval_keeps_to_the_range_of_its_metric();
    a_model_without_a_score_is_compared_with_none();
    each_of_many_models_has_its_own_k();
    finish();
}
