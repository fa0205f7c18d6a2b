"""Arrays as a source: each set of columns has a reducer, and each tile of its rows is a chunk."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from n4m._shared.binding import Fields, N4mError, Options, Rows, Sums, is_count
from n4m._shared.input.arguments import Arguments, Grid
from n4m._shared.input.axes import SECONDARY, Axes
from n4m._shared.input.tiles import Tile, tiles_of
from n4m._shared.input.times import Times
from n4m.stats._engine.chunk import Chunk
from n4m.stats._engine.reducer import Job, Reducer

# What a set of columns comes to. Weights that are all zero are an error only if those of the other
# columns are too, so that error waits in a list.
Outcome: TypeAlias = Sums | Fields | list[N4mError]

# C's advice names arguments that only tables have.
_ONE_SERIES = "give one series in the order of time; for several, use score_frame with mean_over"


def chunk_of(tile: Tile, pieces: Arguments, is_alone: bool = False) -> Chunk:
    return Chunk(tile.rows(pieces, is_alone), tile.blame)


def training_of(tile: Tile, piece: Any, times: Times | None) -> Chunk | None:
    if piece is None:
        return None
    series = tile.matrix("y_train", piece)

    def blame(error: N4mError) -> N4mError:
        is_of_order = error.kind in ("unordered_times", "repeated_time")
        return tile.blame(error.reworded(advice=_ONE_SERIES) if is_of_order else error)

    return Chunk(Rows(series, series), blame, times=times)


def finished(reducer: Reducer, training: Chunk | None) -> Outcome:
    if isinstance(reducer.job.asked, Sums):
        return reducer.sums(training)
    try:
        return reducer.fields(training).fields
    except N4mError as error:
        if error.kind != "zero_weights":
            raise
        return [error]


def reduced(job: Job, grid: Grid) -> Iterable[tuple[Tile, Outcome]]:
    """For each set of columns, its first tile and its outcome."""
    every = tiles_of(grid.axes, grid.arrays, uncut_axes(job, grid.axes))
    return ((tiles[0], _outcome(job, tiles, grid)) for tiles in every)


def _outcome(job: Job, tiles: Sequence[Tile], grid: Grid) -> Outcome:
    first = tiles[0].cut(grid.arrays)
    if len(tiles) == 1:
        reducer = Reducer(job, chunk_of(tiles[0], first, is_alone=True))
    else:
        reducer = Reducer(job)
        for tile in tiles:
            reducer.add(chunk_of(tile, tile.cut(grid.arrays)))
    return finished(reducer, training_of(tiles[0], first.get("y_train"), grid.training_times))


def uncut_axes(job: Job, axes: Axes) -> Sequence[int]:
    """Sums have all columns, and C must see all predictions of a truth to omit the same rows."""
    if not isinstance(job.asked, Options):
        return axes.kept
    candidates = axes.of_candidates() if job.asked.nan_policy == "omit" else []
    return [*candidates, *axes.reduced * job.needs_all_rows]


def in_memory_order(job: Job, grid: Grid) -> Grid:
    """No score depends on the order of the rows, so a transposed array is read as it lies.

    But sums will meet others, so their columns keep an order that no stride changes.
    """
    axes = grid.axes
    if len(axes.reduced) < 2 and len(axes.kept) < 2:
        return grid
    strides = {
        i: abs(x.strides[own])
        for name, x in grid.arrays.items()
        if isinstance(x, np.ndarray) and name not in SECONDARY
        for own, i in axes.spanned(name).items()
    }
    rows, columns = (
        tuple(sorted(these, key=lambda i: -strides.get(i, 0)))
        for these in (axes.reduced, axes.kept)
    )
    kept = axes.kept if isinstance(job.asked, Sums) else columns
    return grid._replace(axes=axes._replace(reduced=rows, kept=kept))


def assembled(parts: Iterable[tuple[Tile, Any]]) -> dict[str, Any]:
    """The fields of all columns, from those of each set of them."""
    whole: dict[str, Any] = {}
    for tile, fields in parts:
        if isinstance(fields, list):
            [error] = fields
            continue
        kept = tile.axes.kept
        lengths, shape = tile.lengths(kept), [tile.axes.shape[i] for i in kept]
        for name, values in fields.items():
            if lengths == shape:
                whole[name] = values.reshape(shape)
                continue
            if name not in whole:
                whole[name] = np.full(shape, 0 if is_count(name) else np.nan)
            whole[name][tuple(tile.slices[i] for i in kept)] = values.reshape(lengths)
    if not whole:
        raise error
    given_order = [kept.index(i) for i in sorted(kept)]
    return {name: values.transpose(given_order) for name, values in whole.items()}
