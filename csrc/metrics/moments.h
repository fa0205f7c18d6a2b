/* The sums as exact numbers, and the few words that formulas are written in. */
#ifndef N4M_MOMENTS_H
#define N4M_MOMENTS_H

#include "../exact/rounding.h"
#include "../sums/order.h"

typedef n4m_dyadic exact;
typedef double rounded;

typedef struct {
    const n4m_sums *sums;
    const n4m_order *order;
    int64_t n, k;
    double parameter;        /* of the metric at hand */
    bool at_level;           /* whether that takes its levels from quantiles */
    exact moment[N_MOMENTS]; /* those not needed are 0 */
    n4m_arena *arena;
} moments;

static inline moments moments_of(n4m_arena *arena, const n4m_sums *sums, const n4m_order *order,
                                 int64_t k) {
    moments m = {sums, order, sums->n, k, 0, false, {{0}}, arena_cleared(arena)};
    for (int i = 0; i < N_MOMENTS; i++)
        m.moment[i] = n4m_exact_total(arena, sums, (n4m_kind_id)i, 0);
    return m;
}

static inline exact sum_of(moments *m, n4m_kind_id kind) {
    if (m->at_level) kind = kind_at_level(kind);
    return kind < N_MOMENTS ? m->moment[kind]
                            : n4m_exact_total(m->arena, m->sums, kind, m->parameter);
}

#define SUM(name) sum_of(m, SUM_##name)

static inline exact integer(moments *m, int64_t x) { return n4m_dyadic_of(m->arena, x, 0); }
static inline exact number(moments *m, double x) { return dyadic_of_bits(m->arena, to_bits(x)); }
static inline exact plus(moments *m, exact a, exact b) { return n4m_dyadic_add(m->arena, a, b); }
static inline exact minus(moments *m, exact a, exact b) { return dyadic_subtract(m->arena, a, b); }
static inline exact times(moments *m, exact a, exact b) {
    return n4m_dyadic_multiply(m->arena, a, b);
}
static inline int sign(moments *m, exact x) { return (void)m, x.sign; }
static inline bool exceeds_zero(moments *m, exact x) { return sign(m, x) > 0; }
static inline exact naive_rows(moments *m) { return integer(m, m->sums->n_naive); }
static inline exact rows_less(moments *m, int64_t x) { return integer(m, m->n - x); }

/* These two round, once. A denominator of 0 gives NaN, which is how a metric is undefined. */
static inline double quotient(moments *m, exact numerator, exact denominator) {
    return n4m_round_quotient(m->arena, numerator, denominator);
}
static inline double root_of_quotient(moments *m, exact numerator, exact denominator) {
    return n4m_round_root(m->arena, numerator, denominator);
}

static inline double with_sign_of(moments *m, exact x, double size) {
    return sign(m, x) < 0 ? -size : size;
}

/* A score that is no quotient: NaN or infinity. */
static inline double special(moments *m, double score) { return (void)m, score; }

#endif
