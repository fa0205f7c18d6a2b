/* Names, arguments and merges that are refused, beside the nearest ones that are taken. */
#include "asking.h"

static const double y[] = {1, 3, 5, 7}, p[] = {2, 2, 6, 6};

static n4m_status_t set_metrics(const char *names) {
    return n4m_stats_config_set_metrics(ctx, config, names);
}

static void numbers_in_the_names_of_metrics(void) {
    const char *const spellings[][2] = {
        {"\thuber(+15E-1)\r", "huber(1.5)"},
        {"huber(.5e+1)", "huber(5)"},
        {"huber(5e-324)", "huber(5e-324)"},
        {"huber(5.6843418860808015e-14)", "huber(5.684341886080802e-14)"},
        {"pinball(1e-99999999)", "pinball(0)"},
        {"deviance(-2)", "deviance(-2)"}};
    const char *const wrong[] = {"huber()",       "huber(.)",      "huber(1e)",    "huber(1x)",
                                 "huber(1e9999)", "pinball(-0.1)", "pinball(1.1)", "coverage(0)",
                                 "coverage(1)",   "deviance(0.5)", "deviance(21)"};
    char endless[512] = "huber(1.";
    ask_for("mae", N4M_STATS_NAN_RAISE);
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        const char *name;
        OK(set_metrics(spellings[i][0]));
        CHECK(n4m_stats_config_metric(config, 0, &name) && strcmp(name, spellings[i][1]) == 0);
    }
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        REFUSED(set_metrics(wrong[i]), INVALID_ARGUMENT, "must be a number");
    memset(endless + 8, '0', 450);
    REFUSED(set_metrics(strcat(endless, ")")), INVALID_ARGUMENT, "must be a number");
    REFUSED(set_metrics("huber(1"), INVALID_ARGUMENT, "huber(1");
    REFUSED(set_metrics("neg_mean_absolute_error"), INVALID_ARGUMENT, "mean mae?");
    REFUSED(set_metrics("nrmse(rnge)"), INVALID_ARGUMENT, "mean nrmse(range)?");
    REFUSED(set_metrics("\1mae"), INVALID_ARGUMENT, "mae");
}

static void the_limits_of_a_config(void) {
    static char names[300 * 12];
    for (int i = 1; i <= 256; i++) sprintf(strchr(names, 0), "%shuber(%d)", i > 1 ? "," : "", i);
    OK(set_metrics(names));
    CHECK(n4m_stats_config_metric(config, 255, NULL));
    REFUSED(set_metrics(strcat(names, ",mae,mse")), INVALID_ARGUMENT, "256");
    REFUSED(n4m_stats_config_set_nan_policy(ctx, config, -1), INVALID_ARGUMENT, "nan_policy");
}

static void impossible_arrays(void) {
    const n4m_stats_input_t usual = n4m_stats_pairs(y, p, 4);
    n4m_stats_input_t input = usual;
    ask_for("mae", N4M_STATS_NAN_RAISE);
    input.targets = (const int32_t[]){-1};
    REFUSED(score(input), INVALID_ARGUMENT, "targets must run");
    input.targets = (const int32_t[]){0};
    input.n_targets = 2;
    REFUSED(score(input), INVALID_ARGUMENT, "targets must run");

    input = usual;
    input.y_train = input.y_true;
    input.n_train = -1;
    REFUSED(score(input), SHAPE_MISMATCH, "y_train has -1 rows");
    input.n_train = 4;
    input.train_groups = (const int32_t[]){0, 0, 0, 0};
    REFUSED(score(input), INVALID_ARGUMENT, "both groups and train_groups");
    input.y_train.dtype = 99;
    REFUSED(score(input), DTYPE_MISMATCH, "y_train has dtype 99");

    input = n4m_stats_pairs(NULL, p, 4);
    input.y_upper = input.y_pred;
    REFUSED(score(input), INVALID_ARGUMENT, "y_true is needed");

    n4m_stats_forecast_t forecast = {1, NULL, NULL};
    input = usual;
    input.forecasts = &forecast;
    input.n_forecasts = 1;
    REFUSED(score(input), NULL_POINTER, "members is NULL");
    forecast.members = &input.weights;
    REFUSED(score(input), NULL_POINTER, "a member is NULL");
    forecast.n_members = (1 << 20) + 1;
    REFUSED(score(input), SHAPE_MISMATCH, "1048577 members");
}

static void the_narrow_entry_points(void) {
    n4m_stats_input_t input = n4m_stats_pairs(y, p, 0);
    double out[4];
    REFUSED(n4m_stats_regression_scores_of(ctx, &input, out), INVALID_ARGUMENT, "n is 0");
    for (int more = 0; more < 3; more++) {
        input = models(y, p, 2, more == 0 ? 2 : 1);
        input.groups = more == 1 ? (const int32_t[]){0, 0} : NULL;
        input.n_groups = 1;
        input.weights = n4m_stats_doubles(more == 2 ? y : NULL);
        REFUSED(n4m_stats_regression_scores_of(ctx, &input, out), SHAPE_MISMATCH, "nothing else");
    }
    REFUSED(n4m_fit_score(ctx, NULL, y, p, -1, NULL, 0, fresh()), SHAPE_MISMATCH, "-1 rows");
    REFUSED(n4m_fit_score(ctx, NULL, y, p, 0, NULL, 0, fresh()), INVALID_ARGUMENT, "no rows");
}

static n4m_stats_accumulator_t *sums_of(n4m_stats_input_t input) {
    n4m_stats_accumulator_t *sums;
    OK(n4m_stats_accumulator_create(ctx, config, &sums));
    OK(n4m_stats_accumulator_update(ctx, sums, &input));
    return sums;
}

