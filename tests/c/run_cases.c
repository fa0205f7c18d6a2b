/* Runs the suite's cases (see suite/case.py) through the C interface. */
#include "lines.h"

static unsigned char bytes[8 * N4M_STATS_ACCUMULATOR_MAX_BYTES];

/* Of the case at hand: its members, row by row. */
static double *members;
static n4m_stats_forecast_t forecast;

static void view_members_from(int64_t row) {
    const int64_t m = forecast.n_members;
    for (int64_t k = 0; k < m; k++)
        ((n4m_stats_array_t *)forecast.members)[k] =
            (n4m_stats_array_t){members + row * m + k, 8 * m, 0, N4M_STATS_FLOAT64};
}

static n4m_status_t merge_piece(n4m_stats_accumulator_t *total, const n4m_stats_config_t *config,
                                n4m_stats_input_t input, int64_t start, int64_t stop) {
    n4m_stats_array_t *arrays[] = {&input.y_true, &input.y_pred, &input.weights, &input.reference,
                                   &input.y_upper};
    for (int i = 0; i < 5; i++)
        if (arrays[i]->data) arrays[i]->data = (const double *)arrays[i]->data + start;
    if (input.groups) input.groups += start;
    view_members_from(start);
    input.n_rows = stop - start;
    input.y_train.data = NULL;
    n4m_stats_accumulator_t *piece, *copy;
    size_t size;
    OK(n4m_stats_accumulator_create(ctx, config, &piece));
    n4m_status_t status = n4m_stats_accumulator_update(ctx, piece, &input);
    if (status == N4M_OK) {
        OK(n4m_stats_accumulator_to_bytes(ctx, piece, bytes, sizeof bytes, &size));
        OK(n4m_stats_accumulator_from_bytes(ctx, bytes, size, &copy));
        status = n4m_stats_accumulator_merge(ctx, total, copy);
        n4m_stats_accumulator_destroy(copy);
    }
    n4m_stats_accumulator_destroy(piece);
    return status;
}

static n4m_status_t accumulate(const n4m_stats_config_t *config, n4m_stats_input_t input,
                               const int32_t *cuts, int64_t n_cuts, int64_t doublings) {
    n4m_stats_accumulator_t *total = NULL;
    n4m_stats_result_t *result;
    n4m_status_t status = n4m_stats_accumulator_create(ctx, config, &total);
    /* Stored digits have empty limbs above them. Only sums straight from a kernel fill the top. */
    if (n_cuts == 0 && !status) status = n4m_stats_accumulator_update(ctx, total, &input);
    n4m_stats_input_t training = input;
    training.n_rows = 0;
    if (n_cuts > 0 && !status) status = n4m_stats_accumulator_update(ctx, total, &training);
    for (int64_t i = n_cuts; n_cuts > 0 && i >= 0 && !status; i--)
        status = merge_piece(total, config, input, i ? cuts[i - 1] : 0,
                             i < n_cuts ? cuts[i] : input.n_rows);
    for (; doublings > 0 && !status; doublings--)
        status = n4m_stats_accumulator_merge(ctx, total, total);
    if (!status) status = n4m_stats_accumulator_result(ctx, total, &result);
    if (!status) {
        size_t size;
        print_and_destroy(result);
        OK(n4m_stats_accumulator_to_bytes(ctx, total, bytes, sizeof bytes, &size));
        printf(" bytes=");
        for (size_t i = 0; i < size; i++) printf("%02x", bytes[i]);
    }
    n4m_stats_accumulator_destroy(total);
    return status;
}

static void run_case(const char *call, const char *metrics) {
    int64_t k = read_count(), omit = read_count(), doublings = read_count(), n, n_cuts, n_codes,
            n_values;
    int32_t *cuts = read_ints(&n_cuts);
    double *y = read_doubles(&n), *p = read_doubles(&n_values);
    double *w = read_doubles(NULL), *r = read_doubles(NULL);
    int32_t *codes = read_ints(&n_codes);

    n4m_stats_input_t input = n4m_stats_pairs(y, p, y ? n : n_values);
    double *upper = read_doubles(NULL), *train = read_doubles(&input.n_train);
    int32_t *train_codes = read_ints(&(int64_t){0});
    input.y_upper = n4m_stats_doubles(upper);
    input.y_train = n4m_stats_doubles(train);
    input.train_groups = train_codes;
    input.weights = n4m_stats_doubles(w);
    input.reference = n4m_stats_doubles(r);
    input.groups = codes;
    for (int64_t i = 0; i < n_codes; i++)
        if (codes[i] >= input.n_groups) input.n_groups = codes[i] + 1;
    n4m_stats_config_t *config;
    OK(n4m_stats_config_create(ctx, &config));
    OK(n4m_stats_config_set_metrics(ctx, config, metrics));
    OK(n4m_stats_config_set_nan_policy(ctx, config, (int32_t)omit));
    OK(n4m_stats_config_set_season(ctx, config, read_count()));
    if (k >= 0) OK(n4m_stats_config_set_k(ctx, config, k));
    members = read_doubles(&n_values);
    double *levels = read_doubles(NULL);
    n4m_stats_array_t *views = members ? calloc((size_t)(n_values / n), sizeof *views) : NULL;
    forecast = (n4m_stats_forecast_t){members ? n_values / n : 0, views, levels};
    view_members_from(0);
    input.forecasts = members ? &forecast : NULL;
    input.n_forecasts = 1;

    n4m_status_t status;
    if (strcmp(call, "libn4m") == 0) {
        const char *names[] = {"rmse", "mae", "r2", "r2_exponent"};
        double out[4];
        status = n4m_stats_regression_scores(ctx, y, p, n, out);
        for (int i = 0; i < 4 && !status; i++) print_field(names[i], out + i, 1);
    } else if (strcmp(call, "accumulate") == 0) {
        status = accumulate(config, input, cuts, n_cuts, doublings);
    } else {
        n4m_stats_result_t *result;
        status = n4m_stats_score(ctx, config, &input, &result);
        if (!status) print_and_destroy(result);
    }
    if (status) printf("status=%d row=%" PRId64, (int)status, n4m_stats_last_error_row(ctx));
    putchar('\n');
    n4m_stats_config_destroy(config);
    void *owned[] = {cuts, y, p, w, r, codes, upper, train, train_codes, members, levels, views};
    for (int i = 0; i < 12; i++) free(owned[i]);
}
