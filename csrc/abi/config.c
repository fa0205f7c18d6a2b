#include "config.h"

#include <stdlib.h>

const n4m_stats_metric_t *n4m_stats_metric(int32_t index) {
    return index >= 0 && index < N_METRICS ? &n4m_metrics[index].about : NULL;
}

const n4m_stats_config_t *n4m_config_or_default(const n4m_stats_config_t *config) {
    static const n4m_stats_config_t defaults = {
        3, {METRIC_RMSE, METRIC_MAE, METRIC_R2}, false, false, NO_K};
    return config ? config : &defaults;
}

n4m_status_t n4m_stats_config_create(n4m_context_t *ctx, n4m_stats_config_t **out) {
    return n4m_stats_config_clone(ctx, n4m_config_or_default(NULL), out);
}

n4m_status_t n4m_stats_config_clone(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                    n4m_stats_config_t **out) {
    REQUIRE(config);
    REQUIRE(out);
    n4m_stats_config_t *copy = malloc(sizeof *copy);
    if (!copy) return n4m_out_of_memory(ctx);
    *copy = *config;
    *out = copy;
    return N4M_OK;
}

void n4m_stats_config_destroy(n4m_stats_config_t *config) { free(config); }

typedef struct {
    const char *start;
    size_t length;
} word;

/* The text up to the next comma, without its spaces. Leaves `text` at that comma, or the end. */
static word next_word(const char **text) {
    const char *start = *text + strspn(*text, " ");
    size_t length = strcspn(start, ",");
    *text = start + length;
    while (length > 0 && start[length - 1] == ' ') length--;
    return (word){start, length};
}

/* tolower would depend on the locale. */
static bool spells(word w, const char *name) {
    if (strlen(name) != w.length) return false;
    for (size_t i = 0; i < w.length; i++)
        if (name[i] != (w.start[i] >= 'A' && w.start[i] <= 'Z' ? w.start[i] + 32 : w.start[i]))
            return false;
    return true;
}

static n4m_status_t unknown_metric(n4m_context_t *ctx, word w) {
    if (w.length == 0)
        n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "metrics has an empty name");
    else
        n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "metrics has the unknown name \"%.*s\"",
                 w.length < 60 ? (int)w.length : 60, w.start);
    n4m_explain(ctx, "; use \"all\" alone, or any of");
    for (int i = 0; i < N_METRICS; i++)
        n4m_explain(ctx, "%s %s", i ? "," : "", n4m_metrics[i].about.name);
    return N4M_ERR_INVALID_ARGUMENT;
}

n4m_status_t n4m_stats_config_set_metrics(n4m_context_t *ctx, n4m_stats_config_t *config,
                                          const char *names) {
    REQUIRE(config);
    REQUIRE(names);
    n4m_stats_config_t chosen = *config;
    const char *rest = names;
    chosen.all = spells(next_word(&rest), "all") && !*rest;
    chosen.count = 0;
    if (chosen.all) {
        for (; chosen.count < N_METRICS; chosen.count++)
            chosen.metric[chosen.count] = (uint8_t)chosen.count;
    } else {
        do {
            word name = next_word(&names);
            uint8_t metric = 0;
            while (metric < N_METRICS && !spells(name, n4m_metrics[metric].about.name)) metric++;
            if (metric == N_METRICS) return unknown_metric(ctx, name);
            if (!memchr(chosen.metric, metric, (size_t)chosen.count))
                chosen.metric[chosen.count++] = metric;
        } while (*names++);
    }
    *config = chosen;
    return N4M_OK;
}

n4m_status_t n4m_stats_config_set_k(n4m_context_t *ctx, n4m_stats_config_t *config, int64_t k) {
    REQUIRE(config);
    if (k < 0 || k >= COUNT_LIMIT)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                        "k is %lld; it counts the fitted parameters, from 0 to 2^53 - 1",
                        (long long)k);
    config->k = k;
    return N4M_OK;
}

n4m_status_t n4m_stats_config_set_nan_policy(n4m_context_t *ctx, n4m_stats_config_t *config,
                                             int32_t policy) {
    REQUIRE(config);
    if (policy != N4M_STATS_NAN_RAISE && policy != N4M_STATS_NAN_OMIT)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                        "policy is %d; use N4M_STATS_NAN_RAISE or N4M_STATS_NAN_OMIT", (int)policy);
    config->omit_missing = policy == N4M_STATS_NAN_OMIT;
    return N4M_OK;
}

const char *n4m_obstacle(int metric, int64_t k, n4m_situation situation) {
    int32_t traits = n4m_metrics[metric].about.traits;
    if (traits & N4M_STATS_IN_MEMORY && situation.streaming)
        return "cannot stream, as it needs all rows at once; score them in memory, or leave it out";
    if (traits & N4M_STATS_UNWEIGHTED && situation.weighted)
        return "has no weighted form; leave out the weights or the metric";
    if (traits & N4M_STATS_NEEDS_K && k == NO_K) return "needs k, the number of fitted parameters";
    if (traits & N4M_STATS_NEEDS_REFERENCE && !situation.has_reference)
        return "needs a reference predictor, such as the mean of the training folds";
    return NULL;
}

n4m_selection n4m_select(const n4m_stats_config_t *config, n4m_situation situation) {
    n4m_selection selection = {0, {0}, NEED(W), config->k};
    for (int i = 0; i < config->count; i++) {
        if (n4m_obstacle(config->metric[i], config->k, situation)) continue;
        selection.metric[selection.count++] = config->metric[i];
        selection.needs |= n4m_metrics[config->metric[i]].needs;
    }
    return selection;
}

n4m_status_t n4m_check_metrics(n4m_context_t *ctx, const n4m_stats_config_t *config,
                               n4m_situation situation) {
    for (int i = 0; i < config->count && !config->all; i++) {
        const char *obstacle = n4m_obstacle(config->metric[i], config->k, situation);
        if (obstacle)
            return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "%s %s",
                            n4m_metrics[config->metric[i]].about.name, obstacle);
    }
    return N4M_OK;
}
