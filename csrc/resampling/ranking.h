/* The model confidence set of Hansen, Lunde and Nason (2011), by their max statistic. */
#ifndef N4M_RANKING_H
#define N4M_RANKING_H

#include "statistic.h"

enum { RANK, RANK_P_VALUE, COULD_BE_BEST, RANK_FIELDS };

/* A column that has a score. */
typedef struct {
    int64_t column;
    n4m_statistic score; /* without pivots */
    double verdict[RANK_FIELDS];
} n4m_model;

/* Fills the verdicts of `count` > 0 models that had the same replicates, and reorders them. `keys`
 * is room for one for each resample. */
n4m_outcome n4m_rank_models(n4m_model *models, int64_t count, uint64_t *keys, const n4m_job *job,
                            const n4m_band *band);

/* A score as a loss, of which less is better. */
double n4m_loss_of(double score, const n4m_stats_metric_t *about);

#endif
