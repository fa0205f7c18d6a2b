#include "replicates.h"

#include "../metrics/first_pass.h"
#include "../sums/filling.h"
#include "../sums/loop.h"
#include "ordered.h"

/* What else a replicate costs, in draws. */
#define WORK_OF_A_METRIC 256

/* A thread takes so many replicates at a time, which meet each shelf while it is in the cache. */
#define PER_TURN (4 * N_BALLS)

/* The replicates of a table, which the threads take in turns. */
typedef struct {
    const n4m_table *table;
    n4m_scheme scheme;
    bool on_balls;
    uint64_t seed;            /* of the scheme's stream */
    int64_t count;            /* for each strip */
    const n4m_sample *sample; /* any: they have the same units */
    const n4m_unit_sums *units;
    const uint8_t *part; /* of each unit, for the jackknife */
    const int64_t *ks;   /* of the columns, or NULL */
    n4m_ordered ordered[MOST_SAMPLES];
    int64_t work_of_each;      /* in a strip, beyond adding its units */
    double done_before, share; /* of the whole job */
} replication;

typedef struct {
    n4m_workspace *workspace;
    n4m_sums *sums;
    uint32_t *listed, *tally;
    uint32_t *counts;            /* of each shelf, for each resample of the turn */
    uint64_t *totals;            /* a row of the table for each replicate of the turn... */
    uint32_t n_listed[PER_TURN]; /* ...and how many units it adds up */
    int64_t first;               /* of the turn */
    int strip;                   /* that is being scored... */
    n4m_table table;             /* ...with its k */
    n4m_ball_sums balls;
} worker;

