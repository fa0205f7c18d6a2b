#include "ordered.h"

#include "../sums/allocate.h"
#include "../sums/filling.h"

bool n4m_ordered_start(n4m_ordered *ordered, n4m_order_needs needs, const n4m_sample *sample,
                       n4m_watcher *watcher) {
    const int64_t n = (int64_t)sample->n_rows * sample->sides;
    *ordered = (n4m_ordered){needs, sample,
                             needs ? (int64_t)sample->n_rows * WORK_OF_AN_ORDERED_ROW : 0, 0, NULL};
    int of = 0;
    while (of < N_MEDIANS && needs != (unsigned)ORDER_MEDIANS << of) of++;
    if (of == N_MEDIANS || sample->w) return true;
    ordered->median = of;
    n4m_keyed_row *rows = ordered->sorted = allocate_array(2 * n, sizeof *rows);
    if (!rows) return false;
    for (int64_t i = 0; i < n; i++)
        rows[i] =
            (n4m_keyed_row){key_of(value_bits(of, sample->y[i], sample->p[i])), sample->unit[i]};
    n4m_sort_rows(rows, rows + n, n, watcher);
    ordered->work = 2 * n;
    return true;
}

/* Walks up the sorted rows, each as often as its unit is listed, to the middle one or two. */
static n4m_quantile median_of(const n4m_ordered *ordered, n4m_list list) {
    const n4m_sample *sample = ordered->sample;
    memset(list.tally, 0, (size_t)sample->n_units * (size_t)sample->sides * sizeof *list.tally);
    for (uint32_t i = 0; i < list.count; i++) list.tally[list.unit[i]]++;
    const int64_t n = list.sums->n;
    const n4m_keyed_row *row = ordered->sorted;
    int64_t passed = list.tally[row->row];
    while (passed <= (n - 1) / 2) passed += list.tally[(++row)->row];
    const uint64_t below = row->key;
    while (passed <= n / 2) passed += list.tally[(++row)->row];
    return (n4m_quantile){bits_of(below), bits_of(row->key), n % 2 ? 0 : 2};
}

bool n4m_order_of_list(n4m_order *order, const n4m_ordered *ordered, n4m_list list,
                       n4m_workspace *workspace) {
    if (ordered->sorted) {
        order->median[ordered->median] = median_of(ordered, list);
        return true;
    }
    const n4m_sample *sample = ordered->sample;
    int64_t *index = allocate_array(list.sums->n + INDEX_PADDING, sizeof *index), n = 0;
    if (!index) return false;
    for (uint32_t i = 0; i < list.count; i++) {
        const n4m_rows rows = rows_of_group(&sample->units, list.unit[i]);
        for (int64_t j = rows.first; j < rows.first + rows.count; j++)
            index[n++] = rows.index ? rows.index[j] : j;
    }
    memset(index + n, 0, INDEX_PADDING * sizeof *index);
    n4m_stats_input_t copies =
        n4m_stats_pairs(sample->y, sample->p, (int64_t)sample->n_rows * sample->sides);
    if (sample->w) copies.weights = n4m_stats_doubles(sample->w);
    const n4m_source source = {.input = &copies, .kernel = sample->source->kernel};
    const n4m_band band = {.source = &source,
                           .rows = {index, 0, n},
                           .width = 1,
                           .max_threads = 1,
                           .workspace = workspace,
                           .sums = list.sums};
    const bool found = n4m_order_find(order, ordered->needs, &band, 0);
    free(index);
    return found;
}
