/* Fills the kinds of sum that read the members of a forecast. All their terms are exact. */
#ifndef N4M_MEMBER_TERMS_H
#define N4M_MEMBER_TERMS_H

#include "exact_terms.h"
#include "members.h"

static inline n4m_members *members_of(const n4m_filling *f) {
    return &f->workspace->reading.members;
}

/* A plain prediction is an ensemble of one. */
static const n4m_forecast *forecast_of(const n4m_filling *f) {
    static const n4m_forecast plain = {.m = 1, .divisor = 1};
    return members_of(f)->forecast ? members_of(f)->forecast : &plain;
}

static n4m_column member_column(const n4m_filling *f, int which, int k) {
    if (forecast_of(f)->m == 1) return f->block->p;
    return finite_column(f, which, read_member(scratch(f, which), members_of(f), k));
}

static n4m_long_sum *cleared_sum(n4m_long_sum *sum) { return long_sum_clear(sum), sum; }

static void add_times(const n4m_filling *f, n4m_long_sum *sum, const n4m_long_sum *other,
                      int64_t factor) {
    n4m_arena *arena = arena_cleared(&f->workspace->arena);
    if (sum)
        add_product(sum, arena, n4m_dyadic_of_sum(arena, other), n4m_dyadic_of(arena, factor, 0));
}

static void fill_divisor(const n4m_filling *f) {
    n4m_long_sum weight;
    add_weights(f, cleared_sum(&weight));
    add_times(f, INTO(DIVISOR), &weight, forecast_of(f)->divisor);
}

/* ---- Ensembles ----------------------------------------------------------------------------- */

/* Leaves each row's sum with these factors in the three scratch columns, which add up to it. A row
 * that does not fit them has zeros there, and its sum to this power goes straight to `total`. */
static void sum_rows(const n4m_filling *f, n4m_factors factors, int power, n4m_long_sum *total) {
    const int m = forecast_of(f)->m, n = f->block->n;
    for (int first = 0; first < n; first += MEMBER_ROWS) {
        double *tile = n4m_read_tile(members_of(f), first), *parts = scratch(f, 0) + first;
        double y[MEMBER_ROWS];
        for (int i = 0; i < MEMBER_ROWS; i++) y[i] = first + i < n ? f->block->y.x[first + i] : 0;
        if (factors.rank != 0) f->kernel->sort_members(tile, m);
        f->kernel->sum_members(parts, tile, y, m, &factors);
        for (int i = 0; i < MEMBER_ROWS && first + i < n; i++) {
            if (is_finite(parts[i])) continue;
            n4m_arena *arena = arena_cleared(&f->workspace->arena);
            const n4m_dyadic x = n4m_sum_of_row(arena, tile, i, y[i], m, &factors);
            add_product(total, arena, power == 2 ? n4m_dyadic_multiply(arena, x, x) : x,
                        dyadic_of_bits(arena, to_bits(weight_in(f->block, first + i))));
            for (int j = 0; j < N_PARTS; j++) scratch(f, j)[first + i] = 0;
        }
    }
}

/* The distances of all pairs add up to the sum of (2k + 1 - m) x[k] over the sorted members. So
 * m * others times a row's CRPS is a sum of whole multiples of its errors. */
static void add_crps(const n4m_filling *f, n4m_long_sum *sum, int others) {
    const n4m_forecast *forecast = forecast_of(f);
    n4m_long_sum total;
    sum_rows(f, (n4m_factors){others, -1, 0}, 1, cleared_sum(&total));
    for (int j = 0; j < N_PARTS; j++) add_terms(f, &total, scratch(f, j));
    add_times(f, sum, &total, forecast->divisor / forecast->m / others);
}

static void fill_fair_loss(const n4m_filling *f) {
    add_crps(f, INTO(FAIR_LOSS), forecast_of(f)->m - 1);
}

/* Adds the square of the sum of each row's errors. (a + b + c)^2 is three times the squares of the
 * parts, less those of their differences. */
static void add_squared_sums(const n4m_filling *f, n4m_long_sum *total) {
    n4m_long_sum squares, differences;
    sum_rows(f, (n4m_factors){0, 0, 1}, 2, total);
    const n4m_targets to = {.yy = cleared_sum(&squares), .dd = cleared_sum(&differences)};
    for (int j = 0; j < N_PARTS; j++)
        add_pairs(f, column_from(f, scratch(f, j)), column_from(f, scratch(f, (j + 1) % N_PARTS)),
                  to);
    add_times(f, total, &squares, 3);
    add_times(f, total, &differences, -1);
}

/* m (m - 1) times the variance is m times the squares of the errors, less the square of their sum.
 */
static void fill_spread(const n4m_filling *f) {
    const int64_t m = forecast_of(f)->m, unit = forecast_of(f)->divisor / (m * m * (m - 1));
    n4m_long_sum of_sums, squares, variance;
    add_squared_sums(f, cleared_sum(&of_sums));
    long_sum_clear(&squares);
    for (int k = 0; k < m; k++)
        add_pairs(f, f->block->y, member_column(f, 0, k), (n4m_targets){.dd = &squares});
    add_times(f, cleared_sum(&variance), &squares, m);
    add_times(f, &variance, &of_sums, -1);
    add_times(f, INTO(VARIANCE), &variance, unit * m);
    add_times(f, INTO(WIDENED_VARIANCE), &variance, unit * (m + 1));
    add_times(f, INTO(MEAN_DD), &of_sums, unit * (m - 1));
}

/* ---- Quantiles ----------------------------------------------------------------------------- */

