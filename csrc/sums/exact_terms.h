/* Fills the kinds of sum whose terms are exact. */
#ifndef N4M_EXACT_TERMS_H
#define N4M_EXACT_TERMS_H

#include "filling.h"

static void add_weights(const n4m_filling *f, n4m_long_sum *sum) {
    const n4m_block *block = f->block;
    if (block->w.x)
        f->kernel->add(&(n4m_block){block->n, block->w, block->w, {NULL, EMPTY_SPAN}},
                       &(n4m_targets){.y = sum});
    else
        add_count(sum, block->n);
}

static void fill_weight(const n4m_filling *f) { add_weights(f, INTO(W)); }

static void fill_moments(const n4m_filling *f) {
    add_pairs(f, f->block->y, f->block->p,
              (n4m_targets){INTO(Y), INTO(YY), INTO(D), INTO(ABS_D), INTO(DD), INTO(YD)});
}

static void fill_abs_y(const n4m_filling *f) {
    double *terms = scratch(f, 0);
    for (int i = 0; i < f->block->n; i++) terms[i] = magnitude(f->block->y.x[i]);
    add_terms(f, INTO(ABS_Y), terms);
}

static void fill_max_distance(const n4m_filling *f) {
    const double *y = f->block->y.x, *p = f->block->p.x;
    uint64_t largest = 0;
    for (int i = 0; i < f->block->n; i++) {
        const uint64_t distance = magnitude_bits(p[i] - y[i]);
        largest = distance > largest ? distance : largest;
    }
    add_maximum(f, SUM_MAX_DISTANCE, from_bits(largest));
}

/* Several at a time, so that no comparison waits for the one before. */
static void fill_range(const n4m_filling *f) {
    enum { WAYS = 8 };
    const double *y = f->block->y.x;
    const int n = f->block->n;
    double least[WAYS], most[WAYS];
    for (int j = 0; j < WAYS; j++) least[j] = most[j] = y[j < n ? n - 1 - j : 0];
    for (int i = 0; i + WAYS <= n; i += WAYS) {
        for (int j = 0; j < WAYS; j++) {
            least[j] = y[i + j] < least[j] ? y[i + j] : least[j];
            most[j] = y[i + j] > most[j] ? y[i + j] : most[j];
        }
    }
    for (int j = 0; j < WAYS; j++) {
        add_maximum(f, SUM_MAX_Y, most[j]);
        add_maximum(f, SUM_MAX_MINUS_Y, -least[j]);
    }
}

static void fill_reference(const n4m_filling *f) {
    add_pairs(f, f->block->y, f->workspace->reading.reference,
              (n4m_targets){.abs_d = INTO(REFERENCE_ABS_D), .dd = INTO(REFERENCE_DD)});
}

static void fill_naive(const n4m_filling *f) {
    add_pairs(f, f->block->y, f->block->p,
              (n4m_targets){.abs_d = INTO(NAIVE_ABS_D), .dd = INTO(NAIVE_DD)});
}

/* Whether |p - y| <= limit in real arithmetic. Rounding keeps the order, so only a distance that
 * rounds onto the limit is in doubt; Dekker's sum, larger operand first, gives its exact error. */
static inline bool is_near(double y, double p, double limit) {
    const double distance = magnitude(p - y);
    if (distance != limit) return distance < limit;
    const bool p_first = magnitude(p) >= magnitude(y);
    const double a = p_first ? p : y, b = p_first ? y : p, rounded = a - b;
    const double error = (a - rounded) - b;
    return rounded > 0 ? error <= 0 : error >= 0;
}

/* A row drops out of a sum by being given a perfect prediction. */
static void fill_near_and_far(const n4m_filling *f) {
    const double *y = f->block->y.x, *p = f->block->p.x;
    double *near_p = scratch(f, 0), *far_p = scratch(f, 1), *is_far = scratch(f, 2);
    for (int i = 0; i < f->block->n; i++) is_far[i] = !is_near(y[i], p[i], f->parameter);
    for (int i = 0; i < f->block->n; i++) {
        const uint64_t swap = (to_bits(y[i]) ^ to_bits(p[i])) & -(uint64_t)(is_far[i] != 0);
        near_p[i] = from_bits(to_bits(p[i]) ^ swap);
        far_p[i] = from_bits(to_bits(y[i]) ^ swap);
    }
    add_pairs(f, f->block->y, column_from(f, near_p), (n4m_targets){.dd = INTO(NEAR_DD)});
    add_pairs(f, f->block->y, column_from(f, far_p), (n4m_targets){.abs_d = INTO(FAR_ABS_D)});
    add_terms(f, INTO(FAR_W), is_far);
}

/* The bounds may be open, or crossed; then y can miss on both sides. */
static void add_coverage(const n4m_filling *f, const double *lower, const double *upper,
                         n4m_long_sum *covered, n4m_long_sum *miss) {
    const double *y = f->block->y.x;
    const int n = f->block->n;
    double *x = scratch(f, 2);
    for (int i = 0; covered && i < n; i++) x[i] = (lower[i] <= y[i]) & (y[i] <= upper[i]);
    add_terms(f, covered, x);
    if (!miss) return;
    for (int i = 0; i < n; i++) x[i] = y[i] < lower[i] ? lower[i] : y[i];
    add_pairs(f, f->block->y, finite_column(f, 2, x), (n4m_targets){.abs_d = miss});
    for (int i = 0; i < n; i++) x[i] = y[i] > upper[i] ? upper[i] : y[i];
    add_pairs(f, f->block->y, finite_column(f, 2, x), (n4m_targets){.abs_d = miss});
}

static void fill_interval(const n4m_filling *f) {
    n4m_column lower = f->block->p, upper = f->workspace->reading.upper;
    n4m_long_sum *width = INTO(WIDTH);
    add_coverage(f, lower.x, upper.x, INTO(COVERED_W), INTO(MISS));
    if (width && span_union(lower.span, upper.span).top == NONFINITE_FIELD) {
        for (int i = 0; i < f->block->n; i++) {
            const double from = lower.x[i], to = upper.x[i];
            const bool is_open = !is_finite(from) || !is_finite(to);
            n4m_long_sum_add(width, is_open, OPEN_EXPONENT);
            scratch(f, 0)[i] = is_open ? 0 : from;
            scratch(f, 1)[i] = is_open ? 0 : to;
        }
        lower = column_from(f, scratch(f, 0));
        upper = column_from(f, scratch(f, 1));
    }
    add_pairs(f, lower, upper, (n4m_targets){.d = width});
}

static void fill_ratios(const n4m_filling *f) {
    const n4m_column ones = column_from(f, terms_in(f, 0, TERM_HAS_RATIO, 0));
    f->kernel->add(&(n4m_block){f->block->n, ones, ones, {NULL, EMPTY_SPAN}},
                   &(n4m_targets){.y = INTO(N_RATIO)});
    add_pairs(f, ones, ones, (n4m_targets){.y = INTO(RATIO_W)});
}

static void fill_within_2fold(const n4m_filling *f) {
    add_terms(f, INTO(WITHIN_2FOLD_W), terms_in(f, 0, TERM_WITHIN_FOLD, 2));
}

static void fill_within_fold(const n4m_filling *f) {
    add_terms(f, INTO(WITHIN_FOLD_W), terms_in(f, 0, TERM_WITHIN_FOLD, f->parameter));
}

#endif
