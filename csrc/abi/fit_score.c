/* The scores of a fit whose simulation may have failed at some points. */
#include <float.h>

#include "../exact/float_env.h"
#include "../sums/allocate.h"
#include "result.h"

/* What the failed points of a group have, as bits. */
enum { TOO_HIGH = 1, TOO_LOW = 2, UNKNOWN = 4, INFINITE_TRUTH = 8 };

/* Stands in for a failed prediction. It has no ratio, and gives a signed score the sign that a
 * prediction of minus infinity would. */
#define STAND_IN (-DBL_MAX)

typedef struct {
    const double *observed, *predicted;
    int64_t n;
    const int32_t *groups;
    double *y, *p; /* finite copies */
    n4m_stats_result_t *result;
    unsigned char *failures; /* of each group */
} fit;

static double observed_at(const fit *f, int64_t i) { return f->observed ? f->observed[i] : 0; }

static bool has_failed(const fit *f, int64_t i) {
    return !is_finite(observed_at(f, i)) || !is_finite(f->predicted[i]);
}

static void stand_in(void *argument) {
    const fit *f = argument;
    for (int64_t i = 0; i < f->n; i++) {
        f->y[i] = is_finite(observed_at(f, i)) ? observed_at(f, i) : 0;
        f->p[i] = has_failed(f, i) ? STAND_IN : f->predicted[i];
    }
}

/* A score that is undefined with the stand-ins, as R2 is without variance, stays so. */
static double spoilt(double score, const n4m_stats_metric_t *metric, unsigned failures) {
    if (!failures || metric->traits & N4M_STATS_PERCENT_OF_ROWS) return score;
    const bool is_signed = metric->better == N4M_STATS_NEAR_ZERO;
    if (!(metric->traits & N4M_STATS_UNBOUNDED) || is_nan(score) || failures & UNKNOWN ||
        (failures & INFINITE_TRUTH && metric->traits & N4M_STATS_RELATIVE) ||
        (is_signed && failures & TOO_HIGH && failures & TOO_LOW))
        return not_a_number();
    const bool is_negative =
        is_signed ? (score < 0) == ((failures & TOO_LOW) != 0) : metric->better == N4M_STATS_HIGHER;
    return is_negative ? -infinity() : infinity();
}

static void spoil(void *argument) {
    const fit *f = argument;
    const n4m_table *table = &f->result->table;
    memset(f->failures, 0, (size_t)table->n_cells);
    for (int64_t i = 0; i < f->n; i++) {
        if (!has_failed(f, i)) continue;
        const double y = observed_at(f, i), d = f->predicted[i] - y;
        const int failure = is_nan(d) ? UNKNOWN : d > 0 ? TOO_HIGH : TOO_LOW;
        f->failures[f->groups ? f->groups[i] : 0] |=
            (unsigned char)(failure | (is_finite(y) ? 0 : INFINITE_TRUTH));
    }
    double *score = table->values + FIELD_FIRST_METRIC * table->n_cells;
    for (int m = 0; m < table->selection->count; m++)
        for (int64_t g = 0; g < table->n_cells; g++, score++)
            *score = spoilt(*score, &table->selection->request[m].metric->about, f->failures[g]);
}

static n4m_status_t score_with_failures(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                        n4m_stats_input_t input, fit *f) {
    if (!(f->y = allocate_array(f->n, 2 * sizeof *f->y))) return n4m_out_of_memory(ctx);
    f->p = f->y + f->n;
    n4m_in_default_float_env(stand_in, f);
    input.y_true = n4m_stats_doubles(f->y);
    input.y_pred = n4m_stats_doubles(f->p);
    const n4m_status_t status = n4m_stats_score(ctx, config, &input, &f->result);
    free(f->y);
    TRY(status);
    if (!(f->failures = allocate_array(f->result->table.n_cells, 1)))
        return n4m_stats_result_destroy(f->result), n4m_out_of_memory(ctx);
    n4m_in_default_float_env(spoil, f);
    free(f->failures);
    return N4M_OK;
}

n4m_status_t n4m_fit_score(n4m_context_t *ctx, const n4m_stats_config_t *config,
                           const double *observed, const double *predicted, int64_t n,
                           const int32_t *groups, int64_t n_groups, n4m_stats_result_t **out) {
    REQUIRE(out);
    static const double zero = 0;
    n4m_stats_input_t given = n4m_stats_pairs(observed, predicted, n), input;
    if (!observed) given.y_true = (n4m_stats_array_t){&zero, 0, 0, N4M_STATS_CONSTANT};
    given.groups = groups;
    given.n_groups = n_groups;
    TRY(n4m_take_input(ctx, &input, &given));
    fit f = {observed, predicted, n, groups, NULL, NULL, NULL, NULL};
    int64_t i = 0;
    while (i < n && !has_failed(&f, i)) i++;
    if (i == n) return n4m_stats_score(ctx, config, &input, out);
    TRY(score_with_failures(ctx, config, input, &f));
    *out = f.result;
    return N4M_OK;
}
