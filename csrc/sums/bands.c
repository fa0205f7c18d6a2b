#include "bands.h"

#include "allocate.h"
#include "loop.h"
#include "scales.h"

/* Threads take the bands in at most so many runs. */
#define TURNS 256

/* Threads share out either the bands or the rows of each. */
typedef struct {
    const n4m_call *call;
    n4m_outcome (*visit)(void *state, const n4m_band *band);
    void *state;
    n4m_scales scales;
    n4m_groups groups;
    int64_t bands_per_group, n_bands, bands_per_turn;
    int threads_per_band;
} walk;

static n4m_outcome visit_band(const walk *w, n4m_band *band, int64_t index) {
    const int64_t n_columns = band->source->input->n_columns, group = index / w->bands_per_group;
    band->first_column = index % w->bands_per_group * BAND_COLUMNS;
    const int64_t left = n_columns - band->first_column;
    band->width = left < BAND_COLUMNS ? (int)left : BAND_COLUMNS;
    band->first_cell = group * n_columns + band->first_column;
    band->group = group;
    band->rows = band->groups ? rows_of_group(band->groups, group) : all_rows(band->source->input);
    return w->visit(w->state, band);
}

static n4m_outcome visit_run(void *state, void *sums, n4m_workspace *workspace, int64_t turn) {
    const walk *w = state;
    n4m_band band = {.source = &w->call->source,
                     .scales = w->call->scales ? w->call->scales : &w->scales,
                     .groups = w->groups.start ? &w->groups : NULL,
                     .max_threads = w->threads_per_band,
                     .workspace = workspace,
                     .sums = sums};
    const int64_t first = turn * w->bands_per_turn;
    for (int64_t i = first; i < first + w->bands_per_turn && i < w->n_bands; i++) {
        STEP(visit_band(w, &band, i));
        if (!goes_on(&workspace->watcher, band.width * CELL_COST)) return CANCELLED;
    }
    return DONE;
}

static void *create_sums(void *state) {
    const n4m_call *call = ((const walk *)state)->call;
    return n4m_sums_create(call->plan, sums_in_band(call->source.input->n_columns));
}

static void free_sums(void *state, void *sums) { (void)state, free(sums); }

static n4m_outcome visit_all(walk *w) {
    const n4m_stats_input_t *input = w->call->source.input;
    const int64_t row_cost = w->groups.index ? SCATTERED_ROW_COST : cost_of_row(w->call->plan);
    const int64_t rows = with_members(&w->call->source, input->n_rows);
    const int threads = n4m_threads_for(
        (rows * row_cost + w->call->n_groups * CELL_COST) * input->n_columns, w->call->max_threads);
    w->bands_per_group = turns_for(input->n_columns, BAND_COLUMNS);
    w->n_bands = w->bands_per_group * w->call->n_groups;
    w->bands_per_turn = w->n_bands / TURNS + 1;
    const n4m_loop loop = {turns_for(w->n_bands, w->bands_per_turn),
                           w->n_bands >= 4 * threads ? threads : 1,
                           w,
                           visit_run,
                           create_sums,
                           free_sums};
    w->threads_per_band = threads / loop.n_threads;
    void *sums = create_sums(w);
    const n4m_outcome outcome = sums ? n4m_run_loop(&loop, sums, w->call->workspace) : NO_MEMORY;
    free(sums);
    return outcome;
}

n4m_outcome n4m_visit_bands(const n4m_call *call,
                            n4m_outcome (*visit)(void *state, const n4m_band *band), void *state) {
    const n4m_stats_input_t *input = call->source.input;
    walk w = {.call = call, .visit = visit, .state = state};
    n4m_outcome outcome = call->scales ? DONE : n4m_scales_find(&w.scales, call);
    if (!outcome && input->groups &&
        !n4m_groups_find(&w.groups, input, all_rows(input), call->only_groups))
        outcome = NO_MEMORY;
    if (!outcome) outcome = visit_all(&w);
    n4m_groups_free(&w.groups);
    n4m_scales_free(&w.scales);
    return outcome;
}
