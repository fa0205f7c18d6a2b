"""A table in memory as a source: its named columns become a chunk."""

import functools
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from n4m._shared.binding import Floats, Forecast, Groups, N4mError, Rows
from n4m._shared.input.containers import is_instance
from n4m._shared.input.convert import to_column
from n4m._shared.input.labelling import Labelling
from n4m._shared.input.times import Times, dates_along, times_of
from n4m.stats._engine.chunk import Chunk
from n4m.stats._tables import kinds
from n4m.stats._tables.pairs import Constant
from n4m.stats._tables.query import TableQuery


def chunk_of(
    query: TableQuery, table: Any, is_batch: bool = False, is_alone: bool = False
) -> Chunk:
    """A chunk that is alone will be joined with no other."""
    read = Reader(table, keeps_integers=is_alone)
    truths, predictions, references, ks = zip(*query.pairs, strict=True)
    rows = Rows(
        read.columns(truths, "y_true"),
        None,
        read.columns([query.weights], "weights"),
        read.columns(references, "reference"),
        read.columns([x.upper for x in predictions], "y_upper"),
        targets=_targets(truths),
        ks=ks if len(set(ks)) > 1 else None,
    )
    members = [read.columns(x.columns, "y_pred", may_share=False) for x in predictions]
    if query.long or all(x.role == "y_pred" for x in predictions):
        rows = rows._replace(y_pred=[column for [column] in members])
    else:
        rows = rows._replace(
            forecasts=list(map(Forecast, members, (x.levels for x in predictions)))
        )

    def labelled(names: Sequence[Hashable], argument: str) -> Labelling | None:
        return labelling_of(table, names, argument, is_batch)

    has_times = query.draws_times and (query.time is not None or not query.cluster)
    return Chunk(
        rows,
        functools.partial(blame, query),
        labelled(list(query.keys), " or ".join(dict.fromkeys(query.keys.values()))),
        labelled(query.cluster, "cluster"),
        times_in(table, query.time) if has_times else None,
        forecasts=query.long and labelled([*query.keys, *query.long.forecast], "forecast"),
        members=query.long and labelled([query.long.member], "member"),
    )


class Reader:
    """Converts each column once, however many pairs name it."""

    def __init__(self, table: Any, keeps_integers: bool = False) -> None:
        self._table, self._keeps_integers = table, keeps_integers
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
            column, stays = kinds.column_of(self._table, name), self._keeps_integers
            return to_column(column, f"{role} column {name!r}", stays and role == "y_true")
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
        "y_pred": pair.y_pred.columns[error.member or 0],
        "member": query.long and query.long.member,
        "weights": query.weights,
        "time": query.time,
        "reference": pair.reference,
        "y_upper": pair.y_pred.upper,
        "cluster": query.cluster[0] if len(query.cluster) == 1 else query.cluster,
    }.get(role := str(error.argument), pair.y_true)
    noun = {"y_train": "train", "member": query.columns().get(name, role)}.get(role, role)
    return _in_column(error, noun, name)


def _in_column(error: N4mError, role: str, name: Hashable) -> N4mError:
    if name is None or isinstance(name, Constant):
        return error.reworded(column=None)
    return error.reworded(
        argument=role, subject=f"{role} column {name!r}", column=name, member=None
    )
