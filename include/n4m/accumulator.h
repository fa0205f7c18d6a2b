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

/* Room for the bytes of one column without groups, whose metrics take no number. Ordinary data
 * needs about 150, and 70 more for each further group or column. */
#define N4M_STATS_ACCUMULATOR_MAX_BYTES 65536

/* Makes an empty accumulator for you to destroy. It copies the config; NULL means the defaults.
 * Errors: INVALID_ARGUMENT for a metric that cannot stream or lacks its k; OUT_OF_MEMORY. */
N4M_API n4m_status_t n4m_stats_accumulator_create(n4m_context_t *ctx,
                                                  const n4m_stats_config_t *config,
                                                  n4m_stats_accumulator_t **out);

/* The same with the config of another, for rows that are to be merged into that one. */
N4M_API n4m_status_t n4m_stats_accumulator_create_like(n4m_context_t *ctx,
                                                       const n4m_stats_accumulator_t *other,
                                                       n4m_stats_accumulator_t **out);

/* Frees an accumulator. NULL is fine. */
N4M_API void n4m_stats_accumulator_destroy(n4m_stats_accumulator_t *accumulator);

/* Adds the rows, if any, in time that grows with rows plus n_groups. A later input may have more
 * groups, and one without groups is group 0. A y_train may come with any input, even with no rows;
 * each counts as a series of its own. Errors: those of n4m_stats_score;
 *   INVALID_ARGUMENT  weights, a reference or y_upper given with some rows but not with others
 *   SHAPE_MISMATCH    another number of columns than before
 *   UNSUPPORTED       2^53 rows or more in one group */
N4M_API n4m_status_t n4m_stats_accumulator_update(n4m_context_t *ctx,
                                                  n4m_stats_accumulator_t *accumulator,
                                                  const n4m_stats_input_t *input);

/* Adds the rows of `other`, group by group; it may be the accumulator itself. Errors:
 *   INVALID_ARGUMENT  another config; weights, a reference or y_upper on one side only
 *   SHAPE_MISMATCH    another number of columns
 *   UNSUPPORTED       2^53 rows or more in one group
 *   OUT_OF_MEMORY */
N4M_API n4m_status_t n4m_stats_accumulator_merge(n4m_context_t *ctx,
                                                 n4m_stats_accumulator_t *accumulator,
                                                 const n4m_stats_accumulator_t *other);

/* The same for another accumulator that numbers its groups differently: its group g goes into
 * group codes[g] >= 0. `n_codes` is the number of its groups. The time grows with that alone. */
N4M_API n4m_status_t n4m_stats_accumulator_merge_groups(n4m_context_t *ctx,
                                                        n4m_stats_accumulator_t *accumulator,
                                                        const n4m_stats_accumulator_t *other,
                                                        const int32_t *codes, int64_t n_codes);

/* How many groups and columns it has; both are 0 before the first input, and for NULL. */
N4M_API int64_t n4m_stats_accumulator_groups(const n4m_stats_accumulator_t *accumulator);
N4M_API int64_t n4m_stats_accumulator_columns(const n4m_stats_accumulator_t *accumulator);

/* Scores the rows so far, and hands you a result to destroy. Errors: INVALID_ARGUMENT if there are
 * no rows, all weights were zero, or a metric lacks its y_train; OUT_OF_MEMORY. */
N4M_API n4m_status_t n4m_stats_accumulator_result(n4m_context_t *ctx,
                                                  const n4m_stats_accumulator_t *accumulator,
                                                  n4m_stats_result_t **out);

/* The same with the `ks`, `targets` and `series` of an input, since an accumulator keeps none of
 * them. Its rows are not read. Errors: also SHAPE_MISMATCH for other groups or columns. */
N4M_API n4m_status_t n4m_stats_accumulator_result_like(n4m_context_t *ctx,
                                                       const n4m_stats_accumulator_t *accumulator,
                                                       const n4m_stats_input_t *like,
                                                       n4m_stats_result_t **out);

/* Writes the state to your buffer and its length to `size`; with a NULL buffer, only the length.
 * Equal data gives equal bytes on every machine, and every later release reads them.
 * Errors: INVALID_ARGUMENT if `capacity` is too small. */
N4M_API n4m_status_t n4m_stats_accumulator_to_bytes(n4m_context_t *ctx,
                                                    const n4m_stats_accumulator_t *accumulator,
                                                    void *buffer, size_t capacity, size_t *size);

/* Makes an accumulator, for you to destroy, from such bytes of this or any earlier release. They
 * need not be trusted. Errors:
 *   CORRUPT_BUFFER        truncated, altered, or with sums that are out of range or contradictory
 *   VERSION_INCOMPATIBLE  written by a later release
 *   OUT_OF_MEMORY */
N4M_API n4m_status_t n4m_stats_accumulator_from_bytes(n4m_context_t *ctx, const void *bytes,
                                                      size_t size, n4m_stats_accumulator_t **out);

#ifdef __cplusplus
}
#endif
#endif
