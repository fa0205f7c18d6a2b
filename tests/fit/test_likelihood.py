"""The likelihood, and the ranking of fits."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from n4m.fit import (
    FitMapping,
    FitMetrics,
    FitSettings,
    OptimizationProblem,
    compare_fits,
    likelihood_ratio_test,
)

TABLE = {"TIME": [1, 2, 3, 4], "DV": [1, 10, 100, 50], "IPRED": [2, 9, 104, 50]}
SD = {"SD": [0.5, 1, 8, 2]}


def fit(more=(), k=1, **options):
    return FitMetrics.from_frame(TABLE | dict(more), k=k, **options)


def test_a_normal_likelihood_and_its_criteria():
    llh = stats.norm.logpdf(TABLE["DV"], TABLE["IPRED"], SD["SD"]).sum()
    criteria = {"AIC": 4 - 2 * llh, "AICc": 16 - 2 * llh, "BIC": 2 * math.log(4) - 2 * llh}
    expected = {"n": 4, "k": 2, "chi2": 5.25, "llh": llh} | criteria
    assert fit(SD, k=2).likelihood() == pytest.approx(expected, rel=1e-14)
    assert math.isnan(fit(SD, k=3).likelihood()["AICc"])
    curve = FitMapping("e", "m", TABLE["TIME"], TABLE["DV"], SD["SD"])
    problem = OptimizationProblem("p", [curve], lambda *_: TABLE["IPRED"], ["a", "b"])
    of_problem = FitMetrics(problem, problem.parameter_set("s", [0, 0]))
    assert of_problem.likelihood() == fit(SD, k=2).likelihood()


def test_a_log_scale_has_its_jacobian():
    table = {"DV": [1, 2], "IPRED": [2, 2], "SD": [0.5, 0.5]}
    found = FitMetrics.from_frame(table, k=0, dv_scale="log10").likelihood()
    assert (found["chi2"], found["llh"]) == (4, pytest.approx(-11.0274028747675, rel=1e-14))
    llh = stats.lognorm.logpdf(np.exp([1, 2]), 0.5, scale=math.exp(2)).sum()
    assert FitMetrics.from_frame(table, k=0, dv_scale="log").likelihood()["llh"] == pytest.approx(
        llh
    )


def test_a_weight_divides_the_variance():
    weighted = fit(SD | {"weight": [4, 1, 0, 1]})
    plain = FitMetrics.from_frame({"DV": [1, 10, 50], "IPRED": [2, 9, 50], "SD": [0.25, 1, 2]}, k=1)
    assert weighted.likelihood() == plain.likelihood()


def test_kinds_groups_and_failed_points():
    more = {"ID": [1, 1, 2, 3], "kind": ["training"] * 3 + ["validation"], "DVID": [2, 1, 2, 1]}
    metrics = fit(SD | more | {"IPRED": [2, 9, 104, math.inf]})
    table = metrics.likelihood_df()
    assert table[["observable", "n", "chi2"]].values.tolist() == [[1, 1, 1], [2, 2, 4.25]]
    assert table["llh"].sum() == pytest.approx(metrics.likelihood()["llh"])
    assert metrics.likelihood_df("ID", kind=None)["llh"].iloc[-1] == -math.inf


def test_row_order_does_not_show():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.lognormal(0, 3, (999, 3)), columns=["DV", "IPRED", "SD"])
    fits = {i: FitMetrics.from_frame(table.sample(frac=1, random_state=i), k=1) for i in range(5)}
    assert all(each.likelihood() == fits[0].likelihood() for each in fits.values())
    assert not compare_fits(fits)["delta_AIC"].any()


@pytest.mark.parametrize(
    "metrics",
    [
        fit(),
        fit({"IWRES": [1] * 4}),
        fit({"IWRES": [1] * 4, "SD": [1, 1, 0, 1]}),
        fit(SD, settings=FitSettings("ABSOLUTE_TO_BASELINE")),
    ],
)
def test_a_likelihood_needs_a_noise_model(metrics):
    with pytest.raises(ValueError, match="needs a noise model"):
        metrics.likelihood()


def test_the_ofv_comes_first_and_then_the_likelihood():
    table = compare_fits({"a": fit(SD, ofv=10), "b": fit(SD, k=2, ofv=6)})
    assert " ".join(table) == "fit k AIC delta_AIC weight BIC basis OFV delta_OFV"
    weight = 1 / (1 + math.exp(-1))
    assert table.iloc[0].tolist() == [
        "b",
        2,
        10,
        0,
        pytest.approx(weight),
        6 + 2 * math.log(4),
        "ofv",
        6,
        0,
    ]
    assert table["delta_OFV"].tolist() == [0, 4]
    table = compare_fits({"a": fit(SD, ofv=10), "b": fit({"SD": [9] * 4})})
    assert table.loc[0, ["AIC", "basis"]].tolist() == [fit(SD).likelihood()["AIC"], "likelihood"]


def test_residuals_rank_with_the_weights_that_were_fitted():
    fits = {
        name: FitMetrics.from_frame(
            {"mapping": [1, 2, 3], "DV": [1, 10, 100], "IPRED": ipred},
            k=1,
            settings=FitSettings("NORMALIZED"),
        )
        for name, ipred in {"second": [3, 12, 100], "first": [1.01, 10.1, 104]}.items()
    }
    assert fits["second"].summary()["AIC"] < fits["first"].summary()["AIC"]
    best = compare_fits(fits).iloc[0]
    assert best[["fit", "basis"]].tolist() == ["first", "weighted residuals"]
    assert best["AIC"] == pytest.approx(3 * math.log(0.0018 / 3) + 2)


def test_only_training_data_counts_and_a_failed_fit_comes_last():
    kinds = {"ID": [1, 1, 1, 2], "kind": ["training"] * 3 + ["validation"]}
    fits = {"failed": fit(kinds | {"IPRED": [math.nan] * 4}), "a": fit(kinds)}
    table = compare_fits(fits | {"b": fit(kinds | {"DV": [1, 10, 100, 7]})})
    assert table[["fit", "weight"]].values.tolist() == [["a", 0.5], ["b", 0.5], ["failed", 0]]
    perfect = compare_fits({"a": fit(), "b": fit({"IPRED": TABLE["DV"]})})
    assert perfect["weight"].tolist() == [1, 0]


LOGS = {name: np.log(TABLE[name]).round(4) for name in ("DV", "IPRED")}


def test_the_likelihood_compares_a_log_scale_with_a_linear_one():
    fits = {"lin": fit(SD, ofv=1), "log": fit(LOGS | SD, dv_scale="log", ofv=-99)}
    assert compare_fits(fits).iloc[0][["fit", "basis"]].tolist() == ["lin", "likelihood"]


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        (fit(), fit({"DV": [1, 10, 100, 50.001]}), "different data"),
        (fit(), fit({"TIME": [2, 1, 3, 4]}), "different data"),
        (fit(ofv=1), fit({"CENS": [1, 0, 0, 0]}, ofv=1), "different data"),
        (
            fit({"CENS": [1, 0, 0, 0], "IWRES": [1] * 4}, ofv=1),
            fit({"MDV": [1, 0, 0, 0], "IWRES": [1] * 4}, ofv=1),
            "differ in their censored points",
        ),
        (fit(ofv=1), fit(), "no common basis"),
        (fit(SD), fit(SD | {"weight": [1, 0, 1, 1]}), "give weight 0 to other points"),
        (fit(SD), fit(), "no common basis"),
        (fit(ofv=1), fit(LOGS, dv_scale="log", ofv=1), "different scales"),
        (fit(), fit(settings=FitSettings("NORMALIZED")), "weight differently"),
        (fit(), fit(settings=FitSettings(loss_function="CAUCHY")), "weight differently"),
        (fit({"IWRES": [1, 1, 1, 0]}), fit({"IWRES": [1, 2, 1, 0]}), "weight differently"),
    ],
)
def test_refusals(a, b, message):
    with pytest.raises(ValueError, match=message):
        compare_fits({"a": a, "b": b})


@pytest.mark.parametrize(
    "marks",
    [
        {"PRED": [5] * 4},
        {"PRED": [5] * 4} | SD,
        {"CWRES": [1] * 4},
        {"ETA1": [1] * 4},
        {"ID": [1, 1, 2, 2], "EVID": [0] * 4},
        {"ID": [1, 1, 2, 2], "IWRES": [1] * 4},
    ],
)
def test_tables_of_a_mixed_effects_model_rank_only_on_their_ofv(marks):
    with pytest.raises(ValueError, match=r"'b' is .* mixed-effects .* ofv, or .* run"):
        compare_fits({"a": fit(marks, ofv=1), "b": fit(marks)})
    close = marks | {"IPRED": TABLE["DV"]}
    assert compare_fits({"a": fit(close, ofv=5502), "b": fit(marks, ofv=1)})["fit"][0] == "b"


def constant(weighting, sd=(0.1, 1, 10), **settings):
    curve = FitMapping("e", "m", [1, 2, 3], [1, 10, 100], sd)
    settings = FitSettings(weighting_points=weighting, **settings)
    problem = OptimizationProblem("p", [curve], lambda p, c: p["c"] + 0 * c.x, ["c"], settings)
    solution = optimize.least_squares(problem.residuals, [1], xtol=1e-14)
    return FitMetrics(problem, problem.parameter_set("best", solution.x))


def test_inverse_variance_maximises_the_likelihood():
    best = constant("INVERSE_VARIANCE")
    assert best.parameter_set.values["c"] == pytest.approx(111 / 101.01)
    assert best.likelihood()["chi2"] == pytest.approx(300 - 111**2 / 101.01)
    assert best.likelihood()["chi2"] == 2 * best.cost()
    assert compare_fits({"a": best})["OFV"][0] == -2 * best.likelihood()["llh"]
    with pytest.raises(ValueError, match="no positive, finite SD"):
        constant("INVERSE_VARIANCE", None)
    with pytest.raises(ValueError, match="normalizes it already"):
        constant("INVERSE_VARIANCE", residual="NORMALIZED")


def test_a_likelihood_that_was_not_fitted_does_not_rank():
    robust = constant("INVERSE_VARIANCE", loss_function="CAUCHY")
    for other in (constant("NO_WEIGHTING"), constant("ERROR_WEIGHTING"), robust):
        assert compare_fits({"a": other})["basis"][0] == "weighted residuals"
        assert "based on least squares" in other.report()
        with pytest.raises(ValueError, match="no common basis"):
            compare_fits({"a": other, "b": constant("INVERSE_VARIANCE")})
    assert compare_fits({"a": constant("NO_WEIGHTING", [2] * 3)})["basis"][0] == "likelihood"
    with pytest.raises(ValueError, match="robust loss"):
        compare_fits({"a": robust}, base="a")


def test_the_likelihood_ratio_test():
    small, large = fit(ofv=104), fit(k=3, ofv=96)
    assert likelihood_ratio_test(small, large) == (8, 2, pytest.approx(math.exp(-4), rel=1e-14))
    assert likelihood_ratio_test(small, fit(k=2, ofv=105)) == (-1, 1, 1)
    closer = fit({"IPRED": [2, 9, 102, 50]}, k=2)
    assert likelihood_ratio_test(fit(), closer).statistic == pytest.approx(4 * math.log(18 / 6))
    with pytest.raises(ValueError, match="k is 1 against 3"):
        likelihood_ratio_test(large, small)
    table = compare_fits({"small": small, "large": large}, base="large")
    np.testing.assert_equal(table[["statistic", "df"]].to_numpy(), [[np.nan, 0], [8, 2]])
    with pytest.raises(ValueError, match="'c' is none of the fits"):
        compare_fits({"small": small}, base="c")


def test_without_k_all_but_the_criteria_work():
    free, known = fit(SD, k=None), fit(SD)
    lacking = {"k": None, "AIC": math.nan, "BIC": math.nan}
    np.testing.assert_equal(free.summary(), known.summary() | lacking)
    np.testing.assert_equal(free.likelihood(), known.likelihood() | lacking | {"AICc": math.nan})
    with pytest.raises(ValueError, match="'b' has no k"):
        compare_fits({"a": known, "b": free})
