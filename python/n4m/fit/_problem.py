"""A fitting problem whose model is a Python function. Optimising it is left to SciPy."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal, TypeAlias, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from n4m._shared.binding import Doubles
from n4m._shared.input.arguments import check_labels

from ._details import Details
from ._points import Curves, Evaluation, Measurements, curve_of_each_point, describe
from ._settings import FitSettings, MappingKind, checked_settings, member
from ._sums import flattened
from ._weighting import Weighting


@dataclass(frozen=True)
class ParameterSet:
    """Values by parameter name. `sid` names the set in summaries.

    >>> ParameterSet("best", {"ka": 1.5}).values["ka"]
    1.5
    """

    sid: str
    values: Mapping[str, float]

    def x(self, pids: Sequence[str]) -> Doubles:
        """Returns an array of the values in this order, as an optimiser takes them.

        >>> ParameterSet("best", {"ka": 1.5, "V": 30}).x(["V", "ka"]).tolist()
        [30.0, 1.5]
        """
        if lacking := [pid for pid in pids if pid not in self.values]:
            raise ValueError(f"the parameter set '{self.sid}' lacks {', '.join(lacking)}")
        return np.array([self.values[pid] for pid in pids], np.float64)


@dataclass(frozen=True, eq=False)
class FitMapping:
    """One measured curve. `x`, `y` and `sd` become read-only arrays, with NaN for missing.

    `inputs` is for whatever else the model needs, such as a dose.

    >>> FitMapping("study", "plasma", x=[1, 2], y=[3, None], inputs={"dose": 100}).y.tolist()
    [3.0, nan]
    """

    experiment: str
    mapping: str
    x: Any
    y: Any
    sd: Any = None
    _: KW_ONLY
    kind: MappingKind | str = MappingKind.TRAINING
    weight: float = 1.0
    inputs: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", member(MappingKind, self.kind))
        check_labels({"x": self.x, "y": self.y, "sd": self.sd})
        if np.ndim(self.weight):
            raise ValueError(
                f"{describe(self.experiment, self.mapping)} takes one number as its weight"
            )
        if self.sd is None:
            object.__setattr__(self, "sd", np.full(np.size(self.x), np.nan))
        for name in ("x", "y", "sd"):
            values = self._for_each_x(getattr(self, name), name).copy()
            values.flags.writeable = False
            object.__setattr__(self, name, values)

    def _for_each_x(self, values: ArrayLike, name: str) -> Doubles:
        name = f"{name} of {describe(self.experiment, self.mapping)}"
        array = flattened(values, name)
        if len(array) != np.size(self.x):
            raise ValueError(f"{name} has length {len(array)}, but x has {np.size(self.x)}")
        return array


Model: TypeAlias = Callable[[Mapping[str, float], FitMapping], ArrayLike]


class _Batch:
    """Mappings that are simulated together."""

    def __init__(self, mappings: Sequence[FitMapping], settings: FitSettings) -> None:
        def rows(name: str) -> Doubles:
            return np.concatenate([[], *(getattr(m, name) for m in mappings)])

        self.mappings = mappings
        self.weighting = Weighting(
            settings,
            Curves.of(
                [m.experiment for m in mappings],
                [m.mapping for m in mappings],
                [MappingKind(m.kind) for m in mappings],
            ),
            flattened([m.weight for m in mappings], "weight"),
            curve_of_each_point([len(m.x) for m in mappings]),
            rows("x"),
            rows("y"),
            rows("sd"),
        )

    def predicted(self, model: Model, values: Mapping[str, float]) -> Doubles:
        # Copied at once, in case the model writes each result into the same buffer.
        curves = [m._for_each_x(model(values, m), "the prediction").copy() for m in self.mappings]
        return self.weighting.aligned(np.concatenate(curves))


class OptimizationProblem:
    """Measured curves, a model, and how their residuals are weighted.

    `model(values, mapping)` is given the parameter values by name and a `FitMapping`, and returns
    a prediction for each of `mapping.x`. `parameters` names those that are fitted.

    >>> curve = FitMapping("study", "plasma", x=[1, 2], y=[3, 5])
    >>> problem = OptimizationProblem("line", [curve], lambda p, c: p["a"] * c.x, ["a"])
    >>> problem.n_parameters
    1
    """

    _n_excluded = 0  # rows

    def __init__(
        self,
        opid: str,
        mappings: Iterable[FitMapping],
        model: Model,
        parameters: Iterable[str],
        settings: FitSettings | None = None,
    ) -> None:
        self.opid = opid
        self.model = model
        self.pids = (parameters,) if isinstance(parameters, str) else tuple(parameters)
        if len(set(self.pids)) < len(self.pids):
            raise ValueError(f"parameters repeats a name: {', '.join(self.pids)}")
        mappings, settings = list(mappings), checked_settings(settings)
        _check_distinct(mappings)
        self._all = _Batch([m for m in mappings if m.kind is not MappingKind.EXCLUDED], settings)
        self._n_excluded = sum(len(m.x) for m in mappings if m.kind is MappingKind.EXCLUDED)
        training = [m for m in mappings if m.kind is MappingKind.TRAINING]
        self._training = _Batch(training, settings) if training else None

    @property
    def n_parameters(self) -> int:
        return len(self.pids)

    @property
    def measurements(self) -> Measurements:
        return self._all.weighting.measurements

    @property
    def details(self) -> Details:
        weighting = self._all.weighting
        sd = np.concatenate([m.sd for m in self._all.mappings])
        details = weighting.details(sd[weighting.measured])
        left_out = details.left_out | {"as excluded": self._n_excluded}
        columns = {name: x[self.measurements.curve] for name, x in _inputs(self._all.mappings)}
        return replace(details, columns=columns, fitted=self.pids, left_out=left_out)

    def _between(self, parameter_set: ParameterSet, curve: int, x: Doubles) -> Doubles:
        """The predictions for one curve at other x, for drawing."""
        mapping = self._all.mappings[curve]
        x, places = np.unique(np.append(x, mapping.x[0]), return_inverse=True)
        dense = replace(mapping, x=x, y=np.full(len(x), np.nan), sd=None)
        predicted = self.model(dict(parameter_set.values), dense)
        values = dense._for_each_x(predicted, "the prediction")[places]
        return values[:-1] - (values[-1] if self._all.weighting.has_baseline else 0)

    def parameter_set(self, sid: str, x: ArrayLike) -> ParameterSet:
        """Returns the `ParameterSet` that names the values of an optimiser's vector.

        >>> curve = FitMapping("study", "plasma", x=[1, 2], y=[3, 5])
        >>> problem = OptimizationProblem("line", [curve], lambda p, c: p["a"] * c.x, ["a"])
        >>> problem.parameter_set("best", [2.6])
        ParameterSet(sid='best', values={'a': 2.6})
        """
        values = flattened(x, "x").tolist()
        if len(values) != len(self.pids):
            raise ValueError(
                f"x has {len(values)} values for the parameters {', '.join(self.pids)}"
            )
        return ParameterSet(sid, dict(zip(self.pids, values, strict=True)))

    @overload
    def residuals(self, x: ArrayLike, complete_data: Literal[False] = False) -> Doubles: ...
    @overload
    def residuals(self, x: ArrayLike, complete_data: Literal[True]) -> Evaluation: ...
    def residuals(self, x: ArrayLike, complete_data: bool = False) -> Doubles | Evaluation:
        """Returns the weighted prediction - data of the training points, for `least_squares`.

        With `complete_data`, every curve is simulated, and the result is an `evaluation` for
        `FitMetrics`: its "y_obsip" and "residuals_weighted" hold an array for each curve.

        >>> curve = FitMapping("study", "plasma", x=[1, 2], y=[3, 5])
        >>> problem = OptimizationProblem("line", [curve], lambda p, c: p["a"] * c.x, ["a"])
        >>> problem.residuals([2]).tolist()
        [-1.0, -1.0]
        """
        parameter_set = self.parameter_set("", x)
        if complete_data:
            return self.evaluate(parameter_set)
        if self._training is None:
            raise ValueError(f"'{self.opid}' has no training data to fit")
        predicted = self._training.predicted(self.model, parameter_set.values)
        return self._training.weighting.residuals(predicted)

    def evaluate(self, parameter_set: ParameterSet) -> Evaluation:
        """Simulates every curve, and returns what `residuals` does with `complete_data`.

        The model gets all values of the set, also those that are not fitted.

        >>> curve = FitMapping("study", "plasma", x=[1, 2], y=[3, 5])
        >>> problem = OptimizationProblem("line", [curve], lambda p, c: p["a"] * c.x, ["a"])
        >>> problem.evaluate(ParameterSet("best", {"a": 2}))["y_obsip"]
        [array([2., 4.])]
        """
        parameter_set.x(self.pids)  # which names any that it lacks
        predicted = self._all.predicted(self.model, dict(parameter_set.values))
        residuals = self._all.weighting.residuals(predicted)
        ends = np.cumsum(np.bincount(self.measurements.curve))[:-1]
        return {
            "y_obsip": np.split(predicted, ends),
            "residuals_weighted": np.split(residuals, ends),
        }


def _inputs(mappings: Sequence[FitMapping]) -> Iterator[tuple[Hashable, Any]]:
    """Those that are one number or text for a curve, each with its values."""
    for name in dict.fromkeys(name for m in mappings for name in m.inputs):
        values = [m.inputs.get(name) for m in mappings]
        if all(map(pd.api.types.is_scalar, values)):
            yield name, pd.Series(values).to_numpy()


def _check_distinct(mappings: Sequence[FitMapping]) -> None:
    seen: dict[tuple[str, str], FitMapping] = {}
    for mapping in mappings:
        key = mapping.experiment, mapping.mapping
        if key in seen:
            kinds = seen[key].kind, mapping.kind
            how = "given twice" if kinds[0] == kinds[1] else f"in two kinds, {' and '.join(kinds)}"
            raise ValueError(f"{describe(*key)} is {how}")
        seen[key] = mapping
