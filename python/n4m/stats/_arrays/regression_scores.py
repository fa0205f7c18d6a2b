"""The entry point that libn4m has too."""

from typing import Any, NamedTuple

from n4m._shared.binding import call, call_with_input, ffi, lib
from n4m._shared.input.arguments import to_rows
from n4m.stats._arrays import shortcut


class RegressionScores(NamedTuple):
    """R² is `r2 * 2**r2_exponent`. The exponent is 0 unless SSE/SST >= 2**999."""

    rmse: float
    mae: float
    r2: float
    r2_exponent: int


def regression_scores(y_true: Any, y_pred: Any) -> RegressionScores:
    """Returns RMSE, MAE and R² of two vectors as a named tuple, as libn4m's function does.

    libn4m is the library of nirs4all-methods, and this keeps its statuses and its limits. In each
    vector, every nonzero |x| must lie in [2**-256, 2**256] and within a factor 2**32 of every
    other. `score` has no such limit.

    Raises:
        N4mError: With status 10 outside that domain, 1 for no rows or a value that is not finite.

    >>> regression_scores([1, 2, 4, 5], [2, 3, 5, 6])
    RegressionScores(rmse=1.0, mae=1.0, r2=0.6, r2_exponent=0)
    """
    rmse, mae, r2, exponent = shortcut.regression_scores(y_true, y_pred) or _four(y_true, y_pred)
    return RegressionScores(rmse, mae, r2, int(exponent))


def _four(y_true: Any, y_pred: Any) -> Any:
    out = ffi.new("double[4]")
    call(lib.n4m_context_set_num_threads, 0)
    rows = to_rows(y_true, y_pred)
    call_with_input(lambda x: call(lib.n4m_stats_regression_scores_of, x, out), rows, None)
    return out
