"""A Dataset of xarray is scored variable by variable."""

import pickle

import numpy as np
import pytest
import xarray as xr

from n4m.stats import Ensemble, N4mError, bootstrap, score, score_interval

RNG = np.random.default_rng(0)
TRUTH = xr.Dataset(
    {"t": (("day", "lat"), RNG.random((5, 2))), "rain": ("day", RNG.random(5))}, {"lat": [0, 60]}
)
MODEL = (TRUTH * 1.5)[["rain", "t"]]


def test_each_variable_has_the_scores_that_it_has_alone():
    weights = xr.DataArray(RNG.random(5), dims="day")
    both = score(TRUTH, MODEL, dim="day", weights=weights)
    alone = {x: score(TRUTH[x], MODEL[x], dim="day", weights=weights) for x in TRUTH}
    assert both.rmse["t"].equals(alone["t"].rmse)
    assert (both.r2["rain"].item(), both.n["rain"].item()) == (alone["rain"].r2, 5)
    assert both.to_frame().mae.tolist() == [*alone["t"].mae.values, alone["rain"].mae]
    assert list(both.to_frame().index) == ["t", "t", "rain"]
    assert pickle.loads(pickle.dumps(both)) == both != score(TRUTH, MODEL, dim="day")


def test_ensembles_and_intervals_may_be_datasets():
    members = xr.concat([MODEL, TRUTH - 1], "member")
    crps = score(TRUTH.t, Ensemble(members.t, dim="member")).crps
    assert score(TRUTH, Ensemble(members, dim="member")).crps.t.equals(crps)
    assert score(TRUTH, Ensemble(members, axis=0)).crps.t.equals(crps)
    assert (
        score_interval(TRUTH, TRUTH - 1, MODEL, level=0.9).to_frame().coverage.tolist() == [1] * 3
    )


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (
            lambda: score(TRUTH, MODEL[["t"]]),
            "only one of y_true and y_pred has the variable 'rain'",
        ),
        (lambda: score(TRUTH, MODEL.t), "y_pred is no Dataset"),
        (lambda: score(TRUTH, MODEL.assign(rain=MODEL.rain * np.nan)), "'rain': y_pred is missing"),
        (lambda: score(TRUTH.t, Ensemble(MODEL.t)), "members along 'lat', which y_true has too"),
        (lambda: bootstrap(TRUTH, MODEL), "select one variable"),
    ],
)
def test_what_does_not_pair_is_named(call, words):
    with pytest.raises(N4mError, match=words):
        call()
