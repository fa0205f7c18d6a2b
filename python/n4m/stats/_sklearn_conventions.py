"""What scikit-learn's regression functions accept, and the forms in which they answer."""

import copy
import math
import numbers
import sys
import warnings
from typing import Any

import numpy as np

from n4m._shared.binding import SHAPE_MISMATCH, Doubles, Floats, N4mError, describe
from n4m._shared.input.convert import to_floats
from n4m.stats._arrays.score import score
from n4m.stats._outputs import are_weights, mean_of_outputs, variance_weights

_AVERAGES = ("raw_values", "uniform_average")


class UndefinedMetricWarning(UserWarning):
    """Stands in for scikit-learn's warning of that name in a program that has not loaded it."""


def undefined(why: str, stacklevel: int = 3) -> float:
    exceptions = sys.modules.get("sklearn.exceptions")
    category = getattr(exceptions, "UndefinedMetricWarning", UndefinedMetricWarning)
    warnings.warn(why, category, stacklevel)
    return math.nan


def with_number(stem: str, value: Any, argument: str, allowed: str) -> str:
    """The name of a metric. C knows which numbers it takes."""
    try:
        if isinstance(value, numbers.Real):
            return describe(f"{stem}({float(value)!r})").name
    except N4mError:
        pass
    raise N4mError(f"{argument} must be a number {allowed}, not {value!r}", argument=argument)


def _columns(values: Any, name: str) -> Floats:
    array = to_floats(values, name)
    if array.ndim not in (1, 2) or array.size == 0:
        raise N4mError(
            f"{name} has shape {array.shape}; it needs a row for each sample, and a column for "
            "each output if there are several",
            SHAPE_MISMATCH,
            argument=name,
        )
    return array[:, 0] if array.shape[1:] == (1,) else array


def _vector(values: Any, name: str, length: int, of: str) -> Floats:
    array = to_floats(values, name)
    if array.shape != (length,):
        raise N4mError(
            f"{name} has shape {array.shape}; it needs a weight for each of the {length} {of}",
            SHAPE_MISMATCH,
            argument=name,
        )
    return array


class Targets:
    """The arguments of one call, checked. Rows pair by position, whatever their labels."""

    def __init__(
        self,
        y_true: Any,
        y_pred: Any,
        sample_weight: Any,
        multioutput: Any,
        averages: tuple[str, ...] = (),
    ) -> None:
        self.y, self.p = _columns(y_true, "y_true"), _columns(y_pred, "y_pred")
        if self.y.shape != self.p.shape:
            shapes = f"y_true has shape {self.y.shape} but y_pred has {self.p.shape}"
            raise N4mError(shapes, SHAPE_MISMATCH)
        self.n_samples, self.n_outputs = len(self.y), self.y[0].size
        self.weights = sample_weight
        if sample_weight is not None:
            self.weights = _vector(sample_weight, "sample_weight", self.n_samples, "samples")
        self.multioutput = self._checked(multioutput, _AVERAGES + averages)

    def _checked(self, multioutput: Any, averages: tuple[str, ...]) -> Any:
        if isinstance(multioutput, str) and multioutput in averages:
            return multioutput
        if not isinstance(multioutput, str | None) and self.n_outputs > 1:
            weights = _vector(multioutput, "multioutput", self.n_outputs, "outputs")
            if are_weights(weights):
                return weights
        raise N4mError(
            f"multioutput must be one of {', '.join(averages)} or, for several outputs, their "
            f"weights, which are >= 0 and not all 0; it is {multioutput!r}",
            argument="multioutput",
        )

    def of_one_output(self) -> "Targets":
        if self.n_outputs > 1:
            raise N4mError(
                f"y_true has {self.n_outputs} outputs, and this metric takes one; "
                "n4m.stats.score scores each column",
                SHAPE_MISMATCH,
                argument="y_true",
            )
        return self

    def require_above(self, argument: str, bound: float, or_at: bool = False) -> None:
        """Even in a row of weight 0."""
        values = self.y if argument == "y_true" else self.p
        is_outside = np.less if or_at else np.less_equal
        if is_outside(values.min(), bound):
            raise N4mError.about(
                argument,
                f"is below {bound}" if or_at else f"is {bound} or less",
                "this metric is not defined there",
                row=int(np.argwhere(is_outside(values, bound))[0, 0]),
            )

    def scores(self, metric: str, truth: Floats | None = None) -> Doubles:
        """One for each output."""
        try:
            y = self.y if truth is None else truth
            return np.array(score(y, self.p, metrics=metric, weights=self.weights)[metric], ndmin=1)
        except N4mError as error:
            raise error.reworded(
                argument="sample_weight" if error.argument == "weights" else None,
                advice="fix it or leave its row out" if error.kind == "missing" else None,
            ) from None

    def averaged(self, scores: Doubles) -> float | Doubles:
        if not isinstance(self.multioutput, str):
            return mean_of_outputs(scores, self.multioutput)
        if self.multioutput == "raw_values":
            return scores
        if self.n_outputs == 1:
            return float(scores[0])
        if self.multioutput == "variance_weighted":
            return mean_of_outputs(scores, variance_weights(self.y, self.weights))
        return mean_of_outputs(scores, np.ones(self.n_outputs))

    def loss(self, metric: str) -> float | Doubles:
        return self.averaged(self.scores(metric))

    def median_error(self) -> float | Doubles:
        """Weights such as 0.1 + 0.2 against 0.3 balance, but for their rounding. So one more row,
        which weighs as much as that can, tips them to either side in turn."""
        if self.weights is None:
            return self.loss("median_ae")
        tipped, row = copy.copy(self), np.zeros((1, *self.y.shape[1:]))
        tipped.y, tipped.p = (np.concatenate([x, row]) for x in (self.y, self.p))
        tipped.weights = np.append(
            self.weights, np.multiply(self.weights, 2**-52, dtype=float).sum()
        )
        lower = tipped.scores("median_ae")
        tipped.y[-1], tipped.p[-1] = -sys.float_info.max, sys.float_info.max
        upper = tipped.scores("median_ae")
        return self.averaged(np.where(lower == upper, lower, lower / 2 + upper / 2))

    def skill(self, metric: str, loss: str | None, force_finite: Any = True) -> float | Doubles:
        """Where the best constant is perfect, a prediction gets 1 if its `loss` is 0 too, else 0.

        Without a loss, it gets 1 if it is constant.
        """
        if not isinstance(force_finite, bool | np.bool_):
            raise N4mError(f"force_finite must be True or False, not {force_finite!r}")
        scores = self.scores(metric)
        if (unset := np.isnan(scores)).any():
            perfect = self.scores(loss) == 0 if loss else np.isnan(self.scores("r2", self.p))
            scores[unset] = np.where(perfect, *((1, 0) if force_finite else (np.nan, -np.inf)))[
                unset
            ]
        return self.averaged(scores)
