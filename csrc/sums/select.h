/* Selecting and sorting keys. Each takes linear time, whatever the data. */
#ifndef N4M_SELECT_H
#define N4M_SELECT_H

#include "../exact/dyadic.h"
#include "../kernels/kernel.h"
#include "watch.h"

/* The key of this rank, from 0, among n > 0 keys, which it reorders. */
uint64_t n4m_select_rank(uint64_t *keys, int64_t n, int64_t rank);

typedef struct {
    int64_t n; /* above 0 */
    uint64_t *keys;
    double *weights;
} n4m_weighted_keys;

/* The least key such that those up to it weigh `target` or more, or else the largest. It sets
 * `just` to whether they weigh exactly that while others follow, and reorders the keys and weights.
 */
uint64_t n4m_select_weight(n4m_weighted_keys rows, n4m_dyadic target, bool *just,
                           const n4m_kernel *kernel, n4m_arena *arena);

typedef struct {
    uint64_t key;
    int64_t row;
} n4m_keyed_row;

/* Sorts by key, with spare room for as many. */
void n4m_sort_rows(n4m_keyed_row *rows, n4m_keyed_row *spare, int64_t n, n4m_watcher *watcher);

#endif
