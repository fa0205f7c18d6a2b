"""Small PEtab problems, one for each way in which real ones are hard to pair."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from n4m.fit import FitMetrics

PARAMETERS = {
    "parameterId": ["sigma", "lambda", "gel1", "gel2", "unset"],
    "parameterScale": ["log10"] * 5,
    "nominalValue": [0.5, 2, 1 / 3, 7, None],
    "estimate": [1, 1, 1, 0, 0],
}


def rows(column, values, **more):
    usual = {"observableId": "y", "simulationConditionId": "c", "time": range(len(values))}
    return pd.DataFrame(usual | {column: values} | more)


def measured(values=(3, 5), **more):
    return rows("measurement", values, **more)


def simulated(values=(2, 6), **more):
    return rows("simulation", values, **more)


def tables(measurements=None, simulations=None, formula="sigma", **observable):
    return [
        measured() if measurements is None else measurements,
        simulated() if simulations is None else simulations,
        pd.DataFrame({"observableId": ["y"], "noiseFormula": [formula]} | observable),
        pd.DataFrame(PARAMETERS),
    ]


@pytest.fixture(params=["frames", "files"])
def petab(request, tmp_path):
    def from_petab(*arguments, sd=None, **options):
        sources = tables(*arguments, **options)
        if request.param == "files":
            for i, table in enumerate(sources):
                sources[i] = tmp_path / f"{i}.tsv"
                table.to_csv(sources[i], sep="\t", index=False)
        return FitMetrics.from_petab(*sources, **({"sd": sd} if sd else {}))

    return from_petab


def ipred(metrics):
    return metrics.datapoints_df()["IPRED"].tolist()


def sds(metrics):
    points = metrics.datapoints_df()
    return (points["IRES"] / points["IWRES"]).tolist()


def test_noise_as_names_in_one_table_and_numbers_in_the_other(petab):
    metrics = petab(
        measured(noiseParameters=["sigma", "0.25"], preequilibrationConditionId=None),
        simulated(noiseParameters=0.5000001),
        "noiseParameter1_y",
    )
    found = metrics.likelihood()
    assert (found["n"], found["k"], found["chi2"]) == (2, 3, 20)
    assert found["llh"] == pytest.approx(stats.norm.logpdf(1, 0, [0.5, 0.25]).sum(), rel=1e-14)


def test_replicates_at_steady_state_on_a_log_scale(petab):
    metrics = petab(
        measured([1, 3, 4], time=math.inf),
        simulated([2] * 3, time=math.inf),
        observableTransformation="log",
    )
    llh = stats.lognorm.logpdf([1, 3, 4], 0.5, scale=2).sum()
    assert metrics.likelihood()["llh"] == pytest.approx(llh, rel=1e-14)
    assert metrics.summary()["within_2fold"] == 100


def test_log10_and_laplace_noise(petab):
    pair = measured([10, 100]), simulated([100, 100])
    found = petab(*pair, observableTransformation="log10").likelihood()
    assert (found["chi2"], found["llh"]) == (4, pytest.approx(-11.0274028747675, rel=1e-14))
    llh = stats.laplace.logpdf([10, 100], 100, 0.5).sum()
    assert petab(*pair, noiseDistribution="laplace").likelihood()["llh"] == pytest.approx(llh)


def test_another_order_rounded_times_and_unused_simulations(petab):
    metrics = petab(
        measured(
            [1, 2, 3, None],
            time=[1 / 3, 1 / 3, 2e6 / 3, 9],
            preequilibrationConditionId=["", "p", "", ""],
        ),
        simulated(
            [30, 99, 20, 10],
            time=[666666.6667, 0.3333, 0.333333333, 0.333333333],
            preequilibrationConditionId=[None, None, "p", None],
        ),
    )
    assert ipred(metrics) == [10, 20, 30]
    assert metrics.likelihood_df("condition")[["condition", "n"]].values.tolist() == [
        ["c", 2],
        ["c after p", 1],
    ]
    assert "1 of 4 simulations are unused" in metrics.report()
    assert "Left out 1 row without a measurement" in metrics.report()


@pytest.mark.parametrize("spelled", [["gel2; 1.0", "gel1;1"], ["7;1", "0.3333333333;1"]])
def test_rows_that_differ_only_in_their_overrides(petab, spelled):
    metrics = petab(
        measured(time=0, observableParameters=["gel1;1", "gel2;1"]),
        simulated([6, 2], time=0, observableParameters=spelled),
        "observableParameter1_y",
    )
    assert (ipred(metrics), sds(metrics)) == ([2, 6], [1 / 3, 7])
    assert metrics.mappings_df()["mapping"].tolist() == ["y (gel1;1)", "y (gel2;1)"]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (2, [2, 2]),
        ("sigma + 1e-1 * y", [0.7, 1.1]),
        ("sqrt(sigma^2 * lambda^3) * -2^2 / -4", [2**0.5] * 2),
        ("max(time, sigma) * exp(ln(3)) * log10(1E+1)", [1.5, 3]),
        ("piecewise(1, y < 3, gel2)", [1, 7]),
        ("(y > 1) + (y > 3)", [1, 2]),
        ("log(8, 2) * arccot(1) * sech(0)", [0.75 * math.pi] * 2),
        ("1 + (y > 1 && y != 6) + 2 * !(y > 3) + true", [5, 2]),
        ("1 + (true || false && false) + (3 > 2 > 1) + (y < inf)", [2, 2]),
    ],
)
def test_noise_formulas(petab, formula, expected):
    assert sds(petab(formula=formula)) == pytest.approx(expected)


@pytest.mark.parametrize(
    "formula",
    [
        "open('ran', 'w')",
        "y.real",
        "'1' * 9",
        "[1][0]",
        "sqrt(y, y)",
        "1 +",
        "1 # + y",
        "~y",
        "1 || ...",
        "y(2)",
        "2j",
        "1 if y else 2",
        "-" * 9000 + "1",
        "9" * 400,
    ],
    ids=lambda formula: formula[:20],
)
def test_a_formula_is_never_run(formula, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(
        ValueError, match="too large" if len(formula) > 99 else "has more than numbers"
    ):
        FitMetrics.from_petab(*tables(formula=formula))
    assert not list(tmp_path.iterdir())


def test_an_sd_column_stands_in_for_a_formula_that_needs_a_species(petab):
    with pytest.raises(ValueError, match=r"needs 'STAT5'.* species .* SD column"):
        petab(formula="0.1 * STAT5")
    assert sds(petab(measured(SD=[2, 4]), formula="0.1 * STAT5")) == [2, 4]
    assert sds(petab(None, simulated([6, 2], time=[1, 0], SD=[4, 2]), "STAT5")) == [2, 4]
    assert sds(petab(measured(SD=[2, 4]))) == [0.5, 0.5]
    assert sds(petab(measured(error=[2, None]), sd="error")) == [2, 0.5]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"simulations": simulated([2])}, "row 2 .* no simulation: observable 'y' .* time 1"),
        ({"simulations": simulated(time=[0, 1.00001])}, "no simulation"),
        (
            {"measurements": measured(time=[1e-9, 2e-9]), "simulations": simulated(time=[0, 1e-9])},
            "row 2 .* no simulation",
        ),
        ({"simulations": simulated([2, 6, 7], time=[0, 1, 1])}, "simulations that differ"),
        ({"simulations": measured()}, "simulation table, 'simulation' is not a column"),
        ({"measurements": measured(time=[0, None])}, "row 2 .* no time"),
        ({"measurements": measured([3, "high"])}, "no number: 'high'"),
        ({"observableId": ["z"]}, "observable table lacks: 'y'"),
        ({"formula": "noiseParameter1_y"}, "needs noiseParameter1_y"),
        ({"formula": "unset"}, "no nominalValue"),
        *(({"formula": x}, "not a positive, finite number") for x in ("9**9**9", "0", "-sigma")),
        ({"noiseDistribution": "cauchy"}, "other than normal or .*: 'cauchy'"),
        ({"measurements": measured([0, 1]), "observableTransformation": "log"}, "no logarithm"),
    ],
)
def test_refusals(petab, options, message):
    with pytest.raises(ValueError, match=message):
        petab(**options)


def test_a_failed_simulation_shows(petab):
    for values, scale in (([np.nan, 6], "lin"), ([-1, 6], "log")):
        metrics = petab(None, simulated(values), observableTransformation=scale)
        assert math.isnan(metrics.likelihood()["llh"])
        assert "1 point failed" in metrics.report()


def test_frames_may_have_their_names_in_the_index():
    *pair, observables, parameters = tables()
    indexed = observables.set_index("observableId"), parameters.set_index("parameterId")
    assert FitMetrics.from_petab(*pair, *indexed).likelihood()["chi2"] == 8


def test_a_file_is_read_as_petab_defines_it(tmp_path):
    text = "parameterId\tnominalValue\testimate\na\t1.250\t1\nb\t1.250\t0\nsd\t2.500\t1\n"
    (path := tmp_path / "parameters.tsv").write_text(text)
    metrics = FitMetrics.from_petab(*tables(formula="sd")[:3], path)
    assert (metrics.n_parameters, sds(metrics)) == (2, [2.5, 2.5])


def test_a_measurement_never_gets_the_simulation_of_other_overrides(petab):
    gels = measured(time=0, observableParameters=["gel1", "gel2"])
    with pytest.raises(ValueError, match=r"row 2 .* no simulation.* 'gel2'"):
        petab(gels, simulated([2], observableParameters="gel1"))
    assert ipred(petab(gels, simulated([2]))) == [2, 2]


def test_nominal_values_are_needed_only_by_a_formula():
    *others, parameters = tables(formula=1)
    metrics = FitMetrics.from_petab(*others, parameters.drop(columns="nominalValue"))
    assert metrics.likelihood()["chi2"] == 2


def test_the_report_gives_the_noise_and_each_conditions_likelihood(petab):
    where = {"simulationConditionId": ["low", "high"]}
    text = petab(measured(**where), simulated(**where), noiseDistribution="laplace").report()
    assert "The noise of 2 points is Laplace, on the lin scale" in text
    assert "condition n chi2 llh high 1 4 -2 low 1 4 -2" in " ".join(text.split())
