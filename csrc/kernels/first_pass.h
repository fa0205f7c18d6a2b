/* A kernel's part in the first pass, which sums cheaply and bounds its own error. The proof is in
 * docs/exactness.md. */
#ifndef N4M_KERNELS_FIRST_PASS_H
#define N4M_KERNELS_FIRST_PASS_H

#include <stdbool.h>
#include <stdint.h>

#define N_BALLS 16

/* A ball stands for a number that is within `radius` of head + tail, where |tail| <= 2^-53 |head|.
 * Its radius is at least LEAST_RADIUS, unless its head is a whole number. A ball with a part that
 * is not finite says nothing, and neither does any that is computed from it. */
typedef struct {
    double head[N_BALLS], tail[N_BALLS], radius[N_BALLS];
} n4m_balls;

#define LEAST_RADIUS 0x1p-1000

/* The places of the sums, which are those of the same names in sums/kinds.h. */
enum {
    BALL_W,
    BALL_Y,
    BALL_YY,
    BALL_D,
    BALL_ABS_D,
    BALL_DD,
    BALL_YD,
    BALL_ABS_Y,
    BALL_MAX_DISTANCE,
    BALL_REFERENCE_ABS_D,
    BALL_REFERENCE_DD,
    BALL_NEAR_DD,
    BALL_FAR_W,
    BALL_FAR_ABS_D,
    N_KERNEL_BALLS
};

#define BALL_BIT(name) (1u << BALL_##name)

/* The four sums whose terms are squares. They bound all others. */
enum { OF_W, OF_YY, OF_DD, OF_REFERENCE_DD, N_SQUARES };

/* What the kernel remembers of each cell's blocks, to guess the sizes of the next. */
typedef struct {
    double level[N_SQUARES][N_BALLS]; /* the most that one added lately; 0 before the first */
    unsigned char wary[N_BALLS];      /* how many more are to get a look instead */
} n4m_past;

/* For N_BALLS cells. The wanted sums and the past start as zeros, and only the kernel changes them.
 */
typedef struct {
    n4m_balls *sums;
    n4m_past *past;
    unsigned wanted; /* the places, as bits */
    double limit;    /* the largest |d| that is near */
} n4m_ball_targets;

/* Up to BLOCK_ROWS rows. Without weights, w is NULL. */
typedef struct {
    const double *y, *p, *w;
    int n;
} n4m_stretch;

/* Rows as they come, and where the like of each array lies that will be summed next. */
typedef struct {
    const double *y, *p, *w, *reference; /* the last two may be NULL */
    int n;
    const uintptr_t *next;
} n4m_raw_rows;

/* Those with a `count` work on at least the first so many balls. A result may be an operand. */
typedef struct {
    /* Adds the rows to the cell at this place. It refuses rows beyond its range, as are all that
     * are not finite or have a weight <= 0: then it adds none, and returns false. */
    bool (*sum)(const n4m_ball_targets *to, int place, const n4m_raw_rows *rows);

    /* The same for N_BALLS cells at once. Row i of cell j is at [i * N_BALLS + j] in the tile, and
     * zeros follow its n[j] rows. Returns a bit for each cell that it refuses. */
    unsigned (*sum_tile)(const n4m_ball_targets *to, const n4m_raw_rows *tile,
                         const double n[N_BALLS]);

    /* Takes in the wanted sums of other rows. */
    void (*merge)(n4m_balls *sums, const n4m_balls *others, unsigned wanted, int count);

    /* a + sign * b, for a sign of 1 or -1 */
    void (*add)(n4m_balls *result, const n4m_balls *a, double sign, const n4m_balls *b, int count);
    void (*multiply)(n4m_balls *result, const n4m_balls *a, const n4m_balls *b, int count);

    /* The double nearest to the quotient (degree 1) or to its root (2), if that is the same for
     * all numbers in the balls. Where that is in doubt, NaN. */
    void (*round)(double result[N_BALLS], const n4m_balls *numerator, const n4m_balls *denominator,
                  int degree, int count);
} n4m_first_pass_kernel;

#endif
