/* For libFuzzer. A list of metrics is refused with no change, or else has names that read back as
 * themselves, with the numbers that libc reads, and that can be scored and stored. */
#include "check.h"

static n4m_context_t *ctx;

static int has_name(const n4m_stats_config_t *config, int32_t index, const char *wanted) {
    const char *name;
    return n4m_stats_config_metric(config, index, &name) && strcmp(name, wanted) == 0;
}

static void check_spelling(const char *typed, const n4m_stats_config_t *config) {
    const char *name;
    n4m_stats_config_t *again;
    OK(n4m_stats_config_create(ctx, &again));
    for (int32_t i = 0; n4m_stats_config_metric(config, i, &name); i++) {
        OK(n4m_stats_config_set_metrics(ctx, again, name));
        CHECK(has_name(again, 0, name) && !n4m_stats_config_metric(again, 1, NULL));
        for (int32_t before = 0; before < i; before++) CHECK(!has_name(config, before, name));
    }
    n4m_stats_config_destroy(again);
    if (n4m_stats_config_metric(config, 0, &name)->traits & N4M_STATS_NEEDS_NUMBER)
        CHECK(strtod(strchr(typed, '(') + 1, NULL) == strtod(strchr(name, '(') + 1, NULL));
}

static void check_storing(const n4m_stats_config_t *config, const n4m_stats_input_t *input,
                          const n4m_stats_result_t *scored) {
    n4m_stats_accumulator_t *a, *b;
    n4m_stats_result_t *streamed;
    size_t size;
    const n4m_status_t status = n4m_stats_accumulator_create(ctx, config, &a);
    if (strcmp(n4m_stats_last_error(ctx)->kind, "cannot_stream") == 0) return;
    OK(status);
    OK(n4m_stats_accumulator_update(ctx, a, input));
    OK(n4m_stats_accumulator_to_bytes(ctx, a, NULL, 0, &size));
    void *bytes = malloc(size);
    OK(n4m_stats_accumulator_to_bytes(ctx, a, bytes, size, &size));
    OK(n4m_stats_accumulator_from_bytes(ctx, bytes, size, &b));
    OK(n4m_stats_accumulator_result(ctx, b, &streamed));
    const char *field;
    for (int32_t i = 0; (field = n4m_stats_result_field(streamed, i)) != NULL; i++)
        CHECK(memcmp(n4m_stats_result_values(streamed, field),
                     n4m_stats_result_values(scored, field), sizeof(double)) == 0);
    n4m_stats_result_destroy(streamed);
    n4m_stats_accumulator_destroy(a);
    n4m_stats_accumulator_destroy(b);
    free(bytes);
}

/* With every optional input but weights, which some metrics do not allow. Those of losses and of
 * members refuse it. */
static void check_scoring(n4m_stats_config_t *config) {
    static const double y[] = {0.1, 3, 7e100}, p[] = {1e-200, 3.5, 2}, upper[] = {1, 4, 8};
    n4m_stats_input_t input = n4m_stats_pairs(y, p, 3);
    n4m_stats_result_t *scored;
    input.reference = input.y_upper = input.y_train = n4m_stats_doubles(upper);
    input.n_train = 3;
    OK(n4m_stats_config_set_k(ctx, config, 1));
    const n4m_status_t status = n4m_stats_score(ctx, config, &input, &scored);
    if (strcmp(n4m_stats_last_error(ctx)->kind, "wrong_prediction") == 0) return;
    OK(status);
    check_storing(config, &input, scored);
    n4m_stats_result_destroy(scored);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    n4m_stats_config_t *config;
    char *text = calloc(size + 1, 1);
    memcpy(text, bytes, size);
    if (!ctx) OK(n4m_context_create(&ctx));
    n4m_context_clear_error(ctx);
    OK(n4m_stats_config_create(ctx, &config));
    const n4m_status_t status = n4m_stats_config_set_metrics(ctx, config, text);
    if (status == N4M_OK) {
        check_spelling(text, config);
        check_scoring(config);
    } else {
        CHECK(status == N4M_ERR_INVALID_ARGUMENT && strstr(n4m_context_last_error(ctx), "metrics"));
        CHECK(has_name(config, 0, "rmse") && has_name(config, 2, "r2"));
    }
    n4m_stats_config_destroy(config);
    free(text);
    return 0;
}
