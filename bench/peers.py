"""The code that people use today. Each gives RMSE, MAE and R²."""

import ctypes
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numba
import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn import metrics

Array: TypeAlias = NDArray[np.float64]
Three: TypeAlias = tuple[Any, ...]

BUILD = Path(__file__).parents[1] / "build"
LIBN4M = BUILD / "peers/n4m/lib/libn4m.so"

_library, _context = ctypes.CDLL(str(LIBN4M)), ctypes.c_void_p()
_library.n4m_context_create(ctypes.byref(_context))
_fastmath: Callable[[Any], Any] = numba.njit(fastmath=True)


def libn4m(y: Array, p: Array) -> Three:
    out, pointers = (ctypes.c_double * 4)(), [ctypes.c_void_p(x.ctypes.data) for x in (y, p)]
    if _library.n4m_stats_regression_scores(_context, *pointers, ctypes.c_int64(len(y)), out):
        raise ValueError("libn4m refuses this data")
    return tuple(out[:3])


def scikit_learn(y: Array, p: Array, weights: Array | None = None) -> Three:
    three = metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score
    return tuple(function(y, p, sample_weight=weights) for function in three)


def numpy_by_hand(y: Array, p: Array) -> Three:
    d = p - y
    mse = np.mean(d * d)
    return np.sqrt(mse), np.mean(np.abs(d)), 1 - mse / np.var(y)


def _two_passes(y: Array, p: Array) -> Three:
    mean = squares = sizes = spread = 0.0
    for i in range(len(y)):
        mean += y[i]
    mean /= len(y)
    for i in range(len(y)):
        squares += (p[i] - y[i]) ** 2
        sizes += abs(p[i] - y[i])
        spread += (y[i] - mean) ** 2
    return np.sqrt(squares / len(y)), sizes / len(y), 1 - squares / spread


def _one_pass(y: Array, p: Array) -> Three:
    """The textbook's one-pass variance, which loses every digit to a large offset."""
    total = squares = sizes = y_squares = 0.0
    for i in range(len(y)):
        total += y[i]
        y_squares += y[i] ** 2
        squares += (p[i] - y[i]) ** 2
        sizes += abs(p[i] - y[i])
    spread = y_squares - total**2 / len(y)
    return np.sqrt(squares / len(y)), sizes / len(y), 1 - squares / spread


def _read(y: Array, p: Array) -> float:
    total = 0.0
    for i in range(len(y)):
        total += y[i] + p[i]
    return total


numba_two_passes, numba_one_pass, read_only = map(_fastmath, (_two_passes, _one_pass, _read))


def polars_by_hand(frame: pl.DataFrame) -> pl.DataFrame:
    d = pl.col("p") - pl.col("y")
    mse = (d * d).mean()
    scores = {"rmse": mse.sqrt(), "mae": d.abs().mean(), "r2": 1 - mse / pl.col("y").var(ddof=0)}
    return frame.group_by("g").agg(pl.len(), **scores).sort("g")
