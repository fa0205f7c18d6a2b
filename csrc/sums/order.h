/* What needs all rows at once: order statistics, and the sums that are KIND_IN_MEMORY. */
#ifndef N4M_ORDER_H
#define N4M_ORDER_H

#include "../exact/relative.h"
#include "bands.h"
#include "select.h"

/* What a set of metrics needs, as bits. */
typedef unsigned n4m_order_needs;
enum { ORDER_QUARTILES = 1, ORDER_SUMS = 2, ORDER_MEDIANS = 4 };
#define ORDER_MEDIAN(of) ((unsigned)ORDER_MEDIANS << MEDIAN_OF_##of)

/* |d| rounded to 53 bits; d / y as shifted_relative_bits has it; and the size of that. */
enum { MEDIAN_OF_ABS_D, MEDIAN_OF_RELATIVE, MEDIAN_OF_ABS_RELATIVE, N_MEDIANS };
#define OF_TRUTH N_MEDIANS

static inline uint64_t value_bits(int of, double y, double p) {
    if (of == OF_TRUTH) return to_bits(y);
    if (of == MEDIAN_OF_ABS_D) return distance_bits(p, y);
    return shifted_relative_bits(y, p) & (of == MEDIAN_OF_RELATIVE ? UINT64_MAX : ~SIGN_BIT);
}

/* A quantile lies `quarters` / 4 of the way from one value to the next: type 7 of Hyndman and Fan.
 * The values are bits, for unpack. */
typedef struct {
    uint64_t below, above;
    int quarters;
} n4m_quantile;

typedef struct {
    n4m_quantile lower_quartile, upper_quartile; /* of y */
    n4m_quantile median[N_MEDIANS];
} n4m_order;

/* Finds what is needed, and fills the column's sums that were left out, for rows that have been
 * summed without a fault and of which some count. False if out of memory. */
bool n4m_order_find(n4m_order *order, n4m_order_needs needs, const n4m_band *band, int64_t column);

void n4m_fill_from_quantile(const n4m_filling *f);

#endif
