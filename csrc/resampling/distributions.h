/* The normal and t distributions from + - * / alone: libm's functions differ between platforms. */
#ifndef N4M_DISTRIBUTIONS_H
#define N4M_DISTRIBUTIONS_H

#include "../exact/logarithm.h"
#include "../exact/rounding.h"

/* For finite x >= 0. */
static inline double square_root(n4m_arena *arena, double x) {
    arena_cleared(arena);
    return n4m_round_root(arena, dyadic_of_bits(arena, to_bits(x)), n4m_dyadic_of(arena, 1, 0));
}

/* Beyond this, a tail is below 10^-15. */
#define NORMAL_REACH 8

/* For x from -1000 to 0. */
static inline double exp2_of_negative(double x) {
    const int whole = (int)(x - 0.5);
    return exp2_of_fraction(x - whole) * power_of_two(whole);
}

static inline double normal_density(double x) {
    const double over_root_2_pi = 0x1.9884533d43651p-2;
    return over_root_2_pi * exp2_of_negative(-0.5 * x * x / LN_2);
}

/* Within 10^-14, by the series 1/2 + density (x + x^3 / 3 + x^5 / (3 5) + ...). */
static inline double normal_cdf(double x) {
    if (magnitude(x) > NORMAL_REACH) return x > 0;
    double sum = 0, term = x;
    for (int odd = 3; sum + term != sum; odd += 2) {
        sum += term;
        term *= x * x / odd;
    }
    return 0.5 + normal_density(x) * sum;
}

/* For p from 10^-8 to 1 - 10^-8. From 0, Newton's steps never overshoot, and 24 reach any such p.
 */
static inline double normal_quantile(double p) {
    double x = 0;
    for (int i = 0; i < 24; i++) x += (p - normal_cdf(x)) / normal_density(x);
    return x;
}

/* The quantile of Student's t where the normal one is z, by Fisher's expansion (Abramowitz and
 * Stegun, 26.7.5). With enough units for the level it is within 2%, and from 80% up 0.1%. */
static inline double t_quantile(double z, double freedom) {
    const double s = z * z;
    const double g1 = (s + 1) / 4, g2 = ((5 * s + 16) * s + 3) / 96;
    const double g3 = (((3 * s + 19) * s + 17) * s - 15) / 384;
    const double g4 = ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160;
    return z * (1 + (g1 + (g2 + (g3 + g4 / freedom) / freedom) / freedom) / freedom);
}

#endif
