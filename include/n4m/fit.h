/* Scores and criteria of model fits. n4m.h has the rules for ownership, threads and errors.
 *
 * A failed simulation must still be reportable, so NaN and infinity are values here, not errors.
 */
#ifndef N4M_FIT_H
#define N4M_FIT_H

#include "metrics.h"

#ifdef __cplusplus
extern "C" {
#endif

/* n4m_stats_score of n points, with optional groups. Without `observed`, the predictions are
 * residuals. A point that is not finite counts in n, and spoils its own group alone: a metric that
 * is N4M_STATS_UNBOUNDED becomes infinite if all such residuals are, and any other NaN. A share of
 * the rows with a ratio stays, as such a point has none. */
N4M_API n4m_status_t n4m_fit_score(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                   const double *observed, const double *predicted, int64_t n,
                                   const int32_t *groups, int64_t n_groups,
                                   n4m_stats_result_t **out);

/* {AIC, AICc, BIC} from -2 ln(likelihood), or from an objective function value. AICc is NaN for
 * n <= k + 1. Errors: INVALID_ARGUMENT for n <= 0 or k < 0. */
N4M_API n4m_status_t n4m_fit_criteria(n4m_context_t *ctx, double deviance, int64_t n, int64_t k,
                                      double out[3]);

/* The correctly rounded root. Errors: INVALID_ARGUMENT for mse < 0. */
N4M_API n4m_status_t n4m_fit_rmse_from_mse(n4m_context_t *ctx, double mse, double *out);

/* n ln(mse) + 2k, and n ln(mse) + k ln(n): the bits of the metrics "aic" and "bic" for that mse,
 * and -infinity for an mse of 0. Errors: INVALID_ARGUMENT for mse < 0, n <= 0 or k < 0. */
N4M_API n4m_status_t n4m_fit_aic_from_mse(n4m_context_t *ctx, double mse, int64_t n, int64_t k,
                                          double *out);
N4M_API n4m_status_t n4m_fit_bic_from_mse(n4m_context_t *ctx, double mse, int64_t n, int64_t k,
                                          double *out);

/* Of n points, adds to counts[1] those where y and f are positive and finite, and to counts[0]
 * those of them with y / fold <= f <= y * fold. Each bound is rounded to 53 bits, as for the metric
 * "within_fold". Start from {0, 0}.
 * Errors: INVALID_ARGUMENT for n < 0 or a fold that is not above 1. */
N4M_API n4m_status_t n4m_fit_fold_counts(n4m_context_t *ctx, const double *y_observed,
                                         const double *y_predicted, int64_t n, double fold,
                                         int64_t counts[2]);

/* 100 * counts[0] / counts[1], correctly rounded; NaN if counts[1] is 0.
 * Errors: INVALID_ARGUMENT unless 0 <= counts[0] <= counts[1]. */
N4M_API n4m_status_t n4m_fit_within_fold(n4m_context_t *ctx, const int64_t counts[2], double *out);

#ifdef __cplusplus
}
#endif
#endif
