"""The report as text and as a page, and the command that writes it."""

import math
import re
from html.parser import HTMLParser

import pytest

from n4m.fit import FitMetrics, FitSettings
from n4m.fit._command import main
from n4m.fit._report import page


def report(table, **options):
    return FitMetrics.from_frame(table, k=1, **options).report()


def test_a_fold_share_has_its_denominator():
    assert "1 of 1; 3 have no ratio" in report({"DV": [1, 2, 3, 4], "IPRED": [1.1, 0, 0, -1e-12]})


def test_observables_are_never_pooled():
    text = report({"DVID": [1, 1, 2, 2], "DV": [1, 2, 11, 12], "IPRED": [2, 1, 12, 11]})
    assert "R2 from -3 (DVID 1) to -3" in text
    assert "0.96" not in text


PLAIN = {"ID": [1, 1, 2, 2], "DV": [1, 2, 11, 12], "IPRED": [2, 1, 12, 14]}


def test_there_is_one_aic_and_nothing_that_does_not_apply():
    text = report(PLAIN, ofv=938.5)
    assert text.splitlines()[2] == "Verdict"
    assert re.findall(r"AIC \S*", text) == ["AIC 940.500"]
    assert not re.search("RMSE_w|training|ikelihood|validation", text)
    text = report(PLAIN | {"SD": [1, 2, 3, 4], "kind": ["training"] * 2 + ["outlier"] * 2})
    assert all(word in text for word in ("RMSE_w", "training", "log-likelihood"))
    assert text.count("AIC") == 1
    assert "AIC" not in report(PLAIN | {"PRED": [5] * 4})


def test_the_worst_curves_come_first_and_failed_ones_before_them():
    table = {"ID": range(70), "DV": [100] * 70, "IPRED": [math.nan, *range(101, 170)]}
    rows = report(table).partition("Worst curves")[2].splitlines()[3:]
    assert [int(row.split()[0]) for row in rows] == [0, *range(69, 58, -1)]


def test_strata_are_the_values_of_a_column_or_its_quartiles():
    table = {"WT": range(12), "SEX": [0.0, 1.0] * 6, "DV": [1] * 12, "IPRED": [2, 4] * 6}
    metrics = FitMetrics.from_frame(table, k=1)
    assert re.findall(r"(\d) +IPRED 6 +(\d)", metrics.report(by="SEX")) == [("0", "1"), ("1", "3")]
    assert re.findall(r"\d: (\d+) to", metrics.report(by="WT")) == ["0", "3", "6", "9"]


def test_a_comparison_has_the_ofv_and_the_test():
    small, large = (FitMetrics.from_frame(PLAIN, k=k, ofv=ofv) for k, ofv in ((3, 104), (5, 96)))
    text = " ".join(small.report(compare={"2 cmt": large}, base="fit").split())
    assert "'2 cmt' ranks first: its AIC is 4.00 below that of 'fit'" in text
    assert "2 cmt 5 96.000 0.000 106.000 0.000 0.881 102.931 8.000 2 0.0183" in text
    with pytest.raises(ValueError, match="another fit called 'fit'"):
        small.report(compare={"fit": large})


def test_the_page_leads_with_the_verdict_and_takes_the_options_of_the_plots(tmp_path, monkeypatch):
    drawn = {}

    def figure(title, _, axes):
        drawn[title] = axes
        return f"<h2>{title}</h2>"

    monkeypatch.setattr(page, "_figure", figure)
    more = {"TAD": [1, 2, 1, 2], "SEX": list("ffmm"), "CWRES": [1, -1, 2, 0], "PRED": [5, 6, 5, 6]}
    metrics = FitMetrics.from_frame(PLAIN | more, k=1, ofv=1)
    metrics.to_html(path := tmp_path / "a.html", log=True, x="TAD", by="SEX")
    titles = re.findall("<h2>(.*?)<", path.read_text("utf-8"))
    assert titles[:4] == ["Verdict", "Goodness of fit", "CWRES by SEX", "Scores"]
    dv, _, residuals, _ = drawn["Goodness of fit"][1]
    assert (dv.get_title("left"), dv.get_yscale()) == ("SEX m", "log")
    assert (residuals.get_xlabel(), residuals.get_ylabel()) == ("TAD", "CWRES")
    assert [ax.get_title("left") for ax in drawn["Data and predictions"].flat] == ["ID 2", "ID 1"]


