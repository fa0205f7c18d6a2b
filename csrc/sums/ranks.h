/* Fills the sums of ranks. A value's rank is the weight below it less the weight above it. That is
 * twice the usual mean rank of its ties less a constant, and counts a weight of 2 as two rows. */
#ifndef N4M_RANKS_H
#define N4M_RANKS_H

#include "filling.h"
#include "select.h"

/* The rows sorted by y and by p. The spare room has served to sort them. */
typedef struct {
    int64_t n;
    n4m_keyed_row *by_y, *by_p;
    void *spare;
    double *w; /* of each row, if there are weights */
} ranking;

static int64_t end_of_ties(const n4m_keyed_row *sorted, int64_t start, int64_t n) {
    int64_t end = start + 1;
    while (end < n && sorted[end].key == sorted[start].key) end++;
    return end;
}

/* ---- Without weights, a rank is a double --------------------------------------------------- */

static void write_ranks(double *of_row, const n4m_keyed_row *sorted, int64_t n) {
    for (int64_t start = 0, i = 0; start < n; start = i)
        for (const int64_t end = end_of_ties(sorted, start, n); i < end; i++)
            of_row[sorted[i].row] = (double)(start - (n - end));
}

static void add_plain_ranks(const n4m_filling *f, ranking r) {
    double *y = r.spare, *p = y + r.n;
    write_ranks(y, r.by_y, r.n);
    write_ranks(p, r.by_p, r.n);
    for (int64_t i = 0; i < r.n; i += BLOCK_ROWS) {
        const int n = r.n - i < BLOCK_ROWS ? (int)(r.n - i) : BLOCK_ROWS;
        const n4m_column a = scanned(f->kernel, y + i, n), b = scanned(f->kernel, p + i, n);
        const n4m_column none = {NULL, EMPTY_SPAN};
        f->kernel->add(&(n4m_block){n, a, a, none}, &(n4m_targets){.yy = INTO(RANK_YY)});
        f->kernel->add(&(n4m_block){n, b, b, none}, &(n4m_targets){.yy = INTO(RANK_PP)});
        f->kernel->add(&(n4m_block){n, a, a, b}, &(n4m_targets){.y = INTO(RANK_YP)});
    }
}

/* ---- With them, it has as many digits as they span ----------------------------------------- */

/* The rank of each row's y takes `width` words: its place, its length times its sign, its digits.
 */
typedef struct {
    int width;
    uint32_t *words;
} kept_ranks;

static void keep_rank(kept_ranks kept, int64_t row, n4m_dyadic rank) {
    uint32_t *words = kept.words + row * kept.width;
    words[0] = (uint32_t)rank.place;
    words[1] = (uint32_t)(rank.sign * rank.length);
    for (int i = 0; i < rank.length; i++) words[2 + i] = rank.digit[i];
}

static n4m_dyadic kept_rank(kept_ranks kept, int64_t row) {
    const uint32_t *words = kept.words + row * kept.width;
    const int32_t length = (int32_t)words[1], sign = length < 0 ? -1 : 1;
    return n4m_dyadic_of_digits(words + 2, sign * length, (int32_t)words[0], sign);
}

static void add_double(n4m_long_sum *sum, double x) {
    const scaled_int parts = unpack(to_bits(x));
    n4m_long_sum_add(sum, parts.integer, parts.exponent);
}

/* `balance` starts as minus the whole weight. Ties add theirs once to reach their rank, and once
 * more to pass it. The walk by y keeps its ranks for that by p. Scattered rows are fetched or asked
 * for ahead, as waiting for each would take most of the time. */
static void walk_ranks(const n4m_filling *f, ranking r, bool by_y, n4m_long_sum balance,
                       kept_ranks kept) {
    const n4m_keyed_row *sorted = by_y ? r.by_y : r.by_p;
    n4m_long_sum *squares = by_y ? INTO(RANK_YY) : INTO(RANK_PP), *products = INTO(RANK_YP);
    double *w = r.spare;
    for (int64_t i = 0; i < r.n; i++) w[i] = r.w[sorted[i].row];
    for (int64_t start = 0, end; start < r.n; start = end) {
        end = end_of_ties(sorted, start, r.n);
        if (!goes_on(&f->workspace->watcher, 4 * WORK_OF_AN_ORDERED_ROW * (end - start))) return;
        for (int64_t i = start; i < end; i++) add_double(&balance, w[i]);
        n4m_arena *arena = arena_cleared(&f->workspace->arena);
        const n4m_dyadic rank = n4m_dyadic_of_sum(arena, &balance);
        const int used = arena->used;
        for (int64_t i = start; i < end; i++, arena->used = used) {
            if (i + 8 < r.n) PREFETCH(kept.words + sorted[i + 8].row * kept.width);
            const n4m_dyadic weighted =
                n4m_dyadic_multiply(arena, dyadic_of_bits(arena, to_bits(w[i])), rank);
            add_double(&balance, w[i]);
            add_product(squares, arena, weighted, rank);
            if (by_y)
                keep_rank(kept, sorted[i].row, rank);
            else
                add_product(products, arena, weighted, kept_rank(kept, sorted[i].row));
        }
    }
}

static void add_weighted_ranks(const n4m_filling *f, ranking r) {
    n4m_long_sum balance;
    long_sum_clear(&balance);
    for (int64_t i = 0; i < r.n; i++) add_double(&balance, -r.w[i]);
    /* No rank has a finer bit than a weight, or is larger than this sum with its carry. */
    const int width = 2 + balance.high - balance.low + 1;
    const kept_ranks kept = {width, room_for_rows(f, (size_t)width * sizeof *kept.words)};
    if (!kept.words) return;
    walk_ranks(f, r, true, balance, kept);
    walk_ranks(f, r, false, balance, kept);
    free(kept.words);
}

static void fill_ranks(const n4m_filling *f) {
    const int64_t room = f->all->rows.count;
    n4m_keyed_row *rows = room_for_rows(f, 3 * sizeof *rows + is_weighted(f) * sizeof(double));
    if (!rows) return;
    ranking r = {0, rows, rows + room, rows + 2 * room,
                 is_weighted(f) ? (double *)(rows + 3 * room) : NULL};
    for (int64_t offset = 0; next_block(f, &offset);) {
        for (int i = 0; i < f->block->n; i++, r.n++) { /* adding 0 makes one value of both zeros */
            r.by_y[r.n] = (n4m_keyed_row){key_of(to_bits(f->block->y.x[i] + 0.0)), r.n};
            r.by_p[r.n] = (n4m_keyed_row){key_of(to_bits(f->block->p.x[i] + 0.0)), r.n};
            if (r.w) r.w[r.n] = f->block->w.x[i];
        }
    }
    n4m_sort_rows(r.by_y, r.spare, r.n, &f->workspace->watcher);
    n4m_sort_rows(r.by_p, r.spare, r.n, &f->workspace->watcher);
    if (r.w)
        add_weighted_ranks(f, r);
    else
        add_plain_ranks(f, r);
    free(rows);
}

#endif
