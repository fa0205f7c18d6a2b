/* What the times of one history must be like. */
#ifndef N4M_TIMES_H
#define N4M_TIMES_H

#include "reader.h"

/* The first of these rows, which are in the order that counts, whose time is wrong. Without one,
 * the kind is NULL. */
n4m_stats_error_t n4m_fault_of_times(const n4m_stats_series_t *series, n4m_rows rows,
                                     int64_t season);

#endif
