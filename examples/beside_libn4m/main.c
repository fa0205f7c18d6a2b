/* A program that uses both libraries. This file calls libn4m, and scores.c calls n4m-stats.
 * cc -O2 -DN4M_STATS_OWN_NAMES main.c scores.c n4m_stats.c -ln4m */
#include <stdint.h>
#include <stdio.h>

/* With libn4m's headers at hand, include its <n4m/n4m.h> in place of these five lines. */
typedef struct n4m_context_s n4m_context_t;
int n4m_context_create(n4m_context_t **out);
int n4m_context_set_seed(n4m_context_t *ctx, uint64_t seed);
int n4m_stats_regression_scores(n4m_context_t *, const double *, const double *, int64_t, double *);
void n4m_context_destroy(n4m_context_t *ctx);

int exact_score(const char *metric, const double *y, const double *pred, int64_t n, double *out);

int main(void) {
    const double y[] = {1, 3, 5, 7}, pred[] = {2, 2, 6, 9};
    double theirs[4], ours;
    n4m_context_t *ctx;
    if (n4m_context_create(&ctx)) return 1;
    const int failed = n4m_context_set_seed(ctx, 42) ||
                       n4m_stats_regression_scores(ctx, y, pred, 4, theirs) ||
                       exact_score("bias", y, pred, 4, &ours);
    if (!failed) printf("mae %g from libn4m, bias %g from n4m-stats\n", theirs[1], ours);
    n4m_context_destroy(ctx);
    return failed;
}
