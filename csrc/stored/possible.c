/* Which sums some rows can have. Each condition survives a merge, so sums that pass can neither
 * overflow nor ask a formula for the root of a negative number. */
#include "../metrics/of_moments.h"
#include "cell.h"

static bool at_most(exact a, exact b) { return n4m_dyadic_compare_magnitudes(a, b) <= 0; }

static exact scaled(moments *m, exact x, int exponent) {
    return times(m, x, n4m_dyadic_of(m->arena, 1, exponent));
}

static bool is_multiple(exact x, int exponent) {
    if (x.sign == 0) return true;
    int lowest = x.place * DIGIT_BITS;
    for (uint32_t digit = x.digit[0]; digit % 2 == 0; digit /= 2) lowest++;
    return lowest >= exponent;
}

/* Whether a total weight could be that of so many rows. */
static bool is_weight_of(moments *m, exact weight, exact rows, bool weighted) {
    if (!weighted) return n4m_dyadic_compare_magnitudes(weight, rows) == 0;
    return at_most(scaled(m, rows, LEAST_EXPONENT), weight) &&
           at_most(weight, scaled(m, rows, 1024));
}

/* What a kind's largest term may be multiplied by. */
static exact weight_behind(moments *m, unsigned traits) {
    if (traits & KIND_MAXIMUM) return integer(m, 1);
    if (traits & (KIND_COUNT | KIND_CLIPPED)) return integer(m, m->n);
    if (traits & KIND_OF_TRAINING) return integer(m, m->sums->n_naive);
    return traits & KIND_OF_RATIOS ? SUM(RATIO_W) : SUM(W);
}

static bool sums_are_in_range(moments *m, bool weighted) {
    const n4m_plan *plan = m->sums->plan;
    const int used = m->arena->used;
    for (int i = 0; i < plan->count; i++, m->arena->used = used) {
        const n4m_kind *kind = &n4m_kind_table[plan->id[i].kind];
        const bool weighs =
            weighted &&
            !(kind->traits & (KIND_MAXIMUM | KIND_COUNT | KIND_OF_TRAINING | KIND_CLIPPED));
        m->parameter = plan->id[i].parameter;
        const exact sum = sum_of(m, plan->id[i].kind);
        if ((sum.sign < 0 && !(kind->traits & KIND_SIGNED)) ||
            !is_multiple(sum, kind->finest + (weighs ? LEAST_EXPONENT : 0)) ||
            !at_most(sum, scaled(m, weight_behind(m, kind->traits), kind->largest)))
            return false;
    }
    return is_weight_of(m, SUM(W), integer(m, m->n), weighted) &&
           is_weight_of(m, SUM(RATIO_W), SUM(N_RATIO), weighted) &&
           at_most(plus(m, SUM(N_RATIO), SUM(N_ZERO_TRUTH)), integer(m, m->n));
}

static bool is_variance(moments *m, exact x) { return x.sign == 0 || (x.sign > 0 && m->n > 1); }

static bool has(moments *m, n4m_kinds all_of) { return (m->sums->plan->kinds & all_of) == all_of; }

/* The triangle and Cauchy-Schwarz inequalities, between the sums that are kept. */
static bool sums_agree(moments *m) {
    const int used = m->arena->used;
    if (has(m, NEED(ABS_D)) && !at_most(SUM(D), SUM(ABS_D))) return false;
    if (has(m, NEED(ABS_Y)) && !at_most(SUM(Y), SUM(ABS_Y))) return false;
    if (has(m, NEED(ABS_LOG)) && !at_most(SUM(LOG), SUM(ABS_LOG))) return false;
    if (has(m, NEED(DIVISOR)) && !at_most(SUM(W), SUM(DIVISOR))) return false;
    if (has(m, NEED(YY)) && !is_variance(m, var_y(m))) return false;
    if (has(m, NEED(D) | NEED(DD)) && !is_variance(m, var_d(m))) return false;
    if (has(m, NEED(ABS_D) | NEED(DD)) &&
        (!is_variance(m, centered(m, SUM(DD), SUM(ABS_D), SUM(ABS_D))) ||
         SUM(ABS_D).sign != SUM(DD).sign))
        return false;
    m->arena->used = used;
    if (has(m, NEED(YD)) && !at_most(squared(m, cov_yd(m)), times(m, var_y(m), var_d(m))))
        return false;
    if (!has(m, NEED(MAX_DISTANCE))) return true;
    exact limit = scaled(m, SUM(MAX_DISTANCE), 1); /* the exact maximum is below this */
    return at_most(SUM(D), times(m, SUM(W), limit)) &&
           at_most(SUM(ABS_D), times(m, SUM(W), limit)) &&
           at_most(SUM(DD), times(m, SUM(W), squared(m, limit)));
}

bool n4m_sums_are_possible(const n4m_sums *sums, bool weighted, n4m_arena *arena) {
    moments m = moments_of(arena, sums, NULL, 0);
    return rows_in_sums(sums) < COUNT_LIMIT && sums_are_in_range(&m, weighted) && sums_agree(&m) &&
           !arena->exhausted;
}
