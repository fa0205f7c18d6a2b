/* A kernel adds one block of rows to exact sums. All kernels add the same numbers. */
#ifndef N4M_KERNEL_H
#define N4M_KERNEL_H

#include "../exact/long_sum.h"
#include "first_pass.h"

/* Ask for memory that is needed soon, or only after more than fits the first-level cache. */
#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#define PREFETCH_FAR(address) __builtin_prefetch(address, 0, 2)
#else
#define PREFETCH(address) ((void)0)
#define PREFETCH_FAR(address) ((void)0)
#endif

/* Two columns of a block, and the next two on their way, fill a 32 kB first-level cache. */
#define BLOCK_ROWS 1024

/* Bounds on the exponent fields of some numbers. */
typedef struct {
    int top;    /* the largest; NONFINITE_FIELD if there is a NaN or an infinity */
    int bottom; /* the smallest but for zeros, or one less; above `top` if all are zero */
} n4m_span;

#define EMPTY_SPAN ((n4m_span){0, NONFINITE_FIELD})

static inline n4m_span span_union(n4m_span a, n4m_span b) {
    n4m_span both = {a.top > b.top ? a.top : b.top, a.bottom < b.bottom ? a.bottom : b.bottom};
    return both;
}

typedef struct {
    const double *x;
    n4m_span span;
} n4m_column;

/* At least one row of finite truths, predictions and weights. Without weights, w.x is NULL. */
typedef struct {
    int n;
    n4m_column y, p, w;
} n4m_block;

static inline n4m_stretch stretch_of(const n4m_block *block) {
    return (n4m_stretch){block->y.x, block->p.x, block->w.x, block->n};
}

/* Where to add the sums of w y, w y^2, w d, w |d|, w d^2 and w y d, with d = p - y. A sum whose
 * target is NULL is not wanted. */
typedef struct {
    n4m_long_sum *y, *yy, *d, *abs_d, *dd, *yd;
} n4m_targets;

/* Numbered as n4m_stats_dtype_t is. */
typedef enum { AS_FLOAT64 = 0, AS_FLOAT32 = 1, AS_INT64 = 3, AS_INT32 = 4 } n4m_format;

static inline int size_in(n4m_format format) {
    return format == AS_FLOAT32 || format == AS_INT32 ? 4 : 8;
}

/* Runs of N_BALLS numbers each, at any alignment. */
typedef struct {
    const char *start;
    n4m_format format;
    int count;
    int64_t stride;  /* bytes from one run to the next */
    uintptr_t ahead; /* and to one that will be read later, as a hint */
} n4m_runs;

/* The terms that terms.h has. */
typedef enum {
    TERM_HAS_RATIO,
    TERM_WITHIN_FOLD,
    TERM_MINUS_WHOLE_LOG,
    TERM_FRACTION_OF_LOG,
    TERM_RELATIVE_ERROR,
    TERM_SYMMETRIC_ERROR,
    TERM_LOG_DISTANCE,
    TERM_DEVIANCE
} n4m_term;

/* A tile has member k of row i at [k * MEMBER_ROWS + i], and room for padded_members. */
#define MEMBER_ROWS 8
static inline int padded_members(int m) { return (m + 7) / 8 * 8; }

/* Whole numbers that give member k of m the factor each + rank (2k + 1 - m), plus `side` if it is
 * above y and else less that. With a rank, the members are sorted and at least two. */
typedef struct {
    double side, rank, each;
} n4m_factors;

#define N_PARTS 3

/* Dense rows follow each other. */
typedef enum { DENSE_DOUBLES, SCATTERED_DOUBLES, SCATTERED_FLOATS } n4m_quantile_layout;

/* Numbers in the order of their levels: that of row i and level k is at start[k] + offset[i]. All
 * of them and of y are below 2^(2 QUANTILE_BITS) times 2^exponent, and multiples of that power. */
#define QUANTILE_BITS 41
#define MOST_QUANTILES 256
typedef struct {
    int n, m, exponent;
    const double *y;
    const char *start[MOST_QUANTILES];
    int64_t offset[BLOCK_ROWS];
    n4m_quantile_layout layout;
    uintptr_t ahead; /* from a row to that of the next block, as a hint */
} n4m_quantiles;

/* Each sum counts 2^(exponent + QUANTILE_BITS) in its first part, and 2^exponent in its second. */
typedef struct {
    int64_t excess[2];            /* of all max(x - y, 0) */
    int64_t d[MOST_QUANTILES][2]; /* of x - y at each level */
    int64_t n_crossed;
} n4m_quantile_sums;

/* No function of a kernel takes more than 32 kB of stack, with all that it calls. */
typedef struct {
    const char *name;
    n4m_span (*scan)(const double *x, int n);
    void (*add)(const n4m_block *block, const n4m_targets *targets);

    /* Lists the rows of a block whose x is not above `least` and finite. Returns how many. */
    int (*find_outside)(uint16_t rows[BLOCK_ROWS], const double *x, int n, double least);

    /* Writes them as one run of doubles. It fails on an integer below -2^51, or from 2^51. */
    bool (*widen)(double *to, const n4m_runs *runs);
    void (*write_terms)(double to[BLOCK_ROWS], const n4m_block *block, n4m_term which,
                        double parameter);
    void (*sort_members)(double *tile, int m);

    /* The sum of factor * (member - y) of each row i, exactly, as the doubles at
     * parts[j * BLOCK_ROWS + i] for j < N_PARTS. The first is NaN if they cannot hold it. */
    void (*sum_members)(double *parts, const double *tile, const double *y, int m,
                        const n4m_factors *factors);

    /* Without weights. `room` has 16 MOST_QUANTILES doubles. */
    void (*sum_quantiles)(n4m_quantile_sums *sums, const n4m_quantiles *rows, double *room);
    const n4m_first_pass_kernel *first_pass; /* NULL for the portable kernel */
} n4m_kernel;

static inline n4m_column scanned(const n4m_kernel *kernel, const double *x, int n) {
    n4m_column column = {x, x ? kernel->scan(x, n) : EMPTY_SPAN};
    return column;
}

/* The same for the rows from i to `end`, one at a time. */
static inline int list_outside(uint16_t *rows, const double *x, int i, int end, double least) {
    int count = 0;
    for (; i < end; i++) {
        rows[count] = (uint16_t)i;
        count += !((x[i] > least) & (x[i] < infinity()));
    }
    return count;
}

/* The kernels that this CPU can run, fastest first; NULL after the last. */
const n4m_kernel *n4m_kernel_at(int index);

/* The vector kernels need GNU C's vector types. MinGW's gcc does not align its stack for AVX. */
#if defined(__GNUC__) && !defined(N4M_NO_SIMD)
#if defined(__x86_64__)
#define N4M_HAS_SSE2
#if !defined(_WIN32) || defined(__clang__)
#define N4M_HAS_AVX
#endif
#elif defined(__aarch64__) && defined(__AARCH64EL__)
#define N4M_HAS_NEON
#elif defined(__wasm_simd128__)
#define N4M_HAS_WASM_SIMD
#endif
#endif

extern const n4m_kernel n4m_kernel_portable, n4m_kernel_sse2, n4m_kernel_avx2, n4m_kernel_avx512,
    n4m_kernel_neon, n4m_kernel_wasm_simd;

#endif
