/* Makes, updates and scores accumulators. Only a merge changes one. */
#include "accumulator.h"

#include "../sums/allocate.h"
#include "call.h"
#include "series.h"

n4m_status_t n4m_accumulator_make(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                  bool started, int32_t with, const n4m_stats_config_t *also,
                                  n4m_stats_accumulator_t **out) {
    /* A y_train may come at any time, and before the first row so may all else. */
    const int32_t possible = with | N4M_STATS_WITH_STREAMING | N4M_STATS_WITH_TRAINING |
                             (started ? 0 : WITH_ROWS_TO_COME);
    TRY(n4m_check_metrics(ctx, config, possible));
    n4m_selection *selection = n4m_select(config, possible, also);
    n4m_stats_accumulator_t *accumulator = selection ? malloc(sizeof *accumulator) : NULL;
    if (!accumulator) return free(selection), n4m_out_of_memory(ctx);
    *accumulator = (n4m_stats_accumulator_t){selection, *config, started, with, 0, 0, 0, NULL};
    accumulator->config.request = selection->request;
    accumulator->config.count = selection->count;
    *out = accumulator;
    return N4M_OK;
}

n4m_status_t n4m_accumulator_reserve(n4m_context_t *ctx, n4m_stats_accumulator_t *accumulator,
                                     int64_t n_cells) {
    const int64_t before = accumulator->capacity;
    if (n_cells <= before) return N4M_OK;
    const int64_t capacity = n_cells > 2 * before ? n_cells : 2 * before;
    n4m_cell **cell = allocate_array(capacity, sizeof *cell);
    if (!cell) return n4m_out_of_memory(ctx);
    for (int64_t i = 0; i < capacity; i++) cell[i] = i < before ? accumulator->cell[i] : NULL;
    free(accumulator->cell);
    accumulator->cell = cell;
    accumulator->capacity = capacity;
    return N4M_OK;
}

n4m_status_t n4m_stats_accumulator_create(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                          n4m_stats_accumulator_t **out) {
    REQUIRE(out);
    return n4m_accumulator_make(ctx, n4m_config_or_default(config), false, 0, NULL, out);
}

n4m_status_t n4m_stats_accumulator_create_like(n4m_context_t *ctx,
                                               const n4m_stats_accumulator_t *other,
                                               n4m_stats_accumulator_t **out) {
    REQUIRE(other);
    return n4m_stats_accumulator_create(ctx, &other->config, out);
}

void n4m_stats_accumulator_destroy(n4m_stats_accumulator_t *accumulator) {
    if (!accumulator) return;
    for (int64_t i = 0; i < accumulator->capacity; i++) free(accumulator->cell[i]);
    free(accumulator->cell);
    free(accumulator->selection);
    free(accumulator);
}

int64_t n4m_stats_accumulator_groups(const n4m_stats_accumulator_t *accumulator) {
    return accumulator ? accumulator->n_groups : 0;
}

int64_t n4m_stats_accumulator_columns(const n4m_stats_accumulator_t *accumulator) {
    return accumulator ? accumulator->n_columns : 0;
}

static n4m_outcome pack_band(void *cells, const n4m_band *band) {
    if (band->rows.count == 0 && !band->scales->count) return DONE;
    STEP(n4m_sum_band(band));
    for (int j = 0; j < band->width; j++)
        if (!n4m_cell_pack((n4m_cell **)cells + band->first_cell + j, &band->sums[j],
                           &band->workspace->arena))
            return NO_MEMORY;
    return DONE;
}

static n4m_outcome pack_all(n4m_context_t *ctx, n4m_call *call, void *cells) {
    return (void)ctx, n4m_visit_bands(call, pack_band, cells);
}

static n4m_status_t fill(n4m_context_t *ctx, n4m_stats_accumulator_t *batch,
                         const n4m_stats_input_t *input) {
    batch->n_groups = groups_in(input);
    batch->n_columns = input->n_columns;
    TRY(n4m_accumulator_reserve(ctx, batch, cells_in(batch)));
    return n4m_run(
        ctx, (n4m_task){&batch->config, input, &batch->selection->plan, pack_all, batch->cell});
}

