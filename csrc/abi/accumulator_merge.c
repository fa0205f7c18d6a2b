/* The one way in which an accumulator changes: wholly, or not at all. */
#include "../sums/allocate.h"
#include "accumulator.h"

static bool includes(const n4m_stats_config_t *a, const n4m_stats_config_t *b) {
    for (int i = 0; i < b->count; i++)
        if (!n4m_is_among(&b->request[i], a->request, a->count)) return false;
    return true;
}

static n4m_status_t refuse_difference(n4m_context_t *ctx, const char *option) {
    return n4m_fail(
        ctx, N4M_ERR_INVALID_ARGUMENT,
        "cannot merge accumulators that differ in " NAMED("%s") "; make both with the same "
                                                                "configuration",
        option);
}

static n4m_status_t check_configs(n4m_context_t *ctx, const n4m_stats_config_t *a,
                                  const n4m_stats_config_t *b) {
    const bool follow_rows = a->all || (a->usual && b->usual);
    if (a->all != b->all || (!follow_rows && (a->count != b->count || !includes(a, b))))
        return refuse_difference(ctx, "metrics");
    if (a->k != b->k) return refuse_difference(ctx, "k");
    if (a->season != b->season) return refuse_difference(ctx, "season");
    return a->nan_policy != b->nan_policy ? refuse_difference(ctx, "nan_policy") : N4M_OK;
}

/* Guessing a weight or a reference for the rows without one could give a plausible wrong score. */
static n4m_status_t check_rows(n4m_context_t *ctx, const n4m_stats_accumulator_t *a,
                               const n4m_stats_accumulator_t *b) {
    const int32_t unlike = a->started && b->started ? a->with ^ b->with : 0;
    if (unlike & (N4M_STATS_WITH_QUANTILES | N4M_STATS_WITH_ENSEMBLE))
        return REFUSE("y_pred", "is of another kind than in earlier rows; give plain predictions, "
                                "quantiles or ensembles throughout");
    const char *array = unlike & N4M_STATS_WITH_NO_TRUTH    ? "y_true"
                        : unlike & N4M_STATS_WITH_WEIGHTS   ? "weights"
                        : unlike & N4M_STATS_WITH_REFERENCE ? "reference"
                        : unlike & N4M_STATS_WITH_UPPER     ? "y_upper"
                                                            : NULL;
    if (array)
        return n4m_fail(
            ctx, N4M_ERR_INVALID_ARGUMENT,
            NAMED("%s") " came with some rows but not with others; give %s or with none", array,
            unlike & N4M_STATS_WITH_WEIGHTS ? "them with all (ones will do)" : "it with all");
    if (a->n_columns && a->n_columns != b->n_columns)
        return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH,
                        "the accumulator has %lld column(s), but the new rows have %lld",
                        (long long)a->n_columns, (long long)b->n_columns);
    return N4M_OK;
}

typedef struct {
    n4m_context_t *ctx;
    n4m_stats_accumulator_t *into;
    const n4m_stats_accumulator_t *from; /* has at least the sums of `into` */
    const int32_t *codes;
} merging;

static n4m_cell **place_of(const merging *m, int64_t cell) {
    const int64_t columns = m->from->n_columns;
    return m->into->cell + (m->codes ? m->codes[cell / columns] * columns + cell % columns : cell);
}

/* Whether the rows that were added to sums of this weight and divisor have the same divisor. */
static bool keeps_divisor(moments *m, exact weight, exact divisor) {
    exact all = n4m_exact_total(m->arena, m->sums, SUM_W, 0);
    return !sign(m, minus(m, times(m, weight, SUM(DIVISOR)), times(m, divisor, all)));
}

static n4m_status_t sum_of_cells(const merging *m, n4m_sums *sums, const n4m_cell *ours,
                                 const n4m_cell *theirs, n4m_cell **out) {
    const n4m_plan *their_plan = &m->from->selection->plan;
    if (!ours && their_plan->count == sums->plan->count && their_plan->kinds == sums->plan->kinds)
        return (*out = n4m_cell_copy(theirs)) ? N4M_OK : n4m_out_of_memory(m->ctx);
    n4m_sums_clear(sums);
    cell_add(sums, sums->plan, ours);
    moments both = {.sums = sums, .arena = arena_cleared(&m->ctx->arena)};
    const bool is_divided = sums->plan->kinds & NEED(DIVISOR);
    const exact divisor = n4m_exact_total(both.arena, sums, SUM_DIVISOR, 0);
    const exact weight = is_divided ? n4m_exact_total(both.arena, sums, SUM_W, 0) : divisor;
    cell_add(sums, their_plan, theirs);
    if (is_divided && !keeps_divisor(&both, weight, divisor))
        return n4m_fail(
            m->ctx, N4M_ERR_SHAPE_MISMATCH,
            NAMED("y_pred") " has another number of members or levels than in earlier rows; give "
                            "all rows the same number, or score each size by itself");
    if (!sums->plan->of_training) sums->n_naive = 0;
    if (rows_in_sums(sums) >= COUNT_LIMIT)
        return n4m_fail(m->ctx, N4M_ERR_UNSUPPORTED,
                        "too many rows: an accumulator holds fewer than 2^53 in a group");
    return n4m_cell_pack(out, sums, &m->ctx->arena) ? N4M_OK : n4m_out_of_memory(m->ctx);
}

