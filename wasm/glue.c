/* Fills the public structs for JavaScript, so that it need not know their layout. There is no state
 * here, since a callback may start another call. Counts of rows travel as doubles. */
#include <n4m/n4m.h>
#include <stdarg.h>
#include <stdio.h>

#ifdef __wasm__
#define IMPORTED(name) __attribute__((import_module("env"), import_name(name)))

/* The build puts this in the place of snprintf. libc has only its sibling without floats. */
int sniprintf(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsniprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}
#else
#define IMPORTED(name) /* the linter's compiler has no imports */
#endif

/* `callback` is JavaScript's number for a function of its own. */
IMPORTED("fetch_rows") void fetch_rows(void *callback, double first_row, int32_t n, double *to);
IMPORTED("report_progress") int32_t report_progress(void *callback, double fraction);

static void fetch(void *callback, int64_t first_row, int32_t n_rows, double *to) {
    fetch_rows(callback, (double)first_row, n_rows, to);
}

N4M_API size_t glue_input_size(void) { return sizeof(n4m_stats_input_t); }
N4M_API size_t glue_fetcher_size(void) { return sizeof(n4m_stats_fetcher_t); }
N4M_API size_t glue_array_size(void) { return sizeof(n4m_stats_array_t); }
N4M_API size_t glue_forecast_size(void) { return sizeof(n4m_stats_forecast_t); }
N4M_API size_t glue_series_size(void) { return sizeof(n4m_stats_series_t); }
N4M_API size_t glue_resampling_size(void) { return sizeof(n4m_stats_resampling_t); }

N4M_API void glue_input(n4m_stats_input_t *input, double n_rows, int32_t n_columns,
                        double n_train) {
    *input = n4m_stats_pairs(NULL, NULL, (int64_t)n_rows);
    input->n_columns = n_columns;
    input->n_train = (int64_t)n_train;
}

N4M_API void glue_fetcher(n4m_stats_fetcher_t *fetcher, void *callback) {
    *fetcher = (n4m_stats_fetcher_t){fetch, callback};
}

/* `role` counts as ROLES does in transfer.js. Each column is a fetcher, or a run of doubles. */
N4M_API void glue_array(n4m_stats_input_t *input, int32_t role, const void *data,
                        int32_t column_stride, int32_t is_fetched) {
    n4m_stats_array_t *arrays[] = {&input->y_true,    &input->y_pred,  &input->weights,
                                   &input->reference, &input->y_upper, &input->y_train};
    *arrays[role] = (n4m_stats_array_t){data, is_fetched ? 0 : sizeof(double), column_stride,
                                        is_fetched ? N4M_STATS_FETCHED : N4M_STATS_FLOAT64};
}

/* Adds the next of the input's forecasts. `rows` has the members of each row side by side. */
N4M_API void glue_forecast(n4m_stats_input_t *input, n4m_stats_forecast_t *forecasts,
                           n4m_stats_array_t *members, int32_t n_members, const double *rows,
                           const double *levels) {
    for (int32_t k = 0; k < n_members; k++) {
        members[k] = n4m_stats_doubles(rows + k);
        members[k].row_stride *= n_members;
    }
    input->forecasts = forecasts;
    forecasts[input->n_forecasts++] = (n4m_stats_forecast_t){n_members, members, levels};
}

N4M_API void glue_groups(n4m_stats_input_t *input, const int32_t *codes, const int32_t *train_codes,
                         int32_t n_groups) {
    input->groups = codes;
    input->train_groups = train_codes;
    input->n_groups = n_groups;
}

N4M_API void glue_series(n4m_stats_input_t *input, n4m_stats_series_t *series, const int32_t *means,
                         int32_t n_means, const int32_t *units, const int32_t *histories,
                         int32_t n_histories, const double *times, int32_t are_dates,
                         const double *cutoffs) {
    *series = (n4m_stats_series_t){sizeof *series, means, n_means,   units, histories,
                                   n_histories,    times, are_dates, 0,     cutoffs};
    input->series = series;
}

N4M_API int32_t glue_default_resamples(void) { return (int32_t)n4m_stats_resampling().n_resamples; }

/* What is not set afterwards keeps the library's default. */
N4M_API void glue_resampling(n4m_stats_resampling_t *r, const int32_t *clusters,
                             const double *times, void *callback) {
    *r = n4m_stats_resampling();
    r->clusters = clusters;
    r->times = times;
    r->progress = report_progress;
    r->progress_state = callback;
}

N4M_API void glue_level(n4m_stats_resampling_t *r, double level) { r->confidence_level = level; }
N4M_API void glue_resamples(n4m_stats_resampling_t *r, int64_t n) { r->n_resamples = n; }
N4M_API void glue_seed(n4m_stats_resampling_t *r, uint64_t seed) { r->seed = seed; }
N4M_API void glue_block(n4m_stats_resampling_t *r, int64_t block) { r->block = block; }
N4M_API void glue_baseline(n4m_stats_resampling_t *r, int32_t column) { r->baseline = column; }
