"""The training table as a chunk. Without named times, it must not show another order or several
series."""

import functools
from collections.abc import Collection, Hashable, Iterable
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from n4m._shared.binding import N4mError, Rows
from n4m._shared.input.containers import is_instance
from n4m._shared.input.labelling import Labelling
from n4m._shared.input.times import Times, dates_to_check, times_of_history
from n4m.stats._engine.chunk import Chunk
from n4m.stats._tables import kinds
from n4m.stats._tables.chunks import Reader, blame, labelling_of, times_in
from n4m.stats._tables.query import TableQuery


def further_columns(query: TableQuery, present: Iterable[Hashable]) -> list[Hashable]:
    """Those of the training table that are read beside the ones that it must have."""
    needed = query.training_columns()
    return [x for x in present if x not in needed and (query.time is None or x in query.keys)]


def training_of(query: TableQuery, table: Any, of_data: Collection[Hashable]) -> Chunk:
    """`of_data` names the columns of the table that is scored."""
    present = kinds.names_in(table)
    parts = {i: name for i, name in enumerate(query.keys) if name in present}
    series = Reader(table).columns([pair.y_true for pair in query.pairs], "train")
    groups = labelling_of(table, list(parts.values()), "by", is_batch=True)
    times = times_in(table, query.time)
    if times is None and is_instance(table, "pandas", "DataFrame") and not any(table.index.names):
        times = times_of_history(table.index)  # a level with a name counts as a column
    if times is None and len(table):
        scored = query.columns().keys() - query.cluster
        others = [x for x in present if x not in scored and present.count(x) == 1]
        times = _evidence(
            dict(zip(others, kinds.keys_in(table, others), strict=True)), groups, of_data
        )
    rows, named = Rows(series, series), functools.partial(blame, query)
    return Chunk(rows, named, groups, times=times, key_parts=tuple(parts))


def _evidence(
    columns: dict[Hashable, Any], groups: Labelling | None, of_data: Collection[Hashable]
) -> Times | None:
    """Dates for C to check. Those of several series may rise too, so the labels must tell."""
    likeliest = sorted(columns, key=lambda x: (columns[x].null_count() > 0, x not in of_data))
    dates = {name: dates_to_check([columns[name]]) for name in likeliest}
    codes = groups.groups.codes if groups else None
    for name, column in columns.items():
        if name in of_data and not dates[name] and _varies_as_a_label(column, codes):
            raise N4mError(
                f"the column {name!r} varies within a series of train. If it tells several series "
                "apart, name it in mean_over or by; if not, name the column of times in time, or "
                "leave this one out of train",
                argument="train",
            )
    return next(filter(None, dates.values()), None)


def _varies_as_a_label(column: Any, codes: Any) -> bool:
    """Measurements and flags are no labels, and whole numbers that rise count the time."""
    if column.dtype.is_float() or column.dtype.is_nested() or column.dtype == nw.Boolean:
        return False
    labels = Labelling.of([column], "train")._replace(is_typed=column.dtype == nw.String)
    places = labels.in_order().places()
    order = np.arange(len(places)) if codes is None else np.argsort(codes, kind="stable")
    steps = np.diff(places[order])
    steps = steps if codes is None else steps[np.diff(codes[order]) == 0]
    return bool(steps.any() and not (steps > 0).all())
