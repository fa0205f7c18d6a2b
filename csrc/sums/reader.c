#include "reader.h"

#include <n4m/uncertainty.h>

#include "members.h"

#define SAME_NUMBER(name) ((int)AS_##name == (int)N4M_STATS_##name)
STATIC_ASSERT(formats_are_dtypes, SAME_NUMBER(FLOAT64) && SAME_NUMBER(FLOAT32) &&
                                      SAME_NUMBER(INT64) && SAME_NUMBER(INT32));

static inline double exactly(int64_t integer) {
    const double x = (double)integer;
    return x < 0x1p63 && (int64_t)x == integer ? x : infinity();
}

static inline double element(const char *at, int32_t dtype) {
    union {
        double f64;
        float f32;
        int64_t i64;
        int32_t i32;
    } x;
    if (dtype == N4M_STATS_FLOAT32) return memcpy(&x.f32, at, sizeof x.f32), x.f32;
    if (dtype == N4M_STATS_INT32) return memcpy(&x.i32, at, sizeof x.i32), x.i32;
    if (dtype == N4M_STATS_INT64) return memcpy(&x.i64, at, sizeof x.i64), exactly(x.i64);
    return memcpy(&x.f64, at, sizeof x.f64), x.f64;
}

/* Row i goes to to[i * step]. Inlined with a constant `dtype`, each loop compiles to its best. */
static inline void gather_as(double *restrict to, int step, const char *restrict start,
                             int64_t stride, n4m_rows rows, int32_t dtype) {
    if (rows.index) {
        const int64_t *index = rows.index + rows.first;
        for (int i = 0; i < rows.count; i++) {
            PREFETCH(start + index[i + INDEX_PADDING] * stride);
            to[i * step] = element(start + index[i] * stride, dtype);
        }
    } else {
        start += rows.first * stride;
        /* Each of eight interleaved columns asks for its own eighth of the next block's rows. */
        const uintptr_t ahead = (BLOCK_ROWS + (uintptr_t)start / 8 % 8) * (uintptr_t)stride;
        int i = 0;
        for (; i < BLOCK_ROWS && rows.count == BLOCK_ROWS; i += 8) {
            PREFETCH((const void *)((uintptr_t)(start + i * stride) + ahead));
            for (int j = i; j < i + 8; j++) to[j * step] = element(start + j * stride, dtype);
        }
        for (; i < rows.count; i++) { /* the cells of a short, wide array follow to the right */
            PREFETCH((const void *)((uintptr_t)(start + i * stride) + 128));
            to[i * step] = element(start + i * stride, dtype);
        }
    }
}

static void ask_fetcher(double *to, int step, const void *at, n4m_rows rows) {
    n4m_stats_fetcher_t fetcher;
    memcpy(&fetcher, at, sizeof fetcher);
    const int run = rows.index || step > 1 ? 1 : (int)rows.count;
    for (int i = 0; i < rows.count; i += run)
        fetcher.fetch(fetcher.state, row_at(rows, i), run, to + i * step);
}

static inline void gather(double *to, int step, const n4m_stats_array_t *view, n4m_rows rows) {
    if (view->dtype == N4M_STATS_FLOAT32)
        gather_as(to, step, view->data, view->row_stride, rows, N4M_STATS_FLOAT32);
    else if (view->dtype == N4M_STATS_INT64)
        gather_as(to, step, view->data, view->row_stride, rows, N4M_STATS_INT64);
    else if (view->dtype == N4M_STATS_INT32)
        gather_as(to, step, view->data, view->row_stride, rows, N4M_STATS_INT32);
    else if (view->dtype == N4M_STATS_FETCHED)
        ask_fetcher(to, step, view->data, rows);
    else
        gather_as(to, step, view->data, view->row_stride, rows, N4M_STATS_FLOAT64);
}

static bool widened(double *to, const n4m_kernel *kernel, const n4m_stats_array_t *view,
                    int64_t first, int count, int64_t stride, uintptr_t ahead) {
    const char *start = (const char *)view->data + first * view->row_stride;
    return kernel->widen(to, &(n4m_runs){start, (n4m_format)view->dtype, count, stride, ahead});
}

