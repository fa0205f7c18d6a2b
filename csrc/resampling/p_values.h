/* The p-value of a difference. */
#ifndef N4M_P_VALUES_H
#define N4M_P_VALUES_H

#include "statistic.h"

/* Where so many resamples have a pivot as large as the sample's evidence. */
double n4m_p_value_of_count(int64_t as_large, int64_t n_resamples, double effective_units);

/* 1 minus the highest level at which its interval leaves out 0. */
double n4m_interval_p_value(const n4m_statistic *difference, const n4m_scatter *scatter);

/* The two-sided p-value of a difference, from the pairs of scores that the swaps gave. */
double n4m_swap_p_value(double difference, const double *pairs, int64_t n_swaps, bool exhaustive);

/* Holm's correction of those listed that are not NaN. False if out of memory. */
bool n4m_correct_holm(double *p, const int64_t *listed, int64_t count);

#endif
