/* Sorts and sums the members of forecasts. In a tile, MEMBER_ROWS rows lie side by side, so one
 * instruction serves several and no branch depends on the data. */
#ifndef N4M_KERNEL_MEMBERS_H
#define N4M_KERNEL_MEMBERS_H

#include "terms.h"

#ifndef LESSER
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) < (b) ? (b) : (a))
#endif

#ifdef LANES
#define PLUS_PRODUCT(sum, a, b) MULTIPLY_ADD(a, b, sum)
#else
#define PLUS_PRODUCT(sum, a, b) ((sum) + (a) * (b))
#endif

LANEWISE real lanes_from(const void *x) {
    real lanes;
    return memcpy(&lanes, x, sizeof lanes), lanes;
}

LANEWISE void lanes_to(double *to, real lanes) { memcpy(to, &lanes, sizeof lanes); }

LANEWISE void put_in_order(real *a, real *b) {
    const real least = LESSER(*a, *b);
    *b = GREATER(*a, *b);
    *a = least;
}

/* ---- Batcher's odd-even merge sort --------------------------------------------------------- */

LANEWISE void sort_eight(double *tile) {
#define MEMBER(k) lanes_from(tile + (k) * MEMBER_ROWS)
#define PAIR(a, b) put_in_order(x + (a), x + (b))
    real x[8] = {MEMBER(0), MEMBER(1), MEMBER(2), MEMBER(3),
                 MEMBER(4), MEMBER(5), MEMBER(6), MEMBER(7)};
    PAIR(0, 1), PAIR(2, 3), PAIR(4, 5), PAIR(6, 7), PAIR(0, 2), PAIR(1, 3), PAIR(4, 6), PAIR(5, 7);
    PAIR(1, 2), PAIR(5, 6), PAIR(0, 4), PAIR(1, 5), PAIR(2, 6), PAIR(3, 7), PAIR(2, 4), PAIR(3, 5);
    PAIR(1, 2), PAIR(3, 4), PAIR(5, 6);
    for (int k = 0; k < 8; k++) lanes_to(tile + k * MEMBER_ROWS, x[k]);
#undef PAIR
#undef MEMBER
}

/* The first `half` members are sorted, and so are the rest, which are no more. */
static TARGET void merge_members(double *tile, int m, int half) {
    for (int gap = half; gap > 0; gap /= 2) {
        for (int k = gap % half; k + gap < m; k = (k + 1) | (gap % half)) {
            double *a = tile + k * MEMBER_ROWS, *b = a + gap * MEMBER_ROWS;
            for (int i = 0; i < MEMBER_ROWS; i += WIDTH) {
                real x = lanes_from(a + i), z = lanes_from(b + i);
                put_in_order(&x, &z);
                lanes_to(a + i, x);
                lanes_to(b + i, z);
            }
        }
    }
}

/* Each merge comes as soon as its halves are ready, while they are in the cache. */
static TARGET void sort_members(double *tile, int m) {
    for (int i = m * MEMBER_ROWS; i < padded_members(m) * MEMBER_ROWS; i++) tile[i] = infinity();
    for (int first = 0; first < m; first += 8) {
        const int end = first + 8 < m ? first + 8 : m;
        for (int i = 0; i < MEMBER_ROWS; i += WIDTH) sort_eight(tile + first * MEMBER_ROWS + i);
        for (int half = 8; half <= first && (first & half || end == m); half *= 2) {
            const int start = first & -2 * half;
            if (first & half) merge_members(tile + start * MEMBER_ROWS, end - start, half);
        }
    }
}

/* ---- Sums in which nothing rounds ---------------------------------------------------------- */

/* Takes the nearest multiple of a unit off x. The rounder is ROUNDER units, and |x| <= 2^51. */
LANEWISE real take_part(real *x, real rounder) {
    const real part = (*x + rounder) - rounder;
    *x -= part;
    return part;
}

typedef struct {
    real rounder[N_PARTS], sum[N_PARTS];
    mask lost;
} parted_sum;

LANEWISE void add_in_parts(parted_sum *s, real multiple, real x) {
    s->sum[0] = PLUS_PRODUCT(s->sum[0], multiple, take_part(&x, s->rounder[0]));
    s->sum[1] = PLUS_PRODUCT(s->sum[1], multiple, take_part(&x, s->rounder[1]));
    s->sum[2] = PLUS_PRODUCT(s->sum[2], multiple, x);
    s->lost |= ~equal((x + s->rounder[2]) - s->rounder[2], x);
}

/* A part is at most 2^bits of its unit, and the factors of the members and of y add up to at most
 * 2^(52 - bits) in size. So every sum is a multiple of the unit, and at most 2^52 of it. */
static TARGET void sum_members(double *parts, const double *tile, const double *y, int m,
                               const n4m_factors *f) {
    const double most = m * (f->side + magnitude(f->rank) * m + f->each);
    const double step = power_of_two(exponent_field(to_bits(most)) - EXPONENT_BIAS + 1 - 51);
    for (int i = 0; i < MEMBER_ROWS; i += WIDTH) {
        const real truth = lanes_from(y + i);
        real top = GREATER(size_of(truth), every(0x1p-800));
        for (int k = 0; k < m; k += f->rank != 0 ? m - 1 : 1) {
            const real size = size_of(lanes_from(tile + k * MEMBER_ROWS + i));
            top = GREATER(top, size);
        }
        const real first = as_real(as_mask(top) & INFINITY_BITS) * (2 * ROUNDER * step);
        parted_sum s = {{first, first * step, first * step * step},
                        {every(0), every(0), every(0)},
                        ~less(top, every(0x1p900))};
        real if_below = every(f->each - f->side + f->rank * (1 - m)), all = every(0);
        const real by_rank = every(2 * f->rank), by_side = every(2 * f->side);
        for (int k = 0; k < m; k++, if_below += by_rank) {
            const real x = lanes_from(tile + k * MEMBER_ROWS + i);
            const real multiple = if_below + as_real(less(truth, x) & as_mask(by_side));
            add_in_parts(&s, multiple, x);
            all += multiple;
        }
        add_in_parts(&s, -all, truth);
        s.sum[0] = only_where(~s.lost, s.sum[0]);
        for (int j = 0; j < N_PARTS; j++) lanes_to(parts + j * BLOCK_ROWS + i, s.sum[j]);
    }
}

#endif
