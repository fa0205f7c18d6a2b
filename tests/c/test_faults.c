/* Fails the Nth allocation or thread start, for every N. A call must give the right result or a
 * clean status, and leave no memory behind. Link with --wrap for each function wrapped here. */
#define _GNU_SOURCE
#include <math.h>
#include <pthread.h>
#include <sched.h>

#include "check.h"

void *__real_malloc(size_t size);
void __real_free(void *memory);
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int __real_pthread_attr_init(pthread_attr_t *);
int __real_pthread_attr_setstacksize(pthread_attr_t *, size_t);

static long countdown, live_blocks, threads_started;
#define ADD(counter, amount) __atomic_add_fetch(&counter, amount, __ATOMIC_SEQ_CST)
#define FAILS_NOW (ADD(countdown, -1) == 0)

void *__wrap_malloc(size_t size) {
    return FAILS_NOW ? NULL : (ADD(live_blocks, 1), __real_malloc(size));
}
void __wrap_free(void *memory) { ADD(live_blocks, -(memory != NULL)), __real_free(memory); }
int __wrap_pthread_attr_init(pthread_attr_t *a) { return FAILS_NOW || __real_pthread_attr_init(a); }
int __wrap_pthread_attr_setstacksize(pthread_attr_t *a, size_t size) {
    return FAILS_NOW || __real_pthread_attr_setstacksize(a, size);
}
int __wrap_pthread_create(pthread_t *t, const pthread_attr_t *a, void *(*run)(void *), void *job) {
    return FAILS_NOW || (ADD(threads_started, 1), __real_pthread_create(t, a, run, job));
}

static int cpus = 4; /* so that several threads start on any machine */
int __wrap_sched_getaffinity(pid_t process, size_t size, cpu_set_t *set) {
    memset(set, 0, size);
    for (int i = 0; i < cpus; i++) CPU_SET((size_t)i, set);
    return (int)process;
}

enum { ROWS = 1600000 };
static n4m_context_t *ctx;
static n4m_stats_config_t *config;
static n4m_stats_input_t input;
static n4m_stats_resampling_t resampling;
static n4m_stats_result_t *expected;
static const int32_t clusters[40] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7};

static void *const UNTOUCHED = &input;

static n4m_status_t checked(n4m_status_t status, n4m_stats_result_t *result) {
    CHECK(status == N4M_OK ? same_result(result, expected) : result == UNTOUCHED);
    if (status == N4M_OK) n4m_stats_result_destroy(result);
    return status;
}

static n4m_status_t score(void) {
    n4m_stats_result_t *result = UNTOUCHED;
    n4m_status_t status = n4m_stats_score(ctx, config, &input, &result);
    return checked(status, result);
}

/* These four expect their own first result, which is that of one thread with no failure. */
static n4m_status_t as_at_first(n4m_status_t status, n4m_stats_result_t *result) {
    return expected ? checked(status, result) : (expected = result, status);
}

static n4m_status_t bootstrap(void) {
    n4m_stats_result_t *result = UNTOUCHED;
    const n4m_status_t status = n4m_stats_bootstrap(ctx, config, &input, &resampling, &result);
    return as_at_first(status, result);
}

static n4m_status_t rank(void) {
    n4m_stats_result_t *result = UNTOUCHED;
    const n4m_status_t status = n4m_stats_rank(ctx, config, &input, &resampling, &result);
    return as_at_first(status, result);
}

static n4m_status_t calibrate(void) {
    n4m_stats_result_t *result = UNTOUCHED;
    const n4m_status_t status = n4m_stats_calibration(ctx, config, &input, &result);
    return as_at_first(status, result);
}

static n4m_status_t judge_a_failed_fit(void) {
    const double observed[] = {1, 2, 3}, predicted[] = {1, INFINITY, 2};
    n4m_stats_result_t *result = UNTOUCHED;
    const n4m_status_t status = n4m_fit_score(ctx, NULL, observed, predicted, 3, NULL, 0, &result);
    return as_at_first(status, result);
}

static n4m_status_t regression_scores(void) {
    static const double untouched[4];
    double out[4] = {0};
    const n4m_status_t status =
        n4m_stats_regression_scores(ctx, input.y_true.data, input.y_pred.data, ROWS, out);
    const double *right = status == N4M_OK ? n4m_stats_result_values(expected, "rmse") : untouched;
    CHECK(memcmp(out, right, 3 * sizeof *out) == 0);
    return status;
}

/* Each step is tried again if it fails, which shows that the failure changed nothing. */
#define TWICE(call) CHECK((call) == N4M_OK || (call) == N4M_OK)

