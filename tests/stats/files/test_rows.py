"""Which rows and columns are scored: conditions, codes, several files and joins."""

import pytest

from n4m._shared.files.options import Reading
from n4m._shared.shell import replacing
from n4m.stats import N4mError, score_file
from n4m.stats._files.pieces import Request

TYPED = "t,id,y,p\n1.0E+00,007,0,1\n2,7,0,2\n.,Na,0,4\n1,x y,<LOQ,8\n"


@pytest.mark.parametrize(
    ("conditions", "total"),
    [
        (["T == 1"], 1),
        (["t!=1"], 6),
        (["t>=1", "t<2.5"], 3),
        (["t=NA"], 4),
        (["id==007"], 1),
        (["id==Na"], 4),
    ],
)
def test_where(run, conditions, total):
    options = [f"--where={condition}" for condition in [*conditions, "y!='<LOQ'"]]
    (row,) = run(TYPED, *options)
    assert row["mae"] * row["n"] == total


@pytest.mark.parametrize(
    "condition", ["t", "t==1 or t==2", "t==__import__('os').getpid()", "t>one", "t=>1"]
)
def test_where_takes_only_simple_comparisons(run, condition):
    assert "--where" in run(TYPED, "--where", condition, fails=True)


def test_a_no_break_space_does_not_split_a_group(run):
    text = "g,y,p\nsite 1,0,1\nsite\u00a01,0,3\n"
    assert [(row["g"], row["mae"]) for row in run(text, "--by", "g")] == [("site 1", 2)]
    assert run(text, "--where", "g==site 1")[0]["n"] == 2


def test_missing_value_codes(run):
    text = "g,y,p\na,1,2\n?,<LOQ,3\na,-999.0,1\n"
    assert "--missing '<LOQ' and --omit-missing" in run(text, fails=True)
    codes = ["--missing=<LOQ", "--missing", -999, "--missing=?"]
    rows = run(text, *codes, "--omit-missing", "--by=g")
    assert [(row["g"], row["n"], row["n_omitted"]) for row in rows] == [("a", 1, 1), (None, 0, 1)]


def test_a_doubtful_total_can_be_left_out_by_a_condition(run):
    assert run("id,y,p\nA,1,2\nB,2,4\nTotal,9,9\n", "--where=id!=Total")[0]["mae"] == 1.5


def test_dose_rows_are_counted_and_can_be_kept(run):
    text = "TABLE NO. 1\ny,p,mdv,CENS\n1,2,0,0\n0,9,1,0\n5,9,0,1\n"
    assert run(text)[0]["mae"] == 1
    assert "1 row without an observation (MDV not 0 or 100; --all-rows keeps" in run.notes
    assert "1 row as censored" in run.notes
    assert run(text, "--all-rows")[0]["n"] == 3
    assert "tells which rows" in run(text.replace("0,1\n", "0,left\n"), fails=True)


def test_no_header(run):
    columns = ["--true=2", "--pred=3"]
    assert "--no-header" in run("a,5,7\nb,6,7\n", columns=columns, fails=True)
    assert run("a,2,3\nb,5,7\n", "--no-header", columns=columns)[0]["mae"] == 1.5


@pytest.mark.parametrize("options", [["--pred=Y"], ["--pred=y"], ["--by=Y"], ["--by=p"]])
def test_a_column_has_one_role(run, options):
    assert "only one role" in run("Y,p\n1,2\n", *options, fails=True)


def test_several_files_are_pooled_each_with_its_own_layout(write):
    files = [write("a.csv", "y,p\n1.5,2\n"), write("b.csv", "P;Y\n4,5;3\n")]
    assert score_file(files, "y", "p").loc[0, ["n", "mae"]].tolist() == [2, 1]
    for other, cause in [
        (files[0], "a.csv is given twice"),
        (write("c.csv", "y,p\n1,2\n3,\n"), "c.csv: line 3, column 'p' is missing"),
        (write("d.csv", "y,q\n1,2\n"), "d.csv: no column is named 'p'"),
    ]:
        with pytest.raises(N4mError, match=cause):
            score_file([*files, other], "y", "p")


TRUTHS = "id,set,y\nA,test,1\nB,test,2\n007,train,4\n"


def test_a_join_pairs_rows_by_key(run, write):
    other = write("other.csv", "Predictions\np;ID;set\n8;007;train\n1,5;A;test\n2;B;test\n")
    rows = run(TRUTHS, "--join", other, "--on=id", "--by=set")
    assert [(row["set"], row["mae"]) for row in rows] == [("test", 0.25), ("train", 4)]
    other = write("other.csv", "id,p\nB,2\nA,1.5\n")
    assert run(TRUTHS, "--join", other, "--on=id", "--where=y<3", "--where=p<2")[0]["mae"] == 0.5
    assert "with their partners" in run.notes


