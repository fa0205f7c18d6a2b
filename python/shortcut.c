/* Python.h must come first. */
#include <Python.h>

#include "shortcut.h"

#include <string.h>

enum { TRUTH, PREDICTION, WEIGHTS, REFERENCE, UPPER, LEVELS, TRAINING, N_ARGUMENTS };

/* An accumulator is locked meanwhile, so longer batches are summed by themselves. */
#define SHORT_BATCH 4096

typedef struct {
    n4m_stats_array_t view; /* without data for None */
    int ndim;
    int64_t n_rows, n_columns;
    Py_buffer buffer;
    double number, *copy;
} argument;

/* Not of a bool, or of an integer that a double may not hold. */
static int read_number(double *x, PyObject *item) {
    if (PyFloat_Check(item)) return *x = PyFloat_AsDouble(item), 1;
    if (!PyLong_CheckExact(item)) return 0;
    int overflow;
    const long long integer = PyLong_AsLongLongAndOverflow(item, &overflow);
    *x = (double)integer;
    return !overflow && integer >= -(1LL << 53) && integer <= 1LL << 53;
}

static int read_sequence(argument *a, PyObject *items) {
    a->ndim = 1;
    a->n_rows = PySequence_Size(items);
    a->view = n4m_stats_doubles(a->copy = PyMem_Malloc((size_t)a->n_rows * sizeof *a->copy));
    int is_plain = a->copy != NULL;
    for (Py_ssize_t i = 0; is_plain && i < a->n_rows; i++) {
        PyObject *item = PySequence_GetItem(items, i);
        is_plain = item && read_number(&a->copy[i], item);
        Py_XDECREF(item);
    }
    return is_plain;
}

static int32_t dtype_of(const Py_buffer *b) {
    if (b->format[1]) return -1;
    if (b->format[0] == 'd') return N4M_STATS_FLOAT64;
    if (b->format[0] == 'f') return N4M_STATS_FLOAT32;
    if (!strchr("ilq", b->format[0])) return -1;
    return b->itemsize == 8 ? N4M_STATS_INT64 : N4M_STATS_INT32;
}

static int read_array(argument *a, PyObject *array, int flattens) {
    const Py_buffer *b = &a->buffer;
    if (PyObject_GetBuffer(array, &a->buffer, PyBUF_RECORDS_RO) != 0 || b->ndim == 0) return 0;
    a->view = (n4m_stats_array_t){b->buf, b->strides[0], 0, dtype_of(b)};
    a->ndim = b->ndim;
    a->n_rows = b->shape[0];
    if (b->ndim == 1) return 1;
    if (flattens) {
        a->n_rows = b->len / b->itemsize;
        a->view.row_stride = b->itemsize;
        return PyBuffer_IsContiguous(b, 'C');
    }
    a->n_columns = b->shape[1];
    if (a->n_columns > 1) a->view.column_stride = b->strides[1];
    /* C would take repeated columns for one truth. */
    return b->ndim == 2 && (a->n_columns == 1 || a->view.column_stride);
}

static int read_argument(argument *a, PyObject *x, PyObject *ndarray, int flattens) {
    if (x == Py_None) return 1;
    if ((PyObject *)Py_TYPE(x) == ndarray) return read_array(a, x, flattens);
    if (PyList_CheckExact(x) || PyTuple_CheckExact(x)) return read_sequence(a, x);
    a->view = (n4m_stats_array_t){&a->number, 0, 0, N4M_STATS_CONSTANT};
    return read_number(&a->number, x);
}

static int is_shaped_like(const argument *a, const argument *b) {
    if (a->ndim != b->ndim || a->n_rows != b->n_rows) return 0;
    const size_t size = (size_t)a->ndim * sizeof(Py_ssize_t);
    return a->ndim == 1 || memcmp(a->buffer.shape, b->buffer.shape, size) == 0;
}

/* The plainest of the shapes that input/axes.py allows. */
static int fits(const argument *all, int which, int flattens) {
    const argument *a = &all[which], *p = &all[PREDICTION];
    const argument *y = all[TRUTH].view.data ? &all[TRUTH] : p; /* losses have no truth */
    if (!a->view.data) return which != PREDICTION;
    if (a->ndim == 0) return which == REFERENCE;
    if (which == LEVELS) return !flattens && y->ndim == 1 && p->ndim == 2 && p->n_columns > 0;
    if (which == PREDICTION && all[LEVELS].view.data) return a->n_rows == y->n_rows;
    if (which == TRAINING) return !flattens && a->ndim == 1 && y->n_columns == 1;
    if (which == UPPER) return is_shaped_like(a, p);
    if (is_shaped_like(a, y)) return 1;
    if (flattens || a->n_rows != y->n_rows) return 0;
    if (which == PREDICTION)
        return a->n_columns == 1 ? y->n_columns == 1 : y->ndim == 2 && y->n_columns == 1;
    return a->ndim == 1 && (which == WEIGHTS || y->n_columns == 1);
}

