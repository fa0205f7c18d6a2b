"""n4m.stats.sklearn, side by side with scikit-learn."""

import doctest
import inspect
import itertools
import subprocess
import sys
import warnings
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics as theirs
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

from n4m.stats import N4mError
from n4m.stats import sklearn as ours

each_function = pytest.mark.parametrize("name", ours.__all__)

RNG = np.random.default_rng(0)
Y = RNG.gamma(2, 3, (30, 3))
P, W = Y * RNG.lognormal(0, 0.4, Y.shape), np.r_[0.5, RNG.random(29)]
COUNTS = RNG.integers(0, 4, (2, 30))
CONSTANT = np.c_[Y[:, 0], np.full(30, 2.0), np.full(30, 0.5)]

DATA = {
    "one output": (Y[:, 0], P[:, 0]),
    "three outputs": (Y, P),
    "a column against a vector": (Y[:, :1], P[:, 0]),
    "counts with zeros and ties": (COUNTS[0], COUNTS[1] + 1),
    "zero predictions": (COUNTS[0] + 1, COUNTS[1]),
    "booleans": (COUNTS[0] > 1, P[:, 0]),
    "a few negative truths": (Y[:, 0] - 1.9, P[:, 0]),
    "above -1": (Y / 20 - 0.9, P / 20 - 0.9),
    "at -1": ([-1, 2, 3], [1, 2, 4]),
    "tiny truths": ([1e-20, 0, -1e-17], [1e-18, 0, 2e-17]),
    "perfect": (Y, Y),
    "some constant outputs": (CONSTANT, np.c_[P[:, :2], CONSTANT[:, 2]]),
    "all outputs constant": (np.full((30, 3), 2.0), CONSTANT),
    "constant against constant": ([2, 2, 2], [4, 4, 4]),
    "one sample": ([2.0], [3.0]),
    "one sample of three outputs": (Y[:1], P[:1]),
    "two samples": ((1, 3), (2, 2)),
    "other labels": (pd.Series(Y[:, 0], index=RNG.permutation(30)), pd.Series(P[:, 0])),
    "frames": (pd.DataFrame(Y, columns=list("abc")), pl.DataFrame(P, schema=list("cab"))),
    "objects": (Y[:, 0].astype(object), P[:, 0]),
}
REFUSED = {
    "no samples": ([], []),
    "no outputs": (Y[:, :0], P[:, :0]),
    "numbers": (1.0, 2.0),
    "three dimensions": (Y[:, :, None], P[:, :, None]),
    "other lengths": (Y[:, 0], P[1:, 0]),
    "other outputs": (Y[:, :1], P),
    "missing": ([1, 2, np.nan], [1, 2, 3]),
    "one missing sample": ([np.nan], [1]),
    "infinite": ([1, 2, 3], [1, np.inf, 3]),
    "complex": (np.array([1, 2j]), [1, 2]),
}

OPTIONS = {
    "multioutput": ["raw_values", "variance_weighted", [0.3, 0, 2], [1, 2], None, "sum"],
    "force_finite": [False, 1],
    "alpha": [0, 0.1, 0.9, 1, -0.1, 1.5, "0.5"],
    "power": [-2, -0.5, 1, 1.2, 1.9, 2, 3, 0.5, None],
}


def weights_for(n):
    return [W[:n], np.arange(1, n + 1) % 3, np.zeros(n), np.ones(n + 1), np.ones((n, 1)), 2.0]


def outcome(function, *arguments, **options):
    refusals = N4mError if function.__module__ == ours.__name__ else (ValueError, TypeError)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = function(*arguments, **options)
        except ZeroDivisionError:  # their d2_tweedie_score of a constant truth
            return np.nan, True
        except refusals:
            return ValueError, False
    return result, any(warning.category is UndefinedMetricWarning for warning in caught)


def test_every_regression_function_is_there():
    regression = [
        x
        for x in theirs.__all__
        if inspect.getmodule(getattr(theirs, x)).__name__.endswith("._regression")
    ]
    assert sorted(regression) == ours.__all__


@each_function
def test_has_the_same_signature(name):
    def shape(module):
        parameters = inspect.signature(getattr(module, name)).parameters.values()
        return [(x.name, x.kind, x.default) for x in parameters]

    assert shape(ours) == shape(theirs)


