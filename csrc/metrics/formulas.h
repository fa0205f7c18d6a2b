/* The table of metrics. Each formula stands once, in formulas.c. */
#ifndef N4M_FORMULAS_H
#define N4M_FORMULAS_H

#include "moments.h"

#define N_METRICS 26

typedef struct {
    n4m_stats_metric_t about;
    n4m_needs needs;                /* beyond SUM_W, which is always there */
    double (*evaluate)(moments *m); /* for n > 0 */
} n4m_metric;

/* Stored accumulators name a metric by its place here, so a new one goes last. */
extern const n4m_metric n4m_metrics[N_METRICS];

enum { METRIC_RMSE = 2, METRIC_MAE = 3, METRIC_R2 = 4 };

/* R2 = significand * 2^exponent, in libn4m's form: the exponent is 0 unless SSE/SST >= 2^999. */
double n4m_scaled_r2(moments *m, int *exponent);

/* The criteria of an MSE of mse * 2^exponent, with mse >= 0 or NaN. */
double n4m_aic(double mse, int exponent, int64_t n, int64_t k);
double n4m_bic(double mse, int exponent, int64_t n, int64_t k);

double n4m_percent(n4m_arena *arena, exact part, exact whole);

#endif
