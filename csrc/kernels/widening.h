/* Reads stored numbers as doubles. Each kernel compiles the loops for its own instruction set. */
#ifndef N4M_WIDENING_H
#define N4M_WIDENING_H

#include "members.h"

/* Few CPUs convert vectors of int64. But one from -2^51 and below 2^51 can be added to the bits of
 * ROUNDER, whose last place is 1. Any other sets a bit of `beyond` from the 52nd up. */
LANEWISE real of_small_integers(const char *from, mask *beyond) {
    mask integers;
    memcpy(&integers, from, sizeof integers);
    *beyond |= integers + (UINT64_C(1) << 51);
    return as_real(integers + to_bits(ROUNDER)) - ROUNDER;
}

LANEWISE void widen_run(double *restrict to, const char *restrict from, n4m_format format,
                        mask *beyond) {
    float f32;
    int32_t i32;
    if (format == AS_FLOAT32) {
        for (size_t j = 0; j < N_BALLS; j++) memcpy(&f32, from + j * 4, 4), to[j] = f32;
    } else if (format == AS_INT32) {
        for (size_t j = 0; j < N_BALLS; j++) memcpy(&i32, from + j * 4, 4), to[j] = i32;
    } else {
        for (int j = 0; j < N_BALLS; j += WIDTH, from += sizeof(real))
            lanes_to(to + j,
                     format == AS_INT64 ? of_small_integers(from, beyond) : lanes_from(from));
    }
}

LANEWISE bool widen_as(double *to, n4m_runs runs, n4m_format format) {
    mask beyond = as_mask(every(0));
    for (int i = 0; i < runs.count; i++, to += N_BALLS) {
        const char *from = runs.start + i * runs.stride;
        widen_run(to, from, format, &beyond);
        /* A run seldom starts on a cache line, so it reaches into one more. */
        for (int line = 0; line <= N_BALLS * size_in(format); line += 64)
            PREFETCH_FAR((const void *)((uintptr_t)from + runs.ahead + (uintptr_t)line));
    }
    return !any_of(0 - (beyond >> 52));
}

static TARGET bool widen(double *to, const n4m_runs *runs) {
    switch (runs->format) {
    case AS_FLOAT32:
        return widen_as(to, *runs, AS_FLOAT32);
    case AS_INT64:
        return widen_as(to, *runs, AS_INT64);
    case AS_INT32:
        return widen_as(to, *runs, AS_INT32);
    default:
        return widen_as(to, *runs, AS_FLOAT64);
    }
}

#endif
