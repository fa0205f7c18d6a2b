/* Turns a request into the core's structs. It checks types and lengths, which the core cannot see.
 * What R_alloc gives lasts until the call from R ends. */
#include <math.h>
#include <string.h>

#include "job.h"

SEXP part(const job *j, const char *name) {
    SEXP names = Rf_getAttrib(j->request, R_NamesSymbol);
    for (R_xlen_t i = 0, count = Rf_xlength(names); i < count; i++)
        if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(j->request, i);
    return R_NilValue;
}

bool is_set(const job *j, const char *name) { return Rf_asLogical(part(j, name)) == TRUE; }

/* NaN for anything but one plain number. */
static double number_in(SEXP x) {
    const bool is_plain = (Rf_isReal(x) || Rf_isInteger(x)) && !Rf_isObject(x);
    return is_plain && XLENGTH(x) == 1 ? Rf_asReal(x) : R_NaN;
}

#define ANY INT64_MIN /* as the least value, where the core checks the range */

int64_t whole_number(const job *j, const char *name, int64_t least, int bits, int64_t otherwise) {
    SEXP given = part(j, name);
    if (Rf_isNull(given)) return otherwise;
    const double x = number_in(given);
    if (x != floor(x) || fabs(x) >= ldexp(1, bits))
        refuse(j, name, -1, "must be one whole number, below 2^%d", bits);
    if (x < (double)least) refuse(j, name, -1, "must be one whole number, from %d", (int)least);
    return (int64_t)x;
}

static void set_option(job *j, const char *name,
                       n4m_status_t (*set)(n4m_context_t *, n4m_stats_config_t *, int64_t)) {
    const int64_t value = whole_number(j, name, ANY, 53, ANY);
    if (value != ANY) check(j, set(j->ctx, j->config, value));
}

/* Models are compared by the first of the metrics that a score would have. */
static void set_first_default(job *j, const n4m_stats_input_t *input) {
    int32_t with = Rf_isNull(part(j, "y_true")) ? N4M_STATS_WITH_NO_TRUTH : 0;
    if (!Rf_isNull(part(j, "y_upper"))) with |= N4M_STATS_WITH_UPPER;
    for (int64_t i = 0; i < input->n_forecasts; i++)
        with |= n4m_stats_forecast_with(input->forecasts[i].n_members, input->forecasts[i].levels);
    const char *names = n4m_stats_default_metrics(with);
    const size_t length = strcspn(names, ",");
    char *first = memcpy(S_alloc((long)length + 1, 1), names, length);
    check(j, n4m_stats_config_set_metrics(j->ctx, j->config, first));
}

const n4m_stats_config_t *config_of(job *j, const n4m_stats_input_t *input) {
    SEXP metrics = part(j, "metrics"), omit = part(j, "na.rm");
    if (!Rf_isLogical(omit) || XLENGTH(omit) != 1 || Rf_asLogical(omit) == NA_LOGICAL)
        refuse(j, "na.rm", -1, "must be TRUE or FALSE");
    check(j, n4m_stats_config_create(j->ctx, &j->config));
    if (!Rf_isNull(metrics))
        check(j, n4m_stats_config_set_metrics(j->ctx, j->config,
                                              Rf_translateChar(STRING_ELT(metrics, 0))));
    else if (is_set(j, "takes_one_metric"))
        set_first_default(j, input);
    set_option(j, "k", n4m_stats_config_set_k);
    set_option(j, "season", n4m_stats_config_set_season);
    if (Rf_asLogical(omit))
        check(j, n4m_stats_config_set_nan_policy(j->ctx, j->config, N4M_STATS_NAN_OMIT));
    return j->config;
}

static int64_t columns_in(SEXP x) {
    return Rf_isNull(x) ? 0 : Rf_isNewList(x) ? XLENGTH(x) : Rf_ncols(x);
}

static int64_t rows_in(SEXP x) {
    if (Rf_isNull(x)) return 0;
    return Rf_isNewList(x) ? rows_in(VECTOR_ELT(x, 0)) : XLENGTH(x) / Rf_ncols(x);
}

