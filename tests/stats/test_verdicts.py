"""Rankings, times and series reach the resampling from every input, and the command gates."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr

from n4m.stats import (
    N4mError,
    bootstrap,
    compare,
    diebold_mariano,
    format_intervals,
    rank_models,
    score_file,
    score_frame,
)
from n4m.stats._command import main

RNG = np.random.default_rng(0)
N, FEW = 120, {"n_resamples": 199}
DATA = pd.DataFrame(
    {"y": RNG.normal(size=N), "ds": pd.date_range("2020", periods=N), "id": np.arange(N) % 12}
)
DATA = DATA.assign(
    **{name: DATA.y + RNG.normal(0, sd, N) for name, sd in {"bad": 3, "a": 1, "b": 1.01}.items()}
)
MODELS, SHUFFLED = ["bad", "a", "b"], DATA.sample(frac=1, random_state=0)


def test_the_best_comes_first_in_each_group():
    data = pl.from_pandas(DATA.assign(half=DATA.index % 2))
    table = rank_models(data, "y", MODELS, metric="r2", by="half", **FEW).to_pandas()
    assert list(table)[:5] == ["half", "prediction", "rank", "n", "n_omitted"]
    assert list(table)[5:] == ["r2", "r2_low", "r2_high", "p", "could_be_best"]
    assert table["rank"].tolist() == [1, 2, 3] * 2
    assert table.could_be_best.tolist() == [True, True, False] * 2
    assert table.groupby("half").r2.is_monotonic_decreasing.all()


@pytest.mark.parametrize("options", [{}, {"block": 7}, {"cluster": "id"}])
def test_with_times_the_order_of_the_rows_changes_no_bit(options, tmp_path):
    options = {"time": "ds", "baseline": "a", **options, **FEW}
    table = score_frame(DATA, "y", "b", **options)
    assert score_frame(SHUFFLED, "y", "b", **options).equals(table)
    SHUFFLED.to_csv(tmp_path / "rows.csv")
    assert score_file(tmp_path / "rows.csv", "y", "b", **options).rmse_p.equals(table.rmse_p)


@pytest.mark.parametrize("kind", ["datetime64[s]", "date32[pyarrow]", object])
def test_an_index_of_dates_serves_as_the_time(kind):
    dated = SHUFFLED.set_index(pd.Index(SHUFFLED.ds.dt.date, dtype=kind))
    right = compare(DATA.y, DATA.a, DATA.b, time=DATA.ds, block=7, **FEW)
    assert compare(dated.y, dated.a, dated.b, block=7, **FEW) == right
    assert score_frame(dated, "y", "a", baseline="b", block=7, **FEW).rmse_p[0] == right.p_value
    assert diebold_mariano(dated.y, dated.a, dated.b, horizon=5) == diebold_mariano(
        DATA.y, DATA.a, DATA.b, horizon=5
    )


def test_a_grid_asks_which_units_are_independent():
    coords = {"time": pd.date_range("2020", periods=30), "lat": range(4)}
    y, a = (xr.DataArray(DATA[x].to_numpy().reshape(30, 4), coords) for x in ("y", "a"))
    with pytest.raises(N4mError, match="may not be independent"):
        bootstrap(y, a, dim=...)
    day, flat = np.arange(N) // 4, (DATA.y, DATA.a)
    assert bootstrap(y, a.T, dim=..., cluster="time", **FEW) == bootstrap(*flat, cluster=day, **FEW)
    assert bootstrap(y.T, a, dim=..., block=3, **FEW) == bootstrap(*flat, time=day, block=3, **FEW)
    assert bootstrap(y, a, dim=..., time="time", **FEW) == bootstrap(*flat, time=day, **FEW)
    week = y.assign_coords(week=("time", np.arange(30) // 3))
    assert bootstrap(week, a, dim=..., cluster="week", **FEW).n_units == 10


def test_a_mean_over_series_is_resampled_as_the_scores_of_the_series():
    each = score_frame(DATA, "y", MODELS, by="id", metrics="rmse")
    each = each.pivot(index="id", columns="prediction", values="rmse")[MODELS]
    table = score_frame(
        SHUFFLED, "y", MODELS, mean_over="id", baseline="a", metrics="rmse,r2", **FEW
    )
    losses = score_frame(each, None, MODELS, baseline="a", **FEW)
    for end in ("", "_low", "_diff_high", "_p"):
        np.testing.assert_array_equal(table[f"rmse{end}"], losses[f"mean{end}"])
    assert list(table)[:5] == ["prediction", "n", "n_omitted", "n_series", "rmse"]

    ranked = rank_models(SHUFFLED, "y", MODELS, mean_over="id", **FEW)
    assert ranked.p.equals(rank_models(each, None, MODELS, **FEW).p)
    wins = (3 - each.rank(axis=1)).sum() / 24
    assert ranked.win_rate.tolist() == wins[ranked.prediction].tolist()
    assert rank_models(DATA, "y", MODELS, metric="r2", mean_over="id", **FEW).prediction[2] == "bad"


def test_the_first_key_of_the_series_is_drawn_whole_unless_clusters_are_coarser():
    data = DATA.assign(half=DATA.index // 60, pair=DATA.id // 2)
    each = score_frame(data, "y", "a", by=["id", "half"], metrics="mae").assign(
        pair=lambda x: x.id // 2
    )
    for given, drawn in (None, "id"), ("pair", "pair"):
        options = {"confidence_level": 0.8, **FEW}
        table = score_frame(
            data, "y", "a", metrics="mae", mean_over=["id", "half"], cluster=given, **options
        )
        assert (
            table.mae_low[0] == score_frame(each, None, "mae", cluster=drawn, **options).mean_low[0]
        )
    with pytest.raises(N4mError, match="'half' changes within a series at row 60"):
        score_frame(data, "y", "a", mean_over="id", cluster="half")


@pytest.fixture
def command(tmp_path, capsys):
    DATA.to_csv(tmp_path / "rows.csv", index=False)

    def run(line):
        status = main([str(tmp_path / "rows.csv"), "--format=json", *line.split()])
        out, notes = capsys.readouterr()
        return status, out and json.loads(out), notes

    return run


def test_a_table_prints_whatever_names_its_columns_and_nothing_else_does():
    table = score_frame(DATA.rename(columns={"id": 0}), "y", "a", by=0, baseline="b", **FEW)
    assert format_intervals(table).rmse_diff[1] == "0 [0, 0]"
    with pytest.raises(N4mError, match="score_frame or rank_models, not Intervals"):
        format_intervals(bootstrap(DATA.y, DATA.a, **FEW))


def test_the_command_ranks(command):
    _, rows, _ = command("--true y --pred bad --pred a --rank --metrics mae --resamples 199")
    assert rows == rank_models(DATA, "y", ["bad", "a"], metric="mae", **FEW).to_dict("records")
    assert "ranked by one" in command("--true y --pred a --rank --metrics mae,r2")[2]


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--require rmse<3.9 --require R2>-99", 0, ""),
        ("--require rmse<2", 3, "prediction bad fails rmse<2: its rmse is"),
        ("--by ds --require r2!=0", 3, "ds 2020-01-01, prediction a fails r2!=0: its r2 is nan"),
        ("--baseline bad --resamples 199 --require rmse_diff_high<0", 0, ""),
        ("--baseline a --resamples 199 --require rmse_diff_high<0.1", 3, "prediction bad fails"),
        ("--rank --resamples 199 --require could_be_best==true", 3, "prediction bad fails"),
        ("--require mape<1", 1, "has only the numbers n, n_omitted, rmse, mae, r2"),
    ],
)
def test_the_command_prints_its_table_and_gates(command, options, status, words):
    found, rows, notes = command(f"--true y --pred a --pred bad {options}")
    assert (found, bool(rows), bool(notes)) == (status, True, bool(words))
    assert words in notes


def test_a_gate_with_nothing_to_test_does_not_pass(command):
    with pytest.raises(SystemExit, match="2"):
        command("--require rmse<2")
    assert command("--true y --pred a --baseline a --require mae_diff<0 --resamples 99")[0] == 1


def test_a_history_scales_the_whole_of_a_distribution(command, tmp_path):
    line = f"--true y --member a --member b --time ds --train {tmp_path / 'rows.csv'}"
    assert list(command(line)[1][0])[-2:] == ["crps", "sql"]
    assert "sql" in command(f"{line} --pred bad --rank --resamples 99")[1][0]


def test_the_command_takes_losses_quantiles_and_members(command):
    assert command("--loss a")[1][0]["mean"] == score_frame(DATA, None, "a")["mean"][0]
    assert (
        command("--true y --member a --pred b")[1][1]["crps"]
        == command("--true y --pred a")[1][0]["mae"]
    )
    assert (
        command("--true y --quantile 0.5=a")[1][0]["wis"]
        == command("--true y --pred a")[1][0]["mae"]
    )
    long = command("--true y --pred a --member id --forecast ds")[1][0]
    assert long["crps"] == command("--true y --pred a")[1][0]["mae"]
    assert command("--true y --pred a --require rmse")[0] == 1
