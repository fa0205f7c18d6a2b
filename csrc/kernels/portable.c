/* The kernel in plain integer arithmetic. It also takes the rows that a vector kernel cannot.
 *
 * A double is a 56-bit integer times a power of 16. Products of such integers are added up in one
 * 128-bit bin for each power, with no shift and no carry. A bin takes one product of under 2^112
 * from each of 2^9 rows, which leaves room for the carry from the bin below.
 */
#include "kernel.h"

#define BIN_BITS 4
#define FACTOR_BITS (52 + BIN_BITS)
#define FACTOR_BINS (FACTOR_BITS / BIN_BITS)

/* These two keep the stack small: 15 kB of factors, and 6 kB of bins for 460 decades. */
#define PIECE_ROWS 512
#define MAX_BINS 384

STATIC_ASSERT(a_piece_fits_a_bin, PIECE_ROWS <= 1 << (126 - 2 * FACTOR_BITS));
STATIC_ASSERT(bins_fill_a_digit, DIGIT_BITS % BIN_BITS == 0 && FACTOR_BITS % BIN_BITS == 0);

static n4m_span scan(const double *x, int n) {
    uint64_t largest = 0, smallest = UINT64_MAX;
    for (int i = 0; i < n; i++) {
        uint64_t bits = magnitude_bits(x[i]);
        largest = bits > largest ? bits : largest;
        smallest = bits - 1 < smallest ? bits - 1 : smallest; /* zero wraps around */
    }
    return (n4m_span){exponent_field(largest), exponent_field(smallest)};
}

static int find_outside(uint16_t rows[BLOCK_ROWS], const double *x, int n, double least) {
    return list_outside(rows, x, 0, n, least);
}

/* Row i is integer[i] * 2^(exponent + 4 bin[i]), with 0 <= bin[i] <= last_bin. */
typedef struct {
    int exponent, last_bin;
    uint16_t bin[PIECE_ROWS];
    int64_t integer[PIECE_ROWS];
} factor;

static inline int bin_of_field(int field) { return (field - (field != 0)) / BIN_BITS; }

static inline int64_t negated_if(int64_t x, int64_t all_ones) { return (x ^ all_ones) - all_ones; }

static const factor *factor_of(factor *f, n4m_column column, int n) {
    const int last = bin_of_field(column.span.top);
    const int first =
        column.span.bottom < column.span.top ? bin_of_field(column.span.bottom) : last;
    f->exponent = LEAST_EXPONENT + BIN_BITS * first;
    f->last_bin = last - first;
    for (int i = 0; i < n; i++) {
        uint64_t bits = to_bits(column.x[i]);
        scaled_int size = unpack(bits & ~SIGN_BIT);
        unsigned position = (unsigned)(size.exponent - LEAST_EXPONENT);
        /* A zero lies below the first bin, and may go into any. */
        unsigned bin = position / BIN_BITS - (unsigned)first;
        f->bin[i] = (uint16_t)(bin < (unsigned)(last - first) ? bin : (unsigned)(last - first));
        f->integer[i] = negated_if(size.integer << position % BIN_BITS, (int64_t)bits >> 63);
    }
    return f;
}

static inline void add_to_bin(int128 *bin, int64_t a, int64_t b) {
    *bin = int128_sum(*bin, int128_product(a, b));
}

/* Carries from bin to bin, which leaves four bits of each, and hands those over by the digit. */
static void drain(n4m_long_sum *sum, const int128 *bins, int count, int exponent) {
    int128 carry = int128_product(0, 0);
    for (int j = 0, filled; j < count; exponent += filled) {
        int64_t digit = 0;
        for (filled = 0; filled < DIGIT_BITS && j < count; filled += BIN_BITS) {
            carry = int128_sum(carry, bins[j++]);
            digit |= int128_low_bits(carry, BIN_BITS) << filled;
            carry = int128_shifted(carry, BIN_BITS);
        }
        n4m_long_sum_add(sum, digit, exponent);
    }
    n4m_long_sum_add_wide(sum, carry, exponent);
}

/* The slow way, for products that span more than the bins do. */
static void add_one_by_one(n4m_long_sum *sum, int n, const factor *a, const factor *b,
                           const factor *c, int exponent) {
    for (int i = 0; i < n; i++) {
        int place = exponent + BIN_BITS * (a->bin[i] + (b ? b->bin[i] : 0) + (c ? c->bin[i] : 0));
        int128 ab = int128_product(a->integer[i], b ? b->integer[i] : 1);
        if (c) {
            int64_t upper = int128_low(int128_shifted(ab, FACTOR_BITS));
            n4m_long_sum_add_wide(sum, int128_product(upper, c->integer[i]), place + FACTOR_BITS);
            ab = int128_product(int128_low_bits(ab, FACTOR_BITS), c->integer[i]);
        }
        n4m_long_sum_add_wide(sum, ab, place);
    }
}

