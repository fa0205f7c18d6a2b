#include "column.h"

#include "p_values.h"

/* One column while it is resampled. */
typedef struct {
    n4m_study *study;
    int64_t column;
    int n_metrics;
    n4m_sample sample;
    n4m_unit_sums units;
} cell;

static double estimate_of(const n4m_study *g, int metric, int64_t column) {
    return metric_in(g->job->scores, metric)[g->band->first_cell + column];
}

static bool has_trait(const n4m_study *g, int metric, int32_t trait) {
    return about_metric(g, metric)->traits & trait;
}

static double effective_units(const cell *c, int metric, int side) {
    return (has_trait(c->study, metric, N4M_STATS_OF_RATIOS) ? c->units.with_ratio
                                                             : c->units.effective)[side];
}

/* The jackknife's standard error fails for a quantile or a maximum, and is noisy from random parts.
 */
static n4m_statistic score_of(const cell *c, int metric) {
    const n4m_study *g = c->study;
    const bool is_trusted = c->sample.n_units <= JACKKNIFE_PARTS &&
                            !has_trait(g, metric, N4M_STATS_IN_MEMORY | N4M_STATS_EXTREME);
    n4m_statistic s = {.estimate = estimate_of(g, metric, c->column),
                       .resampled = metric_in(&g->own.resampled, metric),
                       .pivots = g->pivots.squares + metric * g->own.resampled.n_cells,
                       .jackknifed = metric_in(&g->own.jackknifed, metric),
                       .n_resamples = g->own.resampled.n_cells,
                       .n_parts = g->own.jackknifed.n_cells,
                       .jackknife_error = is_trusted ? g->pivots.errors[metric] : not_a_number(),
                       .effective_units = effective_units(c, metric, 0),
                       .is_distance = has_trait(g, metric, N4M_STATS_DISTANCE),
                       .is_extreme = has_trait(g, metric, N4M_STATS_EXTREME)};
    n4m_set_range(&s, about_metric(g, metric));
    s.rows_alike = c->sample.errors_alike[0] && !s.is_share;
    return s;
}

/* Once the column's replicates have become differences. */
static n4m_statistic difference_from_baseline(const cell *c, int metric) {
    n4m_statistic s = score_of(c, metric);
    const double of_baseline = effective_units(c, metric, c->sample.sides - 1);
    s.is_difference = true;
    s.estimate = difference_of(s.estimate, estimate_of(c->study, metric, c->study->baseline));
    s.rows_alike = c->sample.sides_alike || (s.rows_alike && c->sample.errors_alike[1]);
    s.most -= s.least;
    s.least = -s.most;
    if (of_baseline < s.effective_units) s.effective_units = of_baseline;
    return s;
}

static n4m_outcome write_intervals(const cell *c, bool of_differences) {
    const n4m_study *g = c->study;
    const n4m_table *jackknifed = &g->own.jackknifed;
    STEP(n4m_find_pivots(g->pivots, metric_in(jackknifed, 0), c->n_metrics, jackknifed->n_cells,
                         g->job, g->band));
    for (int metric = 0; metric < c->n_metrics; metric++) {
        const n4m_statistic s =
            of_differences ? difference_from_baseline(c, metric) : score_of(c, metric);
        const n4m_scatter scatter = n4m_scatter_of(&s, g->keys, g->band);
        double interval[INTERVAL_FIELDS];
        n4m_find_interval(interval, &s, &scatter, g->job->resampling->confidence_level, g->keys,
                          &g->band->workspace->arena);
        if (g->runs_are_short && (int)interval[INTERVAL_NOTE] == N4M_STATS_NO_NOTE &&
            interval[INTERVAL_LOW] < interval[INTERVAL_HIGH])
            interval[INTERVAL_NOTE] = N4M_STATS_LASTING_ERRORS;
        for (int i = 0; i < INTERVAL_FIELDS; i++)
            *field_of(g, metric, (of_differences ? OF_DIFFERENCE : OF_SCORE) + i, c->column) =
                interval[i];
        if (of_differences) *field_of(g, metric, DIFFERENCE, c->column) = s.estimate;
        if (of_differences && c->column != g->baseline)
            *field_of(g, metric, P_VALUE, c->column) = n4m_interval_p_value(&s, &scatter);
    }
    return DONE;
}

