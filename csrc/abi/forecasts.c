#include "forecasts.h"

#include "../sums/allocate.h"

/* As bits, since comparing a NaN may trap in the caller's floating-point environment. */
static bool is_half(double level) {
    return to_bits(level) >= to_bits(0.5 - LEVEL_TOLERANCE) &&
           to_bits(level) <= to_bits(0.5 + LEVEL_TOLERANCE);
}

int32_t n4m_stats_forecast_with(int64_t n_members, const double *levels) {
    if (!levels) return n_members > 1 ? N4M_STATS_WITH_ENSEMBLE : N4M_STATS_WITH_ONE_MEMBER;
    for (int64_t k = 0; k < n_members; k++)
        if (is_half(levels[k])) return N4M_STATS_WITH_QUANTILES;
    return N4M_STATS_WITH_QUANTILES | N4M_STATS_WITH_NO_MEDIAN;
}

/* ---- Divisors ------------------------------------------------------------------------------ */

/* Each score of one row that the plan has is a sum of exact terms over a factor of this. */
static int64_t own_divisor(const n4m_stats_forecast_t *f, const n4m_plan *plan) {
    const bool is_fair = plan->kinds & (NEED(FAIR_LOSS) | NEED(VARIANCE) | NEED(WIDENED_VARIANCE));
    const int64_t m = f->n_members;
    return f->levels ? m : m * m * (is_fair ? m - 1 : 1);
}

/* The least common multiple of them all; 0 if it is too large. */
static int64_t common_divisor(const n4m_stats_input_t *input, const n4m_plan *plan) {
    int64_t multiple = 1;
    for (int64_t j = 0; j < input->n_forecasts; j++) {
        const int64_t own = own_divisor(&input->forecasts[j], plan);
        int64_t shared = multiple;
        for (int64_t other = own, rest; other; shared = other, other = rest) rest = shared % other;
        if (own == 0 || multiple / shared > DIVISOR_LIMIT / own) return 0;
        multiple = multiple / shared * own;
    }
    return multiple;
}

bool n4m_share_a_divisor(const n4m_stats_input_t *input, const n4m_plan *plan) {
    return !(plan->kinds & NEED(DIVISOR)) || common_divisor(input, plan);
}

/* ---- Levels -------------------------------------------------------------------------------- */

static n4m_status_t refuse_level(n4m_context_t *ctx, const n4m_stats_input_t *input, int64_t j,
                                 n4m_level at, const char *problem, const char *advice) {
    n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, NAMED("y_pred") " %s ", problem);
    n4m_explain_number(ctx, at.level);
    if (input->n_forecasts > 1)
        n4m_explain(ctx, " in column %lld", (long long)(ctx->error.column = j));
    n4m_explain(ctx, "; %s", advice);
    ctx->error.member = at.member;
    ctx->error.level = at.level;
    return n4m_blame(ctx, N4M_ERR_INVALID_ARGUMENT, "level", "y_pred");
}

static int compare_levels(const void *a, const void *b) {
    const n4m_level *x = a, *y = b;
    return x->level != y->level ? (x->level > y->level) - (x->level < y->level)
                                : x->member - y->member;
}

static n4m_status_t sort_levels(n4m_context_t *ctx, const n4m_stats_input_t *input, int64_t j,
                                n4m_level *levels) {
    const int m = (int)input->forecasts[j].n_members;
    for (int k = 0; k < m; k++) {
        levels[k] = (n4m_level){input->forecasts[j].levels[k] + 0.0, k};
        if (!(levels[k].level >= 0 && levels[k].level <= 1))
            return refuse_level(ctx, input, j, levels[k], "has a quantile of level",
                                "levels run from 0 to 1, such as 0.9 for 90%");
    }
    qsort(levels, (size_t)m, sizeof *levels, compare_levels);
    for (int k = 1; k < m; k++)
        if (levels[k].level - levels[k - 1].level <= LEVEL_TOLERANCE)
            return refuse_level(ctx, input, j, levels[k], "has two quantiles of level",
                                "give each level once");
    return N4M_OK;
}

static bool has_level(const n4m_forecast *f, double level) {
    return magnitude(f->levels[nearest_level(f, level)].level - level) <= LEVEL_TOLERANCE;
}

