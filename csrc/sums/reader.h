/* Turns the caller's arrays into blocks of contiguous, finite doubles, and finds what is wrong. */
#ifndef N4M_READER_H
#define N4M_READER_H

#include "../exact/dyadic.h"
#include "../kernels/kernel.h"
#include "arrays.h"
#include "forecast.h"

/* Rows that count as missing in a column that has all their numbers. Each part may be NULL. */
typedef struct {
    const bool *lacking;     /* at [target * n_rows + row]: whether one of its columns lacks it */
    const int32_t *targets;  /* of each column; without them, all have target 0 */
    const int32_t *clusters; /* of each row, if some are unlabelled */
} n4m_gaps;

static inline bool has_gaps(const n4m_gaps *gaps) { return gaps->lacking || gaps->clusters; }

/* An input whose shape has been checked, and how to read it. */
typedef struct {
    const n4m_stats_input_t *input;
    const n4m_kernel *kernel;
    bool omit_missing;
    bool notes_spans;
    int64_t lag; /* the truth is read so many rows after the others */
    n4m_gaps gaps;
    const n4m_forecast *forecasts; /* one for each of the input's */
    bool needs_no_point;           /* then bounds may be open, and an ensemble gets no mean */
    int most_members;              /* that any of them has */
} n4m_source;

/* What so many rows count as, in an estimate of work. */
static inline int64_t with_members(const n4m_source *source, int64_t rows) {
    return rows * (1 + source->most_members);
}

/* An index has this many more entries than rows, all valid, for reading ahead. */
#define INDEX_PADDING 32

/* The rows index[first], index[first + 1], ...; without an index, first, first + 1, ... */
typedef struct {
    const int64_t *index;
    int64_t first, count;
} n4m_rows;

static inline int64_t row_at(n4m_rows rows, int64_t i) {
    return rows.index ? rows.index[rows.first + i] : rows.first + i;
}

static inline n4m_rows all_rows(const n4m_stats_input_t *input) {
    return (n4m_rows){NULL, 0, input->n_rows};
}

/* Up to BLOCK_ROWS of them, from the one at `offset`. */
static inline n4m_rows block_at(n4m_rows rows, int64_t offset) {
    int64_t left = rows.count - offset;
    return (n4m_rows){rows.index, rows.first + offset, left < BLOCK_ROWS ? left : BLOCK_ROWS};
}

/* Skips up to LINE_DOUBLES to the start of a cache line, since a vector that is stored across two
 * takes twice as long. */
#define LINE_DOUBLES 8
static inline double *on_a_line(double *room) {
    return room + (0 - (uintptr_t)room) / sizeof *room % LINE_DOUBLES;
}

#define TILE_MEMBERS 2048

/* Where the members of a block's rows are, and room to work on them; see members.h. */
typedef struct {
    const n4m_forecast *forecast; /* NULL if the input has none */
    const n4m_kernel *kernel;
    int64_t column; /* within the views of the members */
    n4m_rows rows;
    n4m_span span;                            /* of its finite members, dropped rows too */
    int64_t kept[BLOCK_ROWS + INDEX_PADDING]; /* their index, once some are dropped */
    double parts[N_PARTS * BLOCK_ROWS], tile[TILE_MEMBERS * MEMBER_ROWS + LINE_DOUBLES];
    n4m_quantiles quantiles;
    n4m_quantile_sums sums;
    n4m_arena arena;
} n4m_members;

/* The rows of a block that count: none is missing, and none has weight zero. */
typedef struct {
    n4m_block block;
    n4m_column reference, upper;
    int n_omitted;
    unsigned may_be_open;     /* a bit for each array that is a bound and may be infinite */
    n4m_span spans[2];        /* of all truths and predictions so far, if their source notes them */
    uintptr_t next[N_ARRAYS]; /* where the block after it lies, as a hint */
    double buffers[N_ARRAYS * BLOCK_ROWS + LINE_DOUBLES];
    n4m_members members;
} n4m_reading;

/* A block's room for what cannot be read in place. */
static inline double *buffer_for(n4m_reading *reading, int array) {
    return on_a_line(reading->buffers) + array * BLOCK_ROWS;
}

static inline void note_spans(n4m_reading *reading, const n4m_span spans[2]) {
    for (int a = 0; a < 2; a++) reading->spans[a] = span_union(reading->spans[a], spans[a]);
}

/* Up to BLOCK_ROWS numbers of one view, as they are: in place, or else in the buffer. An integer
 * that a double cannot hold is read as an infinity. */
const double *n4m_read_view(double *buffer, const n4m_kernel *kernel, const n4m_stats_array_t *view,
                            const n4m_rows *rows);

/* Reads one block of one column. False means a fault, which n4m_first_fault will describe. */
bool n4m_read_block(n4m_reading *reading, const n4m_source *source, n4m_rows rows, int64_t column);

/* Two of its steps, which find no spans: all rows as they are, and then only those that count. */
void n4m_fetch_block(n4m_reading *reading, const n4m_source *source, const n4m_rows *rows,
                     int64_t column);
bool n4m_keep_counted_rows(n4m_reading *reading, const n4m_source *source);

/* One column in one group. */
typedef struct {
    n4m_rows rows;
    int64_t column;
} n4m_cell_rows;

#define TILE_ROWS (BLOCK_ROWS / N_BALLS)

/* Whether its numbers follow each other at this stride. */
static inline bool is_run(const n4m_stats_array_t *array, int64_t stride) {
    return array->row_stride != 0 && stride == size_in((n4m_format)array->dtype);
}

/* Whether each row of a tile is a run. */
static inline bool is_interleaved(const n4m_stats_input_t *input, int which) {
    const n4m_stats_array_t *array = array_of(input, which);
    return !input->groups && !views_of(input, which) && !has_members(input, which) &&
           is_run(array, array->column_stride);
}

/* Copies N_BALLS consecutive cells side by side, as they are, into a tile of up to TILE_ROWS rows
 * that is otherwise zero. It knows nothing of gaps or a lag. */
n4m_raw_rows n4m_fetch_tile(n4m_reading *reading, const n4m_source *source,
                            const n4m_cell_rows *cells, int height);

/* Brings a range of the first column into the cache. In order, that is far faster than group by
 * group. */
void n4m_warm_up(const n4m_stats_input_t *input, n4m_rows range);

typedef enum {
    NO_FAULT,
    FAULT_MISSING,
    FAULT_INFINITE,
    FAULT_INEXACT,
    FAULT_NEGATIVE,
    FAULT_CROSSED
} n4m_fault_kind;

typedef struct {
    n4m_fault_kind kind;
    int array;
    int64_t row, column;
    int member; /* of a forecast, or -1 */
} n4m_fault;

/* Searches in row order, so that the error does not depend on groups or threads. */
n4m_fault n4m_first_fault(n4m_reading *reading, const n4m_source *source, int64_t from_row);

#endif