static n4m_status_t every_constructor(void) {
    static unsigned char bytes[N4M_STATS_ACCUMULATOR_MAX_BYTES];
    n4m_context_t *other;
    n4m_stats_config_t *made, *clone;
    n4m_stats_accumulator_t *a, *b;
    n4m_stats_result_t *result = UNTOUCHED;
    size_t size;
    TWICE(n4m_context_create(&other));
    TWICE(n4m_stats_config_create(ctx, &made));
    TWICE(n4m_stats_config_set_metrics(ctx, made, "rmse,mae,r2"));
    TWICE(n4m_stats_config_clone(ctx, made, &clone));
    TWICE(n4m_stats_accumulator_create(ctx, clone, &a));
    TWICE(n4m_stats_accumulator_update(ctx, a, &input));
    OK(n4m_stats_accumulator_to_bytes(ctx, a, bytes, sizeof bytes, &size));
    TWICE(n4m_stats_accumulator_from_bytes(ctx, bytes, size, &b));
    n4m_status_t status = n4m_stats_accumulator_result(ctx, b, &result);
    n4m_stats_accumulator_destroy(a);
    n4m_stats_accumulator_destroy(b);
    n4m_stats_config_destroy(made);
    n4m_stats_config_destroy(clone);
    n4m_context_destroy(other);
    return checked(status, result);
}

