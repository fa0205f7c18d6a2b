/* Which rows of a group are drawn together. */
#ifndef N4M_LABELS_H
#define N4M_LABELS_H

#include "job.h"

/* Rows with the same label / block are a unit. A row that does not count keeps its place. */
typedef struct {
    uint32_t *of_place; /* in the band: its cluster, the rank of its time, or else the place */
    int64_t block;      /* above 0 */
    bool are_ordered;   /* units are numbered by their labels, and not by their first rows */
} n4m_labels;

/* False if out of memory. Free `of_place` either way. */
bool n4m_label_rows(n4m_labels *labels, const n4m_stats_resampling_t *resampling,
                    const n4m_band *band);

/* Replaces the labels of n > 0 rows with the numbers of their units, and returns how many there
 * are; 0 if out of memory. */
uint32_t n4m_number_units(uint32_t *label, uint32_t n, bool are_ordered, n4m_watcher *watcher);

static inline int64_t row_in(n4m_rows rows, int64_t place) {
    return rows.index ? rows.index[rows.first + place] : rows.first + place;
}

#endif
