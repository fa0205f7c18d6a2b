"""Intervals in `score_frame`, and how its table is printed and drawn."""

import io
import math

import dask.dataframe as dd
import duckdb
import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import tqdm
from statsmodels.stats.multitest import multipletests

from n4m.stats import (
    Interval,
    IntervalWarning,
    N4mError,
    bootstrap,
    compare,
    format_intervals,
    score_frame,
)
from n4m.stats.plot import comparison

matplotlib.use("agg")
pytestmark = pytest.mark.filterwarnings("error::n4m.stats.IntervalWarning")

RNG = np.random.default_rng(0)
DATA = pd.DataFrame({"site": ["x", "w"] * 40, "id": np.arange(80) % 26, "y": RNG.normal(9, 3, 80)})
for model, noise in {"a": 0.6, "b": 1.1, "c": 1.5, "base": 1}.items():
    DATA[model] = DATA.y + RNG.normal(0, noise, 80)
DATA["weight"] = RNG.uniform(1, 2, 80)
FEW = {"n_resamples": 199, "seed": 3}


def models(data=DATA, **options):
    options = {"baseline": "base", "metrics": "rmse", **FEW, **options}
    return score_frame(data, "y", ["a", "b", "c"], **options)


def test_a_row_is_bootstrap_and_compare_of_its_group_with_holms_correction():
    data = DATA.assign(b=DATA.b.mask(DATA.index < 5))
    table = models(data, by="site", cluster="id", weights="weight", nan_policy="omit")
    assert " ".join(table.columns) == (
        "site prediction n n_omitted rmse rmse_low rmse_high rmse_diff rmse_diff_low "
        "rmse_diff_high rmse_p"
    )
    for site, rows in data.dropna().groupby("site"):
        found = table[table.site == site].set_index("prediction")
        options = {"cluster": rows.id, "weights": rows.weight, **FEW}
        tests = [compare(rows.y, rows[name], rows.base, **options) for name in "abc"]
        for name, test in zip("abc", tests, strict=True):
            interval = bootstrap(rows.y, rows[name], **options).rmse
            assert tuple(found.loc[name, "rmse":"rmse_diff_high"]) == interval[:3] + test[:3]
        corrected = multipletests([test.p_value for test in tests], method="holm")[1]
        assert found.rmse_p[:3].tolist() == corrected.tolist()
        assert found.rmse_diff["base"] == 0
        assert math.isnan(found.rmse_p["base"])


def test_blocks_run_within_each_group():
    table = score_frame(DATA, "y", "a", by="site", block=4, confidence_level=0.9, **FEW)
    interval = bootstrap(DATA.y[1::2], DATA.a[1::2], block=4, confidence_level=0.9, **FEW).mae
    assert (table.mae_low[0], table.mae_high[0]) == interval[1:3]


@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        pa.Table.from_pandas,
        lambda data: pl.from_pandas(data).lazy(),
        lambda data: pa.Table.from_pandas(data).to_reader(7),
        lambda data: dd.from_pandas(data, 3),
        lambda data: data.set_index("id"),
        duckdb.from_df,
    ],
)
def test_every_kind_of_table_gives_the_same_bits(convert):
    table = format_intervals(models(convert(DATA), cluster=["site", "id"]))
    table = table if isinstance(table, pd.DataFrame) else table.to_pandas()
    assert table.to_csv() == format_intervals(models(cluster="id")).to_csv()


def test_each_target_has_its_own_baseline():
    data = DATA.assign(z=DATA.y + 1)
    both = score_frame(data, [*"yyzz"], ["a", "b", "c", "base"], baseline=["b", "c"], **FEW)
    assert both.rmse_p[3] == compare(data.z, data.base, data.c, **FEW).p_value
    with pytest.raises(N4mError, match="baseline names 0 of the predictions of 'z'"):
        score_frame(data, [*"yyz"], [*"abc"], baseline="b")


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (DATA, {"baseline": "pls"}, "baseline 'pls' is not a column"),
        (DATA, {"cluster": "subject"}, "cluster 'subject' is not a column"),
        (DATA, {"cluster": DATA.id}, "cluster must name a column"),
        (DATA, {"baseline": "a", "k": [1, 2, 3]}, "one k and one reference"),
        (DATA.assign(id=DATA.id.shift()), {"cluster": "id"}, "column 'id' is missing at row 0"),
        (DATA.assign(c=DATA.c.shift(-1)), {}, "y_pred column 'c' is missing at row 79"),
        (DATA[:0], {"cluster": "id"}, "no rows"),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(N4mError, match=message):
        models(data, **options)


