#include "sample.h"

#include "../sums/allocate.h"

static const n4m_forecast *forecast_of(const n4m_sample *sample, int side) {
    const n4m_source *source = sample->source;
    if (!source->forecasts) return NULL;
    return source->forecasts + (source->input->n_forecasts > 1 ? sample->column[side] : 0);
}

/* A prediction is one number, two bounds, or the members of a forecast. */
static int count_of_numbers(const n4m_sample *sample, int side) {
    const n4m_forecast *f = forecast_of(sample, side);
    return f ? f->m : 1 + has_array(sample->source->input, ARRAY_UPPER);
}

static double number_in(const n4m_sample *sample, int side, int64_t row, int k) {
    const n4m_stats_input_t *input = sample->source->input;
    const n4m_forecast *f = forecast_of(sample, side);
    n4m_stats_array_t view =
        f ? f->members[f->levels ? f->levels[k].member : k]
          : column_view(input, k ? ARRAY_UPPER : ARRAY_PREDICTION, sample->column[side]);
    if (f && input->n_forecasts == 1)
        view.data = (const char *)view.data + sample->column[side] * view.column_stride;
    double x;
    return *n4m_read_view(&x, sample->source->kernel, &view, &(n4m_rows){NULL, row, 1});
}

static bool have_one_form(const n4m_sample *sample) {
    const n4m_forecast *a = forecast_of(sample, 0), *b = forecast_of(sample, sample->sides - 1);
    bool same = !a || (a->m == b->m && !a->levels == !b->levels);
    for (int k = 0; same && a && a->levels && k < a->m; k++)
        same = a->levels[k].level == b->levels[k].level;
    return same;
}

/* Takes note of all the numbers of row i, which has been copied to place `to`. */
static void describe_row(n4m_sample *sample, int side, int64_t to, uint32_t i) {
    const int64_t row = sample->origin[i];
    double least = infinity(), most = -infinity();
    for (int k = 0; k < count_of_numbers(sample, side); k++) {
        const double x = number_in(sample, side, row, k);
        if (sample->errors_alike[side])
            sample->errors_alike[side] =
                distance_bits(x, sample->y[to]) ==
                distance_bits(number_in(sample, side, sample->origin[0], k), sample->y[0]);
        if (side && sample->sides_alike) sample->sides_alike = x == number_in(sample, 0, row, k);
        if (!is_finite(x)) continue;
        least = x < least ? x : least;
        most = x > most ? x : most;
    }
    if (sample->width) sample->width[to] = most > least ? most / 4 - least / 4 : 0;
    /* With an open bound no point is scored, but the length of a run is chosen from them. */
    if (!is_finite(sample->p[to])) sample->p[to] = is_finite(most) ? most : sample->y[to];
}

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
    sample->errors_alike[0] = sample->errors_alike[1] = true;
    sample->sides_alike = have_one_form(sample);
    for (int64_t place = 0; place < room; place++) {
        bool counts = true;
        for (int side = 0; side < sample->sides; side++)
            counts &= copy_row(sample, side * room + n, band, place, sample->column[side]);
        sample->origin[n] = row_in(band->rows, place);
        sample->unit[n] = (uint32_t)(labels->of_place[place] / labels->block);
        for (int side = 0; counts && side < sample->sides; side++)
            describe_row(sample, side, side * room + n, n);
        n += counts;
        const int64_t work = WORK_OF_A_ROW + with_members(band->source, 2 * MEMBER_ROWS);
        if (!goes_on(&band->workspace->watcher, work)) return CANCELLED;
    }
    double *const arrays[] = {sample->y, sample->p, sample->w, sample->width};
    for (int a = 0; a < 4 && sample->sides == 2; a++)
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

n4m_outcome n4m_sample_take(n4m_sample *sample, const n4m_band *band, const n4m_labels *labels,
                            int64_t column, int64_t baseline) {
    const int sides = column == baseline ? 1 : 2;
    const int64_t room = band->rows.count * sides;
    const bool is_weighted = has_array(band->source->input, ARRAY_WEIGHTS);
    const bool is_wide = band->source->forecasts || has_array(band->source->input, ARRAY_UPPER);
    *sample =
        (n4m_sample){.source = band->source,
                     .column = {column, baseline},
                     .sides = sides,
                     .y = allocate_array(room * (2 + is_weighted + is_wide), sizeof *sample->y),
                     .unit = allocate_array(room, sizeof *sample->unit),
                     .origin = allocate_array(band->rows.count, sizeof *sample->origin)};
    if (!sample->y || !sample->unit || !sample->origin) return NO_MEMORY;
    sample->p = sample->y + room;
    sample->w = is_weighted ? sample->p + room : NULL;
    sample->width = is_wide ? sample->p + room * (1 + is_weighted) : NULL;
    STEP(copy_rows(sample, band, labels));
    return find_units(sample, labels->are_ordered, &band->workspace->watcher);
}

void n4m_sample_free(n4m_sample *sample) {
    free(sample->y);
    free(sample->unit);
    free(sample->origin);
    n4m_groups_free(&sample->units);
}
