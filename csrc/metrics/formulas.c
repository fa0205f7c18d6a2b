/* With y the truth, p the prediction and d = p - y. A function that returns through `quotient` or
 * `root_of_quotient` alone is correctly rounded. */
#include "formulas.h"

#include "../exact/logarithm.h"

/* ---- Sizes of the error -------------------------------------------------------------------- */

static double sse(moments *m) { return quotient(m, SUM(DD), integer(m, 1)); }
static double mse(moments *m) { return quotient(m, SUM(DD), SUM(W)); }
static double rmse(moments *m) { return root_of_quotient(m, SUM(DD), SUM(W)); }
static double mae(moments *m) { return quotient(m, SUM(ABS_D), SUM(W)); }
static double bias(moments *m) { return quotient(m, SUM(D), SUM(W)); }
static double max_error(moments *m) { return m->sums->max_distance; }

static double nrmse(moments *m) {
    return root_of_quotient(m, times(m, SUM(DD), SUM(W)), squared(m, SUM(Y)));
}

static double sep(moments *m) {
    return root_of_quotient(m, var_d(m), times(m, SUM(W), integer(m, m->n - 1)));
}

static double mape(moments *m) {
    return m->sums->n_zero_truth ? not_a_number() : quotient(m, SUM(RELATIVE), SUM(W));
}

/* ---- The error against the spread of the truth --------------------------------------------- */

static double one_minus(moments *m, exact part, exact whole) {
    return quotient(m, minus(m, whole, part), whole);
}

/* On the scale of var_y. */
static exact mean_dd(moments *m) { return times(m, SUM(W), SUM(DD)); }

static double r2(moments *m) { return one_minus(m, mean_dd(m), var_y(m)); }
static double explained_variance(moments *m) { return one_minus(m, var_d(m), var_y(m)); }
static double q2(moments *m) { return one_minus(m, SUM(DD), SUM(REFERENCE_DD)); }

static double r2_adjusted(moments *m) {
    if (m->n <= m->k) return not_a_number();
    return one_minus(m, times(m, mean_dd(m), integer(m, m->n - 1)),
                     times(m, var_y(m), integer(m, m->n - m->k)));
}

double n4m_scaled_r2(moments *m, int *exponent) {
    double plain = r2(m);
    *exponent = 0;
    if (!(plain <= -0x1p999)) return plain;
    exact error = mean_dd(m), total = var_y(m);
    exact limit = times(m, total, n4m_dyadic_of(&m->arena, 1, 999));
    if (n4m_dyadic_compare_magnitudes(error, limit) < 0) return plain; /* rounded onto the limit */
    double significand =
        n4m_round_scaled_quotient(&m->arena, minus(m, total, error), total, exponent);
    ++*exponent;
    return significand / 2;
}

static double spread_over_error(moments *m, exact spread_squared, exact error_squared) {
    if (error_squared.sign == 0 && spread_squared.sign != 0) return infinity();
    return root_of_quotient(m, spread_squared, error_squared);
}

static double rpd(moments *m) {
    exact spread = var_y(m);
    return spread.sign == 0 ? not_a_number() : spread_over_error(m, spread, var_d(m));
}

/* ---- Order statistics ---------------------------------------------------------------------- */

static exact interpolated(moments *m, n4m_quantile q) {
    exact below = dyadic_of_bits(&m->arena, q.below), above = dyadic_of_bits(&m->arena, q.above);
    return plus(m, below,
                times(m, minus(m, above, below), n4m_dyadic_of(&m->arena, q.quarters, -2)));
}

static double rpiq(moments *m) {
    exact range = minus(m, interpolated(m, m->order->upper_quartile),
                        interpolated(m, m->order->lower_quartile));
    return spread_over_error(m, times(m, squared(m, range), SUM(W)), SUM(DD));
}

static double median_ae(moments *m) {
    return quotient(m, interpolated(m, m->order->median), integer(m, 1));
}

/* ---- Agreement with a line ----------------------------------------------------------------- */

static double pearson_r(moments *m) {
    exact covariance = cov_yp(m);
    double size = root_of_quotient(m, squared(m, covariance), times(m, var_y(m), var_p(m)));
    return covariance.sign < 0 ? -size : size;
}

