/* A copy of the rows that count in one cell, and the units that they fall into. */
#ifndef N4M_SAMPLE_H
#define N4M_SAMPLE_H

#include "../sums/groups.h"
#include "job.h"

/* For a comparison it has a second side: the same rows with the baseline's predictions. Unit u of
 * that side is unit n_units + u. Units are numbered by their first rows. */
typedef struct {
    uint32_t n_rows, n_units; /* of one side */
    int sides;
    double *values;
    n4m_stats_input_t input; /* a view of the values */
    n4m_source source;       /* of that input, so a sample must not move */
    n4m_groups units;
    double effective_units; /* Kish's count: fewer than n_units if they weigh unequally */
    double with_ratio[2];   /* the same of the rows with y, p > 0, on each side */
    bool errors_alike[2];   /* whether all rows of a side miss by the same amount */
    bool sides_alike;
} n4m_sample;

/* From the band's rows in these columns, one for each side. Free it however this ends. */
n4m_outcome n4m_sample_take(n4m_sample *sample, const n4m_job *job, const n4m_band *band,
                            const int64_t *columns, int sides);
void n4m_sample_free(n4m_sample *sample);

#endif
