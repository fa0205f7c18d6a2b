#include "context.h"

#include <stdio.h>
#include <stdlib.h>

#include "../sums/threads.h"

const char n4m_context_mark = 0;

static const n4m_kernel *find_kernel(const char *name) {
    const n4m_kernel *kernel = n4m_kernel_at(0);
    for (int i = 1; kernel && name[0] && strcmp(name, kernel->name) != 0; i++)
        kernel = n4m_kernel_at(i);
    return kernel;
}

static n4m_status_t lacks_kernel(n4m_context_t *ctx, const char *origin, const char *name) {
    n4m_fail(ctx, N4M_ERR_BACKEND_UNAVAILABLE,
             "%s asks for the kernel \"%.31s\", which this build or CPU lacks; it has", origin,
             name);
    for (int i = 0; n4m_kernel_at(i); i++)
        n4m_explain(ctx, "%s %s", i ? "," : "", n4m_kernel_at(i)->name);
    return N4M_ERR_BACKEND_UNAVAILABLE;
}

n4m_status_t n4m_require_kernel(n4m_context_t *ctx) {
    return ctx->kernel ? N4M_OK : lacks_kernel(ctx, "N4M_STATS_KERNEL", ctx->wanted_kernel);
}

n4m_status_t n4m_stats_set_kernel(n4m_context_t *ctx, const char *name) {
    TRY(check_context(ctx));
    const n4m_kernel *kernel = find_kernel(name ? name : "");
    if (!kernel) return lacks_kernel(ctx, "the call", name);
    ctx->kernel = kernel;
    return N4M_OK;
}

n4m_status_t n4m_stats_get_kernel(n4m_context_t *ctx, const char **name) {
    REQUIRE(name);
    TRY(n4m_require_kernel(ctx));
    *name = ctx->kernel->name;
    return N4M_OK;
}

n4m_status_t n4m_stats_set_exact_only(n4m_context_t *ctx, int32_t exact_only) {
    TRY(check_context(ctx));
    ctx->first_pass.skipped = exact_only != 0;
    return N4M_OK;
}

n4m_status_t n4m_stats_get_first_pass_counts(n4m_context_t *ctx, int64_t *cells,
                                             int64_t *in_doubt) {
    REQUIRE(cells);
    REQUIRE(in_doubt);
    *cells = ctx->first_pass.cells;
    *in_doubt = ctx->first_pass.in_doubt;
    return N4M_OK;
}

n4m_status_t n4m_context_create(n4m_context_t **out) {
    if (!out) return N4M_ERR_NULL_POINTER;
    n4m_context_t *ctx = malloc(sizeof *ctx);
    if (!ctx) return N4M_ERR_OUT_OF_MEMORY;
    ctx->mark = &n4m_context_mark;
    ctx->wanted_kernel[0] = '\0';
    ctx->spellings[0] = '\0';
    ctx->first_pass = (n4m_first_pass){false, 0, 0};
    ctx->is_interrupted = NULL;
    ctx->interrupt_state = NULL;
    ctx->is_running = false;
    ctx->n_threads = 0;
    ctx->environment_threads = 0;
#ifndef __wasm__ /* which has no environment; asking would make the module import WASI */
    const char *kernel = getenv("N4M_STATS_KERNEL"), *threads = getenv("OMP_NUM_THREADS");
    const char *exact_only = getenv("N4M_STATS_EXACT_ONLY");
    ctx->first_pass.skipped = exact_only && exact_only[0] && strcmp(exact_only, "0") != 0;
    if (kernel) snprintf(ctx->wanted_kernel, sizeof ctx->wanted_kernel, "%s", kernel);
    if (threads) ctx->environment_threads = strtol(threads, NULL, 10);
#endif
    ctx->kernel = find_kernel(ctx->wanted_kernel);
    n4m_context_clear_error(ctx);
    *out = ctx;
    return N4M_OK;
}

void n4m_context_destroy(n4m_context_t *ctx) {
    if (check_context(ctx) == N4M_OK) free(ctx);
}

n4m_status_t n4m_stats_set_interrupt(n4m_context_t *ctx, int32_t (*is_interrupted)(void *state),
                                     void *state) {
    TRY(check_context(ctx));
    ctx->is_interrupted = is_interrupted;
    ctx->interrupt_state = state;
    return N4M_OK;
}

n4m_status_t n4m_context_set_num_threads(n4m_context_t *ctx, int32_t n_threads) {
    TRY(check_context(ctx));
    ctx->n_threads = n_threads;
    return N4M_OK;
}

n4m_status_t n4m_context_get_num_threads(n4m_context_t *ctx, int32_t *out) {
    REQUIRE(out);
    *out = ctx->n_threads;
    return N4M_OK;
}

int n4m_max_threads(const n4m_context_t *ctx) {
    long most = MAX_THREADS;
    if (ctx->n_threads > 0 && ctx->n_threads < most) most = ctx->n_threads;
    if (ctx->environment_threads > 0 && ctx->environment_threads < most)
        most = ctx->environment_threads;
    return (int)most;
}
