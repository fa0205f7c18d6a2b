/* Each round asks whether any model that is left loses more than their mean does, and drops the one
 * that does so most clearly. A model's p-value is the largest of the rounds up to its own. */
#include "ranking.h"

#include "../sums/allocate.h"
#include "distributions.h"
#include "p_values.h"

double n4m_loss_of(double score, const n4m_stats_metric_t *about) {
    if (about->better == N4M_STATS_LOWER || is_nan(score)) return score;
    if (about->better == N4M_STATS_HIGHER) return -score;
    if (about->better == N4M_STATS_NEAR_ZERO) return magnitude(score);
    if (!(about->traits & N4M_STATS_FOLD)) return magnitude(score - 1);
    return score >= 1 ? score : score > 0 ? 1 / score : infinity();
}

typedef struct {
    n4m_model *models; /* those left, best first */
    int64_t count, n_resamples, n_parts;
    double *jackknifed, *evidence; /* for each of them */
    n4m_pivots pivots;
    double *mean, *excess; /* for each resample or part */
    uint64_t *keys;
    const n4m_job *job;
    const n4m_band *band;
} contest;

typedef enum { OF_SAMPLE, OF_RESAMPLES, OF_JACKKNIFE } replicates;

static const double *losses_of(const n4m_model *model, replicates which) {
    const n4m_statistic *s = &model->score;
    return which == OF_SAMPLE ? &s->estimate : which == OF_RESAMPLES ? s->resampled : s->jackknifed;
}

/* Less the best model's losses, so that equal models differ by exactly 0. */
static void find_mean(const contest *c, double *mean, replicates which, int64_t n) {
    const double *best = losses_of(c->models, which), share = 1 / (double)c->count;
    for (int64_t i = 0; i < n; i++) mean[i] = 0;
    for (int64_t j = 1; j < c->count; j++) {
        const double *own = losses_of(&c->models[j], which);
        for (int64_t i = 0; i < n; i++) mean[i] += (own[i] - best[i]) * share;
    }
}

static void find_excess(const contest *c, double *excess, const double *mean, int64_t j,
                        replicates which, int64_t n) {
    const double *best = losses_of(c->models, which), *own = losses_of(&c->models[j], which);
    for (int64_t i = 0; i < n; i++) excess[i] = own[i] - best[i] - mean[i];
}

/* With skewed losses, the bootstrap-t alone drops one of the best too often. Between two models
 * the test has two sides, in which the skew cancels. */
static void take_larger_t(double *squares, const n4m_statistic *s, const n4m_scatter *scatter) {
    for (int64_t i = 0; i < s->n_resamples; i++) {
        const double t = (s->resampled[i] - s->estimate) / scatter->error;
        if (t > 0 && is_finite(t) && t * t > squares[i]) squares[i] = t * t;
    }
}

/* That each model is worse than the mean. Returns the strongest. */
static double weigh_evidence(const contest *c) {
    double mean, strongest = 0;
    find_mean(c, &mean, OF_SAMPLE, 1);
    find_mean(c, c->mean, OF_RESAMPLES, c->n_resamples);
    for (int64_t j = 0; j < c->count; j++) {
        n4m_statistic s = c->models[j].score;
        find_excess(c, &s.estimate, &mean, j, OF_SAMPLE, 1);
        find_excess(c, c->excess, c->mean, j, OF_RESAMPLES, c->n_resamples);
        s.resampled = c->excess;
        if (!is_nan(s.jackknife_error)) s.jackknife_error = c->pivots.errors[j];
        const n4m_scatter scatter = n4m_scatter_of(&s, c->keys, c->band);
        if (c->count > 2) take_larger_t(c->pivots.squares + j * c->n_resamples, &s, &scatter);
        c->evidence[j] = s.estimate > 0 ? n4m_evidence(&s, &scatter) : 0;
        if (c->evidence[j] > strongest) strongest = c->evidence[j];
    }
    return strongest;
}

static int64_t count_as_strong(const contest *c, double evidence) {
    int64_t count = 0;
    for (int64_t i = 0; i < c->n_resamples; i++) {
        bool reaches = false;
        for (int64_t j = 0; j < c->count; j++)
            reaches |= c->pivots.squares[j * c->n_resamples + i] >= evidence;
        count += reaches;
    }
    return count;
}

