/* Which of the metrics that were asked for a call allows. */
#include <stdlib.h>

#include "config.h"

#define WITH(name) N4M_STATS_WITH_##name

/* Here k counts as one more thing that a call comes with. */
#define WITH_K (2 * WITH_ROWS_TO_COME)
#define LATER WITH_ROWS_TO_COME

/* Traits that follow from the others. */
#define OF_POINTS (INT64_C(1) << 32)
#define NEEDS_TRUTH (INT64_C(1) << 33)
#define NEEDS_BOUNDS (INT64_C(1) << 34) /* it scores an interval, but names no level */
#define OF_INTERVALS (INT64_C(1) << 35) /* it does name one */

/* Such as the mean weight, which the library asks of itself. */
static bool reads_no_value(const n4m_metric *metric) { return !metric->sums && !metric->order; }

static int64_t traits_of(const n4m_request *request) {
    if (reads_no_value(request->metric)) return 0;
    const int32_t traits = request->metric->about.traits;
    const int32_t of_more = N4M_STATS_OF_MEMBERS | N4M_STATS_NEEDS_UPPER | N4M_STATS_TAKES_LEVELS;
    const int64_t interval = traits & N4M_STATS_TAKES_LEVELS ? OF_INTERVALS : NEEDS_BOUNDS;
    return traits | (traits & of_more ? 0 : OF_POINTS) |
           (traits & N4M_STATS_OF_LOSSES ? 0 : NEEDS_TRUTH) |
           (traits & N4M_STATS_NEEDS_UPPER ? interval : 0);
}

/* A metric with this trait is ruled out when the call comes with any of those, or with none. */
typedef struct {
    int64_t trait;
    int32_t with;
    bool if_present;
    const char *kind, *argument, *why;
} obstacle;

static const char needs_bounds[] =
    "scores an interval, and needs its bounds; give bounds or quantiles, or use " NAMED(
        "score_interval");

static const obstacle obstacles[] = {
    {N4M_STATS_IN_MEMORY, WITH(STREAMING), true, "cannot_stream", "metrics",
     "cannot stream, as it needs all rows at once; score them in memory, or leave it out"},
    {N4M_STATS_UNWEIGHTED, WITH(WEIGHTS), true, "no_weighted_form", "weights",
     "has no weighted form; leave out the weights or the metric"},
    {NEEDS_TRUTH, WITH(NO_TRUTH), true, "needs_argument", "y_true",
     "needs " NAMED("y_true") "; without it the values are losses, whose only metric is mean"},
    {N4M_STATS_OF_LOSSES, WITH(NO_TRUTH) | LATER, false, "wrong_prediction", "y_true",
     "is that of a loss of your own, and takes no " NAMED(
         "y_true") "; for the mean error use bias"},
    {N4M_STATS_NEEDS_K, WITH_K, false, "needs_argument", "k",
     "needs k, the number of fitted parameters"},
    {N4M_STATS_NEEDS_REFERENCE, WITH(REFERENCE) | LATER, false, "needs_argument", "reference",
     "needs a reference predictor, such as the mean of the training folds"},
    {N4M_STATS_NEEDS_TRAINING, WITH(TRAINING), false, "needs_argument", "y_train",
     "needs " NAMED("y_train") ", the series that the model was trained on"},
    {N4M_STATS_TAKES_LEVELS, WITH(ENSEMBLE), true, "wrong_prediction", "y_pred",
     "needs quantiles, and an ensemble has no levels; use crps, or give quantiles of its members"},
    {NEEDS_BOUNDS, WITH(QUANTILES), true, "wrong_prediction", "y_pred",
     "of quantiles needs the level of a central interval in brackets: (0.9) takes the quantiles "
     "0.05 and 0.95"},
    {NEEDS_BOUNDS, WITH(UPPER) | LATER, false, "needs_argument", "y_upper", needs_bounds},
    {OF_INTERVALS, WITH(UPPER) | WITH(QUANTILES) | LATER, false, "needs_argument", "y_upper",
     needs_bounds},
    {OF_INTERVALS, WITH(ONE_MEMBER), true, "wrong_prediction", "y_pred",
     "scores an interval, which a plain prediction does not have; score that one by itself"},
    {N4M_STATS_OF_MEMBERS, WITH(UPPER), true, "wrong_prediction", "y_pred",
     "scores quantiles or an ensemble; for bounds use interval_score(level)"},
    {N4M_STATS_OF_ENSEMBLES, WITH(QUANTILES), true, "wrong_prediction", "y_pred",
     "scores an ensemble; for quantiles use wis"},
    {N4M_STATS_NEEDS_MEMBERS, WITH(ONE_MEMBER), true, "wrong_prediction", "y_pred",
     "needs at least two members, and a prediction has a single member; crps takes any number"},
    {N4M_STATS_NEEDS_MEMBERS, WITH(ENSEMBLE) | LATER, false, "wrong_prediction", "y_pred",
     "needs an ensemble of at least two members"},
    {OF_POINTS, WITH(NO_MEDIAN), true, "level", "y_pred",
     "scores the median, and there is no quantile of level 0.5; add it, or use wis"},
};

