"""Tables and files as NONMEM, Monolix and nlmixr2 write them."""

import math

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from n4m.fit import FitMetrics, FitSettings

TWO = {"DV": [100, 10], "IPRED": [110, 11]}
each_frame = pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.table])


def iwres(table, **options):
    return FitMetrics.from_frame(table, k=1, **options).datapoints_df()["IWRES"].tolist()


def test_a_table_needs_only_dv_and_ipred_unless_a_name_is_given():
    table = {" dv": [1.0, 2.0], "Ipred": [1.0, 4.0], "WEIGHT": [70, None]}
    for kind in (pd.DataFrame, pl.DataFrame):
        metrics = FitMetrics.from_frame(kind(table), k=1)
        assert (metrics.n_parameters, metrics.summary()["MSE"]) == (1, 2)
        assert metrics.datapoints_df()["PRED"].tolist() == [1, 4]
        with pytest.raises(ValueError, match="pred 'PRED' is not a column; the columns are ' dv'"):
            FitMetrics.from_frame(kind(table), k=1, pred="PRED")
    with pytest.raises(ValueError, match="k must be"):
        FitMetrics.from_frame(table, k=1.5)


def test_interleaved_curves_keep_their_own_baselines():
    table = {"mapping": [2, 1, 2, 1], "DV": [10, 20, 13, 25], "IPRED": [1, 2, 3, 4]}
    metrics = FitMetrics.from_frame(table, k=0, settings=FitSettings("ABSOLUTE_TO_BASELINE"))
    assert metrics.datapoints_df()["IRES"].tolist() == [0, 0, 1, 3]
    assert metrics.mappings_df()["mapping"].tolist() == [2, 1]


@each_frame
@pytest.mark.parametrize("truth", ["DV", "CONC"])
@pytest.mark.parametrize(
    "marks",
    [
        {"AMT": [25, None, 0]},
        {"evid": [1, 0, 0], "AMT": [25, 0, 0]},
        {"MDV": [1, None, 0]},
        {"CENS": [-1, 0, 0]},
        {"BQL": [1, 0, 0]},
    ],
)
def test_rows_that_are_no_observations_are_left_out_and_counted(kind, truth, marks, caplog):
    table = {truth: [0, 17, 31], "IPRED": [17, 16, 29], "WT": [1, 2, 3]}
    metrics = FitMetrics.from_frame(kind(table | marks), k=1, dv=truth)
    assert metrics.summary()["MSE"] == 2.5
    assert metrics.scores_df("wt", metrics="mae")[["wt", "mae"]].values.tolist() == [[2, 1], [3, 2]]
    assert "left out 1 of 3 rows" in caplog.text
    assert "Left out 1 row " in metrics.report()


def test_other_columns_may_hold_anything():
    wide = pl.Series([2**100, 1], dtype=pl.Int128)
    table = pl.DataFrame(TWO | {"wide": wide, "list": [[1], []], "struct": [{"a": 1}] * 2})
    assert FitMetrics.from_frame(table, k=1).scores_df("wide")["rmse"].tolist() == [1, 10]


def test_the_censoring_column_can_be_named_or_ignored():
    table = TWO | {"CENS": [1, 0], "BLQ": [0, 1]}
    assert [iwres(table, censored=name) for name in ("blq", None)] == [[-10], [-10, -1]]
    assert iwres(table | {"EVID": [0, 1]}, all_rows=True) == [-10, -1]


def test_an_observation_held_out_of_the_estimation_is_validation_data():
    table = {
        "ID": [1] * 4,
        "MDV": [0, 0, 100, 101],
        "DV": [10, 20, 40, 0],
        "IPRED": [11, 21, 50, 9],
    }
    summary = FitMetrics.from_frame(table, k=1).summary_df()
    assert summary[["kind", "n", "MSE"]].values.tolist() == [
        ["training", 2, 1],
        ["validation", 1, 100],
    ]


def test_iwres_is_the_tables_own_or_else_follows_from_its_sd_and_weight():
    assert iwres(TWO | {"SD": [10, 1], "IWRES": [0.5, 3]}) == [0.5, 3]
    assert iwres(TWO | {"SD": [10, 1], "IWRES": [0.5, 3]}, iwres=None) == [-1, -1]
    assert iwres(TWO | {"SD": [10, None], "weight": [4, 0]}) == [-2, 0]
    assert iwres(TWO | {"SD": [None, None]}) == [-10, -1]
    assert iwres(TWO | {"IWRES": [0.5, 3]}, settings=FitSettings()) == [-10, -1]
    assert iwres(TWO | {"PRED": [90, 9], "IWRES": [0.5, 3]}, ipred="PRED") == [10, 1]
    weighted = {"DV": [1, 2, 3], "IPRED": [1, 2, 13], "w": [1, 1, 0]}
    assert FitMetrics.from_frame(weighted, k=1, weight="w").cost() == 0


