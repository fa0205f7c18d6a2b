/* The general entry point. */
#include "call.h"
#include "series.h"

static n4m_outcome fill(n4m_context_t *ctx, n4m_call *call, void *table) {
    return n4m_fill_table(table, call, &ctx->first_pass);
}

n4m_status_t n4m_score_groups(n4m_context_t *ctx, const n4m_stats_config_t *config,
                              const n4m_stats_input_t *input, n4m_stats_result_t **out) {
    n4m_stats_result_t *result;
    TRY(n4m_result_for(ctx, config, input, 0, &result));
    const n4m_task task = {config, input, &result->table.selection->plan, fill, &result->table};
    return n4m_result_deliver(ctx, n4m_run(ctx, task), result, out);
}

n4m_status_t n4m_stats_score(n4m_context_t *ctx, const n4m_stats_config_t *config,
                             const n4m_stats_input_t *input, n4m_stats_result_t **out) {
    REQUIRE(input);
    REQUIRE(out);
    config = n4m_config_or_default(config);
    n4m_stats_input_t rows;
    TRY(n4m_take_input(ctx, &rows, input));
    if (!takes_means(&rows) || rows.n_rows == 0) return n4m_score_groups(ctx, config, &rows, out);
    return n4m_average_series(ctx, (n4m_averaging){.config = config, .input = &rows}, out);
}
