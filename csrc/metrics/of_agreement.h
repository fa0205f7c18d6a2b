/* Bland and Altman's limits of agreement, b -+ s, with b the bias and s = 1.96 sep.
 *
 * Only s is rounded before the end, by u = 2^-53. Where the two would cancel, the limit is
 * (b^2 - s^2) / (b +- s), whose numerator is exact. So the error is 2 u and a little, below 2^-51.
 */
#ifndef N4M_OF_AGREEMENT_H
#define N4M_OF_AGREEMENT_H

#include "of_moments.h"

/* The root of a quotient to 53 bits, however large or small it is. */
static exact root_to_53_bits(moments *m, exact numerator, exact denominator) {
    if (!sign(m, numerator)) return numerator;
    const int places =
        (numerator.place + numerator.length - denominator.place - denominator.length) / 2;
    numerator.place -= 2 * places;
    const scaled_int root = unpack(to_bits(root_of_quotient(m, numerator, denominator)));
    return n4m_dyadic_of(m->arena, root.integer, root.exponent + DIGIT_BITS * places);
}

/* Here b and s are times W, and s^2 is above / below, since 1.96 is 49 / 25. */
static double limit_of_agreement(moments *m, int side) {
    if (m->n < 2) return not_a_number();
    exact above = times(m, times(m, integer(m, 49 * 49), SUM(W)), var_d(m));
    exact below = times(m, integer(m, 25 * 25), rows_less(m, 1));
    exact b = SUM(D), s = times(m, integer(m, side), root_to_53_bits(m, above, below));
    if (sign(m, b) != -side) return quotient(m, plus(m, b, s), SUM(W));
    return quotient(m, minus(m, times(m, squared(m, b), below), above),
                    times(m, times(m, below, SUM(W)), minus(m, b, s)));
}

static double loa_lower(moments *m) { return limit_of_agreement(m, -1); }
static double loa_upper(moments *m) { return limit_of_agreement(m, 1); }

#endif
