#include "columns.h"

#include "p_values.h"

/* One metric of one column, while that is resampled. */
typedef struct {
    n4m_study *study;
    const n4m_strip *strip;
    const n4m_sample *sample;
    int64_t column;
    int metric;
    int64_t place; /* among the statistics in the tables: metric after metric, strip after strip */
    int64_t n_parts;
} cell;

static int64_t count_cells(const n4m_study *g, const n4m_unit_sums *units) {
    return (int64_t)g->job->scores->selection->count * units->n_strips;
}

static cell cell_at(n4m_study *g, const n4m_unit_sums *units, int64_t place) {
    const n4m_strip *strip = &units->strip[place % units->n_strips];
    return (cell){g,
                  strip,
                  strip->sample,
                  strip->sample->column[0],
                  (int)(place / units->n_strips),
                  place,
                  g->own.jackknifed.n_cells / units->n_strips};
}

static double estimate_of(const n4m_study *g, int metric, int64_t column) {
    return metric_in(g->job->scores, metric)[g->band->first_cell + column];
}

static bool has_trait(const n4m_study *g, int metric, int32_t trait) {
    return about_metric(g, metric)->traits & trait;
}

static double effective_units(const cell *c, int side) {
    return (has_trait(c->study, c->metric, N4M_STATS_OF_RATIOS) ? c->strip->with_ratio
                                                                : c->strip->effective)[side];
}

static double *field_in(const cell *c, int field) {
    return field_of(c->study, c->metric, field, c->column);
}

/* The jackknife's standard error fails for a quantile or a maximum, and is noisy from random parts.
 */
static n4m_statistic score_of(const cell *c) {
    const n4m_study *g = c->study;
    const int64_t n_resamples = g->job->resampling->n_resamples;
    const bool is_trusted = c->sample->n_units <= JACKKNIFE_PARTS &&
                            !has_trait(g, c->metric, N4M_STATS_IN_MEMORY | N4M_STATS_EXTREME);
    n4m_statistic s = {.estimate = estimate_of(g, c->metric, c->column),
                       .resampled = metric_in(&g->own.resampled, 0) + c->place * n_resamples,
                       .pivots = g->pivots.squares + c->place * n_resamples,
                       .jackknifed = metric_in(&g->own.jackknifed, 0) + c->place * c->n_parts,
                       .n_resamples = n_resamples,
                       .n_parts = c->n_parts,
                       .jackknife_error = is_trusted ? g->pivots.errors[c->place] : not_a_number(),
                       .effective_units = effective_units(c, 0),
                       .is_distance = has_trait(g, c->metric, N4M_STATS_DISTANCE),
                       .is_extreme = has_trait(g, c->metric, N4M_STATS_EXTREME)};
    n4m_set_range(&s, about_metric(g, c->metric));
    s.rows_alike = c->sample->errors_alike[0] && !s.is_share;
    return s;
}

/* Once the column's replicates have become differences. */
static n4m_statistic difference_from_baseline(const cell *c) {
    n4m_statistic s = score_of(c);
    const double of_baseline = effective_units(c, c->sample->sides - 1);
    s.is_difference = true;
    s.estimate = difference_of(s.estimate, estimate_of(c->study, c->metric, c->study->baseline));
    s.rows_alike = c->sample->sides_alike || (s.rows_alike && c->sample->errors_alike[1]);
    s.most -= s.least;
    s.least = -s.most;
    if (of_baseline < s.effective_units) s.effective_units = of_baseline;
    return s;
}

static void write_interval(const cell *c, bool of_difference) {
    n4m_study *g = c->study;
    const n4m_statistic s = of_difference ? difference_from_baseline(c) : score_of(c);
    const n4m_scatter scatter = n4m_scatter_of(&s, g->keys, g->band);
    double interval[INTERVAL_FIELDS];
    n4m_find_interval(interval, &s, &scatter, g->job->resampling->confidence_level, g->keys,
                      &g->band->workspace->arena);
    if (g->runs_are_short && (int)interval[INTERVAL_NOTE] == N4M_STATS_NO_NOTE &&
        interval[INTERVAL_LOW] < interval[INTERVAL_HIGH])
        interval[INTERVAL_NOTE] = N4M_STATS_LASTING_ERRORS;
    for (int i = 0; i < INTERVAL_FIELDS; i++)
        *field_in(c, (of_difference ? OF_DIFFERENCE : OF_SCORE) + i) = interval[i];
    if (c->metric == 0) g->first_score[c->place] = s;
    if (of_difference) *field_in(c, DIFFERENCE) = s.estimate;
    if (of_difference && c->column != g->baseline)
        *field_in(c, P_VALUE) = n4m_interval_p_value(&s, &scatter);
}

static n4m_outcome write_intervals(n4m_study *g, const n4m_unit_sums *units, bool of_differences) {
    const n4m_table *jackknifed = &g->own.jackknifed;
    STEP(n4m_find_pivots(g->pivots, metric_in(jackknifed, 0), count_cells(g, units),
                         jackknifed->n_cells / units->n_strips, g->job, g->band));
    for (int64_t place = 0; place < count_cells(g, units); place++) {
        const cell c = cell_at(g, units, place);
        write_interval(&c, of_differences);
    }
    return DONE;
}

