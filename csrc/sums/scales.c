#include "scales.h"

#include "allocate.h"
#include "loop.h"
#include "select.h"
#include "times.h"

/* Threads take the histories in at most so many runs. */
#define TURNS 256

/* For each sum of the training, in the order of the plan: its place, its length and its digits. */
struct n4m_scale {
    int64_t n_naive;
    uint32_t word[];
};

/* A group, and how much of which history it sees. */
typedef struct {
    int64_t history, group;
    double cutoff;
} viewer;

typedef struct {
    const n4m_call *call;
    n4m_scales *scales;
    n4m_source source; /* of the training, without a lag */
    n4m_groups rows;   /* of each history */
    viewer *viewers;   /* by history, and then by cutoff */
    int64_t n_viewers, n_runs, longest;
    bool is_alone; /* on one thread, which may record what it refuses */
} scaling;

/* The room is made when a history is first found out of order. */
typedef struct {
    n4m_sums *sums;
    n4m_keyed_row *room;
} worker;

static bool is_of_training(const n4m_plan *plan, int i) {
    return plan->of_training & KIND_BIT(plan->id[i].kind);
}

static n4m_scale *packed(const n4m_sums *sums, n4m_arena *arena) {
    size_t most = 0;
    for (int i = 0; i < sums->plan->count; i++)
        if (is_of_training(sums->plan, i))
            most += 3 + (size_t)(sums->total[i].sum.high - sums->total[i].sum.low);
    n4m_scale *scale = malloc(sizeof *scale + most * sizeof *scale->word);
    if (!scale) return NULL;
    scale->n_naive = sums->n_naive;
    uint32_t *word = scale->word;
    for (int i = 0; i < sums->plan->count; i++) {
        if (!is_of_training(sums->plan, i)) continue;
        const n4m_dyadic x = n4m_dyadic_of_sum(arena_cleared(arena), &sums->total[i].sum);
        *word++ = (uint32_t)x.place;
        *word++ = (uint32_t)x.length;
        for (int j = 0; j < x.length; j++) *word++ = x.digit[j];
    }
    return scale;
}

void n4m_add_scale(n4m_sums *sums, const n4m_scales *scales, int64_t group, int64_t column) {
    if (!scales->count) return;
    const n4m_scale *scale = scales->of[group * scales->n_columns + column % scales->n_columns];
    if (!scale) return;
    sums->n_naive += scale->n_naive;
    const uint32_t *word = scale->word;
    for (int i = 0; i < sums->plan->count; i++) {
        if (!is_of_training(sums->plan, i)) continue;
        if (word[1])
            n4m_long_sum_add_digits(&sums->total[i].sum, word + 2, (int)word[1], (int32_t)word[0],
                                    1);
        word += 2 + word[1];
    }
}

static n4m_outcome put_in_order(n4m_rows *rows, const scaling *job, worker *w,
                                n4m_watcher *watcher) {
    const double *times = job->call->source.input->series->train_times;
    int64_t i = 1;
    while (i < rows->count && times[row_at(*rows, i - 1)] <= times[row_at(*rows, i)]) i++;
    if (i >= rows->count) return DONE;
    if (!w->room && !(w->room = allocate_array(2 * job->longest + INDEX_PADDING, sizeof *w->room)))
        return NO_MEMORY;
    for (i = 0; i < rows->count; i++)
        w->room[i] = (n4m_keyed_row){key_of(to_bits(times[row_at(*rows, i)])), row_at(*rows, i)};
    n4m_sort_rows(w->room, w->room + rows->count, rows->count, watcher);
    int64_t *index = (int64_t *)(w->room + rows->count);
    for (i = 0; i < rows->count + INDEX_PADDING; i++)
        index[i] = i < rows->count ? w->room[i].row : 0;
    *rows = (n4m_rows){index, 0, rows->count};
    return is_stopped(watcher->watch) ? CANCELLED : DONE;
}

