#include "result.h"

#include <stdio.h>

#include "../sums/allocate.h"

/* A metric's name, and a suffix. */
typedef char field_name[NAME_BYTES + 16];

static const struct {
    const char *suffix, *role;
    bool is_shown;
} of_metric[FIELDS_WITH_BASELINE] = {
    {"low", "low", true},         {"high", "high", true},
    {"se", "se", false},          {"undefined", "undefined", false},
    {"note", "note", false},      {"diff", "estimate", true},
    {"diff_low", "low", true},    {"diff_high", "high", true},
    {"diff_se", "se", false},     {"diff_undefined", "undefined", false},
    {"diff_note", "note", false}, {"p", "p", true},
};

static n4m_stats_field_t count_named(const char *name, int32_t place) {
    return (n4m_stats_field_t){name, "count", "", "", place};
}

/* A table for people has each metric beside its interval, and the further counts last. A
 * ranking starts with its ranks. */
static void describe(n4m_stats_result_t *result, n4m_added_fields added, field_name *name) {
    const n4m_selection *selection = result->table.selection;
    n4m_stats_field_t *own = result->field, *further = own + field_count(selection);
    int32_t place = added.has_ranks;
    *own++ = count_named("n", place++);
    *own++ = count_named("n_omitted", place++);
    if (added.per_metric) *further++ = count_named("n_units", -1);
    for (int i = 0; i < selection->count; i++) {
        const char *metric = name_of(&selection->request[i]), *estimate = metric;
        *own++ = (n4m_stats_field_t){metric, "estimate", metric, estimate, place++};
        for (int j = 0; j < added.per_metric; j++, name++) {
            snprintf(*name, sizeof *name, "%s_%s", metric, of_metric[j].suffix);
            if (j == DIFFERENCE) estimate = *name;
            *further++ = (n4m_stats_field_t){*name, of_metric[j].role, metric, estimate,
                                             of_metric[j].is_shown ? place++ : -1};
        }
    }
    if (added.has_ranks) {
        const char *metric = name_of(selection->request);
        *further++ = (n4m_stats_field_t){"rank", "rank", metric, metric, 0};
        *further++ = (n4m_stats_field_t){"p", "p", metric, metric, place++};
        *further++ = (n4m_stats_field_t){"could_be_best", "flag", metric, metric, place++};
    }
    if (added.has_block) *further++ = (n4m_stats_field_t){"block", "block", "", "", place++};
    for (const n4m_count_field *c = n4m_further_counts; c->name; c++)
        if (selection->plan.kinds & KIND_BIT(c->kind)) *own++ = count_named(c->name, place++);
}

n4m_status_t n4m_result_create(n4m_context_t *ctx, const n4m_stats_config_t *config, int32_t with,
                               int64_t n_cells, n4m_added_fields added, n4m_stats_result_t **out) {
    TRY(n4m_check_metrics(ctx, config, with));
    n4m_selection *selection = n4m_select(config, with, NULL);
    if (!selection) return n4m_out_of_memory(ctx);
    const int n_names = selection->count * added.per_metric;
    const int n_fields = field_count(selection) + added_count(added, selection->count);
    const size_t other_bytes = sizeof **out + (size_t)n_fields * sizeof(n4m_stats_field_t) +
                               (size_t)n_names * sizeof(field_name);
    n4m_stats_result_t *result = allocate_array(
        n_fields * n_cells + (int64_t)(other_bytes / sizeof(double)) + 1, sizeof(double));
    if (!result) return free(selection), n4m_out_of_memory(ctx);
    result->table = (n4m_table){selection, result->storage, n_cells, NULL, 0};
    result->n_fields = n_fields;
    result->field = (n4m_stats_field_t *)(result->storage + n_fields * n_cells);
    describe(result, added, (field_name *)(result->field + n_fields));
    *out = result;
    return N4M_OK;
}

n4m_status_t n4m_result_for(n4m_context_t *ctx, const n4m_stats_config_t *config,
                            const n4m_stats_input_t *input, n4m_added_fields added,
                            n4m_stats_result_t **out) {
    if (input->n_rows == 0) return n4m_refuse_no_rows(ctx);
    TRY(n4m_result_create(ctx, config, with_of(input), groups_in(input) * input->n_columns, added,
                          out));
    (*out)->table.ks = input->ks;
    (*out)->table.n_ks = input->n_columns;
    return N4M_OK;
}

/* The counts of all cells come first in the table. */
static bool has_rows(const n4m_table *table) {
    for (int64_t i = 0; i < FIELD_FIRST_METRIC * table->n_cells; i++)
        if (to_bits(table->values[i])) return true;
    return false;
}

n4m_status_t n4m_result_deliver(n4m_context_t *ctx, n4m_status_t status, n4m_stats_result_t *result,
                                n4m_stats_result_t **out) {
    if (status == N4M_OK && !has_rows(&result->table)) {
        n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                 "weights are all zero; at least one must be positive");
        status = n4m_blame(ctx, N4M_ERR_INVALID_ARGUMENT, "zero_weights", "weights");
    }
    if (status == N4M_OK)
        *out = result;
    else
        n4m_stats_result_destroy(result);
    return status;
}

n4m_status_t n4m_stats_config_fields(n4m_context_t *ctx, const n4m_stats_config_t *config,
                                     int32_t with, n4m_stats_result_t **out) {
    REQUIRE(out);
    return n4m_result_create(ctx, n4m_config_or_default(config), with, 0, NO_ADDED_FIELDS, out);
}

void n4m_stats_result_destroy(n4m_stats_result_t *result) {
    if (result) free((void *)result->table.selection);
    free(result);
}

int64_t n4m_stats_result_size(const n4m_stats_result_t *result) {
    return result ? result->table.n_cells : 0;
}

const n4m_stats_field_t *n4m_stats_result_about(const n4m_stats_result_t *result, int32_t index) {
    return result && index >= 0 && index < result->n_fields ? &result->field[index] : NULL;
}

const char *n4m_stats_result_field(const n4m_stats_result_t *result, int32_t index) {
    const n4m_stats_field_t *field = n4m_stats_result_about(result, index);
    return field ? field->name : NULL;
}

const double *n4m_stats_result_values(const n4m_stats_result_t *result, const char *field) {
    const char *name;
    for (int32_t i = 0; field && (name = n4m_stats_result_field(result, i)) != NULL; i++)
        if (strcmp(name, field) == 0) return result->storage + i * result->table.n_cells;
    return NULL;
}
