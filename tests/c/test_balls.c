/* Holds each part of a kernel's first pass to its promise, against exact arithmetic: the true
 * number lies in the ball, and a rounding that is called certain is right. */
#include <math.h>

#include "../../csrc/exact/rounding.h"
#include "../../csrc/sums/reader.h"
#include "check.h"
#include "random.h"

static n4m_arena arena;

static n4m_dyadic number(double x) { return dyadic_of_bits(&arena, to_bits(x)); }
static n4m_dyadic plus(n4m_dyadic a, n4m_dyadic b) { return n4m_dyadic_add(&arena, a, b); }
static n4m_dyadic times(n4m_dyadic a, n4m_dyadic b) { return n4m_dyadic_multiply(&arena, a, b); }

/* The centre of ball i for a side of 0, and its ends for -1 and 1. */
static n4m_dyadic point(const n4m_balls *x, int i, int side) {
    return plus(plus(number(x->head[i]), number(x->tail[i])), number(side * x->radius[i]));
}

static bool says_something(const n4m_balls *x, int i) {
    return is_finite(x->head[i]) && is_finite(x->tail[i]) && is_finite(x->radius[i]);
}

static void check_inside(n4m_dyadic truth, const n4m_balls *x, int i) {
    const n4m_dyadic off = dyadic_subtract(&arena, truth, point(x, i, 0));
    CHECK(n4m_dyadic_compare_magnitudes(off, number(x->radius[i])) <= 0);
    CHECK(magnitude(x->tail[i]) <= 0x1p-53 * magnitude(x->head[i]));
}

/* ---- The sums of a block ------------------------------------------------------------------- */

static double y[BLOCK_ROWS], p[BLOCK_ROWS], w[BLOCK_ROWS], reference[BLOCK_ROWS], limit;
static const uintptr_t nowhere[4];

#define ALL_SUMS ((1u << N_KERNEL_BALLS) - 1)
#define OF_REFERENCE (BALL_BIT(REFERENCE_ABS_D) | BALL_BIT(REFERENCE_DD))

static n4m_long_sum exact_sum[N_KERNEL_BALLS];
#define EXACT(name) (exact_sum + BALL_##name)

static void add_exactly(const double *a, const double *b, const double *weights, int n,
                        n4m_targets to) {
    const n4m_kernel *k = &n4m_kernel_portable;
    k->add(&(n4m_block){n, scanned(k, a, n), scanned(k, b, n), scanned(k, weights, n)}, &to);
}

static void sum_exactly(int n, const double *weights) {
    static double ones[BLOCK_ROWS], zeros[BLOCK_ROWS], is_far[BLOCK_ROWS], near_p[BLOCK_ROWS],
        far_p[BLOCK_ROWS];
    double most = 0;
    for (int i = 0; arena.used = 0, i < n; i++) {
        const n4m_dyadic d = plus(number(p[i]), number(-y[i]));
        const bool far = n4m_dyadic_compare_magnitudes(d, number(limit)) > 0;
        ones[i] = 1, is_far[i] = far, near_p[i] = far ? y[i] : p[i], far_p[i] = far ? p[i] : y[i];
        most = fmax(most, fabs(p[i] - y[i]));
    }
    for (int k = 0; k < N_KERNEL_BALLS; k++) long_sum_clear(&exact_sum[k]);
    add_exactly(y, p, weights, n,
                (n4m_targets){EXACT(Y), EXACT(YY), EXACT(D), EXACT(ABS_D), EXACT(DD), EXACT(YD)});
    add_exactly(ones, ones, weights, n, (n4m_targets){.y = EXACT(W)});
    add_exactly(y, zeros, weights, n, (n4m_targets){.abs_d = EXACT(ABS_Y)});
    add_exactly(&most, &most, NULL, 1, (n4m_targets){.y = EXACT(MAX_DISTANCE)});
    add_exactly(y, reference, weights, n,
                (n4m_targets){.abs_d = EXACT(REFERENCE_ABS_D), .dd = EXACT(REFERENCE_DD)});
    add_exactly(y, near_p, weights, n, (n4m_targets){.dd = EXACT(NEAR_DD)});
    add_exactly(y, far_p, weights, n, (n4m_targets){.abs_d = EXACT(FAR_ABS_D)});
    add_exactly(is_far, is_far, weights, n, (n4m_targets){.y = EXACT(FAR_W)});
}

