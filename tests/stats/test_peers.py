"""Against the libraries that people use today, to their accuracy."""

import ctypes
import pickle

import HydroErr
import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn import metrics
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_validate
from statsmodels.regression.linear_model import OLS
from statsmodels.tools import eval_measures
from utilsforecast import losses

from n4m.stats import N4mError, score, score_interval, scorer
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
    theirs |= {"afe": stats.gmean(P / Y), "gmfe": stats.gmean(np.maximum(P / Y, Y / P))}
    theirs |= {"rpiq": stats.iqr(Y) / SKLEARN["rmse"](Y, P), "sep": np.std(P - Y, ddof=1)}
    assert dict(score(Y, P, metrics=list(theirs))) == pytest.approx(theirs, rel=1e-12)


def test_agrees_with_statsmodels():
    fitted = OLS(Y, np.c_[np.ones(len(Y)), X]).fit()
    theirs = {"sse": fitted.ssr, "r2_adjusted": fitted.rsquared_adj}
    constant = len(Y) * (1 + np.log(2 * np.pi))
    for name in ("aic", "bic", "aicc"):
        theirs[name] = getattr(eval_measures, name)(fitted.llf, len(Y), 5) - constant
    ours = score(Y, fitted.fittedvalues, metrics=list(theirs), k=5)
    assert dict(ours) == pytest.approx(theirs, rel=1e-11)


def test_agrees_with_hydroerr():
    peers = {"kge": "kge_2009", "kge_2012": "kge_2012", "nse": "nse", "nrmse": "nrmse_mean"}
    peers |= {"nrmse(range)": "nrmse_range", "nrmse(iqr)": "nrmse_iqr", "bias": "me"}
    theirs = {name: getattr(HydroErr, peer)(P, Y) for name, peer in peers.items()}
    theirs["smape"] = HydroErr.smape2(P, Y) / 100
    assert dict(score(Y, P, metrics=list(theirs))) == pytest.approx(theirs, rel=1e-12)


def test_agrees_with_utilsforecast():
    y, p, train = Y[150:] - 50, P[150:] - 50, Y[:150] - 50
    lower, upper = p - 1, p + 0.5
    frame = pd.DataFrame(
        {"unique_id": 0, "ds": range(150, 200), "y": y, "p": p, "naive": train[-1]}
    )
    frame = frame.assign(**{"p-lo-80": lower, "p-hi-80": upper})
    past = pd.DataFrame({"unique_id": 0, "ds": range(150), "y": train})
    tables = {
        "wape": losses.wape(frame, ["p"]),
        "smape": losses.smape(frame, ["p"]) * 2,
        "mase": losses.mase(frame, ["p"], 7, past),
        "rmsse": losses.rmsse(frame, ["p"], 7, past),
        "relative_mae": losses.rmae(frame, ["p"], "naive"),
        "pinball(0.9)": losses.quantile_loss(frame, {"p": "p"}, 0.9),
    }
    ours = dict(score(y, p, metrics=list(tables), y_train=train, season=7, reference=train[-1]))
    tables["coverage"] = losses.coverage(frame, ["p"], 80)
    tables["interval_score"] = losses.winkler_score(frame, ["p"], 80)
    ours |= score_interval(y, lower, upper, level=0.8)
    theirs = {name: table["p"].item() for name, table in tables.items()}
    assert ours == pytest.approx(theirs | {"width": 1.5}, rel=1e-12)


def test_agrees_with_scipy_on_ties_and_on_weights_that_count_rows():
    y, p, counts = Y.round(), P.round(), (4 * W).astype(int)
    for weights, copies in ((None, 1), (counts, counts)):
        a, b = np.repeat(y, copies), np.repeat(p, copies)
        theirs = {"spearman_r": stats.spearmanr(a, b).statistic, "median_ae": np.median(abs(b - a))}
        theirs["huber(1.5)"] = special.huber(1.5, b - a).mean()
        ours = score(y, p, metrics=list(theirs), weights=weights)
        assert dict(ours) == pytest.approx(theirs, rel=1e-13)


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
    if not (ROOT / "build/peers/.libn4m").exists():
        pytest.skip("nirs4all-methods could not be installed on this platform")
    theirs, ours = (
        ctypes.CDLL(ROOT / "build" / path)
        for path in ("peers/n4m/lib/libn4m.so", "libn4m_stats.so")
    )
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