n4m_status_t n4m_stats_accumulator_update(n4m_context_t *ctx, n4m_stats_accumulator_t *accumulator,
                                          const n4m_stats_input_t *input) {
    REQUIRE(accumulator);
    REQUIRE(input);
    n4m_stats_input_t rows;
    TRY(n4m_take_input(ctx, &rows, input));
    const bool has_rows = rows.n_rows > 0;
    const int32_t with = with_of(&rows) & (has_rows ? ~0 : N4M_STATS_WITH_TRAINING);
    if (!has_rows && !with) return N4M_OK;
    n4m_stats_accumulator_t *batch;
    TRY(n4m_accumulator_make(ctx, &accumulator->config, has_rows, with, NULL, &batch));
    n4m_status_t status = fill(ctx, batch, &rows);
    if (status == N4M_OK) status = n4m_stats_accumulator_merge(ctx, accumulator, batch);
    n4m_stats_accumulator_destroy(batch);
    return status;
}

typedef struct {
    const n4m_stats_accumulator_t *accumulator;
    const n4m_table *table;
} finishing;

static n4m_outcome finish_band(void *state, const n4m_band *band) {
    const finishing *f = state;
    n4m_outcome outcome = DONE;
    for (int64_t c = band->first_cell; c < band->first_cell + band->width && !outcome; c++) {
        n4m_sums_clear(band->sums);
        cell_add(band->sums, &f->accumulator->selection->plan, f->accumulator->cell[c]);
        outcome = n4m_score_cell(f->table, c, band->sums, NULL, &band->workspace->arena);
    }
    return outcome;
}

static n4m_outcome finish_all(n4m_context_t *ctx, n4m_call *call, void *state) {
    call->n_groups = ((const finishing *)state)->accumulator->n_groups;
    return (void)ctx, n4m_visit_bands(call, finish_band, state);
}

n4m_status_t n4m_score_sums(n4m_context_t *ctx, const n4m_stats_config_t *config,
                            const n4m_stats_accumulator_t *accumulator,
                            const n4m_stats_input_t *like, n4m_stats_result_t **out) {
    if (!accumulator->started) return n4m_refuse_no_rows(ctx);
    n4m_stats_result_t *result;
    TRY(n4m_result_create(ctx, config, accumulator->with, cells_in(accumulator), NO_ADDED_FIELDS,
                          &result));
    n4m_stats_input_t no_rows = n4m_stats_pairs(NULL, NULL, 0);
    no_rows.n_columns = result->table.n_ks = accumulator->n_columns;
    result->table.ks = like ? like->ks : NULL;
    finishing f = {accumulator, &result->table};
    const n4m_task task = {config, &no_rows, &result->table.selection->plan, finish_all, &f};
    return n4m_result_deliver(ctx, n4m_run(ctx, task), result, out);
}

n4m_status_t n4m_stats_accumulator_result(n4m_context_t *ctx,
                                          const n4m_stats_accumulator_t *accumulator,
                                          n4m_stats_result_t **out) {
    REQUIRE(accumulator);
    REQUIRE(out);
    return n4m_score_sums(ctx, &accumulator->config, accumulator, NULL, out);
}

n4m_status_t n4m_stats_accumulator_result_like(n4m_context_t *ctx,
                                               const n4m_stats_accumulator_t *accumulator,
                                               const n4m_stats_input_t *like,
                                               n4m_stats_result_t **out) {
    REQUIRE(accumulator);
    REQUIRE(like);
    REQUIRE(out);
    if (!accumulator->started) return n4m_refuse_no_rows(ctx);
    n4m_stats_input_t input;
    TRY(n4m_take_input(ctx, &input, like));
    if (input.n_columns != accumulator->n_columns || groups_in(&input) != accumulator->n_groups)
        return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH,
                        "the input has other groups or columns than the accumulator");
    if (!takes_means(&input))
        return n4m_score_sums(ctx, &accumulator->config, accumulator, &input, out);
    return n4m_average_series(ctx,
                              (n4m_averaging){.config = &accumulator->config,
                                              .input = &input,
                                              .accumulator = accumulator},
                              out);
}
