/* The vector kernel, written once. A file that includes it first defines:
 *
 *   KERNEL, NAME           the n4m_kernel to define, and its name
 *   TARGET                 the attribute that lets a function use the instruction set
 *   LANES, REGISTERS       doubles in a vector, and how many vectors the CPU holds
 *   MULTIPLY_ADD(a, b, c)  a * b + c
 *   FUSED                  1 if that rounds only once, else 0
 *   SQUARE_ROOT(x)         lane by lane
 *   LESSER, GREATER(a, b)  lane by lane, of numbers that are no NaN
 *   MAX_TOP, MIN_TOP(a, b) lane by lane, signed; only the top 16 bits of a lane need be right
 *   LANE_BITS(mask)        a number whose bit i is the top bit of lane i
 *   LOAD_FIRST(x, count)   from 1 to LANES - 1 doubles, then zeros; it reads no further
 */
#define INLINE static inline __attribute__((always_inline)) TARGET

#define ANY(mask) (LANE_BITS(mask) != 0)

/* An array stays in registers only if every loop over it is unrolled early. */
#define UNROLLED(i, count) _Pragma("GCC unroll 8") for (int i = 0; i < (count); i++)

typedef double vec __attribute__((vector_size(8 * LANES)));
typedef uint64_t bits __attribute__((vector_size(8 * LANES)));
typedef int64_t ints __attribute__((vector_size(8 * LANES)));

INLINE vec broadcast(double x) { return x - (vec){0}; }

#include "vector_slices.h"

INLINE vec load(const double *x) {
    vec v;
    memcpy(&v, x, sizeof v);
    return v;
}

INLINE void store(double *to, vec x) { memcpy(to, &x, sizeof x); }

/* The vector at row i < n. Past the end it has zeros, which add nothing to any sum. */
INLINE vec load_padded(const double *x, int i, int n) {
    return i + LANES <= n ? load(x + i) : (vec)LOAD_FIRST(x + i, n - i);
}

/* Asks for the same row of the next block, so that memory works while we compute. */
INLINE void prefetch(const double *x) {
    __builtin_prefetch((const void *)((uintptr_t)x + BLOCK_ROWS * sizeof *x));
}

static TARGET n4m_span scan(const double *x, int n) {
    /* As signed numbers, |x| - 1 + 2^63 orders as |x| does, but puts zero last. */
    const uint64_t offset = SIGN_BIT - 1;
    bits largest = {0}, smallest = largest + offset;
    int i = 0;
    for (; i + 2 * LANES <= n; i += 2 * LANES) { /* two at once halve the wait for each maximum */
        bits a = (bits)load(x + i) & ~SIGN_BIT, b = (bits)load(x + i + LANES) & ~SIGN_BIT;
        largest = (bits)MAX_TOP(largest, MAX_TOP(a, b));
        smallest = (bits)MIN_TOP(smallest, MIN_TOP(a + offset, b + offset));
    }
    for (; i < n; i += LANES) {
        bits a = (bits)load_padded(x, i, n) & ~SIGN_BIT;
        largest = (bits)MAX_TOP(largest, a);
        smallest = (bits)MIN_TOP(smallest, a + offset);
    }
    int64_t top = 0, bottom = INT64_MAX;
    for (int lane = 0; lane < LANES; lane++) {
        top = (int64_t)largest[lane] > top ? (int64_t)largest[lane] : top;
        bottom = (int64_t)smallest[lane] < bottom ? (int64_t)smallest[lane] : bottom;
    }
    return (n4m_span){exponent_field((uint64_t)top), exponent_field((uint64_t)bottom)};
}