typedef struct {
    n4m_balls sums[N_KERNEL_BALLS];
    n4m_past past;
    n4m_ball_targets to;
} cells;

static void start(cells *c, unsigned wanted) {
    memset(c, 0, sizeof *c);
    c->to = (n4m_ball_targets){c->sums, &c->past, wanted, limit};
}

static void check_ball_of_each_sum(const cells *c, int place) {
    for (int k = 0; arena.used = 0, k < N_KERNEL_BALLS; k++) {
        if (!(c->to.wanted >> k & 1)) continue;
        CHECK(says_something(&c->sums[k], place));
        check_inside(n4m_dyadic_of_sum(&arena, &exact_sum[k]), &c->sums[k], place);
    }
}

/* No ball may rest on the guess. One level becomes far too low, just too low, or too high. */
static void mislead(n4m_past *past, const n4m_past *truthful, int place) {
    *past = *truthful;
    for (int j = 0; j < N_SQUARES; j++)
        for (int i = 0; i < N_BALLS; i++) past->level[j][i] = truthful->level[j][place];
    double *level = &past->level[below(N_SQUARES)][place];
    *level = ldexp(*level, below(4) ? 2 - below(12) : below(200) - 150);
}

static bool sum_from(const n4m_first_pass_kernel *kernel, cells *c, int place, n4m_raw_rows rows,
                     int first, int end) {
    rows.y += first, rows.p += first, rows.n = end - first;
    if (rows.w) rows.w += first;
    if (rows.reference) rows.reference += first;
    return kernel->sum(&c->to, place, &rows);
}

/* The first rows go into a tile, beside what earlier calls left there, and a cell of NaN. */
static void check_in_tile(const n4m_first_pass_kernel *kernel, n4m_raw_rows rows, unsigned wanted) {
    static double tile[4][TILE_ROWS][N_BALLS], counts[N_BALLS];
    static cells c, misled;
    const int place = below(N_BALLS), spoilt = (place + 1) % N_BALLS;
    const int n = rows.n < TILE_ROWS ? rows.n : TILE_ROWS;
    counts[place] = n;
    for (int i = 0; i < TILE_ROWS; i++)
        for (int a = 0; a < 4; a++)
            tile[a][i][place] = i < n ? (double *[]){y, p, w, reference}[a][i] : 0;
    tile[(int[]){0, 1, 3}[below(rows.reference ? 3 : 2)]][0][spoilt] = not_a_number();
    const n4m_raw_rows all = {(double *)tile[0],
                              (double *)tile[1],
                              rows.w ? (double *)tile[2] : NULL,
                              rows.reference ? (double *)tile[3] : NULL,
                              TILE_ROWS,
                              nowhere};
    if (n < rows.n) sum_exactly(n, rows.w);
    start(&c, wanted);
    const unsigned refused = kernel->sum_tile(&c.to, &all, counts);
    CHECK(refused >> spoilt & 1 && !(refused >> place & 1));
    for (int k = 0; k < N_KERNEL_BALLS; k++)
        CHECK(c.sums[k].head[spoilt] == 0 && c.sums[k].radius[spoilt] == 0);
    check_ball_of_each_sum(&c, place);
    start(&misled, wanted);
    mislead(&misled.past, &c.past, place);
    CHECK(!(kernel->sum_tile(&misled.to, &all, counts) >> place & 1));
    check_ball_of_each_sum(&misled, place);
}

