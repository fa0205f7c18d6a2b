"""n4m.fit. The values of its array functions are in the shared suite."""

import dataclasses
import json
import math
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import least_squares

from n4m import fit
from n4m.fit import FitMapping, FitMetrics, FitSettings, OptimizationProblem, ParameterSet

REFERENCES = sorted(Path(__file__).parents[1].glob("data/fit-reference/*.json"))
INDIVIDUAL, POPULATION = (
    ParameterSet(sid, {"a": a, "b": 0, "c": 0}) for sid, a in (("individual", 1), ("population", 0))
)
NAN, INF = math.nan, math.inf


def floats(values):
    return None if values is None else np.array(values, float)


def through_frame(curves, settings=None):
    names = {"y": "DV", "ipred": "IPRED", "pred": "PRED", "y_sd": "SD"}
    tables = [pd.DataFrame(c).rename(columns=names).dropna(axis=1, how="all") for c in curves]
    table = pd.concat(tables).reindex(columns=[names.get(name, name) for name in curves[0]])
    return FitMetrics.from_frame(table, k=3, settings=settings, sid="individual")


def problem_of(curves, settings=None, calls=None):
    def model(values, mapping):
        if calls is not None:
            calls.append(mapping.mapping)
        return mapping.inputs["ipred" if values["a"] else "pred"]

    mappings = [
        FitMapping(
            c["experiment"],
            c["mapping"],
            c["x"],
            c["y"],
            c["y_sd"],
            kind=c["kind"],
            weight=c["weight"],
            inputs=c,
        )
        for c in curves
    ]
    return OptimizationProblem("test", mappings, model, ["a", "b", "c"], settings)


def through_problem(curves, settings=None):
    return FitMetrics(problem_of(curves, settings), INDIVIDUAL, POPULATION)


@pytest.fixture(params=[through_frame, through_problem])
def metrics_of(request):
    return request.param


def curve(mapping="m", y=(1, 2, 4), ipred=(1.5, 2, 3), **more):
    usual = {"experiment": "e", "mapping": mapping, "kind": "training", "weight": 1.0, "y_sd": None}
    return (
        usual
        | {"x": range(len(y)), "y": floats(y), "ipred": floats(ipred), "pred": floats(ipred)}
        | more
    )


def assert_close(table, expected):
    expected = pd.DataFrame(expected)
    for name, column in expected.items():
        if name in ("experiment", "mapping", "kind", "parameter_set"):
            assert table[name].tolist() == column.tolist()
        else:
            np.testing.assert_allclose(table[name], column.astype(float), rtol=1e-12, err_msg=name)


@pytest.mark.parametrize("path", REFERENCES, ids=lambda path: path.stem)
def test_agrees_with_sbmlsim(metrics_of, path):
    reference = json.loads(path.read_text())
    arrays = ("x", "y", "y_sd", "ipred", "pred")
    curves = [c | {name: floats(c[name]) for name in arrays} for c in reference["mappings"]]
    metrics, expected = (
        metrics_of(curves, FitSettings(**reference["settings"])),
        reference["expected"],
    )
    assert_close(metrics.datapoints_df(), expected["datapoints"])
    assert_close(metrics.mappings_df(), expected["mappings_df"])
    assert_close(metrics.summary_df(), expected["summary_df"])
    assert_close(pd.DataFrame([metrics.summary()]), [expected["summary_all"]])
    assert metrics.cost() == pytest.approx(expected["cost"], rel=1e-12)
    assert list(metrics.mappings_df()) == list(expected["mappings_df"][0])
    assert list(metrics.summary()) == list(expected["summary_all"])
    assert (
        " ".join(metrics.datapoints_df())
        == "experiment mapping kind x DV PRED IPRED RES IRES NRES IWRES"
    )


