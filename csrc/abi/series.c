#include "series.h"

#include "../sums/allocate.h"
#include "accumulator.h"
#include "series_table.h"

/* Its mean, n_units and win_rate, beside what a comparison and a ranking add. */
#define MOST_FIELDS (3 + FIELDS_WITH_BASELINE + RANK_FIELDS)

/* The traits that a mean keeps: they say where its best value lies, and which values it can take.
 */
#define TRAITS_OF_A_MEAN                                                                           \
    (N4M_STATS_FOLD | N4M_STATS_ANY_SIGN | N4M_STATS_OVER_ERROR | N4M_STATS_CORRELATION |          \
     N4M_STATS_UP_TO_TWO | N4M_STATS_PERCENT_OF_ROWS | N4M_STATS_FRACTION_OF_ROWS)

typedef struct {
    n4m_context_t *ctx;
    n4m_averaging asked;
    const n4m_stats_series_t *series;
    int64_t n_series, n_columns;
    n4m_stats_result_t *each, *means; /* the scores of each series, and their means */
    int n_metrics;
    bool is_weighted;
    int32_t *units; /* of each series, or NULL */

    /* The columns of the target at hand, and its series that count, as the second scoring's rows.
     * One more row is missing, so that there always is a row. */
    int64_t width, n_rows, *column, *kept;
    int32_t *groups, *clusters;
    double *weights, *values, *marks, *losses;
} averaging;

static double of_series(const averaging *a, int field, int64_t series, int64_t column) {
    return a->each->storage[field * a->each->table.n_cells + series * a->n_columns + column];
}

static double *of_mean(const averaging *a, double *field, int64_t mean, int64_t j) {
    return field + mean * a->n_columns + a->column[j];
}

/* With weights, a last metric gives the mean weight of each series. */
static n4m_status_t score_each(averaging *a) {
    const n4m_stats_accumulator_t *sums = a->asked.accumulator;
    const int32_t with = sums ? sums->with : with_of(a->asked.input);
    a->is_weighted = with & N4M_STATS_WITH_WEIGHTS;
    n4m_stats_config_t config = n4m_config_for(a->asked.config, with);
    n4m_request *requests = allocate_array(config.count + 1, sizeof *requests);
    if (!requests) return n4m_out_of_memory(a->ctx);
    config.request = memcpy(requests, config.request, (size_t)config.count * sizeof *requests);
    if (a->is_weighted) requests[config.count++] = (n4m_request){&n4m_mean_weight, 0, ""};
    const n4m_status_t status =
        sums ? n4m_score_sums(a->ctx, &config, sums, a->asked.input, &a->each)
             : n4m_score_groups(a->ctx, &config, a->asked.input, &a->each);
    free(requests);
    if (status == N4M_OK) a->n_metrics = a->each->table.selection->count - a->is_weighted;
    return status;
}

/* A cluster is given for each row, and must hold whole series. */
static n4m_status_t find_units(averaging *a) {
    const n4m_stats_input_t *input = a->asked.input;
    const int32_t *clusters = a->asked.resampling ? a->asked.resampling->clusters : NULL;
    if (!clusters && !(a->asked.resampling && a->series->units)) return N4M_OK;
    if (!(a->units = allocate_array(a->n_series, sizeof *a->units)))
        return n4m_out_of_memory(a->ctx);
    if (!clusters)
        return memcpy(a->units, a->series->units, (size_t)a->n_series * sizeof *a->units), N4M_OK;
    for (int64_t s = 0; s < a->n_series; s++) a->units[s] = N4M_STATS_UNLABELLED;
    for (int64_t row = 0; row < input->n_rows; row++) {
        int32_t *unit = &a->units[input->groups ? input->groups[row] : 0];
        const bool is_missing = clusters[row] == N4M_STATS_UNLABELLED;
        if (is_missing || (*unit != N4M_STATS_UNLABELLED && *unit != clusters[row]))
            return n4m_refuse_value(
                a->ctx,
                (n4m_stats_error_t){
                    .row = input->first_row + row,
                    .column = -1,
                    .kind = "other",
                    .argument = "cluster",
                    .problem = is_missing ? "is missing" : "changes within a series",
                    .advice = "with " NAMED("mean_over") ", each series must lie in one cluster",
                    .metric = "",
                    .member = -1,
                    .level = -1});
        *unit = clusters[row];
    }
    return N4M_OK;
}

