/* Drawing runs of b times misses a share G / b of the variance, where G is the memory of the
 * errors. With n times, b^3 = G^2 n balances that against having few runs (Carlstein, 1986). */
#include "run_length.h"

#include "../sums/allocate.h"

/* The widths of the predictions, the errors, their sizes, and by how much those exceed the
 * baseline's. */
typedef enum { WIDTHS, ERRORS, SIZES, EXCESS } series;

/* A quarter of it, which cannot overflow. */
static double term_of(const n4m_sample *sample, series which, int64_t i) {
    if (which == WIDTHS) return sample->width[i];
    const double error = sample->p[i] / 4 - sample->y[i] / 4;
    if (which == ERRORS) return error;
    return magnitude(error) - (which == EXCESS ? term_of(sample, SIZES, sample->n_rows + i) : 0);
}

/* Sets x[t] to how far the rows of time t pull the mean. They are added as whole numbers below
 * 2^31, so that their order cannot show. */
static void sum_by_time(double *x, double *weight, const n4m_sample *sample, series which) {
    double least = infinity(), most = -infinity(), heaviest = 0, total = 0, total_weight = 0;
    for (int64_t i = 0; i < sample->n_rows; i++) {
        const double term = term_of(sample, which, i);
        least = term < least ? term : least;
        most = term > most ? term : most;
        if (sample->w && sample->w[i] > heaviest) heaviest = sample->w[i];
    }
    for (uint32_t t = 0; t < sample->n_units; t++) {
        const n4m_rows rows = rows_of_group(&sample->units, t);
        int64_t sum = 0, weights = 0;
        for (int64_t place = 0; place < rows.count; place++) {
            const int64_t i = row_in(rows, place);
            const double w = sample->w ? 0x1p30 * (sample->w[i] / heaviest) : 0x1p30;
            if (most > least)
                sum += (int64_t)(w * ((term_of(sample, which, i) - least) / (most - least)));
            weights += (int64_t)w;
        }
        total += x[t] = (double)sum;
        total_weight += weight[t] = (double)weights;
    }
    for (uint32_t t = 0; t < sample->n_units; t++) x[t] -= weight[t] * (total / total_weight);
}

/* Sums of s times that correlate by r with the next have a memory of 2 s r / (1 - r^2), were they
 * autoregressive. Longer sums show a slow drift that noise hides in short ones. Chance there would
 * cost much width, so their r must be 2.5 standard errors, where one is enough for single times. */
static double memory_of(double *x, int64_t n) {
    double memory = 0;
    for (int64_t span = 1; n >= (span == 1 ? 3 : 16); span *= 2) {
        double squares = x[0] * x[0], products = 0;
        for (int64_t t = 1; t < n; t++) squares += x[t] * x[t], products += x[t] * x[t - 1];
        const double r = products > 0 ? products / squares : 0;
        const double found = r < 1 ? 2 * (double)span * r / (1 - r * r) : infinity();
        if (r * r * (double)n > (span == 1 ? 1 : 6.25) && found > memory) memory = found;
        n /= 2;
        for (int64_t t = 0; t < n; t++) x[t] = x[2 * t] + x[2 * t + 1];
    }
    return memory;
}

int64_t n4m_wanted_run_length(const n4m_sample *sample) {
    const int64_t n = sample->n_units;
    double *x = allocate_array(2 * n, sizeof *x);
    if (!x) return 0;
    int64_t length = 1;
    for (int which = sample->width ? WIDTHS : ERRORS;
         which <= (sample->sides == 2 ? EXCESS : SIZES); which++) {
        sum_by_time(x, x + n, sample, (series)which);
        const double memory = memory_of(x, n), cube = memory * memory * (double)n;
        while (length < n && (double)(length * length) * (double)length < cube) length++;
    }
    free(x);
    return length;
}