static TARGET int find_outside(uint16_t rows[BLOCK_ROWS], const double *x, int n, double least) {
    int i = 0, count = 0;
    for (; i + 64 <= n; i += 64) { /* so many at once, as a branch on each would be mispredicted */
        uint64_t inside = 0;
        _Pragma("GCC unroll 32") for (int k = 0; k < 64; k += LANES) {
            const vec v = load(x + i + k);
            inside |= (uint64_t)LANE_BITS((bits)(v > least) & (bits)(v < infinity())) << k;
        }
        for (uint64_t left = ~inside; left; left &= left - 1)
            rows[count++] = (uint16_t)(i + __builtin_ctzll(left));
    }
    return count + list_outside(rows + count, x, i, n, least);
}

#include "members.h"
#include "quantiles.h"
#include "terms.h"
#include "vector_balls.h"
#include "vector_first_pass.h"
#include "widening.h"

/* ---- Summing rows that fit the slices ------------------------------------------------------ */

/* The slices hold x * 2^-shift. The limit keeps that scale a double. */
static inline int shift_for(n4m_span span) {
    int shift = span.top - EXPONENT_BIAS + 1 - (SLICE_BITS - 1);
    return shift < -EXPONENT_BIAS ? -EXPONENT_BIAS : shift;
}

typedef struct {
    int shift, w_shift;
} scaling;

/* Lane totals of w a, w |a| and w a b over one run, by place. Without weights, the products of like
 * slices are kept apart; then for a `square` (a = b) each other product is taken once. `weighted`
 * and `square` are constants at every use, so these live in registers. */
typedef struct {
    vec plain[DIAGONALS], absolute[DIAGONALS], product[PLACES], like[SLICES];
} totals;

/* The same over a block, as counts of each place's unit: 2^10 rows of 2^48 are far from 2^63. */
typedef struct {
    ints plain[DIAGONALS], absolute[DIAGONALS], product[PLACES];
} counts;

INLINE int n_terms(bool weighted) { return weighted ? DIAGONALS : 2; }
INLINE int term_place(int k, bool weighted) { return weighted ? k : 2 * k; }
INLINE int n_digits(bool weighted) { return weighted ? DIGITS : SLICES; }
INLINE int n_products(bool weighted) { return n_digits(weighted) + SLICES - 1; }
INLINE int product_place(int k, bool weighted) { return weighted ? k - 1 : k; }

INLINE void accumulate(totals *t, sliced w, sliced a, sliced b, bool weighted, bool square) {
    vec term[DIAGONALS] = {a.slice[0], a.fraction};
    vec digit[DIGITS] = {a.slice[0], a.slice[1], a.slice[2]};
    if (weighted) {
        multiply(term, w, a);
        carry(digit, term);
    }
    UNROLLED(k, n_terms(weighted)) {
        t->plain[k] += term[k];
        t->absolute[k] = MULTIPLY_ADD(sign_of(a), term[k], t->absolute[k]);
    }
    UNROLLED(i, n_digits(weighted))
        UNROLLED(j, SLICES) {
            if (!weighted && i == j)
                t->like[i] = MULTIPLY_ADD(digit[i], b.slice[j], t->like[i]);
            else if (!square || i < j)
                t->product[i + j] = MULTIPLY_ADD(digit[i], b.slice[j], t->product[i + j]);
        }
}

INLINE void end_run(counts *c, const totals *t, bool weighted, bool square) {
    UNROLLED(k, n_terms(weighted)) {
        c->plain[k] += in_units(t->plain[k], term_place(k, weighted));
        c->absolute[k] += in_units(t->absolute[k], term_place(k, weighted));
    }
    UNROLLED(k, n_products(weighted)) {
        c->product[k] += in_units(t->product[k], product_place(k, weighted)) * (square ? 2 : 1);
        if (!weighted && k % 2 == 0) c->product[k] += in_units(t->like[k / 2], k);
    }
}

INLINE void flush_terms(n4m_long_sum *sum, const ints *terms, int exponent, bool weighted) {
    UNROLLED(k, n_terms(weighted))
        if (sum) add_lanes(sum, terms[k], term_place(k, weighted), exponent);
}

INLINE void flush_products(n4m_long_sum *sum, const ints *products, int exponent, bool weighted) {
    UNROLLED(k, n_products(weighted))
        if (sum) add_lanes(sum, products[k], product_place(k, weighted), exponent);
}

