#include "ball_sums.h"

#include <stddef.h>

#include "allocate.h"
#include "loop.h"
#include "scales.h"

#define SAME_PLACE(name) ((int)BALL_##name == (int)SUM_##name)
STATIC_ASSERT(moments_keep_their_places, SAME_PLACE(W) && SAME_PLACE(Y) && SAME_PLACE(YY) &&
                                             SAME_PLACE(D) && SAME_PLACE(ABS_D) && SAME_PLACE(DD) &&
                                             SAME_PLACE(YD));
STATIC_ASSERT(hints_are_in_the_kernels_order, ARRAY_WEIGHTS == 2 && ARRAY_REFERENCE == 3);

#define BIT_OF(name) [SUM_##name] = BALL_BIT(name)

bool n4m_plan_balls(n4m_ball_plan *of_balls, const n4m_plan *plan) {
    static const uint16_t bit[N_KINDS] = {BIT_OF(W),
                                          BIT_OF(Y),
                                          BIT_OF(YY),
                                          BIT_OF(D),
                                          BIT_OF(ABS_D),
                                          BIT_OF(DD),
                                          BIT_OF(YD),
                                          BIT_OF(ABS_Y),
                                          BIT_OF(MAX_DISTANCE),
                                          BIT_OF(NEAR_DD),
                                          BIT_OF(FAR_W),
                                          BIT_OF(FAR_ABS_D),
                                          BIT_OF(REFERENCE_DD),
                                          BIT_OF(REFERENCE_ABS_D),
                                          BIT_OF(NAIVE_ABS_D),
                                          BIT_OF(NAIVE_DD)};
    *of_balls = (n4m_ball_plan){0, 0, offsetof(n4m_ball_sums, moment)};
    for (const n4m_sum_id *id = plan->id; id < plan->id + plan->count; id++) {
        /* A kind that comes again has another parameter. */
        if (!bit[id->kind] || of_balls->wanted & bit[id->kind]) return false;
        of_balls->wanted |= bit[id->kind];
        if (id->kind == SUM_FAR_W) of_balls->limit = id->parameter;
    }
    const unsigned places = of_balls->wanted | (plan->of_training ? BALL_BIT(N_NAIVE) : 0);
    for (unsigned left = places; left; left >>= 1) of_balls->bytes += sizeof(n4m_balls);
    of_balls->wanted &= (1u << N_KERNEL_BALLS) - 1;
    return true;
}

void n4m_ball_sums_start(n4m_ball_sums *sums, n4m_ball_plan plan, int64_t which, int64_t n_cells) {
    const int64_t first = which * N_BALLS;
    memset(sums, 0, plan.bytes);
    sums->first_cell = first;
    sums->count = n_cells - first < N_BALLS ? (int)(n_cells - first) : N_BALLS;
    sums->plan = plan;
}

static void merge(n4m_ball_sums *sums, const n4m_ball_sums *other, const n4m_kernel *kernel) {
    kernel->first_pass->merge(sums->moment, other->moment, sums->plan.wanted, sums->count);
    for (int j = 0; j < N_BALLS; j++) {
        sums->n[j] += other->n[j];
        sums->n_omitted[j] += other->n_omitted[j];
    }
    sums->given_up |= other->given_up;
}

/* ---- Sums that are known exactly ----------------------------------------------------------- */

/* The first four digits have at least 97 bits, and the two roundings below are each at most 2^-84
 * of the head. */
void n4m_set_ball(n4m_balls *balls, int i, n4m_dyadic x) {
    const int top = x.place + x.length - 1;
    const bool in_range = top > -24 && top < 24;
    const double unit = x.sign * power_of_two(in_range ? DIGIT_BITS * top : 0);
    double digit[4];
    for (int j = 0; j < 4; j++) digit[j] = j < x.length ? x.digit[x.length - 1 - j] : 0;
    const double upper = digit[0] + digit[1] * 0x1p-32;
    const double lower =
        (digit[0] - upper + digit[1] * 0x1p-32) + (digit[2] * 0x1p-64 + digit[3] * 0x1p-96);
    const double head = upper + lower;
    balls->head[i] = head * unit;
    balls->tail[i] = (upper - head + lower) * unit;
    balls->radius[i] = in_range ? magnitude(head * unit) * 0x1p-82 : infinity();
}

void n4m_ball_sums_scale(n4m_ball_sums *sums, const n4m_band *band) {
    if (!band->sums->plan->of_training) return;
    const int64_t n_columns = band->source->input->n_columns;
    n4m_arena *arena = &band->workspace->arena;
    n4m_balls *to = sums->moment;
    n4m_dyadic abs_d = DYADIC_ZERO, dd = DYADIC_ZERO;
    for (int j = 0; j < sums->count; j++) {
        const int64_t cell = sums->first_cell + j, column = cell % n_columns;
        if (j == 0 || column == 0 || band->scales->n_columns > 1) {
            n4m_sums_clear(band->sums);
            n4m_add_scale(band->sums, band->scales, cell / n_columns, column);
            abs_d = n4m_exact_total(arena_cleared(arena), band->sums, SUM_NAIVE_ABS_D, 0);
            dd = n4m_exact_total(arena, band->sums, SUM_NAIVE_DD, 0);
        }
        n4m_set_ball(&to[BALL_NAIVE_ABS_D], j, abs_d);
        n4m_set_ball(&to[BALL_NAIVE_DD], j, dd);
        to[BALL_N_NAIVE].head[j] = (double)band->sums->n_naive;
    }
}

/* ---- Up to N_BALLS cells ------------------------------------------------------------------- */

