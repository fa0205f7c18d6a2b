"""Some rows, as every source hands them to the reducer."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from n4m._shared.binding import N4mError, Rows
from n4m._shared.input.times import Times

if TYPE_CHECKING:  # it imports Narwhals, which arrays do without
    from n4m._shared.input.labelling import Labelling


class Chunk(NamedTuple):
    """`blame` words an error of C about one of these rows, counted from 0, in the user's terms."""

    rows: Rows
    blame: Callable[[N4mError], N4mError]
    groups: "Labelling | None" = None
    clusters: "Labelling | None" = None
    times: Times | None = None
    key_parts: tuple[int, ...] = ()  # of training rows: the parts of the data's keys that they have
    forecasts: "Labelling | None" = None  # of a long table, whose rows are each one member of these
    members: "Labelling | None" = None


LABELLINGS = ("groups", "clusters", "forecasts", "members")


def _combined(parts: Sequence[Rows], make: Callable[[Sequence[Any]], Any]) -> Rows:
    """Each array is made from its counterparts in all the parts."""
    every = [rows.arrays for rows in parts]
    changed = {name: _made_from([arrays[name] for arrays in every], make) for name in every[0]}
    if parts[0].forecasts:
        changed["forecasts"] = [
            each[0]._replace(members=_made_from([forecast.members for forecast in each], make))
            for each in zip(*(rows.forecasts or () for rows in parts), strict=True)
        ]
    return parts[0]._replace(**changed)


def rows_at(rows: Rows, places: Any) -> Rows:
    """A copy, which keeps no hold on their memory."""
    return _combined([rows], lambda parts: parts[0][places])


def joined(held: Sequence[tuple[int, Chunk]]) -> Chunk:
    """One chunk of several, each with the number of rows before it. It has no labels or times."""
    chunks = [chunk for _, chunk in held]
    rows = _combined([x.rows for x in chunks], np.concatenate) if chunks[1:] else chunks[0].rows

    def blame(error: N4mError) -> N4mError:
        row = error.row or 0
        for start, chunk in held:
            if row < chunk.rows.n_rows:
                return chunk.blame(error.reworded(row=row)).after(start)
            row -= chunk.rows.n_rows
        return error

    return Chunk(rows, blame)


def whole(held: Sequence[tuple[int, Chunk]]) -> Chunk:
    """As `joined`, with the labels and the times."""
    first, *others = (chunk for _, chunk in held)
    labels: dict[str, Any] = {}
    for name in LABELLINGS:
        if ours := getattr(first, name):
            labels[name] = ours.followed_by([getattr(x, name) for x in others]) if others else ours
    if first.times:
        values = np.concatenate([x.times.values for x in (first, *others) if x.times])
        labels["times"] = first.times._replace(values=values)
    return joined(held)._replace(**labels)


def _made_from(parts: Sequence[Any], make: Callable[[Sequence[Any]], Any]) -> Any:
    """Columns that are one array stay one, so a truth is not copied for each prediction."""
    if not isinstance(parts[0], list):
        return make(parts)
    distinct = {id(column[0]): column for column in zip(*parts, strict=True)}
    made = {key: make(column) for key, column in distinct.items()}
    return [made[id(x)] for x in parts[0]]
