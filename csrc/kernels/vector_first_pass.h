/* The sums of the first pass. For vector_body.h; docs/exactness.md has the proof.
 *
 * A first look at a block gives each sum a `size`: a power of two that the magnitudes of its terms
 * hardly exceed in all. A lane's total starts at 6 size, and so stays between 4 size and 8 size.
 * There the difference of two totals is exact, which tells what each addition rounded away.
 */
#define START 6

/* Within these limits nothing overflows, and an underflow costs under 2^-600: far below a radius.
 */
#define LEAST_WEIGHT 0x1p-200
#define LEAST_SIZE 0x1p-400
#define SIZE_LIMIT 0x1p400

/* Vectors of rows, `step` doubles apart. The lanes share one cell, or each has its own. */
typedef struct {
    n4m_stretch rows;
    int step;
    vec n; /* the rows of each lane's cell */
    const uintptr_t *next;
    n4m_balls *sums;
    int place;
    bool one_cell;
} lanes;

/* For each lane, the sum over the lanes of its cell. */
INLINE vec pooled(const lanes *of, vec x) {
    if (!of->one_cell) return x;
    double total = x[0];
    UNROLLED(lane, LANES - 1) total += x[lane + 1];
    return broadcast(total);
}

typedef struct {
    vec y, p, w;
} row_vector;

INLINE row_vector rows_at(n4m_stretch rows, int i, bool weighted, bool padded) {
    const int n = padded ? rows.n : i + LANES;
    return (row_vector){load_padded(rows.y, i, n), load_padded(rows.p, i, n),
                        weighted ? load_padded(rows.w, i, n) : broadcast(1)};
}

/* ---- The first look ------------------------------------------------------------------------ */

/* Every term is a product of two of sqrt(w), sqrt(w) y and sqrt(w) d. By Cauchy and Schwarz, the
 * product of their norms bounds the sum of its magnitudes. */
typedef struct {
    vec one, y, d;
} norms;

typedef struct {
    vec w, yy, dd, n_heavy;
} squares;

INLINE void add_squares(squares *s, row_vector row) {
    const vec d = row.p - row.y;
    s->w += row.w;
    s->n_heavy += (vec)((bits)(row.w > LEAST_WEIGHT) & (bits)broadcast(1));
    s->yy = MULTIPLY_ADD(row.w * row.y, row.y, s->yy);
    s->dd = MULTIPLY_ADD(row.w * d, d, s->dd);
}

/* The least power of two whose square exceeds x + LEAST_SIZE. */
INLINE vec root_above(vec x) {
    return (vec)((((bits)(x + LEAST_SIZE) >> 52) + EXPONENT_BIAS + 2) >> 1 << 52);
}

/* Returns which lanes are within the limits. */
INLINE ints find_norms(norms *norm, const lanes *of, bool weighted) {
    enum { WAYS = REGISTERS / 8 }; /* so that no addition waits for the one before */
    const n4m_stretch rows = of->rows;
    const int step = of->step;
    squares s[WAYS] = {0};
    int i = 0;
    for (; i + (WAYS - 1) * step + LANES <= rows.n; i += WAYS * step)
        UNROLLED(k, WAYS) add_squares(&s[k], rows_at(rows, i + k * step, weighted, false));
    UNROLLED(k, WAYS - 1)
        *s = (squares){s->w + s[k + 1].w, s->yy + s[k + 1].yy, s->dd + s[k + 1].dd,
                       s->n_heavy + s[k + 1].n_heavy};
    for (; i < rows.n; i += step) add_squares(s, rows_at(rows, i, weighted, true));
    const vec w = weighted ? pooled(of, s->w) : of->n;
    const vec yy = pooled(of, s->yy), dd = pooled(of, s->dd);
    *norm = (norms){root_above(w), root_above(yy), root_above(dd)};
    const ints small = (ints)(w + yy + dd < SIZE_LIMIT);
    return weighted ? small & (ints)(pooled(of, s->n_heavy) == of->n) : small;
}

/* ---- The sums ------------------------------------------------------------------------------ */

typedef struct {
    vec high, low;
} total;

INLINE void add_product(total *t, pair a, pair b) {
    const vec before = t->high;
    t->high = MULTIPLY_ADD(a.head, b.head, before);
    t->low += remainder_of(a, b, before - t->high);
}

/* The same for a factor of 1 or -1, which needs no splitting. */
INLINE void add_signed(total *t, vec sign, pair x) {
    const vec before = t->high;
    t->high = MULTIPLY_ADD(sign, x.head, before);
    const vec rest = MULTIPLY_ADD(sign, x.head, before - t->high);
    t->low += x.has_tail ? MULTIPLY_ADD(sign, x.tail, rest) : rest;
}

