/* Feeds the worst case to two stated limits: the arena and the stack. */
#define _DEFAULT_SOURCE
#include <float.h>
#include <pthread.h>

#include "../../csrc/metrics/table.h"
#include "check.h"

/* Each sum spans all that its row allows: a weighted term from its finest bit to its largest, 2^53
 * times. Returns how much of the arena the metric takes. */
static int digits_for(const n4m_metric *metric, double parameter) {
    static n4m_arena arena;
    const n4m_quantile widest = {1, to_bits(DBL_MAX), 1};
    const n4m_order order = {{SIGN_BIT | to_bits(DBL_MAX), 1, 1}, widest, {widest, widest, widest}};
    n4m_sum_id room[N_KINDS];
    n4m_plan plan = n4m_plan_start(room);
    n4m_plan_add(&plan, KIND_BIT(N_KINDS) - 1, parameter);
    n4m_sums *sums = n4m_sums_create(&plan, 1);
    n4m_sums_clear(sums);
    sums->n = sums->n_naive = INT64_C(1) << 52;
    for (int i = 0; i < plan.count; i++) {
        const n4m_kind *kind = &n4m_kind_table[plan.id[i].kind];
        if (kind->traits & KIND_MAXIMUM) {
            sums->total[i].largest = key_of(i % 2 ? 1 : to_bits(DBL_MAX));
        } else if (!(kind->traits & KIND_COUNT)) {
            const int weighs = !(kind->traits & KIND_CLIPPED);
            n4m_long_sum_add(&sums->total[i].sum, 2 * i + 1,
                             kind->finest + weighs * LEAST_EXPONENT);
            n4m_long_sum_add(&sums->total[i].sum, 2 * i + 1, kind->largest + weighs * 1024 + 53);
        }
    }
    memset(arena.digit, 0xA5, sizeof arena.digit);
    moments m = moments_of(&arena, sums, &order, 5);
    m.parameter = parameter;
    metric->evaluate(&m);
    CHECK(!arena.exhausted);
    free(sums);
    int used = ARENA_DIGITS;
    while (arena.digit[used - 1] == 0xA5A5A5A5) used--;
    return used;
}

static void test_arena(void) {
    int most = 0;
    for (int i = 0; i < n4m_metric_count; i++) {
        const int used = digits_for(&n4m_metrics[i], 0x1p-1074);
        most = used > most ? used : most;
    }
    CHECK(most > ARENA_DIGITS / 2);
}

/* However little room is left, rounding ends, writes nothing beyond, and says if it ran out. */
static void test_an_exhausted_arena(void) {
    static struct {
        n4m_arena arena;
        uint32_t beyond;
    } guarded;
    int exhausted = 0;
    for (int left = 0; left < 40; left++) {
        moments m = {.arena = arena_cleared(&guarded.arena)};
        m.arena->used = ARENA_DIGITS - left;
        const exact three = plus(&m, integer(&m, 1), integer(&m, 2));
        const double root = root_of_quotient(&m, times(&m, three, three), integer(&m, 4));
        CHECK((root == 1.5 || m.arena->exhausted) && guarded.beyond == 0);
        exhausted += m.arena->exhausted;
    }
    CHECK(exhausted > 0 && exhausted < 40);
}

static void *deepest_calls(void *unused) {
    enum { ROWS = 3000 };
    static unsigned char bytes[N4M_STATS_ACCUMULATOR_MAX_BYTES];
    double *x = numbers(3 * ROWS);
    for (int i = 0; i < 3 * ROWS; i += 13) x[i] *= 0x1p-90;
    n4m_context_t *ctx;
    n4m_stats_config_t *config;
    n4m_stats_result_t *result;
    n4m_stats_accumulator_t *a, *b;
    n4m_stats_input_t input = n4m_stats_pairs(x, x + ROWS, ROWS);
    size_t size;
    OK(n4m_context_create(&ctx));
    OK(n4m_stats_config_create(ctx, &config));
    OK(n4m_stats_config_set_metrics(ctx, config, "huber(5e-324)"));
    CHECK(n4m_stats_config_set_metrics(ctx, config, "rsme"));
    input.weights = n4m_stats_doubles(x + 2 * ROWS);
    OK(n4m_stats_config_set_metrics(ctx, config,
                                    "median_ae,spearman_r,d2_pinball(0.1),d2_deviance(-1)"));
    OK(n4m_stats_score(ctx, config, &input, &result));
    n4m_stats_result_destroy(result);
    input.weights = n4m_stats_doubles(NULL);
    OK(n4m_stats_config_set_metrics(ctx, config, "all"));
    OK(n4m_stats_score(ctx, config, &input, &result));
    n4m_stats_result_destroy(result);
    n4m_stats_resampling_t resampling = n4m_stats_resampling();
    resampling.n_resamples = 39;
    resampling.block = ROWS / 6;
    OK(n4m_stats_bootstrap(ctx, config, &input, &resampling, &result));
    OK(n4m_stats_regression_scores(ctx, x + 1, x + 2, 9, x));
    input.weights = n4m_stats_doubles(x + 2 * ROWS);
    OK(n4m_stats_accumulator_create(ctx, config, &a));
    OK(n4m_stats_accumulator_update(ctx, a, &input));
    OK(n4m_stats_accumulator_to_bytes(ctx, a, bytes, sizeof bytes, &size));
    OK(n4m_stats_accumulator_from_bytes(ctx, bytes, size, &b));
    n4m_stats_result_destroy(result);
    input.y_pred = input.y_true; /* which the first pass leaves to the exact sums */
    OK(n4m_stats_score(ctx, NULL, &input, &result));
    n4m_stats_accumulator_destroy(a);
    n4m_stats_accumulator_destroy(b);
    n4m_stats_result_destroy(result);
    n4m_stats_config_destroy(config);
    n4m_context_destroy(ctx);
    free(x);
    return unused;
}

static void test_stack(void) {
    static uint64_t stack[1 << 17];
    pthread_attr_t attributes;
    pthread_t thread;
    size_t unused = 0;
    CHECK(!pthread_attr_init(&attributes) &&
          !pthread_attr_setstack(&attributes, stack, sizeof stack));
    CHECK(!pthread_create(&thread, &attributes, deepest_calls, NULL) &&
          !pthread_join(thread, NULL));
    while (stack[unused] == 0) unused++;
    printf("%lu bytes of stack\n", (unsigned long)(sizeof stack - 8 * unused));
    CHECK(sizeof stack - 8 * unused <
          56 * 1024); /* n4m.h says 64, of which the caller needs some */
}

/* The stated stack is that of an optimised build. Any other passes "unoptimised". */
int main(int argc, char **argv) {
    test_arena();
    test_an_exhausted_arena();
    if (argc < 2 || strcmp(argv[1], "unoptimised") != 0) test_stack();
    return 0;
}