@pytest.mark.parametrize(
    ("more", "options", "message"),
    [
        *(
            ({"c": [1, 1]}, {role: "c", "settings": FitSettings()}, f"{role}='c' would be ignored")
            for role in ("sd", "weight", "iwres")
        ),
        ({"c": [1, 1], "IWRES": [1, 1]}, {"weight": "c"}, "has its own IWRES"),
        *(({"SD": [1, sd]}, {}, "SD that is zero, missing") for sd in (0, None, math.inf)),
        ({"weight": [1, math.inf]}, {}, "weight that is negative, NaN or infinite"),
        ({}, {"ipred": "dv"}, "both the measurement and a prediction"),
        ({"KIND": [1, 2]}, {}, "unknown kind: 1 is not.*kind=None"),
        ({}, {"dv": None}, "dv cannot be ignored"),
        ({}, {"dv_scale": "ln"}, "dv_scale must be one of"),
        ({}, {"ofv": math.nan}, "ofv must be a finite number"),
        ({"EVID": [1, 1]}, {}, "no observations: left out 2 rows"),
    ],
)
def test_refusals(more, options, message):
    with pytest.raises(ValueError, match=message):
        FitMetrics.from_frame(TWO | more, k=1, **options)


@pytest.mark.parametrize("analyte", ["DVID", "CMT"])
def test_each_analyte_of_a_subject_is_a_curve_over_time(analyte):
    table = {"ID": [7.0] * 4 + [8.0], "TIME": [1, 1, 5, 5, 1], analyte: [1.0, 2.0, 1.0, 2.0, 1.0]}
    metrics = FitMetrics.from_frame(
        table | {"DV": [1, 11, 2, 12, None], "IPRED": [2, 12, 1, 11, 1]}, k=1
    )
    labels = metrics.mappings_df()[["experiment", "mapping"]].astype(str)
    assert labels.values.tolist() == [[f"{analyte} 1", "7"], [f"{analyte} 2", "7"]]
    assert metrics.datapoints_df()["x"].tolist() == [1, 1, 5, 5]
    assert metrics.scores_df("observable")["r2"].tolist() == [-3, -3]
    assert "Left out 1 row in curves without a measurement" in metrics.report()


@pytest.mark.parametrize(("scale", "log"), [("log", np.log), ("log10", np.log10)])
def test_fold_metrics_compare_the_values_behind_logarithms(scale, log):
    y = np.array([100, 50, 20, 0.1])
    metrics = FitMetrics.from_frame({"DV": log(y), "IPRED": log(3 * y)}, k=1, dv_scale=scale)
    assert metrics.summary()["within_2fold"] == metrics.mappings_df()["within_2fold"][0] == 0
    scores = metrics.scores_df(metrics="rmse,afe,within_fold(3.5)").iloc[0, 1:].tolist()
    assert scores == pytest.approx([4, 4, log(3), 3, 100])


def test_scores_by_kind_and_by_any_columns_for_either_prediction():
    table = {
        "ID": [1, 1, 2, 3],
        "kind": ["outlier"] * 2 + ["training"] * 2,
        "SEX": ["f", "f", None, "m"],
    }
    table |= {"DV": [4] * 4, "IPRED": [5, 12, math.inf, 0], "PRED": [3, 2, 1, 4]}
    metrics = FitMetrics.from_frame(table, k=1)
    scores = metrics.scores_df("SEX")
    assert scores[["kind", "SEX"]].fillna("").sum(axis=1).tolist() == [
        "trainingm",
        "training",
        "outlierf",
    ]
    assert scores.iloc[2, -3:].tolist() == [50, 50, 100]
    np.testing.assert_equal(scores[["n_ratio", "rmse"]][:2].to_numpy(), [[0, 4], [0, math.inf]])
    np.testing.assert_equal(metrics.scores_df(metrics="mae")["mae"].tolist(), [math.inf, 4.5])
    assert metrics.scores_df(["ID", "kind"], "PRED", ["bias"])["bias"].tolist() == [-3, 0, -1.5]
    with pytest.raises(ValueError, match="by 'AGE' is not a column"):
        metrics.scores_df("AGE")
    with pytest.raises(ValueError, match="has no PRED"):
        FitMetrics.from_frame(TWO, k=1).scores_df(prediction="PRED")


FILES = {
    "NONMEM": """TABLE NO.  1
 ID TIME AMT DV IWRES IPRED DV PRED
 1.0E+00 0.0E+00 5.0E+01 0.0E+00 0.0E+00 9.0E+00 0.0E+00 8.0E+00
 1.0E+00 2.0E+00 0.0E+00 4.0E+00 -5.0E-01 5.0E+00 4.0E+00 6.0E+00
 2.0E+00 3.0E+00 0.0E+00 2.0E+00 2.5E-01 1.5E+00 2.0E+00 1.0E+00
""",
    "Monolix": """id,time,y1,popPred,indivPred_SAEM,indivPred_mode,indWRes_SAEM,indWRes_mode
1,2,4,6,9,5,9,-0.5
2,3,2,1,9,1.5,9,0.25""",
    "nlmixr2": """"","ID","TIME","CMT","DV","PRED","IPRED","IWRES","CENS"
"1","1",2,"cp",4,6,5,-0.5,0
"2","1",9,"cp",0.1,0.2,0.3,-1,1
"3","2",3,"cp",2,1,1.5,0.25,0
""",
}


