#include "ball_sums.h"

#include "allocate.h"
#include "loop.h"

#define SAME_PLACE(name) ((int)MOMENT_##name == (int)SUM_##name)
STATIC_ASSERT(the_kernels_moments_are_ours, SAME_PLACE(W) && SAME_PLACE(Y) && SAME_PLACE(YY) &&
                                                SAME_PLACE(D) && SAME_PLACE(ABS_D) &&
                                                SAME_PLACE(DD) && SAME_PLACE(YD));

void n4m_ball_sums_start(n4m_ball_sums *sums, int64_t which, int64_t n_cells) {
    const int64_t first = which * N_BALLS;
    *sums = (n4m_ball_sums){.first_cell = first};
    sums->count = n_cells - first < N_BALLS ? (int)(n_cells - first) : N_BALLS;
}

static void merge(n4m_ball_sums *sums, const n4m_ball_sums *other, const n4m_kernel *kernel,
                  unsigned wanted) {
    for (int k = 0; k < N_MOMENTS; k++)
        if (wanted >> k & 1)
            kernel->first_pass->add(&sums->moment[k], &sums->moment[k], 1, &other->moment[k],
                                    sums->count);
    for (int j = 0; j < N_BALLS; j++) {
        sums->n[j] += other->n[j];
        sums->n_omitted[j] += other->n_omitted[j];
    }
    sums->given_up |= other->given_up;
    sums->has_rows |= other->has_rows;
}

/* ---- Up to N_BALLS cells ------------------------------------------------------------------- */

/* Sets the sums of cell j. Rows are looked at one by one only if the kernel refuses them. */
static bool sum_block(n4m_ball_sums *sums, int j, const n4m_band *band, const n4m_cell_rows *cell,
                      unsigned wanted) {
    const n4m_kernel *kernel = band->source->kernel;
    n4m_reading *reading = &band->workspace->reading;
    n4m_fetch_block(reading, band->source, &cell->rows, cell->column);
    n4m_stretch rows = stretch_of(&reading->block);
    if (!kernel->first_pass->sum(sums->moment, j, &rows, wanted, reading->next)) {
        if (!n4m_keep_counted_rows(reading, band->source)) return false;
        rows = stretch_of(&reading->block);
        if (!kernel->first_pass->sum(sums->moment, j, &rows, wanted, reading->next)) return false;
    }
    sums->n[j] = rows.n;
    sums->n_omitted[j] = reading->n_omitted;
    return true;
}

/* Sets the sums of cells of at most TILE_ROWS rows. Returns a bit for each that is refused. */
static unsigned sum_tile(n4m_ball_sums *sums, const n4m_band *band, const n4m_cell_rows *cells,
                         int height, unsigned wanted) {
    const n4m_stretch tile = n4m_fetch_tile(&band->workspace->reading, band->source, cells, height);
    for (int j = 0; j < N_BALLS; j++) {
        sums->n[j] = (double)cells[j].rows.count;
        sums->n_omitted[j] = 0;
    }
    return band->source->kernel->first_pass->sum_tile(sums->moment, &tile, sums->n, wanted);
}

/* Returns the most rows that any has. */
static int64_t find_cells(n4m_cell_rows cells[N_BALLS], const n4m_ball_sums *sums,
                          const n4m_band *band) {
    const int64_t n_columns = band->source->input->n_columns;
    int64_t group = sums->first_cell / n_columns, column = sums->first_cell % n_columns, most = 0;
    for (int j = 0; j < sums->count; j++) {
        cells[j] =
            (n4m_cell_rows){band->groups ? rows_of_group(band->groups, group) : band->rows, column};
        most = cells[j].rows.count > most ? cells[j].rows.count : most;
        if (++column == n_columns) column = 0, group++;
    }
    return most;
}

static void clear_cell(n4m_ball_sums *sums, int j) {
    sums->n[j] = sums->n_omitted[j] = 0;
    for (n4m_balls *x = sums->moment; x < sums->moment + N_MOMENTS; x++)
        x->head[j] = x->tail[j] = x->radius[j] = 0;
}

/* Sets the sums of each cell to those of up to `height` rows from its row `first`. */
static void sum_round(n4m_ball_sums *sums, const n4m_band *band, const n4m_cell_rows *cells,
                      int64_t first, int height, bool tiled, unsigned wanted) {
    n4m_cell_rows parts[N_BALLS];
    for (int j = 0; j < sums->count; j++) {
        parts[j] = (n4m_cell_rows){block_at(cells[j].rows, first), cells[j].column};
        if (parts[j].rows.count > height) parts[j].rows.count = height;
    }
    const unsigned left = tiled ? sum_tile(sums, band, parts, height, wanted) : ~0u;
    for (int j = 0; left && j < sums->count; j++) {
        if (!((left & ~sums->given_up) >> j & 1)) continue;
        if (parts[j].rows.count <= 0)
            clear_cell(sums, j);
        else if (!sum_block(sums, j, band, &parts[j], wanted))
            sums->given_up |= 1u << j;
    }
    sums->has_rows = true;
}

