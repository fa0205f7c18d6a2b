#include "bootstrap.h"

#include "../sums/allocate.h"

/* For the progress alone: a replicate costs as much as so many rows more. */
#define ROWS_OF_OVERHEAD 512

typedef struct {
    n4m_table resampled, jackknifed;
} replicates;

/* The columns of one group, which are worked on one after another. */
typedef struct {
    const n4m_job *job;
    const n4m_band *band;
    int64_t baseline; /* of the columns at hand */
    double share;     /* of the whole job, for one column's resamples */
    n4m_sums *sums;   /* those of y_train, and a scratch */
    uint64_t *keys;
    replicates own, of_baseline;
    n4m_table swapped;
} group;

static double *metric_in(const n4m_table *table, int metric) {
    return table->values + (FIELD_FIRST_METRIC + metric) * table->n_cells;
}

/* Field 0 is n_units. */
static double *added_field(const group *g, int field, int64_t column) {
    const n4m_table *scores = g->job->scores;
    return scores->values + (field_count(scores->selection) + field) * scores->n_cells +
           g->band->first_cell + column;
}

static double *field_of(const group *g, int metric, int field, int64_t column) {
    return added_field(g, 1 + metric * fields_per_metric(g->job->resampling) + field, column);
}

static double estimate_of(const group *g, int metric, int64_t column) {
    return metric_in(g->job->scores, metric)[g->band->first_cell + column];
}

static void write_interval(const group *g, int metric, int field, int64_t column,
                           const n4m_statistic *statistic) {
    double interval[INTERVAL_FIELDS];
    n4m_find_interval(interval, statistic, g->job->resampling->confidence_level, g->keys,
                      g->band->source->kernel, g->band->workspace);
    for (int i = 0; i < INTERVAL_FIELDS; i++) *field_of(g, metric, field + i, column) = interval[i];
}

static void subtract(const n4m_table *table, const n4m_table *baseline, int metric) {
    double *x = metric_in(table, metric);
    const double *base = metric_in(baseline, metric);
    for (int64_t i = 0; i < table->n_cells; i++) x[i] = difference_of(x[i], base[i]);
}

static void copy(n4m_table *to, const n4m_table *from) {
    to->n_cells = from->n_cells;
    memcpy(metric_in(to, 0), metric_in(from, 0),
           (size_t)(from->selection->count * from->n_cells) * sizeof *from->values);
}

static bool has_trait(const group *g, int metric, int32_t trait) {
    return g->job->scores->selection->request[metric].metric->about.traits & trait;
}

static n4m_statistic score_of(const group *g, int metric, int64_t column,
                              const n4m_sample *sample) {
    const double whole = has_trait(g, metric, N4M_STATS_PERCENT_OF_ROWS)
                             ? 100
                             : has_trait(g, metric, N4M_STATS_FRACTION_OF_ROWS);
    return (n4m_statistic){.estimate = estimate_of(g, metric, column),
                           .resampled = metric_in(&g->own.resampled, metric),
                           .jackknifed = metric_in(&g->own.jackknifed, metric),
                           .n_resamples = g->own.resampled.n_cells,
                           .n_parts = g->own.jackknifed.n_cells,
                           .effective_units = has_trait(g, metric, N4M_STATS_OF_RATIOS)
                                                  ? sample->with_ratio[0]
                                                  : sample->effective_units,
                           .extreme = has_trait(g, metric, N4M_STATS_EXTREME),
                           .rows_alike = sample->errors_alike[0] && whole == 0,
                           .most = whole};
}

/* The column's replicates become differences too. */
static void subtract_baseline(n4m_statistic *s, const group *g, int metric,
                              const n4m_sample *sample) {
    subtract(&g->own.resampled, &g->of_baseline.resampled, metric);
    subtract(&g->own.jackknifed, &g->of_baseline.jackknifed, metric);
    s->estimate = difference_of(s->estimate, estimate_of(g, metric, g->baseline));
    s->rows_alike = sample->sides_alike || (s->rows_alike && sample->errors_alike[1]);
    s->least = -s->most;
    if (has_trait(g, metric, N4M_STATS_OF_RATIOS) && sample->with_ratio[1] < s->effective_units)
        s->effective_units = sample->with_ratio[1];
}