static uint32_t list_all_but_part(uint32_t *listed, const replication *r, int64_t part) {
    const uint32_t n_units = r->sample->n_units;
    uint32_t count = 0;
    for (uint32_t unit = 0; unit < n_units; unit++) {
        listed[count] = unit;
        count += part != r->part[unit];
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

/* Here and below, i counts the replicates of the turn. */
static uint32_t list_shelf(uint32_t *listed, const replication *r, const worker *w, int i,
                           uint32_t shelf) {
    const uint32_t n_units = r->sample->n_units;
    const uint32_t count = w->counts[(size_t)i * shelves_for(n_units) + shelf];
    r->units->loops->draw(listed, count, shelf, n_units,
                          random_word(r->seed, (uint64_t)(w->first + i)));
    return count;
}

static uint32_t list_units(const replication *r, const worker *w, int i) {
    const int64_t replicate = w->first + i;
    if (r->scheme == JACKKNIFE) return list_all_but_part(w->listed, r, replicate);
    if (r->scheme == RESAMPLES)
        for (uint32_t shelf = 0, n = 0; shelf < shelves_for(r->sample->n_units); shelf++)
            n += list_shelf(w->listed + n, r, w, i, shelf);
    else
        list_swap(w->listed, r, (uint64_t)replicate / 2, replicate % 2);
    return r->sample->n_units;
}

static bool add_listed(const replication *r, const worker *w, int i, uint32_t count) {
    const n4m_unit_sums *units = r->units;
    units->loops->add_rows(w->totals + i * units->width, units->table, units->width, w->listed,
                           count);
    return goes_on(&w->workspace->watcher, (int64_t)count * (1 + units->width / 16));
}

static n4m_outcome add_resamples(const replication *r, worker *w, int count) {
    const uint32_t n_units = r->sample->n_units, n_shelves = shelves_for(n_units);
    for (int i = 0; i < count; i++) {
        r->units->loops->share_out(w->counts + (size_t)i * n_shelves, n_units,
                                   random_word(r->seed, (uint64_t)(w->first + i)));
        w->n_listed[i] = n_units;
    }
    for (uint32_t shelf = 0; shelf < n_shelves && r->units->width > 0; shelf++)
        for (int i = 0; i < count; i++)
            if (!add_listed(r, w, i, list_shelf(w->listed, r, w, i, shelf))) return CANCELLED;
    return DONE;
}

static n4m_outcome add_turn(const replication *r, worker *w, int count) {
    memset(w->totals, 0, (size_t)(count * r->units->width) * sizeof *w->totals);
    if (r->scheme == RESAMPLES) return add_resamples(r, w, count);
    for (int i = 0; i < count; i++)
        if (!add_listed(r, w, i, w->n_listed[i] = list_units(r, w, i))) return CANCELLED;
    return DONE;
}

static void sum_replicate(const replication *r, const worker *w, int i) {
    const n4m_strip *strip = &r->units->strip[w->strip];
    if (strip->maxima || r->table->selection->order) list_units(r, w, i);
    n4m_sum_units(w->sums, r->units, strip, w->totals + i * r->units->width, w->listed,
                  w->n_listed[i]);
}

static n4m_outcome score_exactly(const replication *r, const worker *w, int i) {
    sum_replicate(r, w, i);
    n4m_order order;
    const n4m_list list = {w->listed, w->n_listed[i], w->sums, w->tally};
    if (r->table->selection->order && list.count > 0 &&
        !n4m_order_of_list(&order, &r->ordered[w->strip], list, w->workspace))
        return NO_MEMORY;
    if (is_stopped(w->workspace->watcher.watch)) return CANCELLED;
    return n4m_score_cell(&w->table, w->strip * r->count + w->first + i, w->sums, &order,
                          &w->workspace->arena);
}

static void append_as_balls(n4m_ball_sums *balls, const n4m_sums *sums, n4m_arena *arena) {
    for (int i = 0; i < sums->plan->count; i++)
        n4m_set_ball(&balls->moment[sums->plan->id[i].kind], balls->count,
                     n4m_dyadic_of_sum(arena_cleared(arena), &sums->total[i].sum));
    balls->n[balls->count++] = (double)sums->n;
}

/* Returns a bit for each of up to N_BALLS replicates that is left in doubt. */
static unsigned score_on_balls(const replication *r, worker *w, int from, int end) {
    w->balls.first_cell = w->strip * r->count + w->first + from;
    w->balls.count = 0;
    for (int i = from; i < from + N_BALLS && i < end; i++) {
        sum_replicate(r, w, i);
        append_as_balls(&w->balls, w->sums, &w->workspace->arena);
    }
    return n4m_score_balls(&w->table, &w->balls, r->sample->source->kernel);
}

static n4m_outcome score_strip(const replication *r, worker *w, int count) {
    w->table = *r->table;
    if (r->ks) w->table.ks = &r->ks[r->units->strip[w->strip].sample->column[0]];
    unsigned in_doubt = ~0u;
    for (int i = 0; i < count; i++) {
        if (r->on_balls && i % N_BALLS == 0) in_doubt = score_on_balls(r, w, i, count);
        if (in_doubt >> i % N_BALLS & 1) STEP(score_exactly(r, w, i));
        if (!goes_on(&w->workspace->watcher, r->work_of_each)) return CANCELLED;
    }
    return DONE;
}

static n4m_outcome score_turn(void *state, void *own, n4m_workspace *workspace, int64_t turn) {
    const replication *r = state;
    worker *w = own;
    w->workspace = workspace;
    w->first = turn * PER_TURN;
    const int64_t left = r->count - w->first;
    const int count = (int)(left < PER_TURN ? left : PER_TURN);
    STEP(add_turn(r, w, count));
    for (w->strip = 0; w->strip < r->units->n_strips; w->strip++) STEP(score_strip(r, w, count));
    if (workspace->watcher.is_caller)
        workspace->watcher.watch->fraction_done =
            r->done_before + r->share * ((double)(w->first + count) / (double)r->count);
    return DONE;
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
    const int64_t n_listed = (int64_t)r->sample->n_units + DRAW_PADDING;
    const int64_t n_counts = (int64_t)PER_TURN * shelves_for(r->sample->n_units);
    const int64_t n_tallied = r->table->selection->order ? r->units->n_units : 0;
    worker *w = malloc(sizeof *w);
    if (!w) return NULL;
    *w = (worker){.sums = n4m_sums_create(r->units->fixed->plan, 1),
                  .listed = allocate_array(n_listed + n_counts + n_tallied, sizeof *w->listed),
                  .totals = allocate_array(PER_TURN * r->units->width + 1, sizeof *w->totals)};
    if (!w->sums || !w->listed || !w->totals) return free_worker(state, w), NULL;
    w->counts = w->listed + n_listed;
    w->tally = w->counts + n_counts;
    return w;
}

/* NULL if out of memory. */
static uint8_t *parts_of(uint32_t n_units, uint64_t seed) {
    uint8_t *part = allocate_array(n_units, sizeof *part);
    for (uint32_t unit = 0; part && unit < n_units; unit++)
        part[unit] = (uint8_t)(n_units <= JACKKNIFE_PARTS
                                   ? unit
                                   : random_below(random_word(seed, unit), JACKKNIFE_PARTS));
    return part;
}

static n4m_outcome run(replication *r, int max_threads, n4m_workspace *workspace) {
    const int64_t work = (int64_t)r->sample->n_units * (1 + r->units->width / 16) +
                         r->work_of_each * r->units->n_strips;
    const n4m_loop loop = {turns_for(r->count, PER_TURN),
                           n4m_threads_for(work * r->count, max_threads),
                           r,
                           score_turn,
                           create_worker,
                           free_worker};
    worker *w = create_worker(r);
    if (!w) return NO_MEMORY;
    const n4m_outcome outcome = n4m_run_loop(&loop, w, workspace);
    free_worker(r, w);
    workspace->watcher.watch->fraction_done = r->done_before + r->share;
    return outcome;
}

n4m_outcome n4m_score_replicates(const n4m_table *table, n4m_scheme scheme, double share,
                                 const n4m_job *job, const n4m_unit_sums *units,
                                 n4m_workspace *workspace) {
    const n4m_sample *sample = units->strip->sample;
    replication r = {.table = table,
                     .scheme = scheme,
                     .on_balls = job->on_balls,
                     .seed = stream_of(job, scheme),
                     .count = table->n_cells / units->n_strips,
                     .sample = sample,
                     .units = units,
                     .ks = job->scores->ks,
                     .done_before = workspace->watcher.watch->fraction_done,
                     .share = share};
    uint8_t *part = scheme == JACKKNIFE ? parts_of(sample->n_units, r.seed) : NULL;
    r.part = part;
    bool is_ready = part || scheme != JACKKNIFE;
    for (int j = 0; j < units->n_strips && is_ready; j++)
        is_ready = n4m_ordered_start(&r.ordered[j], table->selection->order, units->strip[j].sample,
                                     &workspace->watcher);
    r.work_of_each = WORK_OF_A_METRIC * table->selection->count + r.ordered->work +
                     (units->strip->maxima ? sample->n_units : 0);
    const n4m_outcome outcome = is_ready ? run(&r, job->max_threads, workspace) : NO_MEMORY;
    free(part);
    for (int j = 0; j < units->n_strips; j++) free(r.ordered[j].sorted);
    return outcome;
}
