"""Dask's arrays and series as a source: each block or partition is a chunk."""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from n4m._shared.binding import SHAPE_MISMATCH, N4mError
from n4m._shared.extras import import_extra
from n4m._shared.input.arguments import Arguments, Cells, Grid, lined_up
from n4m._shared.input.containers import is_dask_array, is_dask_frame
from n4m._shared.input.convert import to_floats
from n4m._shared.input.tiles import Tile, tiled
from n4m.stats._arrays import grids
from n4m.stats._engine import dask_tree
from n4m.stats._engine.chunk import Chunk
from n4m.stats._engine.reducer import Job


def reduced(job: Job, grid: Grid) -> Iterable[tuple[Tile, grids.Outcome]]:
    """As `grids.reduced`, with the tiles where Dask has its blocks."""
    axes, uncut = grid.axes, grids.uncut_axes(job, grid.axes)
    chunks: dict[int, Sequence[int]] = {i: (length,) for i, length in enumerate(axes.shape)}
    for name, x in reversed(list(grid.arrays.items())):
        for own, i in axes.spanned(name).items():
            if is_dask_array(x) and i not in uncut:
                chunks[i] = [length for length in x.chunks[own] if length] or [0]
    blocks = {name: _blocks(x, name, axes.spanned(name), chunks) for name, x in grid.arrays.items()}
    training = blocks.pop("y_train", None)

    def outcome(tiles: Sequence[Tile]) -> Any:
        makers = (functools.partial(_of_blocks, tile, list(blocks)) for tile in tiles)
        pieces = ([block_in(tile) for block_in in blocks.values()] for tile in tiles)
        reducer = dask_tree.tree(job, zip(makers, pieces, strict=True))
        finish = functools.partial(_finished, tiles[0], grid.training_times)
        return dask_tree.task("finish", finish, reducer, training and training(tiles[0]))

    every = tiled(axes, chunks)
    return zip((tiles[0] for tiles in every), dask_tree.computed(*map(outcome, every)), strict=True)


def _of_blocks(tile: Tile, names: list[str], *pieces: Any) -> Chunk:
    return grids.chunk_of(tile, dict(zip(names, pieces, strict=True)))


def _finished(tile: Tile, times: Any, reducer: Any, y_train: Any) -> grids.Outcome:
    return grids.finished(dask_tree.raised(reducer), grids.training_of(tile, y_train, times))


def _blocks(
    x: Any, name: str, spanned: dict[int, int], chunks: dict[int, Sequence[int]]
) -> Callable[[Tile], Any]:
    """Finds the delayed part of `x` that lies in a tile."""
    if not is_dask_array(x):
        x = import_extra("dask.array", "dask").from_array(to_floats(x, name), -1, name=False)
    x = x.rechunk(tuple(tuple(chunks[spanned[i]]) if i in spanned else -1 for i in range(x.ndim)))
    # Optimising each array alone would fuse, and so repeat, the work that they share.
    blocks = x.to_delayed(optimize_graph=False)
    at = [
        {start: i for i, start in enumerate(itertools.accumulate(lengths[:-1], initial=0))}
        for lengths in x.chunks
    ]
    return lambda tile: blocks[
        tuple(at[i][tile.slices[spanned[i]].start] if i in spanned else 0 for i in range(x.ndim))
    ]


def of_series(
    job: Job, arguments: Arguments, axis: Any, dim: Any
) -> tuple[Iterable[tuple[Tile, grids.Outcome]], Cells]:
    """The same for series and frames, whose lengths are not known in advance."""
    is_whole = {name: name == "y_train" or np.isscalar(x) for name, x in arguments.items()}
    lazy = {name: x for name, x in arguments.items() if not is_whole[name]}
    if (
        not all(map(is_dask_frame, lazy.values()))
        or len({x.npartitions for x in lazy.values()}) > 1
    ):
        raise N4mError(
            "Dask series must all be partitioned alike to be paired by label. To pair them by "
            "position, pass x.to_dask_array(lengths=True); for one frame, use score_frame",
            SHAPE_MISMATCH,
        )
    whole = {name: x for name, x in arguments.items() if is_whole[name]}
    [whole] = import_extra("dask", "dask").compute(whole)
    empty = lined_up({name: x._meta for name, x in lazy.items()} | whole, axis, dim)
    if 0 in empty.axes.kept:
        raise N4mError("the rows of Dask series must be reduced, so axis must include 0")
    whole.pop("y_train", None)
    make = functools.partial(_of_partition, list(lazy), whole, axis)
    partitions = zip(*(x.to_delayed(optimize_graph=False) for x in lazy.values()), strict=True)
    reducer = dask_tree.reducer_of(job, ((make, x) for x in partitions))
    tile = Tile.whole(empty.axes)
    training = grids.training_of(tile, empty.arrays.get("y_train"), empty.training_times)
    return [(tile, grids.finished(reducer, training))], empty.cells


def _of_partition(names: list[str], whole: Arguments, axis: Any, *pieces: Any) -> Chunk:
    grid = lined_up({**dict(zip(names, pieces, strict=True)), **whole}, axis)
    return grids.chunk_of(Tile.whole(grid.axes), grid.arrays)
