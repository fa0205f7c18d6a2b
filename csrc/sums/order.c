#include "order.h"

#include "filling.h"

/* From a key to the next larger one, or to itself if `rank` + 1 is not past its last copy. */
static n4m_quantile from_key(const uint64_t *keys, int64_t n, uint64_t below, int64_t rank,
                             int quarters) {
    int64_t not_above = 0;
    uint64_t next = UINT64_MAX;
    for (int64_t i = 0; i < n && quarters; i++) {
        uint64_t gap = keys[i] - below - 1; /* wraps around, to last, for the keys not above */
        not_above += keys[i] <= below;
        next = gap < next ? gap : next;
    }
    uint64_t above = not_above > rank + 1 || !quarters ? below : below + 1 + next;
    return (n4m_quantile){bits_of(below), bits_of(above), quarters};
}

static n4m_quantile quantile(n4m_weighted_keys rows, int quarters) {
    const int64_t place = (rows.n - 1) * quarters;
    return from_key(rows.keys, rows.n, n4m_select_rank(rows.keys, rows.n, place / 4), place / 4,
                    (int)(place % 4));
}

/* The least value with this share of the weight at or below it. If that is exactly the share, the
 * quantile lies half way to the next, as the median of an even count does. */
static n4m_quantile weighted_quantile(const n4m_filling *f, n4m_weighted_keys rows, double share) {
    n4m_arena *arena = arena_cleared(&f->workspace->arena);
    const n4m_dyadic target =
        n4m_dyadic_multiply(arena, filled(f, SUM_W), dyadic_of_bits(arena, to_bits(share)));
    bool just;
    const uint64_t key = n4m_select_weight(rows, target, &just, f->kernel, arena);
    return from_key(rows.keys, rows.n, key, rows.n, just ? 2 : 0);
}

/* A key for each row that counts, of that value, and perhaps its weight. The keys are yours
 * to free, and NULL if out of memory. */
static n4m_weighted_keys collect(const n4m_filling *f, int of, bool with_weights) {
    uint64_t *keys = room_for_rows(f, sizeof *keys + with_weights * sizeof(double));
    if (!keys) return (n4m_weighted_keys){0, NULL, NULL};
    double *weights = (double *)(keys + f->all->rows.count);
    int64_t n = 0;
    /* If another thread writes to the input, no row may be left: any answer will do but a crash. */
    keys[0] = key_of(0);
    for (int64_t offset = 0; next_block(f, &offset); n += f->block->n) {
        const double *y = f->block->y.x, *p = f->block->p.x;
        for (int i = 0; i < f->block->n; i++) keys[n + i] = key_of(value_bits(of, y[i], p[i]));
        for (int i = 0; i < f->block->n && with_weights; i++)
            weights[n + i] = weight_in(f->block, i);
    }
    return (n4m_weighted_keys){n ? n : 1, keys, weights};
}

/* No constant has a smaller pinball loss than the quantile. */
void n4m_fill_from_quantile(const n4m_filling *f) {
    const n4m_weighted_keys rows = collect(f, OF_TRUTH, true);
    if (!rows.keys) return;
    const double best = from_bits(weighted_quantile(f, rows, f->parameter).below);
    free(rows.keys);
    for (int64_t offset = 0; next_block(f, &offset);)
        add_pairs(f, f->block->y, constant_column(f, 0, best),
                  (n4m_targets){.d = INTO(QUANTILE_D), .abs_d = INTO(QUANTILE_ABS_D)});
}

bool n4m_order_find(n4m_order *order, n4m_order_needs needs, const n4m_band *band, int64_t column) {
    n4m_sums *sums = &band->sums[column - band->first_column];
    n4m_all_rows all = {band->source, band->rows, column, false};
    const n4m_filling f = {band->source->kernel,
                           band->workspace,
                           &band->workspace->reading.block,
                           sums,
                           sums->plan->in_memory,
                           0,
                           &all};
    n4m_weighted_keys rows;
    if (needs & ORDER_QUARTILES && (rows = collect(&f, OF_TRUTH, false)).keys) {
        order->lower_quartile = quantile(rows, 1);
        order->upper_quartile = quantile(rows, 3);
        free(rows.keys);
    }
    for (int of = 0; of < N_MEDIANS; of++) {
        if (!(needs >> of & ORDER_MEDIANS) || !(rows = collect(&f, of, is_weighted(&f))).keys)
            continue;
        order->median[of] = is_weighted(&f) ? weighted_quantile(&f, rows, 0.5) : quantile(rows, 2);
        free(rows.keys);
    }
    n4m_fill_each(f);
    return !all.out_of_memory;
}