static void write_intervals(group *g, int64_t column, const n4m_sample *sample) {
    const int64_t baseline = g->baseline;
    if (column == baseline) {
        copy(&g->of_baseline.resampled, &g->own.resampled);
        copy(&g->of_baseline.jackknifed, &g->own.jackknifed);
    }
    for (int metric = 0; metric < g->job->scores->selection->count; metric++) {
        n4m_statistic statistic = score_of(g, metric, column, sample);
        write_interval(g, metric, OF_SCORE, column, &statistic);
        if (baseline == N4M_STATS_NO_BASELINE) continue;
        subtract_baseline(&statistic, g, metric, sample);
        *field_of(g, metric, DIFFERENCE, column) = statistic.estimate;
        write_interval(g, metric, OF_DIFFERENCE, column, &statistic);
        if (column != baseline && has_trait(g, metric, N4M_STATS_UNSWAPPABLE))
            *field_of(g, metric, P_VALUE, column) =
                n4m_interval_p_value(&statistic, g->keys, &g->band->workspace->arena);
    }
}

/* Swaps score mixtures of two predictions. Two with different biases scatter more than either, and
 * a mixture has another density at its median. So the p-value of an unswappable metric came from
 * the interval. That is too small where all swaps are tried, so there the swaps may raise it. */
static n4m_outcome test_swaps(group *g, int64_t column, const n4m_sample *sample,
                              const n4m_unit_sums *units) {
    const int64_t allowed = g->job->resampling->n_resamples;
    const bool exhaustive = sample->n_units < 32 && INT64_C(1) << sample->n_units <= allowed;
    /* A swap and its opposite give differences of one size, so half of all swaps tell all. */
    const int64_t n_swaps = exhaustive ? INT64_C(1) << (sample->n_units - 1) : allowed;
    g->swapped.n_cells = 2 * n_swaps;
    STEP(n4m_score_replicates(&g->swapped, exhaustive ? ALL_SWAPS : RANDOM_SWAPS, 2 * g->share,
                              g->job, sample, units, g->band->workspace));
    for (int metric = 0; metric < g->job->scores->selection->count; metric++) {
        double *p = field_of(g, metric, P_VALUE, column);
        const double of_swaps =
            n4m_swap_p_value(*field_of(g, metric, DIFFERENCE, column),
                             metric_in(&g->swapped, metric), n_swaps, exhaustive);
        if (!has_trait(g, metric, N4M_STATS_UNSWAPPABLE) || (exhaustive && of_swaps > *p))
            *p = of_swaps;
    }
    return DONE;
}

static n4m_outcome resample(group *g, int64_t column, const n4m_sample *sample,
                            const n4m_unit_sums *units) {
    n4m_workspace *workspace = g->band->workspace;
    *added_field(g, 0, column) = sample->n_units;
    g->own.jackknifed.n_cells =
        sample->n_units < JACKKNIFE_PARTS ? sample->n_units : JACKKNIFE_PARTS;
    STEP(n4m_score_replicates(&g->own.resampled, RESAMPLES, g->share, g->job, sample, units,
                              workspace));
    STEP(n4m_score_replicates(&g->own.jackknifed, JACKKNIFE, 0, g->job, sample, units, workspace));
    write_intervals(g, column, sample);
    return sample->sides == 2 ? test_swaps(g, column, sample, units) : DONE;
}

static n4m_outcome sum_training(const group *g, int64_t column) {
    n4m_band band = *g->band;
    band.rows.count = 0;
    band.first_column = column;
    band.width = 1;
    band.sums = g->sums;
    return n4m_sum_band(&band);
}

/* What a cell without rows keeps. */
static void clear_fields(const group *g, int64_t column) {
    const n4m_stats_resampling_t *resampling = g->job->resampling;
    *added_field(g, 0, column) = 0;
    for (int metric = 0; metric < g->job->scores->selection->count; metric++) {
        const int n_fields = fields_per_metric(resampling);
        for (int field = 0; field < n_fields; field++)
            *field_of(g, metric, field, column) = not_a_number();
        for (int interval = OF_SCORE; interval + INTERVAL_FIELDS <= n_fields;
             interval += OF_DIFFERENCE) {
            *field_of(g, metric, interval + INTERVAL_UNDEFINED, column) = 0;
            *field_of(g, metric, interval + INTERVAL_NOTE, column) = N4M_STATS_NO_NOTE;
        }
    }
}

