#include "labels.h"

#include "../sums/allocate.h"

/* Gives each row the rank of its key among the distinct ones, and frees the keys, which have spare
 * room for as many. */
static uint32_t rank_keys(uint32_t *rank, n4m_keyed_row *keys, int64_t n, n4m_watcher *watcher) {
    n4m_sort_rows(keys, keys + n, n, watcher);
    uint32_t last = 0;
    for (int64_t i = 0; i < n; i++)
        rank[keys[i].row] = last += i > 0 && keys[i].key != keys[i - 1].key;
    free(keys);
    return last + 1;
}

bool n4m_label_rows(n4m_labels *labels, const n4m_stats_resampling_t *resampling,
                    const n4m_band *band) {
    const int64_t n = band->rows.count;
    uint32_t *label = allocate_array(n + 1, sizeof *label);
    *labels =
        (n4m_labels){label, resampling->block ? resampling->block : 1, resampling->times != NULL};
    if (!label) return false;
    if (!draws_times(resampling)) {
        const int32_t *codes = resampling->clusters;
        for (int64_t i = 0; i < n; i++)
            label[i] =
                codes ? (uint32_t)codes[row_in(band->rows, i)] ^ UINT32_C(1) << 31 : (uint32_t)i;
        return true;
    }
    n4m_keyed_row *keys = allocate_array(2 * n + 1, sizeof *keys);
    if (!keys) return false;
    for (int64_t i = 0; i < n; i++) { /* adding 0 makes one time of both zeros */
        const double time = resampling->times[row_in(band->rows, i)];
        keys[i] = (n4m_keyed_row){is_nan(time) ? UINT64_MAX : key_of(to_bits(time + 0.0)), i};
    }
    rank_keys(label, keys, n, &band->workspace->watcher);
    return true;
}

uint32_t n4m_number_units(uint32_t *label, uint32_t n, bool are_ordered, n4m_watcher *watcher) {
    n4m_keyed_row *keys = allocate_array(2 * (int64_t)n, sizeof *keys);
    if (!keys) return 0;
    for (uint32_t i = 0; i < n; i++) keys[i] = (n4m_keyed_row){label[i], i};
    const uint32_t count = rank_keys(label, keys, n, watcher);
    if (are_ordered) return count;
    uint32_t *number = allocate_array(count, sizeof *number);
    if (!number) return 0;
    memset(number, 0xFF, count * sizeof *number);
    for (uint32_t i = 0, next = 0; i < n; i++) {
        if (number[label[i]] == UINT32_MAX) number[label[i]] = next++;
        label[i] = number[label[i]];
    }
    free(number);
    return count;
}
