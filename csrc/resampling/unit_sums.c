#include "unit_sums.h"

#include <limits.h>

#include "../sums/allocate.h"

/* The bits [low, high) are all that any unit has set in a sum. */
typedef struct {
    int low, high;
} bit_range;

typedef struct {
    n4m_unit_sums *units;
    n4m_strip *strip; /* at hand */
    n4m_sums *sums;   /* of the unit at hand */
    n4m_workspace *workspace;
    bit_range *range; /* of each sum of the plan, in that strip */
    int slice_bits;
} making;

static n4m_outcome sum_unit(const making *m, int64_t unit) {
    const n4m_sample *sample = m->strip->sample;
    const n4m_plan *plan = m->sums->plan;
    const n4m_rows rows = input_rows_of(sample, unit % sample->n_units);
    n4m_reading *reading = &m->workspace->reading;
    n4m_sums_clear(m->sums);
    m->sums->n = rows.count;
    for (int64_t i = 0; i < rows.count; i += BLOCK_ROWS) {
        const n4m_rows block = block_at(rows, i);
        if (!n4m_read_block(reading, sample->source, block,
                            sample->column[unit / sample->n_units]) ||
            reading->block.n != block.count)
            return FAULTY_INPUT;
        n4m_sums_fill(m->sums, plan->kinds & ~plan->of_training, sample->source->kernel,
                      m->workspace);
        const int64_t work =
            WORK_OF_A_ROW + with_members(sample->source, block.count + MEMBER_ROWS);
        if (!goes_on(&m->workspace->watcher, work * plan->count)) return CANCELLED;
    }
    return DONE;
}

static n4m_dyadic exact_sum(const making *m, int i) {
    return n4m_dyadic_of_sum(arena_cleared(&m->workspace->arena), &m->sums->total[i].sum);
}

static int bit_length(uint32_t x) { return x ? exponent_field(to_bits(x)) - EXPONENT_BIAS + 1 : 0; }

static void widen(bit_range *range, n4m_dyadic x) {
    if (x.sign == 0) return;
    const int low = x.place * DIGIT_BITS + bit_length(x.digit[0] & (0 - x.digit[0])) - 1;
    const int high = (x.place + x.length - 1) * DIGIT_BITS + bit_length(x.digit[x.length - 1]);
    if (range->low > low) range->low = low;
    if (range->high < high) range->high = high;
}

static n4m_outcome find_ranges_and_maxima(const making *m) {
    const n4m_plan *plan = m->sums->plan;
    n4m_unit_sums *units = m->units;
    int n_maxima = 0;
    for (int i = 0; i < plan->count; i++) {
        m->range[i] = (bit_range){INT_MAX, INT_MIN};
        n_maxima += is_maximum(plan->id[i].kind);
    }
    if (n_maxima &&
        !(m->strip->maxima = allocate_array(n_maxima * units->n_units, sizeof(uint64_t))))
        return NO_MEMORY;
    for (int64_t unit = 0; unit < units->n_units; unit++) {
        STEP(sum_unit(m, unit));
        for (int i = 0, which = 0; i < plan->count; i++) {
            if (is_maximum(plan->id[i].kind))
                m->strip->maxima[which++ * units->n_units + unit] = m->sums->total[i].largest;
            else
                widen(&m->range[i], exact_sum(m, i));
        }
    }
    return DONE;
}

/* Counts the slices, and describes them unless `slice` is NULL. */
static int cut_slices(const making *m, n4m_slice *slice) {
    int count = 1;
    if (slice) slice[0] = (n4m_slice){ROW_COUNT, 0, CONSTANT_SLICE, 0};
    for (int i = 0; i < m->sums->plan->count; i++)
        for (int bit = m->range[i].low; bit < m->range[i].high; bit += m->slice_bits, count++)
            if (slice) slice[count] = (n4m_slice){i, bit, CONSTANT_SLICE, 0};
    return count;
}

/* So many bits of |x|, fewer than 64, from that of 2^exponent up, with the sign of x. */
static int64_t slice_of(n4m_dyadic x, int exponent, int bits) {
    uint64_t slice = 0;
    for (int i = 0; i < x.length; i++) {
        const int shift = (x.place + i) * DIGIT_BITS - exponent;
        if (shift > -DIGIT_BITS && shift < bits)
            slice |= shift < 0 ? x.digit[i] >> -shift : (uint64_t)x.digit[i] << shift;
    }
    return x.sign * (int64_t)(slice & ((UINT64_C(1) << bits) - 1));
}

typedef struct {
    double sum, squares;
} weighing;

/* Of the unit at hand, in 2^-30 of the heaviest or so. */
static void weigh(weighing *w, const making *m, n4m_kind_id kind) {
    const n4m_total *total = total_of(m->sums, kind, 0);
    const int i = (int)((total ? total : total_of(m->sums, SUM_W, 0)) - m->sums->total);
    if (m->range[i].low > m->range[i].high) return;
    const double weight = (double)slice_of(exact_sum(m, i), m->range[i].high - 30, 30);
    w->sum += weight;
    w->squares += weight * weight;
}

/* Rounded to 2^-16, so that equal units count as just their number. */
static double kish_count(weighing w) {
    return w.squares > 0 ? (double)(int64_t)(w.sum * w.sum / w.squares * 0x1p16 + 0.5) * 0x1p-16
                         : 0;
}

