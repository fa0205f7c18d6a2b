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

/* The places of the sums of w, w y, w y^2, w d, w |d|, w d^2 and w y d, with d = p - y. */
enum {
    MOMENT_W,
    MOMENT_Y,
    MOMENT_YY,
    MOMENT_D,
    MOMENT_ABS_D,
    MOMENT_DD,
    MOMENT_YD,
    N_KERNEL_MOMENTS
};

/* As bits, those that are made only if one of them is wanted. */
#define CROSS_SUMS (1u << MOMENT_D | 1u << MOMENT_YD)

/* Up to BLOCK_ROWS rows. Without weights, w is NULL. */
typedef struct {
    const double *y, *p, *w;
    int n;
} n4m_stretch;

/* Those with a `count` work on at least the first so many balls. A result may be an operand. */
typedef struct {
    /* Sets the ball at this place of each sum. It refuses rows beyond its range, as are all that
     * are not finite or have a weight <= 0: then it returns false, and the balls mean nothing.
     * Meanwhile it asks memory for as many doubles from each address in `next`. */
    bool (*sum)(n4m_balls sums[N_KERNEL_MOMENTS], int place, const n4m_stretch *rows,
                unsigned wanted, const uintptr_t next[3]);

    /* The same for N_BALLS cells at once. Row i of cell j is at [i * N_BALLS + j] in the tile, and
     * zeros follow its n[j] rows. Returns a bit for each cell that it refuses. */
    unsigned (*sum_tile)(n4m_balls sums[N_KERNEL_MOMENTS], const n4m_stretch *tile,
                         const double n[N_BALLS], unsigned wanted);

    /* a + sign * b, for a sign of 1 or -1 */
    void (*add)(n4m_balls *result, const n4m_balls *a, double sign, const n4m_balls *b, int count);
    void (*multiply)(n4m_balls *result, const n4m_balls *a, const n4m_balls *b, int count);

    /* The double nearest to the quotient (degree 1) or to its root (2), if that is the same for
     * all numbers in the balls. Where that is in doubt, NaN. */
    void (*round)(double result[N_BALLS], const n4m_balls *numerator, const n4m_balls *denominator,
                  int degree, int count);
} n4m_first_pass_kernel;

#endif
