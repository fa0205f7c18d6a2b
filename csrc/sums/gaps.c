#include "gaps.h"

#include "allocate.h"
#include "members.h"

static bool some_share_a_truth(const n4m_stats_input_t *input) {
    if (!input->targets) return is_shared(input, ARRAY_TRUTH);
    int64_t column = 0;
    while (column < input->n_columns && input->targets[column] == column) column++;
    return column < input->n_columns;
}

static n4m_outcome mark(n4m_source *source, const double *x, n4m_rows rows, int64_t column) {
    const n4m_stats_input_t *input = source->input;
    n4m_gaps *gaps = &source->gaps;
    const int64_t size = (gaps->targets ? input->n_targets : 1) * input->n_rows;
    bool *lacking = (bool *)gaps->lacking;
    if (!lacking) {
        if (!(gaps->lacking = lacking = allocate_array(size, sizeof *lacking))) return NO_MEMORY;
        memset(lacking, 0, (size_t)size * sizeof *lacking);
    }
    lacking += (gaps->targets ? gaps->targets[column] * input->n_rows : 0) + rows.first;
    for (int i = 0; i < rows.count; i++) lacking[i] |= is_nan(x[i]);
    return DONE;
}

static const double *values_of(const n4m_source *source, int array, n4m_rows rows, int64_t column,
                               n4m_workspace *workspace) {
    const n4m_stats_array_t view = column_view(source->input, array, column);
    if (view.data) return n4m_read_view(workspace->terms[0], source->kernel, &view, &rows);
    n4m_source without_means = *source;
    without_means.needs_no_point = true;
    n4m_read_points(workspace->terms[0], &workspace->reading.members, &without_means, rows, column);
    return workspace->terms[0];
}

n4m_outcome n4m_find_gaps(n4m_source *source, int32_t nan_policy, n4m_workspace *workspace) {
    const n4m_stats_input_t *input = source->input;
    if (nan_policy == N4M_STATS_NAN_RAISE || input->n_columns == 1) return DONE;
    if (nan_policy == N4M_STATS_NAN_OMIT) {
        if (!some_share_a_truth(input)) return DONE;
        source->gaps.targets = input->targets;
    }
    for (int64_t first = 0; first < input->n_rows; first += BLOCK_ROWS) {
        const n4m_rows rows = block_at(all_rows(input), first);
        for (int a = 0; a < N_ARRAYS; a++) {
            /* A gap in a shared array is in every column already. */
            for (int64_t column = 0; column < input->n_columns && !is_shared(input, a); column++) {
                if (!goes_on(&workspace->watcher, with_members(source, rows.count)))
                    return CANCELLED;
                const double *x = values_of(source, a, rows, column, workspace);
                if (source->kernel->scan(x, (int)rows.count).top == NONFINITE_FIELD)
                    STEP(mark(source, x, rows, column));
            }
        }
    }
    return DONE;
}
