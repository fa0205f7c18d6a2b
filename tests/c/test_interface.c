/* Statuses, messages and ownership, function by function. */
#define _POSIX_C_SOURCE 200112L /* setenv */
#include <math.h>

#include "check.h"

#ifdef _WIN32
#define setenv(name, value, overwrite) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")
#endif

static n4m_context_t *ctx;
static const double y[] = {1, 3, 5, 7}, p[] = {2, 2, 6, 6};

static void test_versions(void) {
    CHECK(strcmp(n4m_get_version_string(), N4M_STATS_VERSION "+abi.2.20.0") == 0);
    CHECK(n4m_get_abi_version_major() == 2 && n4m_get_abi_version_minor() == 20);
    CHECK(n4m_get_abi_version_patch() == 0 && n4m_get_abi_version_int() == 22000);
    CHECK(n4m_check_abi_compatibility(2, 0) == 0 && n4m_check_abi_compatibility(2, 20) == 0);
    CHECK(n4m_check_abi_compatibility(2, 21) == 15 && n4m_check_abi_compatibility(3, 0) == 12);
    CHECK(strcmp(n4m_status_to_string(N4M_ERR_UNSUPPORTED), "unsupported operation") == 0);
    CHECK(strcmp(n4m_status_to_string(N4M_ERR_INTERNAL), "internal error") == 0);
    CHECK(strcmp(n4m_status_to_string((n4m_status_t)99), "unknown status") == 0);
}

static void test_context(void) {
    int32_t threads = 9;
    const char *name;
    CHECK(n4m_context_create(NULL) == N4M_ERR_NULL_POINTER);
    n4m_context_destroy(NULL);
    n4m_context_clear_error(NULL);
    CHECK(!*n4m_context_last_error(NULL) && n4m_stats_last_error_row(NULL) == -1);
    CHECK(n4m_context_set_num_threads(NULL, 1) == N4M_ERR_NULL_POINTER);
    CHECK(n4m_stats_set_kernel(NULL, "") == N4M_ERR_NULL_POINTER);
    CHECK(n4m_context_get_num_threads(ctx, &threads) == N4M_OK && threads == 0);
    OK(n4m_context_set_num_threads(ctx, -3));
    CHECK(n4m_context_get_num_threads(ctx, &threads) == N4M_OK && threads == -3);

    OK(n4m_stats_set_kernel(ctx, "portable"));
    REFUSED(n4m_stats_set_kernel(ctx, "abacus"), BACKEND_UNAVAILABLE, "portable");
    CHECK(n4m_stats_get_kernel(ctx, &name) == N4M_OK && strcmp(name, "portable") == 0);
    CHECK(strstr(n4m_context_last_error(ctx), "abacus")); /* a success keeps the last error */
    n4m_context_clear_error(ctx);
    CHECK(!*n4m_context_last_error(ctx));
    OK(n4m_stats_set_kernel(ctx, NULL));
}

/* It is as small as a context can be, so a sanitizer sees any access beyond its first word. */
static void test_a_context_of_another_library(void) {
    n4m_context_t *foreign = calloc(1, sizeof(void *));
    double out[4];
    CHECK(n4m_stats_regression_scores(foreign, y, p, 4, out) == N4M_ERR_ABI_MISMATCH);
    CHECK(n4m_context_set_num_threads(foreign, 1) == N4M_ERR_ABI_MISMATCH);
    n4m_context_clear_error(foreign);
    CHECK(strstr(n4m_context_last_error(foreign), "another library"));
    CHECK(strcmp(n4m_stats_last_error(foreign)->kind, "foreign_context") == 0);
    n4m_context_destroy(foreign);
    free(foreign);
}

