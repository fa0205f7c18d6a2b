"""A table in memory as a source: its named columns become a chunk."""

import functools
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from n4m._shared.binding import Floats, Groups, N4mError, Rows
from n4m._shared.input.containers import is_instance
from n4m._shared.input.convert import to_column
from n4m._shared.input.labelling import Labelling
from n4m._shared.input.times import Times, dates_along, times_of
from n4m.stats._engine.chunk import Chunk
from n4m.stats._tables import kinds
from n4m.stats._tables.query import Constant, TableQuery


def chunk_of(query: TableQuery, table: Any, is_batch: bool = False) -> Chunk:
    read = Reader(table)
    truths, predictions, references, ks, uppers = zip(*query.pairs, strict=True)
    rows = Rows(
        read.columns(truths, "y_true"),
        read.columns(predictions, "y_pred", may_share=False),
        read.columns([query.weights], "weights"),
        read.columns(references, "reference"),
        read.columns(uppers, "y_upper"),
        targets=_targets(truths),
        ks=ks if len(set(ks)) > 1 else None,
    )
    return Chunk(
        rows,
        functools.partial(blame, query),
        labelling_of(table, list(query.keys), "by", is_batch),
        labelling_of(table, query.cluster, "cluster", is_batch),
        times_in(table, query.time)
        if query.draws_times and not (query.cluster and query.time is None)
        else None,
    )


class Reader:
    """Converts each column once, however many pairs name it."""

    def __init__(self, table: Any) -> None:
        self._table = table
        self._read: dict[Hashable, Floats] = {}

    def columns(self, names: Sequence[Hashable], role: str, may_share: bool = True) -> Any:
        if names[0] is None:
            return None
        for name in names:
            if name not in self._read:
                self._read[name] = self._column(name, role)
        if may_share and len(set(names)) == 1:
            return self._read[names[0]][:, None]
        return [self._read[name] for name in names]

    def _column(self, name: Hashable, role: str) -> Floats:
        if isinstance(name, Constant):
            return np.broadcast_to(name.value, len(self._table))
        try:
            return to_column(kinds.column_of(self._table, name), f"{role} column {name!r}")
        except N4mError as error:
            raise _in_column(error, role, name) from None


def _targets(truths: Sequence[Hashable]) -> Groups | None:
    code_of = {name: code for code, name in enumerate(dict.fromkeys(truths))}
    if len(code_of) == 1:
        return None
    return Groups(np.array([code_of[name] for name in truths], np.int32), len(code_of))


def labelling_of(
    table: Any, names: Sequence[Hashable], argument: str, is_batch: bool
) -> Labelling | None:
    if not (names and len(table)):
        return None
    labelling = Labelling.of(kinds.keys_in(table, names), argument)
    return labelling._replace(keys=kinds.decoded(labelling.keys)) if is_batch else labelling


def times_in(table: Any, name: Hashable | None) -> Times | None:
    """Those of a column, or else of an index of dates."""
    if name is not None:
        return times_of(kinds.column_of(table, name), f"time column {name!r}")
    return dates_along(table.index) if is_instance(table, "pandas", "DataFrame") else None


def blame(query: TableQuery, error: N4mError) -> N4mError:
    """Gives an error of C the name of the column at fault as its `column`."""
    pair = query.pairs[error.column or 0]
    name = {
        "y_pred": pair.y_pred,
        "weights": query.weights,
        "time": query.time,
        "reference": pair.reference,
        "y_upper": pair.upper,
        "cluster": query.cluster[0] if len(query.cluster) == 1 else query.cluster,
    }.get(role := str(error.argument), pair.y_true)
    return _in_column(error, "train" if role == "y_train" else role, name)


def _in_column(error: N4mError, role: str, name: Hashable) -> N4mError:
    if name is None or isinstance(name, Constant):
        return error.reworded(column=None)
    return error.reworded(argument=role, subject=f"{role} column {name!r}", column=name)