/* Each column of the prediction is a member. Their views are yours to free, and NULL on failure. */
static n4m_stats_forecast_t forecast_of(const argument *p, const argument *levels) {
    n4m_stats_array_t *members = PyMem_Malloc((size_t)p->n_columns * sizeof *members);
    for (int64_t k = 0; members && k < p->n_columns; k++)
        members[k] = (n4m_stats_array_t){(const char *)p->view.data + k * p->view.column_stride,
                                         p->view.row_stride, 0, p->view.dtype};
    return (n4m_stats_forecast_t){p->n_columns, members, levels->n_rows ? levels->copy : NULL};
}

static n4m_stats_input_t input_of(const argument *all, const n4m_stats_forecast_t *forecast) {
    n4m_stats_input_t input = n4m_stats_pairs(NULL, NULL, all[PREDICTION].n_rows);
    if (forecast->members) {
        input.forecasts = forecast;
        input.n_forecasts = 1;
    } else {
        input.n_columns = all[PREDICTION].n_columns;
        input.y_pred = all[PREDICTION].view;
    }
    input.y_true = all[TRUTH].view;
    input.weights = all[WEIGHTS].view;
    input.reference = all[REFERENCE].view;
    input.y_upper = all[UPPER].view;
    input.y_train = all[TRAINING].view;
    input.n_train = all[TRAINING].n_rows;
    return input;
}

static int append_doubles(PyObject *list, const double *x, int64_t count) {
    PyObject *bytes = PyBytes_FromStringAndSize((const char *)x, (Py_ssize_t)count * 8);
    const int appended = bytes && PyList_Append(list, bytes) == 0;
    Py_XDECREF(bytes);
    return appended;
}

static int64_t run(n4m_context_t *ctx, shortcut_task task, void *handle, const argument *all,
                   const n4m_stats_forecast_t *forecast, PyObject *list) {
    const n4m_stats_input_t input = input_of(all, forecast);
    const int has_axis =
        task != SHORTCUT_FLATTENED && all[TRUTH].ndim != 1 && all[PREDICTION].ndim == 2;
    if (task == SHORTCUT_ADD && (has_axis || input.n_rows + input.n_train > SHORT_BATCH))
        return SHORTCUT_DECLINED;
    n4m_stats_result_t *result = NULL;
    double four[4];
    PyThreadState *thread = PyEval_SaveThread();
    const n4m_status_t status =
        task == SHORTCUT_ADD     ? n4m_stats_accumulator_update(ctx, handle, &input)
        : task == SHORTCUT_PAIRS ? n4m_stats_regression_scores_of(ctx, &input, four)
                                 : n4m_stats_score(ctx, handle, &input, &result);
    PyEval_RestoreThread(thread);
    if (status != N4M_OK)
        return status == N4M_ERR_CANCELLED ? SHORTCUT_CANCELLED : SHORTCUT_DECLINED;
    int32_t n_fields = 0;
    while (n4m_stats_result_field(result, n_fields)) n_fields++;
    const int delivered = result ? append_doubles(list, n4m_stats_result_values(result, "n"),
                                                  n_fields * input.n_columns)
                                 : task == SHORTCUT_ADD || append_doubles(list, four, 4);
    n4m_stats_result_destroy(result);
    return !delivered ? SHORTCUT_DECLINED : has_axis ? input.n_columns : SHORTCUT_NO_AXIS;
}

int64_t take_shortcut(n4m_context_t *ctx, shortcut_task task, void *handle, int32_t threads,
                      uintptr_t arguments) {
    const PyGILState_STATE state = PyGILState_Ensure(); /* which cffi has released */
    PyObject *list = (PyObject *)arguments, *ndarray = PyList_GetItem(list, 0);
    const int flattens = task == SHORTCUT_FLATTENED;
    argument all[N_ARGUMENTS];
    int count = 0, is_plain = 1;
    for (; is_plain && count < N_ARGUMENTS; count++) {
        all[count] = (argument){.n_columns = 1};
        is_plain = read_argument(&all[count], PyList_GetItem(list, 1 + count), ndarray, flattens);
    }
    for (int i = 0; is_plain && i < N_ARGUMENTS; i++) is_plain = fits(all, i, flattens);
    n4m_stats_forecast_t forecast = {0};
    if (is_plain && all[LEVELS].view.data) {
        forecast = forecast_of(&all[PREDICTION], &all[LEVELS]);
        is_plain = forecast.members != NULL;
    }
    n4m_context_set_num_threads(ctx, threads);
    const int64_t outcome =
        is_plain ? run(ctx, task, handle, all, &forecast, list) : SHORTCUT_DECLINED;
    if (forecast.members) PyMem_Free((void *)forecast.members);
    PyErr_Clear();
    while (count-- > 0) {
        if (all[count].buffer.obj) PyBuffer_Release(&all[count].buffer);
        if (all[count].copy) PyMem_Free(all[count].copy);
    }
    PyGILState_Release(state);
    return outcome;
}
