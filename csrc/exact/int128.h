/* The few 128-bit operations that products of significands need, in two's complement. */
#ifndef N4M_INT128_H
#define N4M_INT128_H

#include <stdint.h>

/* C leaves these two to the implementation; every compiler in use makes this choice. */
typedef char n4m_shifts_keep_the_sign[(INT64_C(-3) >> 1) == -2 ? 1 : -1];
typedef char n4m_conversions_wrap[(int64_t)UINT64_MAX == -1 ? 1 : -1];

/* WebAssembly has the type but no instruction for it, and its library call is the slower. */
#if defined(__SIZEOF_INT128__) && !defined(__wasm__) && !defined(N4M_NO_INT128)

__extension__ typedef __int128 int128;

static inline int128 int128_product(int64_t a, int64_t b) { return (int128)a * b; }
static inline int128 int128_sum(int128 a, int128 b) { return a + b; }
static inline int128 int128_shifted(int128 a, int right) { return a >> right; }
static inline int64_t int128_low(int128 a) { return (int64_t)a; }

#else

typedef struct {
    uint64_t low, high;
} int128;

/* For |a|, |b| <= 2^62, so that the middle term fits. */
static inline int128 int128_product(int64_t a, int64_t b) {
    int64_t a1 = a >> 32, a0 = a & 0xFFFFFFFF, b1 = b >> 32, b0 = b & 0xFFFFFFFF;
    uint64_t bottom = (uint64_t)a0 * (uint64_t)b0;
    int64_t middle = a1 * b0 + a0 * b1 + (int64_t)(bottom >> 32);
    int128 product = {(uint64_t)middle << 32 | (bottom & 0xFFFFFFFF),
                      (uint64_t)(a1 * b1 + (middle >> 32))};
    return product;
}

static inline int128 int128_sum(int128 a, int128 b) {
    int128 sum = {a.low + b.low, a.high + b.high + (a.low + b.low < a.low)};
    return sum;
}

/* For 0 < right < 64. */
static inline int128 int128_shifted(int128 a, int right) {
    int128 shifted = {a.low >> right | a.high << (64 - right),
                      (uint64_t)((int64_t)a.high >> right)};
    return shifted;
}

static inline int64_t int128_low(int128 a) { return (int64_t)a.low; }

#endif

/* The lowest `count` bits, as a number >= 0. */
static inline int64_t int128_low_bits(int128 a, int count) {
    return int128_low(a) & ((INT64_C(1) << count) - 1);
}

#endif
