#include "interval.h"

#include "../sums/allocate.h"
#include "distributions.h"

static double square_root(n4m_arena *arena, double x) {
    arena_cleared(arena);
    return n4m_round_root(arena, dyadic_of_bits(arena, to_bits(x)), n4m_dyadic_of(arena, 1, 0));
}

static double value_of(uint64_t key) { return from_bits(bits_of(key)); }

/* Correctly rounded, for finite values. */
static double standard_deviation(const uint64_t *keys, int64_t n, const n4m_kernel *kernel,
                                 n4m_workspace *workspace) {
    n4m_long_sum sum, squares;
    long_sum_clear(&sum);
    long_sum_clear(&squares);
    for (int64_t first = 0; first < n; first += BLOCK_ROWS) {
        const int count = (int)block_at((n4m_rows){NULL, 0, n}, first).count;
        for (int i = 0; i < count; i++) workspace->terms[0][i] = value_of(keys[first + i]);
        const n4m_column x = scanned(kernel, workspace->terms[0], count);
        kernel->add(&(n4m_block){count, x, x, {NULL, EMPTY_SPAN}},
                    &(n4m_targets){.y = &sum, .yy = &squares});
    }
    n4m_arena *arena = arena_cleared(&workspace->arena);
    const n4m_dyadic total = n4m_dyadic_of_sum(arena, &sum);
    const n4m_dyadic spread = dyadic_subtract(
        arena,
        n4m_dyadic_multiply(arena, n4m_dyadic_of(arena, n, 0), n4m_dyadic_of_sum(arena, &squares)),
        n4m_dyadic_multiply(arena, total, total));
    return n4m_round_root(arena, spread, n4m_dyadic_of(arena, n * (n - 1), 0));
}

/* A sixth of the skewness of the jackknife's finite values, over the root of their count. They are
 * brought near 1 first, so that no power overflows or vanishes. */
static double acceleration(const n4m_statistic *s, n4m_arena *arena) {
    double change[JACKKNIFE_PARTS], largest = 0, mean = 0, squares = 0, cubes = 0;
    int n = 0;
    for (int64_t i = 0; i < s->n_parts; i++) {
        change[n] = s->estimate / 2 - s->jackknifed[i] / 2;
        if (!is_finite(change[n])) continue;
        largest = magnitude(change[n]) > largest ? magnitude(change[n]) : largest;
        n++;
    }
    if (largest == 0) return 0;
    for (int i = 0; i < n; i++) mean += change[i] /= largest;
    for (int i = 0; i < n; i++) {
        const double x = change[i] - mean / n;
        squares += x * x;
        cubes += x * x * x;
    }
    return squares > 0 ? cubes / (6 * squares * square_root(arena, squares)) : 0;
}

/* How many of n resamples lie at or below the lower end, where the normal quantile is -z. It is 0
 * if the end lies beyond them all. */
static int64_t place_of_end(double bias, double acceleration, double z, int64_t n) {
    const double stretch = 1 - acceleration * (bias - z);
    const double share = stretch > 0 ? normal_cdf(bias + (bias - z) / stretch) : bias > z;
    return (int64_t)(share * (double)(n + 1));
}

static int64_t rank_of_end(double bias, double acceleration, double z, int64_t n) {
    const int64_t place = place_of_end(bias, acceleration, z, n);
    return place < 1 ? 0 : place > n ? n - 1 : place - 1;
}

/* All of m units fall on one side of their median with chance 2^(1 - m). If that is more than the
 * level allows, even their whole range is too narrow. */
static bool has_enough_units(const n4m_statistic *s, double level) {
    return s->effective_units >= 2 && (s->effective_units - 1) * LN_2 >= -natural_log(1 - level, 0);
}

typedef struct {
    int64_t n, below, above; /* of the resamples that have a score, and against the estimate */
    uint64_t least, most;
} tally;

static tally collect_keys(uint64_t *keys, const n4m_statistic *s) {
    tally t = {0, 0, 0, UINT64_MAX, 0};
    for (int64_t i = 0; i < s->n_resamples; i++) {
        const double x = s->resampled[i];
        if (is_nan(x)) continue;
        const uint64_t key = keys[t.n++] = key_of(to_bits(x + 0.0));
        t.below += x < s->estimate;
        t.above += x > s->estimate;
        t.least = key < t.least ? key : t.least;
        t.most = key > t.most ? key : t.most;
    }
    return t;
}

