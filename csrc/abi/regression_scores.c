/* The libn4m entry point: the common path, and then that library's declared domain. */
#include <stdlib.h>

#include "../metrics/of_moments.h"
#include "call.h"

#define DOMAIN_EXPONENT 256 /* every nonzero |x| is in [2^-256, 2^256] */
#define DOMAIN_RANGE 32     /* and within 2^32 of every other */

/* The least and the largest nonzero |x| of a vector. */
typedef struct {
    double least, most;
} extent;

static bool in_domain(extent e) {
    return e.least >= power_of_two(-DOMAIN_EXPONENT) && e.most <= power_of_two(DOMAIN_EXPONENT) &&
           e.most <= e.least * power_of_two(DOMAIN_RANGE);
}

/* The exponents that were noted on the way settle it for most data, without another pass. */
static bool is_array_in_domain(const n4m_call *call, int array) {
    const n4m_stats_input_t *input = call->source.input;
    const n4m_span span = call->workspace->reading.spans[array];
    if (in_domain((extent){from_bits((uint64_t)span.bottom << 52),
                           from_bits((uint64_t)(span.top + 1) << 52)}))
        return true;
    const n4m_stats_array_t view = column_view(input, array, 0);
    extent e = {infinity(), 0};
    for (int64_t first = 0; first < input->n_rows; first += BLOCK_ROWS) {
        const n4m_rows rows = block_at(all_rows(input), first);
        const double *x =
            n4m_read_view(call->workspace->terms[0], call->source.kernel, &view, &rows);
        for (int i = 0; i < rows.count; i++) {
            const double size = magnitude(x[i]);
            if (size > e.most) e.most = size;
            if (size < e.least && size > 0) e.least = size;
        }
    }
    return in_domain(e);
}

/* R2 = significand * 2^exponent, for SSE/SST >= 2^999. Below that the exponent stays 0. */
static double scaled_r2(moments *m, int *exponent) {
    exact error = mean_dd(m), total = var_y(m);
    exact limit = times(m, total, n4m_dyadic_of(m->arena, 1, 999));
    if (n4m_dyadic_compare_magnitudes(error, limit) < 0) return r2(m); /* rounded onto the limit */
    double significand =
        n4m_round_scaled_quotient(m->arena, minus(m, total, error), total, exponent);
    ++*exponent;
    return significand / 2;
}

typedef struct {
    const n4m_selection *selection;
    double fields[FIELD_FIRST_METRIC + 3];
    int exponent;
    const char *outside; /* the name of an array that is outside the domain, or NULL */
} scores;

enum { FIELD_R2 = FIELD_FIRST_METRIC + 2 };

static n4m_outcome scale_r2(void *state, const n4m_band *band) {
    scores *s = state;
    STEP(n4m_sum_band(band));
    moments m = moments_of(&band->workspace->arena, band->sums, NULL, NO_K);
    s->fields[FIELD_R2] = scaled_r2(&m, &s->exponent);
    return DONE;
}

static n4m_outcome score(n4m_context_t *ctx, n4m_call *call, void *state) {
    scores *s = state;
    call->source.notes_spans = true;
    STEP(n4m_fill_table(&(n4m_table){s->selection, s->fields, 1, NULL, 0}, call, &ctx->first_pass));
    for (int array = ARRAY_PREDICTION; array >= ARRAY_TRUTH; array--)
        if (!is_array_in_domain(call, array)) s->outside = n4m_array_name(array);
    return !s->outside && s->fields[FIELD_R2] <= -0x1p999 ? n4m_visit_bands(call, scale_r2, s)
                                                          : DONE;
}

/* libn4m names the array and the index. */
static n4m_status_t reworded(n4m_context_t *ctx, n4m_status_t status) {
    const n4m_stats_error_t error = ctx->error;
    if (status != N4M_ERR_INVALID_ARGUMENT || error.row < 0) return status;
    n4m_fail(ctx, status, NAMED("%s") "[%lld] is %s; every value must be finite", error.argument,
             (long long)error.row, strcmp(error.kind, "missing") == 0 ? "NaN" : "infinite");
    ctx->error.row = error.row;
    return n4m_blame(ctx, status, error.kind, error.argument);
}

n4m_status_t n4m_stats_regression_scores_of(n4m_context_t *ctx, const n4m_stats_input_t *input,
                                            double out[4]) {
    REQUIRE(input);
    REQUIRE(out);
    n4m_stats_input_t rows;
    TRY(n4m_take_input(ctx, &rows, input));
    if (rows.n_rows == 0)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "n is 0; it must be at least 1");
    if (rows.n_columns > 1 || rows.groups || with_of(&rows))
        return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH,
                        "regression_scores takes one column and nothing else, and the input has "
                        "%lld columns; score takes more",
                        (long long)rows.n_columns);
    const n4m_stats_config_t *defaults = n4m_config_or_default(NULL);
    scores s = {.selection = n4m_select(defaults, 0, NULL)};
    if (!s.selection) return n4m_out_of_memory(ctx);
    const n4m_status_t status =
        n4m_run(ctx, (n4m_task){defaults, &rows, &s.selection->plan, score, &s});
    free((void *)s.selection);
    if (status != N4M_OK) return reworded(ctx, status);
    if (s.outside)
        return n4m_fail(ctx, N4M_ERR_UNSUPPORTED,
                        "input outside the supported numerical domain (nonzero |x| in [2^-256, "
                        "2^256], max/min nonzero |x| <= 2^32) in " NAMED(
                            "%s") "; score "
                                  "(n4m_stats_score in C) takes every finite value",
                        s.outside);
    memcpy(out, s.fields + FIELD_FIRST_METRIC, 3 * sizeof *out);
    out[3] = s.exponent;
    return N4M_OK;
}

n4m_status_t n4m_stats_regression_scores(n4m_context_t *ctx, const double *y_true,
                                         const double *y_pred, int64_t n, double out[4]) {
    REQUIRE(y_true);
    REQUIRE(y_pred);
    REQUIRE(out);
    if (n < 1 || n >= COUNT_LIMIT)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                        "n is %lld; it must be at least 1, and below 2^53", (long long)n);
    const n4m_stats_input_t input = n4m_stats_pairs(y_true, y_pred, n);
    return n4m_stats_regression_scores_of(ctx, &input, out);
}
