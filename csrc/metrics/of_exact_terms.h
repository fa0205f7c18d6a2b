/* The formulas that need further exact sums. They are correctly rounded too. */
#ifndef N4M_OF_EXACT_TERMS_H
#define N4M_OF_EXACT_TERMS_H

#include "of_moments.h"

static double within_2fold(moments *m) { return percent(m, SUM(WITHIN_2FOLD_W), SUM(RATIO_W)); }
static double within_fold(moments *m) { return percent(m, SUM(WITHIN_FOLD_W), SUM(RATIO_W)); }

static double within_percent(moments *m) { return percent(m, SUM(WITHIN_PERCENT_W), SUM(W)); }

static double rmse_over(moments *m, exact spread) {
    return root_of_quotient(m, SUM(DD), times(m, SUM(W), squared(m, spread)));
}

static double nrmse_range(moments *m) {
    return rmse_over(m, plus(m, SUM(MAX_Y), SUM(MAX_MINUS_Y)));
}

static double rer(moments *m) {
    exact range = plus(m, SUM(MAX_Y), SUM(MAX_MINUS_Y));
    return spread_over_error(m, times(m, squared(m, range), times(m, SUM(W), rows_less(m, 1))),
                             var_d(m));
}

/* ---- Intervals ----------------------------------------------------------------------------- */

static double coverage(moments *m) { return quotient(m, SUM(COVERED_W), SUM(W)); }
static double width(moments *m) { return quotient(m, SUM(WIDTH), SUM(W)); }

static double interval_score(moments *m) {
    exact alpha = minus(m, integer(m, 1), number(m, m->parameter));
    return quotient(m, plus(m, times(m, alpha, SUM(WIDTH)), times(m, integer(m, 2), SUM(MISS))),
                    times(m, alpha, SUM(W)));
}

#endif
