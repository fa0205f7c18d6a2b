#include "sums.h"

#include "allocate.h"

n4m_plan n4m_plan_start(n4m_sum_id *room) {
    n4m_plan plan = {.id = room};
    n4m_plan_add(&plan, NEED(W), 0);
    return plan;
}

static bool precedes(n4m_sum_id a, n4m_sum_id b) {
    const uint64_t a_bits = to_bits(a.parameter), b_bits = to_bits(b.parameter);
    return a_bits != b_bits ? a_bits < b_bits : a.kind < b.kind;
}

static void insert(n4m_plan *plan, n4m_sum_id id) {
    int place = plan->count;
    while (place > 0 && precedes(id, plan->id[place - 1])) place--;
    if (place > 0 && !precedes(plan->id[place - 1], id)) return;
    for (int i = plan->count++; i > place; i--) plan->id[i] = plan->id[i - 1];
    plan->id[place] = id;
}

void n4m_plan_add(n4m_plan *plan, n4m_kinds kinds, double parameter) {
    plan->kinds |= kinds;
    for (int kind = 0; kinds >> kind; kind++) {
        if (!(kinds & KIND_BIT(kind))) continue;
        const unsigned traits = n4m_kind_table[kind].traits;
        if (traits & KIND_OF_TRUTH) plan->of_truth |= KIND_BIT(kind);
        if (traits & KIND_OF_TRAINING) plan->of_training |= KIND_BIT(kind);
        if (traits & KIND_IN_MEMORY) plan->in_memory |= KIND_BIT(kind);
        insert(plan, (n4m_sum_id){(n4m_kind_id)kind, traits & KIND_PARAMETER ? parameter : 0});
    }
}

n4m_sums *n4m_sums_create(const n4m_plan *plan, int count) {
    n4m_sums *sums = allocate_array(count, sizeof *sums + (size_t)plan->count * sizeof(n4m_total));
    for (int i = 0; sums && i < count; i++) {
        sums[i].plan = plan;
        sums[i].total = (n4m_total *)(sums + count) + i * plan->count;
    }
    return sums;
}

void n4m_sums_clear(n4m_sums *sums) {
    sums->n = sums->n_omitted = sums->n_naive = 0;
    for (int i = 0; i < sums->plan->count; i++) {
        if (is_maximum(sums->plan->id[i].kind))
            sums->total[i].largest = 0;
        else
            long_sum_clear(&sums->total[i].sum);
    }
}

void n4m_sums_merge(n4m_sums *sums, const n4m_sums *other) {
    sums->n += other->n;
    sums->n_omitted += other->n_omitted;
    sums->n_naive += other->n_naive;
    for (int i = 0; i < sums->plan->count; i++) {
        if (is_maximum(sums->plan->id[i].kind))
            raise_to(&sums->total[i], other->total[i].largest);
        else
            n4m_long_sum_add_multiple(&sums->total[i].sum, &other->total[i].sum, 1);
    }
}

n4m_dyadic n4m_exact_total(n4m_arena *arena, const n4m_sums *sums, n4m_kind_id kind,
                           double parameter) {
    const n4m_total *total = total_of(sums, kind, parameter);
    if (!total) return DYADIC_ZERO;
    if (!is_maximum(kind)) return n4m_dyadic_of_sum(arena, &total->sum);
    return total->largest ? dyadic_of_bits(arena, bits_of(total->largest)) : DYADIC_ZERO;
}

void n4m_fill_each(n4m_filling f) {
    const n4m_plan *plan = f.sums->plan;
    void (*last)(const n4m_filling *) = NULL;
    for (int i = 0; i < plan->count; i++) {
        const n4m_sum_id id = plan->id[i];
        void (*fill)(const n4m_filling *) = n4m_kind_table[id.kind].fill;
        if (!(f.kinds & KIND_BIT(id.kind))) continue;
        if (fill == last && to_bits(id.parameter) == to_bits(f.parameter)) continue;
        f.parameter = id.parameter;
        (last = fill)(&f);
    }
}

void n4m_sums_fill(n4m_sums *sums, n4m_kinds kinds, const n4m_kernel *kernel,
                   n4m_workspace *workspace) {
    const n4m_block *block = &workspace->reading.block;
    kinds &= ~sums->plan->in_memory;
    if (block->n > 0) n4m_fill_each((n4m_filling){kernel, workspace, block, sums, kinds, 0, NULL});
}
