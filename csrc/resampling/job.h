/* What a bootstrap is asked. */
#ifndef N4M_JOB_H
#define N4M_JOB_H

#include <n4m/uncertainty.h>

#include "../metrics/scoring.h"

/* Two copies of so many units can be numbered in an int32_t. */
#define MAX_RESAMPLED_ROWS (INT64_C(1) << 30)

/* A draw counts as 1. */
#define WORK_OF_A_ROW 256 /* read, or summed, by itself */

typedef struct {
    const n4m_stats_resampling_t *resampling; /* checked */
    const n4m_table *scores;                  /* of the input itself */
    bool ranks;
    int max_threads;
    bool on_balls; /* whether the metrics and the kernel allow the cheap rounding */
} n4m_job;

static inline bool compares(const n4m_stats_resampling_t *resampling) {
    return resampling->baselines || resampling->baseline != N4M_STATS_NO_BASELINE;
}

static inline bool draws_times(const n4m_stats_resampling_t *resampling) {
    return resampling->times && !resampling->clusters;
}

#endif