static n4m_outcome fill_strip(const making *m) {
    const n4m_unit_sums *units = m->units;
    n4m_strip *strip = m->strip;
    uint64_t *row = units->table;
    weighing all[2] = {{0, 0}, {0, 0}}, with_ratio[2] = {{0, 0}, {0, 0}};
    for (int64_t unit = 0; unit < units->n_units; unit++, row += units->width) {
        STEP(sum_unit(m, unit));
        weigh(&all[unit / strip->sample->n_units], m, SUM_W);
        weigh(&with_ratio[unit / strip->sample->n_units], m, SUM_RATIO_W);
        row[strip->first_slice] = (uint64_t)m->sums->n;
        n4m_dyadic x = DYADIC_ZERO;
        for (int j = strip->first_slice + 1; j < strip->end_slice; j++) {
            const n4m_slice *slice = &units->slice[j];
            if (slice->sum != slice[-1].sum) x = exact_sum(m, slice->sum);
            row[j] = (uint64_t)slice_of(x, slice->exponent, m->slice_bits);
        }
        for (int j = units->n_slices; j < units->width; j++) row[j] = 0;
    }
    for (int side = 0; side < 2; side++) {
        strip->effective[side] = kish_count(all[side]);
        strip->with_ratio[side] = kish_count(with_ratio[side]);
    }
    return DONE;
}

/* Counts are often the same in all units, and so are the zeros between large and tiny terms. */
static void drop_constant_slices(n4m_unit_sums *units) {
    const int n_slices = units->n_slices, full_width = units->width;
    uint64_t *table = units->table;
    int columns = 0;
    for (int j = 0; j < n_slices; j++) {
        int64_t unit = 1;
        while (unit < units->n_units && table[unit * full_width + j] == table[j]) unit++;
        units->slice[j].common = (int64_t)table[j];
        if (unit < units->n_units) units->slice[j].column = columns++;
    }
    units->width = padded_width(columns);
    for (int64_t unit = 0; unit < units->n_units; unit++)
        for (int j = 0; j < n_slices; j++)
            if (units->slice[j].column != CONSTANT_SLICE)
                table[unit * units->width + units->slice[j].column] = table[unit * full_width + j];
}

static making for_strip(making m, int j) {
    m.strip = &m.units->strip[j];
    m.range += j * m.sums->plan->count;
    return m;
}

static n4m_outcome make(making all) {
    n4m_unit_sums *units = all.units;
    for (int j = 0; j < units->n_strips; j++) {
        const making m = for_strip(all, j);
        STEP(find_ranges_and_maxima(&m));
        m.strip->first_slice = units->n_slices;
        m.strip->end_slice = units->n_slices += cut_slices(&m, NULL);
    }
    units->width = padded_width(units->n_slices);
    units->slice = allocate_array(units->n_slices, sizeof *units->slice);
    units->storage = allocate_array(units->n_units * units->width + CACHE_LINE, sizeof(uint64_t));
    if (!units->slice || !units->storage) return NO_MEMORY;
    units->table = aligned_table(units->storage);
    for (int j = 0; j < units->n_strips; j++) {
        const making m = for_strip(all, j);
        cut_slices(&m, units->slice + m.strip->first_slice);
        STEP(fill_strip(&m));
    }
    drop_constant_slices(units);
    return DONE;
}

n4m_outcome n4m_unit_sums_make(n4m_unit_sums *units, const n4m_sample *samples, int count,
                               const n4m_sums *fixed, n4m_sums *scratch, n4m_workspace *workspace) {
    *units = (n4m_unit_sums){.loops = n4m_loops_for(samples->source->kernel),
                             .fixed = fixed,
                             .n_units = (int64_t)samples->n_units * samples->sides,
                             .n_strips = count};
    for (int j = 0; j < count; j++) units->strip[j].sample = &samples[j];
    bit_range *range = allocate_array((int64_t)count * fixed->plan->count, sizeof *range);
    const making m = {units, NULL, scratch, workspace, range, 63 - bit_length(samples->n_units)};
    const n4m_outcome outcome = range ? make(m) : NO_MEMORY;
    free(range);
    return outcome;
}

void n4m_unit_sums_free(n4m_unit_sums *units) {
    free(units->slice);
    free(units->storage);
    for (int j = 0; j < units->n_strips; j++) free(units->strip[j].maxima);
}

void n4m_sum_units(n4m_sums *sums, const n4m_unit_sums *units, const n4m_strip *strip,
                   const uint64_t *totals, const uint32_t *listed, uint32_t count) {
    n4m_sums_clear(sums);
    n4m_sums_merge(sums, units->fixed);
    for (const n4m_slice *slice = units->slice + strip->first_slice;
         slice < units->slice + strip->end_slice; slice++) {
        const int64_t total = slice->column == CONSTANT_SLICE ? slice->common * count
                                                              : (int64_t)totals[slice->column];
        if (slice->sum == ROW_COUNT)
            sums->n = total;
        else
            n4m_long_sum_add(&sums->total[slice->sum].sum, total, slice->exponent);
    }
    const uint64_t *keys = strip->maxima;
    for (int i = 0; keys && i < sums->plan->count; i++) {
        if (!is_maximum(sums->plan->id[i].kind)) continue;
        for (uint32_t j = 0; j < count; j++) raise_to(&sums->total[i], keys[listed[j]]);
        keys += units->n_units;
    }
}
