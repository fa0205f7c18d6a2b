#include "table.h"

#include "../exact/deviance.h"
#include "criteria.h"
#include "of_agreement.h"
#include "of_efficiency.h"
#include "of_exact_terms.h"
#include "of_members.h"
#include "of_moments.h"
#include "of_order.h"
#include "of_rounded_terms.h"

static bool is_quantile(double x) { return x >= 0 && x <= 1; }
static bool is_level(double x) { return x > 0 && x < 1; }
static bool is_positive(double x) { return x > 0; }
static bool is_fold(double x) { return x > 1; }
static bool is_power(double x) { return (x <= 0 || x >= 1) && magnitude(x) <= LARGEST_POWER; }

static const n4m_domain quantiles = {is_quantile, "from 0 to 1", "0.9"};
static const n4m_domain levels = {is_level, "between 0 and 1", "0.95"};
static const n4m_domain positives = {is_positive, "above 0", "1.5"};
static const n4m_domain percents = {is_positive, "above 0", "20"};
static const n4m_domain folds = {is_fold, "above 1", "1.25"};
static const n4m_domain powers = {is_power, "from -20 to 0 or from 1 to 20", "1.5"};

#define VAR_Y (NEED(Y) | NEED(YY))
#define VAR_D (NEED(D) | NEED(DD))
#define LINE (VAR_Y | VAR_D | NEED(YD))
#define LOGS (NEED(N_WITHOUT_LOG) | NEED(LOG_DD))
#define DEVIANCES (NEED(N_WITHOUT_DEVIANCE) | NEED(DEVIANCE))
#define RANGE (NEED(MAX_Y) | NEED(MAX_MINUS_Y))
#define LOSSES (NEED(LOSS) | NEED(DIVISOR))
#define RATIOS (NEED(N_RATIO) | NEED(RATIO_W))

#define UNWEIGHTED N4M_STATS_UNWEIGHTED
#define BOUNDED N4M_STATS_BOUNDED_ERROR
#define VARIANT N4M_STATS_VARIANT
#define COUNTED (UNWEIGHTED | N4M_STATS_NEEDS_K)
#define REFERENCE N4M_STATS_NEEDS_REFERENCE
#define TRAINING N4M_STATS_NEEDS_TRAINING
#define INTERVAL N4M_STATS_NEEDS_UPPER
#define LOSS N4M_STATS_MEAN_LOSS
#define RATIO N4M_STATS_OF_RATIOS
#define PERCENT N4M_STATS_PERCENT_OF_ROWS
#define UNSWAPPABLE N4M_STATS_UNSWAPPABLE
#define UNBOUNDED N4M_STATS_UNBOUNDED
#define LEVELS N4M_STATS_TAKES_LEVELS
#define MEMBERS N4M_STATS_OF_MEMBERS
#define ENSEMBLE (MEMBERS | N4M_STATS_OF_ENSEMBLES)
#define SEVERAL (ENSEMBLE | N4M_STATS_NEEDS_MEMBERS)
#define ANY_SIGN N4M_STATS_ANY_SIGN
#define OVER_ERROR N4M_STATS_OVER_ERROR
#define CORRELATION (UNSWAPPABLE | N4M_STATS_CORRELATION)
#define DISTANCE (UNSWAPPABLE | N4M_STATS_DISTANCE)
#define SCALED (UNBOUNDED | N4M_STATS_RELATIVE)

#define ROW(name, function, better, traits, sums, order, domain, formula, undefined)               \
    {{name, formula, undefined, N4M_STATS_##better,                                                \
      (traits) | ((order) ? N4M_STATS_IN_MEMORY : 0)},                                             \
     sums,                                                                                         \
     order,                                                                                        \
     domain,                                                                                       \
     function}

