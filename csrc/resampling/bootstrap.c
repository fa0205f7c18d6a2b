#include "bootstrap.h"

#include "../sums/allocate.h"
#include "columns.h"
#include "p_values.h"
#include "run_length.h"

/* For the progress alone: a replicate costs as much as so many rows more. */
#define ROWS_OF_OVERHEAD 512

/* Columns share their draws while their rows and resamples have no more sums than this, which keeps
 * the memory that it costs near 100 MB. */
#define SHARED_SUMS (1 << 21)

/* Columns that are compared or ranked, and so have the same rows and units; or a lone one. */
typedef struct {
    int64_t *column; /* any baseline first */
    int64_t count;
} family;

static double *rank_field(const n4m_study *g, int field, int64_t column) {
    return field_of(g, g->job->scores->selection->count, field, column);
}

static double *block_field(const n4m_study *g, int64_t column) {
    return rank_field(g, g->job->ranks ? RANK_FIELDS : 0, column);
}

/* What a cell without rows keeps. */
static void clear_fields(const n4m_study *g, int64_t column) {
    const n4m_added_fields added = added_by(g->job);
    const int n_metrics = g->job->scores->selection->count;
    *added_field(g, 0, column) = 0;
    for (int field = 1; field < added_count(added, n_metrics); field++)
        *added_field(g, field, column) = not_a_number();
    for (int metric = 0; metric < n_metrics; metric++) {
        for (int interval = OF_SCORE; interval + INTERVAL_FIELDS <= added.per_metric;
             interval += OF_DIFFERENCE) {
            *field_of(g, metric, interval + INTERVAL_UNDEFINED, column) = 0;
            *field_of(g, metric, interval + INTERVAL_NOTE, column) = N4M_STATS_NO_NOTE;
        }
    }
    if (added.has_ranks) *rank_field(g, COULD_BE_BEST, column) = 0;
    if (added.has_block) *block_field(g, column) = 0;
}

/* The longest run that any of them wants. Without a baseline, each is set against the best. */
static n4m_outcome choose_block(n4m_study *g, family f) {
    int64_t wanted = 1, longest = 1, first = f.column[0];
    const double *scores = metric_in(g->job->scores, 0) + g->band->first_cell;
    for (int64_t j = 1; j < f.count && g->job->ranks; j++)
        if (is_nan(scores[first]) || n4m_loss_of(scores[f.column[j]], about_metric(g, 0)) <
                                         n4m_loss_of(scores[first], about_metric(g, 0)))
            first = f.column[j];
    g->labels.block = 1;
    for (int64_t j = 0; j < f.count; j++) {
        n4m_sample times;
        const n4m_outcome outcome =
            n4m_sample_take(&times, g->band, &g->labels, f.column[j], first);
        const int64_t length = outcome ? 0 : n4m_wanted_run_length(&times);
        longest = longest_run(times.n_units);
        n4m_sample_free(&times);
        if (!length) return outcome ? outcome : NO_MEMORY;
        wanted = length > wanted ? length : wanted;
    }
    g->labels.block = wanted < longest ? wanted : longest;
    g->runs_are_short = wanted > longest + longest / 2 + 2;
    return DONE;
}

static const double *as_losses(double *losses, const double *scores, int64_t n,
                               const n4m_stats_metric_t *about) {
    for (int64_t i = 0; i < n; i++) losses[i] = n4m_loss_of(scores[i], about);
    return losses;
}

/* How many columns share their draws, from the one at `first` on. */
static int count_from(const n4m_study *g, family f, int64_t first) {
    const int64_t left = f.column[first] == g->baseline ? 1 : f.count - first;
    return left < g->at_once ? (int)left : g->at_once;
}

/* `room` is for the losses of each column's replicates. */
static n4m_outcome rank_within(n4m_study *g, family f, n4m_model *models, double *room) {
    const n4m_stats_metric_t *about = about_metric(g, 0);
    int64_t count = 0;
    for (int64_t j = 0; j < f.count; j++) {
        if (j % g->at_once == 0) STEP(n4m_study_columns(g, f.column + j, count_from(g, f, j)));
        n4m_statistic s = g->first_score[j % g->at_once];
        if (is_nan(s.estimate)) continue;
        double *note = field_of(g, 0, OF_SCORE + INTERVAL_NOTE, f.column[j]);
        if (s.is_extreme && (int)*note == N4M_STATS_AT_BOUND) *note = N4M_STATS_NONE_RULED_OUT;
        if (count > 0 && s.n_parts != models->score.n_parts)
            return FAULTY_INPUT; /* it has changed */
        s.estimate = n4m_loss_of(s.estimate, about);
        s.resampled = as_losses(room, s.resampled, s.n_resamples, about);
        s.jackknifed = as_losses(room + s.n_resamples, s.jackknifed, s.n_parts, about);
        room += s.n_resamples + s.n_parts;
        models[count++] = (n4m_model){.column = f.column[j], .score = s};
    }
    if (count > 0) STEP(n4m_rank_models(models, count, g->keys, g->job, g->band));
    for (int64_t j = 0; j < count; j++)
        for (int field = 0; field < RANK_FIELDS; field++)
            *rank_field(g, field, models[j].column) = models[j].verdict[field];
    return DONE;
}

