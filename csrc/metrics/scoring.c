#include "scoring.h"

const n4m_count_field n4m_further_counts[] = {
    {"n_ratio", SUM_N_RATIO}, {"n_crossed", SUM_N_CROSSED}, {NULL, N_KINDS}};

n4m_outcome n4m_score_cell(const n4m_table *table, int64_t cell, const n4m_sums *sums,
                           const n4m_order *order, n4m_arena *arena) {
    const n4m_selection *selection = table->selection;
    const int64_t step = table->n_cells;
    double *value = table->values + cell;
    moments m =
        moments_of(arena, sums, order, table->ks ? table->ks[cell % table->n_ks] : selection->k);
    const bool of_quantiles = selection->plan.kinds & NEED(N_CROSSED);
    const int used_by_moments = arena->used;
    value[FIELD_N * step] = (double)sums->n;
    value[FIELD_N_OMITTED * step] = (double)sums->n_omitted;
    int field = FIELD_FIRST_METRIC;
    for (int i = 0; i < selection->count; i++, arena->used = used_by_moments) {
        const n4m_request *request = &selection->request[i];
        m.parameter = request->parameter;
        m.at_level = of_quantiles && request->metric->about.traits & N4M_STATS_TAKES_LEVELS;
        value[field++ * step] = sums->n > 0 ? request->metric->evaluate(&m) : not_a_number();
    }
    for (const n4m_count_field *c = n4m_further_counts; c->name; c++)
        if (selection->plan.kinds & KIND_BIT(c->kind))
            value[field++ * step] = quotient(&m, sum_of(&m, c->kind), integer(&m, 1));
    return arena->exhausted ? ARENA_EXHAUSTED : DONE;
}

n4m_outcome n4m_score_band(void *table, const n4m_band *band) {
    const n4m_order_needs needs = ((const n4m_table *)table)->selection->order;
    n4m_outcome outcome = n4m_sum_band(band);
    for (int j = 0; j < band->width && !outcome; j++) {
        const n4m_sums *sums = &band->sums[j];
        n4m_order order;
        if (needs && sums->n > 0 && !n4m_order_find(&order, needs, band, band->first_column + j))
            return NO_MEMORY;
        if (is_stopped(band->workspace->watcher.watch)) return CANCELLED;
        outcome =
            n4m_score_cell(table, band->first_cell + j, sums, &order, &band->workspace->arena);
    }
    return outcome;
}
