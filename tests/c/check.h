/* The little that the C tests need. Unlike assert, it cannot be compiled away. */
#include <n4m/n4m.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

#define OK(call) CHECK((call) == N4M_OK)

/* The call fails with this status, and the message in `ctx` has these words. */
#define REFUSED(call, status, words)                                                               \
    (n4m_context_clear_error(ctx), CHECK((call) == N4M_ERR_##status),                              \
     CHECK(strstr(n4m_context_last_error(ctx), words)))

static inline int same_result(const n4m_stats_result_t *a, const n4m_stats_result_t *b) {
    size_t size = (size_t)n4m_stats_result_size(a), fields = 0;
    while (n4m_stats_result_field(a, (int32_t)fields)) fields++;
    return n4m_stats_result_size(b) == (int64_t)size &&
           memcmp(n4m_stats_result_values(a, "n"), n4m_stats_result_values(b, "n"),
                  fields * size * sizeof(double)) == 0;
}

/* Numbers in [1, 2) with all their bits in use, the same in every run. */
static inline void fill(double *x, int64_t n) {
    static uint64_t state = 1;
    for (int64_t i = 0; i < n; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        x[i] = 1 + (double)(state >> 12) * 0x1p-52;
    }
}

static inline double *numbers(int64_t n) {
    double *x = calloc((size_t)n, sizeof *x);
    CHECK(x);
    fill(x, n);
    return x;
}
