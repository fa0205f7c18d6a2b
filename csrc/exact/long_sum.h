/* A fixed-point integer wide enough that no sum of ours rounds or overflows.
 *
 * The finest term is a product of three subnormals, 2^-3222. The largest is a weight times two
 * weighted ranks, below 2^(1024 + 2154), and there are fewer than 2^53 of them: under 2^3231.
 *
 * Each 64-bit limb holds a 32-bit digit, so an addition is three independent adds and carries can
 * wait. Only the limbs in [low, high) are ever read or cleared, which keeps small calls cheap.
 */
#ifndef N4M_LONG_SUM_H
#define N4M_LONG_SUM_H

#include "binary64.h"
#include "int128.h"

/* Counts of rows and parameters stay below this, so that each is also a double. */
#define COUNT_LIMIT (INT64_C(1) << 53)

#define DIGIT_BITS 32
#define DIGIT_MASK INT64_C(0xFFFFFFFF)
#define LONG_SUM_ORIGIN 101 /* limb i has weight 2^(32 (i - 101)), from 2^-3232 */
#define LONG_SUM_LIMBS 204  /* up to 2^3296 */

typedef struct {
    int low, high;
    int load; /* every |limb| <= load * 2^32 */
    int64_t limb[LONG_SUM_LIMBS];
} n4m_long_sum;

static inline void long_sum_clear(n4m_long_sum *sum) { sum->low = sum->high = sum->load = 0; }
static inline bool long_sum_is_clear(const n4m_long_sum *sum) { return sum->low == sum->high; }

/* sum += value * 2^exponent, for -3232 <= exponent < 3200. */
void n4m_long_sum_add(n4m_long_sum *sum, int64_t value, int exponent);

/* The same for a wider value, and exponent < 3136. */
void n4m_long_sum_add_wide(n4m_long_sum *sum, int128 value, int exponent);

/* sum += sign * (the sum of digit[i] * 2^(32 (place + i))), for a number below 2^3232. */
void n4m_long_sum_add_digits(n4m_long_sum *sum, const uint32_t *digit, int length, int place,
                             int sign);

/* sum += factor * other, for |factor| <= 2. The two may be one object. */
void n4m_long_sum_add_multiple(n4m_long_sum *sum, const n4m_long_sum *other, int factor);

#endif
