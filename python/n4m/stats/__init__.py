"""Regression scores that are exact, and the same bits on every machine."""

from ._accumulator import Accumulator
from ._core import METRICS, VERSION, Metric, kernel
from ._errors import N4mError
from ._frames import score_frame
from ._regression_scores import RegressionScores, regression_scores
from ._score import score
from ._scorer import scorer
from ._scores import Scores

__version__ = VERSION

__all__ = [
    "METRICS",
    "Accumulator",
    "Metric",
    "N4mError",
    "RegressionScores",
    "Scores",
    "kernel",
    "regression_scores",
    "score",
    "score_frame",
    "scorer",
]

# Pickles name a class by its module, and must outlive our private ones.
for _class in (Accumulator, Metric, N4mError, RegressionScores, Scores):
    _class.__module__ = __name__