static void check_rows(const job *j, const char *name, int64_t column, int64_t n, int64_t n_rows) {
    if (n != n_rows)
        refuse(j, name, column, "has %.0f rows, but %s has %.0f", (double)n,
               Rf_isNull(part(j, "y_true")) ? "the first prediction" : "y_true", (double)n_rows);
}

/* A single column serves all columns, and a reference of one row all rows. */
static n4m_stats_array_t view(const job *j, const char *name, int64_t column, SEXP x,
                              int64_t n_rows) {
    n4m_stats_array_t array = n4m_stats_doubles(REAL_RO(x));
    const int64_t n = rows_in(x);
    if (Rf_ncols(x) > 1) array.column_stride = n * array.row_stride;
    if (n == 1 && n_rows != 1 && strcmp(name, "reference") == 0) {
        array.row_stride = 0;
        array.dtype = N4M_STATS_CONSTANT;
    } else {
        check_rows(j, name, column, n, n_rows);
    }
    return array;
}

/* A vector or a matrix goes to `whole`. A list of columns is returned, as a view of each. */
static const n4m_stats_array_t *read_array(const job *j, const char *name, int64_t n_rows,
                                           int64_t n_columns, n4m_stats_array_t *whole) {
    SEXP x = part(j, name);
    if (Rf_isNull(x)) return NULL;
    const int64_t count = columns_in(x);
    if (count != 1 && count != n_columns)
        refuse(j, name, -1, "has %.0f columns, but must have %s%.0f", (double)count,
               n_columns > 1 ? "1 or " : "", (double)n_columns);
    if (!Rf_isNewList(x) || count == 1) {
        *whole = view(j, name, -1, Rf_isNewList(x) ? VECTOR_ELT(x, 0) : x, n_rows);
        return NULL;
    }
    n4m_stats_array_t *views = (n4m_stats_array_t *)R_alloc((size_t)count, sizeof *views);
    for (int64_t c = 0; c < count; c++) views[c] = view(j, name, c, VECTOR_ELT(x, c), n_rows);
    return views;
}

static SEXP vector_of(const job *j, const char *name, int64_t count) {
    SEXP x = part(j, name);
    if (!Rf_isNull(x)) check_rows(j, name, -1, XLENGTH(x), count);
    return x;
}

static const int32_t *codes(const job *j, const char *name, int64_t count) {
    SEXP x = vector_of(j, name, count);
    return Rf_isNull(x) ? NULL : INTEGER_RO(x);
}

const double *doubles(const job *j, const char *name, int64_t count) {
    SEXP x = vector_of(j, name, count);
    return Rf_isNull(x) ? NULL : REAL_RO(x);
}

/* The members are the columns of a matrix, or a list of columns. */
static n4m_stats_forecast_t forecast_of(const job *j, int64_t column, SEXP x, SEXP levels,
                                        int64_t n_rows) {
    const int64_t count = columns_in(x);
    if (!Rf_isNull(levels) && XLENGTH(levels) != count)
        refuse(j, "y_pred", column, "has %.0f columns of quantiles, but %.0f levels", (double)count,
               (double)XLENGTH(levels));
    n4m_stats_array_t *members = (n4m_stats_array_t *)R_alloc((size_t)count, sizeof *members);
    for (int64_t k = 0; k < count; k++) {
        SEXP holder = Rf_isNewList(x) ? VECTOR_ELT(x, k) : x;
        check_rows(j, "y_pred", column, rows_in(holder), n_rows);
        members[k] = n4m_stats_doubles(REAL_RO(holder) + (holder == x ? k * n_rows : 0));
    }
    return (n4m_stats_forecast_t){count, members, Rf_isNull(levels) ? NULL : REAL_RO(levels)};
}

