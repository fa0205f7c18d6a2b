#include "input.h"

#include "../sums/groups.h"

/* Far more cells than memory holds, yet few enough that no arithmetic on their count overflows. */
#define CELL_LIMIT (INT64_C(1) << 48)

const char *n4m_array_name(int array) {
    static const char *const names[N_ARRAYS] = {"y_true", "y_pred", "weights", "reference"};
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

static n4m_status_t check_array(n4m_context_t *ctx, const n4m_stats_input_t *input, int which) {
    const n4m_stats_array_t *array = array_of(input, which);
    const char *name = n4m_array_name(which);
    if (!array->data)
        return which == ARRAY_TRUTH || which == ARRAY_PREDICTION
                   ? n4m_fail(ctx, N4M_ERR_NULL_POINTER, "%s is NULL", name)
                   : N4M_OK;
    if (array->dtype != N4M_STATS_FLOAT64 && array->dtype != N4M_STATS_FLOAT32)
        return n4m_fail(ctx, N4M_ERR_DTYPE_MISMATCH,
                        "%s has dtype %d; use N4M_STATS_FLOAT64 or N4M_STATS_FLOAT32", name,
                        (int)array->dtype);
    if (array->row_stride == 0)
        return n4m_fail(ctx, N4M_ERR_STRIDE_INVALID,
                        "%s has a row stride of 0; give the bytes from one row to the next", name);
    uint64_t below = (uintptr_t)array->data, above = UINTPTR_MAX - below;
    if (!fits(array->dtype == N4M_STATS_FLOAT32 ? 4 : 8, 1, &below, &above) ||
        !fits(array->row_stride, input->n_rows - 1, &below, &above) ||
        !fits(array->column_stride, input->n_columns - 1, &below, &above))
        return n4m_fail(ctx, N4M_ERR_STRIDE_INVALID,
                        "%s has strides that reach outside the address space", name);
    return N4M_OK;
}

static n4m_status_t check_groups(n4m_context_t *ctx, const n4m_stats_input_t *input) {
    if (input->n_groups < 1 || input->n_groups - 1 > INT32_MAX ||
        input->n_groups > CELL_LIMIT / input->n_columns)
        return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH,
                        "n_groups is %lld; it must be from 1 to 2^31, and at most 2^48 / n_columns",
                        (long long)input->n_groups);
    uint64_t below = 0, above = UINTPTR_MAX - (uintptr_t)input->groups;
    if (!fits(sizeof *input->groups, input->n_rows, &below, &above))
        return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH, "groups reaches outside the address space");
    int64_t row = n4m_first_bad_code(input);
    if (row < 0) return N4M_OK;
    n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
             "groups has the code %ld at row %lld; codes run from 0 to n_groups - 1 = %lld",
             (long)input->groups[row], (long long)(input->first_row + row),
             (long long)input->n_groups - 1);
    ctx->error_row = input->first_row + row;
    return N4M_ERR_INVALID_ARGUMENT;
}

n4m_status_t n4m_check_input(n4m_context_t *ctx, const n4m_stats_input_t *input) {
    if (input->n_columns < 1 || input->n_columns > CELL_LIMIT || input->n_rows < 0 ||
        input->n_rows > (COUNT_LIMIT - 1) / input->n_columns)
        return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH,
                        "the input has %lld rows and %lld columns; it needs a column, and fewer "
                        "than 2^53 values",
                        (long long)input->n_rows, (long long)input->n_columns);
    if (input->first_row < 0 || input->first_row > COUNT_LIMIT)
        return n4m_fail(ctx, N4M_ERR_SHAPE_MISMATCH, "first_row is %lld; it must be from 0 to 2^53",
                        (long long)input->first_row);
    if (input->n_rows == 0) return N4M_OK;
    for (int a = 0; a < N_ARRAYS; a++) TRY(check_array(ctx, input, a));
    return input->groups ? check_groups(ctx, input) : N4M_OK;
}

n4m_status_t n4m_refuse_fault(n4m_context_t *ctx, const n4m_source *source) {
    static const struct {
        const char *what, *way_out;
    } wording[] = {
        [FAULT_MISSING] = {"missing",
                           "fix it, or set nan_policy to \"omit\" to leave such rows out"},
        [FAULT_INFINITE] = {"infinite", "only finite values can be scored, so fix or remove it"},
        [FAULT_NEGATIVE] = {"negative", "each weight must be finite and >= 0"},
    };
    n4m_fault fault = n4m_first_fault(source);
    if (fault.kind == NO_FAULT)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "the input changed while it was read");
    int64_t row = source->input->first_row + fault.row;
    n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "%s is %s at row %lld", n4m_array_name(fault.array),
             wording[fault.kind].what, (long long)row);
    if (source->input->n_columns > 1 && array_of(source->input, fault.array)->column_stride != 0)
        n4m_explain(ctx, ", column %lld", (long long)fault.column);
    n4m_explain(ctx, "; %s", wording[fault.kind].way_out);
    ctx->error_row = row;
    return N4M_ERR_INVALID_ARGUMENT;
}

n4m_status_t n4m_refuse_no_rows(n4m_context_t *ctx) {
    return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                    "there are no rows to score: the input is empty");
}

n4m_status_t n4m_refuse_zero_weights(n4m_context_t *ctx) {
    return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT,
                    "weights are all zero; at least one must be positive");
}
