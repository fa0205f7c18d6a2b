/* Feeds the worst case to the two limits that are only reasoned about: the arena and the stack. */
#define _DEFAULT_SOURCE
#include <float.h>
#include <pthread.h>

#include "../../csrc/metrics/formulas.h"
#include "check.h"

static void test_arena(void) {
    static n4m_sums sums;
    static moments m;
    const n4m_quantile widest = {1, to_bits(DBL_MAX), 1};
    const n4m_order order = {{SIGN_BIT | to_bits(DBL_MAX), 1, 1}, widest, widest};
    n4m_sums_clear(&sums);
    sums.n = INT64_C(1) << 52;
    for (int i = 0; i < N_SUMS; i++) {
        /* A product of `degree` doubles, from its finest bit to its largest, 2^53 times. */
        static const int degree[N_SUMS] = {1, 2, 3, 2, 2, 3, 3, 3, 3, 1, 1, 1, 1};
        n4m_long_sum_add(&sums.sum[i], 2 * i + 1, LEAST_EXPONENT * degree[i]);
        n4m_long_sum_add(&sums.sum[i], 2 * i + 1, 1025 * degree[i] + 53);
    }
    int most = 0;
    for (int metric = 0; metric < N_METRICS; metric++) {
        memset(m.arena.digit, 0xA5, sizeof m.arena.digit);
        moments_of(&m, &sums, &order, 5);
        n4m_metrics[metric].evaluate(&m);
        int used = ARENA_DIGITS;
        while (m.arena.digit[used - 1] == 0xA5A5A5A5) used--;
        most = used > most ? used : most;
    }
    CHECK(most > ARENA_DIGITS / 2 && most < ARENA_DIGITS - 1000);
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
    OK(n4m_stats_config_set_metrics(ctx, config, "all"));
    OK(n4m_stats_score(ctx, config, &input, &result));
    OK(n4m_stats_regression_scores(ctx, x + 1, x + 2, 9, x));
    input.weights = n4m_stats_doubles(x + 2 * ROWS);
    OK(n4m_stats_accumulator_create(ctx, config, &a));
    OK(n4m_stats_accumulator_update(ctx, a, &input));
    OK(n4m_stats_accumulator_to_bytes(ctx, a, bytes, sizeof bytes, &size));
    OK(n4m_stats_accumulator_from_bytes(ctx, bytes, size, &b));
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
    CHECK(sizeof stack - 8 * unused < 256 * 1024); /* as n4m.h says */
}

int main(void) {
    test_arena();
    test_stack();
    return 0;
}