/* One pass over two stretches of whole vectors. A target that is a constant NULL costs nothing. */
INLINE void add_pass(const n4m_stretch parts[2], scaling by, n4m_targets to, bool weighted) {
    const vec scale = broadcast(power_of_two(-by.shift));
    const vec w_scale = broadcast(power_of_two(-by.w_shift));
    const int run = LANES * (weighted ? WEIGHTED_RUN_VECTORS : RUN_VECTORS);
    counts truth = {0}, error = {0}, cross = {0};
    for (const n4m_stretch *rows = parts; rows < parts + 2; rows++) {
        for (int i = 0; i < rows->n;) {
            totals run_truth = {0}, run_error = {0}, run_cross = {0};
            for (const int end = rows->n - i < run ? rows->n : i + run; i < end; i += LANES) {
                sliced y = cut(load(rows->y + i), scale);
                sliced d = difference(cut(load(rows->p + i), scale), y);
                sliced w = weighted ? cut(load(rows->w + i), w_scale) : y;
                accumulate(&run_truth, w, y, y, weighted, !weighted);
                accumulate(&run_error, w, d, d, weighted, !weighted);
                accumulate(&run_cross, w, d, y, weighted, false);
                prefetch(rows->y + i);
                prefetch(rows->p + i);
                if (weighted) prefetch(rows->w + i);
            }
            end_run(&truth, &run_truth, weighted, !weighted);
            end_run(&error, &run_error, weighted, !weighted);
            end_run(&cross, &run_cross, weighted, false);
        }
    }
    const int exponent = by.shift + by.w_shift;
    flush_terms(to.y, truth.plain, exponent, weighted);
    flush_terms(to.d, error.plain, exponent, weighted);
    flush_terms(to.abs_d, error.absolute, exponent, weighted);
    flush_products(to.yy, truth.product, exponent + by.shift, weighted);
    flush_products(to.dd, error.product, exponent + by.shift, weighted);
    flush_products(to.yd, cross.product, exponent + by.shift, weighted);
}

/* Each pass takes as many sums as fit the registers. */
INLINE void add_passes(n4m_stretch rows, scaling by, const n4m_targets *to, bool weighted) {
    /* Rows that fill no vector go in a padded copy, which keeps a test out of the loop. */
    const int n = rows.n, whole = n - n % LANES;
    vec y, p, w;
    if (whole < n) {
        y = load_padded(rows.y, whole, n);
        p = load_padded(rows.p, whole, n);
        if (weighted) w = load_padded(rows.w, whole, n);
    }
    const n4m_stretch parts[2] = {
        {rows.y, rows.p, rows.w, whole},
        {(double *)&y, (double *)&p, (double *)&w, whole < n ? LANES : 0},
    };
#define PASS(...) add_pass(parts, by, (n4m_targets){__VA_ARGS__}, weighted)
    if (weighted && !to->y && !to->yy && !to->dd && !to->yd) { /* as for each of many quantiles */
        PASS(.d = to->d, .abs_d = to->abs_d);
        return;
    }
    if (REGISTERS >= 32 && !weighted && to->yy && to->dd) {
        PASS(.y = to->y, .yy = to->yy, .abs_d = to->abs_d, .dd = to->dd);
    } else {
        if (to->y || to->yy) PASS(.y = to->y, .yy = to->yy);
        if (to->abs_d || to->dd) PASS(.abs_d = to->abs_d, .dd = to->dd);
    }
    if (to->d || to->yd) PASS(.d = to->d, .yd = to->yd);
#undef PASS
}

static TARGET void add_sliceable(n4m_stretch rows, scaling by, const n4m_targets *to) {
    if (rows.w)
        add_passes(rows, by, to, true);
    else
        add_passes(rows, by, to, false);
}

/* ---- Setting aside the rows that do not ---------------------------------------------------- */

/* From this field up, the last bit of a double is no finer than the last slice. It lies 15 binades
 * below the top of the block. */