/* "all" shrinks at the first rows, the groups grow, and two merges each replace many cells. */
static n4m_status_t stream_groups(void) {
    static const int32_t same[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    n4m_stats_input_t first = input, rest = input;
    n4m_stats_accumulator_t *a, *b;
    n4m_stats_result_t *result = UNTOUCHED;
    first.n_rows = first.n_groups = 5;
    first.y_train.data = NULL;
    rest.n_rows -= 5;
    rest.groups += 5;
    rest.y_true.data = (const double *)rest.y_true.data + 5;
    rest.y_pred.data = (const double *)rest.y_pred.data + 5;
    TWICE(n4m_stats_accumulator_create(ctx, config, &a));
    TWICE(n4m_stats_accumulator_create_like(ctx, a, &b));
    TWICE(n4m_stats_accumulator_update(ctx, a, &first));
    TWICE(n4m_stats_accumulator_update(ctx, b, &rest));
    TWICE(n4m_stats_accumulator_merge_groups(ctx, a, b, same, 13));
    n4m_status_t status = n4m_stats_accumulator_result(ctx, a, &result);
    for (int32_t f = 0; status == N4M_OK && n4m_stats_result_field(result, f); f++) {
        const char *name = n4m_stats_result_field(result, f);
        CHECK(memcmp(n4m_stats_result_values(result, name), n4m_stats_result_values(expected, name),
                     26 * sizeof(double)) == 0);
    }
    if (status == N4M_OK) n4m_stats_result_destroy(result);
    n4m_stats_accumulator_destroy(a);
    n4m_stats_accumulator_destroy(b);
    return status;
}

static n4m_status_t open_format_1(void) {
    static const char bytes[] =
        "N4MA\1\10\1\3\2\0\2\145\2\0\0\0\4\144\0\0\0\200\3\0\0\0\20\12\161\335";
    n4m_stats_accumulator_t *a;
    TWICE(n4m_stats_accumulator_from_bytes(ctx, bytes, sizeof bytes - 1, &a));
    n4m_stats_accumulator_destroy(a);
    return N4M_OK;
}

static void fail_every_step(n4m_status_t (*scenario)(void)) {
    countdown = threads_started = 0;
    OK(n4m_context_set_num_threads(ctx, 1));
    expected = NULL;
    const int is_its_own = scenario == bootstrap || scenario == rank || scenario == calibrate ||
                           scenario == judge_a_failed_fit;
    OK(is_its_own ? scenario() : n4m_stats_score(ctx, config, &input, &expected));
    CHECK(threads_started == 0);
    OK(n4m_context_set_num_threads(ctx, 0));
    const long before = live_blocks;
    for (long n = 1; countdown <= 0; n++) {
        countdown = n;
        n4m_status_t status = scenario();
        CHECK(status == N4M_OK || (status == N4M_ERR_OUT_OF_MEMORY && countdown <= 0));
        CHECK(live_blocks == before);
    }
    CHECK(threads_started > 0 || input.n_rows < 100);
    countdown = 0;
    n4m_stats_result_destroy(expected);
}

static long threads_of_one_call(const char *omp_num_threads, int32_t limit, int64_t rows) {
    n4m_context_t *fresh;
    double out[4];
    countdown = threads_started = 0;
    CHECK(setenv("OMP_NUM_THREADS", omp_num_threads, 1) == 0);
    OK(n4m_context_create(&fresh));
    OK(n4m_context_set_num_threads(fresh, limit));
    OK(n4m_stats_regression_scores(fresh, input.y_true.data, input.y_pred.data, rows, out));
    n4m_context_destroy(fresh);
    return 1 + threads_started;
}

static void test_thread_limits(void) {
    CHECK(threads_of_one_call("", 0, ROWS) == 3);
    CHECK(threads_of_one_call("", 0, 100000) == 1);
    CHECK(threads_of_one_call("", 2, ROWS) == 2);
    CHECK(threads_of_one_call("2,1", 99, ROWS) == 2);
    cpus = 1;
    CHECK(threads_of_one_call("99", 8, ROWS) == 1);
    cpus = 4;
}

static void test_ranks_and_series(const double *x, const int32_t *groups) {
    static const int32_t means[13];
    static double times[40];
    memcpy(times, x, sizeof times);
    times[7] = NAN;
    input = n4m_stats_pairs(x, x + ROWS, 40);
    input.n_columns = 3;
    input.y_pred.column_stride = 8 * 40;
    resampling.n_resamples = 39;
    resampling.times = times;
    fail_every_step(rank);

    n4m_stats_series_t series = n4m_stats_series();
    series.means = means;
    series.n_means = 1;
    series.units = groups;
    series.train_times = x;
    input.series = &series;
    input.groups = input.train_groups = groups;
    input.n_groups = 13;
    input.y_train = input.y_true;
    input.n_train = 40;
    OK(n4m_stats_config_set_metrics(ctx, config, "mase"));
    fail_every_step(rank);
    series.means = NULL;
    fail_every_step(bootstrap);
}

static void test_forecasts(const double *x) {
    const n4m_stats_array_t members[] = {n4m_stats_doubles(x + 40), n4m_stats_doubles(x + 80)};
    const n4m_stats_forecast_t ensemble = {2, members, NULL};
    input = n4m_stats_pairs(x, NULL, 40);
    input.forecasts = &ensemble;
    input.n_forecasts = 1;
    OK(n4m_stats_config_set_metrics(ctx, config, "crps,median_ae"));
    fail_every_step(calibrate);
    fail_every_step(bootstrap);
    OK(n4m_stats_config_set_metrics(ctx, config, "mae"));
}

int main(void) {
    static int32_t groups[ROWS];
    double *x = numbers(2 * ROWS);
    CHECK(unsetenv("OMP_NUM_THREADS") == 0);
    OK(n4m_context_create(&ctx));
    OK(n4m_stats_config_create(ctx, &config));
    input = n4m_stats_pairs(x, x + ROWS, ROWS);
    test_thread_limits();
    fail_every_step(score);
    fail_every_step(regression_scores);
    fail_every_step(every_constructor);

    input.n_rows = ROWS / 2; /* threads share the rows of two columns */
    input.n_columns = 2;
    input.y_true.column_stride = input.y_pred.column_stride = 8 * ROWS / 2;
    fail_every_step(score);

    input.n_rows = 100000; /* and now the groups, with order statistics */
    input.groups = groups;
    input.n_groups = 13;
    for (int i = 0; i < ROWS; i++) groups[i] = i % 13;
    OK(n4m_stats_config_set_metrics(ctx, config, "r2,median_ae"));
    fail_every_step(score);

    input.n_rows = 40; /* all that needs room for its rows */
    OK(n4m_stats_config_set_metrics(ctx, config, "rpiq"));
    fail_every_step(score);
    input.weights = n4m_stats_doubles(x);
    OK(n4m_stats_config_set_metrics(ctx, config, "median_ae,spearman_r,d2_pinball(0.1)"));
    fail_every_step(score);
    input.weights = n4m_stats_doubles(NULL);

    input.n_train = 40;
    input.y_train = input.y_true;
    input.train_groups = groups;
    OK(n4m_stats_config_set_metrics(ctx, config, "all"));
    OK(n4m_stats_config_set_nan_policy(ctx, config, N4M_STATS_NAN_OMIT_ROW));
    fail_every_step(stream_groups);
    fail_every_step(open_format_1);
    fail_every_step(judge_a_failed_fit);

    input = n4m_stats_pairs(x, x + ROWS, 40);
    input.n_columns = 2;
    input.y_pred.column_stride = 8 * 40;
    OK(n4m_stats_config_set_metrics(ctx, config, "max_error,median_ae"));
    resampling = n4m_stats_resampling();
    resampling.n_resamples = 19;
    resampling.baseline = 0;
    resampling.clusters = clusters;
    fail_every_step(bootstrap);
    input = n4m_stats_pairs(x, x + ROWS, 2000);
    OK(n4m_stats_config_set_metrics(ctx, config, "mae"));
    resampling = n4m_stats_resampling();
    resampling.n_resamples = 600;
    fail_every_step(bootstrap);
    test_ranks_and_series(x, groups);
    test_forecasts(x);

    n4m_stats_result_t *result; /* a fault that only the last thread meets */
    input = n4m_stats_pairs(x, x + ROWS, ROWS);
    x[ROWS - 1] *= 1e308 * 10;
    REFUSED(n4m_stats_score(ctx, config, &input, &result), INVALID_ARGUMENT, "row 1599999");
    n4m_stats_config_destroy(config);
    n4m_context_destroy(ctx);
    free(x);
    return 0;
}