static void test_a_kernel_that_is_lacking(void) {
    const n4m_stats_input_t input = n4m_stats_pairs(y, p, 4);
    n4m_context_t *usual = ctx;
    n4m_stats_result_t *result;
    n4m_stats_accumulator_t *a;
    const char *name;
    double out[4];
    CHECK(setenv("N4M_STATS_KERNEL", "abacus", 1) == 0);
    CHECK(n4m_context_create(&ctx) == N4M_OK && unsetenv("N4M_STATS_KERNEL") == 0);
    OK(n4m_stats_accumulator_create(ctx, NULL, &a));
    REFUSED(n4m_stats_get_kernel(ctx, &name), BACKEND_UNAVAILABLE, "N4M_STATS_KERNEL");
    REFUSED(n4m_stats_score(ctx, NULL, &input, &result), BACKEND_UNAVAILABLE, "abacus");
    REFUSED(n4m_stats_regression_scores(ctx, y, p, 4, out), BACKEND_UNAVAILABLE, "abacus");
    REFUSED(n4m_stats_accumulator_update(ctx, a, &input), BACKEND_UNAVAILABLE, "abacus");
    n4m_stats_accumulator_destroy(a);
    n4m_context_destroy(ctx);
    ctx = usual;
}

static void test_regression_scores(void) {
    const double gap[] = {1, 2, NAN, 1e-300}, wide[] = {1, 2, 3, 1e-300};
    double out[4] = {7, 7, 7, 7};
    REFUSED(n4m_stats_regression_scores(ctx, NULL, p, 0, out), NULL_POINTER, "y_true");
    REFUSED(n4m_stats_regression_scores(ctx, y, p, 0, out), INVALID_ARGUMENT, "n is 0");
    REFUSED(n4m_stats_regression_scores(ctx, y, p, INT64_MAX, out), INVALID_ARGUMENT, "2^53");
    REFUSED(n4m_stats_regression_scores(ctx, y, (double *)(UINTPTR_MAX - 7), 4, out),
            STRIDE_INVALID, "y_pred");
    REFUSED(n4m_stats_regression_scores(ctx, wide, gap, 4, out), INVALID_ARGUMENT, "y_pred[2]");
    REFUSED(n4m_stats_regression_scores(ctx, y, wide, 4, out), UNSUPPORTED, "in y_pred; score");
    CHECK(strncmp(n4m_context_last_error(ctx), "input outside the supported numerical domain",
                  44) == 0);
    CHECK(out[0] == 7 && out[1] == 7 && out[2] == 7 && out[3] == 7);
    OK(n4m_stats_regression_scores(ctx, y, p, 4, out));
    CHECK(out[0] == 1 && out[1] == 1 && out[2] == (double)0.8 && out[3] == 0);
}

static void test_config_and_result(void) {
    const n4m_stats_input_t input = n4m_stats_pairs(y, p, 4);
    n4m_stats_config_t *config, *clone;
    n4m_stats_result_t *result;
    OK(n4m_stats_config_create(ctx, &config));
    OK(n4m_stats_config_set_metrics(ctx, config, " SSE , afe,sse"));
    REFUSED(n4m_stats_config_set_metrics(ctx, config, "mae,rmsd"), INVALID_ARGUMENT, "mean rmse?");
    char long_name[999] = {0};
    memset(long_name, 'x', sizeof long_name - 1);
    REFUSED(n4m_stats_config_set_metrics(ctx, config, long_name), INVALID_ARGUMENT, "bic, aicc");
    REFUSED(n4m_stats_config_set_metrics(ctx, config, "mae,"), INVALID_ARGUMENT, "empty");
    REFUSED(n4m_stats_config_set_metrics(ctx, config, "all,mae"), INVALID_ARGUMENT, "alone");
    REFUSED(n4m_stats_config_set_k(ctx, config, -1), INVALID_ARGUMENT, "k is -1");
    REFUSED(n4m_stats_config_set_k(ctx, config, INT64_C(1) << 53), INVALID_ARGUMENT, "k is");
    REFUSED(n4m_stats_config_set_season(ctx, config, 0), INVALID_ARGUMENT, "season is 0");
    REFUSED(n4m_stats_config_set_season(ctx, config, INT64_MAX), INVALID_ARGUMENT, "season is");
    REFUSED(n4m_stats_config_set_nan_policy(ctx, config, 3), INVALID_ARGUMENT, "policy");
    OK(n4m_stats_config_clone(ctx, config, &clone));
    OK(n4m_stats_config_set_metrics(ctx, config, "aic"));
    REFUSED(n4m_stats_score(ctx, config, &input, &result), INVALID_ARGUMENT, "aic needs k");
    REFUSED(n4m_stats_config_fields(ctx, config, -1, &result), INVALID_ARGUMENT, "aic has no");
    CHECK(strcmp(n4m_stats_last_error(ctx)->kind, "no_weighted_form") == 0);
    CHECK(n4m_stats_config_metric(NULL, 2, NULL) && !n4m_stats_config_metric(NULL, 3, NULL));
    CHECK(!n4m_stats_config_metric(config, -1, NULL));
    n4m_stats_config_destroy(config);

    OK(n4m_stats_score(ctx, clone, &input, &result));
    n4m_stats_config_destroy(clone);
    const char *fields[] = {"n", "n_omitted", "sse", "afe", "n_ratio"};
    for (int i = 0; i < 5; i++) CHECK(strcmp(n4m_stats_result_field(result, i), fields[i]) == 0);
    CHECK(!n4m_stats_result_field(result, 5) && !n4m_stats_result_field(result, -1));
    CHECK(n4m_stats_result_size(result) == 1 && *n4m_stats_result_values(result, "sse") == 4);
    CHECK(!n4m_stats_result_values(result, "mae") && !n4m_stats_result_values(result, NULL));
    n4m_stats_result_destroy(result);
    CHECK(!n4m_stats_result_size(NULL) && !n4m_stats_result_values(NULL, "n"));
    CHECK(!n4m_stats_metric(-1) && !n4m_stats_metric(1000));
    CHECK(strcmp(n4m_stats_metric(0)->name, "sse") == 0);
}

