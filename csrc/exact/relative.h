/* The relative error of a row, where a double cannot hold it. */
#ifndef N4M_RELATIVE_H
#define N4M_RELATIVE_H

#include "binary64.h"

/* Of (p - y) / y. */
static inline int sign_of_relative_error(double y, double p) { return (p < y) == (y < 0) ? 1 : -1; }

/* |p - y| / size for a size above 0, with the usual two roundings but no limit on the range. */
static inline scaled_int wide_relative_error(double y, double p, double size) {
    int exponent;
    const scaled_int distance = unpack(distance_bits(p, y));
    scaled_int term = unpack(to_bits((double)distance.integer / normalize(size, &exponent)));
    term.exponent = term.integer ? term.exponent + distance.exponent - exponent : 0;
    return term;
}

/* |d / y| is 0 or at least 2^-54. Divided by 2 to this power, it is still a normal double. */
#define RELATIVE_SHIFT 960

/* The bits of d / y so divided, for unpack. From 2^1984 on they are those of an infinity. */
static inline uint64_t shifted_relative_bits(double y, double p) {
    if (y == 0 || p == y) return 0;
    uint64_t bits = magnitude_bits((p - y) / y * power_of_two(-RELATIVE_SHIFT));
    if (bits >= INFINITY_BITS) {
        const scaled_int term = wide_relative_error(y, p, magnitude(y));
        const int field = term.exponent - RELATIVE_SHIFT - LEAST_EXPONENT + 1;
        bits = field < NONFINITE_FIELD ? ((uint64_t)(field - 1) << 52) + (uint64_t)term.integer
                                       : INFINITY_BITS;
    }
    return sign_of_relative_error(y, p) < 0 ? bits | SIGN_BIT : bits;
}

#endif
