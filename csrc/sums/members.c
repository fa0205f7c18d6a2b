#include "members.h"

#include "../exact/rounding.h"

/* ---- Tiles --------------------------------------------------------------------------------- */

static inline void copy_alike(double *restrict tile, const n4m_members *members,
                              const int64_t offset[MEMBER_ROWS], bool is_narrow) {
    const n4m_forecast *f = members->forecast;
    const uintptr_t ahead = (uintptr_t)offset[0] + BLOCK_ROWS * (uintptr_t)f->members->row_stride;
    const uintptr_t skip = f->is_packed ? (MEMBER_ROWS - 1) * (is_narrow ? 4 : 8) : 0;
    for (int k = 0; k < f->m; k++, tile += MEMBER_ROWS) {
        const char *start = f->members[k].data;
        /* The tile of the next block, a share of it for each member. */
        PREFETCH((const void *)((uintptr_t)start + ahead + skip * (uintptr_t)k));
        for (int i = 0; i < MEMBER_ROWS; i++) {
            float narrow;
            if (is_narrow)
                memcpy(&narrow, start + offset[i], sizeof narrow), tile[i] = narrow;
            else
                memcpy(tile + i, start + offset[i], sizeof *tile);
        }
    }
}

double *n4m_read_tile(n4m_members *members, int first) {
    const n4m_forecast *f = members->forecast;
    double *tile = f->large_tile ? f->large_tile : on_a_line(members->tile);
    n4m_rows rows = block_at(members->rows, first);
    if (rows.count > MEMBER_ROWS) rows.count = MEMBER_ROWS;
    if (f->is_alike) {
        int64_t offset[MEMBER_ROWS];
        for (int i = 0; i < MEMBER_ROWS; i++)
            offset[i] =
                row_at(rows, i < rows.count ? i : (int)rows.count - 1) * f->members->row_stride +
                members->column * f->members->column_stride;
        if (f->members->dtype == N4M_STATS_FLOAT32)
            copy_alike(tile, members, offset, true);
        else
            copy_alike(tile, members, offset, false);
        return tile;
    }
    for (int k = 0; k < f->m; k++) {
        const n4m_stats_array_t view = member_view(members, k);
        double *to = tile + k * MEMBER_ROWS;
        const double *x = n4m_read_view(to, members->kernel, &view, &rows);
        for (int i = 0; i < MEMBER_ROWS; i++) to[i] = x[i < rows.count ? i : rows.count - 1];
    }
    return tile;
}

static void add_multiple(n4m_long_sum *sum, int64_t factor, double x) {
    const scaled_int term = unpack(to_bits(x));
    n4m_long_sum_add_wide(sum, int128_product(factor, term.integer), term.exponent);
}

n4m_dyadic n4m_sum_of_row(n4m_arena *arena, const double *tile, int i, double y, int m,
                          const n4m_factors *f) {
    n4m_long_sum sum;
    long_sum_clear(&sum);
    int64_t all = 0;
    for (int k = 0; k < m; k++) {
        const double x = tile[k * MEMBER_ROWS + i];
        const int64_t factor =
            (int64_t)((y < x ? f->side : -f->side) + f->rank * (2 * k + 1 - m) + f->each);
        add_multiple(&sum, factor, x);
        all += factor;
    }
    add_multiple(&sum, -all, y);
    return n4m_dyadic_of_sum(arena, &sum);
}

/* ---- The mean of an ensemble --------------------------------------------------------------- */

/* (a + b + c) / m rounded once, or NaN if that is in doubt. The guess has at most 27 bits and m 21,
 * so their product is exact. What the guess leaves takes four roundings, and its error is less
 * than half of `doubt`. */
static inline double quick_mean(double a, double b, double c, int m) {
    const double guess = from_bits(to_bits((a + b + c) / m) >> 26 << 26), left = a - guess * m;
    const double rest = (left + b + c) / m;
    const double doubt = (magnitude(left) + magnitude(b) + magnitude(c)) * 0x1p-49 / m;
    const double low = guess + (rest - doubt), high = guess + (rest + doubt);
    if (low == high) return low + 0.0;
    /* Ties are common. The rest is exact if nothing rounded it, and then one addition settles it.
     */
    const double both = left + b, head = from_bits(to_bits(rest) >> 26 << 26);
    const bool is_exact = c == 0 && a - left == guess * m && left + guess * m == a &&
                          both - left == b && both - b == left &&
                          both - head * m == (rest - head) * m;
    return is_exact ? guess + rest + 0.0 : not_a_number();
}