/* With these pointers, reading anything before refusing would crash. */
#define REFUSES_INPUT(changes, status, words)                                                      \
    do {                                                                                           \
        n4m_stats_input_t in = n4m_stats_pairs((const double *)64, (const double *)64, 4);         \
        n4m_stats_result_t *result = NULL;                                                         \
        changes;                                                                                   \
        REFUSED(n4m_stats_score(ctx, NULL, &in, &result), status, words);                          \
        CHECK(!result);                                                                            \
    } while (0)

static void test_impossible_inputs(void) {
    const int32_t *nowhere = (const int32_t *)64, high[] = {0, 1, 2, 1}, low[] = {0, -1, 0, 0};
    REFUSES_INPUT(in.struct_size = 0, ABI_MISMATCH, "n4m_stats_pairs");
    REFUSES_INPUT(in.struct_size += 8, ABI_MISMATCH, "no newer");
    REFUSES_INPUT(in.y_true.dtype = N4M_STATS_CONSTANT, STRIDE_INVALID, "y_true");
    REFUSES_INPUT(in.predictions = &in.weights, NULL_POINTER, "y_pred");
    REFUSES_INPUT((in.y_train = in.y_true, in.n_train = -1), SHAPE_MISMATCH, "y_train has -1");
    REFUSES_INPUT((in.y_train = in.y_true, in.n_train = 4, in.y_train.dtype = -1), DTYPE_MISMATCH,
                  "y_train");
    REFUSES_INPUT((in.y_train = in.y_true, in.n_train = 4, in.train_groups = high),
                  INVALID_ARGUMENT, "both");
    REFUSES_INPUT((in.y_train = in.y_true, in.n_train = 4, in.groups = high, in.n_groups = 3),
                  INVALID_ARGUMENT, "both");
    REFUSES_INPUT((in.y_train = in.y_true, in.n_train = 4, in.groups = high, in.n_groups = 3,
                   in.train_groups = low),
                  INVALID_ARGUMENT, "train_groups has");
    REFUSES_INPUT(in.n_rows = 0, INVALID_ARGUMENT, "no rows");
    REFUSES_INPUT(in.n_rows = -1, SHAPE_MISMATCH, "-1 rows");
    REFUSES_INPUT(in.n_rows = INT64_MAX, SHAPE_MISMATCH, "2^53");
    REFUSES_INPUT(in.n_columns = 0, SHAPE_MISMATCH, "0 columns");
    REFUSES_INPUT(in.n_columns = INT64_MAX, SHAPE_MISMATCH, "columns");
    REFUSES_INPUT(in.n_rows = in.n_columns = INT64_C(1) << 32, SHAPE_MISMATCH, "2^53");
    REFUSES_INPUT(in.first_row = -1, SHAPE_MISMATCH, "first_row");
    REFUSES_INPUT(in.first_row = INT64_MAX, SHAPE_MISMATCH, "first_row");
    REFUSES_INPUT(in.y_pred.data = NULL, NULL_POINTER, "y_pred");
    REFUSES_INPUT(in.y_pred.dtype = 7, DTYPE_MISMATCH, "y_pred");
    REFUSES_INPUT((in.weights = in.y_true, in.weights.row_stride = 0), STRIDE_INVALID, "weights");
    REFUSES_INPUT(in.y_true.row_stride = INT64_MAX, STRIDE_INVALID, "address space");
    REFUSES_INPUT(in.y_true.row_stride = INT64_MIN, STRIDE_INVALID, "address space");
    REFUSES_INPUT(in.y_true.row_stride = -32, STRIDE_INVALID, "address space");
    REFUSES_INPUT((in.n_columns = 3, in.y_pred.column_stride = INT64_MAX), STRIDE_INVALID,
                  "y_pred");
    REFUSES_INPUT(in.y_true.data = (void *)(UINTPTR_MAX - 3), STRIDE_INVALID, "y_true");
    REFUSES_INPUT(in.groups = nowhere, SHAPE_MISMATCH, "n_groups is 0");
    REFUSES_INPUT((in.groups = nowhere, in.n_groups = INT64_MAX), SHAPE_MISMATCH, "n_groups");
    REFUSES_INPUT((in.groups = nowhere, in.n_groups = in.n_columns = 1 << 30), SHAPE_MISMATCH,
                  "2^48");
    REFUSES_INPUT((in.groups = (int32_t *)(UINTPTR_MAX - 7), in.n_groups = 1), SHAPE_MISMATCH,
                  "groups reaches");
    REFUSES_INPUT((in.groups = high, in.n_groups = 2), INVALID_ARGUMENT, "out of range at row 2");
    REFUSES_INPUT((in.groups = low, in.n_groups = 2), INVALID_ARGUMENT, "out of range at row 1");
}