/* Adds twice the pinball loss, which is |d| + (1 - 2 level) d. */
static void add_pinball(const n4m_filling *f, n4m_long_sum *total, n4m_column x, double level) {
    n4m_long_sum d;
    add_pairs(f, f->block->y, x, (n4m_targets){.d = cleared_sum(&d), .abs_d = total});
    n4m_long_sum_add_multiple(total, &d, 1);
    n4m_arena *arena = arena_cleared(&f->workspace->arena);
    add_product(total, arena, n4m_dyadic_of_sum(arena, &d),
                dyadic_of_bits(arena, to_bits(-2 * level)));
}

/* False unless the block is one that a kernel's sum_quantiles takes. */
static bool describe_quantiles(n4m_quantiles *rows, const n4m_filling *f) {
    const n4m_members *members = members_of(f);
    const n4m_forecast *forecast = members->forecast;
    const n4m_span span = span_union(members->span, f->block->y.span);
    const int64_t stride = forecast->members->row_stride;
    if (f->block->w.x || forecast->m > MOST_QUANTILES || !forecast->is_alike || span.top < 100 ||
        span.top > 2000 || span.top - span.bottom > 2 * QUANTILE_BITS - 53)
        return false;
    rows->n = f->block->n;
    rows->m = forecast->m;
    rows->exponent = span.top - EXPONENT_BIAS + 1 - 2 * QUANTILE_BITS;
    rows->y = f->block->y.x;
    rows->layout =
        !members->rows.index && stride == sizeof(double) ? DENSE_DOUBLES : SCATTERED_DOUBLES;
    if (forecast->members->dtype == N4M_STATS_FLOAT32) rows->layout = SCATTERED_FLOATS;
    rows->ahead = BLOCK_ROWS * (uintptr_t)stride;
    for (int k = 0; k < rows->m; k++)
        rows->start[k] = member_view(members, forecast->levels[k].member).data;
    const n4m_rows kept = members->rows;
    int64_t offset = kept.first * stride;
    for (int i = 0, n = rows->n; i < n; i++, offset += stride)
        rows->offset[i] = kept.index ? row_at(kept, i) * stride : offset;
    return true;
}

/* A row's pinball loss is also max(d, 0) - level d. */
static bool add_quantiles_at_once(const n4m_filling *f, n4m_long_sum *total) {
    n4m_quantiles *rows = &members_of(f)->quantiles;
    n4m_quantile_sums *sums = &members_of(f)->sums;
    if (!describe_quantiles(rows, f)) return false;
    f->kernel->sum_quantiles(sums, rows, on_a_line(members_of(f)->tile));
    for (int j = 0; j < 2; j++) {
        const int doubled = rows->exponent + (j ? 0 : QUANTILE_BITS) + 1;
        n4m_long_sum_add(total, sums->excess[j], doubled);
        for (int k = 0; k < rows->m; k++) {
            const scaled_int level = unpack(to_bits(forecast_of(f)->levels[k].level));
            n4m_long_sum_add_wide(total, int128_product(-level.integer, sums->d[k][j]),
                                  doubled + level.exponent);
        }
    }
    add_count(INTO(N_CROSSED), (int)sums->n_crossed);
    return true;
}

static void add_quantiles_one_by_one(const n4m_filling *f, n4m_long_sum *total) {
    const n4m_forecast *forecast = forecast_of(f);
    const int n = f->block->n;
    double *least_step = memset(scratch(f, 2), 0, (size_t)n * sizeof *least_step);
    const double *below = NULL;
    for (int k = 0; k < forecast->m; k++) {
        const n4m_column x = member_column(f, k % 2, forecast->levels[k].member);
        if (INTO(LOSS)) add_pinball(f, total, x, forecast->levels[k].level);
        for (int i = 0; below && i < n; i++) {
            const double step = x.x[i] - below[i];
            least_step[i] = step < least_step[i] ? step : least_step[i];
        }
        below = x.x;
    }
    int count = 0;
    for (int i = 0; i < n; i++) count += least_step[i] < 0;
    add_count(INTO(N_CROSSED), count);
}

static void fill_loss(const n4m_filling *f) {
    const n4m_forecast *forecast = forecast_of(f);
    n4m_long_sum *loss = INTO(LOSS), total;
    long_sum_clear(&total);
    if (forecast->levels) {
        if (!add_quantiles_at_once(f, &total)) add_quantiles_one_by_one(f, &total);
        add_times(f, loss, &total, forecast->divisor / forecast->m);
    } else if (loss && forecast->m > 1) {
        add_crps(f, loss, forecast->m);
    } else if (loss) {
        add_pairs(f, f->block->y, f->block->p, (n4m_targets){.abs_d = &total});
        add_times(f, loss, &total, forecast->divisor);
    }
}

static n4m_column column_at(const n4m_filling *f, int which, double level) {
    return member_column(f, which, member_at(forecast_of(f), level));
}

static void fill_level(const n4m_filling *f) {
    add_pairs(f, f->block->y, column_at(f, 0, f->parameter),
              (n4m_targets){.d = INTO(LEVEL_D), .abs_d = INTO(LEVEL_ABS_D)});
}

static void fill_central_interval(const n4m_filling *f) {
    const n4m_column lower = column_at(f, 0, level_of_bound(f->parameter, -1));
    const n4m_column upper = column_at(f, 1, level_of_bound(f->parameter, 1));
    add_coverage(f, lower.x, upper.x, INTO(CENTRAL_COVERED_W), INTO(CENTRAL_MISS));
    add_pairs(f, lower, upper, (n4m_targets){.d = INTO(CENTRAL_WIDTH)});
}

#endif
