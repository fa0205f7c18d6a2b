/* The information criteria. In units of u = 2^-53, ln(mse) is off by 2.4 u of 1 and by 2.31 u of
 * itself, and k ln(n) by 5.4 u. Up to one product and two sums follow, so neither part has 8 u. */
#ifndef N4M_CRITERIA_H
#define N4M_CRITERIA_H

#include "../exact/logarithm.h"
#include "moments.h"

/* Each adds its penalty to -2 ln(likelihood), or to anything that differs from it by a constant. */
static inline double aic_of(moments *m, double deviance) { return deviance + 2 * (double)m->k; }

static inline double bic_of(moments *m, double deviance) {
    return deviance + (double)m->k * natural_log((double)m->n, 0);
}

static inline double aicc_of(moments *m, double deviance) {
    if (m->n - 1 <= m->k) return not_a_number();
    exact pairs = times(m, n4m_dyadic_of(m->arena, m->k, 1), integer(m, m->k + 1));
    return aic_of(m, deviance) + quotient(m, pairs, integer(m, m->n - m->k - 1));
}

/* That of normal errors, for an MSE of mean_square * 2^exponent, with mean_square >= 0 or NaN. */
static inline double normal_deviance(double mean_square, int exponent, int64_t n) {
    if (mean_square == 0) return -infinity();
    if (!is_finite(mean_square)) return is_nan(mean_square) ? not_a_number() : infinity();
    return (double)n * natural_log(mean_square, exponent);
}

/* The MSE keeps its exponent apart, so the criteria are finite where it would not be. */
static inline double deviance_of_errors(moments *m) {
    int exponent = 0;
    double significand =
        sign(m, SUM(DD)) ? n4m_round_scaled_quotient(m->arena, SUM(DD), SUM(W), &exponent) : 0;
    return normal_deviance(significand, exponent, m->n);
}

static inline double aic(moments *m) { return aic_of(m, deviance_of_errors(m)); }
static inline double bic(moments *m) { return bic_of(m, deviance_of_errors(m)); }
static inline double aicc(moments *m) { return aicc_of(m, deviance_of_errors(m)); }

#endif