static void test_a_fault_names_its_column_unless_that_is_shared(void) {
    const double gap[] = {1, 2, 3, NAN};
    n4m_stats_input_t input = n4m_stats_pairs(y, gap, 2);
    n4m_stats_result_t *result;
    input.n_columns = 2;
    input.y_pred.column_stride = 2 * sizeof(double);
    REFUSED(n4m_stats_score(ctx, NULL, &input, &result), INVALID_ARGUMENT, "row 1, column 1;");
    const n4m_stats_error_t *error = n4m_stats_last_error(ctx);
    CHECK(error->row == 1 && error->column == 1 && strcmp(error->kind, "missing") == 0);
    CHECK(strcmp(error->argument, "y_pred") == 0 && strcmp(error->problem, "is missing") == 0);
    input.y_true.data = gap + 2;
    REFUSED(n4m_stats_score(ctx, NULL, &input, &result), INVALID_ARGUMENT, "row 1;");
}

static void test_unaligned_doubles(void) {
    double room[5];
    n4m_stats_input_t input = n4m_stats_pairs(y, p, 4);
    n4m_stats_result_t *result;
    input.y_true.data = memcpy((char *)room + 1, y, sizeof y);
    OK(n4m_stats_score(ctx, NULL, &input, &result));
    CHECK(*n4m_stats_result_values(result, "r2") == (double)0.8);
    n4m_stats_result_destroy(result);
}

static n4m_stats_accumulator_t *filled(const char *metrics, int k, int policy, const double *w) {
    n4m_stats_input_t input = n4m_stats_pairs(y, p, 4);
    n4m_stats_config_t *config;
    n4m_stats_accumulator_t *a;
    input.weights = n4m_stats_doubles(w);
    OK(n4m_stats_config_create(ctx, &config));
    OK(n4m_stats_config_set_metrics(ctx, config, metrics));
    OK(n4m_stats_config_set_k(ctx, config, k));
    OK(n4m_stats_config_set_nan_policy(ctx, config, policy));
    OK(n4m_stats_accumulator_create(ctx, config, &a));
    OK(n4m_stats_accumulator_update(ctx, a, &input));
    n4m_stats_config_destroy(config);
    return a;
}

