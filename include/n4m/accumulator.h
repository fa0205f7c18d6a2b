/* Scores of data that comes in pieces. n4m.h has the rules for ownership, threads and errors.
 *
 * An accumulator holds exact sums, so however the rows are split, ordered and merged, it gives the
 * bits of n4m_stats_score on all of them. Lock around updates if threads share one.
 */
#ifndef N4M_ACCUMULATOR_H
#define N4M_ACCUMULATOR_H

#include "metrics.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct n4m_stats_accumulator n4m_stats_accumulator_t;

/* No accumulator's bytes are longer than this; those of ordinary data are about 100. */
#define N4M_STATS_ACCUMULATOR_MAX_BYTES 12288

/* Makes an empty accumulator for you to destroy. It copies the config; NULL means the defaults.
 * Errors: INVALID_ARGUMENT for a metric that cannot stream or lacks its k; OUT_OF_MEMORY. */
N4M_API n4m_status_t n4m_stats_accumulator_create(n4m_context_t *ctx,
                                                  const n4m_stats_config_t *config,
                                                  n4m_stats_accumulator_t **out);

/* Frees an accumulator. NULL is fine. */
N4M_API void n4m_stats_accumulator_destroy(n4m_stats_accumulator_t *accumulator);

/* Adds the rows, if any, of one column without groups. Errors: those of n4m_stats_score;
 *   INVALID_ARGUMENT  weights or a reference given with some rows but not with others
 *   SHAPE_MISMATCH    groups or several columns
 *   UNSUPPORTED       2^53 rows or more in all */
N4M_API n4m_status_t n4m_stats_accumulator_update(n4m_context_t *ctx,
                                                  n4m_stats_accumulator_t *accumulator,
                                                  const n4m_stats_input_t *input);

/* Adds the rows of `other`, which may be the accumulator itself. Errors:
 *   INVALID_ARGUMENT  other metrics, k or NaN policy; weights or a reference on one side only
 *   UNSUPPORTED       2^53 rows or more in all */
N4M_API n4m_status_t n4m_stats_accumulator_merge(n4m_context_t *ctx,
                                                 n4m_stats_accumulator_t *accumulator,
                                                 const n4m_stats_accumulator_t *other);

/* Scores the rows so far, and hands you a result to destroy.
 * Errors: INVALID_ARGUMENT if there are no rows or all weights were zero; OUT_OF_MEMORY. */
N4M_API n4m_status_t n4m_stats_accumulator_result(n4m_context_t *ctx,
                                                  const n4m_stats_accumulator_t *accumulator,
                                                  n4m_stats_result_t **out);

/* Writes the state to your buffer and its length to `size`; with a NULL buffer, only the length.
 * Equal data gives equal bytes on every machine, and every later release reads them.
 * Errors: INVALID_ARGUMENT if `capacity` is too small. */
N4M_API n4m_status_t n4m_stats_accumulator_to_bytes(n4m_context_t *ctx,
                                                    const n4m_stats_accumulator_t *accumulator,
                                                    void *buffer, size_t capacity, size_t *size);

/* Makes an accumulator, for you to destroy, from such bytes. They need not be trusted. Errors:
 *   CORRUPT_BUFFER        truncated, altered, or with sums that are out of range or contradictory
 *   VERSION_INCOMPATIBLE  written by a later release
 *   OUT_OF_MEMORY */
N4M_API n4m_status_t n4m_stats_accumulator_from_bytes(n4m_context_t *ctx, const void *bytes,
                                                      size_t size, n4m_stats_accumulator_t **out);

#ifdef __cplusplus
}
#endif
#endif
