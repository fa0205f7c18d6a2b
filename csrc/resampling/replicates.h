/* Scores many lists of units, on one thread or several. */
#ifndef N4M_REPLICATES_H
#define N4M_REPLICATES_H

#include "random.h"
#include "unit_sums.h"

/* What replicate r lists. The first three also number the random streams of a seed. */
typedef enum {
    RESAMPLES,    /* as many units as there are, drawn with replacement */
    RANDOM_SWAPS, /* each unit from either side; 2r + 1 has the sides that 2r does not */
    JACKKNIFE,    /* all units but part r */
    ALL_SWAPS     /* likewise, where bit u of r is the side of unit u */
} n4m_scheme;

/* Beyond so many units, the jackknife leaves out random parts of them, which keeps its time linear
 * for every metric. Third moments add up over parts as they do over units, and the noise that this
 * brings into an interval is below that of 10^5 resamples. */
#define JACKKNIFE_PARTS SHELF_UNITS

static inline uint64_t stream_of(const n4m_job *job, n4m_scheme scheme) {
    return random_word(job->resampling->seed, scheme);
}

/* Fills every cell of the table with a replicate's scores, for one strip after another. That is
 * this share of the whole job. */
n4m_outcome n4m_score_replicates(const n4m_table *table, n4m_scheme scheme, double share,
                                 const n4m_job *job, const n4m_unit_sums *units,
                                 n4m_workspace *workspace);

#endif
