"""Early stopping follows each metric in its own direction, in both of each library's ways."""

import pickle

import lightgbm
import numpy as np
import pytest
import xgboost

from n4m.stats import N4mError, score
from n4m.stats.boosting import lightgbm_metric, xgboost_metric

RNG = np.random.default_rng(0)
X, W = RNG.normal(size=(400, 3)), RNG.integers(1, 4, 400).astype(float)
Y = (10 + X[:, 0] + RNG.normal(size=400)).astype(np.float32)
TRAIN, TEST = slice(300), slice(300, None)
LOSSES = {
    "mae": lambda x: x,
    "mape(0.1)": lambda x: x,
    "r2": lambda x: -x,
    "slope": lambda x: abs(x - 1),
}
each_metric = pytest.mark.parametrize("name", LOSSES)


def best_round(name, predictions):
    scores = (score(Y[TEST], p, metrics=name, weights=W[TEST])[name] for p in predictions)
    return np.nanargmin([LOSSES[name](x) for x in scores])


@each_metric
def test_lightgbm(name):
    settings = {"metric": "None", "verbose": -1, "learning_rate": 0.2, "num_threads": 1}
    train, test = (lightgbm.Dataset(X[x], Y[x], weight=W[x]) for x in (TRAIN, TEST))
    whole = lightgbm.train(settings, train, 30)
    best = 1 + best_round(name, (whole.predict(X[TEST], num_iteration=i + 1) for i in range(30)))
    metric, stop = lightgbm_metric(name), [lightgbm.early_stopping(30, verbose=False)]
    assert 1 < best < 30
    assert (
        lightgbm.train(settings, train, 30, [test], feval=metric, callbacks=stop).best_iteration
        == best
    )
    model = lightgbm.LGBMRegressor(n_estimators=30, **settings).fit(
        X[TRAIN],
        Y[TRAIN],
        W[TRAIN],
        eval_set=[(X[TEST], Y[TEST])],
        eval_sample_weight=[W[TEST]],
        eval_metric=metric,
        callbacks=stop,
    )
    assert model.best_iteration_ == best


@each_metric
def test_xgboost(name):
    settings = {"disable_default_eval_metric": True, "learning_rate": 0.2, "nthread": 1}
    train, test = (xgboost.DMatrix(X[x], Y[x], weight=W[x]) for x in (TRAIN, TEST))
    options = {"custom_metric": xgboost_metric(name), "early_stopping_rounds": 30}
    booster = xgboost.train(settings, train, 30, evals=[(test, "test")], **options)
    best = best_round(name, (booster.predict(test, iteration_range=(0, i + 1)) for i in range(30)))
    assert 0 < best == booster.best_iteration < 29
    model = xgboost.XGBRegressor(
        n_estimators=30, eval_metric=xgboost_metric(name), early_stopping_rounds=30, **settings
    ).fit(
        X[TRAIN],
        Y[TRAIN],
        sample_weight=W[TRAIN],
        eval_set=[(X[TEST], Y[TEST])],
        sample_weight_eval_set=[W[TEST]],
    )
    assert pickle.loads(pickle.dumps(model)).best_iteration == best


def test_several_outputs_are_averaged():
    y = np.c_[Y, 2 * Y]
    off = np.add(y, [1, 3])
    assert xgboost_metric("mae")(off, xgboost.DMatrix(X, y)) == ("n4m_mae", pytest.approx(2))


def test_what_can_never_work_is_refused_at_once():
    with pytest.raises(N4mError, match="q2 needs a reference"):
        lightgbm_metric("q2")
