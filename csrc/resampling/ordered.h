/* What the metrics that cannot stream need to know of a list of units. */
#ifndef N4M_ORDERED_H
#define N4M_ORDERED_H

#include "sample.h"

typedef struct {
    n4m_order_needs needs;
    const n4m_sample *sample;
    int64_t work; /* for each list */

    /* If only one median without weights is needed: which, and each row's key and unit, sorted. */
    int median;
    n4m_keyed_row *sorted;
} n4m_ordered;

/* False if out of memory. Otherwise `sorted` is yours to free. */
bool n4m_ordered_start(n4m_ordered *ordered, n4m_order_needs needs, const n4m_sample *sample,
                       n4m_watcher *watcher);

typedef struct {
    const uint32_t *unit;
    uint32_t count; /* above 0 */
    n4m_sums *sums;
    uint32_t *tally; /* room for one for each unit of all sides */
} n4m_list;

/* As n4m_order_find does for the rows of these units. */
bool n4m_order_of_list(n4m_order *order, const n4m_ordered *ordered, n4m_list list,
                       n4m_workspace *workspace);

#endif