/* Swaps score mixtures of two predictions. Two with different biases scatter more than either, and
 * a mixture has another density at its median. So an unswappable metric keeps the p-value of its
 * interval. */
static n4m_outcome test_swaps(const cell *c) {
    n4m_study *g = c->study;
    bool is_needed = false;
    for (int metric = 0; metric < c->n_metrics; metric++)
        is_needed |= !has_trait(g, metric, N4M_STATS_UNSWAPPABLE);
    const int64_t allowed = g->job->resampling->n_resamples;
    const uint32_t n_units = c->sample.n_units;
    const bool exhaustive = n_units < 32 && INT64_C(1) << n_units <= allowed;
    /* A swap and its opposite give differences of one size, so half of all swaps tell all. */
    const int64_t n_swaps = exhaustive ? INT64_C(1) << (n_units - 1) : allowed;
    g->swapped.n_cells = is_needed ? 2 * n_swaps : 0;
    STEP(n4m_score_replicates(&g->swapped, exhaustive ? ALL_SWAPS : RANDOM_SWAPS, 2 * g->share,
                              g->job, &c->sample, &c->units, g->band->workspace));
    for (int metric = 0; metric < c->n_metrics; metric++)
        if (!has_trait(g, metric, N4M_STATS_UNSWAPPABLE))
            *field_of(g, metric, P_VALUE, c->column) =
                n4m_swap_p_value(*field_of(g, metric, DIFFERENCE, c->column),
                                 metric_in(&g->swapped, metric), n_swaps, exhaustive);
    return DONE;
}

/* A baseline's scores are kept first. */
static void subtract(const n4m_table *own, n4m_table *of_baseline, bool is_baseline) {
    const int64_t count = own->selection->count * own->n_cells;
    of_baseline->n_cells = own->n_cells;
    double *x = metric_in(own, 0), *base = metric_in(of_baseline, 0);
    if (is_baseline) memcpy(base, x, (size_t)count * sizeof *x);
    for (int64_t i = 0; i < count; i++) x[i] = difference_of(x[i], base[i]);
}

static n4m_outcome resample(const cell *c) {
    n4m_study *g = c->study;
    n4m_workspace *workspace = g->band->workspace;
    const uint32_t n_units = c->sample.n_units;
    *added_field(g, 0, c->column) = n_units;
    g->own.jackknifed.n_cells = n_units < JACKKNIFE_PARTS ? n_units : JACKKNIFE_PARTS;
    STEP(n4m_score_replicates(&g->own.resampled, RESAMPLES, g->share, g->job, &c->sample, &c->units,
                              workspace));
    STEP(n4m_score_replicates(&g->own.jackknifed, JACKKNIFE, 0, g->job, &c->sample, &c->units,
                              workspace));
    STEP(write_intervals(c, false));
    g->first_score = score_of(c, 0);
    if (g->baseline == N4M_STATS_NO_BASELINE) return DONE;
    subtract(&g->own.resampled, &g->of_baseline.resampled, c->column == g->baseline);
    subtract(&g->own.jackknifed, &g->of_baseline.jackknifed, c->column == g->baseline);
    STEP(write_intervals(c, true));
    return c->column == g->baseline ? DONE : test_swaps(c);
}

static n4m_outcome sum_training(const n4m_study *g, int64_t column) {
    n4m_band band = *g->band;
    band.rows.count = 0;
    band.first_column = column;
    band.width = 1;
    band.sums = g->sums;
    return n4m_sum_band(&band);
}

n4m_outcome n4m_study_column(n4m_study *g, int64_t column) {
    const n4m_table *scores = g->job->scores;
    STEP(sum_training(g, column));
    if (scores->ks)
        g->own.resampled.ks = g->own.jackknifed.ks = g->swapped.ks = &scores->ks[column];
    cell c = {.study = g, .column = column, .n_metrics = scores->selection->count};
    n4m_outcome outcome =
        n4m_sample_take(&c.sample, g->band, &g->labels, column,
                        g->baseline == N4M_STATS_NO_BASELINE ? column : g->baseline);
    if (!outcome)
        outcome =
            n4m_unit_sums_make(&c.units, &c.sample, &g->sums[0], &g->sums[1], g->band->workspace);
    if (!outcome) outcome = resample(&c);
    n4m_unit_sums_free(&c.units);
    n4m_sample_free(&c.sample);
    return outcome;
}
