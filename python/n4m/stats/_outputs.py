"""How the scores of several outputs become one number."""

import math
from typing import Any

import numpy as np

from n4m._shared.binding import Doubles, Floats, NanPolicy
from n4m.stats._arrays.score import score


def are_weights(values: Floats) -> bool:
    """Whether they are finite, >= 0 and not all 0."""
    return bool(values.any() and np.all((values >= 0) & (values < np.inf)))


def mean_of_outputs(values: Doubles, weights: Doubles) -> float:
    """Correctly rounded. An infinity of weight 0 gives NaN, as in NumPy."""
    if (extreme := ~np.isfinite(values)).any():
        return math.nan if 0 in weights[extreme] else sum(values[extreme].tolist(), 0.0)
    return float(score(np.zeros(len(values)), values, metrics="bias", weights=weights).bias)


def variance_weights(y: Any, weights: Any, nan_policy: NanPolicy = "raise") -> Doubles:
    """In proportion to the variance of each column of y, or equal if none has any."""

    def against(predictor: Any, metric: str) -> Any:
        constant = np.broadcast_to(predictor, y.shape)
        scores = score(constant, y, metrics=metric, weights=weights, nan_policy=nan_policy)
        return np.nan_to_num(scores[metric])

    mean = against(0.0, "bias")
    spread, offset = np.atleast_1d(against(mean, "rmse"), against(mean, "bias"))
    if not (largest := spread.max()):
        return np.ones(len(spread))
    variances: Doubles = (spread / largest) ** 2 - (offset / largest) ** 2  # the mean was rounded
    return variances
