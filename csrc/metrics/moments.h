/* The sums as exact numbers, and the few words that formulas are written in. */
#ifndef N4M_MOMENTS_H
#define N4M_MOMENTS_H

#include "../exact/rounding.h"
#include "../sums/order.h"

typedef n4m_dyadic exact;

typedef struct {
    const n4m_sums *sums;
    const n4m_order *order;
    int64_t n, k;
    exact sum[N_SUMS]; /* those not needed are 0 */
    n4m_arena arena;
} moments;

#define SUM(name) (m->sum[SUM_##name])

static inline void moments_of(moments *m, const n4m_sums *sums, const n4m_order *order, int64_t k) {
    m->sums = sums;
    m->order = order;
    m->n = sums->n;
    m->k = k;
    m->arena.used = 0;
    for (int i = 0; i < N_SUMS; i++)
        m->sum[i] = long_sum_is_clear(&sums->sum[i]) ? (exact){NULL, 0, 0, 0}
                                                     : n4m_dyadic_of_sum(&m->arena, &sums->sum[i]);
}

static inline exact integer(moments *m, int64_t x) { return n4m_dyadic_of(&m->arena, x, 0); }
static inline exact plus(moments *m, exact a, exact b) { return n4m_dyadic_add(&m->arena, a, b); }
static inline exact minus(moments *m, exact a, exact b) { return dyadic_subtract(&m->arena, a, b); }
static inline exact times(moments *m, exact a, exact b) {
    return n4m_dyadic_multiply(&m->arena, a, b);
}
static inline exact squared(moments *m, exact a) { return times(m, a, a); }

/* These two round, once. A denominator of 0 gives NaN, which is how a metric is undefined. */
static inline double quotient(moments *m, exact numerator, exact denominator) {
    return n4m_round_quotient(&m->arena, numerator, denominator);
}
static inline double root_of_quotient(moments *m, exact numerator, exact denominator) {
    return n4m_round_root(&m->arena, numerator, denominator);
}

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

#endif
