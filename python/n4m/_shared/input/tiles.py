"""Presents data of any dimensions to C as rows and columns: whole, or else tile by tile."""

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from n4m._shared.binding import Floats, Forecast, Groups, N4mError, Rows
from n4m._shared.input.axes import Axes
from n4m._shared.input.containers import part
from n4m._shared.input.convert import is_readable_in_place, to_floats
from n4m._shared.input.predictions import Part, role_of

# Input that C cannot read in place is copied about this many values at a time. A tile has at least
# so many rows, which pay for updating the sums of each column.
TILE_VALUES = 1 << 20
_LEAST_ROWS = 4096


class Tile(NamedTuple):
    axes: Axes
    slices: tuple[slice, ...]  # one for each axis of the data

    @classmethod
    def whole(cls, axes: Axes) -> "Tile":
        return cls(axes, tuple(slice(0, length) for length in axes.shape))

    def lengths(self, axes: Sequence[int]) -> list[int]:
        return [self.slices[i].stop - self.slices[i].start for i in axes]

    def cut(self, arrays: Mapping[str, Any]) -> dict[str, Any]:
        if self.lengths(range(len(self.slices))) == list(self.axes.shape):
            return dict(arrays)
        return {name: part(x, self._own_slices(name)) for name, x in arrays.items()}

    def rows(self, pieces: Mapping[str, Any], is_alone: bool = False) -> Rows:
        """`pieces` is this tile's part of each argument. The training series is left out.

        Rows that are alone will be joined with no others.
        """
        matrices = {
            name: self.matrix(name, x, is_alone and self._may_be_integers(name))
            for name, x in pieces.items()
            if name != "y_train"
        }
        arrays: dict[str, Any] = {x: matrices.get(x) for x in ("y_true", "weights", "reference")}
        sides = [{name: matrices[name] for name in side} for side in self._sides()]
        return Rows(**arrays, **_predictions(sides), targets=self._targets(arrays["y_true"]))

    def matrix(self, name: str, piece: Any, keeps_integers: bool = False) -> Floats:
        try:
            values = to_floats(piece, name, keeps_integers)
        except N4mError as error:
            if error.row is None:
                raise
            start = self._own_slices(name)[0].start or 0
            raise error.reworded(row=start + error.row, is_final=self._is_inside) from None
        spread = self._spread(name, values)
        n_rows, n_columns = map(math.prod, self._halves(spread.shape))
        members = spread.shape[len(self.slices) :]
        return to_floats(spread.reshape(n_rows, n_columns, *members), name, keeps_integers)

    def blame(self, error: N4mError) -> N4mError:
        """C names a row and a column of the tile; the user needs the place in the argument."""
        name, column, sides = str(error.argument), error.column or 0, self._sides()
        if error.row is None or name not in ("y_pred", "y_upper", *self.axes.shapes):
            return error
        if name in ("y_pred", "y_upper"):
            side, column = (sides[column], 0) if len(sides) > 1 else (sides[0], column)
            name = side[-1 if name == "y_upper" else min(error.member or 0, len(side) - 1)]
        index = self._own_index(name, error.row, column)
        has_columns = len(index) == 2 and self.axes.shapes[name][1] > 1
        return error.reworded(
            argument=str(name),
            member=error.member if role_of(name) == "members" else None,
            row=index[0] if index else 0,
            column=index[1] if has_columns else None,
            place=f"index {index}" if len(index) > 2 else None,
            is_final=self._is_inside,
        )

    @property
    def _is_inside(self) -> bool:
        """Then a place in the argument counts the rows of the tiles before this one already."""
        return any(each.start for each in self.slices)

    def _sides(self) -> list[list[Part]]:
        """The parts of each prediction."""
        parts = (name for name in self.axes.shapes if isinstance(name, Part))
        return [list(side) for _, side in itertools.groupby(parts, lambda part: part.side)]

    def _targets(self, truths: Floats | None) -> Groups | None:
        """Which columns predict one truth, where C cannot tell that from the strides."""
        kept, shared = self.axes.kept, self.axes.of_candidates()
        if truths is None or truths.shape[1] == 1 or (truths.strides[1] and not shared):
            return None
        lengths = [1 if i in shared else n for i, n in zip(kept, self.lengths(kept), strict=True)]
        codes = np.arange(math.prod(lengths), dtype=np.int32).reshape(lengths)
        return Groups(np.broadcast_to(codes, self.lengths(kept)).ravel(), codes.size)

    def needs_large_copy(self, name: str, x: Any) -> bool:
        if not is_readable_in_place(x, self._may_be_integers(name)):
            return True
        spread = self._spread(name, np.asarray(x))
        halves = zip(self._halves(spread.shape), self._halves(spread.strides), strict=True)
        return spread.size > TILE_VALUES and not all(_is_one_run(*half) for half in halves)

    def _may_be_integers(self, name: str) -> bool:
        """A truth is often a count. One that is repeated along an axis must become doubles."""
        return name == "y_true" and math.prod(self.axes.shapes[name]) == math.prod(self.axes.shape)

    def _halves(self, of_each_axis: Sequence[int]) -> tuple[Sequence[int], Sequence[int]]:
        count = len(self.axes.reduced)
        return of_each_axis[:count], of_each_axis[count : len(self.slices)]

    def _own_slices(self, name: str) -> tuple[slice, ...]:
        spanned = self.axes.spanned(name)
        own_axes = range(len(self.axes.shapes[name]))
        return tuple(
            self.slices[spanned[own]] if own in spanned else slice(None) for own in own_axes
        )

    def _own_index(self, name: str, row: int, column: int) -> tuple[int, ...]:
        reduced, kept = self.axes.reduced, self.axes.kept
        index = {reduced[0]: row} if name == "y_train" else self._unravelled(row, reduced)
        index |= self._unravelled(column, kept)
        places = zip(self.axes.places[name], self.axes.shapes[name], strict=False)
        return tuple(index[i] if length > 1 else 0 for i, length in places)

    def _unravelled(self, position: int, axes: Sequence[int]) -> dict[int, int]:
        index = np.unravel_index(position, self.lengths(axes))
        return {i: self.slices[i].start + int(at) for i, at in zip(axes, index, strict=True)}

    def _spread(self, name: str, values: Floats) -> Floats:
        """A view with the reduced axes first. One column that serves all stays one column."""
        places, order = self.axes.places[name], self.axes.reduced + self.axes.kept
        absent = tuple(i for i in order if i not in places)
        members = values.shape[-1:] if role_of(name) == "members" else ()
        view = values.reshape(values.shape[: len(places)] + (1,) * len(absent) + members)
        view = view.transpose([*map((places + absent).index, order), *range(len(order), view.ndim)])
        rows, columns = self._halves(view.shape)
        shape = (
            *(rows if name == "y_train" else self.lengths(self.axes.reduced)),
            *(columns if math.prod(columns) == 1 else self.lengths(self.axes.kept)),
            *members,
        )
        return view if view.shape == shape else np.broadcast_to(view, shape)