static void read_forecasts(const job *j, SEXP given, n4m_stats_input_t *input) {
    const int64_t count = input->n_forecasts = XLENGTH(given);
    SEXP levels = part(j, "levels");
    n4m_stats_forecast_t *all = (n4m_stats_forecast_t *)R_alloc((size_t)count, sizeof *all);
    for (int64_t c = 0; c < count; c++)
        all[c] = forecast_of(j, c, VECTOR_ELT(given, c), VECTOR_ELT(levels, c), input->n_rows);
    input->forecasts = all;
}

static const n4m_stats_series_t *series_of(const job *j, const n4m_stats_input_t *input) {
    const int64_t count = input->groups ? input->n_groups : 1;
    n4m_stats_series_t s = n4m_stats_series();
    s.means = codes(j, "means", count);
    s.histories = codes(j, "histories", count);
    s.train_times = doubles(j, "train_times", input->n_train);
    if (!s.means && !s.histories && !s.train_times) return NULL;
    s.n_means = whole_number(j, "n_means", 0, 31, 0);
    s.n_histories = whole_number(j, "n_histories", 0, 31, 0);
    s.units = codes(j, "units", count);
    s.cutoffs = doubles(j, "cutoffs", count);
    s.times_are_dates = is_set(j, "times_are_dates");
    s.keeps_order = s.train_times && is_set(j, "keeps_order");
    return memcpy(R_alloc(1, sizeof s), &s, sizeof s);
}

n4m_stats_input_t input_of(const job *j) {
    SEXP forecasts = part(j, "forecasts");
    const SEXP arrays[] = {part(j, "y_true"), part(j, "y_pred"), forecasts, part(j, "y_upper")};
    const int64_t n = rows_in(arrays[!Rf_isNull(arrays[0]) ? 0 : Rf_isNull(forecasts) ? 1 : 2]);
    n4m_stats_input_t input = n4m_stats_pairs(NULL, NULL, n);
    for (int i = 0; i < 4; i++)
        if (columns_in(arrays[i]) > input.n_columns) input.n_columns = columns_in(arrays[i]);
    if (!Rf_isNull(forecasts)) read_forecasts(j, forecasts, &input);
    const int64_t columns = input.n_columns;
    input.truths = read_array(j, "y_true", n, columns, &input.y_true);
    input.predictions = read_array(j, "y_pred", n, columns, &input.y_pred);
    input.uppers = read_array(j, "y_upper", n, columns, &input.y_upper);
    if (read_array(j, "weights", n, columns, &input.weights)) Rf_error("weights must be one array");
    input.references = read_array(j, "reference", n, columns, &input.reference);
    input.n_train = rows_in(part(j, "y_train"));
    input.trainings = read_array(j, "y_train", input.n_train, columns, &input.y_train);
    if ((input.groups = codes(j, "groups", n))) input.n_groups = Rf_asInteger(part(j, "n_groups"));
    input.train_groups = codes(j, "train_groups", input.n_train);
    if ((input.targets = codes(j, "targets", columns)))
        input.n_targets = Rf_asInteger(part(j, "n_targets"));
    input.series = series_of(j, &input);
    return input;
}

n4m_stats_resampling_t resampling_of(const job *j, const n4m_stats_input_t *input) {
    n4m_stats_resampling_t r = n4m_stats_resampling();
    SEXP level = part(j, "confidence_level");
    if (!Rf_isNull(level)) r.confidence_level = number_in(level);
    r.n_resamples = whole_number(j, "n_resamples", ANY, 53, r.n_resamples);
    /* The core takes any seed, and a block of 0 as none. */
    r.seed = (uint64_t)whole_number(j, "seed", 0, 53, (int64_t)r.seed);
    r.block = whole_number(j, "block", 1, 53, r.block);
    r.clusters = codes(j, "cluster", input->n_rows); /* NA is N4M_STATS_UNLABELLED */
    r.times = doubles(j, "time", input->n_rows);
    const int32_t *given = codes(j, "baselines", input->n_targets);
    if (given) {
        int64_t *baselines = (int64_t *)R_alloc((size_t)input->n_targets, sizeof *baselines);
        for (int64_t t = 0; t < input->n_targets; t++) baselines[t] = given[t];
        r.baselines = baselines;
    }
    return r;
}
