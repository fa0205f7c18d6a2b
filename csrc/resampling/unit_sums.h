/* The exact sums of every unit, as a table of integers. The sums of any list of units are then a
 * sum of the table's rows, whatever the metric. Samples with the same units stand side by side in
 * one table, so that one list serves them all. */
#ifndef N4M_UNIT_SUMS_H
#define N4M_UNIT_SUMS_H

#include "loops.h"
#include "sample.h"

/* A sum is cut into slices of so few bits that one from each unit of a side cannot overflow. */
typedef struct {
    int sum;        /* its place in the plan, or ROW_COUNT */
    int exponent;   /* of the lowest bit */
    int column;     /* in the table, or CONSTANT_SLICE if all units have the same... */
    int64_t common; /* ...which is this */
} n4m_slice;

enum { ROW_COUNT = -1, CONSTANT_SLICE = -1 };

#define MOST_SAMPLES 16

/* What the table holds of one sample. */
typedef struct {
    const n4m_sample *sample;
    int first_slice, end_slice;
    uint64_t *maxima; /* n_units keys for each KIND_MAXIMUM of the plan */

    /* Kish's count of a side's units, which is fewer if they weigh unequally; and the same by the
     * weight of their rows with y, p > 0, if the plan has that. */
    double effective[2], with_ratio[2];
} n4m_strip;

typedef struct {
    const n4m_loops *loops;
    const n4m_sums *fixed; /* those of y_train, which every list has once */
    int64_t n_units;       /* of all sides */
    int n_strips, n_slices, width;
    n4m_strip strip[MOST_SAMPLES];
    n4m_slice *slice;
    uint64_t *table; /* aligned, within the storage */
    void *storage;
} n4m_unit_sums;

/* For samples with as many units and sides. It borrows them and `fixed`, and works in `scratch`.
 * Free it however this ends. */
n4m_outcome n4m_unit_sums_make(n4m_unit_sums *units, const n4m_sample *samples, int count,
                               const n4m_sums *fixed, n4m_sums *scratch, n4m_workspace *workspace);
void n4m_unit_sums_free(n4m_unit_sums *units);

/* Sets `sums` to a strip's for `count` units, at most as many as a side has, whose rows of the
 * table add up to `totals`. Only maxima need the list of them. */
void n4m_sum_units(n4m_sums *sums, const n4m_unit_sums *units, const n4m_strip *strip,
                   const uint64_t *totals, const uint32_t *listed, uint32_t count);

#endif
