"""Pickles of earlier releases open whole, and work."""

import base64
import json
import pickle
from pathlib import Path

import pytest

from n4m import fit

STORED, WITH_NOISE = (
    json.loads((Path(__file__).parents[1] / f"data/stored-fits-v{i}.json").read_text())
    for i in (1, 2)
)


def opened(name):
    return pickle.loads(base64.b64decode((STORED["pickles"] | WITH_NOISE["pickles"])[name]))


@pytest.mark.parametrize("name", STORED["tables"])
def test_a_fit_keeps_its_tables(name):
    stored = opened(name)
    again = fit.FitMetrics(stored.problem, stored.parameter_set, stored.population_parameter_set)
    for metrics in (stored, again, pickle.loads(pickle.dumps(stored))):
        for method, table in STORED["tables"][name].items():
            assert getattr(metrics, method)().to_csv(index=False) == table


def test_a_problem_and_its_parts():
    assert opened("problem").residuals([1, 2]).tolist() == STORED["residuals"]
    assert opened("parameter set") == fit.ParameterSet("best", {"a": 1.25, "b": 2})
    assert opened("settings") == fit.FitSettings(
        "NORMALIZED", "SOFT_L1", ["MAPPING", "POINTS"], "ERROR_WEIGHTING"
    )
    mapping = opened("mapping")
    assert (mapping.sd.tolist(), mapping.weight, mapping.inputs) == (
        [0.5, 0.5, 1, 2],
        2,
        {"dose": 5},
    )
    assert all(x == list(type(x[0]))[: len(x)] for x in opened("enums"))


@pytest.mark.parametrize("name", STORED["tables"])
def test_a_fit_has_the_members_that_came_later(name):
    stored = opened(name)
    assert stored.scores_df("observable")["rmse"].tolist() == stored.summary_df()["RMSE"].tolist()
    assert fit.compare_fits({"a": stored, "b": stored})["weight"].tolist() == [0.5, 0.5]
    assert "within 2-fold" in stored.report()


def test_a_problem_fit_keeps_its_noise():
    assert opened("problem fit").likelihood()["chi2"] == 0.25 + 0.25 + 0.125**2


@pytest.mark.parametrize("name", WITH_NOISE["likelihoods"])
def test_a_fit_keeps_its_likelihood(name):
    found = opened(name).likelihood()
    assert [found["chi2"], found["llh"]] == pytest.approx(
        WITH_NOISE["likelihoods"][name], rel=1e-14
    )
