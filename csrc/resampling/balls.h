/* Rounds the scores of several replicates at once, on the balls of the first pass. */
#ifndef N4M_RESAMPLING_BALLS_H
#define N4M_RESAMPLING_BALLS_H

#include "../metrics/first_pass.h"

/* Sets ball i around x. Its first four digits have at least 97 bits, and the two roundings below
 * are each at most 2^-84 of the head. */
static inline void set_ball(n4m_balls *balls, int i, n4m_dyadic x) {
    const int top = x.place + x.length - 1;
    const bool in_range = top > -24 && top < 24;
    const double unit = x.sign * power_of_two(in_range ? DIGIT_BITS * top : 0);
    double digit[4];
    for (int j = 0; j < 4; j++) digit[j] = j < x.length ? x.digit[x.length - 1 - j] : 0;
    const double upper = digit[0] + digit[1] * 0x1p-32;
    const double lower =
        (digit[0] - upper + digit[1] * 0x1p-32) + (digit[2] * 0x1p-64 + digit[3] * 0x1p-96);
    const double head = upper + lower;
    balls->head[i] = head * unit;
    balls->tail[i] = (upper - head + lower) * unit;
    balls->radius[i] = in_range ? magnitude(head * unit) * 0x1p-82 : infinity();
}

static inline void append_as_balls(n4m_ball_sums *balls, const n4m_sums *sums, n4m_arena *arena) {
    for (int i = 0; i < sums->plan->count; i++)
        set_ball(&balls->moment[sums->plan->id[i].kind], balls->count,
                 n4m_dyadic_of_sum(arena_cleared(arena), &sums->total[i].sum));
    balls->n[balls->count++] = (double)sums->n;
}

#endif
