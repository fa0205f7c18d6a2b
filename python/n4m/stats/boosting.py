"""The metrics as evaluation functions of LightGBM and XGBoost, which early stopping follows.

Each serves the library's own `train` and its scikit-learn estimators, and heeds their weights.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from n4m._shared.binding import describe
from n4m.stats._scorer import n4m_score, options_of

__all__ = ["lightgbm_metric", "xgboost_metric"]


def lightgbm_metric(name: str, **options: Any) -> Callable[..., tuple[str, float, bool]]:
    """Returns a function for LightGBM's `feval` or `eval_metric`, which tells it the direction.

    A metric that is best at 0 or 1 is given as its distance from there, as by `scorer`, whose
    options `k`, `reference`, `y_train`, `season` and `nan_policy` it takes.

    >>> lightgbm_metric("r2")([1, 3, 5, 7], [2, 2, 6, 6], None)
    ('n4m_r2', 0.8, True)
    """
    return _Evaluation(name, options).for_lightgbm


def xgboost_metric(name: str, **options: Any) -> Callable[..., Any]:
    """Returns a function for XGBoost's `custom_metric` or `eval_metric`, where lower is better.

    XGBoost takes no direction from a function, so a metric such as r2 is negated, and is then
    called "n4m_neg_r2". All else is as for `lightgbm_metric`.

    >>> xgboost_metric("r2")([1, 3, 5, 7], [2, 2, 6, 6])
    -0.8
    """
    return _Evaluation(name, options, minimised=True)


class _Evaluation:
    """An object and no closure, so that an estimator that holds it pickles."""

    def __init__(self, name: str, options: dict[str, Any], minimised: bool = False) -> None:
        self._options = options_of(name, **options)
        about = describe(self._options["metric"])
        self._is_rising = about.better == "higher"
        turned = "neg_" if self._is_rising and minimised else "off_" * ("near" in about.better)
        # The prefix keeps it apart from the libraries' own metrics, whose names imply a direction.
        self.__name__ = f"n4m_{turned}{about.name}"

    def for_lightgbm(self, first: Any, second: Any, weight: Any = None) -> tuple[str, float, bool]:
        return self.__name__, self._score(first, second, weight), self._is_rising

    def __call__(self, first: Any, second: Any, sample_weight: Any = None) -> Any:
        loss = self._score(first, second, sample_weight) * (-1 if self._is_rising else 1)
        return (self.__name__, loss) if _is_data_set(second) else loss

    def _score(self, first: Any, second: Any, weights: Any) -> float:
        """`train` passes the prediction and its data set; an estimator the truth and prediction."""
        y, p = first, second
        if _is_data_set(second):
            y, p, weights = second.get_label(), first, second.get_weight()
        if np.size(y) == np.size(p):  # XGBoost flattens a truth of several outputs
            y = np.reshape(y, np.shape(p))
        weights = weights if weights is not None and len(weights) else None
        return float(n4m_score(y, p, sample_weight=weights, **self._options))


def _is_data_set(x: Any) -> bool:
    return hasattr(x, "get_label")