/* Whole, with a wrong guess, and in two parts. Returns whether the kernel took the rows. */
static bool check_sums(const n4m_first_pass_kernel *kernel, int n, const double *weights) {
    static cells whole, c, other;
    const int place = below(N_BALLS), cut = below(n), row = below(n);
    const unsigned some = below(4) ? ALL_SUMS : (unsigned)(random_bits() & random_bits());
    const unsigned wanted = some & ALL_SUMS & ~(below(2) ? 0 : OF_REFERENCE);
    const n4m_raw_rows rows = {y, p, weights, wanted & OF_REFERENCE ? reference : NULL, n, nowhere};
    for (int i = 0, far = below(20); i < n; i++) reference[i] = ldexp(p[n - 1 - i], -far);
    limit = fmin(fabs(p[row] - y[row]), 0x1p1000); /* so that only its tail tells if d is near */
    start(&whole, wanted);
    if (!kernel->sum(&whole.to, place, &rows)) return false;
    sum_exactly(n, weights);
    check_ball_of_each_sum(&whole, place);

    for (int i = 0; i < 4; i++) {
        start(&c, wanted);
        mislead(&c.past, &whole.past, place);
        CHECK(kernel->sum(&c.to, place, &rows));
        check_ball_of_each_sum(&c, place);
    }

    const bool merges = below(2);
    start(&c, wanted), start(&other, wanted);
    CHECK(sum_from(kernel, &c, place, rows, 0, cut));
    CHECK(sum_from(kernel, merges ? &other : &c, place, rows, cut, n));
    if (merges) kernel->merge(c.sums, other.sums, wanted, N_BALLS);
    check_ball_of_each_sum(&c, place);
    check_in_tile(kernel, rows, wanted);
    return true;
}

/* A weight too small for the proof is refused, whether the sizes are guessed or looked at. */
static void test_light_rows(const n4m_first_pass_kernel *kernel) {
    static cells c;
    for (int n = 1; n < 20; n++) {
        const n4m_raw_rows rows = {y, p, w, NULL, n, nowhere};
        for (int i = 0; i < n; i++) y[i] = w[i] = 1, p[i] = 2;
        start(&c, ALL_SUMS & ~OF_REFERENCE);
        CHECK(n % 2 || kernel->sum(&c.to, 0, &rows));
        w[below(n)] = (double[]){0, -0x1p-10, 0x1p-201, NAN}[below(4)];
        CHECK(!kernel->sum(&c.to, 0, &rows));
    }
}

static void test_sums_of_any_magnitudes(const n4m_first_pass_kernel *kernel, int cases) {
    int taken = 0;
    for (int c = 0; c < cases; c++) {
        const int n = 1 + below(below(8) ? 20 : BLOCK_ROWS);
        fill_somehow(y, n);
        predict_somehow(p, y, n);
        fill_somehow(w, n);
        for (int i = 0; i < n; i++) w[i] = magnitude(w[i]);
        taken += check_sums(kernel, n, c % 2 ? w : NULL);
    }
    CHECK(taken > cases / 4);
}

/* Where a total would overflow, and where a subnormal weight meets a huge value. */
static void test_sums_at_the_limits(const n4m_first_pass_kernel *kernel) {
    static const int scales[] = {-1065, -1022, -540, -201, -199, 0, 198, 298, 398, 450, 510};
    enum { COUNT = sizeof scales / sizeof *scales, ROWS = 2 };
    for (int c = 0; c < COUNT * COUNT; c++) {
        for (int i = 0; i < ROWS; i++) {
            y[i] = ldexp(any_significand(), scales[c % COUNT]);
            p[i] = y[i] * (1 + any_significand() / 8);
            w[i] = ldexp(magnitude(any_significand()), scales[c / COUNT]);
        }
        check_sums(kernel, ROWS, w);
        check_sums(kernel, ROWS, NULL);
    }
}

/* Equal rows all round the same way. After one large row, small ones go whole into the low totals,
 * which then grow as fast as they can, and round the same way too. */
static void test_sums_whose_roundings_add_up(const n4m_first_pass_kernel *kernel, int cases) {
    for (int c = 0; c < cases; c++) {
        const int n = below(2) ? BLOCK_ROWS : 1 + below(BLOCK_ROWS);
        const int drop = (int[]){0, 25, 51}[below(3)] + below(3);
        const double small_y = ldexp(any_significand(), -drop),
                     small_p = ldexp(any_significand(), -drop);
        const double weight = magnitude(any_significand());
        for (int i = 0; i < n; i++) y[i] = small_y, p[i] = small_p, w[i] = weight;
        y[0] = any_significand(), p[0] = any_significand();
        CHECK(check_sums(kernel, n, c % 2 ? w : NULL));
    }
}

/* ---- Arithmetic and rounding --------------------------------------------------------------- */

