"""Whole PEtab problems: the YAML file, version 2, and what a noise formula may refer to."""

from pathlib import Path

import pytest
from scipy import stats

from n4m.fit import FitMetrics
from n4m.fit._command import main

V2 = """format_version: 2.0.0
measurement_files: [m.tsv]
observable_files: [o.tsv]
parameter_files: [p.tsv, fixed.tsv]
condition_files: [c.tsv]
experiment_files: [e.tsv]
model_files: {one: {language: sbml, location: model.xml}}
"""
V1 = """format_version: 1
parameter_file: p.tsv
problems:
- {measurement_files: [m.tsv], observable_files: [o.tsv], condition_files: [c.tsv],
   sbml_files: [model.xml]}
"""
MODEL = """<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core"><model>
<listOfSpecies><species id="A"/></listOfSpecies>
<listOfRules><rateRule variable="drift"/></listOfRules></model></sbml>"""
ROWS = "observableId|experimentId|time|noiseParameters|{}\ny|e|0|3;cv|{}\ny|e|5|4;1|{}\n"
OF_V1 = {
    "problem.yaml": V1,
    "m.tsv": "observableId|simulationConditionId|time|measurement\ny|a|0|3\ny|b|0|5\n",
    "s.tsv": "observableId|simulationConditionId|time|simulation\ny|a|0|2\ny|b|0|6\n",
    "c.tsv": "conditionId|sigma|A|scale|drift|unset\na|0.1|1|2|1|1\nb|cv|1|4|1|\n",
}


@pytest.fixture
def problem(tmp_path):
    def made(noise="1", observable="scale * A", distribution="", changed=()):
        files = {
            "problem.yaml": V2,
            "m.tsv": ROWS.format("measurement", 3, 5),
            "s.tsv": ROWS.format("simulation", 2, 6),
            "o.tsv": "observableId|observableFormula|noiseFormula|noiseDistribution|"
            f"noisePlaceholders\ny|{observable}|{noise}|{distribution}|first;second\n",
            "p.tsv": "parameterId|nominalValue|estimate\ncv|0.5|true\n",
            "fixed.tsv": "parameterId|nominalValue|estimate\ngel|7|false\n",
            "c.tsv": "conditionId|targetId|targetValue\nlow|sigma|cv / 2\nup|sigma|sigma + time\n",
            "e.tsv": "experimentId|time|conditionId\ne|5|up\ne|-inf|low\ne|0|\n",
        } | dict(changed)
        for name, text in files.items():
            (tmp_path / name).write_text(text.replace("|", "\t"))
        return FitMetrics.from_petab(tmp_path / "problem.yaml", tmp_path / "s.tsv")

    return made


def sds(metrics):
    points = metrics.datapoints_df()
    return pytest.approx((points["IRES"] / points["IWRES"]).tolist(), rel=1e-14)


def test_version_2_declares_its_placeholders(problem):
    metrics = problem("first * second + gel")
    assert (metrics.n_parameters, sds(metrics)) == (1, [8.5, 11])


def test_the_distributions_of_version_2(problem):
    for name, logpdf in {
        "log-normal": stats.lognorm(0.5, scale=[2, 6]).logpdf,
        "log-laplace": stats.loglaplace(2, scale=[2, 6]).logpdf,
    }.items():
        llh = problem("cv", distribution=name).likelihood()["llh"]
        assert llh == pytest.approx(logpdf([3, 5]).sum(), rel=1e-14)


def test_rows_without_an_experiment_and_rows_of_several_models(problem):
    rows = "modelId|observableId|experimentId|time|{}\n{}|y||0|{}\n{}|y||0|{}\n"
    files = {
        "m.tsv": rows.format("measurement", "a", 3, "b", 5),
        "s.tsv": rows.format("simulation", "b", 6, "a", 2),
    }
    assert problem(changed=files).mappings_df()["RMSE"].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("observable", "noise", "expected"),
    [
        ("A", "cv * A", [1, 3]),
        ("scale * A", "cv * scale * A", [1, 3]),
        ("scale * A / B", "A * cv / B * scale + 1", [2, 4]),
        ("scale * A + offset", "sqrt((1 + offset + A * scale)^2)", [3, 7]),
        ("log(A / 2.0)", "cv * log(A/2)", [1, 3]),
    ],
)
def test_the_observables_formula_stands_for_the_simulation(problem, observable, noise, expected):
    assert sds(problem(noise, observable)) == expected


@pytest.mark.parametrize(
    ("observable", "noise"), [("A - B", "B - A"), ("A / B", "A * B"), ("A * A", "cv * A")]
)
def test_a_formula_that_is_only_like_it_does_not(problem, observable, noise):
    with pytest.raises(ValueError, match="species"):
        problem(noise, observable)


def test_conditions_give_parameters_period_by_period(problem):
    assert sds(problem("sigma")) == [0.25, 5.25]
    assert sds(problem("sigma", changed=OF_V1)) == [0.1, 0.5]
    with pytest.raises(ValueError, match="no condition sets for row 2"):
        problem("unset", changed=OF_V1)


def test_an_initial_value_is_never_taken_for_a_parameter(problem):
    with pytest.raises(ValueError, match="'A', which may be a species"):
        problem("cv * A", changed=OF_V1)
    with_model = OF_V1 | {"model.xml": MODEL}
    assert sds(problem("scale", changed=with_model)) == [2, 4]
    for name in ("A", "drift"):
        with pytest.raises(ValueError, match="changes over time"):
            problem(name, changed=with_model)


def test_priors_are_said_to_be_left_out(problem):
    assert "priors" not in problem().report()
    table = "parameterId|nominalValue|estimate|priorDistribution\ncv|0.5|true|normal\n"
    assert "has priors" in problem(changed={"p.tsv": table}).report()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: [", "not valid YAML"),
        ("- 1", "no PEtab problem"),
        ("format_version: 3", "versions 1 and 2"),
        ("format_version: 2.0.0", "lists no measurement_files"),
        (V2.replace("m.tsv", "'file://m.tsv'"), "no local file"),
        (V2 + "extensions: {nets: {required: true}}", "requires the extension 'nets'"),
    ],
)
def test_a_problem_that_cannot_be_read(problem, text, message):
    with pytest.raises(ValueError, match=message):
        problem(changed={"problem.yaml": text})


def test_the_command_takes_a_problem_or_several(problem, tmp_path, monkeypatch, capsys):
    problem("cv", changed={"worse.tsv": ROWS.format("simulation", 0, 6)})
    monkeypatch.chdir(Path(tmp_path))
    assert main(["problem.yaml", "s.tsv"]) == 0
    assert "chi2 8.000" in capsys.readouterr().out
    assert main(["problem.yaml", "worse.tsv", "problem.yaml", "s.tsv"]) == 0
    assert "'s.tsv' ranks first: its AIC is 32.00 below" in capsys.readouterr().out


def test_a_first_formula_that_looks_like_a_unit_and_na_for_an_empty_cell(problem):
    table = "observableId|noiseFormula|noiseDistribution\ny|gel/cv|NA\nz|1|laplace\n"
    assert sds(problem(changed={"o.tsv": table})) == [14, 14]
