/* The few words that a kind's function is written in. A sum that is not wanted is NULL. */
#ifndef N4M_FILLING_H
#define N4M_FILLING_H

#include "allocate.h"
#include "sums.h"

static inline n4m_total *wanted(const n4m_filling *f, n4m_kind_id kind) {
    return f->kinds & KIND_BIT(kind) ? total_of(f->sums, kind, f->parameter) : NULL;
}

static inline n4m_long_sum *wanted_sum(const n4m_filling *f, n4m_kind_id kind) {
    n4m_total *total = wanted(f, kind);
    return total ? &total->sum : NULL;
}

#define INTO(name) wanted_sum(f, SUM_##name)

/* Room for a number for each row; there are three. */
static inline double *scratch(const n4m_filling *f, int which) {
    return f->workspace->terms[which];
}

static inline n4m_column column_from(const n4m_filling *f, const double *x) {
    return scanned(f->kernel, x, f->block->n);
}

/* These numbers, or a copy in that room with zeros for those that are not finite. */
static inline n4m_column finite_column(const n4m_filling *f, int which, const double *x) {
    const n4m_column column = column_from(f, x);
    if (column.span.top != NONFINITE_FIELD) return column;
    for (int i = 0; i < f->block->n; i++) scratch(f, which)[i] = is_finite(x[i]) ? x[i] : 0;
    return column_from(f, scratch(f, which));
}

/* A kernel's term for each row, in that room. */
static inline double *terms_in(const n4m_filling *f, int which, n4m_term term, double parameter) {
    f->kernel->write_terms(scratch(f, which), f->block, term, parameter);
    return scratch(f, which);
}

/* Adds weighted sums as if these finite numbers were the truth and the prediction. */
static inline void add_pairs(const n4m_filling *f, n4m_column y, n4m_column p, n4m_targets to) {
    if (to.y || to.yy || to.d || to.abs_d || to.dd || to.yd)
        f->kernel->add(&(n4m_block){f->block->n, y, p, f->block->w}, &to);
}

/* Adds a finite term for each row, times its weight. */
static inline void add_terms(const n4m_filling *f, n4m_long_sum *sum, const double *terms) {
    if (!sum) return;
    const n4m_column column = column_from(f, terms);
    add_pairs(f, column, column, (n4m_targets){.y = sum});
}

static inline double weight_in(const n4m_block *block, int row) {
    return block->w.x ? block->w.x[row] : 1;
}

/* A column that has this number in every row. */
static inline n4m_column constant_column(const n4m_filling *f, int which, double x) {
    for (int i = 0; i < f->block->n; i++) scratch(f, which)[i] = x;
    return (n4m_column){scratch(f, which), f->kernel->scan(&x, 1)};
}

static inline void add_product(n4m_long_sum *sum, n4m_arena *arena, n4m_dyadic a, n4m_dyadic b) {
    const n4m_dyadic x = n4m_dyadic_multiply(arena, a, b);
    n4m_long_sum_add_digits(sum, x.digit, x.length, x.place, x.sign);
}

static inline void add_count(n4m_long_sum *sum, int count) {
    if (sum) n4m_long_sum_add(sum, count, 0);
}

/* Adding 0 makes one value of both zeros. */
static inline void add_maximum(const n4m_filling *f, n4m_kind_id kind, double largest) {
    n4m_total *total = wanted(f, kind);
    if (total) raise_to(total, key_of(to_bits(largest + 0.0)));
}

/* ---- For a KIND_IN_MEMORY ------------------------------------------------------------------ */

#define WORK_OF_AN_ORDERED_ROW 32

/* Reads the next block with a row that counts. `offset` starts at 0. */
static inline bool next_block(const n4m_filling *f, int64_t *offset) {
    const n4m_all_rows *all = f->all;
    while (*offset < all->rows.count &&
           goes_on(&f->workspace->watcher,
                   with_members(all->source, block_at(all->rows, *offset).count) *
                       WORK_OF_AN_ORDERED_ROW)) {
        const n4m_rows rows = block_at(all->rows, *offset);
        *offset += BLOCK_ROWS;
        if (n4m_read_block(&f->workspace->reading, all->source, rows, all->column) && f->block->n)
            return true;
    }
    return false;
}

/* So many bytes for each row, for you to free. NULL fails the call. */
static inline void *room_for_rows(const n4m_filling *f, size_t size) {
    void *room = allocate_array(f->all->rows.count, size);
    f->all->out_of_memory |= !room;
    return room;
}

static inline bool is_weighted(const n4m_filling *f) { return f->all->source->input->weights.data; }

/* A sum that has been filled, in the workspace's arena. */
static inline n4m_dyadic filled(const n4m_filling *f, n4m_kind_id kind) {
    return n4m_exact_total(&f->workspace->arena, f->sums, kind, f->parameter);
}

#endif