static n4m_ball_targets targets_of(n4m_ball_sums *sums) {
    return (n4m_ball_targets){sums->moment, &sums->past, sums->plan.wanted, sums->plan.limit};
}

static bool add_as_read(n4m_ball_sums *sums, int j, const n4m_reading *reading,
                        const n4m_kernel *kernel) {
    const n4m_block *block = &reading->block;
    const n4m_ball_targets to = targets_of(sums);
    const n4m_raw_rows rows = {block->y.x,           block->p.x, block->w.x,
                               reading->reference.x, block->n,   reading->next};
    return kernel->first_pass->sum(&to, j, &rows);
}

/* Adds rows to cell j. They are looked at one by one only if the kernel refuses them, or is likely
 * to. */
static bool add_block(n4m_ball_sums *sums, int j, const n4m_band *band, const n4m_cell_rows *cell) {
    const n4m_kernel *kernel = band->source->kernel;
    n4m_reading *reading = &band->workspace->reading;
    n4m_fetch_block(reading, band->source, &cell->rows, cell->column);
    if (sums->unclean >> j & 1 || !add_as_read(sums, j, reading, kernel)) {
        if (!n4m_keep_counted_rows(reading, band->source) || !add_as_read(sums, j, reading, kernel))
            return false;
        sums->unclean &= ~(1u << j);
        sums->unclean |= (unsigned)(reading->block.n < cell->rows.count) << j;
    }
    sums->n[j] += reading->block.n;
    sums->n_omitted[j] += reading->n_omitted;
    return true;
}

/* Adds at most TILE_ROWS rows to each cell. Returns a bit for each that is refused. */
static unsigned add_tile(n4m_ball_sums *sums, const n4m_band *band, const n4m_cell_rows *cells,
                         int height) {
    const n4m_raw_rows tile =
        n4m_fetch_tile(&band->workspace->reading, band->source, cells, height);
    const n4m_ball_targets to = targets_of(sums);
    double n[N_BALLS];
    for (int j = 0; j < N_BALLS; j++) n[j] = (int)cells[j].rows.count;
    const unsigned refused = band->source->kernel->first_pass->sum_tile(&to, &tile, n);
    for (int j = 0; refused && j < N_BALLS; j++)
        if (refused >> j & 1) n[j] = 0;
    for (int j = 0; j < N_BALLS; j++) sums->n[j] += n[j];
    sums->unclean = refused;
    return refused;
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

/* Adds to each cell up to `height` rows from its row `first`. */
static void add_round(n4m_ball_sums *sums, const n4m_band *band, const n4m_cell_rows *cells,
                      int64_t first, int height, bool tiled) {
    n4m_cell_rows parts[N_BALLS];
    for (int j = 0; j < sums->count; j++) {
        const n4m_rows rows = cells[j].rows;
        const int64_t from = first < rows.count ? first : rows.count, left = rows.count - from;
        parts[j] = (n4m_cell_rows){{rows.index, rows.first + from, left < height ? left : height},
                                   cells[j].column};
    }
    const unsigned left = (tiled ? add_tile(sums, band, parts, height) : ~0u) & ~sums->given_up;
    for (int j = 0; left && j < sums->count; j++)
        if (left >> j & 1 && parts[j].rows.count > 0 && !add_block(sums, j, band, &parts[j]))
            sums->given_up |= 1u << j;
}

/* Cells take turns, so that interleaved columns are fetched from memory once. */
n4m_outcome n4m_ball_sums_add(n4m_ball_sums *sums, const n4m_band *band) {
    const n4m_source *source = band->source;
    n4m_cell_rows cells[N_BALLS];
    const int64_t most = find_cells(cells, sums, band);
    const bool tiled = sums->count == N_BALLS && !has_gaps(&source->gaps) &&
                       (most <= TILE_ROWS || is_interleaved(source->input, ARRAY_PREDICTION));
    const int step = tiled ? TILE_ROWS : BLOCK_ROWS;
    for (int64_t i = 0; i < most; i += step) {
        const int height = most - i < step ? (int)(most - i) : step;
        add_round(sums, band, cells, i, height, tiled);
        if (!goes_on(&band->workspace->watcher, with_members(source, height * sums->count)))
            return CANCELLED;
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
    n4m_ball_plan plan;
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
        outcome = n4m_ball_sums_add(ball_sums_at(own, job->plan, i), &band);
    n4m_groups_free(&groups);
    return outcome;
}

static void *create_all(void *state) {
    const slicing *job = state;
    const int64_t count = ball_sums_for(job->n_cells);
    const int64_t to_spare =
        (int64_t)(sizeof(n4m_ball_sums) / job->plan.bytes); /* the last is whole */
    n4m_ball_sums *all = allocate_array(count + to_spare, job->plan.bytes);
    for (int64_t i = 0; all && i < count; i++)
        n4m_ball_sums_start(ball_sums_at(all, job->plan, i), job->plan, i, job->n_cells);
    return all;
}

static void take_in_all(void *state, void *own) {
    const slicing *job = state;
    for (int64_t i = 0; i < ball_sums_for(job->n_cells); i++)
        merge(ball_sums_at(job->of_caller, job->plan, i), ball_sums_at(own, job->plan, i),
              job->call->source.kernel);
    free(own);
}

n4m_outcome n4m_ball_sums_of_all(n4m_ball_sums **all, n4m_ball_plan plan, const n4m_call *call) {
    const n4m_stats_input_t *input = call->source.input;
    slicing job = {call, plan, call->n_groups * input->n_columns, 1, NULL};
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