def options_for(name, n):
    """Each value of each option, and the first two of each in pairs."""
    taken = inspect.signature(getattr(ours, name)).parameters
    choices = {k: x for k, x in (OPTIONS | {"sample_weight": weights_for(n)}).items() if k in taken}
    yield {}
    yield from ({key: x} for key, values in choices.items() for x in values)
    for keys in itertools.combinations(choices, 2):
        for values in itertools.product(*(choices[key][:2] for key in keys)):
            yield dict(zip(keys, values, strict=True))


@each_function
def test_gives_the_same_values_types_warnings_and_refusals(name):
    for label, (y, p) in DATA.items():
        for options in options_for(name, len(y)):
            got, warned = outcome(getattr(ours, name), y, p, **options)
            wanted, they_warned = outcome(getattr(theirs, name), y, p, **options)
            if name == "d2_tweedie_score" and warned and not they_warned:
                # Theirs is what rounding leaves of 0 / 0, or a power of a negative mean.
                assert np.isnan(got), (label, options)
                assert len(set(y)) == 1 or np.mean(y) <= 0, (label, options)
                continue
            assert (type(got), warned) == (type(wanted), they_warned), (label, options)
            if wanted is not ValueError:
                slack = 1e-11 if "tweedie" in name or "score" in name else 0
                close = pytest.approx(wanted, rel=1e-11, abs=slack, nan_ok=True)
                assert got == close, (label, options)


@each_function
def test_refuses_the_same_data(name):
    for label, (y, p) in REFUSED.items():
        outcomes = [outcome(getattr(module, name), y, p) for module in (ours, theirs)]
        assert outcomes == [(ValueError, False)] * 2, label


@pytest.mark.parametrize("weights", [[0.1, 0.2, 0.3], [1 / 6, 2 / 6, 3 / 6], [0.1, 0.2, 0.31]])
def test_weights_that_balance_as_decimals_give_the_same_median(weights):
    medians = (
        m.median_absolute_error([0, 0, 0], [1, 2, 3], sample_weight=weights) for m in (ours, theirs)
    )
    assert set(medians) == {3 if weights[2] == 0.31 else 2.5}


def test_it_is_right_where_the_textbook_forms_cancel():
    y, p = 1e6 + 1e-3, 1e6
    x = Fraction(y) / Fraction(p) - 1
    assert ours.mean_poisson_deviance([y], [p]) == pytest.approx(
        p * (x**2 - x**3 / 3), rel=2**-46, abs=0
    )
    assert ours.r2_score([0.7] * 3, [0.6, 0.7, 0.9]) == 0


@pytest.mark.parametrize(("offset", "scale"), [(2.0**52, 1), (0, 2.0**600), (0, 2.0**-600)])
def test_variances_weigh_the_outputs_at_any_offset_and_scale(offset, scale):
    y, p = np.array([[0, 0], [1, 3]]), np.array([[0, 1], [0, 3]])
    y, p = (x * scale + offset for x in (y, p))
    assert ours.r2_score(y, p, multioutput="variance_weighted") == pytest.approx(0.6, rel=1e-15)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ours.r2_score([1, 2], [1, None]), "y_pred is missing at row 1; fix it or leave"),
        (lambda: ours.r2_score([1, 2], [1, 2], sample_weight=[1, -1]), "sample_weight is negative"),
        (lambda: ours.r2_score(np.ma.array([1, 2], mask=[1, 0]), [1, 2]), "y_true is missing"),
        (lambda: ours.mean_poisson_deviance([1, -2], [1, 2]), "y_true is below 0 at row 1"),
        (lambda: ours.mean_tweedie_deviance([1], [1], power=21), "power must be a number from"),
    ],
)
def test_a_refusal_is_in_the_callers_terms(call, message):
    with pytest.raises(N4mError, match=message):
        call()


def test_make_scorer_takes_them():
    def folds(module):
        scoring = theirs.make_scorer(module.mean_pinball_loss, greater_is_better=False, alpha=0.8)
        return cross_val_score(Ridge(), P, Y, scoring=scoring, error_score="raise")

    assert folds(ours) == pytest.approx(folds(theirs), rel=1e-13)


def test_it_does_not_import_scikit_learn():
    script = (
        "import sys, n4m.stats.sklearn as m; m.r2_score([1], [2]); print('sklearn' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout == "False\n"
    assert "<string>:1: UndefinedMetricWarning" in done.stderr


def test_the_examples_hold():
    assert doctest.testmod(ours) == (0, len(ours.__all__))
