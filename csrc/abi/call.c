#include "call.h"

#include <stdlib.h>

#include "../exact/float_env.h"
#include "../sums/gaps.h"
#include "forecasts.h"

static n4m_status_t refuse_fault(n4m_context_t *ctx, const n4m_call *call) {
    static const struct {
        const char *kind, *problem, *advice;
    } wording[] = {
        [FAULT_INFINITE] = {"infinite", "is infinite",
                            "only finite values can be scored, so fix or remove it"},
        [FAULT_INEXACT] = {"inexact", "has an integer that a double cannot hold exactly",
                           "subtract an offset, or round to float64 yourself"},
        [FAULT_NEGATIVE] = {"negative", "is negative", "each weight must be finite and >= 0"},
        [FAULT_CROSSED] = {"crossed", "is above its upper bound",
                           "an interval runs from its lower bound up, so swap or fix them"},
    };
    n4m_source source = call->source;
    const n4m_stats_input_t training = training_of(source.input);
    source.gaps = (n4m_gaps){NULL, NULL, NULL};
    n4m_fault fault = n4m_first_fault(&call->workspace->reading, &source, 0);
    const char *argument = n4m_array_name(fault.array);
    if (fault.kind == NO_FAULT) {
        source.input = &training;
        fault = n4m_first_fault(&call->workspace->reading, &source,
                                call->workspace->watcher.watch->training_row);
        argument = "y_train";
    }
    if (fault.kind == NO_FAULT)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "the input changed while it was read");
    const int64_t row = source.input->first_row + fault.row;
    const int64_t column = is_shared(source.input, fault.array) ? -1 : fault.column;
    n4m_stats_error_t error = n4m_missing_at(argument, row, column);
    if (fault.kind != FAULT_MISSING) {
        error.kind = wording[fault.kind].kind;
        error.problem = wording[fault.kind].problem;
        error.advice = wording[fault.kind].advice;
    }
    if (fault.member >= 0) {
        const n4m_stats_forecast_t *f =
            source.input->forecasts + (source.input->n_forecasts > 1 ? fault.column : 0);
        if (f->levels || f->n_members > 1) error.member = fault.member;
        if (f->levels) error.level = f->levels[fault.member];
    }
    const n4m_status_t status = n4m_refuse_value(ctx, error);
    return fault.kind == FAULT_INEXACT ? N4M_ERR_DTYPE_MISMATCH : status;
}

static n4m_status_t status_of(n4m_context_t *ctx, const n4m_call *call, n4m_outcome outcome) {
    if (is_stopped(call->workspace->watcher.watch))
        return n4m_fail(ctx, N4M_ERR_CANCELLED, "the call was cancelled");
    if (outcome == DONE) return N4M_OK;
    const n4m_stats_error_t *refusal = &call->workspace->watcher.watch->refusal;
    if (refusal->kind) return n4m_refuse_value(ctx, *refusal);
    if (outcome == FAULTY_INPUT) return refuse_fault(ctx, call);
    if (outcome == NO_MEMORY) return n4m_out_of_memory(ctx);
    return n4m_fail(ctx, N4M_ERR_INTERNAL, "a formula needed more digits than n4m-stats keeps");
}

static bool is_fetched(const n4m_stats_input_t *input) {
    for (int a = 0; a < N_ARRAYS; a++) {
        const int64_t n_views = views_of(input, a) ? input->n_columns : 1;
        for (int64_t j = 0; j < n_views; j++)
            if (column_view(input, a, j).dtype == N4M_STATS_FETCHED) return true;
    }
    for (int64_t j = 0; j < input->n_forecasts; j++)
        for (int64_t k = 0; k < input->forecasts[j].n_members; k++)
            if (input->forecasts[j].members[k].dtype == N4M_STATS_FETCHED) return true;
    return false;
}

static int threads_for(const n4m_context_t *ctx, const n4m_stats_input_t *input) {
    if (is_fetched(input)) return 1;
    if (!has_training(input)) return n4m_max_threads(ctx);
    const n4m_stats_input_t training = training_of(input);
    return is_fetched(&training) ? 1 : n4m_max_threads(ctx);
}

typedef struct {
    n4m_context_t *ctx;
    const n4m_task *task;
    n4m_workspace *workspace;
    n4m_status_t status;
} running;

static void run(void *argument) {
    running *r = argument;
    const n4m_task *task = r->task;
    const int32_t nan_policy = task->config->nan_policy;
    n4m_watch watch = {.is_interrupted = r->ctx->is_interrupted,
                       .interrupt_state = r->ctx->interrupt_state};
    workspace_start(r->workspace, &watch, true);
    n4m_call call = {.source = {.input = task->input,
                                .kernel = r->ctx->kernel,
                                .omit_missing = nan_policy != N4M_STATS_NAN_RAISE,
                                .needs_no_point = task->plan->needs_no_point},
                     .n_groups = groups_in(task->input),
                     .plan = task->plan,
                     .season = task->config->season,
                     .workspace = r->workspace,
                     .max_threads = threads_for(r->ctx, task->input)};
    n4m_forecast *forecasts;
    if (!(r->status = n4m_prepare_forecasts(r->ctx, task->input, task->plan, &forecasts))) {
        call.source.forecasts = forecasts;
        for (int64_t j = 0; forecasts && j < task->input->n_forecasts; j++)
            if (forecasts[j].m > call.source.most_members)
                call.source.most_members = forecasts[j].m;
        if (forecasts && forecasts->large_tile) call.max_threads = 1;
        n4m_outcome outcome = n4m_find_gaps(&call.source, nan_policy, r->workspace);
        if (!outcome) outcome = task->work(r->ctx, &call, task->state);
        r->status = status_of(r->ctx, &call, outcome);
    }
    free(forecasts);
    free((void *)call.source.gaps.lacking);
}

n4m_status_t n4m_run(n4m_context_t *ctx, n4m_task task) {
    TRY(n4m_require_kernel(ctx));
    const bool is_nested = ctx->is_running;
    running r = {ctx, &task, is_nested ? malloc(sizeof *r.workspace) : &ctx->workspace, N4M_OK};
    if (!r.workspace) return n4m_out_of_memory(ctx);
    ctx->is_running = true;
    n4m_in_default_float_env(run, &r);
    ctx->is_running = is_nested;
    if (is_nested) free(r.workspace);
    return r.status;
}
