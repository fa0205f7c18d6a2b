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


def emptied(rows: Rows) -> Rows:
    """With the same columns, and no hold on their memory."""
    changed = {
        name: _made_from([x], lambda parts: parts[0][:0].copy()) for name, x in rows.arrays.items()
    }
    return rows._replace(**changed)


def concatenated(parts: Sequence[Rows]) -> Rows:
    if len(parts) == 1:
        return parts[0]
    every = [rows.arrays for rows in parts]
    changed: dict[str, Any] = {
        name: _made_from([arrays[name] for arrays in every], np.concatenate) for name in every[0]
    }
    return parts[0]._replace(**changed)


def _made_from(parts: Sequence[Any], make: Callable[[Sequence[Any]], Any]) -> Any:
    """Columns that are one array stay one, so a truth is not copied for each prediction."""
    if not isinstance(parts[0], list):
        return make(parts)
    distinct = {id(column[0]): column for column in zip(*parts, strict=True)}
    made = {key: make(column) for key, column in distinct.items()}
    return [made[id(x)] for x in parts[0]]
