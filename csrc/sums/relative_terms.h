/* Fills the kinds of sum that compare d with y. As in rounded_terms.h, no term may ever change. */
#ifndef N4M_RELATIVE_TERMS_H
#define N4M_RELATIVE_TERMS_H

#include "../exact/relative.h"
#include "../exact/rounding.h"
#include "rounded_terms.h"

static void add_weighted(n4m_long_sum *sum, int sign, scaled_int term, double w) {
    const scaled_int weight = unpack(to_bits(w));
    if (sum)
        n4m_long_sum_add_wide(sum, int128_product(sign * term.integer, weight.integer),
                              term.exponent + weight.exponent);
}

/* The parameter is the least size that a truth is given. Returns how many rows have a size of 0. */
static int add_relative_errors(const n4m_filling *f, n4m_long_sum *sizes, n4m_long_sum *with_sign,
                               n4m_long_sum *squares) {
    const double *y = f->block->y.x, *p = f->block->p.x;
    int zeros = 0;
    row_terms t;
    find_terms(&t, f, TERM_RELATIVE_ERROR);
    for (const uint16_t *row = t.left; row < t.left + t.n_left; row++) {
        const double size = larger(magnitude(y[*row]), f->parameter), w = weight_in(f->block, *row);
        zeros += size == 0;
        if (size == 0) continue;
        const scaled_int term = wide_relative_error(y[*row], p[*row], size);
        const floating square = {(double)term.integer * (double)term.integer, 2 * term.exponent};
        add_weighted(sizes, 1, term, w);
        add_weighted(with_sign, sign_of_relative_error(y[*row], p[*row]), term, w);
        if (squares) add_clipped_to(CLIPPED_SQUARE_EXPONENT, squares, square, w);
    }
    const n4m_column terms = column_from(f, t.terms);
    add_pairs(f, terms, terms, (n4m_targets){.y = sizes, .yy = squares});
    for (int i = 0; with_sign && i < f->block->n; i++)
        t.terms[i] =
            from_bits(to_bits(t.terms[i]) | ((to_bits(p[i] - y[i]) ^ to_bits(y[i])) & SIGN_BIT));
    add_pairs(f, terms, terms, (n4m_targets){.y = with_sign});
    return zeros;
}

static void fill_relative_errors(const n4m_filling *f) {
    add_count(INTO(N_ZERO_TRUTH), add_relative_errors(f, INTO(RELATIVE), INTO(SIGNED_RELATIVE),
                                                      INTO(RELATIVE_SQUARED)));
}

static void fill_floored_errors(const n4m_filling *f) {
    add_relative_errors(f, INTO(FLOORED), NULL, NULL);
}

/* Whether p lies between y and the bound on its side, y +- r% of |y|, rounded to 53 bits. */
static bool is_within_percent(n4m_arena *arena, double y, double p, double r) {
    if (y == 0) return p == 0;
    const int side = p < y ? -1 : 1;
    const n4m_dyadic hundred = n4m_dyadic_of(arena_cleared(arena), 100, 0);
    const n4m_dyadic percent = n4m_dyadic_add(
        arena, hundred, dyadic_of_bits(arena, to_bits(y < 0 ? -side * r : side * r)));
    n4m_dyadic bound = n4m_dyadic_multiply(arena, percent, dyadic_of_bits(arena, to_bits(y)));
    if (bound.sign) {
        int exponent;
        const scaled_int x =
            unpack(to_bits(n4m_round_scaled_quotient(arena, bound, hundred, &exponent)));
        bound = n4m_dyadic_of(arena, x.integer, x.exponent + exponent);
    }
    return dyadic_subtract(arena, dyadic_of_bits(arena, to_bits(p)), bound).sign != side;
}

/* The relative error is within 2 u, and rounding moves a bound by at most u (1 + share) of y. So
 * only the rows next to a bound need exact arithmetic. */
static void fill_within_percent(const n4m_filling *f) {
    const double share = f->parameter / 100, margin = (1 + share) * 0x1p-48;
    double *terms = terms_in(f, 0, TERM_RELATIVE_ERROR, 0);
    for (int i = 0; i < f->block->n; i++) {
        const bool is_clear = is_finite(terms[i]) && magnitude(terms[i] - share) > margin;
        terms[i] = is_clear ? terms[i] < share
                            : is_within_percent(&f->workspace->arena, f->block->y.x[i],
                                                f->block->p.x[i], f->parameter);
    }
    add_terms(f, INTO(WITHIN_PERCENT_W), terms);
}

#endif