/* With a lag, this adds the naive forecasts of the rows. Without, it only checks their values. */
static n4m_outcome add_rows(n4m_sums *sums, n4m_source source, int64_t lag, n4m_rows rows,
                            int64_t column, n4m_workspace *workspace) {
    source.lag = lag;
    for (int64_t i = 0; i < rows.count; i += BLOCK_ROWS) {
        if (!n4m_read_block(&workspace->reading, &source, block_at(rows, i), column))
            return FAULTY_INPUT;
        if (!goes_on(&workspace->watcher, 4 * workspace->reading.block.n)) return CANCELLED;
        if (!lag) continue;
        sums->n_naive += workspace->reading.block.n;
        n4m_sums_fill(sums, sums->plan->of_training, source.kernel, workspace);
    }
    return DONE;
}

/* The viewers [first, end) see more and more of these rows, so the sums only grow. */
static n4m_outcome scale_column(const scaling *job, const viewer *first, const viewer *end,
                                n4m_rows rows, int64_t column, n4m_sums *sums,
                                n4m_workspace *workspace) {
    const n4m_stats_series_t *series = job->call->source.input->series;
    const int64_t season = job->call->season;
    int64_t seen = series && series->cutoffs ? 0 : rows.count, n_added = 0;
    n4m_sums_clear(sums);
    for (const viewer *v = first; v < end; v++) {
        while (seen < rows.count && series->train_times[row_at(rows, seen)] <= v->cutoff) seen++;
        const n4m_rows more = {rows.index, rows.first + n_added, seen - season - n_added};
        if (more.count > 0) {
            STEP(add_rows(sums, job->source, season, more, column, workspace));
            n_added += more.count;
        }
        n4m_scale **place = &job->scales->of[v->group * job->scales->n_columns + column];
        if (sums->n_naive && !(*place = packed(sums, &workspace->arena))) return NO_MEMORY;
    }
    /* A history shorter than two seasons has values that no naive forecast reads. */
    rows.count = seen / 2 < season ? seen : 0;
    return add_rows(sums, job->source, 0, rows, column, workspace);
}

/* A turn is a run of the viewers, for a band of columns. A history belongs to the run that has its
 * first viewer. */
static n4m_outcome scale_run(void *state, void *own, n4m_workspace *workspace, int64_t turn) {
    const scaling *job = state;
    const n4m_stats_series_t *series = job->call->source.input->series;
    const int64_t per_run = turns_for(job->n_viewers, job->n_runs);
    const int64_t first_column = turn / job->n_runs * BAND_COLUMNS;
    const viewer *const all = job->viewers;
    for (int64_t i = turn % job->n_runs * per_run, stop = i + per_run;
         i < stop && i < job->n_viewers; i++) {
        if (i > 0 && all[i - 1].history == all[i].history) continue;
        int64_t end = i + 1;
        while (end < job->n_viewers && all[end].history == all[i].history) end++;
        n4m_rows rows = job->rows.start ? rows_of_group(&job->rows, all[i].history)
                                        : all_rows(job->source.input);
        if (series && series->train_times && rows.count > 0) {
            if (!series->keeps_order) STEP(put_in_order(&rows, job, own, &workspace->watcher));
            const n4m_stats_error_t fault = n4m_fault_of_times(series, rows, job->call->season);
            if (fault.kind && job->is_alone) workspace->watcher.watch->refusal = fault;
            if (fault.kind) return FAULTY_INPUT;
        }
        for (int64_t j = first_column;
             j < first_column + BAND_COLUMNS && j < job->scales->n_columns; j++)
            STEP(scale_column(job, all + i, all + end, rows, j, ((worker *)own)->sums, workspace));
    }
    return DONE;
}

static void free_worker(void *state, void *own) {
    worker *w = own;
    (void)state;
    free(w->sums);
    free(w->room);
    free(w);
}

