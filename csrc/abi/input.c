#include "input.h"

#include "../sums/groups.h"
#include "series.h"

const double n4m_no_truth = 0;

const char *n4m_array_name(int array) {
    static const char *const names[N_ARRAYS] = {"y_true", "y_pred", "weights", "reference",
                                                "y_upper"};
    return names[array];
}

/* Takes `steps` strides out of the address space that is left below and above. */
static bool fits(int64_t stride, int64_t steps, uint64_t *below, uint64_t *above) {
    uint64_t size = stride < 0 ? -(uint64_t)stride : (uint64_t)stride;
    uint64_t *room = stride < 0 ? below : above;
    if (steps == 0) return true;
    if (size > (*room < PTRDIFF_MAX ? *room : PTRDIFF_MAX) / (uint64_t)steps) return false;
    *room -= size * (uint64_t)steps;
    return true;
}

static n4m_status_t check_array(n4m_context_t *ctx, const char *name,
                                const n4m_stats_array_t *array, int64_t n_rows, int64_t n_columns) {
    if (!array->data) return n4m_fail(ctx, N4M_ERR_NULL_POINTER, "%s is NULL", name);
    if (array->dtype < N4M_STATS_FLOAT64 || array->dtype > N4M_STATS_FETCHED)
        return n4m_fail(ctx, N4M_ERR_DTYPE_MISMATCH,
                        "%s has dtype %d; use a value of n4m_stats_dtype_t", name,
                        (int)array->dtype);
    if ((array->row_stride == 0) !=
        (array->dtype == N4M_STATS_CONSTANT || array->dtype == N4M_STATS_FETCHED))
        return n4m_fail(ctx, N4M_ERR_STRIDE_INVALID,
                        "%s has a row stride of %lld; give the bytes from one row to the next, or "
                        "0 with N4M_STATS_CONSTANT or N4M_STATS_FETCHED",
                        name, (long long)array->row_stride);
    uint64_t below = (uintptr_t)array->data, above = UINTPTR_MAX - below;
    const bool is_narrow = array->dtype == N4M_STATS_FLOAT32 || array->dtype == N4M_STATS_INT32;
    if (!fits(is_narrow ? 4 : 8, 1, &below, &above) ||
        !fits(array->row_stride, n_rows - 1, &below, &above) ||
        !fits(array->column_stride, n_columns - 1, &below, &above))
        return n4m_fail(ctx, N4M_ERR_STRIDE_INVALID,
                        "%s has strides that reach outside the address space", name);
    return N4M_OK;
}

static n4m_status_t check_forecasts(n4m_context_t *ctx, const n4m_stats_input_t *input) {
    if (input->n_forecasts != 1 && input->n_forecasts != input->n_columns)
        return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH,
                        "n_forecasts is %lld; it must be 1 or n_columns",
                        (long long)input->n_forecasts);
    for (const n4m_stats_forecast_t *f = input->forecasts;
         f < input->forecasts + input->n_forecasts; f++) {
        if (f->n_members < 1 || f->n_members > MAX_MEMBERS)
            return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH,
                            NAMED("y_pred") " has %lld members; it needs from 1 to 2^20",
                            (long long)f->n_members);
        if (!f->members) return n4m_fail(ctx, N4M_ERR_NULL_POINTER, "members is NULL");
        for (int64_t k = 0; k < f->n_members; k++)
            TRY(check_array(ctx, "a member", &f->members[k], input->n_rows,
                            input->n_columns / input->n_forecasts));
    }
    return N4M_OK;
}

static n4m_status_t check_columns(n4m_context_t *ctx, const char *name,
                                  const n4m_stats_input_t *input, int which) {
    const n4m_stats_array_t *views = views_of(input, which);
    if (has_members(input, which)) return check_forecasts(ctx, input);
    if (!views)
        return check_array(ctx, name, array_of(input, which), input->n_rows, input->n_columns);
    for (int64_t j = 0; j < input->n_columns; j++)
        TRY(check_array(ctx, name, &views[j], input->n_rows, 1));
    return N4M_OK;
}

static n4m_status_t check_targets(n4m_context_t *ctx, const n4m_stats_input_t *input) {
    for (int64_t j = 0; input->targets && j < input->n_columns; j++)
        if (input->targets[j] < 0 || input->targets[j] >= input->n_targets ||
            input->n_targets > input->n_columns)
            return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                            "targets must run from 0 to n_targets - 1, and be no more than the "
                            "columns");
    return N4M_OK;
}

n4m_status_t n4m_check_ks(n4m_context_t *ctx, const int64_t *ks, int64_t n_columns) {
    n4m_stats_config_t tried;
    for (int64_t j = 0; ks && j < n_columns; j++) TRY(n4m_stats_config_set_k(ctx, &tried, ks[j]));
    return N4M_OK;
}

