/* The terms of rows that take more than a sum or a product. Each kernel compiles them for its own
 * instruction set, and all get the same bits. Errors are in the units of logarithm.h. */
#ifndef N4M_TERMS_H
#define N4M_TERMS_H

#include "../exact/deviance.h"
#include "../exact/fold.h"

LANEWISE real if_ratio(real y, real p, real term) {
    return choose(has_ratio(y, p), term, every(0));
}
LANEWISE real one_if(mask x) { return choose(x, every(1), every(0)); }

/* A term that uses this is >= 0, or NaN or infinite for a row that the caller must see to. */
LANEWISE real only_where(mask sound, real term) {
    return choose(sound, term, every(not_a_number()));
}

/* Within 2 u. A subnormal quotient would have fewer bits. */
LANEWISE real relative_error(real y, real p, double floor) {
    const real term = size_of(p - y) / larger(size_of(y), every(floor));
    return only_where(less(every(0x1p-1000), term) | equal(y, p), term);
}

/* Within 3 u. Where the sum might overflow both are halved, which can only round a number that is
 * lost beside the other anyway. */
LANEWISE real symmetric_error(real y, real p) {
    const real scale = choose(less(size_of(y) + size_of(p), every(0x1p1000)), every(1), every(0.5));
    y *= scale;
    p *= scale;
    return choose(equal(y, p), every(0), 2 * (size_of(p - y) / (size_of(y) + size_of(p))));
}

/* |ln(a / b)| for a = 1 + p and b = 1 + y. Where they are close, 2 s comes from p - y, which has
 * lost nothing to the 1, and the error is 5.3 u. Elsewhere the logarithm is at least 0.346;
 * rounding a and b moves it by 2 u of 1, and computing it by 1.7 u. That makes 11 u. */
LANEWISE real log_distance(real y, real p) {
    const real a = 1 + p, b = 1 + y;
    const reduced_ratio r = reduce_ratio(floating_of_normal(a), floating_of_normal(b));
    const mask close = equal(r.whole, every(0));
    const real twice_s = choose(close, p - y, r.a - r.b) /
                         (0.5 * choose(close, a, r.a) + 0.5 * choose(close, b, r.b));
    return only_where(less(every(0), a) & less(every(0), b),
                      size_of(r.whole * LN_2 + (twice_s + log_beyond_2s(0.5 * twice_s))));
}

LANEWISE mask is_moderate(real x) { return between(0x1p-400, x, 0x1p400); }

LANEWISE real gamma_deviance(real y, real p) {
    return only_where(is_moderate(y) & is_moderate(p), 2 * above_logarithm(y, p));
}

LANEWISE real poisson_deviance(real y, real p) {
    const mask zero = equal(y, every(0));
    return only_where((is_moderate(y) | zero) & is_moderate(p),
                      2 * choose(zero, p, y * above_logarithm(p, y)));
}

LANEWISE split_log2 log2_of_base(real steps, real y, real p, const tweedie *t) {
    return log2_of(base_at(steps, floating_of(y), floating_of(p), t));
}

/* An earlier stage has found the fraction of that logarithm; its whole part is quick. A significand
 * other than 0 lies between 2^-110 and 2^60. */
LANEWISE real tweedie_deviance(real shape, real steps, real fraction, real y, real p,
                               const tweedie *t) {
    const split_log2 log = {log2_of_base(steps, y, p, t).whole, fraction};
    const floating term = scaled_shape(shape, steps, log, floating_of(y), floating_of(p), t);
    return only_where(has_deviance(y, p, t->power) & between(-900, term.exponent, 900),
                      term.significand * two_to_the(term.exponent));
}

#define WIDTH (int)(sizeof(real) / sizeof(double))

/* The rows from i on. Past the end it has ones, which slow no term down. */
LANEWISE real lanes_at(const double *x, int i, int n) {
    double padded[WIDTH];
    real lanes;
    if (n - i >= WIDTH) return memcpy(&lanes, x + i, sizeof lanes), lanes;
    for (int j = 0; j < WIDTH; j++) padded[j] = j < n - i ? x[i + j] : 1;
    return memcpy(&lanes, padded, sizeof lanes), lanes;
}

#ifdef LANES
#define ASK_AHEAD(a, b) (prefetch(a), prefetch(b))
#else
#define ASK_AHEAD(a, b) ((void)0)
#endif

#define AT(x) lanes_at(x, i, n)
#define EACH_ROW(into, term)                                                                       \
    for (int i = 0; i < n; i += WIDTH) {                                                           \
        const real result = term;                                                                  \
        memcpy(into + i, &result, sizeof result);                                                  \
        ASK_AHEAD(y + i, p + i);                                                                   \
    }

static TARGET void write_terms(double to[BLOCK_ROWS], const n4m_block *block, n4m_term which,
                               double parameter) {
    const double *y = block->y.x, *p = block->p.x;
    const int n = block->n;
    if (which == TERM_HAS_RATIO) {
        EACH_ROW(to, one_if(has_ratio(AT(y), AT(p))))
    } else if (which == TERM_WITHIN_FOLD) {
        EACH_ROW(to, one_if(has_ratio(AT(y), AT(p)) & is_within_fold(AT(y), AT(p), parameter)))
    } else if (which == TERM_MINUS_WHOLE_LOG) {
        EACH_ROW(to, if_ratio(AT(y), AT(p), -log2_of_ratio(AT(p), AT(y)).whole))
    } else if (which == TERM_FRACTION_OF_LOG) {
        EACH_ROW(to, if_ratio(AT(y), AT(p), log2_of_ratio(AT(p), AT(y)).fraction))
    } else if (which == TERM_RELATIVE_ERROR) {
        EACH_ROW(to, relative_error(AT(y), AT(p), parameter))
    } else if (which == TERM_SYMMETRIC_ERROR) {
        EACH_ROW(to, symmetric_error(AT(y), AT(p)))
    } else if (which == TERM_LOG_DISTANCE) {
        EACH_ROW(to, log_distance(AT(y), AT(p)))
    } else if (parameter == 1) {
        EACH_ROW(to, poisson_deviance(AT(y), AT(p)))
    } else if (parameter == 2) {
        EACH_ROW(to, gamma_deviance(AT(y), AT(p)))
    } else {
        const tweedie t = tweedie_of(parameter);
        double steps[BLOCK_ROWS], fraction[BLOCK_ROWS];
        EACH_ROW(steps, steps_between(floating_of(AT(y)), floating_of(AT(p))))
        EACH_ROW(to, shape_at(AT(steps), &t))
        EACH_ROW(fraction, log2_of_base(AT(steps), AT(y), AT(p), &t).fraction)
        EACH_ROW(to, tweedie_deviance(AT(to), AT(steps), AT(fraction), AT(y), AT(p), &t))
    }
}

#endif
