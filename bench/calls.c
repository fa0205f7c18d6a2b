/* Times n4m_stats_regression_scores on 100 pairs in two libraries, in turns, and prints JSON. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PAIRS = 100, CALLS = 20000, ROUNDS = 9 };

static double seconds_a_call(const char *path, const double *y, const double *p) {
    void *library = dlopen(path, RTLD_NOW), *ctx;
    if (!library) exit(1);
    int (*create)(void **) = dlsym(library, "n4m_context_create");
    void (*destroy)(void *) = dlsym(library, "n4m_context_destroy");
    int (*score)(void *, const double *, const double *, int64_t, double *) =
        dlsym(library, "n4m_stats_regression_scores");
    double out[4];
    if (create(&ctx)) exit(1);
    clock_t start = clock();
    for (int i = 0; i < CALLS; i++)
        if (score(ctx, y, p, PAIRS, out)) exit(1);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC / CALLS;
    destroy(ctx);
    return seconds;
}

int main(int argc, char **argv) {
    double y[PAIRS], p[PAIRS];
    for (int i = 0; i < PAIRS; i++) p[i] = (y[i] = 30 + 40 * drand48()) + 4 * drand48() - 2;
    for (int round = 0; argc == 3 && round < ROUNDS; round++) {
        double ours = seconds_a_call(argv[1], y, p);
        printf("%c[%g, %g]", round ? ',' : '[', ours, seconds_a_call(argv[2], y, p));
    }
    return puts("]") < 0;
}
