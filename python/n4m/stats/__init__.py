"""Regression scores that are exact, and the same bits on every machine."""

import sys as _sys

from n4m._shared.binding import METRICS, VERSION, Metric, N4mError, kernel
from n4m.stats._arrays.accumulator import Accumulator
from n4m.stats._arrays.regression_scores import RegressionScores, regression_scores
from n4m.stats._arrays.score import score, score_interval
from n4m.stats._files.public import read_table, score_file
from n4m.stats._results.scores import DatasetScores, Scores
from n4m.stats._tables.frames import score_frame
from n4m.stats._uncertainty.resample import bootstrap, compare
from n4m.stats._uncertainty.results import Comparison, Interval, Intervals, Significance
from n4m.stats._uncertainty.t_tests import corrected_t_test, diebold_mariano
from n4m.stats._uncertainty.telling import IntervalWarning
from n4m.stats._uncertainty.text import format_intervals

from ._scorer import scorer

__version__ = VERSION

__all__ = [
    "METRICS",
    "Accumulator",
    "Comparison",
    "DatasetScores",
    "Interval",
    "IntervalWarning",
    "Intervals",
    "Metric",
    "N4mError",
    "RegressionScores",
    "Scores",
    "Significance",
    "bootstrap",
    "compare",
    "corrected_t_test",
    "diebold_mariano",
    "format_intervals",
    "kernel",
    "read_table",
    "regression_scores",
    "score",
    "score_file",
    "score_frame",
    "score_interval",
    "scorer",
]

# Pickles name a class by its module, and must outlive our private ones.
for _class in (
    Accumulator,
    Metric,
    N4mError,
    RegressionScores,
    Scores,
    DatasetScores,
    Comparison,
    Interval,
    Intervals,
    IntervalWarning,
    Significance,
):
    _class.__module__ = __name__

# A pickle of release 0.1.0 names a function by the module that defined it then.
for _module in ("_accumulator", "_core", "_frames", "_regression_scores", "_score"):
    _sys.modules[f"{__name__}.{_module}"] = _sys.modules[__name__]
