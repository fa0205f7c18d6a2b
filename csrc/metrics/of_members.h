/* The formulas of predictions that are distributions. They are correctly rounded. */
#ifndef N4M_OF_MEMBERS_H
#define N4M_OF_MEMBERS_H

#include "of_moments.h"

/* The CRPS is the WIS of the sorted members at the levels (2k - 1) / 2m, so they share a sum. */
static double wis(moments *m) { return quotient(m, SUM(LOSS), SUM(DIVISOR)); }
static double crps_fair(moments *m) { return quotient(m, SUM(FAIR_LOSS), SUM(DIVISOR)); }

static double wql(moments *m) {
    return quotient(m, times(m, SUM(LOSS), SUM(W)), times(m, SUM(DIVISOR), SUM(ABS_Y)));
}

static double sql(moments *m) {
    return quotient(m, times(m, SUM(LOSS), integer(m, m->sums->n_naive)),
                    times(m, SUM(DIVISOR), SUM(NAIVE_ABS_D)));
}

static double spread(moments *m) { return root_of_quotient(m, SUM(VARIANCE), SUM(DIVISOR)); }

static double spread_skill(moments *m) {
    return spread_over_error(m, SUM(WIDENED_VARIANCE), SUM(MEAN_DD));
}

#endif