static void test_unlike_accumulators(void) {
    const struct {
        n4m_stats_accumulator_t *other;
        const char *words;
    } unlike[] = {
        {filled("all", 1, 0, NULL), "in metrics"},    {filled("mae", 1, 0, NULL), "in metrics"},
        {filled("r2,mae", 1, 0, NULL), "in metrics"}, {filled("mse,mae", 2, 0, NULL), "in k"},
        {filled("mae,mse", 1, 1, NULL), "in nan"},    {filled("mae,mse", 1, 0, y), "weights came"},
    };
    n4m_stats_accumulator_t *a = filled("mse,mae", 1, 0, NULL);
    for (size_t i = 0; i < sizeof unlike / sizeof *unlike; i++) {
        REFUSED(n4m_stats_accumulator_merge(ctx, a, unlike[i].other), INVALID_ARGUMENT,
                unlike[i].words);
        n4m_stats_accumulator_destroy(unlike[i].other);
    }
    n4m_stats_accumulator_destroy(a);
}

static void test_accumulator(void) {
    const double gap[] = {1, 2, NAN, 4};
    n4m_stats_input_t input = n4m_stats_pairs(y, p, 4), bad = n4m_stats_pairs(y, gap, 4);
    n4m_stats_accumulator_t *a, *b = NULL;
    n4m_stats_result_t *streamed, *whole;
    unsigned char bytes[256];
    size_t size, needed;
    OK(n4m_stats_accumulator_create(ctx, NULL, &a));
    REFUSED(n4m_stats_accumulator_result(ctx, a, &streamed), INVALID_ARGUMENT, "no rows");
    OK(n4m_stats_accumulator_update(ctx, a, &input));
    bad.first_row = 100;
    REFUSED(n4m_stats_accumulator_update(ctx, a, &bad), INVALID_ARGUMENT,
            "y_pred is missing at row 102");
    CHECK(n4m_stats_last_error_row(ctx) == 102);
    bad.n_rows = -1;
    REFUSED(n4m_stats_accumulator_update(ctx, a, &bad), SHAPE_MISMATCH, "rows");
    bad = input, bad.n_columns = 2;
    REFUSED(n4m_stats_accumulator_update(ctx, a, &bad), SHAPE_MISMATCH, "has 1 column");
    bad = input, bad.groups = (const int32_t *)64;
    REFUSED(n4m_stats_accumulator_update(ctx, a, &bad), SHAPE_MISMATCH, "groups");
    bad = input, bad.weights = input.y_true;
    REFUSED(n4m_stats_accumulator_update(ctx, a, &bad), INVALID_ARGUMENT, "weights came");
    bad = input, bad.reference = input.y_true;
    REFUSED(n4m_stats_accumulator_update(ctx, a, &bad), INVALID_ARGUMENT, "reference came");

    OK(n4m_stats_accumulator_to_bytes(ctx, a, NULL, 0, &needed));
    REFUSED(n4m_stats_accumulator_to_bytes(ctx, a, bytes, needed - 1, &size), INVALID_ARGUMENT,
            "capacity");
    CHECK(n4m_stats_accumulator_to_bytes(ctx, a, bytes, needed, &size) == N4M_OK && size == needed);
    for (size_t cut = 0; cut < size; cut++)
        REFUSED(n4m_stats_accumulator_from_bytes(ctx, bytes, cut, &b), CORRUPT_BUFFER, "corrupt");
    REFUSED(n4m_stats_accumulator_from_bytes(ctx, "some other file", 15, &b), CORRUPT_BUFFER,
            "N4MA");
    CHECK(!b && !n4m_stats_accumulator_groups(b) && !n4m_stats_accumulator_columns(b));
    n4m_stats_accumulator_destroy(b);
    OK(n4m_stats_accumulator_from_bytes(ctx, bytes, size, &b));
    OK(n4m_stats_accumulator_result(ctx, b, &streamed));
    OK(n4m_stats_score(ctx, NULL, &input, &whole));
    CHECK(same_result(streamed, whole));
    n4m_stats_result_destroy(streamed);
    n4m_stats_result_destroy(whole);
    n4m_stats_accumulator_destroy(a);
    n4m_stats_accumulator_destroy(b);
}

