/* The entry points of n4m/fit.h that are formulas of a few numbers. */
#include "../exact/float_env.h"
#include "../exact/fold.h"
#include "../metrics/criteria.h"
#include "../metrics/of_moments.h"
#include "context.h"

/* On the bits, since a caller's flush-to-zero setting would hide a subnormal. */
static n4m_status_t check_mse(n4m_context_t *ctx, double mse) {
    if (to_bits(mse) > SIGN_BIT && !is_nan(mse))
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "mse is negative; a mean square is >= 0");
    return N4M_OK;
}

typedef struct {
    double mse;
    double *out;
    n4m_arena *arena;
} from_mse;

static void take_root(void *argument) {
    from_mse *job = argument;
    n4m_arena *arena = arena_cleared(job->arena);
    if (is_finite(job->mse))
        *job->out = n4m_round_root(arena, dyadic_of_bits(arena, to_bits(job->mse)),
                                   n4m_dyadic_of(arena, 1, 0));
    else
        *job->out = is_nan(job->mse) ? not_a_number() : infinity();
}

n4m_status_t n4m_fit_rmse_from_mse(n4m_context_t *ctx, double mse, double *out) {
    REQUIRE(out);
    TRY(check_mse(ctx, mse));
    n4m_in_default_float_env(take_root, &(from_mse){.mse = mse, .out = out, .arena = &ctx->arena});
    return N4M_OK;
}

enum { AIC, AICC, BIC, N_CRITERIA };

typedef struct {
    double value;
    bool is_mse; /* else it is a deviance */
    moments m;
    double criteria[N_CRITERIA];
} judging;

static void apply_criteria(void *argument) {
    judging *job = argument;
    const double deviance = job->is_mse ? normal_deviance(job->value, 0, job->m.n) : job->value;
    job->criteria[AIC] = aic_of(&job->m, deviance);
    job->criteria[AICC] = aicc_of(&job->m, deviance);
    job->criteria[BIC] = bic_of(&job->m, deviance);
}

/* Writes `count` criteria, from the one at `first`. */
static n4m_status_t judge(n4m_context_t *ctx, double value, bool is_mse, int64_t n, int64_t k,
                          int first, int count, double *out) {
    REQUIRE(out);
    if (is_mse) TRY(check_mse(ctx, value));
    if (n <= 0)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                        "n is %lld; the number of points must be positive", (long long)n);
    if (k < 0)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                        "k is %lld; the number of parameters must be >= 0", (long long)k);
    judging job = {value, is_mse, {.n = n, .k = k, .arena = arena_cleared(&ctx->arena)}, {0}};
    n4m_in_default_float_env(apply_criteria, &job);
    memcpy(out, job.criteria + first, (size_t)count * sizeof *out);
    return N4M_OK;
}

n4m_status_t n4m_fit_criteria(n4m_context_t *ctx, double deviance, int64_t n, int64_t k,
                              double out[3]) {
    return judge(ctx, deviance, false, n, k, AIC, N_CRITERIA, out);
}

n4m_status_t n4m_fit_aic_from_mse(n4m_context_t *ctx, double mse, int64_t n, int64_t k,
                                  double *out) {
    return judge(ctx, mse, true, n, k, AIC, 1, out);
}

n4m_status_t n4m_fit_bic_from_mse(n4m_context_t *ctx, double mse, int64_t n, int64_t k,
                                  double *out) {
    return judge(ctx, mse, true, n, k, BIC, 1, out);
}

typedef struct {
    const double *y, *f;
    int64_t n;
    double fold;
    int64_t *counts;
} counting;

static void count_folds(void *argument) {
    counting *job = argument;
    for (int64_t i = 0; i < job->n; i++) {
        double y = job->y[i], f = job->f[i];
        if (!(has_ratio(y, f) && is_finite(y) && is_finite(f))) continue;
        job->counts[0] += is_within_fold(y, f, job->fold) != 0;
        job->counts[1]++;
    }
}

n4m_status_t n4m_fit_fold_counts(n4m_context_t *ctx, const double *y_observed,
                                 const double *y_predicted, int64_t n, double fold,
                                 int64_t counts[2]) {
    REQUIRE(counts);
    if (n < 0)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "n is %lld; it must be >= 0", (long long)n);
    if (is_nan(fold) || fold <= 1)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "fold must be greater than 1");
    if (n == 0) return N4M_OK;
    REQUIRE(y_observed);
    REQUIRE(y_predicted);
    n4m_in_default_float_env(count_folds, &(counting){y_observed, y_predicted, n, fold, counts});
    return N4M_OK;
}

typedef struct {
    const int64_t *counts;
    double *out;
    n4m_arena *arena;
} percentage;

static void take_percentage(void *argument) {
    percentage *job = argument;
    moments m = {.arena = arena_cleared(job->arena)};
    *job->out = percent(&m, integer(&m, job->counts[0]), integer(&m, job->counts[1]));
}

n4m_status_t n4m_fit_within_fold(n4m_context_t *ctx, const int64_t counts[2], double *out) {
    REQUIRE(counts);
    REQUIRE(out);
    if (counts[0] < 0 || counts[0] > counts[1])
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                        "counts must have 0 <= counts[0] <= counts[1]");
    n4m_in_default_float_env(take_percentage, &(percentage){counts, out, &ctx->arena});
    return N4M_OK;
}