/* Adds the sum over n rows of a b c, where c or both b and c may be NULL. */
static void add_products(n4m_long_sum *sum, int n, const factor *a, const factor *b,
                         const factor *c) {
    int128 bins[MAX_BINS];
    int count = 1 + a->last_bin + (b ? b->last_bin : 0) + (c ? c->last_bin + FACTOR_BINS : 0);
    int exponent = a->exponent + (b ? b->exponent : 0) + (c ? c->exponent : 0);
    if (count > MAX_BINS) {
        add_one_by_one(sum, n, a, b, c, exponent);
        return;
    }
    memset(bins, 0, (size_t)count * sizeof *bins);
    if (!b) {
        for (int i = 0; i < n; i++) add_to_bin(bins + a->bin[i], a->integer[i], 1);
    } else if (!c) {
        for (int i = 0; i < n; i++)
            add_to_bin(bins + a->bin[i] + b->bin[i], a->integer[i], b->integer[i]);
    } else {
        for (int i = 0; i < n; i++) {
            int128 *bin = bins + a->bin[i] + b->bin[i] + c->bin[i];
            int128 ab = int128_product(a->integer[i], b->integer[i]);
            int64_t third = c->integer[i];
            add_to_bin(bin, int128_low_bits(ab, FACTOR_BITS), third);
            add_to_bin(bin + FACTOR_BINS, int128_low(int128_shifted(ab, FACTOR_BITS)), third);
        }
    }
    drain(sum, bins, count, exponent);
}

/* How many times a target takes a sum of products. */
typedef struct {
    n4m_long_sum *target;
    int times;
} share;

/* Shares out the sum of w a b among up to three targets; w and b may be NULL. */
static void distribute(int n, const factor *w, const factor *a, const factor *b,
                       const share shares[3]) {
    if (!shares[0].target && !shares[1].target && !shares[2].target) return;
    n4m_long_sum sum;
    long_sum_clear(&sum);
    add_products(&sum, n, a, b ? b : w, b ? w : NULL);
    for (int i = 0; i < 3; i++)
        if (shares[i].target) n4m_long_sum_add_multiple(shares[i].target, &sum, shares[i].times);
}

/* d is no double, so its sums are expanded: d^2 = p^2 - 2 y p + y^2, and y d = y p - y^2. */
static void add_piece(const n4m_block *block, const n4m_targets *to) {
    const int n = block->n;
    factor truth, prediction, weight;
    const factor *w = block->w.x ? factor_of(&weight, block->w, n) : NULL;
    const factor *y = factor_of(&truth, block->y, n);
    distribute(n, w, y, NULL, (share[3]){{to->y, 1}, {to->d, -1}});
    distribute(n, w, y, y, (share[3]){{to->yy, 1}, {to->dd, 1}, {to->yd, -1}});
    if (!to->d && !to->abs_d && !to->dd && !to->yd) return;

    const factor *p = factor_of(&prediction, block->p, n);
    distribute(n, w, p, NULL, (share[3]){{to->d, 1}});
    distribute(n, w, y, p, (share[3]){{to->dd, -2}, {to->yd, 1}});
    distribute(n, w, p, p, (share[3]){{to->dd, 1}});
    if (!to->abs_d) return;

    /* |d| is p - y with both negated where d < 0. Rounding d keeps its sign. */
    for (int i = 0; i < n; i++) {
        int64_t negative = (int64_t)to_bits(block->p.x[i] - block->y.x[i]) >> 63;
        truth.integer[i] = negated_if(truth.integer[i], negative);
        prediction.integer[i] = negated_if(prediction.integer[i], negative);
    }
    distribute(n, w, y, NULL, (share[3]){{to->abs_d, -1}});
    distribute(n, w, p, NULL, (share[3]){{to->abs_d, 1}});
}

static void add(const n4m_block *block, const n4m_targets *to) {
    n4m_block rest = *block;
    for (int left = block->n;; left -= PIECE_ROWS) {
        rest.n = left < PIECE_ROWS ? left : PIECE_ROWS;
        add_piece(&rest, to);
        if (left <= PIECE_ROWS) return;
        rest.y.x += PIECE_ROWS;
        rest.p.x += PIECE_ROWS;
        if (rest.w.x) rest.w.x += PIECE_ROWS;
    }
}

/* A module with vector instructions runs only where they do, and its size counts. There this kernel
 * is never chosen, and only takes the hard rows of the other. */
#ifdef N4M_HAS_WASM_SIMD
const n4m_kernel n4m_kernel_portable = {
    .name = "portable", .scan = scan, .add = add, .find_outside = find_outside};
#else
#define TARGET
#include "members.h"
#include "quantiles.h"
#include "terms.h"
#include "widening.h"

const n4m_kernel n4m_kernel_portable = {"portable",    scan,        add,          find_outside,
                                        widen,         write_terms, sort_members, sum_members,
                                        sum_quantiles, NULL};
#endif
