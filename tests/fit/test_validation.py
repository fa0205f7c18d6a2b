"""External validation: intervals by subject, and tables that repeat their observations."""

import numpy as np
import pandas as pd
import pytest

from n4m.fit import FitMapping, FitMetrics, OptimizationProblem
from n4m.stats import score_frame

METRICS = ["rmse", "mdpe", "mdape", "within_percent(20)", "within_percent(30)"]
RNG = np.random.default_rng(0)
TABLE = pd.DataFrame({"ID": np.repeat(range(12), 4), "TIME": [1, 2, 4, 8] * 12}).assign(
    SEX=lambda x: x.ID % 2,
    DV=RNG.lognormal(2, 0.3, 48).round(3),
    PRED=RNG.lognormal(2, 0.3, 48),
    IPRED=RNG.lognormal(2, 0.1, 48),
)


def test_intervals_draw_whole_subjects():
    options = {"metrics": METRICS, "confidence_level": 0.9, "n_resamples": 199, "seed": 3}
    two_analytes = TABLE.assign(DVID=[1, 2] * 24)
    found = FitMetrics.from_frame(two_analytes).scores_df("SEX", "PRED", **options)
    expected = score_frame(TABLE, "DV", "PRED", by="SEX", cluster="ID", **options)
    names = [name + end for name in METRICS for end in ("", "_low", "_high")]
    assert list(found) == ["kind", "SEX", "n", "n_ratio", *names]
    assert found[names].values.tolist() == expected[names].values.tolist()


def test_percentages_of_logarithms_are_those_of_the_values():
    logs = TABLE.assign(**np.log(TABLE[["DV", "PRED", "IPRED"]]))
    found, expected = (
        fit.scores_df(None, "PRED", METRICS[1:], confidence_level=0.95, n_resamples=199)
        for fit in (FitMetrics.from_frame(logs, dv_scale="log"), FitMetrics.from_frame(TABLE))
    )
    pd.testing.assert_frame_equal(found, expected, rtol=1e-9)


def test_only_a_group_with_a_failed_prediction_lacks_its_interval():
    fit = FitMetrics.from_frame(TABLE.assign(IPRED=TABLE.IPRED.where(TABLE.index > 0)))
    found = fit.scores_df("SEX", metrics="rmse", confidence_level=0.95, n_resamples=99)
    assert found["rmse_low"].isna().tolist() == [True, False]


def test_the_report_of_a_fit_without_k_gives_them_for_the_points_that_are_not_zero():
    zero = pd.DataFrame({"ID": [11], "TIME": 0, "DV": 0, "PRED": 1, "IPRED": 1})
    text = FitMetrics.from_frame(pd.concat([TABLE, zero])).report()
    row = score_frame(TABLE, "DV", "PRED", cluster="ID", metrics=METRICS[1:]).iloc[0]
    mdpe, low, high = 100 * row[["mdpe", "mdpe_low", "mdpe_high"]]
    assert f" PRED 48 {mdpe:.0f} [{low:.0f}, {high:.0f}]" in " ".join(text.split())
    assert "Left out 1 point with a DV of 0" in text


def test_the_occasions_of_older_monolix_belong_to_one_subject():
    labels = [f"{i // 2}#{i % 2}" for i in TABLE.ID]
    assert "of 12 subjects" in FitMetrics.from_frame(TABLE.assign(ID=labels), k=1).report()
    monolix = TABLE.assign(ID=labels).rename(columns={"PRED": "popPred"})
    assert "of 6 subjects" in FitMetrics.from_frame(monolix, k=1).report()


def test_scores_by_the_inputs_of_a_curve():
    curves = [
        FitMapping("e", str(i), [1], [1], inputs={"dose": dose, "times": [1, 2]})
        for i, dose in enumerate([5, 2, 5])
    ]
    problem = OptimizationProblem("p", curves, lambda _, c: [c.inputs["dose"]], [])
    scores = FitMetrics(problem, problem.parameter_set("s", [])).scores_df("dose", metrics="mae")
    assert scores[["dose", "n", "mae"]].values.tolist() == [[2, 1, 1], [5, 2, 4]]


def n_points(table, **options):
    return FitMetrics.from_frame(table, **options).summary()["n"]


def test_observations_that_come_again_with_each_new_one():
    steps = [TABLE[TABLE.TIME.le(time)].assign(OBS=time, IPRED=time) for time in (1, 2, 4, 8)]
    table = pd.concat(steps).sort_values(["ID", "OBS"])
    with pytest.raises(ValueError, match=r"120 rows hold 48 different .* 'OBS' with where"):
        n_points(table)
    first, last = (FitMetrics.from_frame(table, repeats=x) for x in ("first", "last"))
    assert first.datapoints_df()["IPRED"].tolist() == TABLE.TIME.tolist()
    assert last.datapoints_df()["IPRED"].tolist() == [8] * 48
    assert "Left out 72 rows as repeats" in last.report()
    assert n_points(table, repeats="all") == n_points(table, experiment="OBS") == 120


@pytest.mark.parametrize("count", [2, 100])
@pytest.mark.parametrize("lacking", [[], ["TIME"]])
def test_simulated_subproblems(count, lacking):
    table = pd.concat([TABLE.assign(DV=TABLE.DV + i) for i in range(count)]).drop(columns=lacking)
    with pytest.raises(ValueError, match="simulated subproblems"):
        n_points(table)
    first = FitMetrics.from_frame(table, repeats="first")
    assert first.datapoints_df()["DV"].tolist() == TABLE.DV.tolist()


@pytest.mark.parametrize(
    "table",
    [
        TABLE.sort_values("TIME"),
        pd.concat([TABLE, TABLE.assign(DV=TABLE.DV + 1)]).sort_values("ID", kind="stable"),
        pd.concat([TABLE.assign(DVID=1), TABLE.assign(DVID=2)]),
        pd.concat([TABLE, TABLE[:2]]).sort_values("ID"),
        TABLE.assign(ID=TABLE.ID // 6, TIME=1, DV=RNG.integers(1, 3, 48)),
    ],
    ids=["by time", "two occasions", "two analytes", "entered twice", "replicate counts"],
)
def test_clean_tables_are_not_taken_for_repeats(table):
    assert n_points(table) == len(table)
