/* Walks rows block by block, on one thread or several. */
#include <stdlib.h>

#include "sums.h"
#include "threads.h"

typedef struct {
    const n4m_source *source;
    n4m_needs needs;
    n4m_rows rows;
    int64_t first_column;
    int width, n_parts;
    n4m_sums *sums, *others; /* `width` of them for part 0, and for each other part */
    bool faulty[MAX_THREADS];
} reduction;

static void sum_part(void *argument, int part) {
    reduction *job = argument;
    n4m_sums *sums = part == 0 ? job->sums : job->others + (part - 1) * job->width;
    int64_t begin = job->rows.count * part / job->n_parts;
    int64_t end = job->rows.count * (part + 1) / job->n_parts;
    n4m_rows rows = {job->rows.index, job->rows.first + begin, end - begin};
    n4m_reading reading;
    for (int j = 0; j < job->width; j++) n4m_sums_clear(&sums[j]);
    /* Columns take turns within a block, so that interleaved ones are fetched from memory once. */
    for (int64_t offset = 0; offset < rows.count; offset += BLOCK_ROWS) {
        for (int j = 0; j < job->width; j++) {
            if (!n4m_read_block(&reading, job->source, block_at(rows, offset),
                                job->first_column + j)) {
                job->faulty[part] = true;
                return;
            }
            n4m_sums_add_block(&sums[j], job->needs, job->source->kernel, &reading);
        }
    }
}

bool n4m_sum_rows(n4m_sums *sums, n4m_needs needs, const n4m_source *source, n4m_rows rows,
                  int64_t first_column, int width, int max_threads) {
    reduction job = {source, needs, rows, first_column, width, 1, sums, NULL, {false}};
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