static double ccc(moments *m) {
    return quotient(m, times(m, integer(m, 2), cov_yp(m)),
                    plus(m, plus(m, var_y(m), var_p(m)), squared(m, SUM(D))));
}

static double slope(moments *m) { return quotient(m, cov_yp(m), var_p(m)); }

static double intercept(moments *m) {
    exact variance = var_p(m), sum_p = plus(m, SUM(Y), SUM(D));
    return quotient(m, minus(m, times(m, SUM(Y), variance), times(m, cov_yp(m), sum_p)),
                    times(m, SUM(W), variance));
}

/* ---- Ratios of prediction to truth --------------------------------------------------------- */

double n4m_percent(n4m_arena *arena, exact part, exact whole) {
    return n4m_round_quotient(arena, n4m_dyadic_multiply(arena, n4m_dyadic_of(arena, 100, 0), part),
                              whole);
}

static double within_2fold(moments *m) {
    return n4m_percent(&m->arena, SUM(WITHIN_W), SUM(RATIO_W));
}

/* The whole part of the mean logarithm comes off before rounding, so a large ratio is as accurate
 * as a small one. */
static double geometric_mean(moments *m, exact sum_of_logs) {
    double mean = quotient(m, sum_of_logs, SUM(RATIO_W));
    if (is_nan(mean)) return mean;
    int whole = (int)(mean < 0 ? mean - 0.5 : mean + 0.5);
    exact rest = minus(m, sum_of_logs, times(m, integer(m, whole), SUM(RATIO_W)));
    scaled_int power = unpack(to_bits(exp2_of_fraction(quotient(m, rest, SUM(RATIO_W)))));
    return quotient(m, n4m_dyadic_of(&m->arena, power.integer, power.exponent + whole),
                    integer(m, 1));
}

static double afe(moments *m) { return geometric_mean(m, SUM(LOG)); }
static double gmfe(moments *m) { return geometric_mean(m, SUM(ABS_LOG)); }

/* ---- Information criteria ------------------------------------------------------------------ */

static double criterion(double mean_square, int exponent, int64_t n, double penalty) {
    if (mean_square == 0) return -infinity();
    if (!is_finite(mean_square)) return is_nan(mean_square) ? not_a_number() : infinity();
    return (double)n * natural_log(mean_square, exponent) + penalty;
}

double n4m_aic(double mean_square, int exponent, int64_t n, int64_t k) {
    return criterion(mean_square, exponent, n, 2 * (double)k);
}

double n4m_bic(double mean_square, int exponent, int64_t n, int64_t k) {
    return criterion(mean_square, exponent, n, (double)k * natural_log((double)n, 0));
}

/* The MSE keeps its exponent apart, so the criteria are finite where it would not be. */
static double of_mse(moments *m, double (*formula)(double, int, int64_t, int64_t)) {
    int exponent = 0;
    double significand =
        SUM(DD).sign ? n4m_round_scaled_quotient(&m->arena, SUM(DD), SUM(W), &exponent) : 0;
    return formula(significand, exponent, m->n, m->k);
}

static double aic(moments *m) { return of_mse(m, n4m_aic); }
static double bic(moments *m) { return of_mse(m, n4m_bic); }

static double aicc(moments *m) {
    if (m->n <= m->k + 1) return not_a_number();
    exact pairs = times(m, integer(m, 2 * m->k), integer(m, m->k + 1));
    return aic(m) + quotient(m, pairs, integer(m, m->n - m->k - 1));
}

/* ---- The table ----------------------------------------------------------------------------- */

#define VAR_Y (NEED(Y) | NEED(YY))
#define VAR_D (NEED(D) | NEED(DD))
#define LINE (VAR_Y | VAR_D | NEED(YD))

#define UNWEIGHTED N4M_STATS_UNWEIGHTED
#define BOUNDED N4M_STATS_BOUNDED_ERROR
#define ORDERED (UNWEIGHTED | N4M_STATS_IN_MEMORY)
#define COUNTED (UNWEIGHTED | N4M_STATS_NEEDS_K)