static bool lacks_a_score(const averaging *a, int64_t series) {
    for (int metric = 0; metric < a->n_metrics; metric++)
        for (int64_t j = 0; j < a->width; j++)
            if (is_nan(of_series(a, FIELD_FIRST_METRIC + metric, series, a->column[j])))
                return true;
    return false;
}

/* Lists the series that count for the target at hand, and adds up the counts of all. */
static void choose_series(averaging *a) {
    const bool omits = a->asked.config->nan_policy != N4M_STATS_NAN_RAISE;
    const int first_further = FIELD_FIRST_METRIC + a->each->table.selection->count;
    const int64_t step = a->means->table.n_cells;
    a->n_rows = 0;
    for (int64_t s = 0; s < a->n_series; s++) {
        const int32_t mean = a->series->means[s];
        const double n = of_series(a, FIELD_N, s, a->column[0]);
        const double n_omitted = of_series(a, FIELD_N_OMITTED, s, a->column[0]);
        if (mean < 0 || n + n_omitted == 0) continue;
        const bool is_kept = !omits || !lacks_a_score(a, s);
        for (int64_t j = 0; j < a->width; j++) {
            double *count = of_mean(a, a->means->storage, mean, j);
            count[(is_kept ? FIELD_N : FIELD_N_OMITTED) * step] += n;
            count[FIELD_N_OMITTED * step] += n_omitted;
            count[(is_kept ? FIELD_N_SERIES : FIELD_N_SERIES_OMITTED) * step]++;
            count += (FIELD_N_SERIES_OMITTED + omits) * step;
            for (int i = first_further; is_kept && i < a->each->n_fields; i++, count += step)
                *count += of_series(a, i, s, a->column[j]);
        }
        if (!is_kept) continue;
        a->groups[a->n_rows] = mean;
        a->clusters[a->n_rows] = a->units ? a->units[s] : 0;
        a->weights[a->n_rows] =
            a->is_weighted ? of_series(a, first_further - 1, s, a->column[0]) : 1;
        a->kept[a->n_rows++] = s;
    }
    a->groups[a->n_rows] = a->clusters[a->n_rows] = 0;
    a->weights[a->n_rows] = 1;
}

/* Scores the values as errors, with the marks as a reference if the metric needs one. Its k is the
 * most half wins that a series can give. */
static n4m_status_t score_values(const averaging *a, const n4m_metric *metric, int64_t baseline,
                                 n4m_stats_result_t **out) {
    static const double zero = 0;
    const n4m_request request = {metric, 0, ""};
    n4m_stats_config_t config = n4m_config_for(n4m_config_or_default(NULL), 0);
    config.request = &request;
    config.count = 1;
    config.k = 2 * (a->width - 1);
    config.nan_policy = N4M_STATS_NAN_OMIT;
    n4m_stats_input_t input = n4m_stats_pairs(NULL, a->values, a->n_rows + 1);
    input.n_columns = a->width;
    input.y_true = (n4m_stats_array_t){&zero, 0, 0, N4M_STATS_CONSTANT};
    input.y_pred.column_stride = input.n_rows * input.y_pred.row_stride;
    input.reference = input.y_pred;
    input.reference.data = metric->about.traits & N4M_STATS_NEEDS_REFERENCE ? a->marks : NULL;
    input.weights = n4m_stats_doubles(a->is_weighted ? a->weights : NULL);
    input.groups = a->groups;
    input.n_groups = a->series->n_means;
    if (!a->asked.resampling) return n4m_stats_score(a->ctx, &config, &input, out);
    n4m_stats_resampling_t resampling = *a->asked.resampling;
    resampling.baseline = baseline;
    resampling.baselines = NULL;
    resampling.clusters = a->units ? a->clusters : NULL;
    resampling.times = NULL;
    return (a->asked.ranks ? n4m_stats_rank : n4m_stats_bootstrap)(a->ctx, &config, &input,
                                                                   &resampling, out);
}

