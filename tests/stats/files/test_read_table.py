"""`read_table`, and what `score_file` adds to the command."""

import numpy as np
import pandas as pd
import pytest

from n4m.stats import N4mError, read_table, score_file, score_frame


def test_columns_are_numbers_only_if_all_their_cells_are(write, caplog):
    text = "Run 1\nid;n;y;time;noise;none;y\n007;1;1,5;inf;a;;1,5\n12;2;NA;0;0,5;;NA\n"
    frame = read_table(write("f", text))
    expected = {
        "id": ["007", "12"],
        "n": [1, 2],
        "y": [1.5, np.nan],
        "time": [np.inf, 0],
        "noise": ["a", "0,5"],
        "none": [np.nan] * 2,
    }
    pd.testing.assert_frame_equal(frame, pd.DataFrame(expected))
    note = "left out 1 line as a title or note (line 1: 'Run 1')"
    assert frame.attrs["notes"] == caplog.messages == [note]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a,B,c\n1,2,x\n", {"columns": ["c", "b"]}, {"c": ["x"], "b": [2]}),
        ("1,2\n3,4\n", {"header": False}, {"1": [1, 3], "2": [2, 4]}),
        ("1,2\n3,4\n", {"header": False, "columns": [2]}, {"2": [2, 4]}),
        ("y\n1.5\n2\n", {}, {"y": [1.5, 2]}),
        ("y,p\n1,<LOQ\n2,3\n", {"missing": "<LOQ"}, {"y": [1, 2], "p": [np.nan, 3]}),
        ("y\tp\n1.020\t987\n", {"decimal": ","}, {"y": [1020.0], "p": [987]}),
        ("v;y\n1.1;2,5\n", {"decimal": ","}, {"v": ["1.1"], "y": [2.5]}),
        ("id\tf\na\tx / y\nb\t2 * x\n", {}, {"id": ["a", "b"], "f": ["x / y", "2 * x"]}),
        (",y,p,\n0,1.5,2,\n", {}, {"Column 1": [0], "y": [1.5], "p": [2]}),
        ('{"y": 1}\n{"y": 2.5, "g": "a"}', {}, {"y": [1, 2.5], "g": [None, "a"]}),
    ],
)
def test_options_and_shapes(write, text, options, expected):
    pd.testing.assert_frame_equal(read_table(write("f", text), **options), pd.DataFrame(expected))


def test_a_title_that_is_taken_for_the_header_has_a_way_out(write):
    with pytest.raises(N4mError, match="if line 1 is a title, name the header with header=N"):
        read_table(write("f", "Site,Bern,By,Kim\ny,p\n1,2\n3,4\n"))


def test_columns_with_two_marks_have_a_way_out(write):
    with pytest.raises(N4mError, match="as in decimal=','"):
        read_table(write("f", "v;y\n1.1;2,5\n"))


def test_stored_types_stay(write):
    frame = pd.DataFrame({"id": ["1", "NA"], "n": [2**60 + 1, 0], "y": np.float32([0.1, 2])})
    pd.testing.assert_frame_equal(read_table(write("f", frame.to_parquet())), frame)


def test_dose_rows_stay_with_a_note(write):
    frame = read_table(write("f", "AMT DV\n25 0\n0 17\n"))
    assert frame["DV"].tolist() == [0, 17]
    assert "dose rows" in frame.attrs["notes"][0]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("y\tp\n1.020\t987\n", "decimal='.' or decimal=','"),
        ("1,2\n3,4\n", "header=False"),
        ("y,p\n1,<LOQ\n", "missing='<LOQ' and nan_policy='omit'"),
    ],
)
def test_advice_is_in_python_s_words(write, text, advice):
    with pytest.raises(N4mError, match=advice):
        score_file(write("f", text), "y", "p")


def test_score_file_takes_the_arguments_of_score_frame(write):
    frame = pd.DataFrame(np.random.default_rng(0).random((9, 5)), columns=list("abcdw"))
    frame["g"] = list("xyz") * 3
    roles = ["a", "b"], ["c", "d"]
    options = {"by": "g", "weights": "w", "reference": 0.5, "metrics": "q2,mae"}
    scores = score_file(write("f", frame.to_csv()), *roles, **options)
    assert scores.to_dict("records") == score_frame(frame, *roles, **options).to_dict("records")


@pytest.mark.parametrize("columns", [range(3), range(1100, 1120, 2), np.linspace(4000, 3000, 9)])
def test_columns_may_be_named_by_numbers(write, columns):
    spectra = pd.DataFrame(np.random.default_rng(0).random((4, len(columns))), columns=columns)
    table = read_table(write("spectra.csv", spectra.to_csv()))
    assert list(table.columns[1:]) == list(map(str, columns))
    assert np.array_equal(table.iloc[:, 1:], spectra)


def test_a_row_is_no_total_because_two_of_many_columns_add_up(write):
    text = "ID,TIME,DVID,CMT,EVID,DV,IPRED\n1,0,.,1,1,.,0\n1,1,cp,2,0,2,3\n1,1,pca,3,0,20,30\n"
    assert len(read_table(write("doses.csv", text))) == 3
