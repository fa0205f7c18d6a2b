/* The libn4m entry point: the general engine, behind that library's declared domain. */
#include "../exact/float_env.h"
#include "input.h"

#define DOMAIN_EXPONENT 256 /* every nonzero |x| is in [2^-256, 2^256] */
#define DOMAIN_RANGE 32     /* and within 2^32 of every other */

/* The exponents that the kernel saw settle it for most data; otherwise it takes another pass. */
static bool in_domain(const double *x, int64_t n, n4m_span span) {
    if (span.bottom >= EXPONENT_BIAS - DOMAIN_EXPONENT &&
        span.top < EXPONENT_BIAS + DOMAIN_EXPONENT && span.top - span.bottom < DOMAIN_RANGE)
        return true;
    double least = infinity(), most = 0;
    for (int64_t i = 0; i < n; i++) {
        double size = magnitude(x[i]);
        least = size > 0 && size < least ? size : least;
        most = size > most ? size : most;
    }
    return least >= power_of_two(-DOMAIN_EXPONENT) && most <= power_of_two(DOMAIN_EXPONENT) &&
           most <= least * power_of_two(DOMAIN_RANGE);
}

static n4m_status_t refuse_nonfinite(n4m_context_t *ctx, const n4m_source *source) {
    n4m_fault fault = n4m_first_fault(source);
    n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "%s[%lld] is %s; every value must be finite",
             n4m_array_name(fault.array), (long long)fault.row,
             fault.kind == FAULT_INFINITE ? "infinite" : "NaN");
    ctx->error_row = fault.row;
    return N4M_ERR_INVALID_ARGUMENT;
}

static n4m_status_t refuse_domain(n4m_context_t *ctx, int array) {
    return n4m_fail(ctx, N4M_ERR_UNSUPPORTED,
                    "input outside the supported numerical domain (nonzero |x| in [2^-256, 2^256], "
                    "max/min nonzero |x| <= 2^32) in %s; score (n4m_stats_score in C) takes every "
                    "finite value",
                    n4m_array_name(array));
}

static void write_scores(const n4m_sums *sums, double out[4]) {
    moments m;
    int exponent;
    moments_of(&m, sums, NULL, NO_K);
    out[0] = n4m_metrics[METRIC_RMSE].evaluate(&m);
    out[1] = n4m_metrics[METRIC_MAE].evaluate(&m);
    out[2] = n4m_scaled_r2(&m, &exponent);
    out[3] = exponent;
}

typedef struct {
    n4m_context_t *ctx;
    const n4m_stats_input_t *input;
    double *out;
    n4m_status_t status;
} call;

static void compute(void *argument) {
    call *c = argument;
    const n4m_source source = {c->input, c->ctx->kernel, false};
    const int64_t n = c->input->n_rows;
    const n4m_needs needs = n4m_metrics[METRIC_RMSE].needs | n4m_metrics[METRIC_MAE].needs |
                            n4m_metrics[METRIC_R2].needs;
    n4m_sums sums;
    if (!n4m_sum_rows(&sums, needs, &source, (n4m_rows){NULL, 0, n}, 0, 1, n4m_max_threads(c->ctx)))
        c->status = refuse_nonfinite(c->ctx, &source);
    else if (!in_domain(c->input->y_true.data, n, sums.y_span))
        c->status = refuse_domain(c->ctx, ARRAY_TRUTH);
    else if (!in_domain(c->input->y_pred.data, n, sums.p_span))
        c->status = refuse_domain(c->ctx, ARRAY_PREDICTION);
    else
        write_scores(&sums, c->out);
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
    TRY(n4m_check_input(ctx, &input));
    TRY(n4m_require_kernel(ctx));
    call c = {ctx, &input, out, N4M_OK};
    n4m_in_default_float_env(compute, &c);
    return c.status;
}
