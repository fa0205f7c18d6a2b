/* The loops of the first pass. For vector_first_pass.h; docs/exactness.md has the proof.
 *
 * Each sum has a `size`: a power of two that the magnitudes of its terms hardly exceed in all. A
 * lane's total starts at 6 size, and so stays between 4 size and 8 size. There the difference of
 * two totals is exact, which tells what each addition rounded away.
 */
#define START 6
#define LEAST_WEIGHT 0x1p-200

typedef struct {
    vec high, low;
} total;

/* One block in whole vectors, `step` doubles apart, and what the loops over it share. */
typedef struct {
    const n4m_raw_rows *rows; /* of which those from `first` and before `end` are taken */
    int first, end, step;
    const n4m_raw_rows *last; /* a padded copy of those that fill no vector, or NULL */
    double limit;
    uintptr_t asked, pace; /* bytes of the next block: asked for so far, and with each vector */
    vec norm[N_SQUARES];   /* powers of two that should exceed the roots of the squares */
    total total[N_KERNEL_BALLS]; /* of each lane, less its start */
    vec n_heavy;                 /* the rows of each lane that weigh more than LEAST_WEIGHT */
} sweeping;

typedef struct {
    vec y, p, w;
} row_vector;

INLINE const double *predictor(const n4m_raw_rows *rows, bool is_reference) {
    return is_reference ? rows->reference : rows->p;
}

INLINE row_vector rows_at(const double *y, const double *p, const double *w, int i, bool weighted) {
    return (row_vector){load(y + i), load(p + i), weighted ? load(w + i) : broadcast(1)};
}

/* ---- A look at the rows -------------------------------------------------------------------- */

typedef struct {
    vec w, yy, dd;
} squares;

INLINE void add_squares(squares *sum, row_vector row) {
    const vec d = row.p - row.y;
    sum->w += row.w;
    sum->yy = MULTIPLY_ADD(row.w * row.y, row.y, sum->yy);
    sum->dd = MULTIPLY_ADD(row.w * d, d, sum->dd);
}

INLINE void look(squares *sum, const sweeping *s, bool at_reference, bool weighted) {
    enum { WAYS = REGISTERS / 8 }; /* so that no addition waits for the one before */
    const int step = s->step, end = s->end;
    const double *y = s->rows->y, *p = predictor(s->rows, at_reference), *w = s->rows->w;
    squares way[WAYS] = {0};
    int i = s->first;
    for (; i + (WAYS - 1) * step < end; i += WAYS * step)
        UNROLLED(k, WAYS) add_squares(&way[k], rows_at(y, p, w, i + k * step, weighted));
    UNROLLED(k, WAYS - 1)
        *way = (squares){way->w + way[k + 1].w, way->yy + way[k + 1].yy, way->dd + way[k + 1].dd};
    for (; i < end; i += step) add_squares(way, rows_at(y, p, w, i, weighted));
    if (s->last)
        add_squares(way,
                    rows_at(s->last->y, predictor(s->last, at_reference), s->last->w, 0, weighted));
    *sum = (squares){weighted ? way->w : broadcast(0), way->yy, way->dd};
}

/* Each lane's sums, roughly. */
static TARGET void look_at(squares *sum, const sweeping *s, bool at_reference) {
    if (s->rows->w)
        look(sum, s, at_reference, true);
    else
        look(sum, s, at_reference, false);
}

/* ---- The terms ----------------------------------------------------------------------------- */

INLINE void add_product(total *t, pair a, pair b) {
    const vec before = t->high;
    t->high = MULTIPLY_ADD(a.head, b.head, before);
    t->low += remainder_of(a, b, before - t->high);
}

/* Adds w x^2, given w x. */
INLINE void add_square(total *t, pair wx, pair x, bool weighted) {
    const vec before = t->high;
    t->high = MULTIPLY_ADD(wx.head, x.head, before);
    const vec c = before - t->high;
    t->low += weighted ? remainder_of(wx, x, c) : remainder_of_square(x, c);
}