/* So that a message says 0.05 where the level is (1 - 0.9) / 2. */
static double tidied(double level) { return (double)(int64_t)(level * 1e15 + 0.5) / 1e15; }

static n4m_status_t check_needed_levels(n4m_context_t *ctx, const n4m_stats_input_t *input,
                                        int64_t j, const n4m_forecast *f, const n4m_plan *plan) {
    static const char lacks[] = "has no quantile of level";
    for (const n4m_sum_id *id = plan->id; id < plan->id + plan->count; id++) {
        if (id->kind == SUM_LEVEL_D && !has_level(f, id->parameter))
            return refuse_level(ctx, input, j, (n4m_level){id->parameter, -1}, lacks,
                                "ask for the pinball loss at a level that it has");
        if (id->kind != SUM_CENTRAL_COVERED_W && id->kind != SUM_CENTRAL_WIDTH) continue;
        for (int side = -1; side <= 1; side += 2) {
            const double level = level_of_bound(id->parameter, side);
            if (has_level(f, level)) continue;
            const n4m_status_t status =
                refuse_level(ctx, input, j, (n4m_level){tidied(level), -1}, lacks,
                             "that is a bound of the central interval of level ");
            n4m_explain_number(ctx, id->parameter);
            n4m_explain(ctx, ", so ask for an interval whose bounds it has");
            return status;
        }
    }
    return N4M_OK;
}

/* ---- The whole ----------------------------------------------------------------------------- */

static void find_layout(n4m_forecast *f) {
    const n4m_stats_array_t *first = f->members;
    const uintptr_t start = (uintptr_t)first->data,
                    size = first->dtype == N4M_STATS_FLOAT32 ? 4 : 8;
    f->is_alike = first->dtype == N4M_STATS_FLOAT64 || first->dtype == N4M_STATS_FLOAT32;
    f->is_packed = f->m > 1;
    for (int k = 1; k < f->m; k++) {
        const n4m_stats_array_t *view = first + k;
        f->is_alike &= view->dtype == first->dtype && view->row_stride == first->row_stride &&
                       view->column_stride == first->column_stride;
        f->is_packed &= f->is_alike && (uintptr_t)view->data == start + size * (uintptr_t)k;
    }
}

STATIC_ASSERT(they_fit_2_and_8_doubles, sizeof(n4m_level) <= 16 && sizeof(n4m_forecast) <= 64);

n4m_status_t n4m_prepare_forecasts(n4m_context_t *ctx, const n4m_stats_input_t *input,
                                   const n4m_plan *plan, n4m_forecast **out) {
    *out = NULL;
    if (!input->forecasts) return N4M_OK;
    int64_t n_levels = 0, most = 0;
    for (const n4m_stats_forecast_t *f = input->forecasts;
         f < input->forecasts + input->n_forecasts; f++) {
        if (f->levels) n_levels += f->n_members;
        if (!f->levels && f->n_members > most) most = f->n_members;
    }
    const int64_t tile_size = most > TILE_MEMBERS ? padded_members((int)most) * MEMBER_ROWS : 0;
    double *room = allocate_array(8 * input->n_forecasts + 2 * n_levels + tile_size, sizeof *room);
    if (!(*out = (n4m_forecast *)room)) return n4m_out_of_memory(ctx);
    double *tile = room + 8 * input->n_forecasts;
    n4m_level *levels = (n4m_level *)(tile + tile_size);
    const int64_t common = common_divisor(input, plan);
    for (int64_t j = 0; j < input->n_forecasts; j++) {
        const n4m_stats_forecast_t *given = &input->forecasts[j];
        n4m_forecast *f = *out + j;
        *f = (n4m_forecast){.m = (int)given->n_members,
                            .members = given->members,
                            .divisor = common ? common : own_divisor(given, plan),
                            .large_tile = tile_size ? tile : NULL};
        find_layout(f);
        if (!given->levels) continue;
        TRY(sort_levels(ctx, input, j, levels));
        f->levels = levels;
        f->middle = member_at(f, 0.5);
        levels += f->m;
        TRY(check_needed_levels(ctx, input, j, f, plan));
    }
    return N4M_OK;
}
