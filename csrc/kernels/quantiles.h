/* Sums the errors of all quantiles of a block in one pass, where they lie. Each number is cut into
 * two whole numbers of QUANTILE_BITS, so a difference is at most 2^42, and 2^18 of them fit. */
#include "members.h"

STATIC_ASSERT(a_block_of_quantiles_fits, BLOCK_ROWS *MOST_QUANTILES <= 1 << (61 - QUANTILE_BITS));

/* The bits of a part plus its rounder. In a difference the rounders cancel. */
typedef struct {
    mask high, low;
} halves;

/* The second rounder is given plus the first, which is exact. */
LANEWISE halves halves_of(real x, const real rounder[2]) {
    const real high = x + rounder[0];
    return (halves){as_mask(high), as_mask(x + (rounder[1] - high))};
}

/* Past `count` it has zeros. */
LANEWISE real gathered(const char *start, const int64_t *offset, int count, bool is_dense) {
    real lanes = every(0);
    if (is_dense) return memcpy(&lanes, start + *offset, sizeof lanes), lanes;
#ifdef LANES
    UNROLLED(j, LANES) {
        double x = 0;
        if (j < count) memcpy(&x, start + offset[j], sizeof x);
        lanes[j] = x;
    }
#else
    if (count) memcpy(&lanes, start + *offset, sizeof lanes);
#endif
    return lanes;
}

LANEWISE void add_to_lanes(double *to, mask x) {
    mask sum;
    memcpy(&sum, to, sizeof sum);
    sum += x;
    memcpy(to, &sum, sizeof sum);
}

static inline int64_t total_of_lanes(const void *lanes) {
    uint64_t each[WIDTH], total = 0;
    memcpy(each, lanes, sizeof each);
    for (int j = 0; j < WIDTH; j++) total += each[j];
    return (int64_t)total;
}

typedef struct {
    real rounder[2];
    mask excess[2], minus_crossed;
} quantile_totals;

LANEWISE void add_quantile_rows(quantile_totals *t, double *restrict d, const n4m_quantiles *rows,
                                int first, int count, bool is_dense) {
    int64_t offset[WIDTH];
    double truths[WIDTH];
    for (int j = 0; j < WIDTH; j++) {
        offset[j] = rows->offset[first + (j < count ? j : 0)];
        truths[j] = j < count ? rows->y[first + j] : 0;
    }
    const real y = lanes_from(truths);
    const halves of_y = halves_of(y, t->rounder);
    real below = every(-infinity());
    mask crossed = as_mask(every(0));
#ifdef LANES
    uintptr_t next = (uintptr_t)rows->start[0] + (uintptr_t)offset[0] + rows->ahead;
#endif
    for (int k = 0, m = rows->m; k < m; k++, d += 2 * WIDTH) {
#ifdef LANES
        if (is_dense) next = (uintptr_t)rows->start[k] + (uintptr_t)offset[0] + rows->ahead;
        __builtin_prefetch((const void *)next, 0, 2);
        next += sizeof(real);
#endif
        const real x = gathered(rows->start[k], offset, count, is_dense);
        const halves of_x = halves_of(x, t->rounder);
        const mask high = of_x.high - of_y.high, low = of_x.low - of_y.low, is_above = less(y, x);
        add_to_lanes(d, high);
        add_to_lanes(d + WIDTH, low);
        t->excess[0] += high & is_above;
        t->excess[1] += low & is_above;
        crossed |= less(x, below);
        below = x;
    }
    t->minus_crossed += crossed;
}

static TARGET void sum_quantiles(n4m_quantile_sums *sums, const n4m_quantiles *rows, double *room) {
    const mask zero = as_mask(every(0));
    const double rounder = ROUNDER * power_of_two(rows->exponent);
    const double first = rounder * power_of_two(QUANTILE_BITS);
    quantile_totals t = {{every(first), every(first + rounder)}, {zero, zero}, zero};
    memset(room, 0, (size_t)rows->m * 2 * sizeof(real));
    int i = 0;
    for (; rows->is_dense && i + WIDTH <= rows->n; i += WIDTH)
        add_quantile_rows(&t, room, rows, i, WIDTH, true);
    for (; i + WIDTH <= rows->n; i += WIDTH) add_quantile_rows(&t, room, rows, i, WIDTH, false);
    if (i < rows->n) add_quantile_rows(&t, room, rows, i, rows->n - i, false);
    const mask totals[] = {t.excess[0], t.excess[1], t.minus_crossed};
    for (int j = 0; j < 2; j++) {
        sums->excess[j] = total_of_lanes(&totals[j]);
        for (int k = 0; k < rows->m; k++)
            sums->d[k][j] = total_of_lanes(room + (2 * k + j) * WIDTH);
    }
    sums->n_crossed = -total_of_lanes(&totals[2]);
}
