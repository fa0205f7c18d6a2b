/* The arrays of an input, whichever way it gives them. */
#ifndef N4M_ARRAYS_H
#define N4M_ARRAYS_H

#include <n4m/series.h>
#include <stdbool.h>

enum { ARRAY_TRUTH, ARRAY_PREDICTION, ARRAY_WEIGHTS, ARRAY_REFERENCE, ARRAY_UPPER, N_ARRAYS };

static inline const n4m_stats_array_t *array_of(const n4m_stats_input_t *input, int which) {
    const n4m_stats_array_t *arrays[] = {&input->y_true, &input->y_pred, &input->weights,
                                         &input->reference, &input->y_upper};
    return arrays[which];
}

/* The views that take its place, one for each column; or NULL. */
static inline const n4m_stats_array_t *views_of(const n4m_stats_input_t *input, int which) {
    const n4m_stats_array_t *views[] = {input->truths, input->predictions, NULL, input->references,
                                        input->uppers};
    return views[which];
}

/* Whether forecasts take its place. Then it has no view. */
static inline bool has_members(const n4m_stats_input_t *input, int which) {
    return which == ARRAY_PREDICTION && input->forecasts;
}

static inline bool has_array(const n4m_stats_input_t *input, int which) {
    return array_of(input, which)->data || views_of(input, which) || has_members(input, which);
}

/* A view of one column of it; without data if the array is absent. */
static inline n4m_stats_array_t column_view(const n4m_stats_input_t *input, int which,
                                            int64_t column) {
    if (views_of(input, which)) return views_of(input, which)[column];
    n4m_stats_array_t view = *array_of(input, which);
    if (view.data) view.data = (const char *)view.data + column * view.column_stride;
    return view;
}

/* Whether all columns read the same numbers from it. */
static inline bool is_shared(const n4m_stats_input_t *input, int which) {
    const n4m_stats_array_t *array = array_of(input, which);
    if (input->n_columns == 1) return true;
    return !views_of(input, which) && !has_members(input, which) &&
           (!array->data || array->column_stride == 0);
}

static inline bool has_training(const n4m_stats_input_t *input) {
    return input->y_train.data || input->trainings;
}

/* The naive forecasts within y_train, as an input of their own. */
static inline n4m_stats_input_t training_of(const n4m_stats_input_t *input) {
    n4m_stats_input_t training =
        n4m_stats_pairs(NULL, NULL, has_training(input) ? input->n_train : 0);
    training.n_columns = input->n_columns;
    training.y_true = training.y_pred = input->y_train;
    training.truths = training.predictions = input->trainings;
    training.groups = input->train_groups;
    const bool has_own_codes = input->series && input->series->histories;
    training.n_groups = has_own_codes ? input->series->n_histories : input->n_groups;
    return training;
}

#endif
