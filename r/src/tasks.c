/* What R can ask of the core. An accumulator comes and goes as its bytes. */
#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>
#include <limits.h>
#include <string.h>

#include "job.h"

static int32_t fields_in(const n4m_stats_result_t *result) {
    int32_t count = 0;
    while (n4m_stats_result_about(result, count)) count++;
    return count;
}

static bool has_whole_numbers(const n4m_stats_field_t *field) {
    static const char *const roles[] = {"count", "undefined", "rank", "block", "flag"};
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++)
        if (strcmp(field->role, roles[i]) == 0) return true;
    return false;
}

/* As with length(), counts are integers where they fit. A model without a rank has NA. */
static SEXP column_of(const n4m_stats_field_t *field, const double *values, R_xlen_t size) {
    bool is_whole = has_whole_numbers(field);
    for (R_xlen_t i = 0; i < size && is_whole; i++) is_whole = !(values[i] > INT_MAX);
    SEXP column = Rf_allocVector(REALSXP, size);
    memcpy(REAL(column), values, (size_t)size * sizeof *values);
    if (!is_whole) return column;
    column = Rf_coerceVector(PROTECT(column), strcmp(field->role, "flag") ? INTSXP : LGLSXP);
    UNPROTECT(1);
    return column;
}

static SEXP data_frame_of(const n4m_stats_result_t *result) {
    const R_xlen_t size = (R_xlen_t)n4m_stats_result_size(result);
    if (size > INT_MAX) Rf_error("the result has more rows than a data frame can hold");
    const int32_t count = fields_in(result);
    const double *values = n4m_stats_result_values(result, "n");
    SEXP table = PROTECT(Rf_allocVector(VECSXP, count));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
    for (int32_t i = 0; i < count; i++) {
        const n4m_stats_field_t *field = n4m_stats_result_about(result, i);
        SET_STRING_ELT(names, i, Rf_mkChar(field->name));
        SET_VECTOR_ELT(table, i, column_of(field, values + i * size, size));
    }
    SEXP rows = PROTECT(Rf_allocVector(INTSXP, 2)); /* R's short form of the row names 1:size */
    INTEGER(rows)[0] = NA_INTEGER;
    INTEGER(rows)[1] = -(int)size;
    Rf_setAttrib(table, R_NamesSymbol, names);
    Rf_setAttrib(table, R_ClassSymbol, PROTECT(Rf_mkString("data.frame")));
    Rf_setAttrib(table, R_RowNamesSymbol, rows);
    UNPROTECT(4);
    return table;
}

/* The table of all fields; if the request `is_described`, with what the core says about each. */
static SEXP answer(job *j) {
    if (!is_set(j, "is_described")) return data_frame_of(j->result);
    const int32_t count = fields_in(j->result);
    const char *names[] = {"role", "metric", "estimate", "place", "fields", ""};
    SEXP value = PROTECT(Rf_mkNamed(VECSXP, names));
    for (int t = 0; t < 4; t++)
        SET_VECTOR_ELT(value, t, Rf_allocVector(t < 3 ? STRSXP : INTSXP, count));
    for (int32_t i = 0; i < count; i++) {
        const n4m_stats_field_t *field = n4m_stats_result_about(j->result, i);
        const char *texts[] = {field->role, field->metric, field->estimate};
        for (int t = 0; t < 3; t++) SET_STRING_ELT(VECTOR_ELT(value, t), i, Rf_mkChar(texts[t]));
        INTEGER(VECTOR_ELT(value, 3))[i] = field->place < 0 ? NA_INTEGER : field->place;
    }
    SET_VECTOR_ELT(value, 4, data_frame_of(j->result));
    UNPROTECT(1);
    return value;
}

static SEXP score(job *j) {
    const n4m_stats_input_t input = input_of(j);
    check(j, n4m_stats_score(j->ctx, config_of(j, &input), &input, &j->result));
    return answer(j);
}

static SEXP calibration(job *j) {
    const n4m_stats_input_t input = input_of(j);
    check(j, n4m_stats_calibration(j->ctx, config_of(j, &input), &input, &j->result));
    return answer(j);
}

static SEXP resampled(job *j, bool ranks) {
    const n4m_stats_input_t input = input_of(j);
    const n4m_stats_resampling_t resampling = resampling_of(j, &input);
    check(j, (ranks ? n4m_stats_rank : n4m_stats_bootstrap)(j->ctx, config_of(j, &input), &input,
                                                            &resampling, &j->result));
    return answer(j);
}

static SEXP bootstrap(job *j) { return resampled(j, false); }

static SEXP rank(job *j) { return resampled(j, true); }

static SEXP format_interval(job *j) {
    const R_xlen_t count = XLENGTH(part(j, "estimate"));
    const double *estimate = doubles(j, "estimate", count);
    const double *low = doubles(j, "low", count), *high = doubles(j, "high", count);
    SEXP texts = PROTECT(Rf_allocVector(STRSXP, count));
    for (R_xlen_t i = 0; i < count; i++) {
        char text[N4M_STATS_TEXT_BYTES];
        n4m_stats_format_interval(estimate[i], low[i], high[i], text, sizeof text);
        SET_STRING_ELT(texts, i, Rf_mkChar(text));
    }
    UNPROTECT(1);
    return texts;
}

