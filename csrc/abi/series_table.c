#include "series_table.h"

#include "../sums/allocate.h"

/* Places are spread out, so that the fields of each metric fit between those of the others. */
#define PLACES_OF_A_METRIC 64
#define PLACE_OF_N PLACES_OF_A_METRIC

/* A field's name, its metric and its estimate. */
typedef char field_texts[3][NAME_BYTES + 16];

static double *appended(n4m_stats_result_t *table, n4m_stats_field_t field) {
    field_texts *texts = (field_texts *)table->field - 1 - table->n_fields;
    field.name = strcpy((*texts)[0], field.name);
    field.metric = strcpy((*texts)[1], field.metric);
    field.estimate = strcpy((*texts)[2], field.estimate);
    const char *const whole_numbers[] = {"count", "undefined", "note", "flag"};
    double blank = not_a_number(),
           *values = table->storage + table->n_fields * table->table.n_cells;
    for (int i = 0; i < 4; i++) blank = strcmp(field.role, whole_numbers[i]) ? blank : 0;
    for (int64_t cell = 0; cell < table->table.n_cells; cell++) values[cell] = blank;
    table->field[table->n_fields++] = field;
    return values;
}

n4m_stats_result_t *n4m_series_table_create(const n4m_stats_result_t *of_series, bool omits,
                                            int64_t n_cells, int n_more) {
    static const char *const counts[] = {"n", "n_omitted", "n_series", "n_series_omitted"};
    const int first_further = FIELD_FIRST_METRIC + of_series->table.selection->count;
    const int64_t room = 4 + of_series->n_fields - first_further + n_more;
    const size_t other_bytes =
        sizeof *of_series + (size_t)room * (sizeof(field_texts) + sizeof *of_series->field);
    n4m_stats_result_t *table = allocate_array(
        room * n_cells + (int64_t)(other_bytes / sizeof(double)) + 1, sizeof(double));
    if (!table) return NULL;
    /* The texts lie between the values and the fields, from the last to the first. */
    table->table = (n4m_table){.values = table->storage, .n_cells = n_cells};
    table->field = (n4m_stats_field_t *)((field_texts *)(table->storage + room * n_cells) + room);
    table->n_fields = 0;
    for (int i = 0; i < 3 + omits; i++)
        appended(table, (n4m_stats_field_t){counts[i], "count", "", "", PLACE_OF_N + i});
    for (int i = first_further; i < of_series->n_fields; i++)
        appended(table,
                 (n4m_stats_field_t){of_series->field[i].name, "count", "", "", INT32_MAX / 2 + i});
    return table;
}

double *n4m_series_table_field(n4m_stats_result_t *table, const n4m_stats_field_t *field,
                               int metric, int32_t place_of_n) {
    const double *known = n4m_stats_result_values(table, field->name);
    if (known) return (double *)known;
    n4m_stats_field_t placed = *field;
    if (field->place > place_of_n) placed.place += PLACES_OF_A_METRIC * (2 + metric);
    return appended(table, placed);
}