const double *n4m_read_view(double *buffer, const n4m_kernel *kernel, const n4m_stats_array_t *view,
                            const n4m_rows *rows) {
    const int64_t stride = view->row_stride;
    const bool is_dense = !rows->index && is_run(view, stride);
    if (is_dense && view->dtype == N4M_STATS_FLOAT64 && (uintptr_t)view->data % sizeof *buffer == 0)
        return (const double *)view->data + rows->first;
    int n_runs = is_dense ? (int)rows->count / N_BALLS : 0;
    if (n_runs && !widened(buffer, kernel, view, rows->first, n_runs, N_BALLS * stride,
                           BLOCK_ROWS * (uintptr_t)stride))
        n_runs = 0;
    const int done = n_runs * N_BALLS;
    gather(buffer + done, 1, view, (n4m_rows){rows->index, rows->first + done, rows->count - done});
    return buffer;
}

static inline bool is_open_bound(const n4m_reading *reading, double x, int array) {
    return reading->may_be_open >> array & 1 &&
           x == (array == ARRAY_UPPER ? infinity() : -infinity());
}

static inline n4m_fault_kind fault_in(const n4m_reading *reading, double x, int array,
                                      bool omit_missing) {
    if (is_nan(x)) return omit_missing ? NO_FAULT : FAULT_MISSING;
    if (!is_finite(x) && !is_open_bound(reading, x, array)) return FAULT_INFINITE;
    return array == ARRAY_WEIGHTS && x < 0 ? FAULT_NEGATIVE : NO_FAULT;
}

static inline n4m_column *column_of(n4m_reading *reading, int array) {
    n4m_block *block = &reading->block;
    n4m_column *columns[N_ARRAYS] = {&block->y, &block->p, &block->w, &reading->reference,
                                     &reading->upper};
    return columns[array];
}

static void drop_members(n4m_members *members, const uint16_t *rows, int count) {
    const int n = (int)members->rows.count;
    int64_t *kept = members->kept;
    for (int i = 0; i < n + INDEX_PADDING; i++) kept[i] = row_at(members->rows, i < n ? i : 0);
    for (int i = count - 1; i >= 0; i--) kept[rows[i]] = kept[n - count + i];
    members->rows = (n4m_rows){kept, 0, n - count};
}

/* Order does not matter, so the last rows fill the gaps. False means a fault. */
static bool drop_rows(n4m_reading *reading, const uint16_t *rows, int count, bool omit_missing) {
    const int n = reading->block.n;
    bool missing[BLOCK_ROWS];
    memset(missing, 0, (size_t)count * sizeof *missing);
    for (int a = 0; a < N_ARRAYS; a++) {
        n4m_column *column = column_of(reading, a);
        double *x = buffer_for(reading, a);
        if (!column->x) continue;
        if (column->x != x) column->x = memcpy(x, column->x, (size_t)n * sizeof *x);
        for (int i = count - 1; i >= 0; i--) {
            if (fault_in(reading, x[rows[i]], a, omit_missing)) return false;
            missing[i] |= is_nan(x[rows[i]]);
            x[rows[i]] = x[n - count + i];
        }
    }
    for (int i = 0; i < count; i++) reading->n_omitted += missing[i];
    if (reading->members.forecast) drop_members(&reading->members, rows, count);
    reading->block.n -= count;
    return true;
}

bool n4m_keep_counted_rows(n4m_reading *reading, const n4m_source *source) {
    uint16_t rows[BLOCK_ROWS];
    for (int a = 0; a < N_ARRAYS; a++) {
        const double *x = column_of(reading, a)->x, least = a == ARRAY_WEIGHTS ? 0 : -infinity();
        const int found = x ? source->kernel->find_outside(rows, x, reading->block.n, least) : 0;
        int count = 0;
        for (int i = 0; i < found; i++)
            if (!is_open_bound(reading, x[rows[i]], a)) rows[count++] = rows[i];
        if (count && !drop_rows(reading, rows, count, source->omit_missing)) return false;
    }
    return true;
}

/* Returns whether every row counts as it is. The scan that a kernel needs anyway tells. */
static bool scan_arrays(n4m_reading *reading, const n4m_kernel *kernel, unsigned excused) {
    const n4m_block *block = &reading->block;
    uint16_t rows[BLOCK_ROWS];
    bool finite = true;
    for (int a = 0; a < N_ARRAYS; a++) {
        n4m_column *column = column_of(reading, a);
        *column = scanned(kernel, column->x, block->n);
        finite &= column->span.top != NONFINITE_FIELD || excused >> a & 1;
    }
    return finite && (!block->w.x || !kernel->find_outside(rows, block->w.x, block->n, 0));
}

