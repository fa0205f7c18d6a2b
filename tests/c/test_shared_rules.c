/* The rules that every language takes from the core, so that none restates them. */
#include "asking.h"

static void predictions_of_one_truth_share_their_rows(void) {
    const double y[] = {1, 2, 3}, a[] = {2, 3, 13}, b[] = {2, 3, NAN};
    const n4m_stats_array_t views[] = {n4m_stats_doubles(a), n4m_stats_doubles(a),
                                       n4m_stats_doubles(b)};
    const n4m_stats_array_t truth = n4m_stats_doubles(y), truths[] = {truth, truth, truth};
    n4m_stats_input_t input = n4m_stats_pairs(y, NULL, 3);
    input.n_columns = 3;
    input.predictions = views;
    ask_for("mae", N4M_STATS_NAN_OMIT);
    OK(score(input));
    CHECK(value("mae", 0) == 1 && value("mae", 1) == 1 && value("n_omitted", 0) == 1);

    input.truths = truths;
    OK(score(input));
    CHECK(value("mae", 0) == 4 && value("mae", 1) == 4 && value("mae", 2) == 1);
    input.n_targets = 2;
    input.targets = (const int32_t[]){1, 0, 1};
    OK(score(input));
    CHECK(value("mae", 0) == 1 && value("mae", 1) == 4 && value("mae", 2) == 1);
    input.n_targets = 1;
    REFUSED(score(input), INVALID_ARGUMENT, "targets must run");
    input.n_targets = 3;
    input.targets = (const int32_t[]){0, 1, 2};
    OK(score(input));
    CHECK(value("mae", 0) == 4);
    ask_for("mae", N4M_STATS_NAN_OMIT_ROW);
    OK(score(input));
    CHECK(value("mae", 0) == 1 && value("mae", 1) == 1);
}

static void each_column_may_have_its_own_k(void) {
    const double y[] = {1, 2, 3, 4, 5}, p[] = {2, 3, 4, 5, 6};
    n4m_stats_input_t input = n4m_stats_pairs(y, p, 5);
    input.n_columns = 2;
    input.ks = (const int64_t[]){1, 3};
    ask_for("r2_adjusted", N4M_STATS_NAN_RAISE);
    OK(score(input));
    CHECK(value("r2_adjusted", 0) == 0.5 && value("r2_adjusted", 1) == 0);

    n4m_stats_accumulator_t *sums;
    OK(n4m_stats_accumulator_create(ctx, config, &sums));
    OK(n4m_stats_accumulator_update(ctx, sums, &input));
    OK(n4m_stats_accumulator_result_like(ctx, sums, &input, fresh()));
    CHECK(value("r2_adjusted", 0) == 0.5 && value("r2_adjusted", 1) == 0);
    n4m_stats_accumulator_destroy(sums);

    n4m_stats_resampling_t resampling = n4m_stats_resampling();
    resampling.baseline = 0;
    REFUSED(bootstrap(input, resampling), INVALID_ARGUMENT, "one k");
    input.ks = (const int64_t[]){1, -3};
    REFUSED(score(input), INVALID_ARGUMENT, "k is -3");
}

enum { ROWS = 30 };

static void each_target_is_compared_as_if_alone(void) {
    double *x = numbers(6 * ROWS);
    n4m_stats_array_t truths[4], predictions[4];
    const int32_t targets[] = {0, 1, 1, 0};
    for (int j = 0; j < 4; j++) {
        truths[j] = n4m_stats_doubles(x + targets[j] * ROWS);
        predictions[j] = n4m_stats_doubles(x + (2 + j) * ROWS);
    }
    n4m_stats_input_t input = n4m_stats_pairs(x + ROWS, NULL, ROWS);
    n4m_stats_resampling_t resampling = n4m_stats_resampling();
    input.n_columns = 2;
    input.predictions = predictions + 1;
    resampling.n_resamples = 99;
    resampling.baseline = 1;
    ask_for("mae", N4M_STATS_NAN_RAISE);
    OK(bootstrap(input, resampling));
    const double p = value("mae_p", 0), low = value("mae_diff_low", 0);

    input.n_columns = 4;
    input.truths = truths;
    input.predictions = predictions;
    resampling.baselines = (const int64_t[]){0, 2};
    REFUSED(bootstrap(input, resampling), INVALID_ARGUMENT, "needs targets");
    input.n_targets = 2;
    input.targets = targets;
    OK(bootstrap(input, resampling));
    CHECK(value("mae_p", 1) == p && value("mae_diff_low", 1) == low && isnan(value("mae_p", 0)));

    const n4m_stats_field_t *field = n4m_stats_result_about(result, 10);
    CHECK(!strcmp(field->name, "mae_diff_low") && !strcmp(field->role, "low"));
    CHECK(!strcmp(field->metric, "mae") && !strcmp(field->estimate, "mae_diff"));
    CHECK(field->place == 6 && n4m_stats_result_about(result, 3)->place == -1);
    resampling.baselines = (const int64_t[]){1, 2};
    REFUSED(bootstrap(input, resampling), INVALID_ARGUMENT, "another target");
    free(x);
}

