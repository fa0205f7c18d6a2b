/* The sums of the first pass. For vector_body.h; docs/exactness.md has the proof.
 *
 * The sizes of a block's sums are guessed, and checked afterwards: a sum of squares only rises, so
 * its total tells whether its size held. By Cauchy and Schwarz, those bound all other sums.
 */
#include "vector_totals.h"

/* Within these limits nothing overflows, and an underflow costs under 2^-600: far below a radius.
 */
#define LEAST_SIZE 0x1p-400
#define SIZE_LIMIT 0x1p400

/* A guess leaves so much room above a level, and a level fades by so much with each block. So a
 * guess that fails has raised a level by as much as 21 blocks take off, and failures stay rare. */
#define HEADROOM 4
#define FADING (15.0 / 16)

/* After such a jump, so many blocks get a look instead: while sizes climb, guesses would all fail.
 */
#define WARY_BLOCKS 8

#define NEEDS_YY (BALL_BIT(Y) | BALL_BIT(YY) | BALL_BIT(YD) | BALL_BIT(ABS_Y))

/* The lanes share the cell at this place, or each has its own from there on. */
typedef struct {
    const n4m_ball_targets *to;
    int place;
    bool one_cell; /* a constant at every use */
    vec n;         /* the rows of each lane's cell */
} lanes;

/* For each lane, the sum over the lanes of its cell. */
INLINE vec pooled(const lanes *of, vec x) {
    if (!of->one_cell) return x;
    double sum = x[0];
    UNROLLED(lane, LANES - 1) sum += x[lane + 1];
    return broadcast(sum);
}

INLINE vec pooled_maximum(const lanes *of, vec x) {
    vec most = x;
    UNROLLED(lane, LANES) most = larger(most, broadcast(x[lane]));
    return of->one_cell ? most : x;
}

/* What each lane's cell has in an array of N_BALLS. */
INLINE vec of_cells(const lanes *of, const double *x) {
    return of->one_cell ? broadcast(x[of->place]) : load(x + of->place);
}

INLINE void set_cells(const lanes *of, double *to, bits taken, vec x) {
    if (of->one_cell)
        to[of->place] = x[0];
    else
        store(to + of->place, choose(taken, x, load(to + of->place)));
}

/* The least power of two whose square exceeds x + LEAST_SIZE. */
INLINE vec root_above(vec x) {
    return (vec)((((bits)(x + LEAST_SIZE) >> 52) + EXPONENT_BIAS + 2) >> 1 << 52);
}

/* ---- Guessing and checking the sizes ------------------------------------------------------- */

/* Returns false if no cell has only finite numbers. */
INLINE bool guess_by_look(vec guess[N_SQUARES], const sweeping *s, const lanes *of) {
    squares sum;
    look_at(&sum, s, false);
    guess[OF_W] = 1.001 * pooled(of, sum.w);
    guess[OF_YY] = 1.001 * pooled(of, sum.yy);
    guess[OF_DD] = 1.001 * pooled(of, sum.dd);
    guess[OF_REFERENCE_DD] = broadcast(0);
    if (s->rows->reference) {
        look_at(&sum, s, true);
        guess[OF_REFERENCE_DD] = 1.001 * pooled(of, sum.dd);
    }
    return ANY(guess[OF_DD] + guess[OF_REFERENCE_DD] < infinity());
}

/* Makes the totals of the squares, and of the sums that share their sweeps. `found` gets the first,
 * or 0 for one that is not needed. Returns the lanes in which all of them held. */
INLINE bits sum_squares(sweeping *s, vec found[N_SQUARES], const lanes *of) {
    const bool with_yy = of->to->wanted & NEEDS_YY, weighted = s->rows->w;
    const bool with_reference = s->rows->reference;
    (with_yy ? sweep_main : of->to->wanted & BALL_BIT(ABS_D) ? sweep_errors : sweep_squares)(s);
    if (with_reference) sweep_reference(s);
    found[OF_W] = weighted ? pooled(of, s->total[BALL_W].high) : of->n;
    found[OF_YY] = with_yy ? pooled(of, s->total[BALL_YY].high) : broadcast(0);
    found[OF_DD] = pooled(of, s->total[BALL_DD].high);
    found[OF_REFERENCE_DD] =
        with_reference ? pooled(of, s->total[BALL_REFERENCE_DD].high) : broadcast(0);
    bits held = weighted ? (bits)(pooled(of, s->n_heavy) == of->n) : ~(bits){0};
    UNROLLED(j, N_SQUARES) {
        const vec size = s->norm[j] * s->norm[j];
        held &= (bits)(found[j] < size) & (bits)(size <= SIZE_LIMIT);
    }
    return held;
}