@pytest.mark.parametrize(
    ("bad", "residual", "message"),
    [
        ([curve("bad", y=[1, INF, 2])], "ABSOLUTE", "infinite measurement"),
        ([curve("bad", y_sd=[1, -1, 1])], "ABSOLUTE", "negative SD"),
        ([curve("bad", weight=-1.0)], "ABSOLUTE", "weight"),
        ([curve("bad", weight=NAN)], "ABSOLUTE", "weight"),
        ([curve("bad", y=[NAN] * 3)], "ABSOLUTE", "no measurements"),
        ([curve("bad", y=[NAN, 1, 2])], "ABSOLUTE_TO_BASELINE", "no baseline"),
        ([curve("bad", y=[-1, 0, 1])], "NORMALIZED", "mean of zero"),
        ([curve("bad"), curve("bad", kind="outlier")], "ABSOLUTE", "two kinds"),
    ],
)
def test_an_error_names_the_mapping(metrics_of, bad, residual, message):
    with pytest.raises(ValueError, match=f"mapping 'bad' of experiment 'e' .*{message}"):
        metrics_of([curve(), *bad], FitSettings(residual=residual))


@pytest.mark.parametrize("failure", [NAN, INF, -INF])
@pytest.mark.parametrize("loss", list(fit.LossFunctionType))
def test_a_failed_simulation_spoils_only_the_rows_that_hold_it(metrics_of, failure, loss):
    sound, settings = [curve("a"), curve("v", kind="validation")], FitSettings(loss_function=loss)
    good = metrics_of(sound, settings)
    bad = metrics_of([*sound, curve("failed", ipred=[1, failure, 4])], settings)
    pd.testing.assert_frame_equal(bad.mappings_df()[:2], good.mappings_df(), check_exact=True)
    np.testing.assert_equal(bad.summary("validation"), good.summary("validation"))
    for row in (bad.mappings_df().iloc[2], bad.summary("training"), bad.summary()):
        spoiled = [row[name] for name in ("MSE", "RMSE", "NRMSE", "RMSE_w")] + [-row["R2"]]
        np.testing.assert_equal(spoiled, [abs(failure)] * 5)
    assert bad.cost() == bad.summary("training")["cost"] == INF


def test_kinds(metrics_of):
    metrics = metrics_of(
        [curve("o", kind="Outlier"), curve("x", y=[INF] * 3, kind="excluded"), curve()]
    )
    assert metrics.mappings_df()["mapping"].tolist() == ["o", "m"]
    assert metrics.summary_df()["kind"].tolist() == ["training", "outlier"]
    assert metrics.summary(fit.MappingKind.TRAINING)["cost"] == metrics.cost() == 0.625
    assert math.isnan(metrics.summary()["cost"])
    assert metrics_of([curve()]).summary()["cost"] == 0.625
    for kind in ("validation", "excluded", "testing"):
        with pytest.raises(ValueError, match=kind):
            metrics.summary(kind)


@pytest.mark.parametrize("loss", ["SOFT_L1", "CAUCHY", "ARCTAN"])
def test_losses_keep_small_and_large_residuals(metrics_of, loss):
    sizes = [1e-200, -1e-9, 1e200]
    points = metrics_of(
        [curve(y=sizes, ipred=[0] * 3)], FitSettings(loss_function=loss)
    ).datapoints_df()
    rho = {"SOFT_L1": 2e200, "CAUCHY": 400 * math.log(10), "ARCTAN": math.pi / 2}[loss]
    np.testing.assert_allclose(points["IWRES"], [*sizes[:2], math.sqrt(rho)], rtol=1e-15)


def test_changing_a_returned_frame_changes_nothing_inside(metrics_of):
    metrics = metrics_of([curve()])
    for method in (metrics.datapoints_df, metrics.mappings_df, metrics.summary_df):
        before, changed = method().copy(deep=True), method()
        changed.iloc[0] = changed.iloc[0] * 2
        pd.testing.assert_frame_equal(method(), before)


def test_a_report_shows_small_beside_large(metrics_of):
    report = metrics_of(
        [curve("s", y=[0], ipred=[2.6e-7**0.5]), curve("l", y=[0], ipred=[500**0.5])]
    ).report()
    assert {"0.0005099", "22.361"} < set(report.split())


