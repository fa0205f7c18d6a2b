/* The formulas whose sums have rounded terms. Their errors are in units of u = 2^-53: those of
 * the terms, which are all of one sign, and 1 u for the mean. docs/bounds.md lists them. */
#ifndef N4M_OF_ROUNDED_TERMS_H
#define N4M_OF_ROUNDED_TERMS_H

#include "../exact/logarithm.h"
#include "of_moments.h"

static double mape(moments *m) {
    return sign(m, SUM(N_ZERO_TRUTH)) ? not_a_number() : quotient(m, SUM(RELATIVE), SUM(W));
}

/* Its terms differ in sign, so its 3 u are of mape. */
static double mpe(moments *m) {
    return sign(m, SUM(N_ZERO_TRUTH)) ? not_a_number() : quotient(m, SUM(SIGNED_RELATIVE), SUM(W));
}

/* A square is within 4 u, or 5 u if no double holds its root. The root halves that, and adds 1 u.
 */
static double rmspe(moments *m) {
    if (sign(m, SUM(N_ZERO_TRUTH))) return not_a_number();
    return root_of_quotient(m, SUM(RELATIVE_SQUARED), SUM(W));
}

static double mape_floor(moments *m) { return quotient(m, SUM(FLOORED), SUM(W)); }
static double smape(moments *m) { return quotient(m, SUM(SYMMETRIC), SUM(W)); }

static double msle(moments *m) {
    return sign(m, SUM(N_WITHOUT_LOG)) ? not_a_number() : quotient(m, SUM(LOG_DD), SUM(W));
}

static double rmsle(moments *m) {
    return sign(m, SUM(N_WITHOUT_LOG)) ? not_a_number() : root_of_quotient(m, SUM(LOG_DD), SUM(W));
}

static double deviance(moments *m) {
    return sign(m, SUM(N_WITHOUT_DEVIANCE)) ? not_a_number() : quotient(m, SUM(DEVIANCE), SUM(W));
}

/* The ratio has the errors of both sums, and is at most 1 + |score|. */
static double d2_deviance(moments *m) {
    return m->parameter == 0 ? r2(m) : one_minus(m, SUM(SCALED_DEVIANCE), SUM(SCALED_NULL));
}

/* The whole part of the mean logarithm comes off before rounding, so a large ratio is as accurate
 * as a small one. The rest is off by 2 u of 1 from its terms and by 0.5 u from rounding, which make
 * 1.8 u of the result. With the 2.7 u of the power that is below 5 u. */
static double geometric_mean(moments *m, exact sum_of_logs) {
    exact weight = SUM(RATIO_W);
    double mean = quotient(m, sum_of_logs, weight);
    if (is_nan(mean)) return mean;
    int whole = (int)(mean < 0 ? mean - 0.5 : mean + 0.5);
    exact rest = minus(m, sum_of_logs, times(m, integer(m, whole), weight));
    scaled_int power = unpack(to_bits(exp2_of_fraction(quotient(m, rest, weight))));
    return quotient(m, n4m_dyadic_of(m->arena, power.integer, power.exponent + whole),
                    integer(m, 1));
}

static double afe(moments *m) { return geometric_mean(m, SUM(LOG)); }
static double gmfe(moments *m) { return geometric_mean(m, SUM(ABS_LOG)); }

#endif