/* A tie counts half, and the share is never 0 or 1. */
static double bias_of(tally t) {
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

static void find_ends(double *interval, const n4m_statistic *s, double level, uint64_t *keys,
                      tally t, n4m_arena *arena) {
    const double bias = bias_of(t), a = acceleration(s, arena);
    const double z = widened_quantile(s, level, arena);
    const double low = value_of(n4m_select_rank(keys, t.n, rank_of_end(bias, a, z, t.n)));
    const double high =
        value_of(n4m_select_rank(keys, t.n, t.n - 1 - rank_of_end(-bias, -a, z, t.n)));
    interval[INTERVAL_LOW] = low < s->estimate ? low : s->estimate;
    interval[INTERVAL_HIGH] = high > s->estimate ? high : s->estimate;
}

void n4m_find_interval(double interval[INTERVAL_FIELDS], const n4m_statistic *s, double level,
                       uint64_t *keys, const n4m_kernel *kernel, n4m_workspace *workspace) {
    const tally t = collect_keys(keys, s);
    interval[INTERVAL_LOW] = interval[INTERVAL_HIGH] = interval[INTERVAL_SE] = not_a_number();
    interval[INTERVAL_UNDEFINED] = (double)(s->n_resamples - t.n);
    interval[INTERVAL_NOTE] = N4M_STATS_NO_NOTE;
    if (is_nan(s->estimate)) return;
    if (s->effective_units > 1 && t.n > 1)
        interval[INTERVAL_SE] = t.least == t.most ? 0
                                : is_finite(value_of(t.least)) && is_finite(value_of(t.most))
                                    ? standard_deviation(keys, t.n, kernel, workspace)
                                    : infinity();

    const bool all_alike = t.n > 1 && t.below + t.above == 0;
    if (all_alike && s->rows_alike && s->effective_units > 2) {
        interval[INTERVAL_LOW] = interval[INTERVAL_HIGH] = s->estimate;
    } else if (!has_enough_units(s, level)) {
        interval[INTERVAL_NOTE] = N4M_STATS_FEW_UNITS;
    } else if ((double)(t.n + 1) * (1 - level) < 2) {
        interval[INTERVAL_NOTE] = N4M_STATS_FEW_RESAMPLES;
    } else if (all_alike && s->most > 0) {
        find_ends_of_share(interval, s, level);
    } else {
        find_ends(interval, s, level, keys, t, &workspace->arena);
        if (t.below == 0 || t.above == 0 || s->extreme)
            interval[INTERVAL_NOTE] = N4M_STATS_AT_BOUND;
    }
}

/* Intervals nest, so bisection finds it. A negative estimate is the mirror of a positive one. */
double n4m_interval_p_value(const n4m_statistic *s, uint64_t *keys, n4m_arena *arena) {
    const tally t = collect_keys(keys, s);
    if (is_nan(s->estimate)) return not_a_number();
    if (s->estimate == 0 || t.n == 0) return 1;
    const double side = s->estimate > 0 ? 1 : -1;
    const double bias = side * bias_of(t), a = side * acceleration(s, arena);
    int64_t up_to_zero = 0, too_few = 0, enough = t.n + 1;
    for (int64_t i = 0; i < t.n; i++) up_to_zero += side * value_of(keys[i]) <= 0;
    while (enough - too_few > 1) {
        const int64_t middle = (too_few + enough) / 2;
        const double level = 1 - (double)middle / (double)(t.n + 1);
        if (has_enough_units(s, level) &&
            place_of_end(bias, a, widened_quantile(s, level, arena), t.n) > up_to_zero)
            enough = middle;
        else
            too_few = middle;
    }
    return (double)enough / (double)(t.n + 1);
}

/* A swap without a difference counts against the finding. Among random swaps, so does the sample
 * itself, which keeps the test valid (Phipson and Smyth, 2010). */
double n4m_swap_p_value(double difference, const double *pairs, int64_t n_swaps, bool exhaustive) {
    if (is_nan(difference)) return not_a_number();
    int64_t as_large = !exhaustive;
    for (int64_t i = 0; i < n_swaps; i++)
        as_large += !(magnitude(pairs[2 * i] - pairs[2 * i + 1]) < magnitude(difference));
    return (double)as_large / (double)(n_swaps + !exhaustive);
}

static int compare_pointees(const void *a, const void *b) {
    const double x = **(double *const *)a, y = **(double *const *)b;
    return (x > y) - (x < y);
}

bool n4m_correct_holm(double *p, int64_t count, const int32_t *targets, int64_t target) {
    double **ranked = allocate_array(count, sizeof *ranked), least = 0;
    if (!ranked) return false;
    size_t n = 0;
    for (int64_t i = 0; i < count; i++)
        if (!is_nan(p[i]) && (!targets || targets[i] == target)) ranked[n++] = &p[i];
    qsort(ranked, n, sizeof *ranked, compare_pointees);
    for (size_t i = 0; i < n; i++) {
        const double corrected = *ranked[i] * (double)(n - i);
        least = corrected > least ? corrected : least;
        *ranked[i] = least < 1 ? least : 1;
    }
    free(ranked);
    return true;
}