static void test_fit(void) {
    int64_t counts[2] = {0, 0};
    double x;
    CHECK(n4m_fit_rmse_from_mse(ctx, 6.25, &x) == N4M_OK && x == 2.5);
    CHECK(n4m_fit_aic_from_mse(ctx, 1, 9, 3, &x) == N4M_OK && x == 6);
    CHECK(n4m_fit_bic_from_mse(ctx, -0.0, 9, 3, &x) == N4M_OK && x == -INFINITY);
    CHECK(n4m_fit_rmse_from_mse(ctx, INFINITY, &x) == N4M_OK && x == INFINITY);
    CHECK(n4m_fit_aic_from_mse(ctx, INFINITY, 9, 3, &x) == N4M_OK && x == INFINITY);
    CHECK(n4m_fit_rmse_from_mse(ctx, -NAN, &x) == N4M_OK && isnan(x));
    CHECK(n4m_fit_aic_from_mse(ctx, NAN, 9, 3, &x) == N4M_OK && isnan(x));
    REFUSED(n4m_fit_rmse_from_mse(ctx, -5e-324, &x), INVALID_ARGUMENT, "negative");
    REFUSED(n4m_fit_aic_from_mse(ctx, -1, 9, 3, &x), INVALID_ARGUMENT, "negative");
    REFUSED(n4m_fit_aic_from_mse(ctx, 1, 0, 3, &x), INVALID_ARGUMENT, "n is 0");
    REFUSED(n4m_fit_bic_from_mse(ctx, 1, 9, -1, &x), INVALID_ARGUMENT, "k is -1");
    REFUSED(n4m_fit_fold_counts(ctx, y, p, -1, 2, counts), INVALID_ARGUMENT, "n is -1");
    REFUSED(n4m_fit_fold_counts(ctx, y, p, 4, NAN, counts), INVALID_ARGUMENT, "fold");
    REFUSED(n4m_fit_fold_counts(ctx, y, p, 4, 1, counts), INVALID_ARGUMENT, "fold");
    OK(n4m_fit_fold_counts(ctx, NULL, NULL, 0, 2, counts));
    const double no_ratio[] = {0, -1, INFINITY, NAN};
    OK(n4m_fit_fold_counts(ctx, no_ratio, p, 4, 2, counts));
    OK(n4m_fit_fold_counts(ctx, y, no_ratio, 4, 2, counts));
    OK(n4m_fit_fold_counts(ctx, y, p, 4, 1.5, counts));
    CHECK(n4m_fit_within_fold(ctx, counts, &x) == N4M_OK && x == 75);
    const double tiny[] = {15 * 0x1p-1074, 17 * 0x1p-1074}; /* 16.5 must not round up to 17 */
    OK(n4m_fit_fold_counts(ctx, tiny, tiny + 1, 1, 1.1, counts));
    OK(n4m_fit_fold_counts(ctx, tiny, y, 1, INFINITY, counts));
    OK(n4m_fit_fold_counts(ctx, y + 3, p, 1, 2, counts));
    CHECK(counts[0] == 4 && counts[1] == 7);
    REFUSED(n4m_fit_within_fold(ctx, (int64_t[]){2, 1}, &x), INVALID_ARGUMENT, "counts");
    REFUSED(n4m_fit_within_fold(ctx, (int64_t[]){-1, 1}, &x), INVALID_ARGUMENT, "counts");
}

static void *volatile unusable = (void *)64;

/* A(i) is NULL for one i at a time, the context first. No other pointer may be followed. */
#define A(i) ((i) == null ? NULL : (i) == 0 ? (void *)ctx : unusable)
#define NEEDS_POINTERS(count, call)                                                                \
    for (int null = 0; null < (count); null++) CHECK((call) == N4M_ERR_NULL_POINTER)

