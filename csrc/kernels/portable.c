/* The kernel in plain integer arithmetic. It also takes the rows that a vector kernel cannot.
 *
 * A double is a 56-bit integer times a power of 16. Products of such integers are added up in one
 * 128-bit bin for each power, with no shift and no carry: 2^10 rows of 2^112 stay below 2^127.
 */
#include "kernel.h"

#define BIN_BITS 4
#define FACTOR_BITS (52 + BIN_BITS)
#define FACTOR_BINS (FACTOR_BITS / BIN_BITS)
#define MAX_BINS (3 * (NONFINITE_FIELD / BIN_BITS + 1) + FACTOR_BINS)

typedef char a_block_fits_a_bin[BLOCK_ROWS < 1 << (126 - 2 * FACTOR_BITS) ? 1 : -1];

static n4m_span scan(const double *x, int n) {
    uint64_t largest = 0, smallest = UINT64_MAX;
    for (int i = 0; i < n; i++) {
        uint64_t bits = magnitude_bits(x[i]);
        largest = bits > largest ? bits : largest;
        smallest = bits - 1 < smallest ? bits - 1 : smallest; /* zero wraps around */
    }
    return (n4m_span){exponent_field(largest), exponent_field(smallest)};
}

static inline int bin_of_field(int field) { return (field - (field != 0)) / BIN_BITS; }

/* integer * 2^(4 (bin + first bin of the column) - 1074) */
typedef struct {
    int64_t integer;
    int bin;
} binned;

static inline binned bin_up(double x, int first_bin) {
    scaled_int parts = unpack(to_bits(x));
    unsigned position = (unsigned)(parts.exponent - LEAST_EXPONENT);
    int bin = (int)(position / BIN_BITS) - first_bin; /* below 0 only for a zero */
    return (binned){parts.integer * (1 << position % BIN_BITS), bin < 0 ? 0 : bin};
}

static inline void add_to_bin(int128 *bin, int64_t a, int64_t b) {
    *bin = int128_sum(*bin, int128_product(a, b));
}

/* Sets `sum` to that of w a b over the block; b may be NULL. */
static void sum_products(n4m_long_sum *sum, const n4m_block *block, const n4m_column *a,
                         const n4m_column *b) {
    const n4m_column *factors[3] = {a, b, NULL};
    int count = b ? 2 : 1;
    if (block->w.x) factors[count++] = &block->w;

    const double *x[3] = {NULL};
    int first[3] = {0}, exponent = 0, used = count == 3 ? 1 + FACTOR_BINS : 1;
    long_sum_clear(sum);
    for (int f = 0; f < count; f++) {
        n4m_span span = factors[f]->span;
        if (span.bottom > span.top) return;
        x[f] = factors[f]->x;
        first[f] = bin_of_field(span.bottom);
        used += bin_of_field(span.top) - first[f];
        exponent += LEAST_EXPONENT + BIN_BITS * first[f];
    }

    int128 bins[MAX_BINS];
    memset(bins, 0, (size_t)used * sizeof *bins);
    for (int i = 0; i < block->n; i++) {
        binned u = bin_up(x[0][i], first[0]);
        binned v = count > 1 ? bin_up(x[1][i], first[1]) : (binned){1, 0};
        int128 *bin = bins + u.bin + v.bin;
        if (count < 3) {
            add_to_bin(bin, u.integer, v.integer);
        } else {
            binned w = bin_up(x[2][i], first[2]);
            int128 uv = int128_product(u.integer, v.integer);
            add_to_bin(bin + w.bin, int128_low_bits(uv, FACTOR_BITS), w.integer);
            add_to_bin(bin + w.bin + FACTOR_BINS, int128_low(int128_shifted(uv, FACTOR_BITS)),
                       w.integer);
        }
    }
    for (int j = 0; j < used; j++) n4m_long_sum_add_wide(sum, bins[j], exponent + BIN_BITS * j);
}

/* A sum of products, and how many times each of up to three targets takes it. */
typedef struct {
    n4m_long_sum *target;
    int factor;
} share;

static void distribute(const n4m_block *block, const n4m_column *a, const n4m_column *b,
                       const share shares[3]) {
    if (!shares[0].target && !shares[1].target && !shares[2].target) return;
    n4m_long_sum sum;
    sum_products(&sum, block, a, b);
    for (int i = 0; i < 3; i++)
        if (shares[i].target) n4m_long_sum_add_multiple(shares[i].target, &sum, shares[i].factor);
}

/* |d| is p - y with both signs flipped where y > p. */
static void add_distances(const n4m_block *block, n4m_long_sum *target) {
    double flipped[BLOCK_ROWS];
    for (int factor = -1; factor <= 1; factor += 2) {
        const n4m_column *from = factor < 0 ? &block->y : &block->p;
        for (int i = 0; i < block->n; i++) {
            uint64_t flip = to_bits(block->p.x[i] - block->y.x[i]) & SIGN_BIT;
            flipped[i] = from_bits(to_bits(from->x[i]) ^ flip);
        }
        distribute(block, &(n4m_column){flipped, from->span}, NULL, (share[3]){{target, factor}});
    }
}

/* d is no double, so its sums are expanded: d^2 = p^2 - 2 y p + y^2, and y d = y p - y^2. */
static void add(const n4m_block *block, const n4m_targets *to) {
    const n4m_column *y = &block->y, *p = &block->p;
    distribute(block, y, NULL, (share[3]){{to->y, 1}, {to->d, -1}});
    distribute(block, p, NULL, (share[3]){{to->d, 1}});
    distribute(block, y, y, (share[3]){{to->yy, 1}, {to->dd, 1}, {to->yd, -1}});
    distribute(block, y, p, (share[3]){{to->dd, -2}, {to->yd, 1}});
    distribute(block, p, p, (share[3]){{to->dd, 1}});
    if (to->abs_d) add_distances(block, to->abs_d);
}

const n4m_kernel n4m_kernel_portable = {"portable", scan, add};