def test_a_small_group_has_no_interval_and_the_others_do():
    data = DATA.assign(site=["few"] * 3 + ["gaps"] * 2 + ["many"] * 75)
    data.loc[3:4, "y"] = None
    with pytest.warns(IntervalWarning, match="for 1 of 2 results, the interval of rmse, mae, r2"):
        table = score_frame(data, "y", "a", by="site", block=1, nan_policy="omit", **FEW)
    assert table.rmse_low.isna().tolist() == [True, True, False]


def test_a_terminal_shows_progress_and_a_pipe_does_not(monkeypatch):
    plain = tqdm.tqdm
    monkeypatch.setattr(
        tqdm, "tqdm", lambda **options: plain(**options | {"delay": 0, "mininterval": 0})
    )
    for is_terminal in (False, True):
        monkeypatch.setattr("sys.stderr", screen := io.StringIO())
        screen.isatty = is_terminal.__bool__
        models(n_resamples=19999, threads=1)
        assert (screen.getvalue().count("resampling") > 2) == is_terminal


@pytest.mark.parametrize(
    ("numbers", "text"),
    [
        ((2.6687, 2.2371, 3.3749), "2.67 [2.24, 3.37]"),
        ((0.99991, 0.99986, 0.99994), "0.999910 [0.999860, 0.999940]"),
        ((-0.001, -0.4, 0.4), "0.00 [-0.40, 0.40]"),
        ((15310.2, 11810.7, 24211), "15310 [11811, 24211]"),
        ((2.5e-7, 2e-7, 3.1e-7), "2.50e-07 [2.00e-07, 3.10e-07]"),
        ((0.0, -1.5e308, 1.5e308), "0.0e+00 [-1.5e+308, 1.5e+308]"),
        ((1 / 3, math.nan, math.nan), "0.333333 [NaN, NaN]"),
        ((4.5, 3.25, math.inf), "4.5 [3.25, Inf]"),
    ],
)
def test_an_interval_is_printed_as_finely_as_its_width_warrants(numbers, text):
    assert str(Interval(*numbers, 0, 0)) == text


@pytest.fixture
def _figures():
    yield
    plt.close("all")


@pytest.mark.usefixtures("_figures")
def test_the_plot_draws_the_table():
    table = models(DATA.assign(site=DATA.site + "$^$"), by="site", metrics="rmse,mae")
    scores, differences = comparison(pl.from_pandas(table), metric="MAE")
    scores.figure.savefig(io.BytesIO(), format="png", dpi=20)
    others = table[table.prediction != "base"]
    for ax, name in ((scores, "mae"), (differences, "mae_diff")):
        ends = [segment[:, 0].tolist() for segment in ax.collections[0].get_segments()]
        assert ends == others[[f"{name}_low", f"{name}_high"]].to_numpy().tolist()
        assert ax.lines[0].get_xdata().tolist() == others[name].tolist()
    assert scores.get_yticklabels()[3].get_text() == "site w$^$, base"
    notes = [text.get_text() for text in differences.texts]
    assert notes[2:4] == [f"p = {table.mae_p[2]:.2g}", "baseline"]


@pytest.mark.usefixtures("_figures")
def test_the_plot_says_what_it_cannot_draw():
    table = models(baseline=None, confidence_level=0.9)
    [ax] = comparison(table.assign(rmse_low=[math.nan, 0, 0]), plt.subplots()[1])
    assert [text.get_text() for text in ax.texts] == ["no interval"]
    with pytest.raises(N4mError, match="no interval of mae"):
        comparison(table, metric="mae")
    with pytest.raises(N4mError, match="with a confidence_level or a baseline"):
        comparison(score_frame(DATA, "y", "a"))
    with pytest.raises(N4mError, match="this table needs 2"):
        comparison(models(), ax)