def test_each_parameter_set_is_simulated_at_most_once():
    calls = []
    problem = problem_of([curve(), curve("x", kind="excluded")], calls=calls)
    metrics = FitMetrics(problem, INDIVIDUAL, POPULATION)
    assert metrics.report() == metrics.report()
    assert calls == ["m", "m"]
    evaluation = problem.residuals([1, 0, 0], complete_data=True)
    assert FitMetrics(problem, INDIVIDUAL, evaluation=evaluation).report() == metrics.report()
    assert len(calls) == 3
    assert "evaluation" not in [field.name for field in dataclasses.fields(metrics)]
    with pytest.raises(ValueError, match="evaluation has 0 values"):
        FitMetrics(problem, INDIVIDUAL, evaluation={})


def test_residuals_plug_into_least_squares():
    line = FitMapping("e", "line", [0, 1, 2], [1, 3, 5])
    stray = FitMapping("e", "stray", [1], [99], kind="outlier")
    problem = OptimizationProblem(
        "fit", [line, stray], lambda v, m: v["a"] + v["b"] * m.x + v.get("fixed", 0), ["a", "b"]
    )
    assert problem.residuals([0, 0]).tolist() == [-1, -3, -5]
    assert least_squares(problem.residuals, [0, 0]).x == pytest.approx([1, 2])
    assert FitMetrics(problem, ParameterSet("s", {"a": 0, "b": 2, "fixed": 1})).cost() == 0
    with pytest.raises(ValueError, match="lacks b"):
        FitMetrics(problem, ParameterSet("s", {"a": 0}))
    with pytest.raises(ValueError, match=r"mapping 'line'.* has length 1"):
        OptimizationProblem("fit", [line], lambda v, m: [1], ["a"]).residuals([0])


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        *((f, [[]], "empty") for f in (fit.mse, fit.rmse)),
        *((f, [[], 1], "empty") for f in (fit.aic, fit.bic)),
        (fit.rmse_from_mse, [-1], "negative"),
        *((f, [-1, 1, 1], "negative") for f in (fit.aic_from_mse, fit.bic_from_mse)),
        *((f, [1, 0, 1], "n is 0") for f in (fit.aic_from_mse, fit.bic_from_mse)),
        *(
            (f, [[1], [1, 2]], "same length")
            for f in (fit.r_squared, fit.fold_counts, fit.within_fold)
        ),
        *(
            (f, [[], [], fold], "fold")
            for f in (fit.fold_counts, fit.within_fold)
            for fold in (1, NAN)
        ),
        (FitSettings, ["RELATIVE"], "ABSOLUTE, NORMALIZED"),
    ],
)
def test_errors_of_the_functions(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_edges_of_the_functions(caplog):
    assert (fit.sse([]), fit.sse([[1, 2], [3, 4]]), fit.fold_counts([], [])) == (0, 30, (0, 0))
    assert (fit.rmse([1e200]), fit.rmse([1e-200]), fit.aic([0], 1)) == (1e200, 1e-200, -INF)
    assert np.isnan(
        [fit.r_squared([1], [2]), fit.r_squared([], []), fit.within_fold([0], [1])]
    ).all()
    assert not caplog.records
    assert math.isnan(fit.r_squared([0.1] * 3, [1, 2, 3]))
    assert "no variance" in caplog.text


def test_the_theophylline_example_fits():
    pooled, individual = runpy.run_path(
        str(Path(__file__).parents[2] / "examples/theophylline.py")
    )["fits"]()
    assert pooled.summary_df()["n"].tolist() == [99, 33]
    assert 0.6 < pooled.summary("validation")["R2"] < 0.95 < individual.summary()["R2"]
    assert individual.datapoints_df()["PRED"].equals(pooled.datapoints_df()["IPRED"])


def test_an_infinite_prediction_makes_every_size_of_the_error_infinite():
    fit = FitMetrics.from_frame({"DV": [1, 2, 4], "IPRED": [1, np.inf, 3]}, k=1)
    table = fit.scores_df(metrics="mae,rmse,max_error,bias,r2")
    assert table.iloc[0, 3:].tolist() == [np.inf] * 4 + [-np.inf]
