/* Logarithms and powers from + - * / alone, in a fixed order: libm's differ between platforms.
 * Stored accumulators hold sums of these logarithms, so changing a bit here changes their format.
 */
#ifndef N4M_LOGARITHM_H
#define N4M_LOGARITHM_H

#include "binary64.h"

#define LN_2 0x1.62e42fefa39efp-1

/* A base-2 logarithm as whole + fraction, so that a large one loses no accuracy. */
typedef struct {
    double whole;
    double fraction; /* |fraction| <= 0.5, nearly; within 2^-51 of its value, relatively */
} split_log2;

/* log2(a / b) for finite a, b > 0, without forming the quotient. */
static inline split_log2 log2_of_ratio(double a, double b) {
    /* 2 / ((2j + 1) ln 2): log2((1 + s) / (1 - s)) is the sum of these times s^(2j + 1). */
    static const double c[] = {
        0x1.71547652b82fep+1, 0x1.ec709dc3a03fdp-1, 0x1.2776c50ef9bfep-1, 0x1.a61762a7aded9p-2,
        0x1.484b13d7c02a9p-2, 0x1.0c9a84994022dp-2, 0x1.c68f568d31760p-3, 0x1.89f3b1694cffep-3,
        0x1.5b9ac9b743f0dp-3, 0x1.3703c1f4d0ffep-3, 0x1.1964ec6fc9491p-3,
    };
    const double root_2 = 0x1.6a09e667f3bcdp+0;
    int a_exponent, b_exponent;
    a = normalize(a, &a_exponent);
    b = normalize(b, &b_exponent);
    int up = a > b * root_2, down = b > a * root_2;
    a *= 1 + down;
    b *= 1 + up;
    /* a - b is exact, and |s| <= 0.1716: the first term left out is below 2^-60 of the sum. */
    double s = (a - b) / (a + b), z = s * s, z2 = z * z, z4 = z2 * z2;
    double tail = (c[1] + c[2] * z + z2 * (c[3] + c[4] * z)) +
                  z4 * (c[5] + c[6] * z + z2 * (c[7] + c[8] * z) + z4 * (c[9] + c[10] * z));
    split_log2 logarithm = {a_exponent - b_exponent + up - down, s * (c[0] + z * tail)};
    return logarithm;
}

/* ln(x * 2^exponent) for finite x > 0. */
static inline double natural_log(double x, int exponent) {
    split_log2 logarithm = log2_of_ratio(x, 1);
    return (logarithm.whole + exponent + logarithm.fraction) * LN_2;
}

/* 2^x for |x| <= 0.51, within 1.5 ulps: the first term left out is below 2^-62. */
static inline double exp2_of_fraction(double x) {
    double t = x * LN_2, series = 1;
    for (int j = 14; j > 0; j--) series = 1 + t * series / j;
    return series;
}

#endif