static inline int safe_field(int shift) {
    return shift - (SLICES - 1) * SLICE_BITS + 52 + EXPONENT_BIAS;
}

/* Adding `safe`, the least number of that field, drops just the bits that the slices cannot hold.
 */
INLINE ints too_fine(vec x, vec safe) {
    vec size = (vec)((bits)x & ~SIGN_BIT);
    return (ints)(size < safe) & (ints)((size + safe) - safe != size);
}

/* With more hard rows than this, the integer kernel may as well take the whole block. */
#define MAX_HARD_ROWS (BLOCK_ROWS / 6)

typedef struct {
    int n;
    double y[MAX_HARD_ROWS + LANES], p[MAX_HARD_ROWS + LANES], w[MAX_HARD_ROWS + LANES];
} hard_rows;

/* Sets the hard rows aside, and sums a copy in which they are zero. With too many it adds nothing,
 * and returns false. Not inlined, so that the copy has left the stack when the rest is summed. */
static TARGET __attribute__((noinline)) bool add_easy(hard_rows *aside, n4m_stretch rows,
                                                      scaling by, const n4m_targets *to) {
    const vec safe = broadcast(power_of_two(safe_field(by.shift) - EXPONENT_BIAS));
    const vec w_safe = broadcast(power_of_two(safe_field(by.w_shift) - EXPONENT_BIAS));
    vec easy_y[BLOCK_ROWS / LANES], easy_p[BLOCK_ROWS / LANES];
    int n_hard = 0, row = 0;
    do {
        vec y = load_padded(rows.y, row, rows.n), p = load_padded(rows.p, row, rows.n),
            w = broadcast(0);
        ints hard = too_fine(y, safe) | too_fine(p, safe);
        if (rows.w) {
            w = load_padded(rows.w, row, rows.n);
            hard |= too_fine(w, w_safe);
        }
        prefetch(rows.y + row);
        prefetch(rows.p + row);
        /* A weight may stay: however it is cut, it multiplies zeros. */
        easy_y[row / LANES] = (vec)((ints)y & ~hard);
        easy_p[row / LANES] = (vec)((ints)p & ~hard);
        if (!ANY(hard)) continue;
        for (int lane = 0; lane < LANES; lane++) {
            aside->y[n_hard] = y[lane];
            aside->p[n_hard] = p[lane];
            aside->w[n_hard] = w[lane];
            n_hard += hard[lane] != 0;
        }
        if (n_hard > MAX_HARD_ROWS) return false;
    } while ((row += LANES) < rows.n);
    aside->n = n_hard;
    add_sliceable((n4m_stretch){(double *)easy_y, (double *)easy_p, rows.w, rows.n}, by, to);
    return true;
}

static TARGET void add_mixed(const n4m_block *block, n4m_stretch rows, scaling by,
                             const n4m_targets *to) {
    const n4m_kernel *integer = &n4m_kernel_portable;
    hard_rows hard;
    if (!add_easy(&hard, rows, by, to))
        integer->add(block, to);
    else if (hard.n > 0)
        integer->add(&(n4m_block){hard.n, scanned(integer, hard.y, hard.n),
                                  scanned(integer, hard.p, hard.n),
                                  scanned(integer, rows.w ? hard.w : NULL, hard.n)},
                     to);
}

static TARGET void add(const n4m_block *block, const n4m_targets *to) {
    n4m_span span = span_union(block->y.span, block->p.span);
    n4m_stretch rows = stretch_of(block);
    scaling by = {shift_for(span), rows.w ? shift_for(block->w.span) : 0};
    if (span.bottom >= safe_field(by.shift) && block->w.span.bottom >= safe_field(by.w_shift))
        add_sliceable(rows, by, to);
    else
        add_mixed(block, rows, by, to);
}

const n4m_kernel KERNEL = {NAME,        scan,         add,         find_outside,  widen,
                           write_terms, sort_members, sum_members, sum_quantiles, &first_pass};