/* Swaps score mixtures of two predictions. Two with different biases scatter more than either, and
 * a mixture has another density at its median. So an unswappable metric keeps the p-value of its
 * interval. */
static n4m_outcome test_swaps(n4m_study *g, const n4m_unit_sums *units) {
    bool is_needed = false;
    for (int metric = 0; metric < g->job->scores->selection->count; metric++)
        is_needed |= !has_trait(g, metric, N4M_STATS_UNSWAPPABLE);
    const int64_t allowed = g->job->resampling->n_resamples;
    const uint32_t n_units = units->strip->sample->n_units;
    const bool exhaustive = n_units < 32 && INT64_C(1) << n_units <= allowed;
    /* A swap and its opposite give differences of one size, so half of all swaps tell all. */
    const int64_t n_swaps = exhaustive ? INT64_C(1) << (n_units - 1) : allowed;
    g->swapped.n_cells = is_needed ? 2 * n_swaps * units->n_strips : 0;
    STEP(n4m_score_replicates(&g->swapped, exhaustive ? ALL_SWAPS : RANDOM_SWAPS,
                              2 * g->share * units->n_strips, g->job, units, g->band->workspace));
    for (int64_t place = 0; place < count_cells(g, units); place++) {
        const cell c = cell_at(g, units, place);
        if (!has_trait(g, c.metric, N4M_STATS_UNSWAPPABLE))
            *field_in(&c, P_VALUE) = n4m_swap_p_value(
                *field_in(&c, DIFFERENCE), metric_in(&g->swapped, 0) + place * 2 * n_swaps, n_swaps,
                exhaustive);
    }
    return DONE;
}

/* A baseline's scores are kept first. */
static void subtract(const n4m_table *own, int n_strips, n4m_table *of_baseline, bool is_baseline) {
    const int64_t n = of_baseline->n_cells = own->n_cells / n_strips;
    for (int place = 0; place < own->selection->count * n_strips; place++) {
        double *x = metric_in(own, 0) + place * n, *base = metric_in(of_baseline, place / n_strips);
        if (is_baseline) memcpy(base, x, (size_t)n * sizeof *x);
        for (int64_t i = 0; i < n; i++) x[i] = difference_of(x[i], base[i]);
    }
}

static n4m_outcome resample(n4m_study *g, const n4m_unit_sums *units) {
    n4m_workspace *workspace = g->band->workspace;
    const n4m_sample *first = units->strip->sample;
    const int count = units->n_strips;
    g->own.resampled.n_cells = count * g->job->resampling->n_resamples;
    g->own.jackknifed.n_cells =
        count * (first->n_units < JACKKNIFE_PARTS ? (int)first->n_units : JACKKNIFE_PARTS);
    STEP(n4m_score_replicates(&g->own.resampled, RESAMPLES, count * g->share, g->job, units,
                              workspace));
    STEP(n4m_score_replicates(&g->own.jackknifed, JACKKNIFE, 0, g->job, units, workspace));
    STEP(write_intervals(g, units, false));
    if (g->baseline == N4M_STATS_NO_BASELINE) return DONE;
    const bool is_baseline = first->column[0] == g->baseline;
    subtract(&g->own.resampled, count, &g->of_baseline.resampled, is_baseline);
    subtract(&g->own.jackknifed, count, &g->of_baseline.jackknifed, is_baseline);
    STEP(write_intervals(g, units, true));
    return is_baseline ? DONE : test_swaps(g, units);
}

static n4m_outcome sum_training(const n4m_study *g, int64_t column) {
    n4m_band band = *g->band;
    band.rows.count = 0;
    band.first_column = column;
    band.width = 1;
    band.sums = g->sums;
    return n4m_sum_band(&band);
}

n4m_outcome n4m_study_columns(n4m_study *g, const int64_t *columns, int count) {
    STEP(sum_training(g, *columns));
    n4m_sample samples[MOST_SAMPLES];
    n4m_unit_sums units = {0};
    n4m_outcome outcome = DONE;
    int taken = 0;
    for (; taken < count && !outcome; taken++) {
        const int64_t column = columns[taken];
        outcome = n4m_sample_take(&samples[taken], g->band, &g->labels, column,
                                  g->baseline == N4M_STATS_NO_BASELINE ? column : g->baseline);
        if (!outcome && samples[taken].n_units != samples->n_units)
            outcome = FAULTY_INPUT; /* it has changed */
        *added_field(g, 0, column) = samples->n_units;
    }
    if (!outcome)
        outcome = n4m_unit_sums_make(&units, samples, count, &g->sums[0], &g->sums[1],
                                     g->band->workspace);
    if (!outcome) outcome = resample(g, &units);
    n4m_unit_sums_free(&units);
    while (taken > 0) n4m_sample_free(&samples[--taken]);
    return outcome;
}