INLINE void add_terms(total t[N_KERNEL_MOMENTS], row_vector row, bool weighted) {
    const vec one = broadcast(1);
    const pair w = single(row.w), y = single(row.y), d = exact_difference(row.p, row.y);
    const pair wy = weighted ? product(w, y) : y, wd = weighted ? product(w, d) : d;
    add_signed(&t[MOMENT_W], one, w);
    add_signed(&t[MOMENT_Y], one, wy);
    add_signed(&t[MOMENT_D], one, wd);
    add_signed(&t[MOMENT_ABS_D], (vec)(((bits)d.head & SIGN_BIT) | (bits)one), wd);
    add_product(&t[MOMENT_YY], wy, y);
    add_product(&t[MOMENT_DD], wd, d);
    add_product(&t[MOMENT_YD], wd, y);
}

/* In units of the size. What goes into the `low` totals is at most 4 u for each row, and 8 u for
 * all the tails; on its way it is rounded once for each vector, and at most 10 times more. */
INLINE vec error_bound(const lanes *of) {
    const vec vectors = of->one_cell ? of->n / LANES : of->n;
    return 4 * U * (of->n + 2) * (vectors + 16) * U + 3 * SPLIT_ERROR;
}

STATIC_ASSERT(roundings_of_a_block_hardly_compound, BLOCK_ROWS <= 1 << 10);

INLINE void set_sum(const lanes *of, int k, ball x) {
    n4m_balls *sum = &of->sums[k];
    if (of->one_cell) {
        sum->head[of->place] = x.centre.head[0];
        sum->tail[of->place] = x.centre.tail[0];
        sum->radius[of->place] = x.radius[0];
    } else {
        store_ball(sum, of->place, x);
    }
}

/* `which` and `weighted` are constants, so the other sums cost nothing. */
INLINE void sum_some(const lanes *of, norms norm, unsigned which, bool weighted) {
    const vec size[N_KERNEL_MOMENTS] = {
        [MOMENT_W] = norm.one * norm.one, [MOMENT_Y] = norm.one * norm.y,
        [MOMENT_YY] = norm.y * norm.y,    [MOMENT_D] = norm.one * norm.d,
        [MOMENT_DD] = norm.d * norm.d,    [MOMENT_ABS_D] = norm.one * norm.d,
        [MOMENT_YD] = norm.y * norm.d,
    };
    const n4m_stretch rows = of->rows;
    total t[N_KERNEL_MOMENTS];
    UNROLLED(k, N_KERNEL_MOMENTS) t[k] = (total){START * size[k], broadcast(0)};
    int i = 0;
    for (; i + LANES <= rows.n; i += of->step) {
        add_terms(t, rows_at(rows, i, weighted, false), weighted);
        UNROLLED(a, 2 + weighted)
            __builtin_prefetch((const void *)(of->next[a] + (uintptr_t)i * sizeof(double)));
    }
    if (i < rows.n) add_terms(t, rows_at(rows, i, weighted, true), weighted);
    UNROLLED(k, N_KERNEL_MOMENTS) {
        if (!(which >> k & 1)) continue;
        const vec high = pooled(of, t[k].high - START * size[k]), low = pooled(of, t[k].low);
        const ball sum = {exact_difference(high, -low), error_bound(of) * size[k]};
        set_sum(of, k, k == MOMENT_W && !weighted ? (ball){single(of->n), broadcast(0)} : sum);
    }
}

INLINE ints sum_wanted(const lanes *of, unsigned wanted, bool weighted) {
    norms norm;
    const ints taken = find_norms(&norm, of, weighted);
    if (!ANY(taken)) return taken;
    sum_some(of, norm, ~CROSS_SUMS, weighted);
    if (wanted & CROSS_SUMS) sum_some(of, norm, CROSS_SUMS, weighted);
    return taken;
}

static TARGET ints sum_lanes(const lanes *of, unsigned wanted) {
    return of->rows.w ? sum_wanted(of, wanted, true) : sum_wanted(of, wanted, false);
}

static TARGET bool sum_cell(n4m_balls sums[N_KERNEL_MOMENTS], int place, const n4m_stretch *rows,
                            unsigned wanted, const uintptr_t next[3]) {
    const lanes all = {*rows, LANES, broadcast(rows->n), next, sums, place, true};
    return sum_lanes(&all, wanted)[0];
}

static TARGET unsigned sum_tile(n4m_balls sums[N_KERNEL_MOMENTS], const n4m_stretch *tile,
                                const double n[N_BALLS], unsigned wanted) {
    const uintptr_t next[3] = {(uintptr_t)tile->y, (uintptr_t)tile->y, (uintptr_t)tile->y};
    unsigned refused = 0;
    for (int j = 0; j < N_BALLS; j += LANES) {
        const n4m_stretch rows = {tile->y + j, tile->p + j, tile->w ? tile->w + j : NULL,
                                  tile->n * N_BALLS - j};
        const ints taken =
            sum_lanes(&(lanes){rows, N_BALLS, load(n + j), next, sums, j, false}, wanted);
        for (int lane = 0; lane < LANES; lane++) refused |= (unsigned)!taken[lane] << (j + lane);
    }
    return refused;
}

static const n4m_first_pass_kernel first_pass = {sum_cell, sum_tile, add_balls, multiply_balls,
                                                 round_balls};
