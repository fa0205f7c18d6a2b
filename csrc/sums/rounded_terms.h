/* Fills the kinds of sum whose terms round. They are summed exactly all the same. Stored
 * accumulators hold such sums, so a term that changes by a bit needs a kind with a new name. */
#ifndef N4M_ROUNDED_TERMS_H
#define N4M_ROUNDED_TERMS_H

#include "../exact/deviance.h"
#include "exact_terms.h"

/* A kernel's terms of a block. Those of the rows that it has left to us are 0. */
typedef struct {
    double *terms;
    int n_left;
    uint16_t left[BLOCK_ROWS];
} row_terms;

static inline void find_terms(row_terms *t, const n4m_filling *f, n4m_term which) {
    t->terms = terms_in(f, 0, which, f->parameter);
    t->n_left = f->kernel->find_outside(t->left, t->terms, f->block->n, -1);
    for (int i = 0; i < t->n_left; i++) t->terms[t->left[i]] = 0;
}

static void fill_symmetric_errors(const n4m_filling *f) {
    add_terms(f, INTO(SYMMETRIC), terms_in(f, 0, TERM_SYMMETRIC_ERROR, 0));
}

/* A logarithm is whole + fraction, which a kernel sums unrounded as the d of (-whole, fraction). */
static void fill_log_ratios(const n4m_filling *f) {
    add_pairs(f, column_from(f, terms_in(f, 0, TERM_MINUS_WHOLE_LOG, 0)),
              column_from(f, terms_in(f, 1, TERM_FRACTION_OF_LOG, 0)),
              (n4m_targets){.d = INTO(LOG), .abs_d = INTO(ABS_LOG)});
}

/* The kernel squares exactly, so a tiny distance does not underflow. */
static void fill_log_distances(const n4m_filling *f) {
    row_terms t;
    find_terms(&t, f, TERM_LOG_DISTANCE);
    const n4m_column distances = column_from(f, t.terms);
    add_pairs(f, distances, distances, (n4m_targets){.yy = INTO(LOG_DD)});
    add_count(INTO(N_WITHOUT_LOG), t.n_left);
}

/* Adds w x, with its exponent clipped as for a KIND_CLIPPED, and to at most `limit`. */
static void add_clipped_to(int limit, n4m_long_sum *sum, floating x, double w) {
    const floating term = floating_of(x.significand), weight = floating_of(w);
    const double exponent = larger(x.exponent + term.exponent + weight.exponent, -CLIPPED_EXPONENT);
    n4m_long_sum_add_wide(sum,
                          int128_product((int64_t)(term.significand * 0x1p52),
                                         (int64_t)(weight.significand * 0x1p52)),
                          (exponent < limit ? (int)exponent : limit) - 104);
}

static void add_clipped(n4m_long_sum *sum, floating x, double w) {
    add_clipped_to(CLIPPED_EXPONENT, sum, x, w);
}

/* Adds the deviances of the block. Returns how many rows have none. */
static int add_deviances(const n4m_filling *f, n4m_long_sum *sum) {
    const double *y = f->block->y.x, *p = f->block->p.x;
    if (f->parameter == 0) {
        add_pairs(f, f->block->y, f->block->p, (n4m_targets){.dd = sum});
        return 0;
    }
    row_terms t;
    find_terms(&t, f, TERM_DEVIANCE);
    add_terms(f, sum, t.terms);
    if (t.n_left == 0) return 0;
    const tweedie shape = tweedie_of(f->parameter);
    int outside = 0;
    for (const uint16_t *row = t.left; row < t.left + t.n_left; row++) {
        if (has_deviance(y[*row], p[*row], f->parameter))
            add_clipped(sum, unit_deviance(floating_of(y[*row]), floating_of(p[*row]), &shape),
                        weight_in(f->block, *row));
        else
            outside++;
    }
    return outside;
}

static void fill_deviances(const n4m_filling *f) {
    add_count(INTO(N_WITHOUT_DEVIANCE), add_deviances(f, INTO(DEVIANCE)));
}

#endif
