/* The formulas whose sums the first pass can make, with y the truth, p the prediction and
 * d = p - y. Each returns through `quotient` or `root_of_quotient`, and so is correctly rounded.
 *
 * They are compiled twice: in the words of moments.h, and in those of on_balls.c for the first
 * pass. So they look inside no number, and their special cases lie where `exceeds_zero` says no. */
#ifndef N4M_OF_MOMENTS_H
#define N4M_OF_MOMENTS_H

#ifndef ON_BALLS
#include "moments.h"
#endif

static inline exact squared(moments *m, exact a) { return times(m, a, a); }

/* Variances and covariances, each times W^2 so that nothing is divided. Textbooks warn against
 * this one-pass form because it cancels; in exact arithmetic that costs nothing. */
static inline exact centered(moments *m, exact sum_ab, exact sum_a, exact sum_b) {
    return minus(m, times(m, SUM(W), sum_ab), times(m, sum_a, sum_b));
}
static inline exact var_y(moments *m) { return centered(m, SUM(YY), SUM(Y), SUM(Y)); }
static inline exact var_d(moments *m) { return centered(m, SUM(DD), SUM(D), SUM(D)); }
static inline exact cov_yd(moments *m) { return centered(m, SUM(YD), SUM(Y), SUM(D)); }
static inline exact cov_yp(moments *m) { return plus(m, var_y(m), cov_yd(m)); }
static inline exact var_p(moments *m) { return plus(m, plus(m, cov_yp(m), cov_yd(m)), var_d(m)); }

/* The mean square error on that scale. */
static inline exact mean_dd(moments *m) { return times(m, SUM(W), SUM(DD)); }

static inline rounded one_minus(moments *m, exact part, exact whole) {
    return quotient(m, minus(m, whole, part), whole);
}

static inline rounded percent(moments *m, exact part, exact whole) {
    return quotient(m, times(m, integer(m, 100), part), whole);
}

/* ---- Sizes of the error -------------------------------------------------------------------- */

static inline rounded sse(moments *m) { return quotient(m, SUM(DD), integer(m, 1)); }
static inline rounded mse(moments *m) { return quotient(m, SUM(DD), SUM(W)); }
static inline rounded rmse(moments *m) { return root_of_quotient(m, SUM(DD), SUM(W)); }
static inline rounded mae(moments *m) { return quotient(m, SUM(ABS_D), SUM(W)); }
static inline rounded bias(moments *m) { return quotient(m, SUM(D), SUM(W)); }
static inline rounded pbias(moments *m) { return percent(m, SUM(D), SUM(Y)); }

static inline rounded max_error(moments *m) {
    return quotient(m, SUM(MAX_DISTANCE), integer(m, 1));
}
static inline rounded wape(moments *m) { return quotient(m, SUM(ABS_D), SUM(ABS_Y)); }

/* It weighs a series in the mean over series. */
static inline rounded mean_weight(moments *m) { return quotient(m, SUM(W), rows_less(m, 0)); }

static inline rounded sep(moments *m) {
    return root_of_quotient(m, var_d(m), times(m, SUM(W), rows_less(m, 1)));
}

static inline rounded sec(moments *m) {
    if (!exceeds_zero(m, rows_less(m, m->k))) return special(m, not_a_number());
    return root_of_quotient(m, SUM(DD), rows_less(m, m->k));
}

/* Twice the weighted sum of the pinball loss: a row's is |d| + (1 - 2q) d. */
static inline exact twice_pinball(moments *m, exact abs_d, exact d) {
    exact tilt = minus(m, integer(m, 1), times(m, integer(m, 2), number(m, m->parameter)));
    return plus(m, abs_d, times(m, tilt, d));
}

static inline rounded pinball(moments *m) {
    return quotient(m, twice_pinball(m, SUM(ABS_D), SUM(D)), times(m, integer(m, 2), SUM(W)));
}