/* Cells take turns, so that interleaved columns are fetched from memory once. */
n4m_outcome n4m_ball_sums_add(n4m_ball_sums *sums, const n4m_band *band, unsigned wanted) {
    const n4m_source *source = band->source;
    n4m_cell_rows cells[N_BALLS];
    const int64_t most = find_cells(cells, sums, band);
    const bool tiled = sums->count == N_BALLS && !has_gaps(&source->gaps) &&
                       (most <= TILE_ROWS || is_interleaved(source->input, ARRAY_PREDICTION));
    const int step = tiled ? TILE_ROWS : BLOCK_ROWS;
    n4m_ball_sums more;
    if (sums->has_rows || most > step) more = *sums;
    for (int64_t i = 0; i < most; i += step) {
        const int height = most - i < step ? (int)(most - i) : step;
        n4m_ball_sums *into = sums->has_rows ? &more : sums;
        sum_round(into, band, cells, i, height, tiled, wanted);
        if (into == &more) merge(sums, &more, source->kernel, wanted);
        if (!goes_on(&band->workspace->watcher, height * sums->count)) return CANCELLED;
    }
    return DONE;
}

/* ---- Long cells ---------------------------------------------------------------------------- */

/* A slice of rows gives each group so many, on average. Sorting it by group stays in the cache. */
#define ROWS_PER_GROUP 24

static int64_t rows_per_slice(const n4m_call *call) {
    const int64_t n_columns = call->source.input->n_columns;
    const int64_t for_groups = ROWS_PER_GROUP * call->n_groups;
    const int64_t least = 32 / (n_columns < N_BALLS ? n_columns : N_BALLS) * BLOCK_ROWS;
    return for_groups > least ? for_groups : least;
}

bool n4m_has_long_cells(const n4m_call *call) {
    return call->source.input->n_rows > 4 * rows_per_slice(call);
}

/* Each thread sums all cells, for the slices of rows that it takes. */
typedef struct {
    const n4m_call *call;
    int64_t n_cells, turns_per_slice;
    n4m_ball_sums *of_caller;
} slicing;

/* A turn is N_BALLS cells in one slice of rows. With groups it is all cells, which share a sort. */
static n4m_outcome add_slice(void *state, void *own, n4m_workspace *workspace, int64_t turn) {
    const slicing *job = state;
    const n4m_stats_input_t *input = job->call->source.input;
    const int64_t slice = rows_per_slice(job->call), first = turn / job->turns_per_slice * slice;
    const int64_t left = input->n_rows - first;
    n4m_groups groups = {NULL, NULL};
    const n4m_band band = {.source = &job->call->source,
                           .groups = input->groups ? &groups : NULL,
                           .rows = {NULL, first, left < slice ? left : slice},
                           .workspace = workspace};
    n4m_outcome outcome =
        !input->groups || n4m_groups_find(&groups, input, band.rows, NULL) ? DONE : NO_MEMORY;
    if (groups.index) n4m_warm_up(input, band.rows);
    for (int64_t i = turn % job->turns_per_slice; !outcome && i < ball_sums_for(job->n_cells);
         i += job->turns_per_slice)
        outcome =
            n4m_ball_sums_add((n4m_ball_sums *)own + i, &band, (unsigned)job->call->plan->kinds);
    n4m_groups_free(&groups);
    return outcome;
}

static void *create_all(void *state) {
    const int64_t n_cells = ((const slicing *)state)->n_cells;
    n4m_ball_sums *all = allocate_array(ball_sums_for(n_cells), sizeof *all);
    for (int64_t i = 0; all && i < ball_sums_for(n_cells); i++)
        n4m_ball_sums_start(&all[i], i, n_cells);
    return all;
}

static void take_in_all(void *state, void *own) {
    const slicing *job = state;
    for (int64_t i = 0; i < ball_sums_for(job->n_cells); i++)
        merge(&job->of_caller[i], (n4m_ball_sums *)own + i, job->call->source.kernel,
              (unsigned)job->call->plan->kinds);
    free(own);
}

n4m_outcome n4m_ball_sums_of_all(n4m_ball_sums **all, const n4m_call *call) {
    const n4m_stats_input_t *input = call->source.input;
    slicing job = {call, call->n_groups * input->n_columns, 1, NULL};
    if (!input->groups) job.turns_per_slice = ball_sums_for(job.n_cells);
    if (!(*all = job.of_caller = create_all(&job))) return NO_MEMORY;

    /* So few threads that their sums take less memory than the rows. */
    const int64_t most = input->n_rows / (ROWS_PER_GROUP * call->n_groups);
    const n4m_loop loop = {
        turns_for(input->n_rows, rows_per_slice(call)) * job.turns_per_slice,
        n4m_threads_for(input->n_rows * input->n_columns * (input->groups ? SCATTERED_ROW_COST : 1),
                        most < call->max_threads ? (int)most : call->max_threads),
        &job,
        add_slice,
        create_all,
        take_in_all};
    return n4m_run_loop(&loop, *all, call->workspace);
}
