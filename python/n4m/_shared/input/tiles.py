"""Presents data of any dimensions to C as rows and columns: whole, or else tile by tile."""

import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from n4m._shared.binding import Floats, Groups, N4mError, Rows
from n4m._shared.input.axes import Axes
from n4m._shared.input.containers import part
from n4m._shared.input.convert import is_readable_in_place, to_floats

# Input that C cannot read in place is copied about this many values at a time. A tile has at least
# so many rows, which pay for updating the sums of each column.
TILE_VALUES = 1 << 20
_LEAST_ROWS = 4096

# What C calls an argument. Several with one role are its columns.
_ROLES = {"lower": "y_pred", "upper": "y_upper", "pred_a": "y_pred", "pred_b": "y_pred"}


def role_of(name: str) -> str:
    return _ROLES.get(name, name)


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

    def rows(self, pieces: Mapping[str, Any]) -> Rows:
        """`pieces` is this tile's part of each argument. The training series is left out."""
        by_role = defaultdict(list)
        for name, piece in pieces.items():
            if name != "y_train":
                by_role[role_of(name)].append(self.matrix(name, piece))
        arrays: dict[str, Any] = {
            role: each[0] if len(each) == 1 else [x[:, 0] for x in each]
            for role, each in by_role.items()
        }
        return Rows(**arrays, targets=self._targets(arrays["y_true"]))

    def matrix(self, name: str, piece: Any) -> Floats:
        try:
            values = to_floats(piece, name)
        except N4mError as error:
            if error.row is None:
                raise
            start = self._own_slices(name)[0].start or 0
            raise error.reworded(row=start + error.row, is_final=self._is_inside) from None
        spread = self._spread(name, values)
        n_rows, n_columns = map(math.prod, self._halves(spread.shape))
        return to_floats(spread.reshape(n_rows, n_columns), name)

    def blame(self, error: N4mError) -> N4mError:
        """C names a row and a column of the tile; the user needs the place in the argument."""
        names = [name for name in self.axes.shapes if role_of(name) == error.argument]
        if not names or error.row is None:
            return error
        column = error.column or 0
        name, column = (names[column], 0) if len(names) > 1 else (names[0], column)
        index = self._own_index(name, error.row, column)
        has_columns = len(index) == 2 and self.axes.shapes[name][1] > 1
        return error.reworded(
            argument=name,
            row=index[0] if index else 0,
            column=index[1] if has_columns else None,
            place=f"index {index}" if len(index) > 2 else None,
            is_final=self._is_inside,
        )

    @property
    def _is_inside(self) -> bool:
        """Then a place in the argument counts the rows of the tiles before this one already."""
        return any(each.start for each in self.slices)

    def _targets(self, truths: Floats) -> Groups | None:
        """Which columns predict one truth, where C cannot tell that from the strides."""
        kept, shared = self.axes.kept, self.axes.of_candidates()
        if truths.shape[1] == 1 or (truths.strides[1] and not shared):
            return None
        lengths = [1 if i in shared else n for i, n in zip(kept, self.lengths(kept), strict=True)]
        codes = np.arange(math.prod(lengths), dtype=np.int32).reshape(lengths)
        return Groups(np.broadcast_to(codes, self.lengths(kept)).ravel(), codes.size)

    def needs_large_copy(self, name: str, x: Any) -> bool:
        if not is_readable_in_place(x):
            return True
        spread = self._spread(name, np.asarray(x))
        halves = zip(self._halves(spread.shape), self._halves(spread.strides), strict=True)
        return spread.size > TILE_VALUES and not all(_is_one_run(*half) for half in halves)

    def _halves(self, of_each_axis: Sequence[int]) -> tuple[Sequence[int], Sequence[int]]:
        count = len(self.axes.reduced)
        return of_each_axis[:count], of_each_axis[count:]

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
        view = values.reshape(values.shape[: len(places)] + (1,) * len(absent))
        view = view.transpose([(places + absent).index(i) for i in order])
        rows, columns = self._halves(view.shape)
        shape = (
            *(rows if name == "y_train" else self.lengths(self.axes.reduced)),
            *(columns if math.prod(columns) == 1 else self.lengths(self.axes.kept)),
        )
        return view if view.shape == shape else np.broadcast_to(view, shape)


def _is_one_run(shape: Sequence[int], strides: Sequence[int]) -> bool:
    """Whether one stride walks all these axes."""
    steps = [(length, stride) for length, stride in zip(shape, strides, strict=True) if length > 1]
    return all(outer == length * inner for (_, outer), (length, inner) in itertools.pairwise(steps))


def tiles_of(axes: Axes, arrays: Mapping[str, Any], uncut: Collection[int]) -> list[list[Tile]]:
    """For each set of columns, the tiles that hold its rows. Each spans the `uncut` axes."""
    whole, n_rows, n_columns = Tile.whole(axes), axes.size(axes.reduced), axes.size(axes.kept)
    is_small = n_rows * n_columns <= TILE_VALUES
    if is_small or not any(itertools.starmap(whole.needs_large_copy, arrays.items())):
        return [[whole]]
    chunks = _chunks(axes, axes.reduced, max(TILE_VALUES // n_columns, _LEAST_ROWS), uncut)
    n_rows = math.prod(lengths[0] for lengths in chunks.values())
    return tiled(axes, chunks | _chunks(axes, axes.kept, TILE_VALUES // n_rows, uncut))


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
