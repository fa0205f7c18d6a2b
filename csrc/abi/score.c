/* The general entry point. */
#include "../exact/float_env.h"
#include "input.h"
#include "result.h"

typedef struct {
    n4m_context_t *ctx;
    n4m_source source;
    n4m_stats_result_t *result;
    n4m_status_t status;
} call;

/* The counts of all cells come first in the table. */
static bool has_rows(n4m_table table) {
    for (int64_t i = 0; i < FIELD_FIRST_METRIC * table.n_cells; i++)
        if (table.values[i] > 0) return true;
    return false;
}

static void fill_result(void *argument) {
    call *c = argument;
    n4m_outcome outcome = n4m_score_cells(c->result->table, &c->result->selection, &c->source,
                                          n4m_max_threads(c->ctx));
    if (outcome == FAULTY_INPUT)
        c->status = n4m_refuse_fault(c->ctx, &c->source);
    else if (outcome == NO_MEMORY)
        c->status = n4m_out_of_memory(c->ctx);
    else if (!has_rows(c->result->table))
        c->status = n4m_refuse_zero_weights(c->ctx);
}

n4m_status_t n4m_stats_score(n4m_context_t *ctx, const n4m_stats_config_t *config,
                             const n4m_stats_input_t *input, n4m_stats_result_t **out) {
    REQUIRE(input);
    REQUIRE(out);
    config = n4m_config_or_default(config);
    TRY(n4m_check_input(ctx, input));
    if (input->n_rows == 0) return n4m_refuse_no_rows(ctx);
    TRY(n4m_check_metrics(ctx, config, situation_of(input, false)));
    TRY(n4m_require_kernel(ctx));

    n4m_selection selection = n4m_select(config, situation_of(input, false));
    int64_t n_cells = input->n_columns * (input->groups ? input->n_groups : 1);
    call c = {ctx,
              {input, ctx->kernel, config->omit_missing},
              n4m_result_create(&selection, n_cells),
              N4M_OK};
    if (!c.result) return n4m_out_of_memory(ctx);
    n4m_in_default_float_env(fill_result, &c);
    if (c.status == N4M_OK)
        *out = c.result;
    else
        n4m_stats_result_destroy(c.result);
    return c.status;
}
