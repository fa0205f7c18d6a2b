"""Lines up the arguments of a call, by their labels and shapes."""

import functools
import itertools
import math
import sys
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from n4m._shared.binding import SHAPE_MISMATCH, N4mError, Rows
from n4m._shared.input import tiles
from n4m._shared.input.axes import SECONDARY, Axes, Shape, axes_of
from n4m._shared.input.containers import (
    bare,
    is_dask_array,
    is_instance,
    is_xarray,
    sliceable_shape,
)
from n4m._shared.input.convert import to_floats
from n4m._shared.input.labels import (
    Axis,
    Labels,
    check_agreement,
    differing_coordinates,
    joined,
    labels_of,
)
from n4m._shared.input.predictions import Part, axis_of_members, parts_of, role_of
from n4m._shared.input.times import Times, times_of_history

# The arguments that were given, by name, starting with the truth and the prediction.
Arguments: TypeAlias = Mapping[str, Any]


class Cells(NamedTuple):
    """What there is a score for: the axes that remain."""

    shape: Shape
    labels: Labels
    coords: Any = None  # of xarray


class Grid(NamedTuple):
    arrays: Arguments  # bare; a large one is not yet converted
    axes: Axes
    cells: Cells
    labels: Mapping[str, Labels]  # of each argument, on the axes of the data
    labels_of_rows: Any  # if one axis is reduced, and it has any
    training_times: Times | None


def given(y_true: Any, predictions: Arguments, **optional: Any) -> Arguments:
    """Without a truth, the predictions are losses."""
    arguments = {} if y_true is None else {"y_true": y_true}
    for side, (name, prediction) in enumerate(predictions.items()):
        arguments |= parts_of(name, prediction, side)
    return arguments | {name: x for name, x in optional.items() if x is not None}


def check_labels(arguments: Arguments) -> None:
    """For arguments that are paired by position, axis by axis."""
    check_agreement({name: labels_of(x, name) for name, x in arguments.items()})


def lined_up(arguments: Arguments, axis: Any = 0, dim: Any = None) -> Grid:
    for name in (name for name, x in arguments.items() if is_instance(x, "xarray", "Dataset")):
        raise N4mError(f"{name} is a Dataset, which only score takes; select one variable of it")
    labels = {name: labels_of(x, name) for name, x in arguments.items()}
    arrays = {name: _ready(bare(x), name) for name, x in arguments.items()}
    shapes = {name: sliceable_shape(x) or () for name, x in arrays.items()}
    for name in arrays:
        if isinstance(name, Part) and name.role == "members":
            at = _members_axis(name, shapes[name], labels)
            others = [i for i in range(len(shapes[name])) if i != at]
            if at < len(others):
                x = arrays[name]
                x = x if is_dask_array(x) or isinstance(x, np.ndarray) else to_floats(x, name)
                arrays[name] = x.transpose([*others, at])
            shapes[name] = tuple(shapes[name][i] for i in others)
            labels[name] = labels[name].moved({i: place for place, i in enumerate(others)})
    axes = axes_of(shapes, labels, axis, dim)

    of_rows = _labels_of_rows(labels, axes, (name for name in labels if name not in SECONDARY))
    of_training = _labels_of_rows(labels, axes, labels.keys() & {"y_train"})
    labels = {name: each.moved(axes.spanned(name)) for name, each in labels.items()}
    check_agreement(labels)
    grids = {name: x for name, x in arguments.items() if is_xarray(x)}
    _check_other_coordinates(grids, axes)

    main = functools.reduce(joined, (labels[name] for name in labels if name not in SECONDARY))
    cells = Cells(
        tuple(axes.shape[i] for i in axes.kept),
        main.moved({i: place for place, i in enumerate(axes.kept)}),
        _remaining_coordinates(grids, axes) if axes.dims and axes.kept else None,
    )
    return Grid(arrays, axes, cells, labels, of_rows, times_of_history(of_training))


def to_rows(y_true: Any, y_pred: Any, weights: Any = None) -> Rows:
    """The whole of an input of at most two dimensions."""
    arguments = given(y_true, {"y_pred": y_pred}, weights=weights)
    if (
        y_true is None
        or list(map(role_of, arguments))[:2] != ["y_true", "y_pred"]
        or "upper" in arguments
    ):
        raise N4mError("this takes a truth and a plain prediction")
    arrays, axes, *_ = lined_up(arguments)
    if len(axes.shape) > 2:
        raise N4mError(f"y_true has shape {axes.shapes['y_true']}; flatten it", SHAPE_MISMATCH)
    return tiles.Tile.whole(axes).rows(arrays)


def _ready(x: Any, name: str) -> Any:
    if is_dask_array(x):
        return x.copy().compute_chunk_sizes() if math.isnan(x.size) else x
    is_large = math.prod(sliceable_shape(x) or ()) > tiles.TILE_VALUES
    return x if is_large else to_floats(x, name)


def _members_axis(name: Part, shape: Shape, labels: Mapping[str, Labels]) -> int:
    dims, of_truth = (
        [axis.name for axis in each.axes.values()] if each.by_name else []
        for each in (labels[name], labels.get("y_true", Labels({})))
    )
    if len(shape) < 2 or not shape[at := axis_of_members(name, len(shape), dims)]:
        raise N4mError(
            f"{name} has shape {shape}, but an ensemble has an axis of members beside those of "
            "the truth",
            SHAPE_MISMATCH,
        )
    if dims and dims[at] in of_truth:
        raise N4mError(
            f"{name} would have its members along {dims[at]!r}, which y_true has too; name their "
            "dimension, as in Ensemble(x, dim='member')",
            SHAPE_MISMATCH,
        )
    return at


def _labels_of_rows(labels: Mapping[str, Labels], axes: Axes, names: Iterable[str]) -> Any:
    """The first labels that these arguments have along the one reduced axis."""
    for name in names if len(axes.reduced) == 1 else ():
        own = {i: own for own, i in enumerate(axes.places[name])}.get(axes.reduced[0], -1)
        if (found := labels[name].axes.get(own, Axis()).labels) is not None:
            return found
    return None


def _check_other_coordinates(grids: Arguments, axes: Axes) -> None:
    """Such as the latitudes of a curvilinear grid. A scalar labels no axis, and may differ."""
    for (a, first), (b, second) in itertools.combinations(grids.items(), 2):
        apart = {axes.dims[i] for i in axes.reduced} if axes.dims and b == "y_train" else set()
        for name in differing_coordinates(first.coords, second.coords):
            if (dims := first.coords[name].dims) and apart.isdisjoint(dims):
                raise N4mError(
                    f"{a} and {b} have different coordinates {name!r}. If they do describe the "
                    f"same points, pass {b}.drop_vars({name!r})"
                )


def _remaining_coordinates(grids: Arguments, axes: Axes) -> Any:
    kept = {axes.dims[i]: axes.shape[i] for i in axes.kept}
    each = [
        x.coords.to_dataset().drop_dims(
            [dim for dim, size in x.sizes.items() if kept.get(dim) != size], errors="ignore"
        )
        for name, x in grids.items()
        if name not in SECONDARY
    ]
    return sys.modules["xarray"].merge(each, compat="minimal", join="override").coords