/* The same with sizes that hold, where there are any: by the levels, or else by a look. */
INLINE bits sum_squares_safely(sweeping *s, vec found[N_SQUARES], const lanes *of, bool looks) {
    vec guess[N_SQUARES];
    UNROLLED(j, N_SQUARES) guess[j] = HEADROOM * of_cells(of, of->to->past->level[j]);
    for (;; looks = true) {
        if (looks && !guess_by_look(guess, s, of)) return (bits){0};
        if (!s->rows->w) guess[OF_W] = of->n;
        UNROLLED(j, N_SQUARES) s->norm[j] = root_above(guess[j]);
        const bits held = sum_squares(s, found, of);
        if (looks || !ANY(~held)) return held;
        const vec all = found[OF_W] + found[OF_YY] + found[OF_DD] + found[OF_REFERENCE_DD];
        if (!ANY(~held & (bits)(all < infinity()))) return held; /* no guess would do */
    }
}

INLINE void note_levels(const vec found[N_SQUARES], const lanes *of, bits taken, bits is_first) {
    n4m_past *past = of->to->past;
    bits jumped = {0};
    UNROLLED(j, N_SQUARES) {
        const vec before = of_cells(of, past->level[j]);
        jumped |= (bits)(found[j] > 2 * HEADROOM * before);
        set_cells(of, past->level[j], taken, larger(FADING * before, found[j] + LEAST_SIZE));
    }
    unsigned char *wary = &past->wary[of->place];
    *wary = ANY(jumped & taken & ~is_first) ? WARY_BLOCKS : (unsigned char)(*wary - (*wary > 0));
}

/* ---- From totals to balls ------------------------------------------------------------------ */

/* In units of the size. What goes into the `low` totals is at most 4 u for each row, and 8 u for
 * all the tails; on its way it is rounded once for each vector, and at most 10 times more. */
INLINE vec error_bound(const lanes *of) {
    const vec vectors = of->one_cell ? of->n / LANES : of->n;
    return 4 * U * (of->n + 2) * (vectors + 16) * U;
}

STATIC_ASSERT(roundings_of_a_block_hardly_compound, BLOCK_ROWS <= 1 << 10);

/* The sum at place k over the rows of both. A maximum is exact. */
INLINE ball joined(ball a, ball b, int k) {
    if (k == BALL_MAX_DISTANCE)
        return (ball){single(larger(a.centre.head, b.centre.head)), broadcast(LEAST_RADIUS)};
    return ball_difference(a, (ball){{-b.centre.head, -b.centre.tail, true}, b.radius});
}

INLINE void add_to_cells(const lanes *of, int k, ball x, bits taken, bool all_are_first) {
    n4m_balls *sum = &of->to->sums[k];
    if (!all_are_first) {
        const pair before = {of_cells(of, sum->head), of_cells(of, sum->tail), true};
        x = joined((ball){before, of_cells(of, sum->radius)}, x, k);
    }
    set_cells(of, sum->head, taken, x.centre.head);
    set_cells(of, sum->tail, taken, x.centre.tail);
    set_cells(of, sum->radius, taken, x.radius);
}