/* Twice a far row's loss is delta (2 |d| - delta). */
static inline rounded huber(moments *m) {
    exact delta = number(m, m->parameter), two = integer(m, 2);
    exact beyond = minus(m, times(m, two, SUM(FAR_ABS_D)), times(m, delta, SUM(FAR_W)));
    return quotient(m, plus(m, SUM(NEAR_DD), times(m, delta, beyond)), times(m, two, SUM(W)));
}

/* ---- The error against the size or spread of the truth ------------------------------------- */

static inline rounded nrmse(moments *m) {
    return root_of_quotient(m, mean_dd(m), squared(m, SUM(Y)));
}
static inline rounded nrmse_sd(moments *m) { return root_of_quotient(m, mean_dd(m), var_y(m)); }
static inline rounded r2(moments *m) { return one_minus(m, mean_dd(m), var_y(m)); }
static inline rounded explained_variance(moments *m) { return one_minus(m, var_d(m), var_y(m)); }

static inline rounded r2_adjusted(moments *m) {
    if (!exceeds_zero(m, rows_less(m, m->k))) return special(m, not_a_number());
    return one_minus(m, times(m, mean_dd(m), rows_less(m, 1)),
                     times(m, var_y(m), rows_less(m, m->k)));
}

static inline rounded spread_over_error(moments *m, exact spread_squared, exact error_squared) {
    if (!exceeds_zero(m, error_squared) && exceeds_zero(m, spread_squared))
        return special(m, infinity());
    return root_of_quotient(m, spread_squared, error_squared);
}

static inline rounded rpd(moments *m) {
    exact spread = var_y(m);
    if (!exceeds_zero(m, spread)) return special(m, not_a_number());
    return spread_over_error(m, spread, var_d(m));
}

static inline rounded rpd_rmse(moments *m) {
    exact spread = var_y(m);
    if (!exceeds_zero(m, spread)) return special(m, not_a_number());
    return spread_over_error(m, spread, times(m, SUM(DD), rows_less(m, 1)));
}

/* ---- Agreement with a line ----------------------------------------------------------------- */

static inline rounded pearson_r(moments *m) {
    exact covariance = cov_yp(m);
    rounded size = root_of_quotient(m, squared(m, covariance), times(m, var_y(m), var_p(m)));
    return with_sign_of(m, covariance, size);
}

static inline rounded ccc(moments *m) {
    return quotient(m, times(m, integer(m, 2), cov_yp(m)),
                    plus(m, plus(m, var_y(m), var_p(m)), squared(m, SUM(D))));
}

static inline rounded slope(moments *m) { return quotient(m, cov_yp(m), var_p(m)); }

static inline rounded intercept(moments *m) {
    exact variance = var_p(m), sum_p = plus(m, SUM(Y), SUM(D));
    return quotient(m, minus(m, times(m, SUM(Y), variance), times(m, cov_yp(m), sum_p)),
                    times(m, SUM(W), variance));
}

/* ---- Against another predictor ------------------------------------------------------------- */

static inline rounded q2(moments *m) { return one_minus(m, SUM(DD), SUM(REFERENCE_DD)); }
static inline rounded relative_mae(moments *m) {
    return quotient(m, SUM(ABS_D), SUM(REFERENCE_ABS_D));
}

static inline rounded mase(moments *m) {
    return quotient(m, times(m, SUM(ABS_D), naive_rows(m)), times(m, SUM(W), SUM(NAIVE_ABS_D)));
}

static inline rounded rmsse(moments *m) {
    return root_of_quotient(m, times(m, SUM(DD), naive_rows(m)), times(m, SUM(W), SUM(NAIVE_DD)));
}

/* Those that are metrics. The first pass takes a call that asks for no other. */
#define OF_MOMENTS                                                                                 \
    sse, mse, rmse, mae, bias, pbias, sep, pinball, nrmse, nrmse_sd, r2, explained_variance,       \
        r2_adjusted, rpd, rpd_rmse, pearson_r, ccc, slope, intercept, sec, max_error, wape, huber, \
        q2, relative_mae, mase, rmsse, mean_weight

#endif