/* Each cell that is replaced waits in `replaced` until it is known whether it must go back. */
static n4m_status_t replace_cells(const merging *m, n4m_sums *sums, n4m_cell **replaced) {
    n4m_status_t status = N4M_OK;
    int64_t c = 0;
    for (; c < cells_in(m->from); c++) {
        n4m_cell **place = place_of(m, c), *sum;
        if (!m->from->cell[c]) continue;
        if ((status = sum_of_cells(m, sums, *place, m->from->cell[c], &sum)) != N4M_OK) break;
        replaced[c] = *place;
        *place = sum;
    }
    while (c-- > 0) {
        if (!m->from->cell[c]) continue;
        n4m_cell **place = place_of(m, c);
        free(status == N4M_OK ? replaced[c] : *place);
        if (status != N4M_OK) *place = replaced[c];
    }
    return status;
}

static n4m_status_t add_cells(merging m) {
    if (m.from->n_columns == 0) return N4M_OK;
    int64_t n_groups = m.codes ? 0 : m.from->n_groups;
    for (int64_t g = 0; m.codes && g < m.from->n_groups; g++)
        if (m.codes[g] >= n_groups) n_groups = (int64_t)m.codes[g] + 1;
    if (n_groups > CELL_LIMIT / m.from->n_columns) return n4m_out_of_memory(m.ctx);
    TRY(n4m_accumulator_reserve(m.ctx, m.into, n_groups * m.from->n_columns));

    n4m_sums *sums = n4m_sums_create(&m.into->selection->plan, 1);
    n4m_cell **replaced = allocate_array(cells_in(m.from), sizeof *replaced);
    const n4m_status_t status =
        sums && replaced ? replace_cells(&m, sums, replaced) : n4m_out_of_memory(m.ctx);
    free(sums);
    free(replaced);
    TRY(status);
    if (n_groups > m.into->n_groups) m.into->n_groups = n_groups;
    m.into->n_columns = m.from->n_columns;
    m.into->started |= m.from->started;
    m.into->with |= m.from->with;
    return N4M_OK;
}

/* The first rows settle the metrics and their sums. "all" may also be a shorter list in the bytes
 * of an earlier release. */
static n4m_status_t keep_common_metrics(merging m) {
    n4m_stats_accumulator_t *common;
    TRY(n4m_accumulator_make(m.ctx, &m.into->config, m.into->started || m.from->started,
                             m.into->with | m.from->with, &m.from->config, &common));
    n4m_status_t status = common->config.count ? add_cells((merging){m.ctx, common, m.into, NULL})
                                               : refuse_difference(m.ctx, "metrics");
    if (status == N4M_OK) status = add_cells((merging){m.ctx, common, m.from, m.codes});
    if (status == N4M_OK) {
        const n4m_stats_accumulator_t before = *m.into;
        *m.into = *common;
        *common = before;
    }
    n4m_stats_accumulator_destroy(common);
    return status;
}

static n4m_status_t merge(merging m) {
    TRY(check_configs(m.ctx, &m.into->config, &m.from->config));
    if (m.from->n_columns == 0) return N4M_OK;
    TRY(check_rows(m.ctx, m.into, m.from));
    const n4m_plan *ours = &m.into->selection->plan, *theirs = &m.from->selection->plan;
    const bool is_settled = m.into->started || !m.from->started || ours->kinds == theirs->kinds;
    const bool waits = m.into->config.usual && m.from->config.usual && !m.from->started;
    return is_settled && (waits || includes(&m.from->config, &m.into->config))
               ? add_cells(m)
               : keep_common_metrics(m);
}

n4m_status_t n4m_stats_accumulator_merge(n4m_context_t *ctx, n4m_stats_accumulator_t *accumulator,
                                         const n4m_stats_accumulator_t *other) {
    REQUIRE(accumulator);
    REQUIRE(other);
    return merge((merging){ctx, accumulator, other, NULL});
}

n4m_status_t n4m_stats_accumulator_merge_groups(n4m_context_t *ctx,
                                                n4m_stats_accumulator_t *accumulator,
                                                const n4m_stats_accumulator_t *other,
                                                const int32_t *codes, int64_t n_codes) {
    REQUIRE(accumulator);
    REQUIRE(other);
    REQUIRE(codes);
    if (other == accumulator)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "other is the accumulator itself");
    if (n_codes != other->n_groups)
        return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH, "there are %lld codes for %lld groups",
                        (long long)n_codes, (long long)other->n_groups);
    for (int64_t g = 0; g < n_codes; g++)
        if (codes[g] < 0)
            return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "codes[%lld] is negative", (long long)g);
    return merge((merging){ctx, accumulator, other, codes});
}