static SEXP format_p(job *j) {
    const R_xlen_t count = XLENGTH(part(j, "p"));
    const double *p = doubles(j, "p", count), *n_compared = doubles(j, "n_compared", count);
    const int64_t drawn = whole_number(j, "n_resamples", 0, 53, n4m_stats_resampling().n_resamples);
    SEXP texts = PROTECT(Rf_allocVector(STRSXP, count));
    for (R_xlen_t i = 0; i < count; i++) {
        char text[N4M_STATS_TEXT_BYTES];
        n4m_stats_format_p(p[i], drawn, (int64_t)n_compared[i], text, sizeof text);
        SET_STRING_ELT(texts, i, Rf_mkChar(text));
    }
    UNPROTECT(1);
    return texts;
}

static SEXP note(job *j) { return Rf_mkString(n4m_stats_note_text(Rf_asInteger(part(j, "note")))); }

static const n4m_stats_metric_t *metric_at(const job *j, int32_t index, const char **name) {
    if (j->config) return n4m_stats_config_metric(j->config, index, name);
    const n4m_stats_metric_t *metric = n4m_stats_metric(index);
    if (metric) *name = metric->name;
    return metric;
}

/* A matrix of text, with a column for each metric that the request names, or else for all. */
static SEXP metrics(job *j) {
    static const char *const better[] = {"lower", "higher", "near 0", "near 1"};
    enum { TEXTS = 7 };
    if (!Rf_isNull(part(j, "metrics"))) config_of(j, NULL);
    const char *name = "";
    int32_t count = 0;
    while (metric_at(j, count, &name)) count++;
    SEXP table = PROTECT(Rf_allocMatrix(STRSXP, TEXTS, count));
    for (int32_t i = 0; i < count; i++) {
        const n4m_stats_metric_t *m = metric_at(j, i, &name);
        const char *texts[TEXTS] = {name,
                                    m->formula,
                                    m->undefined,
                                    better[m->better],
                                    m->traits & N4M_STATS_UNWEIGHTED ? "FALSE" : "TRUE",
                                    m->traits & N4M_STATS_IN_MEMORY ? "FALSE" : "TRUE",
                                    m->traits & N4M_STATS_BOUNDED_ERROR ? "FALSE" : "TRUE"};
        for (int t = 0; t < TEXTS; t++) SET_STRING_ELT(table, TEXTS * i + t, Rf_mkChar(texts[t]));
    }
    UNPROTECT(1);
    return table;
}

static void load(job *j, const char *name, n4m_stats_accumulator_t **out) {
    SEXP bytes = part(j, name);
    check(j, n4m_stats_accumulator_from_bytes(j->ctx, RAW_RO(bytes), (size_t)XLENGTH(bytes), out));
}

static SEXP stored(job *j) {
    size_t size;
    check(j, n4m_stats_accumulator_to_bytes(j->ctx, j->accumulator, NULL, 0, &size));
    SEXP bytes = PROTECT(Rf_allocVector(RAWSXP, (R_xlen_t)size));
    check(j, n4m_stats_accumulator_to_bytes(j->ctx, j->accumulator, RAW(bytes), size, &size));
    UNPROTECT(1);
    return bytes;
}

static SEXP create(job *j) {
    check(j, n4m_stats_accumulator_create(j->ctx, config_of(j, NULL), &j->accumulator));
    return stored(j);
}

static SEXP columns(job *j) {
    load(j, "bytes", &j->accumulator);
    return Rf_ScalarReal((double)n4m_stats_accumulator_columns(j->accumulator));
}

static SEXP update(job *j) {
    const n4m_stats_input_t input = input_of(j);
    load(j, "bytes", &j->accumulator);
    check(j, n4m_stats_accumulator_update(j->ctx, j->accumulator, &input));
    return stored(j);
}

static SEXP merge(job *j) {
    load(j, "bytes", &j->accumulator);
    load(j, "other", &j->other);
    check(j, n4m_stats_accumulator_merge(j->ctx, j->accumulator, j->other));
    return stored(j);
}

static SEXP result(job *j) {
    load(j, "bytes", &j->accumulator);
    check(j, n4m_stats_accumulator_result(j->ctx, j->accumulator, &j->result));
    return data_frame_of(j->result);
}

static SEXP run(SEXP task, SEXP request) {
    static const struct {
        const char *name;
        SEXP (*task)(job *);
    } tasks[] = {{"score", score},         {"calibration", calibration},
                 {"bootstrap", bootstrap}, {"rank", rank},
                 {"note", note},           {"format_interval", format_interval},
                 {"format_p", format_p},   {"metrics", metrics},
                 {"create", create},       {"columns", columns},
                 {"update", update},       {"merge", merge},
                 {"result", result}};
    for (size_t i = 0; i < sizeof tasks / sizeof *tasks; i++)
        if (strcmp(tasks[i].name, CHAR(Rf_asChar(task))) == 0)
            return run_job(tasks[i].task, request);
    Rf_error("no such task");
}

attribute_visible void R_init_n4mstats(DllInfo *library) {
    static const R_CallMethodDef routines[] = {{"run", (DL_FUNC)run, 2}, {NULL, NULL, 0}};
    R_registerRoutines(library, NULL, routines, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
}
