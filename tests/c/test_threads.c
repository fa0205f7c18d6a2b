/* Threads really start on this system, and change no bit. */
#include "../../csrc/sums/threads.h"
#include "check.h"

enum { PARTS = 4, TURNS = 100000, ROWS = 1200000 };

static volatile long next_turn;
static volatile char is_here[PARTS];
static char taken[TURNS];

/* Each part waits for all the others, so this ends only if they run at the same time. */
static void meet(void *job, int part) {
    (void)job;
    is_here[part] = 1;
    for (int other = 0; other < PARTS; other++)
        while (!is_here[other]) continue;
    for (long turn; (turn = n4m_count(&next_turn)) < TURNS;) taken[turn]++;
}

static void test_parts(void) {
    n4m_run_parts(meet, NULL, PARTS);
    for (int turn = 0; turn < TURNS; turn++) CHECK(taken[turn] == 1);
}

static void check_same_bits(const char *metrics, const n4m_stats_input_t *input) {
    n4m_context_t *ctx;
    n4m_stats_config_t *config;
    n4m_stats_result_t *alone, *shared;
    OK(n4m_context_create(&ctx));
    OK(n4m_stats_config_create(ctx, &config));
    OK(n4m_stats_config_set_metrics(ctx, config, metrics));
    OK(n4m_stats_score(ctx, config, input, &shared));
    OK(n4m_context_set_num_threads(ctx, 1));
    OK(n4m_stats_score(ctx, config, input, &alone));
    CHECK(same_result(alone, shared));
    n4m_stats_result_destroy(alone);
    n4m_stats_result_destroy(shared);
    n4m_stats_config_destroy(config);
    n4m_context_destroy(ctx);
}

/* Prints how many threads the largest input would get. */
int main(void) {
    static int32_t groups[ROWS];
    double *x = numbers(2 * ROWS);
    n4m_stats_input_t input = n4m_stats_pairs(x, x + ROWS, ROWS);
    test_parts();
    check_same_bits("rmse,mae,r2", &input);
    check_same_bits("mape,max_error", &input);
    for (int i = 0; i < ROWS; i++) groups[i] = i % 7;
    input.groups = groups;
    input.n_groups = 7;
    check_same_bits("r2,median_ae", &input);
    free(x);
    printf("%d\n", n4m_threads_for(INT64_C(1) << 40, MAX_THREADS));
    return 0;
}