static void *create_worker(void *state) {
    worker *w = malloc(sizeof *w);
    if (!w) return NULL;
    *w = (worker){n4m_sums_create(((const scaling *)state)->call->plan, 1), NULL};
    return w->sums ? w : (free_worker(state, w), NULL);
}

static int compare_viewers(const void *first, const void *second) {
    const viewer *a = first, *b = second;
    if (a->history != b->history) return a->history < b->history ? -1 : 1;
    return (a->cutoff > b->cutoff) - (a->cutoff < b->cutoff);
}

static void list_viewers(scaling *job) {
    const n4m_stats_series_t *series = job->call->source.input->series;
    bool in_order = true;
    for (int64_t group = 0; group < job->call->n_groups; group++) {
        viewer *v = &job->viewers[job->n_viewers];
        *v = (viewer){series && series->histories ? series->histories[group] : group, group,
                      series && series->cutoffs ? series->cutoffs[group] : infinity()};
        if (v->history < 0) continue;
        in_order &= job->n_viewers++ == 0 || compare_viewers(v - 1, v) <= 0;
        const int64_t count = job->rows.start ? rows_of_group(&job->rows, v->history).count
                                              : job->source.input->n_rows;
        job->longest = count > job->longest ? count : job->longest;
    }
    if (!in_order)
        qsort(job->viewers, (size_t)job->n_viewers, sizeof *job->viewers, compare_viewers);
}

static void clear(n4m_scales *scales) {
    for (int64_t i = 0; i < scales->count; i++) free(scales->of[i]), scales->of[i] = NULL;
}

static n4m_outcome scale_all(scaling *job, int max_threads) {
    const int64_t n_columns = job->scales->n_columns;
    const int64_t cost =
        (job->source.input->n_rows * SCATTERED_ROW_COST + job->n_viewers * CELL_COST) * n_columns;
    job->n_runs = job->n_viewers < TURNS ? job->n_viewers : TURNS;
    const n4m_loop loop = {job->n_runs * turns_for(n_columns, BAND_COLUMNS),
                           n4m_threads_for(cost, max_threads),
                           job,
                           scale_run,
                           create_worker,
                           free_worker};
    job->is_alone = loop.n_threads == 1;
    worker *w = create_worker(job);
    if (!w) return NO_MEMORY;
    const n4m_outcome outcome = n4m_run_loop(&loop, w, job->call->workspace);
    free_worker(job, w);
    if (outcome != FAULTY_INPUT || job->is_alone) return outcome;
    clear(job->scales);
    return scale_all(job, 1); /* so that the error does not depend on the threads */
}

n4m_outcome n4m_scales_find(n4m_scales *scales, const n4m_call *call) {
    *scales = (n4m_scales){NULL, 0, 0};
    if (!call->plan->of_training) return DONE;
    const n4m_stats_input_t training = training_of(call->source.input);
    if (training.n_rows == 0) return DONE;
    scales->n_columns = is_shared(&training, ARRAY_TRUTH) ? 1 : training.n_columns;
    if (!(scales->of = allocate_array(call->n_groups * scales->n_columns, sizeof *scales->of)))
        return NO_MEMORY;
    for (; scales->count < call->n_groups * scales->n_columns; scales->count++)
        scales->of[scales->count] = NULL;

    scaling job = {.call = call,
                   .scales = scales,
                   .source = {.input = &training,
                              .kernel = call->source.kernel,
                              .omit_missing = call->source.omit_missing},
                   .viewers = allocate_array(call->n_groups, sizeof *job.viewers)};
    n4m_outcome outcome = NO_MEMORY;
    if (job.viewers &&
        (!training.groups || n4m_groups_find(&job.rows, &training, all_rows(&training), NULL))) {
        list_viewers(&job);
        outcome = scale_all(&job, call->max_threads);
    }
    free(job.viewers);
    n4m_groups_free(&job.rows);
    return outcome;
}

void n4m_scales_free(n4m_scales *scales) {
    clear(scales);
    free(scales->of);
}