static void an_unlabelled_row_is_missing(void) {
    const double y[] = {1, 2, 3}, p[] = {2, 12, 4};
    const n4m_stats_input_t input = n4m_stats_pairs(y, p, 3);
    n4m_stats_resampling_t resampling = n4m_stats_resampling();
    resampling.clusters = (const int32_t[]){-1, N4M_STATS_UNLABELLED, 7};
    ask_for("mae", N4M_STATS_NAN_RAISE);
    REFUSED(bootstrap(input, resampling), INVALID_ARGUMENT, "cluster is missing at row 1");
    ask_for("mae", N4M_STATS_NAN_OMIT);
    OK(bootstrap(input, resampling));
    CHECK(value("mae", 0) == 1 && value("n_omitted", 0) == 1 && value("n_units", 0) == 2);
}

static void a_failed_point_spoils_its_own_group(void) {
    const double y[] = {1, 2, 4, 1, 2, 1, INFINITY, -1, -3, 1, 2};
    const double p[] = {1, INFINITY, 3, 2, 3, 1, 2, -1, -INFINITY, NAN, 2};
    const int32_t groups[] = {0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4};
    ask_for("mae,r2,bias,pbias,pearson_r,within_2fold", N4M_STATS_NAN_RAISE);
    OK(n4m_fit_score(ctx, config, y, p, 11, groups, 5, fresh()));
    CHECK(value("mae", 0) == INFINITY && value("r2", 0) == -INFINITY && value("n", 0) == 3);
    CHECK(value("bias", 0) == INFINITY && isnan(value("pearson_r", 0)));
    CHECK(value("within_2fold", 0) == 100 && value("n_ratio", 0) == 2 && value("mae", 1) == 1);
    CHECK(value("mae", 2) == INFINITY && value("bias", 2) == -INFINITY && isnan(value("r2", 2)));
    CHECK(value("bias", 3) == -INFINITY && value("pbias", 3) == INFINITY && isnan(value("mae", 4)));
    OK(n4m_fit_score(ctx, config, NULL, (const double[]){INFINITY, -INFINITY}, 2, NULL, 0,
                     fresh()));
    CHECK(value("mae", 0) == INFINITY && isnan(value("bias", 0)));
    OK(n4m_fit_score(ctx, config, NULL, y, 3, NULL, 0, fresh()));
    CHECK(value("mae", 0) == (double)(7.0 / 3));

    double criteria[3];
    OK(n4m_fit_criteria(ctx, 100, 1, 3, criteria));
    CHECK(criteria[0] == 106 && isnan(criteria[1]) && criteria[2] == 100);
    OK(n4m_fit_criteria(ctx, 100, 10, 3, criteria));
    CHECK(criteria[1] == 110);
}

static void copy_out(void *state, int64_t first_row, int32_t n_rows, double *to) {
    memcpy(to, (const double *)state + first_row, (size_t)n_rows * sizeof *to);
}

static void integers_and_fetched_numbers_score_as_doubles(void) {
    enum { N = 2500 };
    static int64_t wide[N];
    static int32_t narrow[N], groups[N];
    static double y[N], p[N];
    for (int i = 0; i < N; i++) {
        y[i] = (double)(wide[i] = (i * 7919 % 1000 - 300) * (INT64_C(1) << (i % 50)));
        p[i] = narrow[i] = i * 31 % 977 - 400;
        groups[i] = i % 100;
    }
    const n4m_stats_fetcher_t fetcher = {copy_out, y};
    n4m_stats_input_t input = n4m_stats_pairs(y, p, N);
    for (int round = 0; round < 4; round++) {
        n4m_stats_result_t *expected;
        ask_for(round % 2 ? "all" : "rmse", N4M_STATS_NAN_RAISE);
        input = n4m_stats_pairs(y, p, N);
        input.groups = round / 2 ? groups : NULL;
        input.n_groups = 100;
        OK(n4m_stats_score(ctx, config, &input, &expected));
        input.y_true = (n4m_stats_array_t){&fetcher, 0, 0, N4M_STATS_FETCHED};
        input.y_pred = (n4m_stats_array_t){narrow, 4, 0, N4M_STATS_INT32};
        OK(score(input));
        CHECK(same_result(result, expected));
        input.y_true = (n4m_stats_array_t){wide, 8, 0, N4M_STATS_INT64};
        OK(score(input));
        CHECK(same_result(result, expected));
        n4m_stats_result_destroy(expected);
    }
    const int64_t too_fine[] = {(INT64_C(1) << 53) + 1, INT64_MAX, INT64_MIN + 1};
    for (int i = 0; i < 3; i++) {
        wide[1500] = too_fine[i];
        REFUSED(score(input), DTYPE_MISMATCH, "cannot hold exactly at row 1500");
    }
}

