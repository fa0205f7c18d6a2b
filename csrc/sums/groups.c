#include "groups.h"

#include "allocate.h"

int64_t n4m_first_bad_code(const n4m_stats_input_t *input) {
    const uint32_t *code = (const uint32_t *)input->groups, limit = (uint32_t)input->n_groups;
    unsigned any = 0; /* a loop without an exit runs on vectors */
    for (int64_t row = 0; row < input->n_rows; row++) any |= code[row] >= limit;
    for (int64_t row = 0; any && row < input->n_rows; row++)
        if (code[row] >= limit) return row;
    return -1;
}

/* Stores to very many places by turns each miss the cache. So more than FEW_GROUPS are first sorted
 * into bins of neighbours, and then within each bin. */
#define FEW_GROUPS 8192
#define MOST_BINS 512

/* How many of a code's last bits tell the groups of a bin apart. Up to 22 fit beside a row. */
static int bits_within_bin(int64_t n_groups, n4m_rows range) {
    if (n_groups <= FEW_GROUPS || (range.first + range.count) >> 41) return 0;
    int bits = 0;
    while ((n_groups - 1) >> bits >= MOST_BINS) bits++;
    return bits;
}

/* Puts each row at index[next[its group]++], in their order. False if out of memory. */
static bool place_rows(int64_t *index, int64_t total, int64_t *next, const n4m_stats_input_t *input,
                       n4m_rows range, const bool *only) {
    const int32_t *code = input->groups;
    const int bits = bits_within_bin(input->n_groups, range);
    const int64_t low = (INT64_C(1) << bits) - 1, n_bins = ((input->n_groups - 1) >> bits) + 1;
    int64_t of_bins[MOST_BINS], *ends = bits ? of_bins : next, largest = 1;
    for (int64_t bin = 0; bits && bin < n_bins; bin++) {
        ends[bin] = next[bin << bits];
        const int64_t size = (bin + 1 < n_bins ? next[(bin + 1) << bits] : total) - ends[bin];
        largest = size > largest ? size : largest;
    }
    for (int64_t row = range.first; row < range.first + range.count; row++) {
        if (only && !only[code[row]]) continue;
        int64_t *to = index + ends[code[row] >> bits]++;
        *to = row << bits | (code[row] & low);
        PREFETCH(to + LINE_DOUBLES);
    }
    if (!bits) return true;

    int64_t *copy = allocate_array(largest, sizeof *copy);
    if (!copy) return false;
    for (int64_t bin = 0, first = 0; bin < n_bins; first = ends[bin++]) {
        const int64_t size = ends[bin] - first;
        memcpy(copy, index + first, (size_t)size * sizeof *copy);
        for (int64_t i = 0; i < size; i++)
            index[next[bin << bits | (copy[i] & low)]++] = copy[i] >> bits;
    }
    free(copy);
    return true;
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
    if (!index || !place_rows(index, total, next, input, range, only)) return false;
    memset(index + total, 0, INDEX_PADDING * sizeof *index);
    return true;
}

void n4m_groups_free(n4m_groups *groups) {
    free(groups->start);
    free(groups->index);
}
