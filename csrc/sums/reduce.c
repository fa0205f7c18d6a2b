/* Walks rows block by block, on one thread or several. */
#include <stdlib.h>

#include "sums.h"
#include "threads.h"

#define ROWS_PER_TURN (128 * BLOCK_ROWS)

typedef struct {
    const n4m_source *source;
    n4m_needs needs;
    n4m_rows rows;
    int64_t first_column;
    int width, n_parts;
    n4m_sums *sums, *others; /* `width` of them for part 0, and for each other part */
    long next_turn;
    bool faulty[MAX_THREADS];
} reduction;

/* Columns take turns within a block, so that interleaved ones are fetched from memory once. */
static bool add_rows(n4m_sums *sums, const reduction *job, int64_t first) {
    n4m_reading reading;
    for (int64_t i = first; i < first + ROWS_PER_TURN && i < job->rows.count; i += BLOCK_ROWS) {
        for (int j = 0; j < job->width; j++) {
            if (!n4m_read_block(&reading, job->source, block_at(job->rows, i),
                                job->first_column + j))
                return false;
            n4m_sums_add_block(&sums[j], job->needs, job->source->kernel, &reading);
        }
    }
    return true;
}

static void sum_part(void *argument, int part) {
    reduction *job = argument;
    n4m_sums *sums = part == 0 ? job->sums : job->others + (part - 1) * job->width;
    for (int j = 0; j < job->width; j++) n4m_sums_clear(&sums[j]);
    int64_t first;
    while (!job->faulty[part] &&
           (first = (int64_t)n4m_take_turn(&job->next_turn) * ROWS_PER_TURN) < job->rows.count)
        job->faulty[part] = !add_rows(sums, job, first);
}

bool n4m_sum_rows(n4m_sums *sums, n4m_needs needs, const n4m_source *source, n4m_rows rows,
                  int64_t first_column, int width, int max_threads) {
    reduction job = {source, needs, rows, first_column, width, 1, sums, NULL, 0, {false}};
    int threads = n4m_threads_for(rows.count * width, max_threads);
    if (threads > 1) job.others = malloc((size_t)((threads - 1) * width) * sizeof *sums);
    if (job.others) job.n_parts = threads;
    n4m_run_parts(sum_part, &job, job.n_parts);

    bool sound = true;
    for (int part = 0; part < job.n_parts; part++) sound &= !job.faulty[part];
    for (int i = 0; i < (job.n_parts - 1) * width; i++)
        n4m_sums_merge(&sums[i % width], &job.others[i]);
    free(job.others);
    return sound;
}
