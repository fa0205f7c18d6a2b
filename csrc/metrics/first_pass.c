#include "first_pass.h"

#include "../sums/allocate.h"
#include "../sums/scales.h"
#include "on_balls.h"

static bool has_formulas(const n4m_table *table, const n4m_kernel *kernel,
                         const n4m_first_pass *pass) {
    const n4m_selection *selection = table->selection;
    bool applies = !pass->skipped && kernel->first_pass && !selection->order &&
                   !(table->ks && selection->traits & N4M_STATS_NEEDS_K);
    for (int i = 0; applies && i < selection->count; i++)
        applies = n4m_formula_of(selection->request[i].metric) >= 0;
    return applies;
}

bool n4m_can_score_balls(const n4m_table *table, const n4m_kernel *kernel,
                         const n4m_first_pass *pass) {
    return table->selection->plan.kinds < KIND_BIT(N_MOMENTS) && has_formulas(table, kernel, pass);
}

static double *counts_from(const n4m_table *table, int64_t cell) {
    return table->values + FIELD_N * table->n_cells + cell;
}

unsigned n4m_score_balls(const n4m_table *table, const n4m_ball_sums *sums,
                         const n4m_kernel *kernel) {
    const n4m_selection *selection = table->selection;
    unsigned in_doubt = 0;
    for (int i = 0; i < sums->count; i++) in_doubt |= (unsigned)(sums->n[i] == 0) << i;
    for (int r = 0; r < selection->count; r++) {
        const n4m_request *request = &selection->request[r];
        double scores[N_BALLS], *field = table->values + (FIELD_FIRST_METRIC + r) * table->n_cells;
        n4m_evaluate_on_balls(scores, sums, kernel, n4m_formula_of(request->metric), selection->k,
                              request->parameter);
        for (int i = 0; i < sums->count; i++) {
            field[sums->first_cell + i] = scores[i];
            in_doubt |= (unsigned)is_nan(scores[i]) << i;
        }
    }
    return in_doubt;
}

/* Returns whether all are certain. A cell in doubt gets NaN for its count of rows. */
static bool settle(const n4m_table *table, n4m_ball_sums *sums, const n4m_band *band) {
    n4m_ball_sums_scale(sums, band);
    const unsigned in_doubt = n4m_score_balls(table, sums, band->source->kernel);
    double *n = counts_from(table, sums->first_cell);
    double *n_omitted = table->values + FIELD_N_OMITTED * table->n_cells + sums->first_cell;
    for (int i = 0; i < sums->count; i++) {
        n[i] = in_doubt >> i & 1 ? not_a_number() : sums->n[i];
        n_omitted[i] = sums->n_omitted[i];
    }
    return !in_doubt;
}

typedef struct {
    n4m_table table;
    n4m_ball_plan plan;
    long in_doubt;
} scoring;

/* Scores exactly each run of the band's columns that are in doubt. */
static n4m_outcome score_doubtful(void *state, const n4m_band *band) {
    scoring *job = state;
    const double *n = counts_from(&job->table, band->first_cell);
    n4m_outcome outcome = DONE;
    for (int j = 0; j < band->width && !outcome; j++) {
        if (!is_nan(n[j])) continue;
        n4m_band run = *band;
        run.first_cell += j;
        run.first_column += j;
        for (run.width = 0; j < band->width && is_nan(n[j]); j++, run.width++)
            n4m_count(&job->in_doubt);
        outcome = n4m_score_band(&job->table, &run);
    }
    return outcome;
}

/* The same for these cells, which need not be those of the band. */
static n4m_outcome score_doubtful_of(scoring *job, const n4m_ball_sums *sums, n4m_band band) {
    const int64_t n_columns = band.source->input->n_columns, end = sums->first_cell + sums->count;
    n4m_outcome outcome = DONE;
    band.width = 1;
    for (band.first_cell = sums->first_cell; band.first_cell < end && !outcome; band.first_cell++) {
        band.first_column = band.first_cell % n_columns;
        band.group = band.first_cell / n_columns;
        if (band.groups) band.rows = rows_of_group(band.groups, band.group);
        outcome = score_doubtful(job, &band);
    }
    return outcome;
}

/* Scores each N_BALLS cells whose first is in the band. */
static n4m_outcome score_short_cells(void *state, const n4m_band *band) {
    const n4m_table *table = &((scoring *)state)->table;
    const int64_t end = ball_sums_for(band->first_cell + band->width);
    for (int64_t i = ball_sums_for(band->first_cell); i < end; i++) {
        n4m_ball_sums sums;
        n4m_ball_sums_start(&sums, ((scoring *)state)->plan, i, table->n_cells);
        STEP(n4m_ball_sums_add(&sums, band));
        if (!settle(table, &sums, band)) STEP(score_doubtful_of(state, &sums, *band));
    }
    return DONE;
}

/* Among many groups a few are on a tie. Sorting all rows for them would triple the time. */
static n4m_outcome visit_doubtful(scoring *job, n4m_call call) {
    const double *n = counts_from(&job->table, 0);
    bool *only = allocate_array(call.n_groups, sizeof *only);
    if (!only) return NO_MEMORY;
    for (int64_t group = 0; group < call.n_groups; group++) {
        only[group] = false;
        for (int64_t j = 0; j < call.source.input->n_columns; j++) only[group] |= is_nan(*n++);
    }
    call.only_groups = only;
    const n4m_outcome outcome = n4m_visit_bands(&call, score_doubtful, job);
    free(only);
    return outcome;
}

static n4m_outcome score_scaled_cells(scoring *job, const n4m_call *call) {
    const n4m_band room = {.source = &call->source,
                           .scales = call->scales,
                           .workspace = call->workspace,
                           .sums = n4m_sums_create(call->plan, 1)};
    n4m_ball_sums *all = NULL;
    const n4m_outcome outcome = room.sums ? n4m_ball_sums_of_all(&all, job->plan, call) : NO_MEMORY;
    bool in_doubt = false;
    for (int64_t i = 0; !outcome && i < ball_sums_for(job->table.n_cells); i++)
        in_doubt |= !settle(&job->table, ball_sums_at(all, job->plan, i), &room);
    free(all);
    free(room.sums);
    return in_doubt ? visit_doubtful(job, *call) : outcome;
}

static n4m_outcome score_long_cells(scoring *job, n4m_call call) {
    n4m_scales scales;
    n4m_outcome outcome = n4m_scales_find(&scales, &call);
    call.scales = &scales;
    if (!outcome) outcome = score_scaled_cells(job, &call);
    n4m_scales_free(&scales);
    return outcome;
}

n4m_outcome n4m_fill_table(const n4m_table *table, const n4m_call *call, n4m_first_pass *pass) {
    scoring job = {.table = *table};
    if (!has_formulas(table, call->source.kernel, pass) ||
        !n4m_plan_balls(&job.plan, &table->selection->plan) ||
        has_array(call->source.input, ARRAY_UPPER))
        return n4m_visit_bands(call, n4m_score_band, &job.table);
    const n4m_outcome outcome = n4m_has_long_cells(call)
                                    ? score_long_cells(&job, *call)
                                    : n4m_visit_bands(call, score_short_cells, &job);
    pass->cells += table->n_cells;
    pass->in_doubt += job.in_doubt;
    return outcome;
}