def test_it_gives_settings_parameters_failures_and_the_basis():
    table = {"ID": [1, 2], "DV": [1, 2], "IPRED": [1, math.nan]}
    text = report(
        table, ofv=12345.678, parameters={"CL": 0.125}, settings=FitSettings("NORMALIZED")
    )
    assert re.search(r"CL +0\.125", text)
    assert "residual: NORMALIZED" in text
    assert "1 point failed: IPRED is not finite, first in mapping '2'" in text
    assert "AIC 12347.678 and BIC 12346.371, based on the objective function value" in text


def test_a_curve_may_lack_its_label(tmp_path):
    FitMetrics.from_frame(PLAIN | {"ID": [1, 1, None, None]}, k=1).to_html(tmp_path / "a.html")
    assert "2 of 2 curves, worst first" in (tmp_path / "a.html").read_text("utf-8")


def test_labels_stay_text(tmp_path):
    label = '<script>"$\\bad$&\x1b'
    table = {label: [label, "b"], "DVID": [label, "b"], "DV": [1, 2], label + "2": [2, 1]}
    metrics = FitMetrics.from_frame(
        table, k=1, sid=label, mapping=label, ipred=label + "2", parameters={label: 1}
    )
    assert "\x1b" not in metrics.report()
    metrics.to_html(path := tmp_path / "report.html")
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(path.read_text("utf-8"))
    assert "script" not in dict(tags)
    assert [x["src"][:15] for _, x in tags if x.keys() & {"src", "href"}] == ["data:image/png;"] * 2
    assert "&lt;script&gt;" in path.read_text("utf-8")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run.csv").write_text("TYPE,CONC,IPRED,IWRES\n0,1,2,5\n0,4,3,5\n1,9,0,5\n")
    (tmp_path / "report.html").write_text("earlier")
    return tmp_path


def test_the_command_reports_on_a_table(folder, capsys, monkeypatch):
    monkeypatch.setattr(page, "_figure", lambda *_: "")
    options = ["-k", "2", "--dv", "CONC", "--ignore", "iwres", "--where", "TYPE==0", "--ofv", "-7"]
    assert main(["run.csv", *options, "--html", "report.html"]) == 0
    same = FitMetrics.from_file(
        "run.csv", k=2, dv="CONC", iwres=None, where="TYPE==0", ofv=-7, sid="run.csv"
    )
    assert capsys.readouterr().out.splitlines()[:12] == same.report().splitlines()[:12]
    assert "AIC -3.000" in (folder / "report.html").read_text("utf-8")


def test_the_command_reports_on_petab_tables(folder, capsys):
    keys = "observableId\tsimulationConditionId\ttime\t"
    files = {
        "m.tsv": keys + "measurement\ny\tc\t0\t3\n",
        "s.tsv": keys + "simulation\ny\tc\t0\t2\n",
        "o.tsv": "observableId\tnoiseFormula\ny\tsigma\n",
        "p.tsv": "parameterId\tnominalValue\testimate\nsigma\t0.5\t1\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    assert main(list(files)) == 0
    assert "chi2 4.000" in capsys.readouterr().out
    assert main([*files, "-k", "3"]) == 1
    assert "-k does not apply to PEtab" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run.csv -k 1 --html report.html", "'DV' is not a column"),
        ("run.csv -k 1 --dv CONC --html report.html", "cannot draw"),
        ("run.csv --dv CONC --log", "need --html"),
        ("run.csv --dv CONC --base a", "there is only one"),
        ("a.yaml", "with its simulation table"),
        ("run.csv -k 1 --dv CONC --html ./run.csv", "is also an input"),
        ("run.csv run.csv -k 1", "one -k for each table: 2, not 1"),
        ("absent.csv -k 1", "absent.csv"),
    ],
)
def test_a_failed_run_says_why_and_destroys_nothing(
    folder, capsys, monkeypatch, arguments, message
):
    def fail(*_):
        raise ValueError("cannot draw")

    monkeypatch.setattr(page, "_goodness_of_fit", fail)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(arguments.split()) == 1
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
