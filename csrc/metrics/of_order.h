/* The formulas that depend on the order of the values. */
#ifndef N4M_OF_ORDER_H
#define N4M_OF_ORDER_H

#include "../exact/relative.h"
#include "of_exact_terms.h"

static exact interpolated(moments *m, n4m_quantile q) {
    exact below = dyadic_of_bits(m->arena, q.below), above = dyadic_of_bits(m->arena, q.above);
    return plus(m, below,
                times(m, minus(m, above, below), n4m_dyadic_of(m->arena, q.quarters, -2)));
}

static exact interquartile_range(moments *m) {
    return minus(m, interpolated(m, m->order->upper_quartile),
                 interpolated(m, m->order->lower_quartile));
}

static double nrmse_iqr(moments *m) { return rmse_over(m, interquartile_range(m)); }

static double rpiq(moments *m) {
    return spread_over_error(m, times(m, squared(m, interquartile_range(m)), SUM(W)), SUM(DD));
}

static double median_ae(moments *m) {
    return quotient(m, interpolated(m, m->order->median[MEDIAN_OF_ABS_D]), integer(m, 1));
}

/* Each of the middle two is within 2 u, and their mean rounds once more. If both are too large for
 * their keys and differ in sign, nothing is known of it. */
static double relative_median(moments *m, n4m_quantile q) {
    if (sign(m, SUM(N_ZERO_TRUTH)) ||
        (q.below == (SIGN_BIT | INFINITY_BITS) && q.above == INFINITY_BITS))
        return not_a_number();
    return quotient(m, interpolated(m, q), n4m_dyadic_of(m->arena, 1, -RELATIVE_SHIFT));
}

static double mdpe(moments *m) { return relative_median(m, m->order->median[MEDIAN_OF_RELATIVE]); }

static double mdape(moments *m) {
    return relative_median(m, m->order->median[MEDIAN_OF_ABS_RELATIVE]);
}

static double d2_pinball(moments *m) {
    return one_minus(m, twice_pinball(m, SUM(ABS_D), SUM(D)),
                     twice_pinball(m, SUM(QUANTILE_ABS_D), SUM(QUANTILE_D)));
}

/* These ranks have a mean of 0. */
static double spearman_r(moments *m) {
    exact covariance = SUM(RANK_YP);
    return with_sign_of(
        m, covariance,
        root_of_quotient(m, squared(m, covariance), times(m, SUM(RANK_YY), SUM(RANK_PP))));
}

#endif
