/* Sums the rows of a band block by block, on one thread or several. */
#include <stdlib.h>

#include "loop.h"
#include "scales.h"

/* No interrupt is heard while the caller waits for the last turns, so they must be short. */
static int64_t rows_per_turn(const n4m_band *band) {
    return turns_for(128, with_members(band->source, 1)) * BLOCK_ROWS;
}

/* Columns take turns within a block, so that interleaved ones are fetched from memory once. Those
 * that share their truth and omit no row of the block share its sums too. */
static n4m_outcome add_block(const n4m_band *band, n4m_rows rows) {
    const n4m_source *source = band->source;
    const n4m_plan *plan = band->sums->plan;
    const n4m_reading *reading = &band->workspace->reading;
    const bool one_truth = band->width > 1 && is_shared(source->input, ARRAY_TRUTH) &&
                           is_shared(source->input, ARRAY_WEIGHTS);
    n4m_sums *truth = NULL;
    for (int j = 0; j < band->width; j++) {
        if (!n4m_read_block(&band->workspace->reading, source, rows, band->first_column + j))
            return FAULTY_INPUT;
        n4m_sums *sums = &band->sums[j];
        n4m_kinds kinds = plan->kinds & ~plan->of_training;
        sums->n += reading->block.n;
        sums->n_omitted += reading->n_omitted;
        if (one_truth && reading->n_omitted == 0) {
            if (!truth) {
                n4m_sums_clear(truth = &band->sums[band->width]);
                n4m_sums_fill(truth, plan->of_truth, source->kernel, band->workspace);
            }
            n4m_sums_merge(sums, truth);
            kinds &= ~plan->of_truth;
        }
        n4m_sums_fill(sums, kinds, source->kernel, band->workspace);
    }
    const int64_t work = with_members(source, rows.count) * band->width * plan->count;
    return goes_on(&band->workspace->watcher, work) ? DONE : CANCELLED;
}

static n4m_outcome add_run(void *state, void *sums, n4m_workspace *workspace, int64_t turn) {
    n4m_band band = *(const n4m_band *)state;
    band.sums = sums;
    band.workspace = workspace;
    const int64_t first = turn * rows_per_turn(&band), end = first + rows_per_turn(&band);
    for (int64_t i = first; i < end && i < band.rows.count; i += BLOCK_ROWS)
        STEP(add_block(&band, block_at(band.rows, i)));
    return DONE;
}

static n4m_sums *cleared(n4m_sums *sums, int count) {
    for (int j = 0; sums && j < count; j++) n4m_sums_clear(&sums[j]);
    return sums;
}

static void *create_sums(void *state) {
    const n4m_band *band = state;
    return cleared(n4m_sums_create(band->sums->plan, sums_in_band(band->width)), band->width);
}

static void take_in_sums(void *state, void *sums) {
    const n4m_band *band = state;
    for (int j = 0; j < band->width; j++) n4m_sums_merge(&band->sums[j], (n4m_sums *)sums + j);
    free(sums);
}

n4m_outcome n4m_sum_band(const n4m_band *band) {
    const int64_t cost =
        with_members(band->source, band->rows.count) * band->width * cost_of_row(band->sums->plan);
    const n4m_loop loop = {turns_for(band->rows.count, rows_per_turn(band)),
                           n4m_threads_for(cost, band->max_threads),
                           (void *)band,
                           add_run,
                           create_sums,
                           take_in_sums};
    STEP(n4m_run_loop(&loop, cleared(band->sums, band->width), band->workspace));
    for (int j = 0; band->scales && j < band->width; j++)
        n4m_add_scale(&band->sums[j], band->scales, band->group, band->first_column + j);
    return DONE;
}
