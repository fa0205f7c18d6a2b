/* The table of metrics. Each formula stands once, in a header that table.c includes. */
#ifndef N4M_TABLE_H
#define N4M_TABLE_H

#include "moments.h"

/* The numbers that a metric takes in its brackets. */
typedef struct {
    bool (*admits)(double finite);
    const char *in_words, *example;
} n4m_domain;

typedef struct {
    n4m_stats_metric_t about;
    n4m_kinds sums; /* beyond SUM_W, which is always there */
    n4m_order_needs order;
    const n4m_domain *domain;       /* for N4M_STATS_NEEDS_NUMBER */
    double (*evaluate)(moments *m); /* for n > 0 */
} n4m_metric;

extern const n4m_metric n4m_metrics[];
extern const int n4m_metric_count;

/* One that no user can ask for. */
extern const n4m_metric n4m_mean_weight;

/* The place of a metric's formula in OF_MOMENTS, or -1. */
int n4m_formula_of(const n4m_metric *metric);

/* The rows of the default metrics, and of the plain mean of d. */
enum {
    METRIC_RMSE = 2,
    METRIC_MAE = 3,
    METRIC_R2 = 4,
    METRIC_BIAS = 5,
    METRIC_COVERAGE = 49,
    METRIC_WIDTH = 50,
    METRIC_MEAN = 61,
    METRIC_CRPS = 62,
    METRIC_WIS = 66
};

#endif
