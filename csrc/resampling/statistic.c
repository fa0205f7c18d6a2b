#include "statistic.h"

#include "distributions.h"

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

static n4m_scatter collect_keys(uint64_t *keys, const n4m_statistic *s) {
    n4m_scatter t = {0, 0, 0, infinity(), -infinity(), not_a_number(), not_a_number(), 0};
    for (int64_t i = 0; i < s->n_resamples; i++) {
        const double x = s->resampled[i] + 0.0;
        if (is_nan(x)) continue;
        keys[t.n++] = key_of(to_bits(x));
        t.below += x < s->estimate;
        t.above += x > s->estimate;
        t.least = x < t.least ? x : t.least;
        t.most = x > t.most ? x : t.most;
    }
    return t;
}

/* The pivots take a score to be straight, but a distance bends near 0. How much shows in how far
 * the middle resample lies from the score. Twice that is enough in two or three dimensions. */
static double slack_of(n4m_scatter t, double estimate, uint64_t *keys) {
    if (2 * t.above <= t.n && 2 * t.below <= t.n) return 0;
    const int64_t middle = t.above > t.below ? (t.n - 1) / 2 : t.n / 2;
    return 2 * magnitude(value_of(n4m_select_rank(keys, t.n, middle)) - estimate);
}

n4m_scatter n4m_scatter_of(const n4m_statistic *s, uint64_t *keys, const n4m_band *band) {
    n4m_scatter t = collect_keys(keys, s);
    const double m = s->effective_units;
    if (is_nan(s->estimate) || m <= 1 || t.n < 2) return t;
    t.deviation = t.least == t.most ? 0
                  : is_finite(t.least) && is_finite(t.most)
                      ? standard_deviation(keys, t.n, band->source->kernel, band->workspace)
                      : infinity();
    t.error = s->jackknife_error > 0
                  ? s->jackknife_error
                  : t.deviation * square_root(&band->workspace->arena, m / (m - 1));
    if (s->is_distance) t.slack = slack_of(t, s->estimate, keys);
    return t;
}

double n4m_evidence(const n4m_statistic *s, const n4m_scatter *t) {
    const double lead = magnitude(s->estimate) - t->slack;
    return lead > 0 && !is_nan(lead / t->error) ? lead / t->error * (lead / t->error) : 0;
}

double n4m_least_p_value(double m) { return m < 2 ? 1 : m > 64 ? 0 : exp2_of_negative(1 - m); }

int32_t n4m_shortage(double effective_units, int64_t n_resamples, double level) {
    if (n4m_least_p_value(effective_units) > 1 - level) return N4M_STATS_FEW_UNITS;
    return (double)(n_resamples + 1) * (1 - level) < 2 ? N4M_STATS_FEW_RESAMPLES
                                                       : N4M_STATS_NO_NOTE;
}
