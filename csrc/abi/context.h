/* The context from the inside: how the other entry points fail, and what they may use. */
#ifndef N4M_ABI_CONTEXT_H
#define N4M_ABI_CONTEXT_H

#include <n4m/n4m.h>

#include "../metrics/first_pass.h"

/* Its address marks the contexts of this copy of the library. */
extern const char n4m_context_mark;

/* libn4m's contexts have the same type. Of one of those, only the place of `mark` is read. If
 * libn4m is given one of ours, its 4 kB of writes reach only the mark and the scratch after it. */
struct n4m_context {
    const char *mark;
    n4m_arena arena;          /* for what happens outside n4m_run */
    const n4m_kernel *kernel; /* NULL if N4M_STATS_KERNEL names one that is lacking */
    char wanted_kernel[32];
    n4m_first_pass first_pass;
    int32_t n_threads;
    long environment_threads; /* OMP_NUM_THREADS; 0 or less without it */
    int32_t (*is_interrupted)(void *state);
    void *interrupt_state;
    n4m_stats_error_t error;
    char message[1536], metric_at_fault[NAME_BYTES];
    char spellings[501]; /* our word and the caller's, each ended by a 0, and so on up to "" */
    bool is_running;     /* then a call from a callback needs a workspace of its own */
    n4m_workspace workspace;
};

#ifdef __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

/* Records the cause, and returns the status. */
PRINTF_LIKE(3)
n4m_status_t n4m_fail(n4m_context_t *ctx, n4m_status_t status, const char *format, ...);

/* Appends to the cause, as far as there is room. */
PRINTF_LIKE(2) void n4m_explain(n4m_context_t *ctx, const char *format, ...);

/* Appends a number in its shortest spelling. Call it in the default floating-point environment. */
void n4m_explain_number(n4m_context_t *ctx, double x);

/* Gives the recorded cause a kind and an argument, both static texts, and returns the status. */
n4m_status_t n4m_blame(n4m_context_t *ctx, n4m_status_t status, const char *kind,
                       const char *argument);

/* Fails with the message that n4m/context.h shows for one value. All texts are static. */
n4m_status_t n4m_refuse_value(n4m_context_t *ctx, n4m_stats_error_t error);

/* What is said of a NaN. */
n4m_stats_error_t n4m_missing_at(const char *argument, int64_t row, int64_t column);

/* Fails with that. */
n4m_status_t n4m_refuse_missing(n4m_context_t *ctx, const char *argument, int64_t row,
                                int64_t column);

/* Fails with a message that starts with the name of an argument. */
#define REFUSE(argument, ...)                                                                      \
    n4m_blame(ctx, n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, NAMED(argument) " " __VA_ARGS__),       \
              "other", argument)

#define TRY(call)                                                                                  \
    do {                                                                                           \
        n4m_status_t status_of_call = (call);                                                      \
        if (status_of_call != N4M_OK) return status_of_call;                                       \
    } while (0)

static inline n4m_status_t check_context(const n4m_context_t *ctx) {
    if (!ctx) return N4M_ERR_NULL_POINTER;
    return ctx->mark == &n4m_context_mark ? N4M_OK : N4M_ERR_ABI_MISMATCH;
}

static inline n4m_status_t check_pointer(n4m_context_t *ctx, const void *pointer,
                                         const char *name) {
    TRY(check_context(ctx));
    if (pointer) return N4M_OK;
    n4m_fail(ctx, N4M_ERR_NULL_POINTER, "%s is NULL", name);
    return N4M_ERR_NULL_POINTER;
}

/* Returns from the function unless `ctx` is ours and this pointer is not NULL. */
#define REQUIRE(pointer) TRY(check_pointer(ctx, pointer, #pointer))

n4m_status_t n4m_out_of_memory(n4m_context_t *ctx);
n4m_status_t n4m_require_kernel(n4m_context_t *ctx);
int n4m_max_threads(const n4m_context_t *ctx);

#endif
