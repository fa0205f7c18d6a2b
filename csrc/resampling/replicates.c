#include "replicates.h"

#include "../sums/filling.h"
#include "../sums/loop.h"
#include "balls.h"
#include "random.h"

/* What else a replicate costs, in draws. */
#define WORK_OF_A_METRIC 256

/* A thread takes N_BALLS replicates at a time, or just one that is more work than this. */
#define LONG_WORK (1 << 16)

/* The replicates of a table, which the threads take in turns. */
typedef struct {
    const n4m_table *table;
    n4m_scheme scheme;
    bool on_balls;
    uint64_t seed; /* of the scheme's stream */
    const n4m_sample *sample;
    const n4m_unit_sums *units;
    int64_t per_turn, work_of_each;
    double done_before, share; /* of the whole job */
} replication;

typedef struct {
    n4m_workspace *workspace;
    n4m_sums *sums;
    uint32_t *listed;
    uint64_t *totals;
    n4m_ball_sums balls;
} worker;

static uint32_t list_all_but_part(uint32_t *listed, uint32_t n_units, uint64_t seed, int64_t part) {
    uint32_t count = 0;
    for (uint32_t unit = 0; unit < n_units; unit++) {
        listed[count] = unit;
        count += part != (n_units <= JACKKNIFE_PARTS
                              ? unit
                              : random_below(random_word(seed, unit), JACKKNIFE_PARTS));
    }
    return count;
}

static void list_swap(uint32_t *listed, const replication *r, uint64_t swap, bool opposite) {
    const uint32_t n_units = r->sample->n_units;
    const uint64_t seed = random_word(r->seed, swap);
    for (uint32_t first = 0; first < n_units; first += 32) {
        uint32_t sides = (uint32_t)(r->scheme == ALL_SWAPS ? swap : random_word(seed, first / 32));
        if (opposite) sides = ~sides;
        for (uint32_t unit = first; unit < first + 32 && unit < n_units; unit++, sides >>= 1)
            listed[unit] = unit + (sides & 1) * n_units;
    }
}

static uint32_t list_units(uint32_t *listed, const replication *r, int64_t replicate) {
    const uint32_t n_units = r->sample->n_units;
    if (r->scheme == JACKKNIFE) return list_all_but_part(listed, n_units, r->seed, replicate);
    if (r->scheme == RESAMPLES)
        r->units->loops->draw(listed, n_units, random_word(r->seed, (uint64_t)replicate));
    else
        list_swap(listed, r, (uint64_t)replicate / 2, replicate % 2);
    return n_units;
}

/* The metrics that cannot stream need the rows themselves. False if out of memory. */
static bool find_order(n4m_order *order, const replication *r, const worker *w, uint32_t count) {
    int64_t *index = allocate_array(w->sums->n + INDEX_PADDING, sizeof *index), n = 0;
    if (!index) return false;
    for (uint32_t i = 0; i < count; i++) {
        const n4m_rows rows = rows_of_group(&r->sample->units, w->listed[i]);
        for (int64_t j = rows.first; j < rows.first + rows.count; j++)
            index[n++] = rows.index ? rows.index[j] : j;
    }
    memset(index + n, 0, INDEX_PADDING * sizeof *index);
    const n4m_band band = {.source = &r->sample->source,
                           .rows = {index, 0, n},
                           .width = 1,
                           .max_threads = 1,
                           .workspace = w->workspace,
                           .sums = w->sums};
    const bool found = n4m_order_find(order, r->table->selection->order, &band, 0);
    free(index);
    return found;
}

static uint32_t sum_replicate(const replication *r, const worker *w, int64_t replicate) {
    const uint32_t count = list_units(w->listed, r, replicate);
    n4m_sum_units(w->sums, r->units, w->listed, count, w->totals);
    return count;
}

static n4m_outcome score_exactly(const replication *r, const worker *w, int64_t replicate) {
    const uint32_t count = sum_replicate(r, w, replicate);
    n4m_order order;
    if (r->table->selection->order && count > 0 && !find_order(&order, r, w, count))
        return NO_MEMORY;
    if (is_stopped(w->workspace->watcher.watch)) return CANCELLED;
    return n4m_score_cell(r->table, replicate, w->sums, &order, &w->workspace->arena);
}

/* Returns a bit for each of these replicates that is left in doubt. */
static unsigned score_on_balls(const replication *r, worker *w, int64_t first, int count) {
    w->balls.first_cell = first;
    w->balls.count = 0;
    for (int i = 0; i < count; i++) {
        sum_replicate(r, w, first + i);
        append_as_balls(&w->balls, w->sums, &w->workspace->arena);
    }
    return n4m_score_balls(r->table, &w->balls, r->sample->source.kernel);
}

static n4m_outcome score_turn(void *state, void *own, n4m_workspace *workspace, int64_t turn) {
    const replication *r = state;
    worker *w = own;
    w->workspace = workspace;
    const int64_t first = turn * r->per_turn, left = r->table->n_cells - first;
    const int count = (int)(left < r->per_turn ? left : r->per_turn);
    const unsigned in_doubt = r->on_balls ? score_on_balls(r, w, first, count) : ~0u;
    for (int i = 0; i < count; i++)
        if (in_doubt >> i & 1) STEP(score_exactly(r, w, first + i));
    if (workspace->watcher.is_caller)
        workspace->watcher.watch->fraction_done =
            r->done_before + r->share * ((double)(first + count) / (double)r->table->n_cells);
    return goes_on(&workspace->watcher, r->work_of_each * count) ? DONE : CANCELLED;
}

static void free_worker(void *state, void *own) {
    worker *w = own;
    (void)state;
    free(w->sums);
    free(w->listed);
    free(w->totals);
    free(w);
}

static void *create_worker(void *state) {
    const replication *r = state;
    worker *w = malloc(sizeof *w);
    if (!w) return NULL;
    *w = (worker){.sums = n4m_sums_create(r->units->fixed->plan, 1),
                  .listed = allocate_array(r->sample->n_units + 1, sizeof *w->listed),
                  .totals = allocate_array(r->units->width + 1, sizeof *w->totals)};
    return w->sums && w->listed && w->totals ? w : (free_worker(state, w), NULL);
}

n4m_outcome n4m_score_replicates(const n4m_table *table, n4m_scheme scheme, double share,
                                 const n4m_job *job, const n4m_sample *sample,
                                 const n4m_unit_sums *units, n4m_workspace *workspace) {
    const int64_t work =
        (int64_t)sample->n_units * (1 + units->width / 16) +
        WORK_OF_A_METRIC * table->selection->count +
        (table->selection->order ? (int64_t)sample->n_rows * WORK_OF_AN_ORDERED_ROW : 0);
    n4m_watch *watch = workspace->watcher.watch;
    replication r = {.table = table,
                     .scheme = scheme,
                     .on_balls = job->on_balls && work < LONG_WORK,
                     .seed = random_word(job->resampling->seed, scheme),
                     .sample = sample,
                     .units = units,
                     .per_turn = work < LONG_WORK ? N_BALLS : 1,
                     .work_of_each = work,
                     .done_before = watch->fraction_done,
                     .share = share};
    const n4m_loop loop = {turns_for(table->n_cells, r.per_turn),
                           n4m_threads_for(work * table->n_cells, job->max_threads),
                           &r,
                           score_turn,
                           create_worker,
                           free_worker};
    worker *w = create_worker(&r);
    if (!w) return NO_MEMORY;
    const n4m_outcome outcome = n4m_run_loop(&loop, w, workspace);
    free_worker(&r, w);
    watch->fraction_done = r.done_before + share;
    return outcome;
}
