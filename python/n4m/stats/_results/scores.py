"""The result of scoring."""

import functools
import importlib
import sys
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NoReturn, TypeAlias

import numpy as np

from n4m._shared.binding import N4mError, describe, is_count
from n4m._shared.input.arguments import Cells
from n4m._shared.input.labels import Axis

# The name and the labels of each axis, where known. Pickles hold these, so they are plain tuples.
AxisLabels: TypeAlias = Sequence[tuple[Hashable, Any]]

_MOST_SHOWN = 8
_new: Any = dict.__new__
_fill: Any = dict.update


class Scores(dict[str, Any]):
    """A read-only dict from metric names to floats, or to arrays of the axes that remain.

    Each is an attribute too. So are the counts `n`, `n_omitted` and, with a ratio metric,
    `n_ratio`. Counts and other spellings of a metric can be looked up like keys, but only the
    metrics are listed, so `dict(scores)` holds them alone.

    >>> from n4m.stats import score
    >>> s = score([1, 2, 4], [2, 3, 5], metrics="mae")
    >>> dict(s), s.mae, s["n"]
    ({'mae': 1.0}, 1.0, 3)
    """

    __slots__ = ("_labels", "_places", "_values")
    _places: Mapping[str, int]  # where `_values` has each field, the counts too
    _values: Sequence[Any]
    _labels: AxisLabels

    def __new__(cls, fields: Any, labels: AxisLabels = ()) -> Any:
        """`dataclasses.asdict` and its like rebuild a dict from its items, without the counts."""
        return _new(cls) if isinstance(fields, dict) and "n" in fields else dict(fields)

    def __init__(self, fields: dict[str, Any], labels: AxisLabels = ()) -> None:
        for value in fields.values():
            if isinstance(array := getattr(value, "values", value), np.ndarray):
                array.flags.writeable = False
        super().__init__((name, value) for name, value in fields.items() if not is_count(name))
        self._places = {name: i for i, name in enumerate(fields)}
        self._values, self._labels = list(fields.values()), labels

    @property
    def _fields(self) -> dict[str, Any]:
        return {name: self[name] for name in self._places}

    def __missing__(self, name: str) -> Any:
        if name in self._places:  # a count, which may still be a double as C gave it
            count = self._values[self._places[name]]
            if isinstance(count, np.ndarray) and count.dtype.kind == "f":
                count = count.astype(np.int64)
                count.flags.writeable = False
            return int(count) if isinstance(count, float) else count
        try:
            return self._values[self._places[describe(str(name)).name]]
        except (N4mError, KeyError):
            raise KeyError(name) from None

    def get(self, name: Any, default: Any = None) -> Any:
        try:
            return self[name]
        except KeyError:
            return default

    def __contains__(self, name: object) -> bool:
        return self.get(name) is not None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if (value := self.get(name)) is None:
            raise AttributeError(f"{name} is not among these scores ({', '.join(self)})")
        return value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._places]

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError("Scores are read-only; dict(scores) makes a copy that can change")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __eq__(self, other: object) -> bool:
        """Undefined scores are equal here, so that equal data gives equal `Scores`."""
        if not isinstance(other, Mapping):
            return NotImplemented
        ours, theirs = (self._fields, other._fields) if isinstance(other, Scores) else (self, other)
        return ours.keys() == theirs.keys() and all(
            np.array_equal(ours[name], theirs[name], equal_nan=True) for name in ours
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __reduce__(self) -> tuple[Any, ...]:
        return Scores, (self._fields, self._labels)

    def to_frame(self) -> Any:
        """Returns a pandas frame: the counts and metrics, in a labelled row for each score.

        >>> import pandas as pd
        >>> from n4m.stats import score
        >>> y = pd.DataFrame({"fat": [1, 2], "water": [60, 70]})
        >>> score(y, y + [1, 3], metrics="mae").to_frame()
               n  n_omitted  mae
        fat    2          0  1.0
        water  2          0  3.0
        """
        import pandas as pd

        levels = [
            labels if isinstance(labels, pd.MultiIndex) else pd.Index(labels, name=name)
            for name, labels in self._axes()
        ]
        index = levels[0] if levels else None
        if len(levels) > 1:
            index = pd.MultiIndex.from_product([level.to_flat_index() for level in levels])
        return pd.DataFrame({name: np.ravel(self[name]) for name in self._places}, index)

    def _axes(self) -> AxisLabels:
        """With positions where there are no labels."""
        shape = np.shape(self["n"])
        known = self._labels or [(None, None)] * len(shape)
        return [
            (name, range(length) if labels is None else labels)
            for (name, labels), length in zip(known, shape, strict=True)
        ]

    def __repr__(self) -> str:
        shape, size = np.shape(self["n"]), np.size(self["n"])
        shown = range(size) if size <= _MOST_SHOWN else [0, 1, 2, 3, size - 3, size - 2, size - 1]
        lines = []
        if self._labels or len(shape) > 1:
            for (name, labels), at in zip(
                self._axes(), np.unravel_index(shown, shape), strict=True
            ):
                lines.append(["" if name is None else str(name), *(str(labels[i]) for i in at)])
        for name in [*self, *filter(is_count, self._places)]:
            values = np.ravel(self[name])[shown].tolist()
            lines.append([name, *(str(x) if is_count(name) else f"{x:.6g}" for x in values)])
        if size > _MOST_SHOWN:
            lines = [[*line[:5], "...", *line[5:]] for line in lines]
        name_width = max(len(line[0]) for line in lines)
        width = max(len(cell) for line in lines for cell in line[1:])
        return "\n".join(
            "  ".join([name.ljust(name_width), *(cell.rjust(width) for cell in cells)])
            for name, *cells in lines
        )


class DatasetScores(Scores):
    """`Scores` that are each a Dataset of xarray, with the variables that were scored."""

    __slots__ = ("_parts",)

    def __new__(cls, parts: Mapping[Hashable, Scores]) -> Any:
        return _new(cls)

    def __init__(self, parts: Mapping[Hashable, Scores]) -> None:
        self._parts, make = parts, importlib.import_module("xarray").Dataset
        fields = next(iter(parts.values()))._places
        super().__init__({x: make({name: each[x] for name, each in parts.items()}) for x in fields})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DatasetScores) and self._parts == other._parts

    def __reduce__(self) -> tuple[Any, ...]:
        return DatasetScores, (self._parts,)

    def to_frame(self) -> Any:
        import pandas as pd

        frames = {name: each.to_frame() for name, each in self._parts.items()}
        labelled = {
            x: frame.reset_index(drop=not self._parts[x]._labels) for x, frame in frames.items()
        }
        return pd.concat(labelled, names=["variable"]).droplevel(-1)

    def __repr__(self) -> str:
        return repr(self.to_frame())


