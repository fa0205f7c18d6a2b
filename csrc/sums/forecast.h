/* A forecast of the input, with what is worked out about it once for each call. */
#ifndef N4M_FORECAST_H
#define N4M_FORECAST_H

#include <n4m/metrics.h>

#include "../exact/binary64.h"

/* So that m^2 (m - 1), the largest divisor of a score, stays below DIVISOR_LIMIT. */
#define MAX_MEMBERS (1 << 20)
#define DIVISOR_LIMIT (INT64_C(1) << 60)

/* Levels so close are one: 0.05 and (1 - 0.9) / 2 are different doubles. */
#define LEVEL_TOLERANCE 0x1p-50

typedef struct {
    double level;
    int member;
} n4m_level;

typedef struct {
    int m;
    const n4m_stats_array_t *members;
    const n4m_level *levels; /* ascending; NULL for an ensemble */
    int middle;              /* the member whose level is nearest to a half; else 0 */
    bool is_alike;           /* all are floats of one size, with the same strides */
    bool is_packed;          /* and they follow each other in a row */
    int64_t divisor;         /* its sums hold each row's score times this */
    double *large_tile;      /* if the members do not fit a workspace; then one thread works */
} n4m_forecast;

/* The place of the level that is nearest to this one. */
static inline int nearest_level(const n4m_forecast *f, double level) {
    int low = 0, high = f->m - 1;
    while (high - low > 1)
        *(f->levels[(low + high) / 2].level < level ? &low : &high) = (low + high) / 2;
    return level - f->levels[low].level <= f->levels[high].level - level ? low : high;
}

static inline int member_at(const n4m_forecast *f, double level) {
    return f->levels ? f->levels[nearest_level(f, level)].member : 0;
}

/* Of the bound on side -1 or 1 of the central interval that should cover this share. */
static inline double level_of_bound(double share, int side) { return (1 + side * share) / 2; }

#endif