/* The same for a factor of 1, 0 or -1, which needs no splitting. */
INLINE void add_signed(total *t, vec sign, pair x) {
    const vec before = t->high;
    t->high = MULTIPLY_ADD(sign, x.head, before);
    const vec rest = MULTIPLY_ADD(sign, x.head, before - t->high);
    t->low += x.has_tail ? MULTIPLY_ADD(sign, x.tail, rest) : rest;
}

INLINE vec sign_at(vec x) { return (vec)(((bits)x & SIGN_BIT) | to_bits(1.0)); }
INLINE vec where(bits condition, vec x) { return (vec)(condition & (bits)x); }

/* Adds x times the sign of `of`. Where that product is not fused, flipping a bit is quicker. */
INLINE void add_with_sign(total *t, vec of, pair x) {
    const bits flip = (bits)of & SIGN_BIT;
    const pair flipped = {(vec)((bits)x.head ^ flip), (vec)((bits)x.tail ^ flip), x.has_tail};
    add_signed(t, FUSED ? sign_at(of) : broadcast(1), FUSED ? x : flipped);
}

INLINE pair pair_where(bits condition, pair x) {
    return (pair){where(condition, x.head), where(condition, x.tail), x.has_tail};
}

INLINE void add_terms(total t[N_KERNEL_BALLS], row_vector row, vec limit, bool weighted) {
    const vec one = broadcast(1);
    const pair w = single(row.w), y = single(row.y), d = exact_difference(row.p, row.y);
    const pair wy = weighted ? product(w, y) : y, wd = weighted ? product(w, d) : d;
    const vec sign = sign_at(d.head);
    add_signed(&t[BALL_W], one, w);
    add_signed(&t[BALL_Y], one, wy);
    add_signed(&t[BALL_D], one, wd);
    add_with_sign(&t[BALL_ABS_D], d.head, wd);
    add_with_sign(&t[BALL_ABS_Y], row.y, wy);
    add_square(&t[BALL_YY], wy, y, weighted);
    add_square(&t[BALL_DD], wd, d, weighted);
    add_product(&t[BALL_YD], wd, y);
    t[BALL_MAX_DISTANCE].low = larger(t[BALL_MAX_DISTANCE].low, absolute(d.head));

    /* In their sweep the reference stands for p. */
    add_with_sign(&t[BALL_REFERENCE_ABS_D], d.head, wd);
    add_product(&t[BALL_REFERENCE_DD], wd, d);

    /* The tail decides only where the head is on the limit. */
    const bits far = (bits)(MULTIPLY_ADD(sign, d.tail, absolute(d.head) - limit) > 0);
    add_product(&t[BALL_NEAR_DD], pair_where(~far, wd), d);
    add_signed(&t[BALL_FAR_ABS_D], where(far, sign), wd);
    if (weighted)
        add_signed(&t[BALL_FAR_W], one, pair_where(far, w));
    else
        t[BALL_FAR_W].high += where(far, one); /* a count, which is exact */
}

/* ---- Sweeps over the rows ------------------------------------------------------------------ */

/* Each sweep makes as many sums as fit the registers. */
#define SQUARE_SWEEP (BALL_BIT(W) | BALL_BIT(DD))
#define ERROR_SWEEP (SQUARE_SWEEP | BALL_BIT(ABS_D))
#define MAIN_SWEEP (ERROR_SWEEP | BALL_BIT(Y) | BALL_BIT(YY))
#define REFERENCE_SWEEP (BALL_BIT(REFERENCE_ABS_D) | BALL_BIT(REFERENCE_DD))
#define CROSS_SWEEP (BALL_BIT(D) | BALL_BIT(YD))
#define SIZE_SWEEP (BALL_BIT(ABS_Y) | BALL_BIT(MAX_DISTANCE))
#define HUBER_SWEEP (BALL_BIT(NEAR_DD) | BALL_BIT(FAR_W) | BALL_BIT(FAR_ABS_D))

