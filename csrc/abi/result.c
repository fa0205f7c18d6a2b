#include "result.h"

#include "../sums/allocate.h"

n4m_stats_result_t *n4m_result_create(const n4m_selection *selection, int64_t n_cells) {
    const int64_t header = sizeof(n4m_stats_result_t) / sizeof(double) + 1;
    n4m_stats_result_t *result =
        allocate_array(header + field_count(selection) * n_cells, sizeof(double));
    if (!result) return NULL;
    result->selection = *selection;
    result->table = (n4m_table){result->storage, n_cells};
    return result;
}

void n4m_stats_result_destroy(n4m_stats_result_t *result) { free(result); }

int64_t n4m_stats_result_size(const n4m_stats_result_t *result) {
    return result ? result->table.n_cells : 0;
}

const char *n4m_stats_result_field(const n4m_stats_result_t *result, int32_t index) {
    if (!result || index < 0 || index >= field_count(&result->selection)) return NULL;
    if (index < FIELD_FIRST_METRIC) return index == FIELD_N ? "n" : "n_omitted";
    if (index - FIELD_FIRST_METRIC == result->selection.count) return "n_ratio";
    return n4m_metrics[result->selection.metric[index - FIELD_FIRST_METRIC]].about.name;
}

const double *n4m_stats_result_values(const n4m_stats_result_t *result, const char *field) {
    const char *name;
    for (int32_t i = 0; field && (name = n4m_stats_result_field(result, i)) != NULL; i++)
        if (strcmp(name, field) == 0) return result->storage + i * result->table.n_cells;
    return NULL;
}