#define METRIC(name, better, traits, needs, formula, undefined)                                    \
    {{#name, formula, undefined, N4M_STATS_##better, traits}, needs, name}

/* clang-format off */
const n4m_metric n4m_metrics[N_METRICS] = {
    METRIC(sse, LOWER, 0, NEED(DD), "sum of w * d^2", ""),
    METRIC(mse, LOWER, 0, NEED(DD), "mean of d^2", ""),
    METRIC(rmse, LOWER, 0, NEED(DD), "sqrt(mse)", ""),
    METRIC(mae, LOWER, 0, NEED(ABS_D), "mean of abs(d)", ""),
    METRIC(r2, HIGHER, 0, VAR_Y | NEED(DD), "1 - mse / var(y)", "var(y) = 0"),
    METRIC(bias, NEAR_ZERO, 0, NEED(D), "mean of d", ""),
    METRIC(max_error, LOWER, 0, NEED_MAX_DISTANCE, "largest abs(d)", ""),
    METRIC(nrmse, LOWER, 0, NEED(Y) | NEED(DD), "rmse / abs(mean of y)", "mean of y = 0"),
    METRIC(explained_variance, HIGHER, 0, VAR_Y | VAR_D, "1 - var(d) / var(y)", "var(y) = 0"),
    METRIC(sep, LOWER, UNWEIGHTED, VAR_D, "sqrt(var(d) * n / (n - 1))", "n < 2"),
    METRIC(rpd, HIGHER, 0, VAR_Y | VAR_D,
           "sqrt(var(y) / var(d)); +inf for var(d) = 0", "var(y) = 0"),
    METRIC(rpiq, HIGHER, ORDERED, NEED(DD) | NEED_QUARTILES,
           "interquartile range of y (type 7) / rmse; +inf for rmse = 0", "0 / 0"),
    METRIC(pearson_r, HIGHER, 0, LINE,
           "cov(y, p) / sqrt(var(y) * var(p))", "var(y) = 0 or var(p) = 0"),
    METRIC(ccc, HIGHER, 0, LINE, "2 * cov(y, p) / (var(y) + var(p) + bias^2)", "0 / 0"),
    METRIC(slope, NEAR_ONE, 0, LINE, "cov(y, p) / var(p)", "var(p) = 0"),
    METRIC(intercept, NEAR_ZERO, 0, LINE, "mean of y - slope * mean of p", "var(p) = 0"),
    METRIC(q2, HIGHER, N4M_STATS_NEEDS_REFERENCE, NEED(DD) | NEED(REFERENCE_DD),
           "1 - sse / sse of the reference", "the reference is perfect"),
    METRIC(r2_adjusted, HIGHER, COUNTED, VAR_Y | NEED(DD),
           "1 - (1 - r2) * (n - 1) / (n - k)", "n <= k or var(y) = 0"),
    METRIC(within_2fold, HIGHER, 0, NEED(RATIO_W) | NEED(WITHIN_W),
           "percent of the rows with y, p > 0 that have y/2 <= p <= 2y", "no row has y, p > 0"),
    METRIC(mape, LOWER, BOUNDED, NEED(RELATIVE),
           "mean of abs(d / y), as a fraction", "any y = 0"),
    METRIC(afe, NEAR_ONE, BOUNDED, NEED(RATIO_W) | NEED(LOG),
           "exp(mean of ln(p / y)) over the rows with y, p > 0", "no row has y, p > 0"),
    METRIC(gmfe, LOWER, BOUNDED, NEED(RATIO_W) | NEED(ABS_LOG),
           "exp(mean of abs(ln(p / y))) over the rows with y, p > 0", "no row has y, p > 0"),
    METRIC(median_ae, LOWER, ORDERED | BOUNDED, NEED_MEDIAN, "median of abs(d)", ""),
    METRIC(aic, LOWER, COUNTED | BOUNDED, NEED(DD), "n * ln(mse) + 2k; -inf for sse = 0", ""),
    METRIC(bic, LOWER, COUNTED | BOUNDED, NEED(DD),
           "n * ln(mse) + k * ln(n); -inf for sse = 0", ""),
    METRIC(aicc, LOWER, COUNTED | BOUNDED, NEED(DD),
           "aic + 2k * (k + 1) / (n - k - 1)", "n <= k + 1"),
};
/* clang-format on */
