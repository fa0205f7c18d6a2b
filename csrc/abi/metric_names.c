#include "metric_names.h"

#include "../exact/decimal.h"

/* Longer names are cut in messages, and are near to none of ours. */
#define SHOWN 60

typedef struct {
    const char *start;
    size_t length;
} span;

static bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static span trimmed(span s) {
    for (; s.length > 0 && is_blank(s.start[0]); s.length--) s.start++;
    while (s.length > 0 && is_blank(s.start[s.length - 1])) s.length--;
    return s;
}

static span whole(const char *text) { return (span){text, strlen(text)}; }
static int shown(span s) { return s.length < SHOWN ? (int)s.length : SHOWN; }

/* tolower would depend on the locale. */
static int lower(char c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

static bool same(span typed, span word) {
    if (typed.length != word.length) return false;
    for (size_t i = 0; i < word.length; i++)
        if (lower(typed.start[i]) != word.start[i]) return false;
    return true;
}

bool n4m_spells(const char *text, size_t length, const char *word) {
    return same(trimmed((span){text, length}), whole(word));
}

/* "stem" or "stem(inside)". Without a pair of brackets at the end, all of it is the stem. */
typedef struct {
    span stem, inside;
    bool has_brackets;
} name;

static name split(span s) {
    const char *open = memchr(s.start, '(', s.length), *end = s.start + s.length;
    if (!open || end[-1] != ')') return (name){s, {"", 0}, false};
    return (name){trimmed((span){s.start, (size_t)(open - s.start)}),
                  trimmed((span){open + 1, (size_t)(end - open - 2)}), true};
}

/* ---- What a wrong name may have meant ------------------------------------------------------ */

/* These are only suggested, since a convention may differ. Most are scikit-learn's. */
static const char *const foreign_names[][2] = {
    {"rmsep", "rmse"},
    {"rmsec", "rmse"},
    {"rmsecv", "rmse"},
    {"rmsd", "rmse"},
    {"r_squared", "r2"},
    {"rsq", "r2"},
    {"adjusted_r2", "r2_adjusted"},
    {"adj_r2", "r2_adjusted"},
    {"r2_score", "r2"},
    {"explained_variance_score", "explained_variance"},
    {"mean_squared_error", "mse"},
    {"root_mean_squared_error", "rmse"},
    {"mean_absolute_error", "mae"},
    {"mean_absolute_percentage_error", "mape"},
    {"median_absolute_error", "median_ae"},
    {"mean_pinball_loss", "pinball(q)"},
    {"mean_squared_log_error", "msle"},
    {"root_mean_squared_log_error", "rmsle"},
    {"mean_poisson_deviance", "deviance(1)"},
    {"mean_gamma_deviance", "deviance(2)"},
    {"mean_tweedie_deviance", "deviance(power)"},
    {"d2_tweedie_score", "d2_deviance(power)"},
    {"d2_pinball_score", "d2_pinball(q)"},
    {"d2_absolute_error_score", "d2_pinball(0.5)"},
    {"wmape", "wape"},
    {"f10", "within_percent(10)"},
    {"f20", "within_percent(20)"},
    {"f30", "within_percent(30)"},
    {"p10", "within_percent(10)"},
    {"p20", "within_percent(20)"},
    {"p30", "within_percent(30)"},
    {"rrmse", "nrmse"},
    {"cvrmse", "nrmse"},
    {"rsr", "nrmse(sd)"},
    {"me", "bias"},
    {"mbe", "bias"},
    {"rbias", "mpe"},
    {"medae", "median_ae"},
    {"mdae", "median_ae"},
    {"aafe", "gmfe"},
    {"loa", "loa_lower"},
    {"mqloss", "wis"},
    {"weighted_interval_score", "wis"},
    {"scaled_crps", "wql"},
    {"fair_crps", "crps(fair)"},
    {"ssr", "spread_skill"},
    {"picp", "coverage"},
    {"winkler_score", "interval_score(level)"},
};

/* The letters to add, drop, change or swap. Both are shorter than SHOWN. */
static int edits(span typed, span word) {
    uint8_t cost[SHOWN][SHOWN];
    for (size_t i = 0; i <= typed.length; i++) {
        for (size_t j = 0; j <= word.length; j++) {
            int least = (int)(i + j);
            if (i > 0 && j > 0) {
                const char *a = typed.start + i - 1, *b = word.start + j - 1;
                const bool swapped = i > 1 && j > 1 && lower(*a) == b[-1] && lower(a[-1]) == *b;
                const int gap = cost[i - 1][j] < cost[i][j - 1] ? cost[i - 1][j] : cost[i][j - 1];
                least = cost[i - 1][j - 1] + (lower(*a) != *b);
                if (gap + 1 < least) least = gap + 1;
                if (swapped && cost[i - 2][j - 2] + 1 < least) least = cost[i - 2][j - 2] + 1;
            }
            cost[i][j] = (uint8_t)least;
        }
    }
    return cost[typed.length][word.length];
}

/* The stems weigh most; what is in the brackets only settles between forms of one metric. */
static int distance(span typed, const char *known) {
    const name a = split(typed), b = split(whole(known));
    const bool unlike = a.has_brackets != b.has_brackets || edits(a.inside, b.inside) > 2;
    return 2 * edits(a.stem, b.stem) + unlike;
}

/* NULL unless two thirds of some name agree. */
static const char *nearest_name(span typed) {
    if (typed.length >= SHOWN) return NULL;
    if (typed.length > 4 && same((span){typed.start, 4}, whole("neg_")))
        typed = (span){typed.start + 4, typed.length - 4};
    const int n_foreign = sizeof foreign_names / sizeof *foreign_names;
    const char *nearest = NULL;
    int least = 2 * ((int)split(typed).stem.length / 3 + 1);
    for (int i = 0; i < n4m_metric_count + n_foreign; i++) {
        const char *const *foreign =
            i < n4m_metric_count ? NULL : foreign_names[i - n4m_metric_count];
        const int apart = distance(typed, foreign ? foreign[0] : n4m_metrics[i].about.name);
        if (apart >= least) continue;
        least = apart;
        nearest = foreign ? foreign[1] : n4m_metrics[i].about.name;
    }
    return nearest;
}

static n4m_status_t unknown(n4m_context_t *ctx, span typed) {
    const bool is_all = same(typed, whole("all"));
    const char *nearest = is_all ? NULL : nearest_name(typed);
    if (is_all)
        n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "metrics has \"all\" beside other names");
    else if (typed.length == 0)
        n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "metrics has an empty name");
    else
        n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "metrics has the unknown name \"%.*s\"",
                 shown(typed), typed.start);
    if (nearest)
        n4m_explain(ctx, "; did you mean %s? Use", nearest);
    else
        n4m_explain(ctx, "; use");
    n4m_explain(ctx, " \"all\" alone, or any of");
    for (int i = 0; i < n4m_metric_count; i++)
        n4m_explain(ctx, "%s %s", i ? "," : "", n4m_metrics[i].about.name);
    return n4m_blame(ctx, N4M_ERR_INVALID_ARGUMENT, "unknown_metric", "metrics");
}