/* Moves it behind those left, which keep their order. */
static void drop(contest *c, int64_t j, double p) {
    n4m_model model = c->models[j];
    model.verdict[RANK_P_VALUE] = p;
    memmove(&c->models[j], &c->models[j + 1], (size_t)(--c->count - j) * sizeof model);
    c->models[c->count] = model;
}

static n4m_outcome play_rounds(contest *c, double effective_units) {
    double p = n4m_p_value_of_count(0, c->n_resamples, effective_units);
    const double best = c->models->score.estimate;
    for (int64_t j = c->count - 1; j > 0; j--) { /* an infinite gap needs no test */
        const double loss = c->models[j].score.estimate;
        if (loss > best && !(is_finite(loss) && is_finite(best))) drop(c, j, p);
    }
    while (c->models[c->count - 1].score.estimate > best) {
        find_mean(c, c->mean, OF_JACKKNIFE, c->n_parts);
        for (int64_t j = 0; j < c->count; j++)
            find_excess(c, c->jackknifed + j * c->n_parts, c->mean, j, OF_JACKKNIFE, c->n_parts);
        STEP(n4m_find_pivots(c->pivots, c->jackknifed, c->count, c->n_parts, c->job, c->band));
        const double strongest = weigh_evidence(c);
        if (strongest == 0) break;
        const double of_round =
            n4m_p_value_of_count(count_as_strong(c, strongest), c->n_resamples, effective_units);
        p = of_round > p ? of_round : p;
        for (int64_t j = c->count - 1; j > 0; j--)
            if (c->evidence[j] == strongest) drop(c, j, p);
    }
    for (int64_t j = 0; j < c->count; j++) c->models[j].verdict[RANK_P_VALUE] = 1;
    return DONE;
}

static n4m_outcome find_p_values(contest c, double effective_units) {
    const int64_t n = c.n_resamples > c.n_parts ? c.n_resamples : c.n_parts;
    double *storage =
        allocate_array(c.count * (c.n_parts + c.n_resamples + 2) + 2 * n, sizeof *storage);
    if (!storage) return NO_MEMORY;
    c.mean = storage;
    c.excess = c.mean + n;
    c.evidence = c.excess + n;
    c.pivots.errors = c.evidence + c.count;
    c.jackknifed = c.pivots.errors + c.count;
    c.pivots.squares = c.jackknifed + c.count * c.n_parts;
    const n4m_outcome outcome = play_rounds(&c, effective_units);
    free(storage);
    return outcome;
}

static int compare_models(const void *a, const void *b) {
    const n4m_model *x = a, *y = b;
    if (x->score.estimate != y->score.estimate)
        return x->score.estimate > y->score.estimate ? 1 : -1;
    return (x->column > y->column) - (x->column < y->column);
}

n4m_outcome n4m_rank_models(n4m_model *models, int64_t count, uint64_t *keys, const n4m_job *job,
                            const n4m_band *band) {
    qsort(models, (size_t)count, sizeof *models, compare_models);
    double units = infinity();
    for (int64_t j = 0; j < count; j++) {
        const bool ties = j > 0 && models[j].score.estimate == models[j - 1].score.estimate;
        models[j].verdict[RANK] = ties ? models[j - 1].verdict[RANK] : (double)(j + 1);
        models[j].verdict[RANK_P_VALUE] = not_a_number();
        if (models[j].score.effective_units < units) units = models[j].score.effective_units;
    }
    const double level = job->resampling->confidence_level;
    const contest c = {.models = models,
                       .count = count,
                       .n_resamples = models->score.n_resamples,
                       .n_parts = models->score.n_parts,
                       .keys = keys,
                       .job = job,
                       .band = band};
    /* Resamples would drop one of two equal maxima in an eighth of all cases. */
    if (!models->score.is_extreme && !n4m_shortage(units, c.n_resamples, level))
        STEP(find_p_values(c, units));
    for (int64_t j = 0; j < count; j++)
        models[j].verdict[COULD_BE_BEST] = !(models[j].verdict[RANK_P_VALUE] + level <= 1);
    return DONE;
}
