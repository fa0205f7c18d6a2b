"""What a resampling of arrays draws together: their clusters, or their times."""

from typing import Any

import numpy as np

from n4m._shared.binding import SHAPE_MISMATCH, N4mError
from n4m._shared.input.arguments import Arguments, Grid
from n4m._shared.input.containers import is_dask_frame, is_xarray, native
from n4m._shared.input.labels import check_agreement, labels_of
from n4m._shared.input.times import dates_along, times_of
from n4m.stats._engine.chunk import Chunk


def with_units(
    chunk: Chunk, arguments: Arguments, grid: Grid, cluster: Any, time: Any, block: int
) -> Chunk:
    """For the chunk of all rows, in the order given."""
    has_several_axes = len(grid.axes.reduced) > 1
    if cluster is None and time is None:
        if has_several_axes and grid.axes.dims:
            time = _time_of_grid(arguments, grid, block)
        elif has_several_axes and block:
            raise N4mError("block runs along one axis, so reduce only one", SHAPE_MISMATCH)
        else:
            return chunk._replace(times=dates_along(grid.labels_of_rows))
    if time is not None:
        labels, rows = _for_each_row(time, "time", arguments, grid)
        times = times_of(labels, "time")
        _check_length(len(times.values), rows, chunk, "time")
        chunk = chunk._replace(times=times._replace(values=times.values[rows]))
    if cluster is not None:
        from n4m._shared.input.labelling import Labelling  # which imports Narwhals

        labels, rows = _for_each_row(cluster, "cluster", arguments, grid)
        keys = _as_keys(labels)
        _check_length(len(keys[0]), rows, chunk, "cluster")
        clusters = Labelling.of(keys, "cluster")
        chunk = chunk._replace(clusters=clusters.with_rows(clusters.groups.codes[rows]))
    return chunk


def _time_of_grid(arguments: Arguments, grid: Grid, block: int) -> Any:
    dims = [grid.axes.dims[i] for i in grid.axes.reduced]
    indexes = next(filter(is_xarray, arguments.values())).indexes
    dated = [dim for dim in dims if dim == "time" or dates_along(indexes.get(dim))]
    if block and len(dated) == 1:
        return dated[0]
    raise N4mError(
        f"the values along {tuple(dims)} may not be independent, so say which are: name a "
        "dimension or a coordinate in time, to draw runs of times, or in cluster. If every value "
        "is independent, stack those dimensions into one",
        argument="cluster",
    )


def _for_each_row(given: Any, argument: str, arguments: Arguments, grid: Grid) -> tuple[Any, Any]:
    """Labels, and which of them each row has: an array, or a slice if there is one for each."""
    axes = grid.axes
    if isinstance(given, str) and axes.dims:
        holders = (x for x in arguments.values() if is_xarray(x) and given in {*x.coords, *x.dims})
        if (holder := next(holders, None)) is None:
            raise N4mError(f"{argument} {given!r} is no dimension or coordinate", argument=argument)
        given = holder[given]
    if is_xarray(given) and axes.dims:
        sizes = {axes.dims[i]: axes.shape[i] for i in axes.reduced}
        if not all(sizes.get(dim) == size for dim, size in given.sizes.items()):
            raise N4mError(
                f"{argument} must lie along the reduced dimensions, {sizes}", SHAPE_MISMATCH
            )
        places = {own: axes.dims.index(dim) for own, dim in enumerate(given.dims)}
        numbers = given.variable.copy(data=np.arange(given.size).reshape(given.shape))
        rows = numbers.set_dims(sizes).transpose(*sizes).values.ravel()
        labels = given.to_index() if given.ndim == 1 else given.values.ravel()
    elif len(axes.reduced) == 1:
        places, rows, labels = {0: axes.reduced[0]}, slice(None), given
    else:
        raise N4mError(f"{argument} runs along one axis, so reduce only one", SHAPE_MISMATCH)
    ours = labels_of(given, argument).moved(places)._replace(unit=None)
    check_agreement({**grid.labels, argument: ours})
    return labels.compute() if is_dask_frame(labels) else labels, rows


def _check_length(length: int, rows: Any, chunk: Chunk, argument: str) -> None:
    if isinstance(rows, slice) and length != chunk.rows.n_rows:
        raise N4mError(
            f"{argument} has {length} labels for {chunk.rows.n_rows} rows", SHAPE_MISMATCH
        )


def _as_keys(cluster: Any) -> list[Any]:
    """A vector of labels in any container, or a table of them."""
    import narwhals.stable.v2 as nw
    import pandas as pd
    import pyarrow as pa

    cluster = native(cluster)
    if isinstance(cluster, pa.Array):
        cluster = pa.chunked_array([cluster])
    elif isinstance(cluster, list | tuple):
        cluster = np.fromiter(cluster, object)
    keys = nw.from_native(cluster, eager_only=True, allow_series=True, pass_through=True)
    if not isinstance(keys, nw.Series | nw.DataFrame):
        if (values := np.asanyarray(cluster)).ndim not in (1, 2):
            raise N4mError(
                "cluster must have a label for each row; score_frame takes the name of a column",
                SHAPE_MISMATCH,
            )
        # pandas would turn masked integers into floats, which may round.
        kind = object if np.ma.is_masked(values) else values.dtype.newbyteorder("=")
        keys = nw.from_native(pd.DataFrame(values.astype(kind)))
    return [keys] if isinstance(keys, nw.Series) else list(keys.iter_columns())