/* A score that is not finite stands as 0 with a mark: 1 for infinity, 2 for NaN and 3 for minus
 * infinity. Returns whether none has one. */
static bool copy_scores(const averaging *a, int metric) {
    bool all_finite = true;
    for (int64_t j = 0; j < a->width; j++) {
        double *value = a->values + j * (a->n_rows + 1), *mark = a->marks + j * (a->n_rows + 1);
        for (int64_t i = 0; i < a->n_rows; i++) {
            const double x = of_series(a, FIELD_FIRST_METRIC + metric, a->kept[i], a->column[j]);
            all_finite &= is_finite(x);
            value[i] = is_finite(x) ? x : 0;
            mark[i] = is_finite(x) ? 0 : is_nan(x) ? 2 : to_bits(x) & SIGN_BIT ? 3 : 1;
        }
        value[a->n_rows] = not_a_number();
        mark[a->n_rows] = 0;
    }
    return all_finite;
}

/* The squares of the marks add up to 1 or 3 times their sum just when all are 1, or all are 3. */
static double mean_with_marks(moments *m) {
    const exact marks = SUM(REFERENCE_ABS_D), squares = SUM(REFERENCE_DD);
    if (sign(m, marks) == 0) return n4m_metrics[METRIC_BIAS].evaluate(m);
    if (sign(m, minus(m, squares, marks)) == 0) return infinity();
    return sign(m, minus(m, squares, times(m, integer(m, 3), marks))) == 0 ? -infinity()
                                                                           : not_a_number();
}

static void take_in(const averaging *a, int metric, const n4m_stats_result_t *second) {
    for (int i = FIELD_FIRST_METRIC; i < second->n_fields; i++) {
        double *field = n4m_series_table_field(a->means, &second->field[i], metric,
                                               second->field[FIELD_N].place);
        const double *values = second->storage + i * second->table.n_cells;
        for (int64_t mean = 0; mean < a->series->n_means; mean++)
            for (int64_t j = 0; j < a->width; j++)
                *of_mean(a, field, mean, j) = values[mean * a->width + j];
    }
}

static double share_of_wins(moments *m) {
    return quotient(m, SUM(D), times(m, SUM(W), integer(m, m->k)));
}

/* The chance that a model beats another, drawn at random, on a series drawn by its weight. A tie is
 * half a win, and a score beats NaN. */
static n4m_status_t add_win_rates(averaging a, const n4m_stats_metric_t *about) {
    for (int64_t i = 0; i < a.n_rows; i++) {
        for (int64_t j = 0; j < a.width; j++)
            a.losses[j] =
                n4m_loss_of(of_series(&a, FIELD_FIRST_METRIC, a.kept[i], a.column[j]), about);
        for (int64_t j = 0; j < a.width; j++) {
            int64_t halves = -!is_nan(a.losses[j]); /* which its tie with itself makes up for */
            for (int64_t other = 0; other < a.width; other++)
                halves += (a.losses[j] < a.losses[other]) + (a.losses[j] <= a.losses[other]) +
                          2 * (is_nan(a.losses[other]) && !is_nan(a.losses[j]));
            a.values[j * (a.n_rows + 1) + i] = (double)halves;
        }
    }
    const n4m_stats_field_t described = {"win_rate", "win_rate", about->name, about->name, 32};
    double *field = n4m_series_table_field(a.means, &described, 0, 0);
    n4m_stats_result_t *second;
    a.asked.resampling = NULL;
    static const n4m_metric of_halves = {
        .about = {.name = "win_rate"}, .evaluate = share_of_wins, .sums = NEED(D)};
    TRY(score_values(&a, &of_halves, N4M_STATS_NO_BASELINE, &second));
    const double *rates = metric_in(&second->table, 0);
    for (int64_t mean = 0; mean < a.series->n_means; mean++)
        for (int64_t j = 0; j < a.width; j++)
            *of_mean(&a, field, mean, j) = rates[mean * a.width + j];
    n4m_stats_result_destroy(second);
    return N4M_OK;
}

