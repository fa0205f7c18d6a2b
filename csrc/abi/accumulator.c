#include "accumulator.h"

#include <stdlib.h>

#include "../exact/float_env.h"
#include "input.h"
#include "result.h"

n4m_status_t n4m_stats_accumulator_create(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                          n4m_stats_accumulator_t **out) {
    REQUIRE(out);
    config = n4m_config_or_default(config);
    TRY(n4m_check_metrics(ctx, config, OPEN_SITUATION));
    n4m_stats_accumulator_t *accumulator = malloc(sizeof *accumulator);
    if (!accumulator) return n4m_out_of_memory(ctx);
    accumulator->config = *config;
    accumulator->started = false;
    accumulator->situation = OPEN_SITUATION;
    n4m_sums_clear(&accumulator->sums);
    *out = accumulator;
    return N4M_OK;
}

void n4m_stats_accumulator_destroy(n4m_stats_accumulator_t *accumulator) { free(accumulator); }

/* Guessing a weight or a reference for the rows without one could give a plausible wrong score. */
static n4m_status_t check_alike(n4m_context_t *ctx, const n4m_stats_accumulator_t *accumulator,
                                n4m_situation incoming) {
    if (!accumulator->started) return N4M_OK;
    if (accumulator->situation.weighted != incoming.weighted)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                        "weights came with some rows but not with others; give them with all "
                        "(ones will do) or with none");
    if (accumulator->situation.has_reference != incoming.has_reference)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                        "reference came with some rows but not with others; give it with all or "
                        "with none");
    return N4M_OK;
}

/* The one place where an accumulator changes, once nothing else can fail. */
static n4m_status_t absorb(n4m_context_t *ctx, n4m_stats_accumulator_t *accumulator,
                           const n4m_sums *sums, n4m_situation situation) {
    if (accumulator->sums.n + accumulator->sums.n_omitted + sums->n + sums->n_omitted >=
        COUNT_LIMIT)
        return n4m_fail(ctx, N4M_ERR_UNSUPPORTED,
                        "too many rows: an accumulator holds fewer than 2^53");
    accumulator->started = true;
    accumulator->situation = situation;
    n4m_sums_merge(&accumulator->sums, sums);
    return N4M_OK;
}

typedef struct {
    n4m_context_t *ctx;
    n4m_stats_accumulator_t *accumulator;
    const n4m_stats_input_t *input;
    n4m_status_t status;
} updating;

static void add_input(void *argument) {
    updating *u = argument;
    const n4m_stats_config_t *config = &u->accumulator->config;
    const n4m_source source = {u->input, u->ctx->kernel, config->omit_missing};
    const n4m_situation situation = situation_of(u->input, true);
    n4m_sums sums;
    if (n4m_sum_rows(&sums, n4m_select(config, situation).needs, &source,
                     (n4m_rows){NULL, 0, u->input->n_rows}, 0, 1, n4m_max_threads(u->ctx)))
        u->status = absorb(u->ctx, u->accumulator, &sums, situation);
    else
        u->status = n4m_refuse_fault(u->ctx, &source);
}

n4m_status_t n4m_stats_accumulator_update(n4m_context_t *ctx, n4m_stats_accumulator_t *accumulator,
                                          const n4m_stats_input_t *input) {
    REQUIRE(accumulator);
    REQUIRE(input);
    if (input->groups || input->n_columns != 1)
        return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH,
                        "an accumulator takes one column without groups; use one for each");
    TRY(n4m_check_input(ctx, input));
    if (input->n_rows == 0) return N4M_OK;
    TRY(n4m_check_metrics(ctx, &accumulator->config, situation_of(input, true)));
    TRY(check_alike(ctx, accumulator, situation_of(input, true)));
    TRY(n4m_require_kernel(ctx));
    updating u = {ctx, accumulator, input, N4M_OK};
    n4m_in_default_float_env(add_input, &u);
    return u.status;
}

static bool includes(const n4m_stats_config_t *a, const n4m_stats_config_t *b) {
    for (int i = 0; i < b->count; i++)
        if (!memchr(a->metric, b->metric[i], (size_t)a->count)) return false;
    return true;
}

/* "all" is a shorter list in the bytes of an earlier release; a merge keeps what both have. */
static bool same_metrics(const n4m_stats_config_t *a, const n4m_stats_config_t *b) {
    if (a->all != b->all) return false;
    return a->all ? includes(a, b) || includes(b, a) : includes(a, b) && includes(b, a);
}

n4m_status_t n4m_stats_accumulator_merge(n4m_context_t *ctx, n4m_stats_accumulator_t *accumulator,
                                         const n4m_stats_accumulator_t *other) {
    REQUIRE(accumulator);
    REQUIRE(other);
    const n4m_stats_config_t *a = &accumulator->config, *b = &other->config;
    const char *difference = !same_metrics(a, b)                  ? "metrics"
                             : a->k != b->k                       ? "k"
                             : a->omit_missing != b->omit_missing ? "nan_policy"
                                                                  : NULL;
    if (difference)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                        "cannot merge accumulators that differ in %s; make both with the same "
                        "configuration",
                        difference);
    if (!other->started) return N4M_OK;
    TRY(check_alike(ctx, accumulator, other->situation));
    TRY(absorb(ctx, accumulator, &other->sums, other->situation));
    if (b->count < a->count) accumulator->config = *b;
    return N4M_OK;
}

typedef struct {
    const n4m_sums *sums;
    n4m_stats_result_t *result;
} finishing;

static void fill_result(void *argument) {
    finishing *f = argument;
    n4m_score_cell(f->result->table, 0, &f->result->selection, f->sums, NULL);
}

n4m_status_t n4m_stats_accumulator_result(n4m_context_t *ctx,
                                          const n4m_stats_accumulator_t *accumulator,
                                          n4m_stats_result_t **out) {
    REQUIRE(accumulator);
    REQUIRE(out);
    if (!accumulator->started) return n4m_refuse_no_rows(ctx);
    if (accumulator->sums.n + accumulator->sums.n_omitted == 0) return n4m_refuse_zero_weights(ctx);
    n4m_selection selection = n4m_select(&accumulator->config, accumulator->situation);
    finishing f = {&accumulator->sums, n4m_result_create(&selection, 1)};
    if (!f.result) return n4m_out_of_memory(ctx);
    n4m_in_default_float_env(fill_result, &f);
    *out = f.result;
    return N4M_OK;
}
