#include "scoring.h"

#include "../sums/allocate.h"
#include "../sums/groups.h"
#include "../sums/threads.h"

/* Columns that are read together: two cache lines of a row-major array. */
#define BAND_COLUMNS 16

/* Threads take the tasks in at most so many runs. */
#define TURNS 256

/* For deciding on threads: what rounding a cell and fetching a scattered row cost, in pairs. */
#define CELL_COST 1024
#define SCATTERED_ROW_COST 8

void n4m_score_cell(n4m_table table, int64_t cell, const n4m_selection *selection,
                    const n4m_sums *sums, const n4m_order *order) {
    double *value = table.values + cell;
    moments m;
    moments_of(&m, sums, order, selection->k);
    const int used_by_sums = m.arena.used;
    value[FIELD_N * table.n_cells] = (double)sums->n;
    value[FIELD_N_OMITTED * table.n_cells] = (double)sums->n_omitted;
    int field = FIELD_FIRST_METRIC;
    for (int i = 0; i < selection->count; i++, m.arena.used = used_by_sums)
        value[field++ * table.n_cells] =
            sums->n > 0 ? n4m_metrics[selection->metric[i]].evaluate(&m) : not_a_number();
    if (field < field_count(selection)) value[field * table.n_cells] = (double)sums->n_ratio;
}

/* A task is one band of columns in one group. Threads share out either the tasks or their rows. */
typedef struct {
    n4m_table table;
    const n4m_selection *selection;
    const n4m_source *source;
    n4m_groups groups;
    int64_t n_bands, n_tasks;
    int n_parts, threads_per_task;
    long next_turn;
    n4m_outcome outcome[MAX_THREADS];
} scoring;

static n4m_outcome score_task(const scoring *job, int64_t task, n4m_sums *sums) {
    const n4m_stats_input_t *input = job->source->input;
    const n4m_needs needs = job->selection->needs;
    int64_t group = task / job->n_bands, first = task % job->n_bands * BAND_COLUMNS;
    int width =
        input->n_columns - first < BAND_COLUMNS ? (int)(input->n_columns - first) : BAND_COLUMNS;
    n4m_rows rows =
        input->groups ? rows_of_group(&job->groups, group) : (n4m_rows){NULL, 0, input->n_rows};
    if (!n4m_sum_rows(sums, needs, job->source, rows, first, width, job->threads_per_task))
        return FAULTY_INPUT;
    for (int j = 0; j < width; j++) {
        n4m_order order;
        if (sums[j].n > 0 && !n4m_order_find(&order, needs, job->source, rows, first + j))
            return NO_MEMORY;
        n4m_score_cell(job->table, group * input->n_columns + first + j, job->selection, &sums[j],
                       &order);
    }
    return SCORED;
}

static void score_part(void *argument, int part) {
    scoring *job = argument;
    n4m_sums single;
    n4m_sums *sums =
        job->source->input->n_columns == 1 ? &single : allocate_array(BAND_COLUMNS, sizeof *sums);
    n4m_outcome outcome = sums ? SCORED : NO_MEMORY;
    const int64_t run = job->n_tasks / TURNS + 1;
    int64_t first;
    while (!outcome && (first = n4m_take_turn(&job->next_turn) * run) < job->n_tasks)
        for (int64_t task = first; task < first + run && task < job->n_tasks && !outcome; task++)
            outcome = score_task(job, task, sums);
    if (sums != &single) free(sums);
    job->outcome[part] = outcome;
}

n4m_outcome n4m_score_cells(n4m_table table, const n4m_selection *selection,
                            const n4m_source *source, int max_threads) {
    const n4m_stats_input_t *input = source->input;
    scoring job;
    job.next_turn = 0;
    job.table = table;
    job.selection = selection;
    job.source = source;
    job.groups = (n4m_groups){NULL, NULL};
    job.n_bands = (input->n_columns + BAND_COLUMNS - 1) / BAND_COLUMNS;
    job.n_tasks = job.n_bands * (input->groups ? input->n_groups : 1);

    n4m_outcome outcome = NO_MEMORY;
    if (!input->groups || n4m_groups_find(&job.groups, input)) {
        int64_t values = input->n_rows * input->n_columns;
        int threads = n4m_threads_for(values * (job.groups.index ? SCATTERED_ROW_COST : 1) +
                                          table.n_cells * CELL_COST,
                                      max_threads);
        job.n_parts = job.n_tasks >= 4 * threads ? threads : 1;
        job.threads_per_task = threads / job.n_parts;
        n4m_run_parts(score_part, &job, job.n_parts);
        outcome = SCORED;
        for (int part = 0; part < job.n_parts && !outcome; part++) outcome = job.outcome[part];
    }
    n4m_groups_free(&job.groups);
    return outcome;
}