static n4m_outcome rank(n4m_study *g, family f) {
    n4m_model *models = allocate_array(f.count, sizeof *models);
    double *room =
        allocate_array(f.count * (g->job->resampling->n_resamples + JACKKNIFE_PARTS), sizeof *room);
    const n4m_outcome outcome = models && room ? rank_within(g, f, models, room) : NO_MEMORY;
    free(models);
    free(room);
    return outcome;
}

static n4m_outcome study_family(n4m_study *g, family f) {
    const n4m_stats_resampling_t *resampling = g->job->resampling;
    const n4m_table *scores = g->job->scores;
    for (int64_t j = 0; j < f.count; j++) clear_fields(g, f.column[j]);
    if (f.count == 0 ||
        scores->values[FIELD_N * scores->n_cells + g->band->first_cell + f.column[0]] == 0)
        return DONE;
    if (draws_times(resampling)) {
        if (!resampling->block) STEP(choose_block(g, f));
        for (int64_t j = 0; j < f.count; j++)
            *block_field(g, f.column[j]) = (double)g->labels.block;
    }
    if (g->job->ranks) return rank(g, f);
    for (int64_t j = 0; j < f.count; j += count_from(g, f, j))
        STEP(n4m_study_columns(g, f.column + j, count_from(g, f, j)));
    for (int metric = 0; metric < scores->selection->count && compares(resampling); metric++)
        if (!n4m_correct_holm(field_of(g, metric, P_VALUE, 0), f.column, f.count)) return NO_MEMORY;
    return DONE;
}

/* `columns` is room for all of them. */
static n4m_outcome study_families(n4m_study *g, int64_t *columns) {
    const n4m_stats_input_t *input = g->band->source->input;
    const n4m_stats_resampling_t *resampling = g->job->resampling;
    if (!g->job->ranks && !compares(resampling)) {
        for (int64_t column = 0; column < input->n_columns; column++)
            STEP(study_family(g, (family){&column, 1}));
        return DONE;
    }
    const int32_t *targets = g->job->ranks || resampling->baselines ? input->targets : NULL;
    for (int64_t target = 0; target < (targets ? input->n_targets : 1); target++) {
        family f = {columns, 0};
        if (resampling->baselines) g->baseline = resampling->baselines[target];
        if (g->baseline != N4M_STATS_NO_BASELINE) f.column[f.count++] = g->baseline;
        for (int64_t column = 0; column < input->n_columns; column++)
            if (column != g->baseline && (!targets || targets[column] == target))
                f.column[f.count++] = column;
        STEP(study_family(g, f));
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

static int columns_at_once(const n4m_job *job, const n4m_band *band) {
    const int64_t each =
        (band->rows.count + job->resampling->n_resamples) * job->scores->selection->plan.count;
    int64_t count = job->ranks || compares(job->resampling) ? band->source->input->n_columns : 1;
    if (count > 1 + SHARED_SUMS / each) count = 1 + SHARED_SUMS / each;
    return count < MOST_SAMPLES ? (int)count : MOST_SAMPLES;
}

static n4m_table next_table(const n4m_selection *selection, double **room, int64_t n_cells) {
    const n4m_table table = {selection, *room, n_cells, NULL, 1};
    *room += field_count(selection) * n_cells;
    return table;
}

/* A group's first band stands for all its columns, since they meet in their families. */
n4m_outcome n4m_bootstrap_band(void *state, const n4m_band *band) {
    if (band->first_column > 0) return DONE;
    const n4m_job *job = state;
    const n4m_selection *selection = job->scores->selection;
    const int64_t count = job->resampling->n_resamples;
    const int at_once = columns_at_once(job, band);
    const int64_t n_cells =
        at_once * (count + JACKKNIFE_PARTS) +
        (compares(job->resampling) ? (1 + 2 * at_once) * count + JACKKNIFE_PARTS : 0);
    const int64_t for_pivots = (int64_t)at_once * selection->count * (count + 1);
    double *storage =
        allocate_array(for_pivots + field_count(selection) * n_cells, sizeof *storage);
    int64_t *columns = allocate_array(band->source->input->n_columns, sizeof *columns);
    n4m_study g = {.job = job,
                   .band = band,
                   .baseline = job->resampling->baseline,
                   .at_once = at_once,
                   .share = share_of_a_column(job, band),
                   .sums = n4m_sums_create(&selection->plan, 2),
                   .keys = allocate_array(count, sizeof *g.keys)};
    n4m_outcome outcome = NO_MEMORY;
    if (storage && columns && g.sums && g.keys &&
        n4m_label_rows(&g.labels, job->resampling, band)) {
        double *room = storage + for_pivots;
        g.pivots = (n4m_pivots){storage + at_once * selection->count, storage};
        g.own.resampled = next_table(selection, &room, at_once * count);
        g.own.jackknifed = next_table(selection, &room, at_once * JACKKNIFE_PARTS);
        if (compares(job->resampling)) {
            g.of_baseline.resampled = next_table(selection, &room, count);
            g.of_baseline.jackknifed = next_table(selection, &room, JACKKNIFE_PARTS);
            g.swapped = next_table(selection, &room, at_once * 2 * count);
        }
        outcome = study_families(&g, columns);
    }
    free(storage);
    free(columns);
    free(g.labels.of_place);
    free(g.sums);
    free(g.keys);
    return outcome;
}
