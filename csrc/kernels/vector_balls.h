/* Arithmetic on balls, one in each lane. For vector_body.h. With u = 2^-53, an operation
 * on doubles errs by at most u times its result, or by 2^-1075 if it underflows. */
#define U 0x1p-53

INLINE vec absolute(vec x) { return (vec)((bits)x & ~SIGN_BIT); }

/* The number head + tail. `has_tail` is a constant at every use, and spares products with 0. */
typedef struct {
    vec head, tail;
    bool has_tail;
} pair;

INLINE pair single(vec x) { return (pair){x, broadcast(0), false}; }

/* a - b exactly, by the TwoSum of Møller and Knuth. */
INLINE pair exact_difference(vec a, vec b) {
    vec head = a - b, b_part = a - head;
    return (pair){head, (a - (head + b_part)) + (b_part - b), true};
}

/* a b + c, within 2 u of the result plus SPLIT_ERROR |a b|. */
#if FUSED
#define SPLIT_ERROR 0
INLINE vec nearly_fused(vec a, vec b, vec c) { return MULTIPLY_ADD(a, b, c); }
#else
/* The product of the upper 26 bits is exact. The rest is below 2^-24 |a b|, and the roundings that
 * it enlarges cost 2.5 u times that. */
#define SPLIT_ERROR 0x1p-75
INLINE vec upper(vec x) { return (vec)((bits)x & UINT64_MAX << 27); }
INLINE vec nearly_fused(vec a, vec b, vec c) {
    return (upper(a) * upper(b) + c) + (upper(a) * (b - upper(b)) + (a - upper(a)) * b);
}
#endif

/* a b + c, for a c that cancels most of it. The product of the tails is left out. */
INLINE vec remainder_of(pair a, pair b, vec c) {
    vec rest = nearly_fused(a.head, b.head, c);
    if (a.has_tail) rest = MULTIPLY_ADD(a.tail, b.head, rest);
    if (b.has_tail) rest = MULTIPLY_ADD(a.head, b.tail, rest);
    return rest;
}

/* The same for b = a. Without fusing, it has fewer steps and errs by 1.25 SPLIT_ERROR a^2 more. */
INLINE vec remainder_of_square(pair a, vec c) {
#if FUSED
    return remainder_of(a, a, c);
#else
    const vec most = upper(a.head), rest = a.head - most;
    return (most * most + c) + (a.has_tail ? rest + a.tail : rest) * (a.head + most);
#endif
}

INLINE pair product(pair a, pair b) {
    vec head = a.head * b.head;
    return (pair){head, remainder_of(a, b, -head), true};
}

typedef struct {
    pair centre;
    vec radius;
} ball;

/* Makes up for 30 factors of 1 - u in the computing of a bound, and for any underflow. */
INLINE vec widened(vec bound) {
    return MULTIPLY_ADD(bound, broadcast(1 + 32 * U), broadcast(LEAST_RADIUS));
}

INLINE ball ball_around(pair x, vec radius) {
    return (ball){exact_difference(x.head, -x.tail), widened(radius)};
}

/* The two additions of tails round u and 2 u times `size`, at most. */
INLINE ball ball_difference(ball a, ball b) {
    pair x = exact_difference(a.centre.head, b.centre.head);
    x.tail += a.centre.tail - b.centre.tail;
    vec size = absolute(a.centre.head) + absolute(b.centre.head);
    return ball_around(x, a.radius + b.radius + 4 * U * U * size);
}

/* The product's tail has three parts of at most u |head|. Their roundings, with the part that is
 * left out, come to 10 u^2 |head|. */
INLINE ball ball_product(ball a, ball b) {
    pair x = product(a.centre, b.centre);
    vec carried = (absolute(a.centre.head) + a.radius) * b.radius;
    carried += a.radius * absolute(b.centre.head);
    return ball_around(x, carried + (16 * U * U + 2 * SPLIT_ERROR) * absolute(x.head));
}

/* numerator - x^degree * denominator */
INLINE ball residual(ball numerator, ball denominator, vec x, int degree) {
    const ball point = {single(x), broadcast(0)};
    if (degree == 2) denominator = ball_product(point, denominator);
    return ball_difference(numerator, ball_product(point, denominator));
}

/* The derivative of x^degree. */
INLINE vec slope_at(vec x, int degree) { return degree == 2 ? x + x : broadcast(1); }

/* The quotient or its root, after a step of Newton's method. It needs no proof. */
INLINE vec estimate(pair numerator, pair denominator, int degree) {
    vec x = numerator.head / denominator.head;
    if (degree == 2) x = (vec)SQUARE_ROOT(x);
    const vec excess =
        degree == 2 ? remainder_of(product(single(x), single(x)), denominator, -numerator.head)
                    : remainder_of(single(x), denominator, -numerator.head);
    return x + (numerator.tail - excess) / (denominator.head * slope_at(x, degree));
}

/* x is the rounding if the residual is less than it would be at the nearer midpoint, which is
 * `reach` times the denominator. Its radius would take off at most 2 u times the residual's radius,
 * which `widened` makes up for. */
INLINE vec if_certain(vec x, ball numerator, ball denominator, int degree) {
    const vec divisor = denominator.centre.head;
    const ball off = residual(numerator, denominator, x, degree);
    const vec size = absolute(x), half_gap = 0.5 * (size - (vec)((bits)size - 1));
    const vec reach = half_gap * slope_at(x, degree);
    const vec most = absolute(off.centre.head) + off.radius;
    const bits certain = (bits)(widened(most) < reach * absolute(divisor)) &
                         (bits)((degree == 2 ? x : size) > 0x1p-400);
    return (vec)((bits)x | ~certain); /* all ones is a NaN */
}

STATIC_ASSERT(balls_fill_whole_vectors, N_BALLS % LANES == 0);

INLINE ball load_ball(const n4m_balls *x, int i, double sign) {
    return (ball){{sign * load(x->head + i), sign * load(x->tail + i), true}, load(x->radius + i)};
}

INLINE void store_ball(n4m_balls *to, int i, ball x) {
    store(to->head + i, x.centre.head);
    store(to->tail + i, x.centre.tail);
    store(to->radius + i, x.radius);
}

static TARGET void add_balls(n4m_balls *result, const n4m_balls *a, double sign, const n4m_balls *b,
                             int count) {
    for (int i = 0; i < count; i += LANES)
        store_ball(result, i, ball_difference(load_ball(a, i, 1), load_ball(b, i, -sign)));
}

static TARGET void multiply_balls(n4m_balls *result, const n4m_balls *a, const n4m_balls *b,
                                  int count) {
    for (int i = 0; i < count; i += LANES)
        store_ball(result, i, ball_product(load_ball(a, i, 1), load_ball(b, i, 1)));
}

/* In two loops, since the CPU overlaps the vectors of a short one better. */
static TARGET void round_balls(double x[N_BALLS], const n4m_balls *a, const n4m_balls *b,
                               int degree, int count) {
    for (int i = 0; i < count; i += LANES)
        store(x + i, estimate(load_ball(a, i, 1).centre, load_ball(b, i, 1).centre, degree));
    for (int i = 0; i < count; i += LANES)
        store(x + i, if_certain(load(x + i), load_ball(a, i, 1), load_ball(b, i, 1), degree));
}
