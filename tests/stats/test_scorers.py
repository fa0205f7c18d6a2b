"""A scorer that failed would give NaN, and a search would then take its first candidate."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV

from n4m.stats import N4mError, score, scorer

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 3))
Y = X @ [[3, 100], [-2, 50], [1, 0]] + RNG.normal(size=(60, 2)) * [1, 90]
W = RNG.random(60)
MODEL = Ridge().fit(X, Y)


def search(scoring, y, **fit_options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        found = GridSearchCV(Ridge(), {"alpha": [1e5, 0.1]}, scoring=scoring, cv=3)
        return found.fit(X, y, **fit_options)


@pytest.mark.parametrize(
    "make",
    [
        lambda: scorer("r2"),
        lambda: scorer("median_ae"),
        lambda: scorer("pinball(0.9)"),
        lambda: scorer("q2", reference=0),
        lambda: scorer("mase", y_train=Y, season=2),
    ],
)
def test_a_search_over_several_outputs_finds_the_right_candidate(make):
    assert search(make(), Y).best_params_ == {"alpha": 0.1}


@pytest.mark.parametrize("weights", [None, W])
@pytest.mark.parametrize("multioutput", ["uniform_average", "variance_weighted", [3, 1], [0, 1]])
def test_outputs_average_as_in_scikit_learn(multioutput, weights):
    theirs = metrics.r2_score(Y, MODEL.predict(X), multioutput=multioutput, sample_weight=weights)
    ours = scorer("r2", multioutput=multioutput)(MODEL, X, Y, sample_weight=weights)
    assert ours == pytest.approx(theirs, rel=1e-13)


def test_errors_of_opposite_sign_do_not_cancel_across_outputs():
    assert scorer("bias")(MODEL, X, MODEL.predict(X) + np.array([1, -1])) == pytest.approx(-1)


def test_a_metric_without_a_weighted_form_acts_as_those_of_scikit_learn():
    def spread(y_true, y_pred):
        return score(y_true, y_pred, metrics="sep").sep

    theirs = search(metrics.make_scorer(spread, greater_is_better=False), Y[:, 0], sample_weight=W)
    ours = search(scorer("sep"), Y[:, 0], sample_weight=W)
    assert (ours.best_params_, ours.best_score_) == ({"alpha": 0.1}, theirs.best_score_)


def test_rows_pair_by_position_as_in_scikit_learn():
    class GivesSeries(Ridge):
        def predict(self, X):
            return pd.Series(super().predict(X))

    y = pd.Series(Y[:, 0], index=range(100, 160))
    expected = scorer("mae")(Ridge().fit(X, y), X, y.to_numpy(), sample_weight=W)
    assert scorer("mae")(GivesSeries().fit(X, y), X, y, sample_weight=pd.Series(W)) == expected


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("pinball", {}, "pinball"),
        ("pinball(2)", {}, "pinball"),
        ("mase", {}, "y_train"),
        ("mase", {"y_train": [1, None, 3]}, "y_train is missing at row 1"),
        ("coverage", {}, "coverage"),
        ("q2", {"reference": [1, 2]}, "one finite number"),
        ("q2", {"reference": np.nan}, "one finite number"),
        *(
            ("r2", {"multioutput": bad}, "multioutput must be")
            for bad in ("raw_values", None, [], [0, 0], [-1, 2], [np.nan, 1], 1)
        ),
    ],
)
def test_a_scorer_that_can_never_work_is_refused_when_it_is_made(name, options, message):
    with pytest.raises(N4mError, match=message):
        scorer(name, **options)


@pytest.mark.parametrize("y_train", [[3, 3, 3], [1, 2], [[1, 1], [2, 1], [3, 1]]])
def test_a_training_series_that_gives_no_scale_is_refused(y_train):
    with pytest.raises(N4mError, match="every score would be NaN"):
        scorer("mase", y_train=y_train, season=2)


@pytest.mark.parametrize("several", [False, True])
@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("mae", {"multioutput": [1, 2, 3]}, "3 weights for 2 outputs"),
        ("mase", {"y_train": [[1, 2, 3], [2, 4, 7]]}, "y_train has shape"),
    ],
)
def test_options_that_do_not_fit_the_outputs_stop_a_search(name, options, words, several):
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import GridSearchCV

    x, y = np.random.default_rng(0).random((2, 20, 2))
    scoring = {"it": scorer(name, **options)} if several else scorer(name, **options)
    with pytest.raises(ValueError, match=words):
        GridSearchCV(Ridge(), {"alpha": [9, 1]}, scoring=scoring, refit=False).fit(x, y)
    with pytest.raises(N4mError, match=words):
        scorer(name, **options)(Ridge().fit(x, y), x, y)
