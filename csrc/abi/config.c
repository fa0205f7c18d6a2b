#include "config.h"

#include <stdlib.h>

#include "../exact/float_env.h"
#include "metric_names.h"

const n4m_stats_metric_t *n4m_stats_metric(int32_t index) {
    return index >= 0 && index < n4m_metric_count ? &n4m_metrics[index].about : NULL;
}

#define USUAL(name) {&n4m_metrics[METRIC_##name], 0, ""}

static const n4m_request of_points[] = {USUAL(RMSE), USUAL(MAE), USUAL(R2)},
                         of_bounds[] = {USUAL(COVERAGE), USUAL(WIDTH)}, of_losses[] = {USUAL(MEAN)},
                         of_quantiles[] = {USUAL(WIS)}, of_ensembles[] = {USUAL(CRPS)};

typedef struct {
    int32_t with;
    int count;
    const char *names;
    const n4m_request *request;
} usual_metrics;

static const usual_metrics *usual_with(int32_t with) {
    static const usual_metrics usual[] = {{N4M_STATS_WITH_NO_TRUTH, 1, "mean", of_losses},
                                          {N4M_STATS_WITH_QUANTILES, 1, "wis", of_quantiles},
                                          {N4M_STATS_WITH_ENSEMBLE, 1, "crps", of_ensembles},
                                          {N4M_STATS_WITH_UPPER, 2, "coverage,width", of_bounds},
                                          {0, 3, "rmse,mae,r2", of_points}};
    const usual_metrics *first = usual;
    while (first->with & ~with) first++;
    return first;
}

const char *n4m_stats_default_metrics(int32_t with) { return usual_with(with)->names; }

const n4m_stats_config_t *n4m_config_or_default(const n4m_stats_config_t *config) {
    static const n4m_stats_config_t defaults = {of_points, 3, false, N4M_STATS_NAN_RAISE,
                                                NO_K,      1, true};
    return config ? config : &defaults;
}

n4m_stats_config_t n4m_config_for(const n4m_stats_config_t *config, int32_t with) {
    n4m_stats_config_t settled = *config;
    settled.usual = false;
    if (config->usual) {
        settled.request = usual_with(with)->request;
        settled.count = usual_with(with)->count;
    }
    return settled;
}

n4m_status_t n4m_stats_config_create(n4m_context_t *ctx, n4m_stats_config_t **out) {
    return n4m_stats_config_clone(ctx, n4m_config_or_default(NULL), out);
}

n4m_status_t n4m_stats_config_clone(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                    n4m_stats_config_t **out) {
    REQUIRE(config);
    REQUIRE(out);
    const size_t size = (size_t)config->count * sizeof *config->request;
    n4m_request *requests = malloc(size);
    n4m_stats_config_t *copy = requests ? malloc(sizeof *copy) : NULL;
    if (!copy) return free(requests), n4m_out_of_memory(ctx);
    *copy = *config;
    copy->request = memcpy(requests, config->request, size);
    *out = copy;
    return N4M_OK;
}

void n4m_stats_config_destroy(n4m_stats_config_t *config) {
    if (config) free((void *)config->request);
    free(config);
}

const n4m_stats_metric_t *n4m_stats_config_metric(const n4m_stats_config_t *config, int32_t index,
                                                  const char **name) {
    config = n4m_config_or_default(config);
    if (index < 0 || index >= config->count) return NULL;
    if (name) *name = name_of(&config->request[index]);
    return &config->request[index].metric->about;
}

bool n4m_is_among(const n4m_request *request, const n4m_request *others, int count) {
    for (int i = 0; i < count; i++)
        if (others[i].metric == request->metric &&
            to_bits(others[i].parameter) == to_bits(request->parameter))
            return true;
    return false;
}

/* The length up to the first comma outside brackets, which may hold a mistaken decimal comma. */
static size_t length_of_name(const char *text) {
    size_t length = strcspn(text, ",(");
    if (text[length] == '(') length += strcspn(text + length, ")");
    return length + strcspn(text + length, ",");
}

typedef struct {
    n4m_context_t *ctx;
    const char *names;
    n4m_request *requests; /* room for one more than is allowed */
    int count;
    n4m_status_t status;
} listing;

static void list_named(void *argument) {
    listing *l = argument;
    do {
        n4m_request *next = &l->requests[l->count];
        const size_t length = length_of_name(l->names);
        if ((l->status = n4m_read_metric(l->ctx, l->names, length, next)) != N4M_OK) return;
        l->names += length;
        l->count += !n4m_is_among(next, l->requests, l->count);
    } while (*l->names++ && l->count <= MAX_METRICS);
    if (l->count > MAX_METRICS)
        l->status = n4m_fail(l->ctx, N4M_ERR_INVALID_ARGUMENT,
                             "metrics has more than %d names; split them over calls", MAX_METRICS);
}

static void list_all(listing *l) {
    for (int i = 0; i < n4m_metric_count; i++)
        if (!(n4m_metrics[i].about.traits & (N4M_STATS_NEEDS_NUMBER | N4M_STATS_VARIANT)))
            l->requests[l->count++] = (n4m_request){&n4m_metrics[i], 0, ""};
}

n4m_status_t n4m_stats_config_set_metrics(n4m_context_t *ctx, n4m_stats_config_t *config,
                                          const char *names) {
    REQUIRE(config);
    REQUIRE(names);
    const bool all = n4m_spells(names, strlen(names), "all");
    int room = all ? n4m_metric_count : 1;
    for (const char *c = names; *c && room <= MAX_METRICS; c++) room += *c == ',';
    listing l = {ctx, names, malloc((size_t)room * sizeof *l.requests), 0, N4M_OK};
    if (!l.requests) return n4m_out_of_memory(ctx);
    if (all)
        list_all(&l);
    else
        n4m_in_default_float_env(list_named, &l);
    if (l.status != N4M_OK) return free(l.requests), l.status;
    free((void *)config->request);
    config->request = l.requests;
    config->count = l.count;
    config->all = all;
    config->usual = false;
    return N4M_OK;
}

n4m_status_t n4m_stats_config_set_k(n4m_context_t *ctx, n4m_stats_config_t *config, int64_t k) {
    REQUIRE(config);
    if (k < 0 || k >= COUNT_LIMIT)
        return REFUSE("k", "is %lld; it counts the fitted parameters, from 0 to 2^53 - 1",
                      (long long)k);
    config->k = k;
    return N4M_OK;
}

n4m_status_t n4m_stats_config_set_season(n4m_context_t *ctx, n4m_stats_config_t *config,
                                         int64_t season) {
    REQUIRE(config);
    if (season < 1 || season >= COUNT_LIMIT)
        return REFUSE("season", "is %lld; it counts the steps of one season, from 1 to 2^53 - 1",
                      (long long)season);
    config->season = season;
    return N4M_OK;
}

n4m_status_t n4m_stats_config_set_nan_policy(n4m_context_t *ctx, n4m_stats_config_t *config,
                                             int32_t policy) {
    REQUIRE(config);
    if (policy < N4M_STATS_NAN_RAISE || policy > N4M_STATS_NAN_OMIT_ROW)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                        "policy is %d; use a value of n4m_stats_nan_policy_t", (int)policy);
    config->nan_policy = policy;
    return N4M_OK;
}