/* A copy of the truth that is missing at the gaps. An infinity stays, to be refused. */
static const double *with_gaps(double *buffer, const double *y, const n4m_source *source,
                               n4m_rows rows, int64_t column) {
    const n4m_gaps *gaps = &source->gaps;
    const int64_t start = gaps->targets ? gaps->targets[column] * source->input->n_rows : 0;
    for (int i = 0; i < rows.count; i++) {
        const int64_t row = row_at(rows, i);
        const bool is_gap = (gaps->lacking && gaps->lacking[start + row]) ||
                            (gaps->clusters && gaps->clusters[row] == N4M_STATS_UNLABELLED);
        buffer[i] = is_gap && is_finite(y[i]) ? not_a_number() : y[i];
    }
    return buffer;
}

static bool bounds_cross(const double *lower, const double *upper, int64_t n) {
    bool crossed = false;
    for (int i = 0; i < n; i++) crossed |= lower[i] > upper[i];
    return crossed;
}

/* Inlined with a constant `array`, so that one that is absent costs a single test. */
static inline void fetch(n4m_reading *reading, const n4m_source *source, int array, n4m_rows rows,
                         int64_t column) {
    const n4m_stats_array_t view = column_view(source->input, array, column);
    const double *x =
        view.data ? n4m_read_view(buffer_for(reading, array), source->kernel, &view, &rows) : NULL;
    const bool dense =
        !rows.index && rows.count == BLOCK_ROWS && (uint64_t)view.row_stride <= sizeof *x;
    column_of(reading, array)->x = x;
    reading->next[array] =
        dense ? (uintptr_t)view.data + (uintptr_t)((rows.first + BLOCK_ROWS) * view.row_stride)
              : (uintptr_t)x;
}

/* An integer that is too wide is read as an infinity, which must remain a fault. */
static unsigned open_bounds(const n4m_source *source, int64_t column) {
    const int32_t dtype = column_view(source->input, ARRAY_UPPER, column).dtype;
    return 1u << ARRAY_PREDICTION | (unsigned)(dtype != N4M_STATS_INT64) << ARRAY_UPPER;
}

void n4m_fetch_block(n4m_reading *reading, const n4m_source *source, const n4m_rows *rows,
                     int64_t column) {
    n4m_block *block = &reading->block;
    fetch(reading, source, ARRAY_TRUTH,
          (n4m_rows){rows->index, rows->first + source->lag, rows->count}, column);
    for (int a = ARRAY_TRUTH + 1; a < N_ARRAYS; a++) fetch(reading, source, a, *rows, column);
    reading->may_be_open =
        reading->upper.x && source->needs_no_point ? open_bounds(source, column) : 0;
    reading->members.forecast = NULL;
    if (source->input->forecasts) {
        n4m_read_points(buffer_for(reading, ARRAY_PREDICTION), &reading->members, source, *rows,
                        column);
        block->p.x = buffer_for(reading, ARRAY_PREDICTION);
    }
    if (has_gaps(&source->gaps))
        block->y.x = with_gaps(buffer_for(reading, ARRAY_TRUTH), block->y.x, source, *rows, column);
    block->n = (int)rows->count;
    if (source->notes_spans)
        note_spans(reading, (n4m_span[]){source->kernel->scan(block->y.x, block->n),
                                         source->kernel->scan(block->p.x, block->n)});
    reading->n_omitted = 0;
}

/* After this many rows, the cache no longer holds what was asked for beside the first. */
#define SHORT_COLUMN 512

static bool widen_tile(double *tile, const n4m_source *source, int array, n4m_cell_rows cell) {
    const n4m_stats_array_t view = column_view(source->input, array, cell.column);
    const uintptr_t below = TILE_ROWS * (uintptr_t)view.row_stride;
    const uintptr_t beside = 2 * N_BALLS * (uintptr_t)view.column_stride;
    return widened(tile, source->kernel, &view, cell.rows.first, (int)cell.rows.count,
                   view.row_stride, source->input->n_rows > SHORT_COLUMN ? below : beside);
}

static inline const double *tile_of(n4m_reading *reading, const n4m_source *source, int array,
                                    const n4m_cell_rows *cells, int height) {
    const n4m_stats_input_t *input = source->input;
    double *tile = buffer_for(reading, array);
    if (!has_array(input, array)) return NULL;
    if (is_interleaved(input, array) && widen_tile(tile, source, array, *cells)) return tile;
    memset(tile, 0, (size_t)height * N_BALLS * sizeof *tile);
    for (int j = 0; j < N_BALLS; j++) {
        const n4m_stats_array_t view = column_view(input, array, cells[j].column);
        if (!has_members(input, array)) {
            gather(tile + j, N_BALLS, &view, cells[j].rows);
        } else if (cells[j].rows.count > 0) {
            double points[TILE_ROWS];
            n4m_read_points(points, &reading->members, source, cells[j].rows, cells[j].column);
            for (int i = 0; i < cells[j].rows.count; i++) tile[i * N_BALLS + j] = points[i];
        }
    }
    return tile;
}

