/* Which states an accumulator can be in. Each condition survives a merge, so a state that passes
 * can neither overflow a sum nor ask a formula for the root of a negative number. */
#include "accumulator.h"

/* A term is a multiple of 2^finest and at most 2^largest in magnitude, before its weight. */
static const struct {
    int finest, largest;
    bool may_be_negative;
} terms[N_SUMS] = {
    [SUM_W] = {0, 0, false},
    [SUM_Y] = {LEAST_EXPONENT, 1024, true},
    [SUM_YY] = {2 * LEAST_EXPONENT, 2048, false},
    [SUM_D] = {LEAST_EXPONENT, 1025, true},
    [SUM_ABS_D] = {LEAST_EXPONENT, 1025, false},
    [SUM_DD] = {2 * LEAST_EXPONENT, 2050, false},
    [SUM_YD] = {2 * LEAST_EXPONENT, 2049, true},
    [SUM_REFERENCE_DD] = {2 * LEAST_EXPONENT, 2050, false},
    [SUM_RELATIVE] = {LEAST_EXPONENT, 2099, false},
    [SUM_RATIO_W] = {0, 0, false},
    [SUM_WITHIN_W] = {0, 0, false},
    [SUM_LOG] = {LEAST_EXPONENT, 12, true},
    [SUM_ABS_LOG] = {LEAST_EXPONENT, 12, false},
};

static bool at_most(exact a, exact b) { return n4m_dyadic_compare_magnitudes(a, b) <= 0; }

static exact scaled(moments *m, exact x, int exponent) {
    return times(m, x, n4m_dyadic_of(&m->arena, 1, exponent));
}

static bool is_multiple(exact x, int exponent) {
    if (x.sign == 0) return true;
    int lowest = x.place * DIGIT_BITS;
    for (uint32_t digit = x.digit[0]; digit % 2 == 0; digit /= 2) lowest++;
    return lowest >= exponent;
}

/* Whether a total weight could be that of so many rows. */
static bool is_weight_of(moments *m, exact weight, int64_t rows, bool weighted) {
    exact count = integer(m, rows);
    if (!weighted) return n4m_dyadic_compare_magnitudes(weight, count) == 0;
    return at_most(scaled(m, count, LEAST_EXPONENT), weight) &&
           at_most(weight, scaled(m, count, 1024));
}

static bool sums_are_in_range(moments *m, bool weighted) {
    const int used = m->arena.used;
    for (int i = 0; i < N_SUMS; i++, m->arena.used = used) {
        exact weight = i > SUM_RATIO_W ? SUM(RATIO_W) : SUM(W);
        if ((m->sum[i].sign < 0 && !terms[i].may_be_negative) ||
            !is_multiple(m->sum[i], terms[i].finest + (weighted ? LEAST_EXPONENT : 0)) ||
            !at_most(m->sum[i], scaled(m, weight, terms[i].largest)))
            return false;
    }
    return is_weight_of(m, SUM(W), m->n, weighted) &&
           is_weight_of(m, SUM(RATIO_W), m->sums->n_ratio, weighted);
}

static bool is_variance(moments *m, exact x) { return x.sign == 0 || (x.sign > 0 && m->n > 1); }

static bool has(n4m_needs needs, n4m_needs all_of) { return (needs & all_of) == all_of; }

/* The triangle and Cauchy-Schwarz inequalities, between the sums that are kept. */
static bool sums_agree(moments *m, n4m_needs needs) {
    const int used = m->arena.used;
    if (has(needs, NEED(ABS_D)) && !at_most(SUM(D), SUM(ABS_D))) return false;
    if (has(needs, NEED(ABS_LOG)) && !at_most(SUM(LOG), SUM(ABS_LOG))) return false;
    if (has(needs, NEED(YY)) && !is_variance(m, var_y(m))) return false;
    if (has(needs, NEED(D) | NEED(DD)) && !is_variance(m, var_d(m))) return false;
    if (has(needs, NEED(ABS_D) | NEED(DD)) &&
        (!is_variance(m, centered(m, SUM(DD), SUM(ABS_D), SUM(ABS_D))) ||
         SUM(ABS_D).sign != SUM(DD).sign))
        return false;
    m->arena.used = used;
    if (has(needs, NEED(YD)) && !at_most(squared(m, cov_yd(m)), times(m, var_y(m), var_d(m))))
        return false;
    if (!has(needs, NEED_MAX_DISTANCE)) return true;
    /* The exact maximum is less than twice the rounded one. */
    exact limit = scaled(m, dyadic_of_bits(&m->arena, to_bits(m->sums->max_distance)), 1);
    return at_most(SUM(D), times(m, SUM(W), limit)) &&
           at_most(SUM(ABS_D), times(m, SUM(W), limit)) &&
           at_most(SUM(DD), times(m, SUM(W), squared(m, limit)));
}

static bool counts_agree(const n4m_stats_accumulator_t *accumulator) {
    const n4m_sums *sums = &accumulator->sums;
    const int64_t rows = sums->n + sums->n_omitted;
    if (rows >= COUNT_LIMIT || sums->n_ratio + sums->n_zero_truth > sums->n) return false;
    if (sums->n_omitted > 0 && !accumulator->config.omit_missing) return false;
    if (to_bits(sums->max_distance) > (sums->n > 0 ? INFINITY_BITS : 0)) return false;
    /* Only rows of weight zero leave no trace. */
    return accumulator->started ? rows > 0 || accumulator->situation.weighted : rows == 0;
}

bool n4m_is_possible(const n4m_stats_accumulator_t *accumulator) {
    const n4m_stats_config_t *config = &accumulator->config;
    const n4m_selection selection = n4m_select(config, accumulator->situation);
    if (selection.count < (config->all ? 1 : config->count) || !counts_agree(accumulator))
        return false;
    moments m;
    moments_of(&m, &accumulator->sums, NULL, config->k);
    return sums_are_in_range(&m, accumulator->situation.weighted) &&
           sums_agree(&m, selection.needs);
}