static n4m_outcome study_column(group *g, int64_t column) {
    const int64_t baseline = g->baseline, columns[] = {column, baseline};
    const int sides = baseline == N4M_STATS_NO_BASELINE || baseline == column ? 1 : 2;
    const n4m_table *scores = g->job->scores;
    clear_fields(g, column);
    if (scores->values[FIELD_N * scores->n_cells + g->band->first_cell + column] == 0) return DONE;
    STEP(sum_training(g, column));
    if (scores->ks)
        g->own.resampled.ks = g->own.jackknifed.ks = g->swapped.ks = &scores->ks[column];
    n4m_sample sample;
    n4m_outcome outcome = n4m_sample_take(&sample, g->job, g->band, columns, sides);
    if (!outcome) {
        n4m_unit_sums units;
        outcome = n4m_unit_sums_make(&units, &sample, &g->sums[0], &g->sums[1], g->band->workspace);
        if (!outcome) outcome = resample(g, column, &sample, &units);
        n4m_unit_sums_free(&units);
    }
    n4m_sample_free(&sample);
    return outcome;
}

/* Those of one target, or without `targets` all. Their baseline comes first. */
static n4m_outcome study_columns(group *g, const int32_t *targets, int64_t target) {
    const int64_t n_columns = g->band->source->input->n_columns;
    if (g->baseline != N4M_STATS_NO_BASELINE) STEP(study_column(g, g->baseline));
    for (int64_t column = 0; column < n_columns; column++)
        if (column != g->baseline && (!targets || targets[column] == target))
            STEP(study_column(g, column));
    if (g->baseline == N4M_STATS_NO_BASELINE) return DONE;
    for (int metric = 0; metric < g->job->scores->selection->count; metric++)
        if (!n4m_correct_holm(field_of(g, metric, P_VALUE, 0), n_columns, targets, target))
            return NO_MEMORY;
    return DONE;
}

static n4m_outcome study_targets(group *g) {
    const n4m_stats_input_t *input = g->band->source->input;
    const int64_t *baselines = g->job->resampling->baselines;
    if (!baselines) return study_columns(g, NULL, 0);
    for (int64_t target = 0; target < input->n_targets; target++) {
        g->baseline = baselines[target];
        STEP(study_columns(g, input->targets, target));
    }
    return DONE;
}

static double share_of_a_column(const n4m_job *job, const n4m_band *band) {
    const n4m_stats_input_t *input = band->source->input;
    const int64_t n_groups = job->scores->n_cells / input->n_columns;
    const int64_t n_baselines = job->resampling->baselines ? input->n_targets : 1;
    const int64_t passes =
        compares(job->resampling) ? 3 * input->n_columns - 2 * n_baselines : input->n_columns;
    return (double)(band->rows.count + ROWS_OF_OVERHEAD) /
           (double)(input->n_rows + ROWS_OF_OVERHEAD * n_groups) / (double)passes;
}

static n4m_table next_table(const n4m_selection *selection, double **room, int64_t n_cells) {
    const n4m_table table = {selection, *room, n_cells, NULL, 1};
    *room += field_count(selection) * n_cells;
    return table;
}

/* A group's first band stands for all its columns, since they meet in Holm's correction. */
n4m_outcome n4m_bootstrap_band(void *state, const n4m_band *band) {
    if (band->first_column > 0) return DONE;
    const n4m_job *job = state;
    const n4m_selection *selection = job->scores->selection;
    const int64_t count = job->resampling->n_resamples;
    const int64_t n_cells =
        compares(job->resampling) ? 4 * count + 2 * JACKKNIFE_PARTS : count + JACKKNIFE_PARTS;
    double *storage = allocate_array(field_count(selection) * n_cells, sizeof *storage);
    group g = {.job = job,
               .band = band,
               .baseline = job->resampling->baseline,
               .share = share_of_a_column(job, band),
               .sums = n4m_sums_create(&selection->plan, 2),
               .keys = allocate_array(count, sizeof *g.keys)};
    n4m_outcome outcome = NO_MEMORY;
    if (storage && g.sums && g.keys) {
        double *room = storage;
        g.own.resampled = next_table(selection, &room, count);
        g.own.jackknifed = next_table(selection, &room, JACKKNIFE_PARTS);
        if (compares(job->resampling)) {
            g.of_baseline.resampled = next_table(selection, &room, count);
            g.of_baseline.jackknifed = next_table(selection, &room, JACKKNIFE_PARTS);
            g.swapped = next_table(selection, &room, 2 * count);
        }
        outcome = study_targets(&g);
    }
    free(storage);
    free(g.sums);
    free(g.keys);
    return outcome;
}
