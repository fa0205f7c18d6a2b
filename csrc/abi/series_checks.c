#include "series.h"

static n4m_status_t check_codes(n4m_context_t *ctx, const char *name, const int32_t *codes,
                                int64_t count, int64_t limit) {
    for (int64_t i = 0; codes && i < count; i++)
        if (codes[i] < -1 || codes[i] >= limit)
            return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                            "%s[%lld] is %d; it must be from -1 to %lld", name, (long long)i,
                            (int)codes[i], (long long)limit - 1);
    return N4M_OK;
}

n4m_status_t n4m_check_series(n4m_context_t *ctx, const n4m_stats_input_t *input) {
    const n4m_stats_series_t *series = input->series;
    const int64_t count = groups_in(input);
    if (series->struct_size != sizeof *series)
        return n4m_fail(ctx, N4M_ERR_ABI_MISMATCH,
                        "the series has a struct_size of %lld; start it from n4m_stats_series",
                        (long long)series->struct_size);
    if (count < 1 || (series->means && (series->n_means < 1 || series->n_means > count)))
        return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH, "n_means must be from 1 to n_groups");
    TRY(check_codes(ctx, "means", series->means, count, series->n_means));
    TRY(check_codes(ctx, "histories", series->histories, count,
                    input->train_groups ? series->n_histories : 1));
    if (series->means && !is_shared(input, ARRAY_WEIGHTS))
        return REFUSE("weights", "must be one column, for a mean over series");
    if (!series->cutoffs || !has_training(input)) return N4M_OK;
    if (!series->train_times || series->keeps_order)
        return REFUSE("cutoff", "needs " NAMED("time") ", the times of the training rows");
    for (int64_t i = 0; i < count; i++)
        if (is_nan(series->cutoffs[i]) && !(series->histories && series->histories[i] < 0))
            return REFUSE("cutoff", "is missing in some rows; give each row its cutoff");
    return N4M_OK;
}
