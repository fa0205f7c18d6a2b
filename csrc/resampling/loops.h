/* The loops that a bootstrap spends its time in, compiled for each instruction set. */
#ifndef N4M_LOOPS_H
#define N4M_LOOPS_H

#include "../kernels/kernel.h"

/* The rows of a table are a multiple of this many numbers wide. */
#define ROW_STEP 4

/* A resample first shares out its draws among shelves of so many units, and then draws within each.
 * That is as random as drawing among all units, but a shelf stays in the cache, and one byte names
 * a unit on it. The last shelf may have fewer. */
#define SHELF_UNITS 256

/* A list of draws needs room for so many more. */
#define DRAW_PADDING 8

typedef struct {
    /* Sets the count of each shelf. They add up to n_units. */
    void (*share_out)(uint32_t *counts, uint32_t n_units, uint64_t seed);

    /* Draws `count` of the units on one shelf. */
    void (*draw)(uint32_t *drawn, uint32_t count, uint32_t shelf, uint32_t n_units, uint64_t seed);

    /* Adds the listed rows of the table to `total`, modulo 2^64. */
    void (*add_rows)(uint64_t *total, const uint64_t *table, int width, const uint32_t *listed,
                     uint32_t count);
} n4m_loops;

const n4m_loops *n4m_loops_for(const n4m_kernel *kernel);

static inline uint32_t shelves_for(uint32_t n_units) { return (n_units - 1) / SHELF_UNITS + 1; }

/* A wide row fills whole cache lines. */
static inline int padded_width(int width) {
    const int step = width > 3 * ROW_STEP ? 2 * ROW_STEP : ROW_STEP;
    return (width + step - 1) / step * step;
}

#define CACHE_LINE 64

/* The first cache line within storage that has CACHE_LINE bytes to spare. */
static inline uint64_t *aligned_table(void *storage) {
    return (uint64_t *)storage + (CACHE_LINE - (uintptr_t)storage % CACHE_LINE) / sizeof(uint64_t);
}

#endif
