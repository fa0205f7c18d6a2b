#include "groups.h"

#include "allocate.h"

#define ROWS_AHEAD 24

int64_t n4m_first_bad_code(const n4m_stats_input_t *input) {
    const uint32_t *code = (const uint32_t *)input->groups, limit = (uint32_t)input->n_groups;
    unsigned any = 0; /* a loop without an exit runs on vectors */
    for (int64_t row = 0; row < input->n_rows; row++) any |= code[row] >= limit;
    for (int64_t row = 0; any && row < input->n_rows; row++)
        if (code[row] >= limit) return row;
    return -1;
}

bool n4m_groups_find(n4m_groups *groups, const n4m_stats_input_t *input, n4m_rows range,
                     const bool *only) {
    const int32_t *code = input->groups + range.first;
    const int64_t n = range.count, n_groups = input->n_groups;
    int64_t *start = allocate_array(n_groups + 1, sizeof *start);
    *groups = (n4m_groups){start, NULL};
    if (!start) return false;

    /* start[g + 1] holds the size of group g, then where its next row goes, and so last its end. */
    memset(start, 0, (size_t)(n_groups + 1) * sizeof *start);
    int64_t *next = start + 1;
    int64_t in_order = 1;
    while (in_order < n && code[in_order - 1] <= code[in_order]) in_order++;
    const bool sorted = in_order >= n;
    for (int64_t row = 0; row < n; row++) next[code[row]]++;
    int64_t total = 0;
    for (int64_t group = 0; group < n_groups; group++) {
        const int64_t size = sorted || !only || only[group] ? next[group] : 0;
        next[group] = sorted ? range.first + total + size : total;
        total += size;
    }
    start[0] = sorted ? range.first : 0;
    if (sorted) return true;

    int64_t *index = groups->index = allocate_array(total + INDEX_PADDING, sizeof *index);
    if (!index) return false;
    for (int64_t row = 0; row < n; row++) {
        /* Stores that miss the cache would wait for each other. */
        if (!only && row + 2 * ROWS_AHEAD < n) {
            PREFETCH(next + code[row + 2 * ROWS_AHEAD]);
            PREFETCH(index + next[code[row + ROWS_AHEAD]]);
        }
        if (!only || only[code[row]]) index[next[code[row]]++] = range.first + row;
    }
    memset(index + total, 0, INDEX_PADDING * sizeof *index);
    return true;
}

void n4m_groups_free(n4m_groups *groups) {
    free(groups->start);
    free(groups->index);
}
