"""Turns a long table, with a row for each quantile or member, into one of forecasts."""

import contextlib
import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from n4m._shared.binding import DTYPE_MISMATCH, Forecast, N4mError
from n4m._shared.input.predictions import as_level
from n4m.stats._engine.chunk import Chunk, rows_at

if TYPE_CHECKING:
    from n4m._shared.input.labelling import Labelling

_MORE_KEYS = "if these are several forecasts, name the columns that tell them apart in forecast"


def widened(chunk: Chunk, forecasts: "Labelling", members: "Labelling", has_levels: bool) -> Chunk:
    """The forecasts come in the order of their keys, so that of the rows does not matter."""
    members = members.in_order()
    noun = "level" if has_levels else "member"
    table = _rows_of_each(chunk, forecasts.in_order().places(), members, noun)
    first = table[:, 0]
    _check_alike(chunk, table)
    levels = _levels(members) if has_levels else None
    values: Any = chunk.rows.y_pred
    rows = rows_at(chunk.rows._replace(y_pred=None), first)
    rows = rows._replace(forecasts=[Forecast(x[table], levels) for x in values])
    return Chunk(
        rows,
        functools.partial(_blame, chunk.blame, table),
        chunk.groups and chunk.groups.with_rows(chunk.groups.groups.codes[first]),
        chunk.clusters and chunk.clusters.with_rows(chunk.clusters.groups.codes[first]),
        chunk.times and chunk.times._replace(values=chunk.times.values[first]),
    )


def _rows_of_each(chunk: Chunk, forecast: Any, members: "Labelling", noun: str) -> NDArray[np.intp]:
    """The row of each forecast's each member. Those of ensembles need not have the same names."""
    member, names = members.places(), members.keys[0]
    order = np.argsort(keys := forecast * np.int64(len(names)) + member, kind="stable")
    for row in order[1:][np.diff(keys[order]) == 0][:1].tolist():
        raise _fault(
            chunk, "member", row, f"repeats the {noun} {names.item(int(member[row]))}", _MORE_KEYS
        )
    counts = np.bincount(forecast)
    size = len(names) if noun == "level" else counts.max()
    for short in np.flatnonzero(counts < size)[:1].tolist():
        rows = np.flatnonzero(forecast == short)
        problem = f"has {len(rows)} members, where another has {size}, in the forecast"
        if noun == "level":
            lacking = np.setdiff1d(np.arange(size), member[rows])[0]
            problem = f"lacks the level {names.item(int(lacking))} in the forecast"
        advice = f"every forecast needs the same {noun}s, so select the rows that have them"
        raise _fault(chunk, "member", int(rows[0]), problem, advice)
    return order.reshape(-1, size)


def _check_alike(chunk: Chunk, table: NDArray[np.intp]) -> None:
    """All else in the rows of a forecast belongs to the forecast as a whole."""
    shared: dict[str, Any] = {x: y for x, y in chunk.rows.arrays.items() if x != "y_pred"}
    if chunk.clusters:
        shared["cluster"] = [chunk.clusters.groups.codes]
    if chunk.times:
        shared["time"] = [chunk.times.values]
    for argument, columns in shared.items():
        for column, values in enumerate(columns if isinstance(columns, list) else columns.T):
            x = values[table]
            differs = (x != x[:, :1]) & ~(np.isnan(x) & np.isnan(x[:, :1]))
            for row in table[differs][:1].tolist():
                raise _fault(chunk, argument, row, "changes within a forecast", _MORE_KEYS, column)


def _levels(members: "Labelling") -> tuple[float, ...]:
    with contextlib.suppress(TypeError, ValueError):
        if not np.isnan(levels := tuple(map(as_level, members.keys[0].to_numpy()))).any():
            return levels
    found = ", ".join(map(repr, members.keys[0].tail(3).to_list()))
    raise N4mError(
        f"level must hold numbers such as 0.9, but has {found}; select the rows of quantiles",
        DTYPE_MISMATCH,
        argument="level",
    )


def _fault(
    chunk: Chunk, argument: str, row: int, problem: str, advice: str, column: int = 0
) -> N4mError:
    return chunk.blame(N4mError.about(argument, problem, advice, row=row, column=column))


def _blame(
    blame: Callable[[N4mError], N4mError], table: NDArray[np.intp], error: N4mError
) -> N4mError:
    return blame(error.reworded(row=int(table[error.row, error.member or 0]), member=None))