static const obstacle *obstacle_to(const n4m_request *request, int64_t k, int32_t with) {
    const int64_t traits = traits_of(request);
    with = (with & (WITH_K - 1)) | (k != NO_K ? WITH_K : 0);
    for (size_t i = 0; i < sizeof obstacles / sizeof *obstacles; i++) {
        const obstacle *o = &obstacles[i];
        if (traits & o->trait && ((with & o->with) != 0) == o->if_present) return o;
    }
    return NULL;
}

/* The crps or wis of a plain prediction is its mae, which "all" need not repeat. */
static bool repeats_another(const n4m_request *request, int32_t with) {
    const int32_t traits = request->metric->about.traits;
    return traits & N4M_STATS_OF_MEMBERS &&
           !(with & (LATER | (traits & N4M_STATS_OF_ENSEMBLES ? WITH(ENSEMBLE) : WITH(QUANTILES))));
}

n4m_status_t n4m_check_metrics(n4m_context_t *ctx, const n4m_stats_config_t *asked, int32_t with) {
    const n4m_stats_config_t config = n4m_config_for(asked, with);
    for (int i = 0; i < config.count && !config.all; i++) {
        const obstacle *o = obstacle_to(&config.request[i], config.k, with);
        if (!o) continue;
        n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "%s %s", name_of(&config.request[i]), o->why);
        ctx->error.metric = strcpy(ctx->metric_at_fault, name_of(&config.request[i]));
        return n4m_blame(ctx, N4M_ERR_INVALID_ARGUMENT, o->kind, o->argument);
    }
    return N4M_OK;
}

static void add_request(n4m_selection *s, const n4m_request *request, bool of_quantiles) {
    const n4m_metric *metric = request->metric;
    const bool at_level = of_quantiles && metric->about.traits & N4M_STATS_TAKES_LEVELS;
    n4m_kinds kinds = at_level ? 0 : metric->sums;
    for (int kind = 0; at_level && kind < N_KINDS; kind++)
        if (metric->sums & KIND_BIT(kind)) kinds |= KIND_BIT(kind_at_level((n4m_kind_id)kind));
    s->request[s->count++] = *request;
    s->order |= metric->order;
    s->traits |= metric->about.traits;
    n4m_plan_add(&s->plan, kinds, request->parameter);
    s->plan.needs_no_point &= at_level || reads_no_value(metric) ||
                              metric->about.traits & (N4M_STATS_OF_MEMBERS | N4M_STATS_NEEDS_UPPER);
}

n4m_selection *n4m_select(const n4m_stats_config_t *asked, int32_t with,
                          const n4m_stats_config_t *also) {
    const n4m_stats_config_t config = n4m_config_for(asked, with);
    size_t most_sums = 2;
    for (int i = 0; i < config.count; i++)
        for (n4m_kinds left = config.request[i].metric->sums; left; left &= left - 1) most_sums++;
    n4m_selection *s = malloc(sizeof *s + (size_t)config.count * sizeof(n4m_request) +
                              most_sums * sizeof(n4m_sum_id));
    if (!s) return NULL;
    s->k = config.k;
    s->plan = n4m_plan_start((n4m_sum_id *)(s->request + config.count));
    s->plan.needs_no_point = true;
    s->order = 0;
    s->traits = 0;
    s->count = 0;
    if (with & WITH(QUANTILES)) n4m_plan_add(&s->plan, NEED(N_CROSSED), 0);
    for (const n4m_request *r = config.request; r < config.request + config.count; r++) {
        if (obstacle_to(r, config.k, with) || (config.all && repeats_another(r, with))) continue;
        if (!also || n4m_is_among(r, also->request, also->count))
            add_request(s, r, with & WITH(QUANTILES));
    }
    return s;
}