/* Most rows are named as their function is, perhaps with a number to fill in. */
#define METRIC(name, better, traits, sums, ...)                                                    \
    ROW(#name, name, better, traits, sums, 0, NULL, __VA_ARGS__)
#define WITH_NUMBER(name, word, domain, better, traits, sums, ...)                                 \
    ROW(#name "(" #word ")", name, better, (traits) | N4M_STATS_NEEDS_NUMBER, sums, 0, &domain,    \
        __VA_ARGS__)

/* Results list "all" in this order. */
/* clang-format off */
const n4m_metric n4m_metrics[] = {
    METRIC(sse, LOWER, UNBOUNDED, NEED(DD), "sum of w * d^2", ""),
    METRIC(mse, LOWER, LOSS | UNBOUNDED, NEED(DD), "mean of d^2", ""),
    METRIC(rmse, LOWER, UNBOUNDED, NEED(DD), "sqrt(mse)", ""),
    METRIC(mae, LOWER, LOSS | UNBOUNDED, NEED(ABS_D), "mean of abs(d)", ""),
    METRIC(r2, HIGHER, SCALED, VAR_Y | NEED(DD), "1 - mse / var(y)", "var(y) = 0"),
    METRIC(bias, NEAR_ZERO, UNBOUNDED, NEED(D), "mean of d", ""),
    METRIC(max_error, LOWER, N4M_STATS_EXTREME | UNBOUNDED, NEED(MAX_DISTANCE), "largest abs(d)",
           ""),
    METRIC(nrmse, LOWER, SCALED, NEED(Y) | NEED(DD), "rmse / abs(mean of y)", "mean of y = 0"),
    METRIC(explained_variance, HIGHER, UNSWAPPABLE, VAR_Y | VAR_D, "1 - var(d) / var(y)",
           "var(y) = 0"),
    METRIC(sep, LOWER, UNWEIGHTED | UNSWAPPABLE, VAR_D, "sqrt(var(d) * n / (n - 1))", "n < 2"),
    METRIC(rpd, HIGHER, UNSWAPPABLE | OVER_ERROR, VAR_Y | VAR_D,
           "sqrt(var(y) / var(d)); +inf for var(d) = 0", "var(y) = 0"),
    ROW("rpiq", rpiq, HIGHER, UNWEIGHTED | OVER_ERROR, NEED(DD), ORDER_QUARTILES, NULL,
        "interquartile range of y (type 7) / rmse; +inf for rmse = 0", "0 / 0"),
    METRIC(pearson_r, HIGHER, CORRELATION, LINE,
           "cov(y, p) / sqrt(var(y) * var(p))", "var(y) = 0 or var(p) = 0"),
    METRIC(ccc, HIGHER, CORRELATION, LINE, "2 * cov(y, p) / (var(y) + var(p) + bias^2)", "0 / 0"),
    METRIC(slope, NEAR_ONE, UNSWAPPABLE, LINE, "cov(y, p) / var(p)", "var(p) = 0"),
    METRIC(intercept, NEAR_ZERO, UNSWAPPABLE, LINE, "mean of y - slope * mean of p", "var(p) = 0"),
    METRIC(q2, HIGHER, REFERENCE, NEED(DD) | NEED(REFERENCE_DD),
           "1 - sse / sse of the reference", "the reference is perfect"),
    METRIC(r2_adjusted, HIGHER, COUNTED | SCALED, VAR_Y | NEED(DD),
           "1 - (1 - r2) * (n - 1) / (n - k)", "n <= k or var(y) = 0"),
    METRIC(within_2fold, HIGHER, RATIO | PERCENT, RATIOS | NEED(WITHIN_2FOLD_W),
           "percent of the rows with y, p > 0 that have y/2 <= p <= 2y", "no row has y, p > 0"),
    METRIC(mape, LOWER, BOUNDED | LOSS | SCALED, NEED(N_ZERO_TRUTH) | NEED(RELATIVE),
           "mean of abs(d / y), as a fraction", "any y = 0"),
    METRIC(afe, NEAR_ONE, BOUNDED | RATIO | N4M_STATS_FOLD, RATIOS | NEED(LOG),
           "exp(mean of ln(p / y)) over the rows with y, p > 0", "no row has y, p > 0"),
    METRIC(gmfe, LOWER, BOUNDED | RATIO, RATIOS | NEED(ABS_LOG),
           "exp(mean of abs(ln(p / y))) over the rows with y, p > 0", "no row has y, p > 0"),
    ROW("median_ae", median_ae, LOWER, BOUNDED | UNSWAPPABLE, 0, ORDER_MEDIAN(ABS_D), NULL,
        "median of abs(d)", ""),
    METRIC(aic, LOWER, COUNTED | BOUNDED | UNBOUNDED | ANY_SIGN, NEED(DD),
           "n * ln(mse) + 2k; -inf for sse = 0", ""),
    METRIC(bic, LOWER, COUNTED | BOUNDED | UNBOUNDED | ANY_SIGN, NEED(DD),
           "n * ln(mse) + k * ln(n); -inf for sse = 0", ""),
    METRIC(aicc, LOWER, COUNTED | BOUNDED | UNBOUNDED | ANY_SIGN, NEED(DD),
           "aic + 2k * (k + 1) / (n - k - 1)", "n <= k + 1"),
    METRIC(wape, LOWER, SCALED, NEED(ABS_D) | NEED(ABS_Y),
           "mae / mean of abs(y), as a fraction", "all y = 0"),
    METRIC(pbias, NEAR_ZERO, SCALED, NEED(D) | NEED(Y), "100 * bias / mean of y", "mean of y = 0"),
    METRIC(relative_mae, LOWER, REFERENCE, NEED(ABS_D) | NEED(REFERENCE_ABS_D),
           "mae / mae of the reference", "the reference is perfect"),
    METRIC(mase, LOWER, TRAINING, NEED(ABS_D) | NEED(NAIVE_ABS_D),
           "mae / mae of the forecast y[t - season] within y_train", "that forecast has no error"),
    METRIC(rmsse, LOWER, TRAINING, NEED(DD) | NEED(NAIVE_DD),
           "rmse / rmse of the forecast y[t - season] within y_train",
           "that forecast has no error"),
    METRIC(smape, LOWER, BOUNDED | LOSS | N4M_STATS_UP_TO_TWO, NEED(SYMMETRIC),
           "mean of 2 * abs(d) / (abs(y) + abs(p)), from 0 to 2; 0 / 0 counts as 0", ""),
    METRIC(msle, LOWER, BOUNDED | LOSS, LOGS, "mean of (ln(1 + p) - ln(1 + y))^2",
           "any y or p <= -1"),
    METRIC(rmsle, LOWER, BOUNDED, LOGS, "sqrt(msle)", "any y or p <= -1"),
    METRIC(kge, HIGHER, BOUNDED | DISTANCE, LINE,
           "1 - distance of (pearson_r, sd(p) / sd(y), mean of p / mean of y) from (1, 1, 1)",
           "var(y), var(p) or mean of y = 0"),
    METRIC(kge_2012, HIGHER, BOUNDED | DISTANCE, LINE, "kge with each sd divided by its mean",
           "a variance or a mean of y or p = 0"),
    ROW("spearman_r", spearman_r, HIGHER, CORRELATION,
        NEED(RANK_YY) | NEED(RANK_PP) | NEED(RANK_YP), ORDER_SUMS, NULL,
        "pearson_r of the ranks; ties share their mean rank",
        "var(y) = 0 or var(p) = 0"),
    WITH_NUMBER(pinball, q, quantiles, LOWER, LOSS | UNBOUNDED | LEVELS, NEED(D) | NEED(ABS_D),
                "mean of -q * d where d < 0, else of (1 - q) * d", ""),
    ROW("d2_pinball(q)", d2_pinball, HIGHER, N4M_STATS_NEEDS_NUMBER | LEVELS,
        NEED(D) | NEED(ABS_D) | NEED(QUANTILE_D) | NEED(QUANTILE_ABS_D), ORDER_SUMS, &quantiles,
        "1 - pinball / pinball of the best constant", "var(y) = 0, or q is 0 or 1"),
    WITH_NUMBER(deviance, power, powers, LOWER, BOUNDED | LOSS, DEVIANCES,
                "mean Tweedie deviance: 0 gives mse, 1 Poisson and 2 gamma",
                "a row is outside its domain"),
    ROW("d2_deviance(power)", d2_deviance, HIGHER, BOUNDED | N4M_STATS_NEEDS_NUMBER,
        VAR_Y | NEED(DD) | RANGE | DEVIANCES | NEED(SCALED_DEVIANCE) | NEED(SCALED_NULL),
        ORDER_SUMS, &powers, "1 - deviance / deviance of the mean of y",
        "var(y) = 0, or either deviance is NaN"),
    WITH_NUMBER(huber, delta, positives, LOWER, LOSS | UNBOUNDED,
                NEED(NEAR_DD) | NEED(FAR_W) | NEED(FAR_ABS_D),
                "mean of d^2 / 2 where abs(d) <= delta, else of delta * (abs(d) - delta / 2)", ""),
    WITH_NUMBER(within_fold, f, folds, HIGHER, RATIO | PERCENT, RATIOS | NEED(WITHIN_FOLD_W),
                "percent of the rows with y, p > 0 that have y/f <= p <= f * y",
                "no row has y, p > 0"),
    ROW("nse", r2, HIGHER, VARIANT | SCALED, VAR_Y | NEED(DD), 0, NULL, "another name for r2",
        "var(y) = 0"),
    ROW("mape(floor)", mape_floor, LOWER, BOUNDED | N4M_STATS_NEEDS_NUMBER | LOSS | SCALED,
        NEED(FLOORED), 0, &positives, "mean of abs(d) / max(abs(y), floor), as a fraction", ""),
    ROW("nrmse(sd)", nrmse_sd, LOWER, VARIANT | SCALED, VAR_Y | NEED(DD), 0, NULL,
        "rmse / sqrt(var(y))", "var(y) = 0"),
    ROW("nrmse(range)", nrmse_range, LOWER, VARIANT | SCALED, NEED(DD) | RANGE, 0, NULL,
        "rmse / (largest y - smallest y)", "var(y) = 0"),
    ROW("nrmse(iqr)", nrmse_iqr, LOWER, VARIANT | UNWEIGHTED | SCALED, NEED(DD), ORDER_QUARTILES,
        NULL, "rmse / interquartile range of y (type 7)", "that range is 0"),
    ROW("rpd(rmse)", rpd_rmse, HIGHER, VARIANT | UNWEIGHTED | OVER_ERROR, VAR_Y | NEED(DD), 0, NULL,
        "sqrt(var(y) * n / (n - 1)) / rmse; +inf for rmse = 0", "var(y) = 0"),
    METRIC(coverage, HIGHER, INTERVAL | N4M_STATS_FRACTION_OF_ROWS, NEED(COVERED_W),
           "fraction of the rows with lower <= y <= upper", ""),
    METRIC(width, LOWER, INTERVAL, NEED(WIDTH), "mean of upper - lower", ""),
    WITH_NUMBER(interval_score, level, levels, LOWER, INTERVAL | LEVELS, NEED(WIDTH) | NEED(MISS),
                "width + 2 / (1 - level) * mean distance of y from its interval", ""),
    METRIC(mpe, NEAR_ZERO, BOUNDED, NEED(N_ZERO_TRUTH) | NEED(SIGNED_RELATIVE),
           "mean of d / y, as a fraction", "any y = 0"),
    METRIC(rmspe, LOWER, BOUNDED | SCALED, NEED(N_ZERO_TRUTH) | NEED(RELATIVE_SQUARED),
           "sqrt(mean of (d / y)^2), as a fraction", "any y = 0"),
    ROW("mdpe", mdpe, NEAR_ZERO, BOUNDED | UNSWAPPABLE, NEED(N_ZERO_TRUTH), ORDER_MEDIAN(RELATIVE),
        NULL, "median of d / y, as a fraction", "any y = 0"),
    ROW("mdape", mdape, LOWER, BOUNDED | UNSWAPPABLE, NEED(N_ZERO_TRUTH),
        ORDER_MEDIAN(ABS_RELATIVE), NULL, "median of abs(d / y), as a fraction", "any y = 0"),
    WITH_NUMBER(within_percent, r, percents, HIGHER, PERCENT, NEED(WITHIN_PERCENT_W),
                "percent of the rows with abs(d) <= r% of abs(y)", ""),
    METRIC(sec, LOWER, COUNTED | UNBOUNDED, NEED(DD), "sqrt(sse / (n - k))", "n <= k"),
    METRIC(rer, HIGHER, UNWEIGHTED | UNSWAPPABLE | OVER_ERROR, VAR_D | RANGE,
           "(largest y - smallest y) / sep; +inf for sep = 0", "0 / 0, or n < 2"),
    METRIC(loa_lower, NEAR_ZERO, UNWEIGHTED | BOUNDED | UNSWAPPABLE, VAR_D, "bias - 1.96 * sep",
           "n < 2"),
    METRIC(loa_upper, NEAR_ZERO, UNWEIGHTED | BOUNDED | UNSWAPPABLE, VAR_D, "bias + 1.96 * sep",
           "n < 2"),
    ROW("mean", bias, LOWER, N4M_STATS_OF_LOSSES | LOSS | ANY_SIGN, NEED(D), 0, NULL,
        "mean of a loss of your own, given in place of p and without y", ""),
    ROW("crps", wis, LOWER, ENSEMBLE | LOSS, LOSSES, 0, NULL,
        "mean of abs(x - y) over the m members x, less sum of abs(x - x') / (2m^2)", ""),
    ROW("crps(fair)", crps_fair, LOWER, SEVERAL | LOSS | VARIANT, NEED(FAIR_LOSS) | NEED(DIVISOR),
        0, NULL, "crps with 2m(m - 1) in place of 2m^2", ""),
    METRIC(spread, LOWER, SEVERAL, NEED(VARIANCE) | NEED(DIVISOR),
           "sqrt(mean variance of the members), which divides by m - 1", ""),
    METRIC(spread_skill, NEAR_ONE, SEVERAL | OVER_ERROR,
           NEED(WIDENED_VARIANCE) | NEED(MEAN_DD) | NEED(DIVISOR),
           "spread * sqrt((m + 1) / m) / rmse of their exact mean; +inf for rmse = 0", "0 / 0"),
    METRIC(wis, LOWER, MEMBERS | LOSS, LOSSES, "2 * pinball, averaged over the levels", ""),
    METRIC(wql, LOWER, MEMBERS, LOSSES | NEED(ABS_Y), "wis / mean of abs(y)", "all y = 0"),
    METRIC(sql, LOWER, MEMBERS | TRAINING, LOSSES | NEED(NAIVE_ABS_D),
           "wis / mae of the forecast y[t - season] within y_train", "that forecast has no error"),
    WITH_NUMBER(coverage, level, levels, HIGHER, INTERVAL | LEVELS | N4M_STATS_FRACTION_OF_ROWS,
                NEED(COVERED_W), "coverage of the central interval of that level", ""),
    WITH_NUMBER(width, level, levels, LOWER, INTERVAL | LEVELS, NEED(WIDTH),
                "width of the central interval of that level", ""),
};
/* clang-format on */

const int n4m_metric_count = sizeof n4m_metrics / sizeof *n4m_metrics;

const n4m_metric n4m_mean_weight = {.about = {.name = "weight"}, .evaluate = mean_weight};

int n4m_formula_of(const n4m_metric *metric) {
    static double (*const formulas[])(moments *) = {OF_MOMENTS, NULL};
    for (int i = 0; formulas[i]; i++)
        if (formulas[i] == metric->evaluate) return i;
    return -1;
}
