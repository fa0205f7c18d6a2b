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
LANEWISE real gathered(const char *start, const int64_t *offset, int count, bool is_narrow) {
    float narrow[WIDTH] = {0};
    double x[WIDTH] = {0};
    for (int j = 0; j < WIDTH && j < count; j++)
        if (is_narrow)
            memcpy(narrow + j, start + offset[j], sizeof *narrow);
        else
            memcpy(x + j, start + offset[j], sizeof *x);
    for (int j = 0; is_narrow && j < WIDTH; j++) x[j] = narrow[j];
    return lanes_from(x);
}

LANEWISE void add_to_lanes(double *to, mask x) {
    mask sum;
    memcpy(&sum, to, sizeof sum);
    sum += x;
    memcpy(to, &sum, sizeof sum);
}

/* Modulo 2^64, as are all sums of halves until their rounders cancel. */
static inline uint64_t total_of_lanes(const void *lanes) {
    uint64_t each[WIDTH], total = 0;
    memcpy(each, lanes, sizeof each);
    for (int j = 0; j < WIDTH; j++) total += each[j];
    return total;
}

typedef struct {
    real rounder[2];
    mask y[2], greater[2]; /* of the truths, and of each max(x, y) */
    mask minus_crossed;
} quantile_totals;

LANEWISE void add_halves(mask sum[2], halves x) { sum[0] += x.high, sum[1] += x.low; }

/* `of_levels` gets the sums of x. */
LANEWISE void add_quantile_rows(quantile_totals *t, double *restrict of_levels,
                                const n4m_quantiles *rows, int first, int count,
                                n4m_quantile_layout layout) {
    const bool is_narrow = layout == SCATTERED_FLOATS;
    int64_t offset[WIDTH];
    double truths[WIDTH];
    for (int j = 0; j < WIDTH; j++) {
        offset[j] = rows->offset[first + (j < count ? j : 0)];
        truths[j] = j < count ? rows->y[first + j] : 0;
    }
    const real y = lanes_from(count == WIDTH ? rows->y + first : truths);
    real below = every(-infinity()), least_step = every(0);
    uintptr_t next = (uintptr_t)rows->start[0] + (uintptr_t)offset[0] + rows->ahead;
    PREFETCH_FAR((const void *)((uintptr_t)(rows->y + first) + BLOCK_ROWS * sizeof(double)));
    for (int k = 0, m = rows->m; k < m; k++, of_levels += 2 * WIDTH) {
        const char *start = rows->start[k];
        if (layout == DENSE_DOUBLES) next = (uintptr_t)start + (uintptr_t)offset[0] + rows->ahead;
        PREFETCH_FAR((const void *)next);
        next += sizeof(real) >> is_narrow;
        const real x = layout == DENSE_DOUBLES ? lanes_from(start + *offset)
                                               : gathered(start, offset, count, is_narrow);
        const halves of_x = halves_of(x, t->rounder);
        add_to_lanes(of_levels, of_x.high);
        add_to_lanes(of_levels + WIDTH, of_x.low);
        add_halves(t->greater, halves_of(GREATER(x, y), t->rounder));
        least_step = LESSER(least_step, x - below);
        below = x;
    }
    add_halves(t->y, halves_of(y, t->rounder));
    t->minus_crossed += less(least_step, every(0));
}

static TARGET void sum_quantiles(n4m_quantile_sums *sums, const n4m_quantiles *rows, double *room) {
    const mask zero = as_mask(every(0));
    const double rounder = ROUNDER * power_of_two(rows->exponent);
    const double first = rounder * power_of_two(QUANTILE_BITS);
    quantile_totals t = {{every(first), every(first + rounder)}, {zero, zero}, {zero, zero}, zero};
    const n4m_quantile_layout layout = rows->layout;
    const int whole = rows->n - rows->n % WIDTH;
    memset(room, 0, (size_t)rows->m * 2 * sizeof(real));
    for (int i = 0; layout == DENSE_DOUBLES && i < whole; i += WIDTH)
        add_quantile_rows(&t, room, rows, i, WIDTH, DENSE_DOUBLES);
    for (int i = 0; layout == SCATTERED_DOUBLES && i < whole; i += WIDTH)
        add_quantile_rows(&t, room, rows, i, WIDTH, SCATTERED_DOUBLES);
    for (int i = 0; layout == SCATTERED_FLOATS && i < whole; i += WIDTH)
        add_quantile_rows(&t, room, rows, i, WIDTH, SCATTERED_FLOATS);
    if (whole < rows->n)
        add_quantile_rows(&t, room, rows, whole, rows->n - whole,
                          layout == SCATTERED_FLOATS ? layout : SCATTERED_DOUBLES);
    const mask totals[] = {t.y[0], t.y[1], t.greater[0], t.greater[1], t.minus_crossed};
    for (int j = 0; j < 2; j++) {
        const uint64_t y = total_of_lanes(&totals[j]);
        sums->excess[j] = (int64_t)(total_of_lanes(&totals[2 + j]) - (uint64_t)rows->m * y);
        for (int k = 0; k < rows->m; k++)
            sums->d[k][j] = (int64_t)(total_of_lanes(room + (2 * k + j) * WIDTH) - y);
    }
    sums->n_crossed = -(int64_t)total_of_lanes(&totals[4]);
}