static n4m_status_t check_groups(n4m_context_t *ctx, const char *name,
                                 const n4m_stats_input_t *input) {
    if (!input->groups) return N4M_OK;
    if (input->n_groups < 1 || input->n_groups - 1 > INT32_MAX ||
        input->n_groups > CELL_LIMIT / input->n_columns)
        return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH,
                        "n_groups is %lld; it must be from 1 to 2^31, and at most 2^48 / n_columns",
                        (long long)input->n_groups);
    uint64_t below = 0, above = UINTPTR_MAX - (uintptr_t)input->groups;
    if (!fits(sizeof *input->groups, input->n_rows, &below, &above))
        return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH, "%s reaches outside the address space", name);
    const int64_t row = n4m_first_bad_code(input);
    if (row < 0) return N4M_OK;
    return n4m_refuse_value(ctx,
                            (n4m_stats_error_t){input->first_row + row, -1, "other", name,
                                                "has a code out of range",
                                                "codes run from 0 to n_groups - 1", "", -1, -1});
}

static n4m_status_t check_shape(n4m_context_t *ctx, const char *name,
                                const n4m_stats_input_t *input) {
    if (input->n_columns >= 1 && input->n_columns <= CELL_LIMIT && input->n_rows >= 0 &&
        input->n_rows <= (COUNT_LIMIT - 1) / input->n_columns)
        return N4M_OK;
    return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH,
                    "%s has %lld rows and %lld columns; it needs a column, and fewer than 2^53 "
                    "values",
                    name, (long long)input->n_rows, (long long)input->n_columns);
}

static n4m_status_t check_training(n4m_context_t *ctx, const n4m_stats_input_t *input) {
    const n4m_stats_input_t training = training_of(input);
    TRY(check_shape(ctx, "y_train", &training));
    if (training.n_rows > 0) TRY(check_columns(ctx, "y_train", &training, ARRAY_TRUTH));
    const bool has_own_codes = input->series && input->series->histories;
    if (!has_own_codes && ((input->groups && !training.groups && training.n_rows > 0) ||
                           (training.groups && !input->groups && input->n_rows > 0)))
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                        "give both groups and train_groups, or neither");
    return check_groups(ctx, "train_groups", &training);
}

/* Leaves one kind of prediction, and a truth: the errors of losses against 0 are the losses. */
static n4m_status_t settle_prediction(n4m_context_t *ctx, n4m_stats_input_t *input) {
    if (!input->forecasts || input->n_rows == 0) {
        input->forecasts = NULL;
        input->n_forecasts = 0;
    }
    if (input->n_rows == 0) return N4M_OK;
    if (input->forecasts && has_array(input, ARRAY_UPPER))
        return REFUSE(
            "y_upper",
            "cannot be combined with quantiles or an ensemble; score the bounds by themselves");
    if (input->forecasts) {
        input->y_pred = n4m_stats_doubles(NULL);
        input->predictions = NULL;
    }
    if (has_array(input, ARRAY_TRUTH)) return N4M_OK;
    if (input->forecasts || has_array(input, ARRAY_UPPER))
        return n4m_blame(ctx,
                         REFUSE("y_true", "is needed to score bounds, quantiles or an ensemble"),
                         "needs_argument", "y_true");
    input->y_true = (n4m_stats_array_t){&n4m_no_truth, 0, 0, N4M_STATS_CONSTANT};
    return N4M_OK;
}

n4m_status_t n4m_take_input(n4m_context_t *ctx, n4m_stats_input_t *input,
                            const n4m_stats_input_t *given) {
    if (given->struct_size != sizeof *given &&
        given->struct_size != offsetof(n4m_stats_input_t, n_targets))
        return n4m_fail(ctx, N4M_ERR_ABI_MISMATCH,
                        "the input has a struct_size of %lld; start it from n4m_stats_pairs, with "
                        "headers no newer than this library, " N4M_STATS_VERSION,
                        (long long)given->struct_size);
    *input = n4m_stats_pairs(NULL, NULL, 0);
    memcpy(input, given, (size_t)given->struct_size);
    TRY(check_shape(ctx, "the input", input));
    if (input->first_row < 0 || input->first_row > COUNT_LIMIT)
        return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH, "first_row is %lld; it must be from 0 to 2^53",
                        (long long)input->first_row);
    TRY(settle_prediction(ctx, input));
    for (int a = 0; a < N_ARRAYS && input->n_rows > 0; a++)
        if (a <= ARRAY_PREDICTION || has_array(input, a))
            TRY(check_columns(ctx, n4m_array_name(a), input, a));
    TRY(check_targets(ctx, input));
    TRY(n4m_check_ks(ctx, input->ks, input->n_columns));
    if (input->n_rows > 0 || input->n_groups > 0) TRY(check_groups(ctx, "groups", input));
    if (input->series) TRY(n4m_check_series(ctx, input));
    return has_training(input) ? check_training(ctx, input) : N4M_OK;
}

n4m_status_t n4m_refuse_no_rows(n4m_context_t *ctx) {
    n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "there are no rows to score: the input is empty");
    return n4m_blame(ctx, N4M_ERR_INVALID_ARGUMENT, "no_rows", "");
}
