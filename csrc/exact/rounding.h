/* The one rounding of a score: to the nearest double, ties to even, with subnormals and overflow as
 * IEEE 754 has them. Each function gives NaN for a denominator of 0 and leaves the arena as found.
 */
#ifndef N4M_ROUNDING_H
#define N4M_ROUNDING_H

#include "dyadic.h"

double n4m_round_quotient(n4m_arena *arena, n4m_dyadic numerator, n4m_dyadic denominator);

/* The square root of a quotient >= 0. */
double n4m_round_root(n4m_arena *arena, n4m_dyadic numerator, n4m_dyadic denominator);

/* A quotient other than 0, with no limit on its range: the result, of magnitude in [1, 2), times
 * 2^exponent. The denominator must not be 0. */
double n4m_round_scaled_quotient(n4m_arena *arena, n4m_dyadic numerator, n4m_dyadic denominator,
                                 int *exponent);

#endif