@pytest.mark.parametrize("tool", FILES)
def test_a_file_needs_no_keyword_but_k(tool, tmp_path):
    (path := tmp_path / "table.txt").write_text(FILES[tool])
    points = FitMetrics.from_file(path, k=1).datapoints_df()
    assert points[["mapping", "x", "DV", "PRED", "IPRED", "IWRES"]].values.tolist() == [
        [1, 2, 4, 6, 5, -0.5],
        [2, 3, 2, 1, 1.5, 0.25],
    ]


def test_a_file_with_only_pred_and_rows_to_choose(tmp_path):
    (path := tmp_path / "table.csv").write_text("TYPE;DV;PRED\n0;1,5;2\n1;7;70\n0;BLQ;1\n")
    metrics = FitMetrics.from_file(path, k=1, where="TYPE==0", missing="BLQ")
    assert metrics.datapoints_df()["IRES"].tolist() == [-0.5]
    assert "TYPE==0" in metrics.report()
    with pytest.raises(ValueError, match="BLQ"):
        FitMetrics.from_file(path, k=1)


@pytest.mark.parametrize(
    "header",
    [
        "id,time,OCC,y1,popPred,indivPred_mode,cens",
        "ID,time,y1,y1_simBlq_mode,popPred,indivPredMode,censored",
    ],
)
def test_monolix_tables_with_occasions_or_censoring(header):
    cells = {"y1": [4, 1], "indivPred_mode": [5, 1], "indivPredMode": [5, 1]}
    table = {name: cells.get(name, [0, 1]) for name in header.split(",")}
    assert iwres(table) == [-1]


def test_the_tables_iwres_is_not_that_of_another_prediction():
    table = TWO | {"IWRES": [0.5, 3], "rival": [90, 9]}
    assert iwres(table, ipred="rival") == [10, 1]
    assert iwres(table, ipred="rival", iwres="IWRES") == [0.5, 3]
    del table["IPRED"]
    assert iwres(table, ipred="rival") == [0.5, 3]


def test_the_report_says_what_the_tables_iwres_was_divided_by():
    def report(**more):
        table = {"DV": [100.0, 1.2345], "IPRED": [112.35, 1.0001]}
        return FitMetrics.from_frame(table | more, k=1).report()

    assert "unweighted." in report(IWRES=[-12.346, 0.23444])
    assert "unweighted." not in report(IWRES=[-1.2346, 0.23444])
    assert "not the SD behind" not in report(IWRES=[-1.2346, 0.23444], SD=[10, 1])
    assert "not the SD behind" in report(IWRES=[-1.2346, 0.23444], SD=[0.1, 0.1])


@pytest.mark.parametrize("marks", [["TRUE", "FALSE"], ["Yes", None], ["Y", "N"], [True, False]])
def test_a_censoring_mark_may_be_a_word(marks):
    assert iwres(TWO | {"BLQ": marks}, censored="BLQ") == [-1]


def test_a_named_index_counts_as_columns():
    table = pd.DataFrame(TWO | {"ID": [7, 8], "TIME": [3, 4]}).set_index(["ID", "TIME"])
    points = FitMetrics.from_frame(table, k=1).datapoints_df()
    assert points[["mapping", "x"]].values.tolist() == [[7, 3], [8, 4]]
    with pytest.raises(TypeError, match="from_file takes a path"):
        FitMetrics.from_frame("sdtab1", k=1)


def test_older_monolix():
    names = "ID", "time", "y1", "popPred", "indPred_mean*", "indPred_mode", "indWRes_mode"
    points = FitMetrics.from_frame({x: [i] for i, x in enumerate(names)}).datapoints_df()
    assert points[["DV", "PRED", "IPRED", "IWRES"]].values.tolist() == [[2, 3, 5, 6]]


def test_phoenix_has_subjects_and_analytes():
    table = {"ID1": [None] * 4, "ID5": [7] * 4, "IVAR": [1, 5, 1, 5], "TAD": [1] * 4}
    table |= {"ObsName": ["C", "C", "E", "E"], "DV": [1, 2, 101, 102], "IPRED": [2, 1, 102, 101]}
    metrics = FitMetrics.from_frame(table | {"Weight": [9] * 4})
    assert metrics.mappings_df()[["experiment", "mapping", "R2"]].values.tolist() == [
        ["ObsName C", 7, -3],
        ["ObsName E", 7, -3],
    ]
    assert metrics.datapoints_df()["x"].tolist() == [1, 5, 1, 5]
    studies = FitMetrics.from_frame(table | {"ID4": list("aabb"), "ID5": [1, 2, 1, 2]})
    assert studies.mappings_df()["mapping"].tolist() == ["a/1", "a/2", "b/1", "b/2"]