def scores_at_once(metrics: Sequence[str], places: Mapping[str, int], values: Any) -> Scores:
    """For values in the order of C's fields. It takes a fifth of the time of `Scores(...)`."""
    scores: Scores = _new(Scores)
    _fill(scores, zip(metrics, values[2:]))  # noqa: B905 (a keyword costs a tenth of a small call)
    scores._places, scores._values, scores._labels = places, values, ()
    return scores


def renamed(scores: Scores, metrics: Sequence[str]) -> Scores:
    """For scores whose only counts are n and n_omitted."""
    if isinstance(scores, DatasetScores):
        return DatasetScores({x: renamed(part, metrics) for x, part in scores._parts.items()})
    other = scores_at_once(metrics, _places_of(metrics), scores._values)
    other._labels = scores._labels
    return other


@functools.cache
def _places_of(metrics: Sequence[str]) -> Mapping[str, int]:
    return {name: i for i, name in enumerate(("n", "n_omitted", *metrics))}


def scores_of(fields: Mapping[str, Any], cells: Cells) -> Scores:
    if not cells.shape:
        return Scores({name: values.item() for name, values in fields.items()})
    shaped: dict[str, Any] = {name: values.reshape(cells.shape) for name, values in fields.items()}
    labels = [cells.labels.axes.get(i, Axis())[:2] for i in range(len(cells.shape))]
    if cells.coords is not None:
        make, dims = sys.modules["xarray"].DataArray, [name for name, _ in labels]
        shaped = {name: make(values, cells.coords, dims, name) for name, values in shaped.items()}
    return Scores(shaped, labels if cells.labels.axes else ())