/* It scores something itself, which must not disturb the call that asked. */
static int32_t stop_at(void *countdown) {
    const double y[] = {1, 2, 4, 5}, p[] = {2, 3, 5, 6};
    double out[4];
    OK(n4m_stats_regression_scores(ctx, y, p, 4, out));
    CHECK(out[2] == (double)0.6);
    return --*(int *)countdown == 0;
}

static void any_long_call_can_be_interrupted(void) {
    enum { N = 1 << 17 };
    double *x = numbers(2 * N);
    n4m_stats_input_t input = n4m_stats_pairs(x, x + N, N);
    input.weights = n4m_stats_doubles(x);
    n4m_stats_result_t *expected;
    ask_for("spearman_r,median_ae,mae", N4M_STATS_NAN_RAISE);
    OK(n4m_stats_score(ctx, config, &input, &expected));
    int countdown, stops = 0;
    OK(n4m_stats_set_interrupt(ctx, stop_at, &countdown));
    for (n4m_status_t status; countdown = stops + 1, (status = score(input)) != N4M_OK; stops++)
        CHECK(status == N4M_ERR_CANCELLED && !result);
    CHECK(stops > 1 && same_result(result, expected));
    n4m_stats_result_destroy(expected);

    input.n_columns = 1 << 20; /* minutes of work */
    const char *const metrics[] = {"rmse", "max_error"};
    for (int i = 0; i < 2; i++) {
        ask_for(metrics[i], N4M_STATS_NAN_RAISE);
        countdown = 1;
        REFUSED(score(input), CANCELLED, "cancelled");
    }
    OK(n4m_stats_set_interrupt(ctx, NULL, NULL));
    free(x);
}

static void messages_use_the_callers_words(void) {
    const double y[] = {1, NAN};
    char long_word[500] = {0};
    OK(n4m_stats_set_spelling(ctx, "y_true", "truth"));
    OK(n4m_stats_set_spelling(ctx, "y_true", "yTrue"));
    OK(n4m_stats_set_spelling(ctx, "nan_policy", "na.rm"));
    OK(n4m_stats_set_spelling(ctx, "\"omit\"", "TRUE"));
    REFUSED(n4m_stats_set_spelling(ctx, "k", memset(long_word, 'k', 499)), INVALID_ARGUMENT, "500");
    ask_for("mae", N4M_STATS_NAN_RAISE);
    REFUSED(score(n4m_stats_pairs(y, y, 2)), INVALID_ARGUMENT, "yTrue is missing at row 1; fix it");
    const n4m_stats_error_t *error = n4m_stats_last_error(ctx);
    CHECK(!strcmp(error->argument, "y_true") && strstr(error->advice, "set na.rm to TRUE to"));
    ask_for("mae,rmsse", N4M_STATS_NAN_RAISE);
    REFUSED(score(n4m_stats_pairs(y, y, 1)), INVALID_ARGUMENT, "rmsse needs y_train,");
    CHECK(!strcmp(error->metric, "rmsse"));
}

static void a_program_of_the_last_release_has_shorter_structs(void) {
    double *x = numbers(2 * ROWS);
    n4m_stats_input_t input = n4m_stats_pairs(x, x + ROWS, ROWS);
    n4m_stats_resampling_t resampling = n4m_stats_resampling();
    input.struct_size = offsetof(n4m_stats_input_t, n_targets);
    resampling.struct_size = offsetof(n4m_stats_resampling_t, baselines);
    memset((char *)&input + input.struct_size, 0xAB, sizeof input - (size_t)input.struct_size);
    resampling.baselines = (const int64_t *)x;
    OK(n4m_stats_bootstrap(ctx, NULL, &input, &resampling, fresh()));
    CHECK(value("n_units", 0) == ROWS);
    free(x);
}

int main(void) {
    OK(n4m_context_create(&ctx));
    predictions_of_one_truth_share_their_rows();
    each_column_may_have_its_own_k();
    each_target_is_compared_as_if_alone();
    an_unlabelled_row_is_missing();
    a_failed_point_spoils_its_own_group();
    integers_and_fetched_numbers_score_as_doubles();
    any_long_call_can_be_interrupted();
    a_program_of_the_last_release_has_shorter_structs();
    messages_use_the_callers_words();
    finish();
}
