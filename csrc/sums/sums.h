/* The sums of some rows. Adding and merging are exact, so the order of either cannot show. */
#ifndef N4M_SUMS_H
#define N4M_SUMS_H

#include "../exact/dyadic.h"
#include "kinds.h"
#include "watch.h"

typedef struct {
    n4m_kind_id kind;
    double parameter; /* 0 for a kind without one */
} n4m_sum_id;

/* The sums that a call needs, each once, ordered by parameter and then by kind. */
typedef struct {
    n4m_kinds kinds, of_truth, of_training, in_memory;
    int count;
    n4m_sum_id *id;
    bool needs_no_point; /* only intervals or members are scored */
} n4m_plan;

/* A plan of the total weight alone, which grows in `room`. */
n4m_plan n4m_plan_start(n4m_sum_id *room);
void n4m_plan_add(n4m_plan *plan, n4m_kinds kinds, double parameter);

typedef union {
    n4m_long_sum sum;
    uint64_t largest; /* for a KIND_MAXIMUM: the key of a double, and 0 before any row */
} n4m_total;

typedef struct {
    const n4m_plan *plan;
    n4m_total *total;     /* one for each sum of the plan */
    int64_t n, n_omitted; /* rows */
    int64_t n_naive;      /* naive forecasts within y_train */
} n4m_sums;

/* An array of `count` sums, yet to be cleared, for one call of free; NULL if out of memory. */
n4m_sums *n4m_sums_create(const n4m_plan *plan, int count);
void n4m_sums_clear(n4m_sums *sums);

/* For sums of one plan. */
void n4m_sums_merge(n4m_sums *sums, const n4m_sums *other);

static inline bool is_maximum(n4m_kind_id kind) {
    return n4m_kind_table[kind].traits & KIND_MAXIMUM;
}

static inline void raise_to(n4m_total *total, uint64_t key) {
    if (key > total->largest) total->largest = key;
}

/* NULL if it is not in the plan. A kind without a parameter ignores the one given. */
static inline n4m_total *total_of(const n4m_sums *sums, n4m_kind_id kind, double parameter) {
    const n4m_plan *plan = sums->plan;
    if (!(plan->kinds & KIND_BIT(kind))) return NULL;
    for (int i = 0; i < plan->count; i++)
        if (plan->id[i].kind == kind && (!(n4m_kind_table[kind].traits & KIND_PARAMETER) ||
                                         to_bits(plan->id[i].parameter) == to_bits(parameter)))
            return &sums->total[i];
    return NULL;
}

/* The same as a number: 0 if it is not in the plan, and 2^1024 for a maximum that overflowed. */
n4m_dyadic n4m_exact_total(n4m_arena *arena, const n4m_sums *sums, n4m_kind_id kind,
                           double parameter);

/* The memory that one thread works in. It is too large for a small stack. */
typedef struct {
    n4m_reading reading;
    double terms[N_PARTS][BLOCK_ROWS];
    n4m_arena arena;
    n4m_watcher watcher;
} n4m_workspace;

static inline void workspace_start(n4m_workspace *workspace, n4m_watch *watch, bool is_caller) {
    workspace->watcher = (n4m_watcher){watch, is_caller, 0};
    workspace->reading.spans[ARRAY_TRUTH] = workspace->reading.spans[ARRAY_PREDICTION] = EMPTY_SPAN;
}

/* All rows of one column, which have been summed without a fault and of which some count. */
typedef struct {
    const n4m_source *source;
    n4m_rows rows;
    int64_t column;
    bool out_of_memory;
} n4m_all_rows;

/* What a kind's function is given: the block that has been read, and where its terms go. */
struct n4m_filling {
    const n4m_kernel *kernel;
    n4m_workspace *workspace;
    const n4m_block *block; /* at least one row */
    n4m_sums *sums;
    n4m_kinds kinds;
    double parameter;
    n4m_all_rows *all; /* for a KIND_IN_MEMORY, which reads the blocks itself */
};

/* Adds the block in the workspace to the sums of these kinds. It counts no rows. */
void n4m_sums_fill(n4m_sums *sums, n4m_kinds kinds, const n4m_kernel *kernel,
                   n4m_workspace *workspace);

/* Calls the function of each of f's kinds, once for each parameter. */
void n4m_fill_each(n4m_filling f);

#endif