static void test_null_pointers(void) {
    NEEDS_POINTERS(2, n4m_context_get_num_threads(A(0), A(1)));
    NEEDS_POINTERS(2, n4m_stats_get_kernel(A(0), A(1)));
    NEEDS_POINTERS(4, n4m_stats_regression_scores(A(0), A(1), A(2), 1, A(3)));
    NEEDS_POINTERS(3, n4m_stats_get_first_pass_counts(A(0), A(1), A(2)));
    NEEDS_POINTERS(1, n4m_stats_set_exact_only(A(0), 1));
    NEEDS_POINTERS(1, n4m_stats_set_interrupt(A(0), NULL, NULL));
    NEEDS_POINTERS(3, n4m_stats_set_spelling(A(0), A(1), A(2)));
    NEEDS_POINTERS(3, n4m_stats_regression_scores_of(A(0), A(1), A(2)));
    NEEDS_POINTERS(3, n4m_stats_calibration(A(0), NULL, A(1), A(2)));
    NEEDS_POINTERS(3, n4m_stats_rank(A(0), NULL, A(1), NULL, A(2)));
    NEEDS_POINTERS(4, n4m_stats_accumulator_result_like(A(0), A(1), A(2), A(3)));
    NEEDS_POINTERS(2, n4m_fit_score(A(0), NULL, y, p, 4, NULL, 0, A(1)));
    NEEDS_POINTERS(2, n4m_stats_config_create(A(0), A(1)));
    NEEDS_POINTERS(3, n4m_stats_config_clone(A(0), A(1), A(2)));
    NEEDS_POINTERS(3, n4m_stats_config_set_metrics(A(0), A(1), A(2)));
    NEEDS_POINTERS(2, n4m_stats_config_set_k(A(0), A(1), 1));
    NEEDS_POINTERS(2, n4m_stats_config_set_nan_policy(A(0), A(1), 1));
    NEEDS_POINTERS(2, n4m_stats_config_set_season(A(0), A(1), 1));
    NEEDS_POINTERS(2, n4m_stats_config_fields(A(0), NULL, 0, A(1)));
    NEEDS_POINTERS(4, n4m_stats_accumulator_merge_groups(A(0), A(1), A(2), A(3), 1));
    NEEDS_POINTERS(3, n4m_stats_score(A(0), NULL, A(1), A(2)));
    NEEDS_POINTERS(2, n4m_stats_accumulator_create(A(0), NULL, A(1)));
    NEEDS_POINTERS(3, n4m_stats_accumulator_create_like(A(0), A(1), A(2)));
    NEEDS_POINTERS(3, n4m_stats_accumulator_update(A(0), A(1), A(2)));
    NEEDS_POINTERS(3, n4m_stats_accumulator_merge(A(0), A(1), A(2)));
    NEEDS_POINTERS(3, n4m_stats_accumulator_result(A(0), A(1), A(2)));
    NEEDS_POINTERS(3, n4m_stats_accumulator_to_bytes(A(0), A(1), NULL, 0, A(2)));
    NEEDS_POINTERS(3, n4m_stats_accumulator_from_bytes(A(0), A(1), 9, A(2)));
    NEEDS_POINTERS(2, n4m_fit_rmse_from_mse(A(0), 1, A(1)));
    NEEDS_POINTERS(2, n4m_fit_aic_from_mse(A(0), 1, 1, 1, A(1)));
    NEEDS_POINTERS(2, n4m_fit_bic_from_mse(A(0), 1, 1, 1, A(1)));
    NEEDS_POINTERS(4, n4m_fit_fold_counts(A(0), A(1), A(2), 1, 2, A(3)));
    NEEDS_POINTERS(3, n4m_fit_within_fold(A(0), A(1), A(2)));
}

int main(void) {
    OK(n4m_context_create(&ctx));
    test_versions();
    test_context();
    test_a_context_of_another_library();
    test_a_kernel_that_is_lacking();
    test_regression_scores();
    test_config_and_result();
    test_impossible_inputs();
    test_a_fault_names_its_column_unless_that_is_shared();
    test_unaligned_doubles();
    test_unlike_accumulators();
    test_accumulator();
    test_fit();
    test_null_pointers();
    n4m_context_destroy(ctx);
    return 0;
}
