/* Which of the metrics that were asked for a call allows. */
#include <stdlib.h>

#include "config.h"

/* Here k counts as one more thing that a call comes with. */
#define WITH_K (2 * N4M_STATS_WITH_STREAMING)

/* A metric with this trait is ruled out when the call comes, or does not come, with that. */
typedef struct {
    int32_t trait, with;
    bool if_present;
    const char *kind, *argument, *why;
} obstacle;

static const obstacle obstacles[] = {
    {N4M_STATS_IN_MEMORY, N4M_STATS_WITH_STREAMING, true, "cannot_stream", "metrics",
     "cannot stream, as it needs all rows at once; score them in memory, or leave it out"},
    {N4M_STATS_UNWEIGHTED, N4M_STATS_WITH_WEIGHTS, true, "no_weighted_form", "weights",
     "has no weighted form; leave out the weights or the metric"},
    {N4M_STATS_NEEDS_K, WITH_K, false, "needs_argument", "k",
     "needs k, the number of fitted parameters"},
    {N4M_STATS_NEEDS_REFERENCE, N4M_STATS_WITH_REFERENCE, false, "needs_argument", "reference",
     "needs a reference predictor, such as the mean of the training folds"},
    {N4M_STATS_NEEDS_TRAINING, N4M_STATS_WITH_TRAINING, false, "needs_argument", "y_train",
     "needs " NAMED("y_train") ", the series that the model was trained on"},
    {N4M_STATS_NEEDS_UPPER, N4M_STATS_WITH_UPPER, false, "needs_argument", "y_upper",
     "scores an interval, and needs its bounds; use " NAMED("score_interval") " (y_upper in C)"},
};

static const obstacle *obstacle_to(const n4m_request *request, int64_t k, int32_t with) {
    const int32_t traits = request->metric->about.traits;
    with = (with & (WITH_K - 1)) | (k != NO_K ? WITH_K : 0);
    for (size_t i = 0; i < sizeof obstacles / sizeof *obstacles; i++) {
        const obstacle *o = &obstacles[i];
        if (traits & o->trait && ((with & o->with) != 0) == o->if_present) return o;
    }
    return NULL;
}

n4m_status_t n4m_check_metrics(n4m_context_t *ctx, const n4m_stats_config_t *config, int32_t with) {
    for (int i = 0; i < config->count && !config->all; i++) {
        const obstacle *o = obstacle_to(&config->request[i], config->k, with);
        if (!o) continue;
        n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "%s %s", name_of(&config->request[i]), o->why);
        ctx->error.metric = strcpy(ctx->metric_at_fault, name_of(&config->request[i]));
        return n4m_blame(ctx, N4M_ERR_INVALID_ARGUMENT, o->kind, o->argument);
    }
    return N4M_OK;
}

n4m_selection *n4m_select(const n4m_stats_config_t *config, int32_t with,
                          const n4m_stats_config_t *also) {
    size_t most_sums = 1;
    for (int i = 0; i < config->count; i++)
        for (n4m_kinds left = config->request[i].metric->sums; left; left &= left - 1) most_sums++;
    n4m_selection *s = malloc(sizeof *s + (size_t)config->count * sizeof(n4m_request) +
                              most_sums * sizeof(n4m_sum_id));
    if (!s) return NULL;
    s->k = config->k;
    s->plan = n4m_plan_start((n4m_sum_id *)(s->request + config->count));
    s->order = 0;
    s->traits = 0;
    s->count = 0;
    for (int i = 0; i < config->count; i++) {
        const n4m_request *request = &config->request[i];
        if (obstacle_to(request, config->k, with)) continue;
        if (also && !n4m_is_among(request, also->request, also->count)) continue;
        s->request[s->count++] = *request;
        s->order |= request->metric->order;
        s->traits |= request->metric->about.traits;
        n4m_plan_add(&s->plan, request->metric->sums, request->parameter);
    }
    return s;
}
