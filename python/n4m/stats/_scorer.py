"""The metrics as scikit-learn scorers.

scikit-learn turns a scorer's error into NaN, and a search over NaN takes its first candidate. So
whatever can be refused is refused when the scorer is made. Shapes that do not fit stop a search.
"""

import math
import traceback
from typing import Any

import numpy as np

from n4m._shared.binding import (
    SHAPE_MISMATCH,
    N4mError,
    NanPolicy,
    Options,
    bits_of,
    describe,
    has_trait,
    lib,
    metrics_of,
)
from n4m._shared.extras import import_extra
from n4m._shared.input.convert import to_floats
from n4m.stats._arrays.score import score
from n4m.stats._outputs import are_weights, mean_of_outputs, variance_weights

_SEARCHES = "sklearn.model_selection"
_AVERAGES = ("uniform_average", "variance_weighted")


def scorer(
    name: str,
    *,
    multioutput: Any = "uniform_average",
    k: int | None = None,
    reference: float | None = None,
    y_train: Any = None,
    season: int = 1,
    nan_policy: NanPolicy = "raise",
) -> Any:
    """Returns a metric as a scorer for scikit-learn's `scoring=`, turned so that greater is better.

    A loss is negated. A metric that is best at 0 gives -|x|, slope gives -|x - 1|, and afe -|ln x|.

    Args:
        multioutput: How the scores of several outputs become one, after they are turned:
            "uniform_average", "variance_weighted", or a weight for each output.
        k, reference, y_train, season, nan_policy: As for `score`, and the same for every fold. So
            the reference can only be a number.

    >>> from sklearn.dummy import DummyRegressor
    >>> X, y = [[0], [0]], [1, 5]
    >>> scorer("pinball(0.5)")(DummyRegressor().fit(X, y), X, y)
    -1.0
    """
    make_scorer = import_extra("sklearn.metrics", "sklearn").make_scorer
    options = options_of(name, k, reference, y_train, season, nan_policy)
    about = describe(options["metric"])
    return make_scorer(
        n4m_score if about.weighted else n4m_unweighted_score,
        greater_is_better=about.better == "higher",
        multioutput=_checked(multioutput),
        **options,
    )


def options_of(
    name: str,
    k: int | None = None,
    reference: float | None = None,
    y_train: Any = None,
    season: int = 1,
    nan_policy: NanPolicy = "raise",
) -> dict[str, Any]:
    """The arguments of `n4m_score`, unless they could never give a score."""
    optional = {"reference": reference, "y_train": y_train}
    arrays = [argument for argument, x in optional.items() if x is not None]
    metric, *others = metrics_of(
        Options.checked(name, k, nan_policy, season), bits_of(["y_true", *arrays])
    )
    if others:
        raise N4mError(f"a scorer takes one metric, not {name!r}; pass a dict of them to scoring=")
    options: dict[str, Any] = {"metric": metric, "k": k, "nan_policy": nan_policy}
    if reference is not None:
        if to_floats(reference, "reference").ndim or not np.isfinite(float(reference)):
            raise N4mError(
                "a scorer's reference must be one finite number, as folds differ in rows"
            )
        options["reference"] = reference
    if y_train is not None:
        row = np.zeros((1, *np.shape(y_train)[1:]))
        training: dict[str, Any] = {"y_train": y_train, "season": season}
        if np.isnan(score(row, row, metrics="mase", nan_policy=nan_policy, **training).mase).any():
            raise N4mError(
                f"y_train has no two different values that are season = {season} steps apart, so "
                "every score would be NaN",
                argument="y_train",
            )
        options |= training
    return options


def _checked(multioutput: Any) -> Any:
    if isinstance(multioutput, str):
        if multioutput in _AVERAGES:
            return multioutput
    elif multioutput is not None:
        weights = to_floats(multioutput, "multioutput")
        if weights.ndim == 1 and are_weights(weights):
            return weights.tolist()
    raise N4mError(
        'a scorer gives one number, so multioutput must be "uniform_average", "variance_weighted" '
        f"or a weight >= 0 for each output, not {multioutput!r}"
    )


# Pickled searches refer to these two by name.


def n4m_score(
    y_true: Any,
    y_pred: Any,
    *,
    metric: str,
    sample_weight: Any = None,
    multioutput: Any = "uniform_average",
    **options: Any,
) -> Any:
    """The metric, or its distance from the ideal, averaged over the outputs."""
    try:
        return _averaged(y_true, y_pred, metric, sample_weight, multioutput, options)
    except N4mError as error:
        callers = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
        if error.status == SHAPE_MISMATCH and any(x.startswith(_SEARCHES) for x in callers):
            return _Refusal(error)
        raise


def n4m_unweighted_score(y_true: Any, y_pred: Any, *, metric: str, **options: Any) -> Any:
    """scikit-learn sees from this signature that the metric takes no `sample_weight`."""
    return n4m_score(y_true, y_pred, metric=metric, **options)


def _averaged(
    y_true: Any,
    y_pred: Any,
    metric: str,
    sample_weight: Any,
    multioutput: Any,
    options: dict[str, Any],
) -> float:
    # scikit-learn pairs by position: a prediction's index, if it has one, counts from 0.
    y, p = to_floats(y_true, "y_true"), to_floats(y_pred, "y_pred")
    if y.size != p.size:
        raise N4mError(f"y_true has shape {y.shape} but y_pred has {p.shape}", SHAPE_MISMATCH)
    values = np.ravel(score(y, p, metrics=metric, weights=sample_weight, **options)[metric])
    ideal = {"near 0": 0, "near 1": 1}.get(describe(metric).better)
    if has_trait(metric, lib.N4M_STATS_FOLD):
        values = np.array([abs(math.log(x)) if x else math.inf for x in values])
    elif ideal is not None:
        values = np.abs(values - ideal)

    weights = np.ones(len(values))
    if multioutput == "variance_weighted":
        weights = variance_weights(y, sample_weight, options.get("nan_policy", "raise"))
    elif multioutput != "uniform_average":
        weights = np.array(multioutput)
    if len(weights) != len(values):
        raise N4mError(
            f"multioutput has {len(weights)} weights for {len(values)} outputs", SHAPE_MISMATCH
        )
    return mean_of_outputs(values[weights > 0], weights[weights > 0])


class _Refusal:
    """A search turns an error into NaN, but stops at a score that is no number, and shows it."""

    def __init__(self, error: N4mError) -> None:
        self._error = error

    def __rmul__(self, sign: int) -> "_Refusal":
        return self

    def __str__(self) -> str:
        return f"an error that no candidate can avoid: {self._error}"
