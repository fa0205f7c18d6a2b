/* Calls that are interrupted, or whose input changes while they read it. */
#include "asking.h"

enum { N = 12, LONG = 1 << 12 };
static double *x;

typedef n4m_status_t (*call)(n4m_stats_input_t input);

static n4m_status_t resample(n4m_stats_input_t input) { return bootstrap(input, resamples(5)); }
static n4m_status_t order(n4m_stats_input_t input) { return rank(input, resamples(5)); }

static long fetches_left;

static void fetch_one_nan(void *state, int64_t first_row, int32_t n_rows, double *to) {
    memcpy(to, (const double *)state + first_row, (size_t)n_rows * sizeof *to);
    if (--fetches_left == 0) to[0] = NAN;
}

/* Whichever reading meets the NaN, the call returns, and a refusal names the cause. Its scores may
 * be any, but the next call's are right. Returns how often it was refused. */
static int disturb_each_reading(call run, const char *metrics, n4m_stats_input_t input) {
    const n4m_stats_fetcher_t fetcher = {fetch_one_nan, x};
    int refusals = 0;
    ask_for(metrics, N4M_STATS_NAN_RAISE);
    OK(run(input));
    n4m_stats_result_t *undisturbed = taken();
    input.y_true = (n4m_stats_array_t){&fetcher, 0, 0, N4M_STATS_FETCHED};
    fetches_left = 0;
    for (long n = 1; fetches_left <= 0; n++) {
        fetches_left = n;
        const n4m_status_t status = run(input);
        refusals += status != N4M_OK;
        CHECK(status == N4M_OK ||
              (strstr(n4m_context_last_error(ctx), "changed while") && !result));
    }
    check_same_as(undisturbed);
    return refusals;
}

static n4m_stats_input_t with_ensemble(int64_t n_rows, int64_t n_columns) {
    static n4m_stats_array_t members[64];
    static const n4m_stats_forecast_t forecast = {64, members, NULL};
    for (int k = 0; k < 64; k++) members[k] = n4m_stats_doubles(x + k);
    n4m_stats_input_t input = n4m_stats_pairs(x, NULL, n_rows);
    input.n_columns = n_columns;
    input.forecasts = &forecast;
    input.n_forecasts = 1;
    return input;
}

static void an_input_may_change_without_a_crash(void) {
    disturb_each_reading(score, "rmse", models(x, x + N, N, 2)); /* read again, by the exact sums */
    CHECK(disturb_each_reading(score, "median_ae,mape", models(x, x + N, N, 2)) > 0);
    CHECK(disturb_each_reading(resample, "mae,max_error", models(x, x + N, N, 2)) > 0);
    CHECK(disturb_each_reading(order, "median_ae", models(x, x + N, N, 2)) > 0);
    CHECK(disturb_each_reading(calibrate, "crps", with_ensemble(N, 1)) > 0);
}

static int32_t at_once(void *calls) { return ++*(int *)calls; }

static void interrupt(call run, const char *metrics, int32_t nan_policy, n4m_stats_input_t input) {
    int calls = 0;
    ask_for(metrics, nan_policy);
    OK(n4m_stats_set_interrupt(ctx, at_once, &calls));
    REFUSED(run(input), CANCELLED, "cancelled");
    CHECK(calls == 1 && !result);
    OK(n4m_stats_set_interrupt(ctx, NULL, NULL));
}

static void long_work_can_be_interrupted(void) {
    n4m_stats_input_t input = n4m_stats_pairs(x, x + 64, 64);
    input.n_columns = 20000;
    interrupt(order, "mae", N4M_STATS_NAN_RAISE, input);
    input.n_columns = 2000;
    interrupt(order, "max_error", N4M_STATS_NAN_RAISE, input);
    interrupt(order, "median_ae", N4M_STATS_NAN_RAISE, input);
    interrupt(calibrate, "crps", N4M_STATS_NAN_RAISE, with_ensemble(LONG - 64, 100));
    input.n_rows = LONG - 64;
    input.n_columns = 5000;
    interrupt(score, "mae", N4M_STATS_NAN_OMIT, input);

    n4m_stats_array_t *trainings = calloc(2000, sizeof *trainings);
    for (int j = 0; j < 2000; j++) trainings[j] = n4m_stats_doubles(x);
    input.n_rows = 1;
    input.n_columns = 2000;
    input.trainings = trainings;
    input.n_train = LONG;
    interrupt(score, "mase", N4M_STATS_NAN_RAISE, input);
    free(trainings);
}

int main(void) {
    x = numbers(LONG);
    OK(n4m_context_create(&ctx));
    OK(n4m_context_set_num_threads(ctx, 1)); /* or others might finish before the caller asks */
    an_input_may_change_without_a_crash();
    long_work_can_be_interrupted();
    finish();
    free(x);
}
