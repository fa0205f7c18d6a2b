#include "sums.h"

#include "../exact/logarithm.h"

void n4m_sums_clear(n4m_sums *sums) {
    sums->n = sums->n_omitted = sums->n_ratio = sums->n_zero_truth = 0;
    sums->max_distance = 0;
    sums->y_span = sums->p_span = EMPTY_SPAN;
    for (int i = 0; i < N_SUMS; i++) long_sum_clear(&sums->sum[i]);
}

void n4m_sums_merge(n4m_sums *sums, const n4m_sums *other) {
    sums->n += other->n;
    sums->n_omitted += other->n_omitted;
    sums->n_ratio += other->n_ratio;
    sums->n_zero_truth += other->n_zero_truth;
    /* As bits, which a flush-to-zero setting cannot confuse. */
    if (to_bits(other->max_distance) > to_bits(sums->max_distance))
        sums->max_distance = other->max_distance;
    sums->y_span = span_union(sums->y_span, other->y_span);
    sums->p_span = span_union(sums->p_span, other->p_span);
    for (int i = 0; i < N_SUMS; i++) n4m_long_sum_add_multiple(&sums->sum[i], &other->sum[i], 1);
}

static inline n4m_long_sum *if_needed(n4m_sums *sums, n4m_needs needs, n4m_sum_id id) {
    return needs >> id & 1 ? &sums->sum[id] : NULL;
}

/* Adds a term for each row of the block, times its weight. */
static void add_terms(n4m_long_sum *sum, const n4m_kernel *kernel, const n4m_block *block,
                      const double *terms) {
    n4m_column column = scanned(kernel, terms, block->n);
    kernel->add(&(n4m_block){block->n, column, column, block->w}, &(n4m_targets){.y = sum});
}

static void add_max_distance(n4m_sums *sums, const n4m_block *block) {
    double largest = sums->max_distance;
    for (int i = 0; i < block->n; i++) {
        double distance = magnitude(block->p.x[i] - block->y.x[i]);
        largest = distance > largest ? distance : largest;
    }
    sums->max_distance = largest;
}

/* Adds w |p - y| / |y| with the same two roundings as usual, where either would overflow. */
static void add_huge_relative_error(n4m_long_sum *sum, double y, double p, double w) {
    int y_exponent;
    scaled_int distance = unpack(distance_bits(p, y)), weight = unpack(to_bits(w));
    scaled_int term =
        unpack(to_bits((double)distance.integer / normalize(magnitude(y), &y_exponent)));
    n4m_long_sum_add_wide(sum, int128_product(term.integer, weight.integer),
                          term.exponent + distance.exponent - y_exponent + weight.exponent);
}

static void add_relative_errors(n4m_sums *sums, const n4m_kernel *kernel, const n4m_block *block) {
    const double *y = block->y.x, *p = block->p.x, *w = block->w.x;
    double terms[BLOCK_ROWS];
    for (int i = 0; i < block->n; i++) terms[i] = magnitude((p[i] - y[i]) / y[i]);
    for (int i = 0; i < block->n; i++) {
        if (is_finite(terms[i])) continue;
        terms[i] = 0;
        if (y[i] == 0)
            sums->n_zero_truth++;
        else
            add_huge_relative_error(&sums->sum[SUM_RELATIVE], y[i], p[i], w ? w[i] : 1);
    }
    add_terms(&sums->sum[SUM_RELATIVE], kernel, block, terms);
}

static inline bool has_ratio(double y, double p) { return (y > 0) & (p > 0); }

static void add_ratio_weights(n4m_sums *sums, const n4m_kernel *kernel, const n4m_block *block) {
    double terms[BLOCK_ROWS];
    for (int i = 0; i < block->n; i++) {
        terms[i] = has_ratio(block->y.x[i], block->p.x[i]);
        sums->n_ratio += has_ratio(block->y.x[i], block->p.x[i]);
    }
    add_terms(&sums->sum[SUM_RATIO_W], kernel, block, terms);
}

/* Doubling is exact where halving is not, and its overflow compares the right way. */
static void add_within_weights(n4m_sums *sums, const n4m_kernel *kernel, const n4m_block *block) {
    const double *y = block->y.x, *p = block->p.x;
    double terms[BLOCK_ROWS];
    for (int i = 0; i < block->n; i++)
        terms[i] = has_ratio(y[i], p[i]) & (y[i] <= 2 * p[i]) & (p[i] <= 2 * y[i]);
    add_terms(&sums->sum[SUM_WITHIN_W], kernel, block, terms);
}

/* A logarithm is whole + fraction, which a kernel sums unrounded as the d of (-whole, fraction). */
static void add_log_ratios(n4m_sums *sums, n4m_needs needs, const n4m_kernel *kernel,
                           const n4m_block *block) {
    const double *y = block->y.x, *p = block->p.x;
    const int n = block->n;
    double minus_whole[BLOCK_ROWS], fraction[BLOCK_ROWS];
    for (int i = 0; i < n; i++) {
        split_log2 term = has_ratio(y[i], p[i]) ? log2_of_ratio(p[i], y[i]) : (split_log2){0, 0};
        minus_whole[i] = -term.whole;
        fraction[i] = term.fraction;
    }
    kernel->add(
        &(n4m_block){n, scanned(kernel, minus_whole, n), scanned(kernel, fraction, n), block->w},
        &(n4m_targets){.d = if_needed(sums, needs, SUM_LOG),
                       .abs_d = if_needed(sums, needs, SUM_ABS_LOG)});
}

void n4m_sums_add_block(n4m_sums *sums, n4m_needs needs, const n4m_kernel *kernel,
                        const n4m_reading *reading) {
    const n4m_block *block = &reading->block;
    sums->n += block->n;
    sums->n_omitted += reading->n_omitted;
    if (block->n == 0) return;
    sums->y_span = span_union(sums->y_span, block->y.span);
    sums->p_span = span_union(sums->p_span, block->p.span);

    if (block->w.x)
        kernel->add(&(n4m_block){block->n, block->w, block->w, {NULL, EMPTY_SPAN}},
                    &(n4m_targets){.y = &sums->sum[SUM_W]});
    else
        n4m_long_sum_add(&sums->sum[SUM_W], block->n, 0);
    kernel->add(block, &(n4m_targets){.y = if_needed(sums, needs, SUM_Y),
                                      .yy = if_needed(sums, needs, SUM_YY),
                                      .d = if_needed(sums, needs, SUM_D),
                                      .abs_d = if_needed(sums, needs, SUM_ABS_D),
                                      .dd = if_needed(sums, needs, SUM_DD),
                                      .yd = if_needed(sums, needs, SUM_YD)});
    if (needs & NEED(REFERENCE_DD))
        kernel->add(&(n4m_block){block->n, block->y, reading->reference, block->w},
                    &(n4m_targets){.dd = &sums->sum[SUM_REFERENCE_DD]});
    if (needs & NEED_MAX_DISTANCE) add_max_distance(sums, block);
    if (needs & NEED(RELATIVE)) add_relative_errors(sums, kernel, block);
    if (needs & NEED(RATIO_W)) add_ratio_weights(sums, kernel, block);
    if (needs & NEED(WITHIN_W)) add_within_weights(sums, kernel, block);
    if (needs & (NEED(LOG) | NEED(ABS_LOG))) add_log_ratios(sums, needs, kernel, block);
}