n4m_raw_rows n4m_fetch_tile(n4m_reading *reading, const n4m_source *source,
                            const n4m_cell_rows *cells, int height) {
    static const uintptr_t nowhere[N_ARRAYS];
    const double *tile[ARRAY_REFERENCE + 1];
    for (int a = 0; a <= ARRAY_REFERENCE; a++) tile[a] = tile_of(reading, source, a, cells, height);
    return (n4m_raw_rows){tile[ARRAY_TRUTH],
                          tile[ARRAY_PREDICTION],
                          tile[ARRAY_WEIGHTS],
                          tile[ARRAY_REFERENCE],
                          height,
                          nowhere};
}

/* It reads, since a CPU drops so many mere requests. */
void n4m_warm_up(const n4m_stats_input_t *input, n4m_rows range) {
    for (int a = 0; a <= ARRAY_WEIGHTS; a++) {
        const n4m_stats_array_t view = column_view(input, a, 0);
        for (int64_t i = 0; view.data && i < range.count; i += 8)
            (void)*((const volatile char *)view.data + (range.first + i) * view.row_stride);
    }
}

bool n4m_read_block(n4m_reading *reading, const n4m_source *source, n4m_rows rows, int64_t column) {
    n4m_fetch_block(reading, source, &rows, column);
    if (reading->upper.x && bounds_cross(reading->block.p.x, reading->upper.x, rows.count))
        return false;
    return scan_arrays(reading, source->kernel, 0) ||
           (n4m_keep_counted_rows(reading, source) &&
            scan_arrays(reading, source->kernel, reading->may_be_open));
}

/* The first member that is as the point of this row is: NaN, or infinite. */
static int member_at_fault(const n4m_members *members, int row, double point) {
    const n4m_rows one = {NULL, row_at(members->rows, row), 1};
    int k = 0;
    for (double x; k < members->forecast->m - 1; k++) {
        const n4m_stats_array_t view = member_view(members, k);
        gather(&x, 1, &view, one);
        if (!is_finite(x) && is_nan(x) == is_nan(point)) break;
    }
    return k;
}

/* In the block that has been fetched, from 0 and before row `end`. */
static n4m_fault fault_in_block(n4m_reading *reading, const n4m_source *source, int64_t column,
                                int64_t end) {
    for (int64_t row = 0; row < end; row++) {
        for (int a = 0; a < N_ARRAYS; a++) {
            const double *x = column_of(reading, a)->x;
            const n4m_fault_kind kind =
                x ? fault_in(reading, x[row], a, source->omit_missing) : NO_FAULT;
            if (!kind) continue;
            const n4m_members *members = &reading->members;
            const int k =
                has_members(source->input, a) ? member_at_fault(members, (int)row, x[row]) : -1;
            const n4m_stats_array_t view =
                k < 0 ? column_view(source->input, a, column) : member_view(members, k);
            const bool is_inexact = kind == FAULT_INFINITE && view.dtype == N4M_STATS_INT64;
            return (n4m_fault){is_inexact ? FAULT_INEXACT : kind, a, row, column, k};
        }
        if (reading->upper.x && reading->block.p.x[row] > reading->upper.x[row])
            return (n4m_fault){FAULT_CROSSED, ARRAY_PREDICTION, row, column, -1};
    }
    return (n4m_fault){NO_FAULT, 0, end, column, -1};
}

n4m_fault n4m_first_fault(n4m_reading *reading, const n4m_source *source, int64_t from_row) {
    const n4m_stats_input_t *input = source->input;
    n4m_fault first = {NO_FAULT, 0, 0, 0, -1};
    for (int64_t start = from_row; start < input->n_rows && !first.kind; start += BLOCK_ROWS) {
        const n4m_rows rows = block_at(all_rows(input), start);
        first.row = rows.count;
        for (int64_t column = 0; column < input->n_columns; column++) {
            n4m_fetch_block(reading, source, &rows, column);
            const n4m_fault fault = fault_in_block(reading, source, column, first.row);
            if (fault.kind) first = fault;
        }
        first.row += start;
    }
    return first;
}