static void set_somehow(n4m_balls *x, int i, double head) {
    x->head[i] = head;
    x->tail[i] = ldexp(head, -54 - (below(2) ? 0 : below(60))) * any_significand();
    if (magnitude(x->tail[i]) > 0x1p-53 * magnitude(head) || magnitude(head) < 0x1p-900)
        x->tail[i] = 0;
    x->radius[i] = LEAST_RADIUS;
    if (below(2)) x->radius[i] += magnitude(ldexp(head, -below(130)) * any_significand());
}

static double any_head(void) { return ldexp(any_significand(), below(4) ? 0 : below(2000) - 1074); }

/* A sum, product or quotient is at its extremes where the operands are. */
#define AT_THE_ENDS(s, t)                                                                          \
    for (int s = -1; s <= 1; s += 2)                                                               \
        for (int t = -1; arena.used = 0, t <= 1; t += 2)

static void test_arithmetic(const n4m_first_pass_kernel *kernel) {
    n4m_balls a, b, sum, product;
    const double sign = below(2) ? 1 : -1;
    for (int i = 0; i < N_BALLS; i++) {
        set_somehow(&a, i, any_head());
        set_somehow(&b, i, below(4) ? any_head() : a.head[i]);
    }
    kernel->add(&sum, &a, sign, &b, N_BALLS);
    kernel->multiply(&product, &a, &b, N_BALLS);
    for (int i = 0; i < N_BALLS; i++)
        AT_THE_ENDS(s, t) {
            check_inside(plus(point(&a, i, s), times(number(sign), point(&b, i, t))), &sum, i);
            if (says_something(&product, i))
                check_inside(times(point(&a, i, s), point(&b, i, t)), &product, i);
        }
}

/* Puts the quotient, or its root, on the midpoint below some double, or a little beside it. */
static void aim_at_midpoint(n4m_balls *numerator, const n4m_balls *denominator, int i, int degree) {
    const double x =
        ldexp(magnitude(any_significand()), below(8) ? 0 : (below(1200) - 1100) / degree);
    const n4m_dyadic one = number(1), gap = number(from_bits(to_bits(x) - (x > 0)) - x);
    const double share = 0.5 + ldexp(any_significand(), -below(70));
    n4m_dyadic aim = plus(number(x), times(gap, number(share)));
    aim = times(degree == 2 ? times(aim, aim) : aim, point(denominator, i, 0));
    set_somehow(numerator, i, n4m_round_quotient(&arena, aim, one));
    if (!is_finite(numerator->head[i])) return;
    numerator->tail[i] = n4m_round_quotient(&arena, plus(aim, number(-numerator->head[i])), one);
}

/* Returns how many were certain. */
static int test_rounding(const n4m_first_pass_kernel *kernel, int degree) {
    n4m_balls a, b;
    double rounded[N_BALLS];
    int certain = 0;
    for (int i = 0; arena.used = 0, i < N_BALLS; i++) {
        set_somehow(&b, i, any_head());
        aim_at_midpoint(&a, &b, i, degree);
    }
    kernel->round(rounded, &a, &b, degree, N_BALLS);
    for (int i = 0; i < N_BALLS; i++) {
        if (is_nan(rounded[i])) continue;
        certain++;
        AT_THE_ENDS(s, t) {
            const n4m_dyadic above = point(&a, i, s), under = point(&b, i, t);
            CHECK(degree == 1 || above.sign == under.sign);
            CHECK(
                to_bits(rounded[i]) ==
                to_bits((degree == 1 ? n4m_round_quotient : n4m_round_root)(&arena, above, under)));
        }
    }
    return certain;
}

int main(int argc, char **argv) {
    const int cases = argc > 1 ? atoi(argv[1]) : 2000;
    for (int k = 0; n4m_kernel_at(k); k++) {
        const n4m_first_pass_kernel *kernel = n4m_kernel_at(k)->first_pass;
        if (!kernel) continue;
        test_sums_of_any_magnitudes(kernel, cases);
        test_sums_at_the_limits(kernel);
        test_light_rows(kernel);
        test_sums_whose_roundings_add_up(kernel, cases / 4);
        int certain = 0;
        for (int c = 0; c < cases; c++) {
            test_arithmetic(kernel);
            certain += test_rounding(kernel, 1 + c % 2);
        }
        CHECK(certain > cases * N_BALLS / 8 && certain < cases * N_BALLS * 7 / 8);
    }
    return 0;
}
