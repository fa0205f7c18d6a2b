/* The one shortcut of the Python package. Lining up a hundred pairs in Python would cost ten times
 * more than scoring them. It gives the bits of the long way, or declines; it words no error. */
#include <n4m/n4m.h>

typedef enum { SHORTCUT_SCORE, SHORTCUT_FLATTENED, SHORTCUT_ADD, SHORTCUT_PAIRS } shortcut_task;

/* Beside these, it returns the length of the axis that remains. */
enum { SHORTCUT_NO_AXIS = 0, SHORTCUT_DECLINED = -1, SHORTCUT_CANCELLED = -2 };

/* `arguments` is the id of a list: numpy.ndarray, and then y_true, y_pred, weights, reference,
 * y_upper, levels and y_train, each perhaps None. With levels, the columns of y_pred are a
 * forecast: a tuple has one for each quantile, or none for an ensemble. The bytes of the result's
 * fields are appended to it. `handle` is the config, or the accumulator to add to. */
int64_t take_shortcut(n4m_context_t *ctx, shortcut_task task, void *handle, int32_t threads,
                      uintptr_t arguments);