static n4m_status_t average_metric(const averaging *a, int metric, int64_t baseline) {
    const n4m_request *request = &a->each->table.selection->request[metric];
    n4m_metric mean = n4m_metrics[METRIC_BIAS];
    mean.about = request->metric->about;
    mean.about.name = name_of(request);
    mean.about.traits &= TRAITS_OF_A_MEAN;
    if (!copy_scores(a, metric)) {
        mean.about.traits |= N4M_STATS_NEEDS_REFERENCE;
        mean.sums |= NEED(REFERENCE_ABS_D) | NEED(REFERENCE_DD);
        mean.evaluate = mean_with_marks;
    }
    n4m_stats_result_t *second;
    TRY(score_values(a, &mean, baseline, &second));
    take_in(a, metric, second);
    n4m_stats_result_destroy(second);
    return a->asked.ranks ? add_win_rates(*a, &mean.about) : N4M_OK;
}

static int64_t target_of(const n4m_stats_input_t *input, int64_t column) {
    return input->targets ? input->targets[column] : is_shared(input, ARRAY_TRUTH) ? 0 : column;
}

static n4m_status_t average_target(averaging *a, int64_t target) {
    const n4m_stats_resampling_t *r = a->asked.resampling;
    int64_t baseline = N4M_STATS_NO_BASELINE;
    a->width = 0;
    for (int64_t column = 0; column < a->n_columns; column++) {
        if (target_of(a->asked.input, column) != target) continue;
        if (r && column == (r->baselines ? r->baselines[target] : r->baseline)) baseline = a->width;
        a->column[a->width++] = column;
    }
    if (a->width == 0) return N4M_OK;
    choose_series(a);
    for (int metric = 0; metric < a->n_metrics; metric++) TRY(average_metric(a, metric, baseline));
    return N4M_OK;
}

static n4m_status_t average(averaging *a) {
    TRY(find_units(a));
    TRY(score_each(a));
    const int64_t rows = a->n_series + 1;
    a->means = n4m_series_table_create(a->each, a->asked.config->nan_policy != N4M_STATS_NAN_RAISE,
                                       a->series->n_means * a->n_columns,
                                       a->n_metrics * (a->asked.resampling ? MOST_FIELDS : 1));
    a->column = allocate_array(a->n_columns + rows, sizeof *a->column);
    a->groups = allocate_array(2 * rows, sizeof *a->groups);
    a->weights = allocate_array((rows + 1) * (1 + 2 * a->n_columns), sizeof *a->weights);
    if (!a->means || !a->column || !a->groups || !a->weights) return n4m_out_of_memory(a->ctx);
    a->kept = a->column + a->n_columns;
    a->clusters = a->groups + rows;
    a->values = a->weights + rows;
    a->marks = a->values + rows * a->n_columns;
    a->losses = a->marks + rows * a->n_columns;
    int64_t n_targets = 0;
    for (int64_t column = 0; column < a->n_columns; column++)
        if (target_of(a->asked.input, column) >= n_targets)
            n_targets = target_of(a->asked.input, column) + 1;
    for (int64_t target = 0; target < n_targets; target++) TRY(average_target(a, target));
    return N4M_OK;
}

n4m_status_t n4m_average_series(n4m_context_t *ctx, n4m_averaging asked, n4m_stats_result_t **out) {
    averaging a = {.ctx = ctx,
                   .asked = asked,
                   .series = asked.input->series,
                   .n_series = groups_in(asked.input),
                   .n_columns = asked.input->n_columns};
    const n4m_status_t status = average(&a);
    free(a.units);
    free(a.column);
    free(a.groups);
    free(a.weights);
    n4m_stats_result_destroy(a.each);
    if (status == N4M_OK)
        *out = a.means;
    else
        n4m_stats_result_destroy(a.means);
    return status;
}
