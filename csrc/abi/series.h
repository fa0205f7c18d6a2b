/* The mean over series: a second scoring, whose rows are the scores of the series. */
#ifndef N4M_ABI_SERIES_H
#define N4M_ABI_SERIES_H

#include "result.h"

/* For an input that has a `series`, and whose groups are checked. */
n4m_status_t n4m_check_series(n4m_context_t *ctx, const n4m_stats_input_t *input);

static inline bool takes_means(const n4m_stats_input_t *input) {
    return input->series && input->series->means;
}

/* These score each group of a checked input by itself. The second takes the rows from the sums. */
n4m_status_t n4m_score_groups(n4m_context_t *ctx, const n4m_stats_config_t *config,
                              const n4m_stats_input_t *input, n4m_stats_result_t **out);
n4m_status_t n4m_score_sums(n4m_context_t *ctx, const n4m_stats_config_t *config,
                            const n4m_stats_accumulator_t *accumulator,
                            const n4m_stats_input_t *like, n4m_stats_result_t **out);

typedef n4m_status_t n4m_resampler(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                   const n4m_stats_input_t *input,
                                   const n4m_stats_resampling_t *resampling,
                                   n4m_stats_result_t **out);

typedef struct {
    const n4m_stats_config_t *config;
    const n4m_stats_input_t *input;             /* checked, and takes means */
    const n4m_stats_accumulator_t *accumulator; /* optional: has the rows in place of the input */
    n4m_resampler *resampler;                   /* optional: for the second scoring */
    const n4m_stats_resampling_t *resampling;   /* then this, at its full size */
} n4m_averaging;

n4m_status_t n4m_average_series(n4m_context_t *ctx, n4m_averaging asked, n4m_stats_result_t **out);

#endif
