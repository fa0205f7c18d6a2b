"""The Python side of the one shortcut, python/shortcut.c: plain arrays and lists go straight to C.

Each function returns None where the long way must be taken, as it must for every error.
"""

import functools
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from n4m._shared.binding import (
    N4mError,
    Options,
    Sums,
    bits_of,
    config_of,
    failure,
    ffi,
    fields_of,
    lib,
    metrics_of,
    this_thread,
    thread_limit,
)
from n4m._shared.input.containers import is_instance
from n4m._shared.input.predictions import Bounds, Ensemble, Quantiles
from n4m.stats._results.scores import Scores, scores_at_once

_take, _ARRAY = lib.take_shortcut, np.ndarray
_MOST_COPIED = 4096  # rows of quantiles, which must lie in one array
_NAMING = type(None), str, tuple
_SCORE, _FLATTENED = lib.SHORTCUT_SCORE, lib.SHORTCUT_FLATTENED


class _Plan(NamedTuple):
    config: Any
    metrics: list[str]
    places: dict[str, int]  # of the fields
    unpack: Callable[[bytes], tuple[float, ...]]


@functools.lru_cache(maxsize=256, typed=True)
def _plan(metrics: Any, k: Any, season: Any, nan_policy: Any, bits: int, *absent: bool) -> _Plan:
    options = Options.checked(metrics, k, nan_policy, season)
    roles = zip(("y_true", "weights", "reference", "y_upper", "y_train"), absent, strict=True)
    bits |= bits_of([role for role, is_absent in roles if not is_absent])
    places = {name: i for i, name in enumerate(fields_of(options, bits))}
    unpack = struct.Struct(f"{len(places)}d").unpack
    return _Plan(config_of(options), metrics_of(options, bits), places, unpack)


def scores(
    arguments: list[Any],
    metrics: Any,
    k: Any,
    season: Any,
    nan_policy: Any,
    axis: Any,
    threads: Any,
) -> Scores | None:
    """`arguments` is the list that python/shortcut.h describes."""
    if type(metrics) is list:
        metrics = tuple(metrics)
    if type(metrics) not in _NAMING or not (axis is None or (type(axis) is int and not axis)):
        return None
    bits = 0 if type(arguments[2]) is _ARRAY else _unwrap_prediction(arguments)
    _, truth, _, weights, reference, upper, _, training = arguments
    try:
        config, names, places, unpack = _plan(
            metrics, k, season, nan_policy, bits,
            truth is None, weights is None, reference is None, upper is None, training is None,
        )  # fmt: skip
    except (TypeError, N4mError):  # an option cannot be hashed, or does not fit the arguments
        return None
    width = _run(_FLATTENED if axis is None else _SCORE, config, threads, arguments)
    if width is None:
        return None
    table = _ARRAY((len(places), width), float, arguments[-1]) if width else unpack(arguments[-1])
    return scores_at_once(names, places, table)


def added(sums: Sums, arguments: list[Any]) -> int | None:
    if type(arguments[2]) is not _ARRAY:
        _unwrap_prediction(arguments)
    return _run(lib.SHORTCUT_ADD, sums.handle, None, arguments)


def regression_scores(y_true: Any, y_pred: Any) -> tuple[float, ...] | None:
    arguments: list[Any] = [_ARRAY, y_true, y_pred, None, None, None, None, None]
    width = None if y_true is None else _run(lib.SHORTCUT_PAIRS, ffi.NULL, None, arguments)
    return None if width is None else struct.unpack("4d", arguments[-1])


def _run(task: int, handle: Any, threads: Any, arguments: list[Any]) -> int | None:
    limit = 0 if threads is None else thread_limit(threads)
    width: int = _take(this_thread.context, task, handle, limit, id(arguments))
    if width >= 0:
        return width
    if width == lib.SHORTCUT_CANCELLED:
        raise failure(lib.N4M_ERR_CANCELLED)
    return _run(task, handle, threads, arguments) if _unwrap_series(arguments) else None


def _unwrap_prediction(arguments: list[Any]) -> int:
    """Puts the parts of a wrapped one in their places, and returns the bits of a forecast."""
    given = arguments[2]
    if type(given) is Bounds and given.upper is not None:
        arguments[2], arguments[5] = given.lower, given.upper
    if type(given) not in (Ensemble, Quantiles) or given.forecast is not None:
        return 0
    members, levels = None, ()
    if type(given) is Ensemble:
        members = given.members if given.axis == -1 and given.dim is None else None
    elif type(given.values) is dict and all(map(_is_short_quantile, given.values.items())):
        levels = tuple(given.values)
        members = np.array([*given.values.values()]).T if _are_alike(given.values) else None
    if type(members) is not _ARRAY or members.ndim != 2:
        return 0
    arguments[2], arguments[6] = members, levels
    return int(lib.n4m_stats_forecast_with(members.shape[1], levels or ffi.NULL))


def _is_short_quantile(item: tuple[Any, Any]) -> bool:
    level, x = item
    return isinstance(level, float) and type(x) is _ARRAY and x.size <= _MOST_COPIED


def _are_alike(quantiles: dict[float, Any]) -> bool:
    """Otherwise NumPy could not stack them, or would round integers."""
    return len({(x.shape, x.dtype) for x in quantiles.values()}) == 1


def _unwrap_series(arguments: list[Any]) -> bool:
    """Replaces those whose labels plainly agree with their numbers, and says whether it did."""
    index, changed = None, False
    for i, x in enumerate(arguments[:-1]):  # the labels of y_train mean something else
        if i == 0 or x is None:
            continue
        if is_instance(x, "pandas", "Series"):
            if index is None:
                index = x.index
            elif not index.equals(x.index):
                return False
            arguments[i], changed = x.values, True
        elif is_instance(x, "polars", "Series") and x.dtype.is_float():
            arguments[i], changed = x.to_numpy(), True
    return changed
