#include "p_values.h"

#include "../sums/allocate.h"

double n4m_p_value_of_count(int64_t as_large, int64_t n_resamples, double effective_units) {
    const double p = (double)(as_large + 1) / (double)(n_resamples + 1);
    const double least = n4m_least_p_value(effective_units);
    return p > least ? p : least;
}

double n4m_interval_p_value(const n4m_statistic *s, const n4m_scatter *scatter) {
    if (is_nan(s->estimate)) return not_a_number();
    const double evidence = n4m_evidence(s, scatter);
    int64_t as_large = 0;
    for (int64_t i = 0; i < s->n_resamples; i++) as_large += magnitude(s->pivots[i]) >= evidence;
    return n4m_p_value_of_count(as_large, s->n_resamples, s->effective_units);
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

bool n4m_correct_holm(double *p, const int64_t *listed, int64_t count) {
    double **ranked = allocate_array(count, sizeof *ranked), least = 0;
    if (!ranked) return false;
    size_t n = 0;
    for (int64_t i = 0; i < count; i++)
        if (!is_nan(p[listed[i]])) ranked[n++] = &p[listed[i]];
    qsort(ranked, n, sizeof *ranked, compare_pointees);
    for (size_t i = 0; i < n; i++) {
        const double corrected = *ranked[i] * (double)(n - i);
        least = corrected > least ? corrected : least;
        *ranked[i] = least < 1 ? least : 1;
    }
    free(ranked);
    return true;
}
