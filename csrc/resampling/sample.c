#include "sample.h"

#include "../sums/allocate.h"

/* False if the row at this place in the band does not count. */
static bool copy_row(n4m_sample *sample, int64_t to, const n4m_band *band, int64_t place,
                     int64_t column) {
    const n4m_block *block = &band->workspace->reading.block;
    const n4m_rows row = {band->rows.index, band->rows.first + place, 1};
    if (!n4m_read_block(&band->workspace->reading, band->source, row, column) || block->n == 0)
        return false;
    sample->y[to] = *block->y.x;
    sample->p[to] = *block->p.x;
    if (sample->w) sample->w[to] = *block->w.x;
    return true;
}

/* It leaves each row's label in place of its unit, and the origins in the order of the rows. */
static n4m_outcome copy_rows(n4m_sample *sample, const n4m_band *band, const n4m_labels *labels) {
    const int64_t room = band->rows.count;
    uint32_t n = 0;
    for (int64_t place = 0; place < room; place++) {
        bool counts = true;
        for (int side = 0; side < sample->sides; side++)
            counts &= copy_row(sample, side * room + n, band, place, sample->column[side]);
        sample->origin[n] = row_in(band->rows, place);
        sample->unit[n] = (uint32_t)(labels->of_place[place] / labels->block);
        n += counts;
        if (!goes_on(&band->workspace->watcher, WORK_OF_A_ROW)) return CANCELLED;
    }
    double *const arrays[] = {sample->y, sample->p, sample->w};
    for (int a = 0; a < 3 && sample->sides == 2; a++)
        if (arrays[a]) memmove(arrays[a] + n, arrays[a] + room, n * sizeof(double));
    sample->n_rows = n;
    return n > 0 ? DONE : FAULTY_INPUT; /* they were counted before, so the input has changed */
}

static n4m_outcome find_units(n4m_sample *sample, bool are_ordered, n4m_watcher *watcher) {
    const int64_t n = sample->n_rows;
    sample->n_units = n4m_number_units(sample->unit, sample->n_rows, are_ordered, watcher);
    if (!sample->n_units) return NO_MEMORY;
    if (is_stopped(watcher->watch)) return CANCELLED;
    for (int64_t i = n; i < n * sample->sides; i++)
        sample->unit[i] = sample->unit[i - n] + sample->n_units;
    const n4m_stats_input_t by_unit = {.n_rows = n * sample->sides,
                                       .groups = (const int32_t *)sample->unit,
                                       .n_groups = (int64_t)sample->n_units * sample->sides};
    if (!n4m_groups_find(&sample->units, &by_unit, all_rows(&by_unit), NULL)) return NO_MEMORY;
    int64_t *origin = allocate_array(n + INDEX_PADDING, sizeof *origin);
    if (!origin) return NO_MEMORY;
    for (int64_t i = 0; i < n + INDEX_PADDING; i++)
        origin[i] = sample->origin[i >= n ? 0 : sample->units.index ? sample->units.index[i] : i];
    free(sample->origin);
    sample->origin = origin;
    return DONE;
}

static void describe(n4m_sample *sample) {
    const double *y = sample->y, *p = sample->p;
    sample->errors_alike[0] = sample->errors_alike[1] = sample->sides_alike = true;
    for (int64_t i = 0; i < (int64_t)sample->n_rows * sample->sides; i++) {
        const int64_t first = i < sample->n_rows ? 0 : sample->n_rows;
        sample->errors_alike[first > 0] &=
            distance_bits(p[i], y[i]) == distance_bits(p[first], y[first]);
        sample->sides_alike &= p[i] == p[i - first];
    }
}

n4m_outcome n4m_sample_take(n4m_sample *sample, const n4m_band *band, const n4m_labels *labels,
                            int64_t column, int64_t baseline) {
    const int sides = column == baseline ? 1 : 2;
    const int64_t room = band->rows.count * sides;
    const bool is_weighted = has_array(band->source->input, ARRAY_WEIGHTS);
    *sample = (n4m_sample){.source = band->source,
                           .column = {column, baseline},
                           .sides = sides,
                           .y = allocate_array(room * (2 + is_weighted), sizeof *sample->y),
                           .unit = allocate_array(room, sizeof *sample->unit),
                           .origin = allocate_array(band->rows.count, sizeof *sample->origin)};
    if (!sample->y || !sample->unit || !sample->origin) return NO_MEMORY;
    sample->p = sample->y + room;
    sample->w = is_weighted ? sample->p + room : NULL;
    STEP(copy_rows(sample, band, labels));
    STEP(find_units(sample, labels->are_ordered, &band->workspace->watcher));
    describe(sample);
    return DONE;
}

void n4m_sample_free(n4m_sample *sample) {
    free(sample->y);
    free(sample->unit);
    free(sample->origin);
    n4m_groups_free(&sample->units);
}
