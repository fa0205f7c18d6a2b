#include "sample.h"

#include "../sums/allocate.h"

/* Each array has a stretch of the values, in which the second side follows the first. */
static void lay_out(n4m_stats_input_t *input, double *values, int64_t room,
                    const n4m_stats_input_t *like) {
    *input = n4m_stats_pairs(values, values + room, 0);
    values += 2 * room;
    if (like->weights.data) input->weights = n4m_stats_doubles(values), values += room;
    if (has_array(like, ARRAY_REFERENCE))
        input->reference = n4m_stats_doubles(values), values += room;
    if (has_array(like, ARRAY_UPPER)) input->y_upper = n4m_stats_doubles(values);
}

static double *values_of(const n4m_sample *sample, int array) {
    return (double *)array_of(&sample->input, array)->data;
}

/* False if the row at this place in the band does not count. */
static bool copy_row(n4m_sample *sample, int64_t to, const n4m_band *band, int64_t place,
                     int64_t column) {
    n4m_reading *reading = &band->workspace->reading;
    const n4m_rows row = {band->rows.index, band->rows.first + place, 1};
    if (!n4m_read_block(reading, band->source, row, column) || reading->block.n == 0) return false;
    const double *x[N_ARRAYS] = {reading->block.y.x, reading->block.p.x, reading->block.w.x,
                                 reading->reference.x, reading->upper.x};
    for (int a = 0; a < N_ARRAYS; a++)
        if (x[a]) values_of(sample, a)[to] = *x[a];
    return true;
}

/* Rows with the same label are a unit. A row that does not count still has its place in a block. */
static int32_t label_at(const n4m_stats_resampling_t *resampling, n4m_rows rows, int64_t place) {
    if (!resampling->clusters)
        return (int32_t)(resampling->block ? place / resampling->block : place);
    return resampling->clusters[rows.index ? rows.index[rows.first + place] : rows.first + place];
}

static n4m_outcome copy_rows(n4m_sample *sample, int32_t *label, const n4m_job *job,
                             const n4m_band *band, const int64_t *columns) {
    const int64_t room = band->rows.count;
    uint32_t n = 0;
    for (int64_t place = 0; place < room; place++) {
        bool counts = true;
        for (int side = 0; side < sample->sides; side++)
            counts &= copy_row(sample, side * room + n, band, place, columns[side]);
        if (counts) label[n++] = label_at(job->resampling, band->rows, place);
        if (!goes_on(&band->workspace->watcher, WORK_OF_A_ROW)) return CANCELLED;
    }
    for (int a = 0; a < N_ARRAYS && sample->sides == 2; a++) {
        double *x = values_of(sample, a);
        if (x) memmove(x + n, x + room, n * sizeof *x);
    }
    sample->n_rows = n;
    sample->input.n_rows = (int64_t)n * sample->sides;
    return n > 0 ? DONE : FAULTY_INPUT; /* they were counted before, so the input has changed */
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* Replaces each label with the number of its unit, and returns how many there are; 0 if out of
 * memory. */
static uint32_t number_units(int32_t *label, uint32_t n) {
    uint64_t *keys = allocate_array(n, sizeof *keys);
    if (!keys) return 0;
    bool sorted = true;
    for (uint32_t i = 0; i < n; i++) {
        keys[i] = (uint64_t)(uint32_t)label[i] << 32 | i;
        sorted &= i == 0 || keys[i - 1] < keys[i];
    }
    if (!sorted) qsort(keys, n, sizeof *keys, compare_keys);
    for (uint32_t i = 0, first_row = 0; i < n; i++) {
        if (i == 0 || keys[i] >> 32 != keys[i - 1] >> 32) first_row = (uint32_t)keys[i];
        label[(uint32_t)keys[i]] = (int32_t)first_row;
    }
    free(keys);
    int32_t count = 0;
    for (uint32_t i = 0; i < n; i++) label[i] = label[i] == (int32_t)i ? count++ : label[label[i]];
    return (uint32_t)count;
}

static n4m_outcome find_units(n4m_sample *sample, int32_t *label) {
    if (!(sample->n_units = number_units(label, sample->n_rows))) return NO_MEMORY;
    n4m_stats_input_t by_unit = sample->input;
    for (int64_t i = sample->n_rows; i < by_unit.n_rows; i++)
        label[i] = label[i - sample->n_rows] + (int32_t)sample->n_units;
    by_unit.groups = label;
    by_unit.n_groups = (int64_t)sample->n_units * sample->sides;
    return n4m_groups_find(&sample->units, &by_unit, (n4m_rows){NULL, 0, by_unit.n_rows}, NULL)
               ? DONE
               : NO_MEMORY;
}

/* Of the rows where the truth and the prediction `p` are positive; of all, if that is NULL. */
static double effective_units(const n4m_sample *sample, const double *p) {
    const double *y = values_of(sample, ARRAY_TRUTH), *w = values_of(sample, ARRAY_WEIGHTS);
    double heaviest = 0, sum = 0, squares = 0;
    for (uint32_t i = 0; w && i < sample->n_rows; i++) heaviest = w[i] > heaviest ? w[i] : heaviest;
    for (uint32_t unit = 0; unit < sample->n_units; unit++) {
        const n4m_rows rows = rows_of_group(&sample->units, unit);
        double weight = 0;
        for (int64_t place = rows.first; place < rows.first + rows.count; place++) {
            const int64_t i = rows.index ? rows.index[place] : place;
            if (!p || (y[i] > 0 && p[i] > 0)) weight += w ? w[i] / heaviest : 1;
        }
        sum += weight;
        squares += weight * weight;
    }
    return squares > 0 ? sum * sum / squares : 0;
}

static void describe(n4m_sample *sample) {
    const double *y = values_of(sample, ARRAY_TRUTH), *p = values_of(sample, ARRAY_PREDICTION);
    sample->effective_units = effective_units(sample, NULL);
    sample->with_ratio[0] = effective_units(sample, p);
    sample->with_ratio[1] = effective_units(sample, p + sample->input.n_rows - sample->n_rows);
    sample->errors_alike[0] = sample->errors_alike[1] = sample->sides_alike = true;
    for (int64_t i = 0; i < sample->input.n_rows; i++) {
        const int64_t first = i < sample->n_rows ? 0 : sample->n_rows;
        sample->errors_alike[first > 0] &=
            distance_bits(p[i], y[i]) == distance_bits(p[first], y[first]);
        sample->sides_alike &= p[i] == p[i - first];
    }
}

n4m_outcome n4m_sample_take(n4m_sample *sample, const n4m_job *job, const n4m_band *band,
                            const int64_t *columns, int sides) {
    const n4m_stats_input_t *input = band->source->input;
    const int64_t room = band->rows.count * sides;
    const int n_arrays = 2 + has_array(input, ARRAY_WEIGHTS) + has_array(input, ARRAY_REFERENCE) +
                         has_array(input, ARRAY_UPPER);
    *sample = (n4m_sample){.sides = sides,
                           .source = {.input = &sample->input, .kernel = band->source->kernel}};
    sample->values = allocate_array(room * n_arrays, sizeof *sample->values);
    int32_t *label = sample->values ? allocate_array(room, sizeof *label) : NULL;
    if (!label) return NO_MEMORY;
    lay_out(&sample->input, sample->values, room, input);
    n4m_outcome outcome = copy_rows(sample, label, job, band, columns);
    if (!outcome) outcome = find_units(sample, label);
    if (!outcome) describe(sample);
    free(label);
    return outcome;
}

void n4m_sample_free(n4m_sample *sample) {
    free(sample->values);
    n4m_groups_free(&sample->units);
}
