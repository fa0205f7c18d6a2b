"""Against the libraries that people use today, to their accuracy."""

import ctypes
import pickle

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_validate

from n4m.stats import N4mError, score, scorer
from suite.builds import ROOT
from suite.catalogue import FAMILIES

RNG = np.random.default_rng(0)
X = RNG.normal(size=(200, 4))
Y = 50 + X @ [3, -2, 1, 0] + RNG.normal(size=200)
P, W = Y + RNG.normal(0.3, 1, 200), RNG.random(200)

SKLEARN = {
    "mse": metrics.mean_squared_error,
    "rmse": metrics.root_mean_squared_error,
    "mae": metrics.mean_absolute_error,
    "r2": metrics.r2_score,
    "explained_variance": metrics.explained_variance_score,
    "mape": metrics.mean_absolute_percentage_error,
}


@pytest.mark.parametrize("weights", [None, W])
def test_agrees_with_scikit_learn(weights):
    theirs = {name: function(Y, P, sample_weight=weights) for name, function in SKLEARN.items()}
    assert dict(score(Y, P, metrics=list(SKLEARN), weights=weights)) == pytest.approx(
        theirs, rel=1e-13
    )


def test_agrees_on_the_unweighted_metrics():
    line = stats.linregress(P, Y)
    theirs = {
        "max_error": metrics.max_error(Y, P),
        "median_ae": metrics.median_absolute_error(Y, P),
    }
    theirs |= {"slope": line.slope, "intercept": line.intercept, "pearson_r": line.rvalue}
    theirs |= {"rpiq": stats.iqr(Y) / SKLEARN["rmse"](Y, P), "sep": np.std(P - Y, ddof=1)}
    assert dict(score(Y, P, metrics=list(theirs))) == pytest.approx(theirs, rel=1e-12)


def test_scorers_work_in_parallel_searches():
    scoring = {"ours": scorer("rmse"), "theirs": "neg_root_mean_squared_error"}
    folds = cross_validate(Ridge(), X, Y, scoring=scoring, n_jobs=2, error_score="raise")
    assert folds["test_ours"] == pytest.approx(folds["test_theirs"], rel=1e-13)
    search = GridSearchCV(Ridge(), {"alpha": [1e4, 0.1]}, scoring=scorer("r2"), n_jobs=2).fit(X, Y)
    assert pickle.loads(pickle.dumps(search)).best_params_ == {"alpha": 0.1}


@pytest.mark.parametrize("name", ["mae", "ccc", "bias", "slope", "intercept", "afe", "aic"])
@pytest.mark.parametrize("factor", [0.5, 2])
def test_a_greater_score_is_better(name, factor):
    good, bad = Ridge(0.01).fit(X, Y), Ridge(0.01).fit(X, Y * factor + 9)
    assert scorer(name, k=5)(good, X, Y) > scorer(name, k=5)(bad, X, Y)


def test_an_afe_that_underflows_is_the_worst_score():
    assert scorer("afe")(DummyRegressor().fit([[0]], [1e-300]), [[0]], [1e300]) == -np.inf


@pytest.mark.parametrize("name", ["rmsd", "all", "q2", "aic"])
def test_a_scorer_that_could_never_score_fails_at_once(name):
    with pytest.raises(N4mError, match=name):
        scorer(name)


def call(library, case):
    context, out, vector = ctypes.c_void_p(), (ctypes.c_double * 4)(), ctypes.c_double * len(case.y)
    library.n4m_context_create(ctypes.byref(context))
    y, p, n = vector(*case.y), vector(*case.p), ctypes.c_int64(len(case.y))
    status = library.n4m_stats_regression_scores(context, y, p, n, out)
    library.n4m_context_destroy(context)
    return status, list(out)


def test_agrees_with_the_real_libn4m():
    found = sorted(ROOT.glob("build/peers/n4m/lib/libn4m.so"))
    if not found:
        pytest.skip("nirs4all-methods has no build for this platform")
    theirs, ours = ctypes.CDLL(found[0]), ctypes.CDLL(ROOT / "build/libn4m_stats.so")
    statuses = set()
    for case in (c for family in FAMILIES.values() for c in family() if c.call == "libn4m"):
        (status, a), (their_status, b) = call(ours, case), call(theirs, case)
        statuses.add(status)
        assert status == their_status, case
        assert a[:2] == pytest.approx(b[:2], rel=1e-13, abs=0), case
        # On the 2^999 switch itself, its rounding errors may choose the other form.
        r2 = [np.ldexp(x[2], int(x[3]) - int(a[3])) for x in (a, b)]
        assert r2[0] == pytest.approx(r2[1], rel=1e-13, abs=1e-13, nan_ok=True), case
    assert statuses == {0, 1, 10}
    for library in (theirs, ours):
        library.n4m_status_to_string.restype = ctypes.c_char_p
    for status in range(256):
        assert ours.n4m_status_to_string(status) == theirs.n4m_status_to_string(status)