/* ---- Reading ------------------------------------------------------------------------------- */

static n4m_status_t read_number(n4m_context_t *ctx, span typed, n4m_request *request) {
    n4m_arena *arena = arena_cleared(&ctx->arena);
    const n4m_domain *domain = request->metric->domain;
    const name ours = split(whole(request->metric->about.name));
    const span inside = split(typed).inside;
    const double x = n4m_read_decimal(arena, inside.start, inside.length) + 0.0; /* one zero */
    if (!is_finite(x) || !domain->admits(x)) {
        n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                 "metrics has \"%.*s\"; its %.*s must be a number %s, in brackets and with a "
                 "decimal point, as in %.*s(%s)",
                 shown(typed), typed.start, shown(ours.inside), ours.inside.start, domain->in_words,
                 shown(ours.stem), ours.stem.start, domain->example);
        return n4m_blame(ctx, N4M_ERR_INVALID_ARGUMENT, "unknown_metric", "metrics");
    }
    memcpy(request->name, ours.stem.start, ours.stem.length + 1);
    n4m_write_decimal(arena, request->name + ours.stem.length + 1, x);
    memcpy(request->name + strlen(request->name), ")", 2);
    request->parameter = x;
    return N4M_OK;
}

n4m_status_t n4m_read_metric(n4m_context_t *ctx, const char *text, size_t length,
                             n4m_request *request) {
    const span typed = trimmed((span){text, length});
    const name theirs = split(typed);
    for (int i = 0; i < n4m_metric_count; i++) {
        const name ours = split(whole(n4m_metrics[i].about.name));
        if (!same(theirs.stem, ours.stem)) continue;
        *request = (n4m_request){&n4m_metrics[i], 0, ""};
        if (n4m_metrics[i].domain) return read_number(ctx, typed, request);
        if (theirs.has_brackets == ours.has_brackets && same(theirs.inside, ours.inside))
            return N4M_OK;
    }
    return unknown(ctx, typed);
}
