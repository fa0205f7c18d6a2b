"""Decides, from shapes and names alone, which axis of each argument is which axis of the data."""

import math
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

from n4m._shared.binding import SHAPE_MISMATCH, N4mError, whole_number
from n4m._shared.input.labels import Labels

Shape = tuple[int, ...]

# The truth and what predicts it give the data its shape. These only have to fit it.
SECONDARY = ("weights", "reference", "y_train")


class Axes(NamedTuple):
    shape: Shape
    dims: tuple[Hashable, ...]  # the names of the axes, if the data is from xarray
    reduced: tuple[int, ...]
    kept: tuple[int, ...]
    shapes: Mapping[str, Shape]  # of each argument
    places: Mapping[str, tuple[int, ...]]  # of each argument's axes; a last one of (n, 1) has none

    def size(self, axes: tuple[int, ...]) -> int:
        return math.prod(self.shape[i] for i in axes)

    def spanned(self, name: str) -> dict[int, int]:
        """The axes along which an argument has a value for each place: its own, and the data's."""
        return {
            own: i
            for own, i in enumerate(self.places[name])
            if self.shapes[name][own] == self.shape[i] and (name != "y_train" or i in self.kept)
        }

    def of_candidates(self) -> list[int]:
        """The axes that remain and along which the truth does not vary."""
        of_truth = self.spanned("y_true").values() if "y_true" in self.shapes else ()
        return [i for i in self.kept if i not in of_truth]


def axes_of(shapes: Mapping[str, Shape], labels: Mapping[str, Labels], axis: Any, dim: Any) -> Axes:
    main = [name for name in shapes if name not in SECONDARY]
    for name in main:
        if not shapes[name]:
            raise N4mError(f"{name} has shape (); it must be an array", SHAPE_MISMATCH)
    dims = _dims_of({name: labels[name] for name in main if labels[name].by_name})
    ndim = len(dims) or len(shapes[main[0]])
    tails = {shapes[name][1:] for name in main}
    if tails == {(), (1,)} and not all(labels[name].by_name for name in main):
        ndim = 1  # (n,) against (n, 1) is n pairs
    dims = dims[:ndim]
    reduced = _reduced(ndim, dims, axis, dim)

    places = {name: _places(name, shapes, labels[name], ndim, dims, reduced) for name in shapes}
    lengths = {name: dict(zip(places[name], shapes[name], strict=False)) for name in shapes}
    shape = tuple(
        next((n for name in main if (n := lengths[name].get(i, 1)) != 1), 1) for i in range(ndim)
    )
    kept = tuple(i for i in range(ndim) if i not in reduced)
    axes = Axes(shape, dims, reduced, kept, shapes, places)
    if not axes.size(axes.kept):
        raise N4mError(f"the data has shape {shape}, which leaves no column", SHAPE_MISMATCH)
    for name in shapes:
        _check_lengths(name, lengths[name], labels[name].by_name, axes)
    return axes


def _names(labels: Labels) -> list[Hashable]:
    return [labels.axes[i].name for i in sorted(labels.axes)]


def _dims_of(arrays: Mapping[str, Labels]) -> tuple[Hashable, ...]:
    """The truth's dimensions in their order, and then those of the candidates."""
    names = {name: _names(labels) for name, labels in arrays.items()}
    dims = tuple(dict.fromkeys(dim for each in names.values() for dim in each))
    if names and len(dims) != max(map(len, names.values())):
        listed = " but ".join(f"{name} has {tuple(each)}" for name, each in names.items())
        raise N4mError(f"the dimensions differ: {listed}; rename them alike", SHAPE_MISMATCH)
    return dims


def _reduced(ndim: int, dims: tuple[Hashable, ...], axis: Any, dim: Any) -> tuple[int, ...]:
    if dim is not None and (axis != 0 or not dims):
        raise N4mError("dim is for xarray input, in place of axis")
    if axis is None or dim is ...:
        return tuple(range(ndim))
    if dim is None:
        asked = [
            whole_number(i, "axis") for i in (axis if isinstance(axis, tuple | list) else [axis])
        ]
        if not all(-ndim <= i < ndim for i in asked):
            raise N4mError(f"axis {axis} is outside data of {ndim} dimensions", SHAPE_MISMATCH)
    else:
        names = dim if isinstance(dim, tuple | list | set) and dim not in dims else [dim]
        if not all(name in dims for name in names):
            raise N4mError(f"dim {dim!r} is not among the dimensions {dims}", SHAPE_MISMATCH)
        asked = [dims.index(name) for name in names]
    reduced = sorted({i % ndim for i in asked})
    if len(reduced) < len(asked):
        raise N4mError(f"{axis if dim is None else dim!r} names an axis twice")
    return tuple(reduced)


def _places(
    name: str,
    shapes: Mapping[str, Shape],
    labels: Labels,
    ndim: int,
    dims: tuple[Hashable, ...],
    reduced: tuple[int, ...],
) -> tuple[int, ...]:
    shape, names = shapes[name], _names(labels)
    if ndim == 1 and shape[1:] == (1,):
        shape, names = shape[:1], names[:1]
    if dims and len(set(names).intersection(dims)) == len(shape):
        return tuple(map(dims.index, names))
    if dims and labels.by_name:
        raise N4mError(
            f"{name} has the dimensions {tuple(names)}, but the data has {dims}", SHAPE_MISMATCH
        )
    if len(shape) == ndim:
        return tuple(range(ndim))
    if name not in SECONDARY or len(shape) > ndim:
        raise _mismatch(
            name, shapes, "they need as many axes, as in y_true[:, None] or y_true.to_frame()"
        )
    if len(shape) != 1:
        return tuple(range(ndim - len(shape), ndim))
    truth = next(iter(shapes.values()))
    # Beside a truth of several columns, a reference might as well have one value for each.
    if len(reduced) == 1 and (name == "weights" or math.prod(truth) in truth):
        return reduced
    raise _mismatch(name, shapes, f"say which axis it runs along, as in {name}[:, None]")


def _check_lengths(name: str, lengths: Mapping[int, int], by_name: bool, axes: Axes) -> None:
    shapes = axes.shapes
    if name == "y_train" and (len(axes.reduced) != 1 or axes.reduced[0] not in lengths):
        raise _mismatch(name, shapes, "y_train is a series along the one axis that is reduced")
    for i, wanted in enumerate(axes.shape):
        along = repr(axes.dims[i]) if axes.dims else f"axis {i}"
        if name not in SECONDARY and i in axes.reduced:
            if i not in lengths:
                raise N4mError(
                    f"{name} has no dimension {along}, which is reduced. Name only the others in "
                    f"dim, or repeat {name} along it with broadcast_like",
                    SHAPE_MISMATCH,
                )
            fits, may_spread = lengths.get(i) == wanted, False
        else:
            fits = lengths.get(i, wanted) == wanted or (name == "y_train" and i in axes.reduced)
            may_spread = not (by_name and axes.dims) and len(lengths) > 1
        if not (fits or (may_spread and lengths[i] == 1)):
            raise _mismatch(name, shapes, f"they must have the same length along {along}")


def _mismatch(name: str, shapes: Mapping[str, Shape], rule: str) -> N4mError:
    first, second = list(shapes)[:2]
    other = second if name == first else name
    return N4mError(
        f"{first} has shape {shapes[first]} but {other} has shape {shapes[other]}; {rule}",
        SHAPE_MISMATCH,
    )
