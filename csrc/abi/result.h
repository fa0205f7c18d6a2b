#ifndef N4M_ABI_RESULT_H
#define N4M_ABI_RESULT_H

#include "config.h"

struct n4m_stats_result {
    n4m_selection selection;
    n4m_table table;
    double storage[];
};

/* With a table yet to be filled; NULL if out of memory. */
n4m_stats_result_t *n4m_result_create(const n4m_selection *selection, int64_t n_cells);

#endif
