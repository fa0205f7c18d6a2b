/* The words of moments.h once more. A NaN among the scores means doubt, so a score that really is
 * undefined is left to the exact sums, as are all special cases. */
#include "on_balls.h"

/* The longest formula makes 30 numbers. */
#define MOST_NUMBERS 40

typedef const n4m_balls *exact;
typedef double *rounded;

typedef struct {
    const n4m_ball_sums *sums;
    const n4m_first_pass_kernel *kernel;
    int64_t k;
    double parameter;
    double *scores;
    unsigned in_doubt; /* a bit for each cell, whatever its score comes to */
    int used;
    n4m_balls number[MOST_NUMBERS];
} moments;

#define SUM(name) (&m->sums->moment[BALL_##name])

static n4m_balls *fresh(moments *m) {
    if (m->used < MOST_NUMBERS) return &m->number[m->used++];
    m->in_doubt = ~0u;
    return m->number;
}

static n4m_balls *around(moments *m, double x, double radius) {
    n4m_balls *all = fresh(m);
    for (int i = 0; i < N_BALLS; i++) all->head[i] = x, all->tail[i] = 0, all->radius[i] = radius;
    return all;
}

static exact signed_sum(moments *m, exact a, double sign, exact b) {
    n4m_balls *sum = fresh(m);
    m->kernel->add(sum, a, sign, b, m->sums->count);
    return sum;
}

static exact integer(moments *m, int64_t x) { return around(m, (double)x, 0); }
static exact number(moments *m, double x) { return around(m, x, LEAST_RADIUS); }
static exact plus(moments *m, exact a, exact b) { return signed_sum(m, a, 1, b); }
static exact minus(moments *m, exact a, exact b) { return signed_sum(m, a, -1, b); }

static exact naive_rows(moments *m) { return SUM(N_NAIVE); }

static exact rows_less(moments *m, int64_t x) {
    n4m_balls *n = around(m, 0, 0);
    memcpy(n->head, m->sums->n, sizeof n->head);
    return minus(m, n, integer(m, x));
}

static exact times(moments *m, exact a, exact b) {
    n4m_balls *product = fresh(m);
    m->kernel->multiply(product, a, b, m->sums->count);
    return product;
}

/* Yes, with doubt for the cells where that is not certain. */
static bool exceeds_zero(moments *m, exact x) {
    for (int i = 0; i < m->sums->count; i++)
        if (!(x->head[i] > 2 * x->radius[i])) m->in_doubt |= 1u << i;
    return true;
}

static rounded nearest(moments *m, exact numerator, exact denominator, int degree) {
    m->kernel->round(m->scores, numerator, denominator, degree, m->sums->count);
    return m->scores;
}

static rounded quotient(moments *m, exact a, exact b) { return nearest(m, a, b, 1); }
static rounded root_of_quotient(moments *m, exact a, exact b) { return nearest(m, a, b, 2); }

static rounded with_sign_of(moments *m, exact x, rounded size) {
    for (int i = 0; i < m->sums->count; i++) {
        if (!(magnitude(x->head[i]) > 2 * x->radius[i])) m->in_doubt |= 1u << i;
        if (x->head[i] < 0) size[i] = -size[i];
    }
    return size;
}

static rounded special(moments *m, double score) {
    for (int i = 0; i < m->sums->count; i++) m->scores[i] = score;
    return m->scores;
}

#define ON_BALLS
#include "of_moments.h"

void n4m_evaluate_on_balls(double scores[N_BALLS], const n4m_ball_sums *sums,
                           const n4m_kernel *kernel, int formula, int64_t k, double parameter) {
    static rounded (*const formulas[])(moments *) = {OF_MOMENTS};
    moments m;
    m.sums = sums;
    m.kernel = kernel->first_pass;
    m.k = k;
    m.parameter = parameter;
    m.scores = scores;
    m.in_doubt = sums->given_up;
    m.used = 0;
    formulas[formula](&m);
    for (int i = 0; m.in_doubt && i < sums->count; i++)
        if (m.in_doubt >> i & 1) scores[i] = not_a_number();
}
