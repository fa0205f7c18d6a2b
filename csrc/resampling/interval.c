#include "interval.h"

#include "distributions.h"

/* That of the squares of normal errors, for which the bootstrap-t needs no help. */
#define ORDINARY_KURTOSIS 15

/* Of the influences. With n of them and a kurtosis of k, a standard error is itself uncertain by a
 * share sqrt((k - 1) / n) / 2. */
typedef struct {
    double acceleration; /* a sixth of their skewness, over the root of n */
    double doubt;        /* that share, less what it is at the ordinary kurtosis; at least 0 */
} shape;

/* From the jackknife's finite values. They are brought near 1 first, so that no power overflows or
 * vanishes. */
static shape shape_of(const n4m_statistic *s, n4m_arena *arena) {
    double change[JACKKNIFE_PARTS], largest = 0, mean = 0, squares = 0, cubes = 0, fourths = 0;
    int n = 0;
    for (int64_t i = 0; i < s->n_parts; i++) {
        change[n] = s->estimate / 2 - s->jackknifed[i] / 2;
        if (!is_finite(change[n])) continue;
        largest = magnitude(change[n]) > largest ? magnitude(change[n]) : largest;
        n++;
    }
    shape found = {0, 0};
    if (largest == 0) return found;
    for (int i = 0; i < n; i++) mean += change[i] /= largest;
    for (int i = 0; i < n; i++) {
        const double x = change[i] - mean / n;
        squares += x * x;
        cubes += x * x * x;
        fourths += x * x * x * x;
    }
    if (squares == 0) return found;
    found.acceleration = cubes / (6 * squares * square_root(arena, squares));
    const double kurtosis = n * fourths / squares / squares;
    if (kurtosis > ORDINARY_KURTOSIS)
        found.doubt = (square_root(arena, (kurtosis - 1) / n) -
                       square_root(arena, (ORDINARY_KURTOSIS - 1.0) / n)) /
                      2;
    return found;
}

/* The rank of the lower end among n resamples, where the normal quantile is -z. */
static int64_t rank_of_end(double bias, double acceleration, double z, int64_t n) {
    const double stretch = 1 - acceleration * (bias - z);
    const double share = stretch > 0 ? normal_cdf(bias + (bias - z) / stretch) : bias > z;
    const int64_t place = (int64_t)(share * (double)(n + 1));
    return place < 1 ? 0 : place > n ? n - 1 : place - 1;
}

/* A tie counts half, and the share is never 0 or 1. */
static double bias_of(n4m_scatter t) {
    const int64_t lead = t.below - t.above, margin = lead < 0 ? -lead : lead;
    const double lean =
        normal_quantile(0.5 + (double)(margin - (margin == t.n)) / (double)(2 * t.n));
    return lead < 0 ? -lean : lean;
}

static double widened_quantile(const n4m_statistic *s, double level, n4m_arena *arena) {
    const double m = s->effective_units;
    return t_quantile(normal_quantile(0.5 + level / 2), m - 1) * square_root(arena, m / (m - 1));
}

/* If all m units agree, at most 1 - ((1 - level) / 2)^(1 / m) of all units differ from them: the
 * bound of Clopper and Pearson. It is rounded up to a multiple of 2^-32. */
static void find_ends_of_share(double *interval, const n4m_statistic *s, double level) {
    const double power = natural_log((1 - level) / 2, 0) / LN_2 / s->effective_units;
    const double reach =
        s->most * (1 - (double)(int64_t)(exp2_of_negative(power) * 0x1p32) * 0x1p-32);
    interval[INTERVAL_LOW] = s->estimate - reach > s->least ? s->estimate - reach : s->least;
    interval[INTERVAL_HIGH] = s->estimate + reach < s->most ? s->estimate + reach : s->most;
}

static void stretch_to(double *interval, double low, double high) {
    if (low < interval[INTERVAL_LOW]) interval[INTERVAL_LOW] = low;
    if (high > interval[INTERVAL_HIGH]) interval[INTERVAL_HIGH] = high;
}

static void stretch_to_bca(double *interval, const n4m_statistic *s, n4m_scatter t, double a,
                           double level, uint64_t *keys, n4m_arena *arena) {
    const double bias = bias_of(t);
    const double z = widened_quantile(s, level, arena);
    const double low = value_of(n4m_select_rank(keys, t.n, rank_of_end(bias, a, z, t.n)));
    stretch_to(interval, low,
               value_of(n4m_select_rank(keys, t.n, t.n - 1 - rank_of_end(-bias, -a, z, t.n))));
}

