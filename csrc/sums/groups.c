#include "groups.h"

#include "allocate.h"

int64_t n4m_first_bad_code(const n4m_stats_input_t *input) {
    for (int64_t row = 0; row < input->n_rows; row++)
        if (input->groups[row] < 0 || input->groups[row] >= input->n_groups) return row;
    return -1;
}

bool n4m_groups_find(n4m_groups *groups, const n4m_stats_input_t *input) {
    const int32_t *code = input->groups;
    const int64_t n = input->n_rows, n_groups = input->n_groups;
    int64_t *start = allocate_array(n_groups + 1, sizeof *start);
    *groups = (n4m_groups){start, NULL};
    if (!start) return false;

    /* start[g + 1] holds the size of group g, then where its next row goes, and so last its end. */
    memset(start, 0, (size_t)(n_groups + 1) * sizeof *start);
    int64_t *next = start + 1;
    bool sorted = true;
    for (int64_t row = 0; row < n; row++) {
        next[code[row]]++;
        sorted &= row == 0 || code[row - 1] <= code[row];
    }
    for (int64_t group = 0, total = 0; group < n_groups; group++) {
        int64_t size = next[group];
        next[group] = sorted ? total + size : total;
        total += size;
    }
    if (sorted) return true;

    int64_t *index = groups->index = allocate_array(n + INDEX_PADDING, sizeof *index);
    if (!index) return false;
    for (int64_t row = 0; row < n; row++) index[next[code[row]]++] = row;
    memset(index + n, 0, INDEX_PADDING * sizeof *index);
    return true;
}

void n4m_groups_free(n4m_groups *groups) {
    free(groups->start);
    free(groups->index);
}
