#include "pivots.h"

#include "../sums/allocate.h"
#include "distributions.h"

/* Influences are cut to whole numbers up to this. For 256 parts, their count times the sum of their
 * squares is then at most 2^60. */
#define LARGEST_INFLUENCE 0x1p22

/* So many statistics share one table, and one pass over the resamples. */
#define AT_ONCE 16

typedef struct {
    int64_t sum, spread; /* that is n^2 times the variance */
} totals;

static totals totals_of(const uint64_t *sums, int64_t n) {
    const int64_t sum = (int64_t)sums[0];
    return (totals){sum, n * (int64_t)sums[1] - sum * sum};
}

/* Returns what 1 stands for, over 4 / LARGEST_INFLUENCE. A part without a finite score has no
 * influence. If none has any, even steps stand in for them, whose t is close to Student's. */
static double find_influences(int64_t *influence, const double *jackknifed, int64_t n) {
    double change[JACKKNIFE_PARTS], mean = 0, largest = 0, first = 0;
    int64_t n_finite = 0;
    for (int64_t i = 0; i < n; i++)
        if (is_finite(jackknifed[i]) && n_finite++ == 0) first = jackknifed[i];
    for (int64_t i = 0; i < n; i++)
        if (is_finite(jackknifed[i]))
            mean += (change[i] = first / 4 - jackknifed[i] / 4) / (double)n_finite;
    for (int64_t i = 0; i < n; i++) {
        change[i] = is_finite(jackknifed[i]) ? change[i] - mean : 0;
        largest = magnitude(change[i]) > largest ? magnitude(change[i]) : largest;
    }
    for (int64_t i = 0; i < n; i++)
        influence[i] = largest > 0 ? (int64_t)(change[i] / largest * LARGEST_INFLUENCE) : i;
    return largest;
}

/* A resample that misses the one row that matters has next to no spread, and its t would make the
 * interval absurdly wide. So its standard error counts as at least a third of the sample's. One
 * with none at all, as when every row drawn is a hit, takes the sample's. */
static double signed_square(totals drawn, totals all, int64_t n) {
    const int64_t least = all.spread / 9;
    const int64_t spread = drawn.spread == 0      ? all.spread
                           : drawn.spread < least ? least
                                                  : drawn.spread;
    const double lead = (double)(drawn.sum - all.sum);
    return spread > 0 ? lead * magnitude(lead) * (double)(n - 1) / (double)spread : 0;
}

static n4m_outcome find_some(n4m_pivots pivots, const double *jackknifed, int count, int64_t n,
                             uint64_t *table, const n4m_job *job, const n4m_band *band) {
    const int width = padded_width(2 * count);
    totals all[AT_ONCE];
    memset(table, 0, (size_t)(n * width) * sizeof *table);
    for (int j = 0; j < count; j++) {
        int64_t influence[JACKKNIFE_PARTS];
        uint64_t sums[2] = {0, 0};
        const double largest = find_influences(influence, jackknifed + j * n, n);
        for (int64_t i = 0; i < n; i++) {
            sums[0] += table[i * width + 2 * j] = (uint64_t)influence[i];
            sums[1] += table[i * width + 2 * j + 1] = (uint64_t)(influence[i] * influence[i]);
        }
        all[j] = totals_of(sums, n);
        const double root =
            square_root(&band->workspace->arena, (double)all[j].spread * (double)(n - 1));
        pivots.errors[j] = largest * (root / (double)n * (4 / LARGEST_INFLUENCE));
    }
    const n4m_loops *loops = n4m_loops_for(band->source->kernel);
    const int64_t n_resamples = job->resampling->n_resamples;
    const uint64_t stream = stream_of(job, RESAMPLES);
    for (int64_t r = 0; r < n_resamples; r++) {
        uint32_t drawn[JACKKNIFE_PARTS + DRAW_PADDING];
        uint64_t sums[2 * AT_ONCE] = {0};
        loops->draw(drawn, (uint32_t)n, 0, (uint32_t)n, random_word(stream, (uint64_t)r));
        loops->add_rows(sums, table, width, drawn, (uint32_t)n);
        for (int j = 0; j < count; j++)
            pivots.squares[j * n_resamples + r] =
                signed_square(totals_of(sums + 2 * j, n), all[j], n);
        if (!goes_on(&band->workspace->watcher, n)) return CANCELLED;
    }
    return DONE;
}

n4m_outcome n4m_find_pivots(n4m_pivots pivots, const double *jackknifed, int64_t count,
                            int64_t n_parts, const n4m_job *job, const n4m_band *band) {
    void *storage = allocate_array(n_parts * 2 * AT_ONCE + CACHE_LINE, sizeof(uint64_t));
    n4m_outcome outcome = storage ? DONE : NO_MEMORY;
    for (int64_t j = 0; j < count && !outcome; j += AT_ONCE) {
        const n4m_pivots some = {pivots.squares + j * job->resampling->n_resamples,
                                 pivots.errors + j};
        outcome = find_some(some, jackknifed + j * n_parts,
                            (int)(count - j < AT_ONCE ? count - j : AT_ONCE), n_parts,
                            aligned_table(storage), job, band);
    }
    free(storage);
    return outcome;
}