/* A term is, but for its sign, at most the product of the roots of two of the squares. */
static const struct {
    unsigned char a, b;
} factors[N_KERNEL_BALLS] = {
    [BALL_W] = {OF_W, OF_W},
    [BALL_Y] = {OF_W, OF_YY},
    [BALL_YY] = {OF_YY, OF_YY},
    [BALL_D] = {OF_W, OF_DD},
    [BALL_ABS_D] = {OF_W, OF_DD},
    [BALL_DD] = {OF_DD, OF_DD},
    [BALL_YD] = {OF_YY, OF_DD},
    [BALL_ABS_Y] = {OF_W, OF_YY},
    [BALL_REFERENCE_ABS_D] = {OF_W, OF_REFERENCE_DD},
    [BALL_REFERENCE_DD] = {OF_REFERENCE_DD, OF_REFERENCE_DD},
    [BALL_NEAR_DD] = {OF_DD, OF_DD},
    [BALL_FAR_W] = {OF_W, OF_W},
    [BALL_FAR_ABS_D] = {OF_W, OF_DD},
};

INLINE vec size_of_sum(const vec norm[N_SQUARES], int k) {
    return norm[factors[k].a] * norm[factors[k].b];
}

INLINE void ask_for(uintptr_t address) { __builtin_prefetch((const void *)address); }

#define EACH_SUM_OF(k, which)                                                                      \
    _Pragma("GCC unroll 16") for (int k = 0; k < N_KERNEL_BALLS; k++) if ((which) >> k & 1)

/* `which` and `weighted` are constants, so the other sums cost nothing. */
INLINE void sweep_as(sweeping *s, unsigned which, bool weighted) {
    const bool of_reference = which == REFERENCE_SWEEP;
    const vec limit = broadcast(s->limit);
    const int step = s->step;
    const uintptr_t *next = s->rows->next, pace = s->pace;
    uintptr_t asked = s->asked;
    total t[N_KERNEL_BALLS];
    vec n_heavy = {0};
    if (!weighted) which &= ~BALL_BIT(W);
    EACH_SUM_OF(k, ~0u) t[k] = (total){START * size_of_sum(s->norm, k), broadcast(0)};
    const n4m_raw_rows *rows = s->rows;
    for (int i = s->first, end = s->end;; rows = s->last, i = 0, end = 1) {
        const double *y = rows->y, *p = predictor(rows, of_reference), *w = rows->w;
        for (; i < end; i += step, asked += pace) {
            const row_vector row = rows_at(y, p, w, i, weighted);
            add_terms(t, row, limit, weighted);
            n_heavy += where((bits)(row.w > LEAST_WEIGHT), broadcast(1));
            UNROLLED(a, 2 + weighted) ask_for(next[a] + asked);
            if (of_reference) ask_for(next[3] + (uintptr_t)i * sizeof(double));
        }
        if (!s->last || rows == s->last) break;
    }
    EACH_SUM_OF(k, which)
    s->total[k] = (total){t[k].high - START * size_of_sum(s->norm, k), t[k].low};
    if (which & BALL_BIT(W)) s->n_heavy = n_heavy;
    s->asked = asked;
}

#define DEFINE_SWEEP(name, which)                                                                  \
    static TARGET __attribute__((noinline)) void name(sweeping *s) {                               \
        if (s->rows->w)                                                                            \
            sweep_as(s, which, true);                                                              \
        else                                                                                       \
            sweep_as(s, which, false);                                                             \
    }

DEFINE_SWEEP(sweep_squares, SQUARE_SWEEP)
DEFINE_SWEEP(sweep_errors, ERROR_SWEEP)
DEFINE_SWEEP(sweep_main, MAIN_SWEEP)
DEFINE_SWEEP(sweep_reference, REFERENCE_SWEEP)
DEFINE_SWEEP(sweep_cross, CROSS_SWEEP)
DEFINE_SWEEP(sweep_sizes, SIZE_SWEEP)
DEFINE_SWEEP(sweep_huber, HUBER_SWEEP)
