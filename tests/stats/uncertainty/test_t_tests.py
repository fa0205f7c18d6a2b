"""The tests of Diebold and Mariano, and of Nadeau and Bengio."""

import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from n4m.stats import N4mError, corrected_t_test, diebold_mariano

Y, A, B = np.random.default_rng(0).normal(size=(3, 50)).cumsum(axis=1)


def test_a_worked_example():
    test = diebold_mariano([0] * 6, [3, 0] * 3, [0, 1] * 3, loss="mae", horizon=2)
    assert test == pytest.approx((math.sqrt(5), 0.0755868), rel=1e-6)


@pytest.mark.parametrize("horizon", [1, 2, 7, 49])
@pytest.mark.parametrize(
    ("loss", "of_error"),
    [("mse", np.square), ("MAE", np.abs), ("pinball(0.9)", lambda d: np.maximum(-0.9 * d, d / 10))],
)
def test_it_is_newey_and_wests_variance_with_the_correction(horizon, loss, of_error):
    fit = sm.OLS(of_error(A - Y) - of_error(B - Y), np.ones(50)).fit(
        cov_type="HAC", cov_kwds={"maxlags": horizon - 1, "use_correction": False}
    )
    statistic = fit.tvalues[0] * math.sqrt((51 - 2 * horizon + horizon * (horizon - 1) / 50) / 50)
    wanted = statistic, 2 * stats.t.sf(abs(statistic), 49)
    assert diebold_mariano(Y, A, B, loss=loss, horizon=horizon) == pytest.approx(wanted, rel=1e-9)


@pytest.mark.parametrize("scale", [2.0**-400, 2.0**400])
def test_the_unit_does_not_matter(scale):
    assert diebold_mariano(Y * scale, A * scale, B * scale) == diebold_mariano(Y, A, B)


def test_a_missing_row_is_a_gap_in_time():
    gaps = np.full((3, 100), np.nan)
    gaps[:, ::2], gaps[0, 1::2], gaps[1, 1::2] = (Y, A, B), 0, 0
    spaced, plain = diebold_mariano(*gaps, horizon=2, nan_policy="omit"), diebold_mariano(Y, A, B)
    assert spaced.statistic == pytest.approx(plain.statistic * math.sqrt(48 / 50))


def test_differences_that_do_not_vary():
    assert diebold_mariano(Y, A, A) == corrected_t_test(A, A, n_train=4, n_test=1) == (0, 1)
    assert np.isnan(diebold_mariano([0] * 7, [0.1] * 7, [0.3] * 7, horizon=2)).all()
    assert np.isnan(diebold_mariano(Y, Y + 0.1, Y + 0.2)).all()
    assert np.isnan(corrected_t_test([0.9, 0.8, 0.7], [0.8, 0.7, 0.6], n_train=2, n_test=1)).all()
    assert np.isnan(corrected_t_test([0.1] * 7, [0.3] * 7, n_train=4, n_test=1)).all()


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((Y, A, B), {"horizon": 50}, "horizon is 50, but .* below the number of rows, 50"),
        ((Y, A, B), {"horizon": 0}, "horizon is 0"),
        ((Y, A, B), {"loss": "rmse"}, "loss must be a mean over the rows"),
        (([1, 0, 2], A[:3], B[:3]), {"loss": "mape"}, "pred_a has no finite mape at row 1"),
        ((Y, A, [None, *B[1:]]), {}, "pred_b is missing at row 0"),
        (([], [], []), {}, "no rows"),
    ],
)
def test_what_diebold_mariano_refuses(arguments, options, message):
    with pytest.raises(N4mError, match=message):
        diebold_mariano(*arguments, **options)


def test_the_corrected_test_is_scipys_paired_one_with_a_larger_variance():
    statistic = stats.ttest_rel(A, B).statistic / math.sqrt(1 + 50 * 43 / 172)
    wanted = pytest.approx((statistic, 2 * stats.t.sf(abs(statistic), 49)), rel=1e-12)
    assert corrected_t_test(A, B, n_train=172, n_test=43) == wanted
    assert corrected_t_test(A.reshape(10, 5), B.reshape(10, 5), n_train=0.8, n_test=0.2) == wanted


@pytest.mark.parametrize(
    ("a", "b", "n_test", "message"),
    [
        (A, B[1:], 1, r"scores_a has shape \(50,\) and scores_b \(49,\)"),
        ([1], [2], 1, "at least two"),
        ([1, 2], [2, None], 1, "scores_b is missing or infinite at row 1"),
        (pd.Series(A), pd.Series(B)[::-1], 1, "different indexes"),
        (A, B, 0, "n_test must be a number of rows above 0"),
    ],
)
def test_what_the_corrected_test_refuses(a, b, n_test, message):
    with pytest.raises(N4mError, match=message):
        corrected_t_test(a, b, n_train=4, n_test=n_test)