INLINE void add_totals(const sweeping *s, const vec found[N_SQUARES], const lanes *of, bits taken,
                       bool all_are_first) {
    const unsigned counts = s->rows->w ? 0 : BALL_BIT(W) | BALL_BIT(FAR_W);
    const vec bound = error_bound(of);
    vec tight[N_SQUARES]; /* the norms that would just have held */
    UNROLLED(j, N_SQUARES) tight[j] = root_above(found[j] + 0x1p-30 * s->norm[j] * s->norm[j]);
    for (unsigned left = of->to->wanted; left; left &= left - 1) {
        const int k = __builtin_ctz(left);
        const total *t = &s->total[k];
        ball x;
        if (k == BALL_MAX_DISTANCE) {
            x = (ball){single(pooled_maximum(of, t->low)), broadcast(LEAST_RADIUS)};
        } else if (counts >> k & 1) {
            x = (ball){single(k == BALL_W ? of->n : pooled(of, t->high)), broadcast(0)};
        } else {
            x = (ball){exact_difference(pooled(of, t->high), -pooled(of, t->low)),
                       bound * size_of_sum(s->norm, k)};
            if (!FUSED) x.radius += 3 * SPLIT_ERROR * size_of_sum(tight, k);
        }
        add_to_cells(of, k, x, taken, all_are_first);
    }
}

/* ---- The kernel's functions ---------------------------------------------------------------- */

/* Returns the lanes that it took. */
INLINE bits sum_lanes(sweeping *s, const lanes *of) {
    const n4m_past *past = of->to->past;
    const bits is_first = (bits)(of_cells(of, past->level[OF_DD]) == 0);
    vec found[N_SQUARES] = {{0}};
    const bits taken = sum_squares_safely(s, found, of, past->wary[of->place] || ANY(is_first));
    if (!ANY(taken)) return taken;
    note_levels(found, of, taken, is_first);
    if (of->to->wanted & CROSS_SWEEP) sweep_cross(s);
    if (of->to->wanted & SIZE_SWEEP) sweep_sizes(s);
    if (of->to->wanted & HUBER_SWEEP) sweep_huber(s);
    add_totals(s, found, of, taken, !ANY(~is_first));
    return taken;
}

/* All sweeps share the asking for the next block, so that memory never stands idle. */
INLINE void start_sweeping(sweeping *s, const n4m_ball_targets *to, const n4m_raw_rows *rows,
                           int step, int end) {
    const unsigned n_sweeps = 1u + !!rows->reference + !!(to->wanted & CROSS_SWEEP) +
                              !!(to->wanted & SIZE_SWEEP) + !!(to->wanted & HUBER_SWEEP);
    s->rows = rows;
    s->last = NULL;
    s->first = 0;
    s->end = end;
    s->step = step;
    s->limit = to->limit;
    s->asked = 0;
    s->pace = ((unsigned)sizeof(vec) + n_sweeps - 1) / n_sweeps;
}

static TARGET bool sum_cell(const n4m_ball_targets *to, int place, const n4m_raw_rows *rows) {
    const int n = rows->n, whole = n - n % LANES;
    double padded[4][LANES];
    const n4m_raw_rows last = {padded[0], padded[1], padded[2], padded[3], LANES, NULL};
    sweeping s;
    start_sweeping(&s, to, rows, LANES, whole);
    if (whole < n) {
        const double *const arrays[] = {rows->y, rows->p, rows->w, rows->reference};
        UNROLLED(a, 4)
            if (arrays[a]) store(padded[a], load_padded(arrays[a], whole, n));
        s.last = &last;
    }
    return sum_lanes(&s, &(lanes){to, place, true, broadcast(n)})[0];
}

static TARGET unsigned sum_tile(const n4m_ball_targets *to, const n4m_raw_rows *tile,
                                const double n[N_BALLS]) {
    unsigned refused = 0;
    sweeping s;
    start_sweeping(&s, to, tile, N_BALLS, tile->n * N_BALLS);
    for (int j = 0; j < N_BALLS; s.first = j += LANES) {
        const bits taken = sum_lanes(&s, &(lanes){to, j, false, load(n + j)});
        for (int lane = 0; ANY(~taken) && lane < LANES; lane++)
            refused |= (unsigned)!taken[lane] << (j + lane);
    }
    return refused;
}

static TARGET void merge_sums(n4m_balls *sums, const n4m_balls *others, unsigned wanted,
                              int count) {
    for (int k = 0; k < N_KERNEL_BALLS; k++)
        for (int i = 0; wanted >> k & 1 && i < count; i += LANES)
            store_ball(&sums[k], i,
                       joined(load_ball(&sums[k], i, 1), load_ball(&others[k], i, 1), k));
}

static const n4m_first_pass_kernel first_pass = {sum_cell,  sum_tile,       merge_sums,
                                                 add_balls, multiply_balls, round_balls};
