/* The rows that count in one cell, and the units that they fall into. */
#ifndef N4M_SAMPLE_H
#define N4M_SAMPLE_H

#include "../sums/groups.h"
#include "labels.h"

/* For a comparison it has a second side: the same rows with the baseline's predictions. Unit u of
 * that side is unit n_units + u, and row i is row n_rows + i. */
typedef struct {
    const n4m_source *source;
    int64_t column[2];
    int sides;
    uint32_t n_rows, n_units; /* of one side */
    double *y, *p, *w;        /* copies, with each row's point prediction; w may be NULL */
    double *width;            /* a quarter of its prediction's; NULL if those are plain */
    uint32_t *unit;           /* of each row */
    n4m_groups units;         /* the rows of each */
    int64_t *origin;          /* the source's rows, unit after unit */
    bool errors_alike[2];     /* whether all rows of a side miss by the same amounts */
    bool sides_alike;         /* in every bound or member, too */
} n4m_sample;

/* From the band's rows in a column and in its baseline, which may be itself. Free it however this
 * ends. */
n4m_outcome n4m_sample_take(n4m_sample *sample, const n4m_band *band, const n4m_labels *labels,
                            int64_t column, int64_t baseline);
void n4m_sample_free(n4m_sample *sample);

/* For a unit of the first side. */
static inline n4m_rows input_rows_of(const n4m_sample *sample, int64_t unit) {
    const n4m_rows rows = rows_of_group(&sample->units, unit);
    return (n4m_rows){sample->origin, rows.first, rows.count};
}

#endif
