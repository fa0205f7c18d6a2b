/* How often the truth is at or below each quantile, or each of the sorted members. */
#include "../sums/allocate.h"
#include "../sums/members.h"
#include "call.h"
#include "result.h"

enum { FIELD_LEVEL = FIELD_FIRST_METRIC, FIELD_SHARE };

typedef struct {
    const n4m_table *table;
    int64_t per_cell;
} calibration;

static void add_weight(n4m_long_sum *sum, const n4m_block *block, int row) {
    const scaled_int w = block->w.x ? unpack(to_bits(block->w.x[row])) : (scaled_int){1, 0};
    n4m_long_sum_add(sum, w.integer, w.exponent);
}

/* For quantiles, weight[k] gets the rows at or below level k. For an ensemble it gets those above
 * exactly k members, which spares sorting them. */
static void add_block(n4m_long_sum *weight, n4m_workspace *workspace) {
    const n4m_members *members = &workspace->reading.members;
    const n4m_forecast *f = members->forecast;
    const n4m_block *block = &workspace->reading.block;
    double *tally = memset(workspace->terms[1], 0, (size_t)block->n * sizeof *tally);
    for (int k = 0; k < f->m; k++) {
        const double *x =
            read_member(workspace->terms[0], members, f->levels ? f->levels[k].member : k);
        for (int i = 0; i < block->n; i++) {
            if (!f->levels)
                tally[i] += x[i] < block->y.x[i];
            else if (block->y.x[i] <= x[i])
                add_weight(&weight[k], block, i);
        }
    }
    for (int i = 0; !f->levels && i < block->n; i++)
        if (tally[i] < f->m) add_weight(&weight[(int)tally[i]], block, i);
}

static n4m_outcome calibrate_cell(const calibration *job, const n4m_band *band, int j,
                                  n4m_long_sum *weight) {
    const int64_t column = band->first_column + j, step = job->table->n_cells;
    const n4m_forecast *f =
        band->source->forecasts + (band->source->input->n_forecasts > 1 ? column : 0);
    n4m_workspace *workspace = band->workspace;
    for (int k = 0; k < f->m; k++) long_sum_clear(&weight[k]);
    for (int64_t i = 0; i < band->rows.count; i += BLOCK_ROWS) {
        if (!n4m_read_block(&workspace->reading, band->source, block_at(band->rows, i), column))
            return FAULTY_INPUT;
        add_block(weight, workspace);
        if (!goes_on(&workspace->watcher, (int64_t)workspace->reading.block.n * f->m))
            return CANCELLED;
    }
    double *value = job->table->values + (band->first_cell + j) * job->per_cell;
    for (int k = 0; k < job->per_cell; k++, value++) {
        value[FIELD_N * step] = (double)band->sums[j].n;
        value[FIELD_N_OMITTED * step] = (double)band->sums[j].n_omitted;
        value[FIELD_LEVEL * step] = value[FIELD_SHARE * step] = not_a_number();
        if (k >= f->m) continue;
        if (!f->levels && k > 0) n4m_long_sum_add_multiple(&weight[k], &weight[k - 1], 1);
        moments m = moments_of(&workspace->arena, &band->sums[j], NULL, 0);
        value[FIELD_LEVEL * step] = f->levels
                                        ? f->levels[k].level
                                        : quotient(&m, integer(&m, k + 1), integer(&m, f->m + 1));
        value[FIELD_SHARE * step] =
            quotient(&m, n4m_dyadic_of_sum(m.arena, &weight[k]), sum_of(&m, SUM_W));
    }
    return DONE;
}

static n4m_outcome calibrate_band(void *state, const n4m_band *band) {
    const calibration *job = state;
    STEP(n4m_sum_band(band));
    n4m_long_sum *weight = allocate_array(job->per_cell, sizeof *weight);
    n4m_outcome outcome = weight ? DONE : NO_MEMORY;
    for (int j = 0; j < band->width && !outcome; j++)
        outcome = calibrate_cell(job, band, j, weight);
    free(weight);
    return outcome;
}

static n4m_outcome calibrate(n4m_context_t *ctx, n4m_call *call, void *state) {
    return (void)ctx, n4m_visit_bands(call, calibrate_band, state);
}

n4m_status_t n4m_stats_calibration(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                   const n4m_stats_input_t *input, n4m_stats_result_t **out) {
    static const n4m_metric level = {.about = {.name = "level"}},
                            share = {.about = {.name = "share"}};
    static const n4m_request fields[] = {{&level, 0, ""}, {&share, 0, ""}};
    REQUIRE(input);
    REQUIRE(out);
    n4m_stats_input_t rows;
    TRY(n4m_take_input(ctx, &rows, input));
    if (rows.n_rows == 0) return n4m_refuse_no_rows(ctx);
    if (!rows.forecasts)
        return REFUSE("y_pred", "must be quantiles or an ensemble to have a calibration");
    calibration job = {NULL, 1};
    for (int64_t j = 0; j < rows.n_forecasts; j++)
        if (rows.forecasts[j].n_members > job.per_cell) job.per_cell = rows.forecasts[j].n_members;
    const int64_t n_cells = groups_in(&rows) * rows.n_columns;
    if (n_cells > CELL_LIMIT / job.per_cell) return n4m_out_of_memory(ctx);

    n4m_stats_config_t asked = n4m_config_for(n4m_config_or_default(config), 0);
    asked.request = fields;
    asked.count = 2;
    asked.all = false;
    n4m_stats_result_t *result;
    TRY(n4m_result_create(ctx, &asked, 0, n_cells * job.per_cell, 0, &result));
    job.table = &result->table;
    const n4m_task task = {&asked, &rows, &result->table.selection->plan, calibrate, &job};
    return n4m_result_deliver(ctx, n4m_run(ctx, task), result, out);
}