def _predictions(sides: Sequence[Mapping[Part, Floats]]) -> dict[str, Any]:
    """The fields of `Rows` for one prediction, or for several that have one column each."""
    is_one, roles = len(sides) == 1, {part.role for side in sides for part in side}
    if roles <= {"y_pred", "y_upper"} and len({len(side) for side in sides}) == 1:
        each = zip(sides[0], zip(*(side.values() for side in sides), strict=True), strict=True)
        return {part.role: x[0] if is_one else [one[:, 0] for one in x] for part, x in each}
    if "y_upper" in roles:
        raise N4mError("Bounds can only be compared with other Bounds")
    return {"y_pred": None, "forecasts": list(map(_forecast, sides))}


def _forecast(side: Mapping[Part, Floats]) -> Forecast:
    first = next(iter(side))
    if first.role == "members":
        return Forecast(side[first], None)
    levels = tuple(part.level for part in side) if first.role == "quantile" else None
    return Forecast(list(side.values()), levels)


def _is_one_run(shape: Sequence[int], strides: Sequence[int]) -> bool:
    """Whether one stride walks all these axes."""
    steps = [(length, stride) for length, stride in zip(shape, strides, strict=True) if length > 1]
    return all(outer == length * inner for (_, outer), (length, inner) in itertools.pairwise(steps))


def tiles_of(axes: Axes, arrays: Mapping[str, Any], uncut: Collection[int]) -> list[list[Tile]]:
    """For each set of columns, the tiles that hold its rows. Each spans the `uncut` axes."""
    whole, n_rows, n_columns = Tile.whole(axes), axes.size(axes.reduced), axes.size(axes.kept)
    members = (x.shape[-1] for name, x in arrays.items() if role_of(name) == "members")
    most = max(1, TILE_VALUES // max(members, default=1))
    is_small = n_rows * n_columns <= most
    if is_small or not any(itertools.starmap(whole.needs_large_copy, arrays.items())):
        return [[whole]]
    chunks = _chunks(axes, axes.reduced, max(most // n_columns, _LEAST_ROWS), uncut)
    n_rows = math.prod(lengths[0] for lengths in chunks.values())
    return tiled(axes, chunks | _chunks(axes, axes.kept, most // n_rows, uncut))


def _chunks(
    axes: Axes, these: Sequence[int], most: int, uncut: Collection[int]
) -> dict[int, Sequence[int]]:
    """Lengths along these axes, for parts of at most so many places. The last axes stay whole."""
    chunks: dict[int, Sequence[int]] = {}
    for i in sorted(these, key=lambda i: (i not in uncut, -these.index(i))):
        length = axes.shape[i]
        step = length if i in uncut else max(1, min(length, most))
        chunks[i] = [min(step, length - start) for start in range(0, length, step)]
        most //= step
    return chunks


def tiled(axes: Axes, chunks: Mapping[int, Sequence[int]]) -> list[list[Tile]]:
    """The same, given the lengths of the parts of each axis."""

    def parts(these: Sequence[int]) -> list[dict[int, slice]]:
        ends = (itertools.pairwise(itertools.accumulate(chunks[i], initial=0)) for i in these)
        return [
            {i: slice(*pair) for i, pair in zip(these, pairs, strict=True)}
            for pairs in itertools.product(*ends)
        ]

    of_rows = parts(axes.reduced)
    return [
        [Tile(axes, tuple((rows | columns)[i] for i in range(len(axes.shape)))) for rows in of_rows]
        for columns in parts(axes.kept)
    ]