def test_a_key_may_be_written_with_decimals_unless_those_tell_keys_apart(run, write):
    other = write("other.csv", "id,p\n2.0,3\n0.50,7\n")
    assert run("id y\n5.0000E-01 5\n2 2\n", "--join", other, "--on=id")[0]["mae"] == 1.5
    other = write("other.csv", "id,p\n1.10,3\n1.1,7\n")
    assert run("id,y\n1.1,5\n1.10,2\n", "--join", other, "--on=id")[0]["mae"] == 1.5
    assert run("id,y\n1.10,2\n", "--join", other, "--on=id")[0]["mae"] == 1


def test_a_join_on_two_keys(run, write):
    other = write("other.csv", "id,t,p\n1,12,7\n11,2,3\n")
    assert run("id,t,y\n11,2,2\n1,12,5\n", "--join", other, "--on=id", "--on=t")[0]["mae"] == 1.5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,p\nA,1\nB,2\n7,3\n", "lacks 1 key of .*input: '007'"),
        ("id,p\nA,1\nB,2\n007,3\nB,3\n", "repeats 1 key: 'B'"),
        ("id,p\nB,1\n007,2\nA,\n", "other.csv: line 4, column 'p' is missing"),
        ("id,p,y\nA,1,1\nB,2,2\n007,3,5\n", "both files have a column 'y'"),
        ("id,q\nA,1\n", "no column is named 'p'"),
    ],
)
def test_a_join_that_is_in_doubt_is_refused(write, text, cause):
    with pytest.raises(N4mError, match=cause):
        score_file(write("input", TRUTHS), "y", "p", join=write("other.csv", text), on="id")


def test_a_join_is_many_to_one(run, write):
    text, join = "id,m,p\nA,a,2\nA,b,3\nB,a,5\n", ["--join", write("t", TRUTHS), "--on=id"]
    assert [(x["m"], x["mae"]) for x in run(text, *join, "--by=m")] == [("a", 2), ("b", 2)]
    assert "that no row is joined to" in run.notes
    for line, cause in [("Z,a,1\n", "lacks 1 key"), (",a,1\n", "line 5, column 'id': the key")]:
        message = run(text + line, *join, fails=True)
        assert cause in message
        assert "--unmatched drop" in message
        assert run(text + line, *join, "--unmatched=drop")[0]["n"] == 3
        assert "without a partner" in run.notes
    assert "needs --join" in run("y,p\n1,2\n", "--unmatched=drop", fails=True)


def test_a_column_that_both_files_have_can_be_named_for_one(write):
    first, join = write("a", "id,y,p\nA,1,2\nB,2,4\n"), write("b", "id,y,p\nB,9,7\nA,4,1\n")

    def maes(y, p, **options):
        return score_file(first, y, p, join=join, on="id", **options)["mae"].tolist()

    assert maes("y", "y") == [5]
    assert maes("left:y", ["left:p", "right:p"]) == maes("left:y", ["p", "right:p"]) == [1.5, 2.5]
    assert maes("right:y", "left:p", where="right:p>1") == [5]
    with pytest.raises(N4mError, match="'left:p' for the first file's"):
        maes("left:y", "p")


def test_a_separator_and_a_header_line_can_be_named(run):
    text = "10N:Elm, N:1:2\n12:Oak, S:3:3\n"
    assert run(text, "--no-header", "--separator=:", columns=["--true=3", "--pred=4"])[0]["n"] == 2
    assert run("1,2\n3,4\ny,p\n5,7\n", "--header-line=3")[0]["mae"] == 2
    assert "holds no header" in run("y,p\n1,2\n", "--header-line=9", fails=True)
    assert "one sign" in run("y,p\n1,2\n", "--separator=ab", fails=True)


def test_a_decimal_mark_that_is_only_the_usual_one_is_told(run):
    assert run("y\tp\n1.250\t1.500\n")[0]["mae"] == 0.25
    assert "read as decimals; if the point separates thousands, use --decimal ," in run.notes
    assert (run("y,p\n1.250,1.500\n")[0]["mae"], run.notes) == (0.25, "")


def test_optional_columns_come_as_labels_where_a_file_has_them(write):
    request = Request(
        {"y": "y_true", "t": "time"}, ("y",), (), Reading(), optional=lambda _: ["ID", "absent"]
    )
    (piece,) = request.pieces([write("f", "id,t,y\n007,1,2\n")])
    assert piece.table.to_pydict() == {"y": [2], "t": ["1"], "ID": ["007"]}


def test_a_file_that_is_replaced_keeps_its_mode(write):
    (file := write("old", "")).chmod(0o600)
    with replacing(file) as draft:
        draft.write_text("new")
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("new", 0o600)
