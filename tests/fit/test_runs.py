"""A whole run: its estimates, its data set, and the command that takes them."""

import gzip
from pathlib import Path

import pytest

from n4m.fit import FitMetrics, compare_fits
from n4m.fit._command import main

TABLE = """TABLE NO.  1
 ROW DV IPRED PRED
 2.0E+00 0.0E+00 0.0E+00 0.0E+00
 3.0E+00 4.0E+00 5.0E+00 6.0E+00
 4.0E+00 3.0E+00 3.0E+00 4.0E+00
 6.0E+00 2.0E+00 4.0E+00 1.0E+00
"""
DATA = """ROW,ID,TIME,EVID,DV,SEX,SD
C,.,.,.,.,.,.
6,8,1,0,2,m,0
2,7,0,1,.,f,1
3,7,1,0,4,f,1
4,7,2,0,3,f,1
5,8,0,1,.,m,0
"""
NAMES = "THETA1 THETA2 SIGMA(1,1) OMEGA(1,1) OMEGA(2,1) OMEGA(2,2)"


def step(ofv=-10.5, method="First Order", objective="OBJ", fixed="0 1 0 0 1 0", last="0.09"):
    goal = "OBJECTIVE" if objective == "OBJ" else "LIKELIHOOD"
    return f"""TABLE NO.     1: {method}: Goal Function=FINAL VALUE OF {goal} FUNCTION: Problem=1
 ITERATION {NAMES} {objective}
  0 1.0E+00 0.75 0.1 0.1 0 0.1 99.0
 -1000000000 2.0E+00 0.75 1.5-100 0.04 0 {last} {ofv}
 -1000000001 1.0E-01 1.0E+10 0 0.03 1.0E+10 0.009 0
 -1000000006 {fixed} 0
"""


@pytest.fixture(autouse=True)
def _run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"sdtab": TABLE, "data.csv": DATA, "run1.ext": step()}.items():
        Path(name).write_text(text)


def with_run(text, **options):
    Path("other.ext").write_text(text)
    return FitMetrics.from_file("sdtab", run="other.ext", **options)


def words(text):
    return " ".join(text.split())


def test_the_last_step_gives_k_the_ofv_and_the_estimates():
    fit = with_run(step(-900, "SAEM", "SAEMOBJ") + step())
    assert compare_fits({"a": fit})[["k", "OFV"]].values.tolist() == [[4, -10.5]]
    assert fit.parameter_set.values["SIGMA(1,1)"] == 1.5e-100
    text = words(fit.report())
    assert "THETA1 2 0.1 5.0 yes THETA2 0.75 no SIGMA(1,1) 1.5e-100 yes" in text
    assert "above 50% for 'OMEGA(1,1)'." in text
    assert "OMEGA(2,1)" not in text


def test_what_the_caller_gives_wins():
    fit = with_run(step(), k=7, ofv=3)
    assert compare_fits({"a": fit})["AIC"][0] == 17
    assert "though the run fitted 4" in fit.report()


@pytest.mark.parametrize("objective", ["SAEMOBJ", "MCMCOBJ"])
def test_an_ofv_that_is_no_likelihood_does_not_rank(objective):
    fit = with_run(step() + step(objective=objective))
    assert "AIC" not in fit.report()
    with pytest.raises(ValueError, match=f"{objective} of other.ext is no likelihood.*EONLY=1"):
        compare_fits({"a": fit})


def test_a_block_that_is_the_same_as_another_counts_once():
    assert with_run(step(last="0.04")).n_parameters == 3
    unmoved = step(last="0.1").replace("0.04", "0.1")
    assert with_run(unmoved).n_parameters == 4


def test_an_old_file_does_not_say_what_is_fixed():
    fit = with_run(step().partition(" -1000000006")[0])
    assert fit.n_parameters is None
    assert "does not say which parameters are fixed" in fit.report()


def test_methods_that_differ_are_pointed_out(caplog):
    compare_fits({x: with_run(step(method=x)) for x in ("Laplacian", "Laplacian (Evaluation)")})
    assert "comparable" not in caplog.text
    compare_fits({x: with_run(step(method=x)) for x in ("Laplacian", "First Order")})
    assert "come from First Order and from Laplacian" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE, "is no .ext file"),
        (step() + step().partition(" -1000000000")[0], "did not finish"),
        (step()[:-9], "line 6 .* cut short"),
        (step("NaN"), "the run failed"),
    ],
)
def test_a_run_that_cannot_be_used(text, message):
    with pytest.raises(ValueError, match=message):
        with_run(text)


def joined(**options):
    return FitMetrics.from_file("sdtab", **{"join": "data.csv", "on": "ROW"} | options)


def test_a_join_gives_subjects_times_doses_and_covariates():
    points = joined().datapoints_df()[["mapping", "x", "DV", "IWRES"]]
    assert points.values.tolist() == [[7, 1, 4, -1], [7, 2, 3, 0], [8, 1, 2, -2]]
    assert joined().scores_df("SEX", metrics="mae")["mae"].tolist() == [0.5, 2]
    chosen = joined(where=["SEX==f", "IPRED>4"])
    assert chosen.datapoints_df()["DV"].tolist() == [4]
    assert "Left out 1 row without an observation (EVID" in joined().report()


