#include "loops.h"

#include "random.h"

#ifdef __GNUC__
#define INLINED static inline __attribute__((always_inline))
#else
#define INLINED static inline
#endif

#define MOST_STEPS 4 /* so many vectors of totals stay in registers */

/* Shelf s reads a resample's stream from word s * 2^32 on, and the sharing out from word 2^63. */
#define STREAM_FROM(seed, place) ((seed) + (place) * RANDOM_STEP)

INLINED uint32_t ones_in(uint64_t x) {
    x -= x >> 1 & UINT64_C(0x5555555555555555);
    x = (x & UINT64_C(0x3333333333333333)) + (x >> 2 & UINT64_C(0x3333333333333333));
    x = (x + (x >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (uint32_t)(x * UINT64_C(0x0101010101010101) >> 56);
}

INLINED uint32_t heads_of(uint32_t coins, uint64_t *stream) {
    uint32_t heads = 0;
    for (; coins > 64; coins -= 64) heads += ones_in(scrambled(*stream += RANDOM_STEP));
    return heads + ones_in(scrambled(*stream += RANDOM_STEP) >> (64 - coins));
}

/* How many of n random fractions are below part / whole. Their bits are tossed one place at a time,
 * and each place settles those that differ from it there. */
INLINED uint32_t binomial(uint32_t n, uint32_t part, uint32_t whole, uint64_t *stream) {
    uint32_t below = 0;
    while (n > 0 && part > 0) {
        const uint32_t zeros = heads_of(n, stream);
        const bool is_one = (part *= 2) >= whole;
        part -= is_one ? whole : 0;
        below += is_one ? zeros : 0;
        n = is_one ? n - zeros : zeros;
    }
    return below;
}

/* Each round halves every range of shelves, whose count stands at its first. */
INLINED void share_out(uint32_t *counts, uint32_t n_units, uint64_t seed) {
    const uint32_t n_shelves = shelves_for(n_units);
    uint64_t stream = STREAM_FROM(seed, UINT64_C(1) << 63);
    uint32_t half = 1;
    while (2 * half < n_shelves) half *= 2;
    for (counts[0] = n_units; half > 0; half /= 2) {
        for (uint32_t first = 0; first + half < n_shelves; first += 2 * half) {
            const uint32_t part = half * SHELF_UNITS, left = n_units - first * SHELF_UNITS;
            const uint32_t all = counts[first];
            counts[first] = binomial(all, part, left < 2 * part ? left : 2 * part, &stream);
            counts[first + half] = all - counts[first];
        }
    }
}

/* Compilers find these two loops too short to put on vectors by themselves. */
#ifdef __GNUC__
typedef uint32_t four_units __attribute__((vector_size(16)));
typedef uint64_t step __attribute__((vector_size(8 * ROW_STEP)));

INLINED void list_bytes(uint32_t *drawn, uint32_t first, uint64_t word) {
    for (int half = 0; half < 2; half++, word >>= 32) {
        const uint32_t x = (uint32_t)word;
        const four_units units =
            ((four_units){x, x, x, x} >> (four_units){0, 8, 16, 24} & 0xFF) + first;
        memcpy(drawn + 4 * half, &units, sizeof units);
    }
}

INLINED void add_step(step *sum, const uint64_t *numbers) {
    step x;
    memcpy(&x, numbers, sizeof x);
    *sum += x;
}
#else
typedef struct {
    uint64_t number[ROW_STEP];
} step;

INLINED void list_bytes(uint32_t *drawn, uint32_t first, uint64_t word) {
    for (int i = 0; i < 8; i++) drawn[i] = first + (uint32_t)(word >> 8 * i & 0xFF);
}

INLINED void add_step(step *sum, const uint64_t *numbers) {
    for (int i = 0; i < ROW_STEP; i++) sum->number[i] += numbers[i];
}
#endif

/* A word gives eight draws on a full shelf, and two on another. */
INLINED void draw(uint32_t *restrict drawn, uint32_t count, uint32_t shelf, uint32_t n_units,
                  uint64_t seed) {
    const uint32_t first = shelf * SHELF_UNITS, size = n_units - first;
    uint64_t stream = STREAM_FROM(seed, (uint64_t)shelf << 32);
    if (size >= SHELF_UNITS) {
        for (size_t i = 0; i < count; i += 8)
            list_bytes(drawn + i, first, scrambled(stream += RANDOM_STEP));
        return;
    }
    const size_t words = count / 2 + count % 2;
    for (size_t i = 0; i < words; i++) {
        const uint64_t word = scrambled(stream += RANDOM_STEP);
        drawn[i] = first + random_below(word, size);
        drawn[words + i] = first + random_below(word >> 32, size);
    }
}

/* Defines one function that adds up a strip of the table, so many vectors of this type wide, and
 * one that adds up all strips. */
#define STRIP_ADDER(name, type, add)                                                               \
    INLINED void name(uint64_t *total, const uint64_t *table, size_t width,                        \
                      const uint32_t *listed, uint32_t count, int steps) {                         \
        enum { LANES = sizeof(type) / sizeof *total };                                             \
        type even[MOST_STEPS], odd[MOST_STEPS]; /* neither waits for the other */                  \
        for (int j = 0; j < steps; j++) {                                                          \
            memcpy(&even[j], total + j * LANES, sizeof *even);                                     \
            memset(&odd[j], 0, sizeof *odd);                                                       \
        }                                                                                          \
        for (size_t i = 1; i < count; i += 2) {                                                    \
            const uint64_t *a = table + listed[i - 1] * width, *b = table + listed[i] * width;     \
            for (int j = 0; j < steps; j++)                                                        \
                add(&even[j], a + j * LANES), add(&odd[j], b + j * LANES);                         \
        }                                                                                          \
        for (int j = 0; j < steps; j++) {                                                          \
            uint64_t *part = total + j * LANES;                                                    \
            if (count % 2) add(&odd[j], table + listed[count - 1] * width + j * LANES);            \
            memcpy(part, &odd[j], sizeof *odd);                                                    \
            add(&even[j], part);                                                                   \
            memcpy(part, &even[j], sizeof *even);                                                  \
        }                                                                                          \
    }                                                                                              \
    INLINED void name##s(uint64_t *total, const uint64_t *table, int width,                        \
                         const uint32_t *listed, uint32_t count) {                                 \
        const int lanes = sizeof(type) / sizeof *total;                                            \
        for (int j = 0; j < width; j += MOST_STEPS * lanes) {                                      \
            if (width - j == lanes)                                                                \
                name(total + j, table + j, (size_t)width, listed, count, 1);                       \
            else if (width - j == 2 * lanes)                                                       \
                name(total + j, table + j, (size_t)width, listed, count, 2);                       \
            else if (width - j == 3 * lanes)                                                       \
                name(total + j, table + j, (size_t)width, listed, count, 3);                       \
            else                                                                                   \
                name(total + j, table + j, (size_t)width, listed, count, MOST_STEPS);              \
        }                                                                                          \
    }

STRIP_ADDER(add_strip, step, add_step)

#ifdef N4M_HAS_AVX
typedef uint64_t line __attribute__((vector_size(CACHE_LINE)));

INLINED void add_line(line *sum, const uint64_t *numbers) {
    line x;
    memcpy(&x, numbers, sizeof x);
    *sum += x;
}

STRIP_ADDER(add_wide_strip, line, add_line)

INLINED void add_widest_strips(uint64_t *total, const uint64_t *table, int width,
                               const uint32_t *listed, uint32_t count) {
    if (width % (2 * ROW_STEP))
        add_strips(total, table, width, listed, count);
    else
        add_wide_strips(total, table, width, listed, count);
}
#endif

#define LOOPS(name, add_rows, target)                                                              \
    target static void share_out_##name(uint32_t *counts, uint32_t n_units, uint64_t seed) {       \
        share_out(counts, n_units, seed);                                                          \
    }                                                                                              \
    target static void draw_##name(uint32_t *drawn, uint32_t count, uint32_t shelf,                \
                                   uint32_t n_units, uint64_t seed) {                              \
        draw(drawn, count, shelf, n_units, seed);                                                  \
    }                                                                                              \
    target static void add_##name(uint64_t *total, const uint64_t *table, int width,               \
                                  const uint32_t *listed, uint32_t count) {                        \
        add_rows(total, table, width, listed, count);                                              \
    }                                                                                              \
    static const n4m_loops name = {share_out_##name, draw_##name, add_##name}

LOOPS(plain, add_strips, );
#ifdef N4M_HAS_AVX
LOOPS(avx2, add_strips, __attribute__((target("avx2"))));
LOOPS(avx512, add_widest_strips, __attribute__((target("avx512f,avx512dq"))));
#endif

const n4m_loops *n4m_loops_for(const n4m_kernel *kernel) {
#ifdef N4M_HAS_AVX
    if (kernel == &n4m_kernel_avx512) return &avx512;
    if (kernel == &n4m_kernel_avx2) return &avx2;
#endif
    return (void)kernel, &plain;
}
