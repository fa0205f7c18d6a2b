/* The result of a mean over series, which is put together from several others. */
#ifndef N4M_ABI_SERIES_TABLE_H
#define N4M_ABI_SERIES_TABLE_H

#include "result.h"

/* The fields that the result starts with, before those of the metrics. */
enum { FIELD_N_SERIES = FIELD_N_OMITTED + 1, FIELD_N_SERIES_OMITTED };

/* One without metrics, with these counts and the further ones of `of_series`, all 0. It has room
 * for so many more fields. NULL if out of memory. */
n4m_stats_result_t *n4m_series_table_create(const n4m_stats_result_t *of_series, bool omits,
                                            int64_t n_cells, int n_more);

/* The values of the field of this name. A new one starts as NaN, or as 0 if it is no measurement.
 * Its place is that of the field, among those of the metric with this number. */
double *n4m_series_table_field(n4m_stats_result_t *table, const n4m_stats_field_t *field,
                               int metric, int32_t place_of_n);

#endif
