"""Metrics of plain arrays. Input is flattened; NaN and infinity give NaN or infinity."""

import logging
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from n4m._shared.binding import (
    SHAPE_MISMATCH,
    Doubles,
    N4mError,
    call,
    ffi,
    lib,
    returned,
    whole_number,
)
from n4m._shared.input.arguments import check_labels

from ._sums import compare, flattened, of_residuals

logger = logging.getLogger("n4m.fit.metrics")


def _mean_based(metric: str, residuals: ArrayLike, k: int | None = None) -> float:
    values = flattened(residuals, "residuals")
    if not len(values):
        raise N4mError(f"residuals is empty; {metric} needs at least one residual")
    return float(of_residuals(values, metric, k=k)[0])


def sse(residuals: ArrayLike) -> float:
    """Returns the sum of squares, which is 0 for no residuals.

    >>> sse([3, 4])
    25.0
    """
    values = flattened(residuals, "residuals")
    return float(of_residuals(values, "sse")[0]) if len(values) else 0.0


def mse(residuals: ArrayLike) -> float:
    """Returns the mean square.

    >>> mse([3, 4])
    12.5
    """
    return _mean_based("mse", residuals)


def rmse(residuals: ArrayLike) -> float:
    """Returns the root mean square, also where the mean square would overflow or underflow.

    >>> rmse([1e200, -1e200])
    1e+200
    """
    return _mean_based("rmse", residuals)


def aic(residuals: ArrayLike, k: int) -> float:
    """Returns n ln(MSE) + 2k for k fitted parameters, which is -inf for an MSE of 0.

    >>> aic([1, -1], 3)
    6.0
    """
    return _mean_based("aic", residuals, k)


def bic(residuals: ArrayLike, k: int) -> float:
    """Returns n ln(MSE) + k ln(n) for k fitted parameters, which is -inf for an MSE of 0.

    >>> round(bic([1, -1], 3), 4)
    2.0794
    """
    return _mean_based("bic", residuals, k)


def rmse_from_mse(mse: float) -> float:
    """Returns the square root of a mean square.

    >>> rmse_from_mse(6.25)
    2.5
    """
    return float(returned("double", lib.n4m_fit_rmse_from_mse, mse))


def _criterion(function: Any, mse: float, n: int, k: int) -> float:
    return float(returned("double", function, mse, whole_number(n, "n"), whole_number(k, "k")))


def aic_from_mse(mse: float, n: int, k: int) -> float:
    """Returns the `aic` of n residuals with this mean square.

    >>> aic_from_mse(1.0, 2, 3)
    6.0
    """
    return _criterion(lib.n4m_fit_aic_from_mse, mse, n, k)


def bic_from_mse(mse: float, n: int, k: int) -> float:
    """Returns the `bic` of n residuals with this mean square.

    >>> round(bic_from_mse(1.0, 2, 3), 4)
    2.0794
    """
    return _criterion(lib.n4m_fit_bic_from_mse, mse, n, k)


def _paired(y_observed: ArrayLike, y_predicted: ArrayLike) -> tuple[Doubles, Doubles]:
    check_labels({"y_observed": y_observed, "y_predicted": y_predicted})
    y, f = flattened(y_observed, "y_observed"), flattened(y_predicted, "y_predicted")
    if len(y) != len(f):
        raise N4mError(
            f"y_observed and y_predicted must have the same length, not {len(y)} and {len(f)}",
            SHAPE_MISMATCH,
        )
    return y, f


def r_squared(y_observed: ArrayLike, y_predicted: ArrayLike) -> float:
    """Returns 1 - SSE/SST.

    It is NaN below two points, and NaN with a logged warning for data without variance.

    >>> r_squared([1, 2, 3], [1, 2, 4])
    0.5
    """
    y, f = _paired(y_observed, y_predicted)
    if len(y) < 2:
        return math.nan
    if np.all(y == y[0]):
        logger.warning("R² is undefined: all observations are equal, so they have no variance")
    return float(compare(y, f, "r2")["r2"][0])


def fold_counts(
    y_observed: ArrayLike, y_predicted: ArrayLike, fold: float = 2.0
) -> tuple[int, int]:
    """Returns two counts: the points with y/fold <= f <= y*fold, and those that have a ratio.

    A point has a ratio if its observed y and its predicted f are positive and finite.

    >>> fold_counts([1, 1, 1], [2, 3, 0])
    (1, 2)
    """
    y, f = _paired(y_observed, y_predicted)
    counts = ffi.new("int64_t[2]")
    buffers = [ffi.from_buffer("double[]", values) for values in (y, f)]
    call(lib.n4m_fit_fold_counts, *buffers, len(y), fold, counts)
    return counts[0], counts[1]


def within_fold(y_observed: ArrayLike, y_predicted: ArrayLike, fold: float = 2.0) -> float:
    """Returns the `fold_counts` as a percentage, or NaN if no point has a ratio.

    >>> within_fold([1, 1, 1], [2, 3, 0])
    50.0
    """
    counts = fold_counts(y_observed, y_predicted, fold)
    return float(returned("double", lib.n4m_fit_within_fold, counts))