/* The t that the level leaves beyond it: of all sizes for a difference, or else on one side. */
static double critical_t(const n4m_statistic *s, double side, double level, uint64_t *keys,
                         n4m_arena *arena) {
    const int64_t n = s->n_resamples;
    const double outside = (double)(n + 1) - (double)(n + 1) * level;
    const int64_t place = (int64_t)(s->is_difference ? outside : outside / 2);
    for (int64_t i = 0; i < n; i++)
        keys[i] = key_of(to_bits(s->is_difference ? magnitude(s->pivots[i]) : side * s->pivots[i]));
    const double square = value_of(n4m_select_rank(keys, n,
                                                   place < 1   ? n - 1
                                                   : place > n ? 0
                                                               : n - place));
    return square > 0 ? square_root(arena, square) : 0;
}

/* Resamples know nothing of errors beyond the sample's, and where a few units make up most of a
 * standard error, it is more often too small than they show. So a score reaches further, by this
 * multiple of 2^-16 standard errors. A difference covers without that. */
static double margin_for(double doubt, double level) {
    return doubt > 0
               ? (double)(int64_t)(normal_quantile(0.5 + level / 2) * doubt * 0x1p16) * 0x1p-16
               : 0;
}

/* A bound that a resample passes is none: a mean over series, say, need not keep it. */
static void stretch_to_t(double *interval, const n4m_statistic *s, n4m_scatter t, double doubt,
                         double level, uint64_t *keys, n4m_arena *arena) {
    const double margin = s->is_difference ? 0 : margin_for(doubt, level);
    const double down = critical_t(s, 1, level, keys, arena) + margin;
    const double up = s->is_difference ? down : critical_t(s, -1, level, keys, arena) + margin;
    const double low = s->estimate - (down * t.error + t.slack);
    const double high = s->estimate + (up * t.error + t.slack);
    stretch_to(interval, low < s->least && t.least >= s->least ? s->least : low,
               high > s->most && t.most <= s->most ? s->most : high);
}

void n4m_find_interval(double interval[INTERVAL_FIELDS], const n4m_statistic *s,
                       const n4m_scatter *scatter, double level, uint64_t *keys, n4m_arena *arena) {
    const n4m_scatter t = *scatter;
    interval[INTERVAL_LOW] = interval[INTERVAL_HIGH] = not_a_number();
    interval[INTERVAL_SE] = t.deviation;
    interval[INTERVAL_UNDEFINED] = (double)(s->n_resamples - t.n);
    interval[INTERVAL_NOTE] = N4M_STATS_NO_NOTE;
    if (is_nan(s->estimate)) return;

    const bool all_alike = t.n > 1 && t.below + t.above == 0;
    const bool is_certain = all_alike && s->rows_alike && s->effective_units > 2;
    if (!is_certain)
        interval[INTERVAL_NOTE] = s->is_extreme && s->is_difference
                                      ? N4M_STATS_ONE_ROW_DECIDES
                                      : n4m_shortage(s->effective_units, t.n, level);
    if ((int)interval[INTERVAL_NOTE] != N4M_STATS_NO_NOTE) return;
    interval[INTERVAL_LOW] = interval[INTERVAL_HIGH] = s->estimate;
    if (is_certain) return;
    if (all_alike && s->is_share) {
        find_ends_of_share(interval, s, level);
        return;
    }
    const shape influences = shape_of(s, arena);
    stretch_to_bca(interval, s, t, influences.acceleration, level, keys, arena);
    /* The t alone sets the end of a difference that faces 0, as it does the p-value. */
    if (s->is_difference && is_finite(s->estimate)) {
        if (s->estimate >= 0) interval[INTERVAL_LOW] = s->estimate;
        if (s->estimate <= 0) interval[INTERVAL_HIGH] = s->estimate;
    }
    if (!s->is_extreme) stretch_to_t(interval, s, t, influences.doubt, level, keys, arena);
    if (t.below == 0 || t.above == 0 || s->is_extreme) interval[INTERVAL_NOTE] = N4M_STATS_AT_BOUND;
}

void n4m_set_range(n4m_statistic *s, const n4m_stats_metric_t *about) {
    const int32_t traits = about->traits;
    const bool lower = about->better == N4M_STATS_LOWER, higher = about->better == N4M_STATS_HIGHER;
    s->is_share = traits & (N4M_STATS_PERCENT_OF_ROWS | N4M_STATS_FRACTION_OF_ROWS);
    s->least = -infinity();
    if (s->is_share || traits & (N4M_STATS_FOLD | N4M_STATS_OVER_ERROR))
        s->least = 0;
    else if (traits & N4M_STATS_CORRELATION)
        s->least = -1;
    else if (lower && !(traits & N4M_STATS_ANY_SIGN))
        s->least = traits & N4M_STATS_OF_RATIOS ? 1 : 0;
    s->most = infinity();
    if (traits & N4M_STATS_PERCENT_OF_ROWS)
        s->most = 100;
    else if (traits & N4M_STATS_UP_TO_TWO)
        s->most = 2;
    else if (s->is_share || (higher && !(traits & N4M_STATS_OVER_ERROR)))
        s->most = 1;
}