static void unlike_rows_and_codes(void) {
    const n4m_stats_array_t members[] = {n4m_stats_doubles(p), n4m_stats_doubles(y),
                                         n4m_stats_doubles(p)};
    n4m_stats_forecast_t forecast = {2, members, NULL};
    n4m_stats_input_t plain = n4m_stats_pairs(y, p, 4), ensemble = plain, bounds = plain;
    ensemble.forecasts = &forecast;
    ensemble.n_forecasts = 1;
    ask_for("crps", N4M_STATS_NAN_RAISE);
    n4m_stats_accumulator_t *a = sums_of(ensemble), *b = sums_of(ensemble);
    REFUSED(n4m_stats_accumulator_update(ctx, a, &plain), INVALID_ARGUMENT, "of another kind");
    forecast.n_members = 3;
    REFUSED(n4m_stats_accumulator_update(ctx, a, &ensemble), SHAPE_MISMATCH, "number of members");

    const int32_t negative = -1, second = 1;
    REFUSED(n4m_stats_accumulator_merge_groups(ctx, a, a, &second, 1), INVALID_ARGUMENT, "itself");
    REFUSED(n4m_stats_accumulator_merge_groups(ctx, a, b, &second, 2), SHAPE_MISMATCH, "2 codes");
    REFUSED(n4m_stats_accumulator_merge_groups(ctx, a, b, &negative, 1), INVALID_ARGUMENT,
            "negative");
    OK(n4m_stats_accumulator_merge_groups(ctx, a, b, &second, 1));
    OK(n4m_stats_accumulator_result(ctx, a, fresh()));
    CHECK(value("crps", 0) == 0.25 && value("crps", 1) == 0.25);
    CHECK(n4m_stats_accumulator_groups(NULL) == 0 && n4m_stats_accumulator_columns(NULL) == 0);
    n4m_stats_accumulator_destroy(a);
    n4m_stats_accumulator_destroy(b);

    ask_for("all", N4M_STATS_NAN_RAISE);
    a = sums_of(plain);
    bounds.y_upper = bounds.y_pred;
    REFUSED(n4m_stats_accumulator_update(ctx, a, &bounds), INVALID_ARGUMENT,
            "y_upper came with some");
    plain.y_true.data = NULL;
    REFUSED(n4m_stats_accumulator_update(ctx, a, &plain), INVALID_ARGUMENT,
            "y_true came with some");
    OK(n4m_stats_config_set_season(ctx, config, 2));
    b = sums_of(bounds);
    REFUSED(n4m_stats_accumulator_merge(ctx, a, b), INVALID_ARGUMENT, "season");
    n4m_stats_accumulator_destroy(a);
    n4m_stats_accumulator_destroy(b);
}

static void a_history_may_come_before_the_rows(void) {
    n4m_stats_input_t history = n4m_stats_pairs(NULL, NULL, 0), rows = n4m_stats_pairs(y, p, 4);
    history.y_train = n4m_stats_doubles(y);
    history.n_train = 4;
    n4m_stats_config_destroy(config);
    OK(n4m_stats_config_create(ctx, &config));
    OK(n4m_stats_config_set_nan_policy(ctx, config, N4M_STATS_NAN_OMIT_ROW));
    n4m_stats_accumulator_t *sums = sums_of(history), *copy;
    for (int has_rows = 0; has_rows < 2; has_rows++) {
        static char bytes[1000];
        size_t size;
        OK(n4m_stats_accumulator_update(ctx, sums, &history));
        OK(n4m_stats_accumulator_to_bytes(ctx, sums, bytes, sizeof bytes, &size));
        OK(n4m_stats_accumulator_from_bytes(ctx, bytes, size, &copy));
        CHECK(n4m_stats_accumulator_result(ctx, copy, fresh()) ==
              (has_rows ? N4M_OK : N4M_ERR_INVALID_ARGUMENT));
        n4m_stats_accumulator_destroy(copy);
        OK(n4m_stats_accumulator_update(ctx, sums, &rows));
    }
    CHECK(value("mae", 0) == 1 && value("n", 0) == 4 && n4m_stats_accumulator_groups(sums) == 1);
    n4m_stats_accumulator_destroy(sums);
}

static void unlike_columns_are_not_compared(void) {
    static const double room[16];
    n4m_stats_resampling_t resampling = resamples(9);
    resampling.baseline = 0;
    const n4m_stats_array_t first = n4m_stats_doubles(room);
    const n4m_stats_array_t others[] = {{room, 16, 0, N4M_STATS_FLOAT64},
                                        {room, 8, 0, N4M_STATS_INT64}};
    ask_for("mae", N4M_STATS_NAN_RAISE);
    for (int i = 0; i < 2; i++) {
        const n4m_stats_array_t views[] = {first, others[i]};
        n4m_stats_input_t input = models(y, p, 2, 2);
        input.references = views;
        REFUSED(bootstrap(input, resampling), INVALID_ARGUMENT, "one reference");
        input.truths = views;
        REFUSED(bootstrap(input, resampling), INVALID_ARGUMENT, "predictions of one y_true");
    }
}

int main(void) {
    OK(n4m_context_create(&ctx));
    numbers_in_the_names_of_metrics();
    the_limits_of_a_config();
    impossible_arrays();
    a_history_may_come_before_the_rows();
    the_narrow_entry_points();
    unlike_rows_and_codes();
    unlike_columns_are_not_compared();
    finish();
}