static void write_means(double *to, n4m_members *members) {
    static const double zeros[MEMBER_ROWS] = {0};
    static const n4m_factors ones = {0, 0, 1};
    const int m = members->forecast->m, n = (int)members->rows.count;
    double *parts = members->parts;
    for (int first = 0; first < n; first += MEMBER_ROWS) {
        const double *tile = n4m_read_tile(members, first);
        members->kernel->sum_members(parts, tile, zeros, m, &ones);
        for (int i = 0; i < MEMBER_ROWS && first + i < n; i++) {
            double mean = quick_mean(parts[i], parts[BLOCK_ROWS + i], parts[2 * BLOCK_ROWS + i], m);
            if (is_nan(mean)) {
                n4m_arena *arena = arena_cleared(&members->arena);
                mean = n4m_round_quotient(arena, n4m_sum_of_row(arena, tile, i, 0, m, &ones),
                                          n4m_dyadic_of(arena, m, 0));
            }
            to[first + i] = is_finite(mean) ? mean : 0; /* the members tell what is wrong */
        }
    }
}

/* ---- Members that are not finite ----------------------------------------------------------- */

/* Spoils the points of those among up to BLOCK_ROWS members that are not finite, and notes the span
 * of the others. Member i belongs to the point at (first + i) / per_point. */
static void spoil(double *points, n4m_members *members, const double *x, int n, int first,
                  int per_point) {
    n4m_span span = members->kernel->scan(x, n);
    if (span.top == NONFINITE_FIELD) {
        uint16_t places[BLOCK_ROWS];
        double *copy = memmove(members->parts, x, (size_t)n * sizeof *x);
        const int count = members->kernel->find_outside(places, copy, n, -infinity());
        for (int i = 0; i < count; i++) {
            double *point = points + (first + places[i]) / per_point;
            if (is_finite(*point) || is_nan(*point)) *point = copy[places[i]];
            copy[places[i]] = 0;
        }
        span = members->kernel->scan(copy, n);
    }
    members->span = span_union(members->span, span);
}

/* Rows that follow each other are read as one run. */
static void spoil_by_rows(double *points, n4m_members *members) {
    const n4m_stats_array_t view = member_view(members, 0);
    const n4m_rows rows = members->rows;
    const int m = members->forecast->m, size = size_in((n4m_format)view.dtype);
    const int together = !rows.index && view.row_stride == m * size ? (int)rows.count : 1;
    for (int i = 0; i < rows.count; i += together) {
        const char *start = (const char *)view.data + row_at(rows, i) * view.row_stride;
        const n4m_stats_array_t run = {start, size, 0, view.dtype};
        for (int first = 0; first < together * m; first += BLOCK_ROWS) {
            const n4m_rows part = block_at((n4m_rows){NULL, 0, together * m}, first);
            const double *x = n4m_read_view(members->parts, members->kernel, &run, &part);
            spoil(points + i, members, x, (int)part.count, first, m);
        }
    }
}

static void spoil_by_members(double *points, n4m_members *members) {
    const int n = (int)members->rows.count;
    for (int k = 0; k < members->forecast->m; k++)
        spoil(points, members, read_member(members->parts, members, k), n, 0, 1);
}

void n4m_read_points(double *to, n4m_members *members, const n4m_source *source, n4m_rows rows,
                     int64_t column) {
    const bool is_own = source->input->n_forecasts > 1;
    const n4m_forecast *f = members->forecast = source->forecasts + (is_own ? column : 0);
    members->column = is_own ? 0 : column;
    members->kernel = source->kernel;
    members->rows = rows;
    members->span = EMPTY_SPAN;
    if (f->m > 1 && source->needs_no_point)
        memset(to, 0, (size_t)rows.count * sizeof *to);
    else if (f->levels || f->m == 1)
        memmove(to, read_member(to, members, f->middle), (size_t)rows.count * sizeof *to);
    else
        write_means(to, members);
    if (f->is_packed)
        spoil_by_rows(to, members);
    else
        spoil_by_members(to, members);
}
