/* All that the streaming metrics know of the rows. Adding and merging are exact, so the order of
 * either cannot show. */
#ifndef N4M_SUMS_H
#define N4M_SUMS_H

#include "reader.h"

/* Each is a sum of w times the term shown, with d = p - y. Stored accumulators use this order. */
typedef enum {
    SUM_W,            /* 1 */
    SUM_Y,            /* y */
    SUM_YY,           /* y^2 */
    SUM_D,            /* d */
    SUM_ABS_D,        /* |d| */
    SUM_DD,           /* d^2 */
    SUM_YD,           /* y d */
    SUM_REFERENCE_DD, /* (reference - y)^2 */
    SUM_RELATIVE,     /* |d / y| rounded, where y is not 0; brings n_zero_truth */
    SUM_RATIO_W,      /* 1 where y, p > 0; brings n_ratio */
    SUM_WITHIN_W,     /* 1 where also y/2 <= p <= 2y */
    SUM_LOG,          /* log2(p / y) rounded, where y, p > 0 */
    SUM_ABS_LOG,      /* its magnitude */
    N_SUMS
} n4m_sum_id;

/* What a set of metrics needs, as bits: NEED(YY) for a sum, and these. */
typedef unsigned n4m_needs;
#define NEED(name) (1u << SUM_##name)
#define NEED_MAX_DISTANCE (1u << N_SUMS)
#define NEED_QUARTILES (2u << N_SUMS)
#define NEED_MEDIAN (4u << N_SUMS)

typedef struct {
    int64_t n, n_omitted, n_ratio, n_zero_truth;
    double max_distance;     /* rounding keeps order, so this is the exact maximum, rounded */
    n4m_span y_span, p_span; /* for the domain check of the libn4m entry point */
    n4m_long_sum sum[N_SUMS];
} n4m_sums;

void n4m_sums_clear(n4m_sums *sums);

/* The two may be one object. */
void n4m_sums_merge(n4m_sums *sums, const n4m_sums *other);

void n4m_sums_add_block(n4m_sums *sums, n4m_needs needs, const n4m_kernel *kernel,
                        const n4m_reading *reading);

/* Sets sums[j] to those of these rows in column first_column + j, for j < width, on up to
 * `max_threads` threads. False means a fault in the input. */
bool n4m_sum_rows(n4m_sums *sums, n4m_needs needs, const n4m_source *source, n4m_rows rows,
                  int64_t first_column, int width, int max_threads);

#endif
