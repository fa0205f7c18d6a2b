"""The pairs of a truth and a prediction that a table is scored in."""

import numbers
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from n4m._shared.binding import DTYPE_MISMATCH, SHAPE_MISMATCH, N4mError, whole_number
from n4m._shared.input.containers import is_instance
from n4m._shared.input.convert import to_floats
from n4m._shared.input.predictions import Bounds, Ensemble, Quantiles, levels_of


@dataclass(frozen=True)
class Constant:
    """A number where a column might be named."""

    value: float


class Long(NamedTuple):
    """The columns by which the rows of a long table are members of forecasts."""

    forecast: tuple[Hashable, ...]
    member: Hashable


class Prediction(NamedTuple):
    name: Hashable  # in the result
    role: str  # "y_pred", "quantile" or "members"
    columns: tuple[Hashable, ...]
    levels: tuple[float, ...] | None = None
    upper: Hashable | None = None  # of an interval, whose lower bound is then the column
    long: Long | None = None


class Pair(NamedTuple):
    """A row of the result, for each group."""

    y_true: Hashable | None
    y_pred: Prediction
    reference: Hashable | Constant | None
    k: int | None


class Names(NamedTuple):
    """The columns that are `present` tell whether a tuple or a number is a name."""

    present: Collection[Hashable]

    def listed(self, value: Any) -> list[Any] | None:
        """None for what is not several things."""
        if value is None or isinstance(value, str):
            return None
        is_several = isinstance(value, list | range) or is_instance(value, "pandas", "Index")
        is_several |= isinstance(value, tuple) and value not in self.present
        return list(value) if is_several else None

    def each(self, value: Any) -> list[Any]:
        several = [] if value is None else self.listed(value)
        return [value] if several is None else several

    def of(self, value: Any, role: str) -> list[Hashable]:
        return [one_name(each, role) for each in self.each(value)]


def pairs_of(y_true: Any, y_pred: Any, asked: dict[str, Any], names: Names) -> tuple[Pair, ...]:
    predictions = _predictions(y_pred, names)
    k = asked["k"].tolist() if isinstance(asked["k"], np.ndarray) else asked["k"]
    if all(names.listed(each) is None for each in (y_true, asked["reference"], k, asked["upper"])):
        known = {prediction.name for prediction in predictions}
        baselines = names.of(asked["baseline"], "baseline")
        predictions += [Prediction(x, "y_pred", (x,)) for x in baselines if x not in known]

    def for_each(value: Any, role: str, checked: Callable[[Any, str], Any]) -> list[Any]:
        several = names.listed(value)
        if value is None:
            return [None] * len(predictions)
        if several is None or (role == "y_true" and len(several) == 1):
            return [checked(several[0] if several else value, role)] * len(predictions)
        if len(several) != len(predictions):
            raise N4mError(
                f"{role} lists {len(several)} but y_pred {len(predictions)}; they must pair",
                SHAPE_MISMATCH,
            )
        return [checked(each, role) for each in several]

    if asked["upper"] is not None:
        uppers = for_each(asked["upper"], "upper", one_name)
        predictions = [
            x._replace(upper=upper) for x, upper in zip(predictions, uppers, strict=True)
        ]
    _check_comparable(predictions)
    kinds = set() if asked["reference"] is None else set(map(_kind_of_number, names.present))
    every = map(
        Pair,
        for_each(y_true, "y_true", one_name),
        predictions,
        for_each(asked["reference"], "reference", lambda x, _: _reference(x, kinds)),
        for_each(k, "k", whole_number),
    )
    return tuple(dict.fromkeys(every))


def _predictions(y_pred: Any, names: Names) -> list[Prediction]:
    if isinstance(y_pred, Mapping):
        found = [_prediction(x, names)._replace(name=name) for name, x in y_pred.items()]
    else:
        found = [_prediction(x, names) for x in names.each(y_pred)]
    if not found:
        raise N4mError("y_pred names no column")
    return found


def _prediction(given: Any, names: Names) -> Prediction:
    if isinstance(given, Bounds):
        lower, upper = one_name(given.lower, "lower"), one_name(given.upper, "upper")
        return Prediction(lower, "y_pred", (lower,), upper=upper)
    if isinstance(given, Quantiles):
        if given.level is None and given.forecast is None:
            levels = tuple(levels_of(given))
            columns = names.of([*given.values.values()], "quantile")
            return Prediction("quantiles", "quantile", tuple(columns), levels)
        return _of_long_table("quantile", given.values, "level", given.level, given.forecast, names)
    if isinstance(given, Ensemble):
        if given.member is None and given.forecast is None:
            if len(set(columns := names.of(given.members, "members"))) < max(len(columns), 1):
                raise N4mError("Ensemble must name at least one column, and each once")
            return Prediction("ensemble", "members", tuple(columns))
        return _of_long_table(
            "members", given.members, "member", given.member, given.forecast, names
        )
    return Prediction(given, "y_pred", (one_name(given, "y_pred"),))


def _of_long_table(
    role: str, values: Any, noun: str, member: Any, forecast: Any, names: Names
) -> Prediction:
    if member is None or not (keys := names.of(forecast, "forecast")):
        raise N4mError(f"a long table needs both {noun} and forecast, which name its columns")
    long = Long(tuple(keys), one_name(member, noun))
    return Prediction(values, role, (one_name(values, "y_pred"),), long=long)


def _check_comparable(predictions: list[Prediction]) -> None:
    if len({x.long and (x.long, x.role) for x in predictions}) > 1:
        raise N4mError("in a long table, all predictions must have the same kind and the same keys")
    if len({x.upper is None for x in predictions}) > 1 or any(
        x.upper is not None and x.role != "y_pred" for x in predictions
    ):
        raise N4mError("Bounds can only be scored beside other Bounds")
    wrapped = [x.name for x in dict.fromkeys(predictions) if x.role != "y_pred" and not x.long]
    if len(set(wrapped)) < len(wrapped):
        raise N4mError("several forecasts need names; give y_pred as a dict with one for each")


def one_name(name: object, role: str) -> Hashable:
    if not isinstance(name, Hashable) or hasattr(name, "__len__") != isinstance(name, str | tuple):
        raise N4mError(
            f"{role} must name a column, not be a {type(name).__name__}; score takes arrays",
            DTYPE_MISMATCH,
        )
    return name


def _kind_of_number(x: object) -> type | None:
    if isinstance(x, str) or not isinstance(x, numbers.Number):
        return None
    return int if isinstance(x, numbers.Integral) else float


def _reference(reference: Any, kinds_of_names: Collection[type | None]) -> Hashable:
    """Among columns 0, 1, 2, the reference 2 is a column and 2.0 is a number."""
    kind = _kind_of_number(reference)
    if kind is None or kind in kinds_of_names:
        return one_name(reference, "reference")
    return Constant(float(to_floats(reference, "reference")))