def test_a_join_takes_the_options_of_the_reader():
    Path("data.csv").write_text(
        DATA.replace("6,8", "9,8").replace("3,7", "003,7") + "5,8,0,1,.,m,0"
    )
    fit = joined(unmatched="drop")
    assert fit.datapoints_df()["DV"].tolist() == [4, 3]
    assert "Left out 1 row of the table without a partner" in fit.report()
    Path("sdtab").write_text("ROW,DV,IPRED\n3,4,5\n4,BLQ,3\n")
    assert joined(where="`DV`!=BLQ").datapoints_df()["DV"].tolist() == [4]


def test_a_data_set_may_hide_its_header_from_nonmem():
    Path("data.csv").write_text("#" + DATA)
    assert joined().mappings_df()["mapping"].tolist() == [7, 8]
    Path("data.csv").write_text("#ID,ROW\n7,2\n7,3\n7,4\n8,6\n")
    assert joined().mappings_df()["mapping"].tolist() == [7, 8]


def test_the_tables_own_measurement_and_predictions_win_under_any_name():
    Path("sdtab").write_text("id,time,LNY,popPred,indivPred_mode\n7,1,2,3,4\n")
    Path("data.csv").write_text("ID,DV,PRED,IPRED\n7,20,30,40\n")
    assert joined(on="ID").datapoints_df()[["DV", "PRED", "IPRED"]].values.tolist() == [[2, 3, 4]]


def test_another_table_of_the_run_needs_no_key():
    Path("cotab").write_text("TABLE NO.  1\n ROW ID\n 2 7\n 3 7\n 4 7\n 6 8\n")
    assert joined(join="cotab", on=None).mappings_df()["n"].tolist() == [3, 1]
    Path("cotab").write_text("TABLE NO.  1\n ROW ID\n 2 7\n 3 7\n 6 8\n 4 7\n")
    with pytest.raises(ValueError, match=r"row 3 of the table has ROW 4.* has 6"):
        joined(join="cotab", on=None)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (DATA, {"on": None}, "as in on='ROW'; they share 'ROW', 'DV'"),
        (DATA, {"on": "TIME"}, "no column is named 'TIME'; the columns are 'ROW', 'DV'"),
        (DATA, {"where": "AGE>3"}, "no column is named 'AGE'"),
        (DATA, {"where": "SEX==x"}, "no rows;.* 6 rows for failing"),
        (DATA, {"join": None}, "no file to join"),
        (DATA.replace("5,8", "4,8"), {}, "repeats 1 key: '4'"),
        (DATA.replace("6,8", "9,8"), {}, "lacks 1 key of the table: '6'.*unmatched='drop'"),
    ],
)
def test_a_join_that_cannot_be_made(data, options, message):
    Path("data.csv").write_text(data)
    with pytest.raises(ValueError, match=message):
        joined(**options)


def test_a_key_that_leads_to_another_subject_or_was_rounded_is_refused():
    Path("sdtab").write_text("ROW ID DV IPRED\n3 7 4 5\n6 7 2 4\n")
    with pytest.raises(ValueError, match=r"has ID 7, but its row in data\.csv has 8"):
        joined()
    Path("data.csv").write_text("ROW,ID\n3,007\n6,007\n")
    assert joined().mappings_df()["n"].tolist() == [2]
    Path("sdtab").write_text("ROW DV IPRED\n1.0000E+05 4 5\n1.0000E+05 2 4\n")
    Path("data.csv").write_text("ROW,TIME\n100000,1\n100001,2\n")
    with pytest.raises(ValueError, match="rounded to five digits"):
        joined()


def test_a_table_without_id_says_so():
    fit = FitMetrics.from_file("sdtab", k=1)
    assert "has no ID" in fit.report()
    assert "curve" not in fit.report()
    with pytest.raises(ValueError, match=r"no ID .* join"):
        fit.scores_df(confidence_level=0.95)


def test_a_nonmem_table_never_ranks_on_its_residuals():
    Path("sdtab").write_bytes(gzip.compress(b"TABLE NO.  1\n DV IPRED\n 1 2\n 3 5\n"))
    with pytest.raises(ValueError, match="mixed-effects"):
        compare_fits({"a": FitMetrics.from_file("sdtab", k=1)})


@pytest.mark.parametrize(
    "files", ["sdtab run1.ext sdtab run2.ext", "sdtab --run run1.ext sdtab --run run2.ext"]
)
def test_the_command_compares_runs(files, capsys):
    Path("run2.ext").write_text(step(-20.5, fixed="0 0 0 0 1 0"))
    assert main([*files.split(), "--join", "data.csv", "--on", "ROW", "--base", "run1"]) == 0
    text = words(capsys.readouterr().out)
    assert text.startswith("Fit metrics of 'run2'")
    assert "10.000 1 0.00157 run1 4 -10.500 10.000 -2.500 8.000" in text
    assert "3 points of 2 subjects" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run1.lst", "$TABLE wrote (sdtab), and the run's .ext file as --run"),
        (".", "is a folder. For NONMEM"),
        ("run1.ext", "holds only estimates"),
        ("sdtab sdtab run1.ext", "one .ext file for each table: 2, not 1"),
        ("sdtab sdtab -k 1 -k 2", "a --name of its own"),
        ("sdtab sdtab -k 1 -k 2 --name a --name b", "mixed-effects"),
        ("sdtab run1.ext --html run1.ext", "is also an input"),
    ],
)
def test_the_command_says_what_it_needs(arguments, message, capsys):
    Path("run1.lst").write_text("Mon 1 Jan\n$PROBLEM one\n$TABLE ID DV\n  NOPRINT FILE=sdtab\n")
    assert main(arguments.split()) == 1
    assert message in capsys.readouterr().err
