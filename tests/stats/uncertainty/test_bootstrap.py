"""`bootstrap` and `compare` as they are called: their input, their hard cases and their peers."""

import _thread
import math
import pickle
import threading
import warnings

import dask.array as da
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr
from scipy import stats

from n4m._shared.binding import Forecast, Options, Resampling, Rows, bootstrap_rows
from n4m.stats import (
    Bounds,
    Ensemble,
    Interval,
    IntervalWarning,
    N4mError,
    Quantiles,
    bootstrap,
    compare,
    rank_models,
    score,
    score_frame,
)
from stats.uncertainty import simulation

pytestmark = pytest.mark.filterwarnings("error")

RNG = np.random.default_rng(0)
Y = RNG.normal(10, 3, 60)
A, B = Y + RNG.normal(0, 1, 60), Y + RNG.normal(0, 1.3, 60)
SUBJECTS = np.arange(60) * 7 % 12
FEW = {"n_resamples": 199}


def rmse(y, p, axis):
    return np.sqrt(((p - y) ** 2).mean(axis))


@pytest.mark.parametrize(("n", "freedom"), [(25, 6), (400, 100), (400, 6)])
def test_an_interval_holds_scipys_bca_at_the_widened_level(n, freedom):
    y, errors = np.random.default_rng(n).standard_t(freedom, (2, n)) * [[3], [1]]
    z = stats.t.ppf(0.975, n - 1) * math.sqrt(n / (n - 1))
    theirs = stats.bootstrap(
        (y, y + errors), rmse, paired=True, confidence_level=2 * stats.norm.cdf(z) - 1, batch=500,
        random_state=1,
    )  # fmt: skip
    ours, (low, high) = bootstrap(y, y + errors).rmse, theirs.confidence_interval
    if stats.kurtosis(errors**2, fisher=False) > 15:  # heavy tails get a margin
        assert 0.15 < (low - ours.low) / theirs.standard_error < 1
    else:
        assert ours.low == pytest.approx(low, abs=0.15 * theirs.standard_error)
    assert ours.high > high - 0.15 * theirs.standard_error
    assert ours.standard_error == pytest.approx(theirs.standard_error, rel=0.03)


def test_a_difference_of_means_of_normal_errors_has_students_interval():
    theirs = stats.ttest_rel(A, B).confidence_interval()
    assert compare(Y, A, B, metric="bias")[1:3] == pytest.approx(theirs, abs=0.02)


@pytest.mark.parametrize(
    ("metric", "end", "bound"),
    [
        ("pearson_r", "low", -1),
        ("smape", "high", 2),
        ("within_2fold", "high", 100),
        ("r2", "high", 1),
    ],
)
def test_an_interval_stays_within_the_range_of_its_metric(metric, end, bound):
    ends = []
    for seed in range(30):
        y, p = np.random.default_rng(seed).lognormal(0, 1, (2, 7))
        p = {
            "smape": p * [-1, -1, -1, -1, 1, 1, 1],
            "within_2fold": y * p**0.5,
            "r2": y + p**3 / 9,
        }.get(metric, p)
        with warnings.catch_warnings(action="ignore"):
            ends.append(getattr(bootstrap(y, p, metrics=metric, **FEW)[metric], end))
    assert (min if end == "low" else max)(ends) == bound


def test_all_swaps_are_scipys_exact_permutation_test():
    y, a, b = Y[:11], A[:11], B[:11]
    theirs = stats.permutation_test(
        (a, b), lambda a, b, axis: rmse(y, a, axis) - rmse(y, b, axis), permutation_type="samples"
    )
    assert compare(y, a, b).p_value == compare(y, a, b, seed=1).p_value == theirs.pvalue


def test_coverage_and_false_alarms_at_300_normal_rows():
    setting = simulation.Setting("normal", 300)
    for scores, differences, alarms in simulation.rates(setting, 1000, ["rmse,mae,r2"]).values():
        assert min(scores, differences) >= 93
        assert 2 <= alarms <= 6.5


def test_every_resample_alike():
    assert bootstrap([1, 2, 4], [2, 3, 5], metrics="rmse").rmse == (1, 1, 1, 0, 0)
    assert bootstrap(Y, Y, metrics="r2,rpd") == {
        "r2": (1, 1, 1, 0, 0),
        "rpd": (math.inf, math.inf, math.inf, 0, 0),
    }


def test_resamples_without_a_score_are_counted():
    with pytest.warns(IntervalWarning, match="too few rows"):
        r2 = bootstrap([1, 2, 4], [2, 2, 5], metrics="r2").r2
    assert r2.n_undefined == pytest.approx(9999 / 9, rel=0.1)
    with pytest.warns(IntervalWarning, match=r"\d+ resamples have no r2_diff"):
        compare(np.arange(20) > 1, A[:20], B[:20], metric="r2")


def test_a_score_that_is_undefined_has_no_interval():
    assert np.isnan(bootstrap([1] * 60, A, **FEW).r2[:4]).all()
    assert np.isnan(compare([1] * 60, A, B, metric="r2", **FEW)).all()


def test_two_clusters_have_a_standard_error_and_no_interval():
    errors = [1] * 4 + [3] * 4
    with pytest.warns(IntervalWarning, match="interval of mae is NaN: there are too few") as caught:
        mae = bootstrap([0] * 8, errors, metrics="mae", cluster=errors).mae
    assert caught[0].filename == __file__
    assert np.isnan(mae[1:3]).all()
    assert mae.standard_error == pytest.approx(0.707, abs=0.02)
    assert bootstrap([0] * 8, errors, metrics="mae").mae[3] == pytest.approx(0.354, abs=0.01)


@pytest.mark.parametrize(
    ("n", "options"),
    [
        (1, {}),
        (5, {}),
        (7, {"confidence_level": 0.99}),
        (60, {"cluster": ["one"] * 60}),
        (60, {"block": 12}),
        (60, {"block": 10**12}),
        (60, {"cluster": [*range(9), *[10, 11, 12] * 17]}),
        (60, {"weights": [1e6] * 4 + [1] * 56}),
        (60, {"n_resamples": 38}),
        (4, {"metrics": "within_2fold"}),
    ],
)
def test_too_little_for_the_level_is_nan_that_says_so(n, options):
    with pytest.warns(IntervalWarning, match="is NaN: .*too few"):
        intervals = bootstrap(Y[:n], A[:n], **FEW | options)
    assert np.isnan([interval[1:3] for interval in intervals.values()]).all()


def test_six_rows_and_39_resamples_are_enough():
    mae = bootstrap(Y[:6], A[:6], metrics="mae", n_resamples=39).mae
    assert mae.low < mae.estimate < mae.high


def test_a_score_at_its_bound():
    with pytest.warns(IntervalWarning, match="interval of max_error may be too narrow"):
        largest = bootstrap(Y, A, metrics="max_error", **FEW).max_error
    assert largest.low < largest.estimate == largest.high
    with pytest.warns(IntervalWarning, match="max_error_diff is NaN: each score is that of one"):
        test = compare(Y, A, Y + (A - Y)[::-1] * 1.1, metric="max_error", **FEW)
    assert np.isnan(test).tolist() == [False, True, True, False]


def test_a_share_of_all_rows_has_the_exact_binomial_interval():
    low = 100 * stats.binomtest(60, 60).proportion_ci().low
    for p in (A, Y):
        within = bootstrap(Y, p, metrics="within_2fold", **FEW).within_2fold
        assert within[:3] == pytest.approx((100, low, 100))
    assert compare(Y, A, Y, metric="within_2fold") == pytest.approx((0, low - 100, 100 - low, 1))


def test_rows_without_a_ratio_do_not_count_as_units_of_a_fold_error():
    with pytest.warns(IntervalWarning, match="interval of gmfe is NaN: there are too few"):
        both = bootstrap([0] * 58 + [10, 20], [*A[:58], 11, 23], metrics="gmfe,mae", **FEW)
    assert both.mae.low < both.mae.high


@pytest.mark.parametrize("metric", ["rpd", "pearson_r", "spearman_r"])
def test_a_bias_that_the_metric_ignores_does_not_move_its_p_value(metric):
    y, a, b = np.round(np.array([Y, A, 2 * B - Y]) * 64)
    test = compare(y, a, b, metric=metric, n_resamples=999)
    assert compare(y, a, b + 1000, metric=metric, n_resamples=999) == test
    assert test.p_value < 0.05
    close = compare(y, a, y + (a - y)[::-1] * 1.2, metric=metric, n_resamples=999)
    for change, holds_zero in ((0.002, False), (-0.002, True)):
        level = {"confidence_level": 1 - close.p_value - change, "n_resamples": 999}
        _, low, high, _ = compare(y, a, y + (a - y)[::-1] * 1.2, metric=metric, **level)
        assert (low <= 0 <= high) == holds_zero


def test_equal_medians_of_unlike_errors_raise_few_false_alarms():
    normal, alarms = np.random.default_rng(0).normal, 0
    for _ in range(40):
        wide, narrow = normal(size=100), normal(0.6745, 0.1, 100)
        test = compare(np.zeros(100), wide, narrow, metric="median_ae", n_resamples=199)
        alarms += test.p_value <= 0.05
    assert alarms <= 8  # swaps raise about 20


@pytest.mark.parametrize("n", [3, 60])
def test_equal_predictions(n):
    assert compare(Y[:n], A[:n], A[:n].copy(), **FEW) == (0, 0, 0, 1)


def test_a_comparison_turns_round_with_its_predictions():
    difference, low, high, p_value = compare(Y, A, B, metric="MAE", **FEW)
    assert difference == score(Y, A).mae - score(Y, B).mae
    assert compare(Y, B, A, metric="mae", **FEW) == (-difference, -high, -low, p_value)


def test_the_seed_decides():
    assert bootstrap(Y, A, **FEW) == bootstrap(Y, A, seed=np.int8(0), **FEW)
    assert bootstrap(Y, A, **FEW) != bootstrap(Y, A, seed=2**64 - 1, **FEW)


@pytest.mark.parametrize(
    "labels",
    [
        list(map(str, -SUBJECTS)),
        SUBJECTS.astype(str),
        SUBJECTS.astype(">f8") / 4,
        SUBJECTS + 2**60,
        SUBJECTS.astype("datetime64[ns]"),
        SUBJECTS[:, None],
        [(x // 3, "abc"[x % 3]) for x in SUBJECTS],
        [x if x % 2 else str(x + 1) for x in SUBJECTS.tolist()],
        pd.Series(SUBJECTS, dtype="category"),
        pd.Categorical(SUBJECTS),
        pd.Index(SUBJECTS),
        pd.MultiIndex.from_arrays([SUBJECTS // 3, SUBJECTS % 3]),
        pd.DataFrame({"site": SUBJECTS // 3, "id": SUBJECTS % 3}),
        pl.Series(SUBJECTS.astype(str)),
        pa.array(SUBJECTS),
        xr.DataArray(SUBJECTS),
    ],
    ids=lambda labels: type(labels).__name__,
)
def test_only_which_rows_share_a_label_matters(labels):
    intervals = bootstrap(Y, A, cluster=labels, **FEW)
    assert intervals == bootstrap(Y, A, cluster=SUBJECTS, **FEW)
    assert intervals.n_units == 12


@pytest.mark.parametrize(
    "labels",
    [
        [None, *SUBJECTS[1:]],
        np.r_[np.nan, SUBJECTS[1:]],
        pl.Series(np.r_[np.nan, SUBJECTS[1:]]),
        np.ma.masked_array(SUBJECTS + 2**60, np.arange(60) == 0),
    ],
    ids=lambda labels: type(labels).__name__,
)
def test_a_missing_label_is_a_missing_value(labels):
    with pytest.raises(N4mError, match="cluster is missing at row 0;"):
        bootstrap(Y, A, cluster=labels)
    omitted = bootstrap(Y, A, cluster=labels, nan_policy="omit", **FEW)
    assert dict(omitted) == dict(bootstrap(Y[1:], A[1:], cluster=SUBJECTS[1:], **FEW))
    assert omitted.n_omitted == 1


def test_a_row_that_does_not_count_is_never_drawn():
    masked, rest = np.ma.masked_array(A, np.arange(60) < 9), (Y[9:], A[9:])
    wanted = dict(bootstrap(*rest, **FEW))
    assert dict(bootstrap(Y, masked, nan_policy="omit", **FEW)) == wanted
    assert dict(bootstrap(Y, A, weights=np.arange(60) >= 9, **FEW)) == wanted
    assert compare(Y, masked, B, nan_policy="omit", **FEW) == compare(*rest, B[9:], **FEW)


def test_columns_are_resampled_alike_and_keep_their_labels():
    candidates = pd.DataFrame({"a": A, "b": np.r_[np.nan, B[1:]]})
    both = bootstrap(Y[:, None], candidates, nan_policy="omit", **FEW)
    alone = bootstrap(Y[1:], A[1:], **FEW).r2, bootstrap(Y[1:], B[1:], **FEW).r2
    assert tuple(zip(*both.r2, strict=True)) == alone
    assert both.to_frame().r2_low.to_dict() == {"a": alone[0].low, "b": alone[1].low}


def test_neither_container_nor_layout_shows():
    wanted, y, p = bootstrap(Y, A, **FEW), Y.reshape(6, 10), A.reshape(6, 10)
    assert bootstrap(np.asfortranarray(y), np.asfortranarray(p), axis=None, **FEW) == wanted
    assert bootstrap(da.from_array(Y, 7), pl.Series(A), **FEW) == wanted
    grid = xr.DataArray([Y, Y], {"site": ["x", "y"]}, ("site", "time"))
    by_site = bootstrap(grid, grid.copy(data=[B, A]).T, dim="time", **FEW)
    assert by_site.rmse.low.sel(site="y") == wanted.rmse.low


def test_the_result_prints_and_pickles():
    intervals = bootstrap([1, 2, 4], [2, 3, 5], metrics="mae")
    assert repr(intervals).splitlines()[:2] == ["mae        1 [1, 1]", "n          3"]
    again = pickle.loads(pickle.dumps(intervals))
    assert (again, type(again["MAE"]), again.n_units) == (intervals, Interval, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"confidence_level": 95}, "confidence_level must be a number between 0 and 1"),
        ({"confidence_level": math.nan}, "confidence_level must"),
        ({"n_resamples": 1}, "n_resamples is 1"),
        ({"n_resamples": 10**12}, "n_resamples is 1000000000000"),
        ({"n_resamples": 99.0}, "n_resamples must be a whole number"),
        ({"seed": -1}, "seed must"),
        ({"seed": None}, "seed must"),
        ({"block": 0}, "block is 0"),
        ({"block": 5, "cluster": SUBJECTS}, "block cannot be combined with clusters"),
        ({"cluster": SUBJECTS[1:]}, "cluster has 59 labels for 60 rows"),
        ({"cluster": "subject"}, "cluster must have a label for each row"),
        ({"cluster": [[i] for i in range(60)]}, "cluster has keys that cannot be hashed"),
        ({"cluster": pd.Series(SUBJECTS)[::-1]}, "y_true and cluster have different indexes"),
        ({"weights": [0] * 60}, "weights are all zero"),
        ({"weights": [1, -1] * 30}, "weights is negative at row 1;"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(N4mError, match=message):
        bootstrap(pd.Series(Y), A, **options)
    with pytest.raises(N4mError, match=message):
        compare(pd.Series(Y), A, B, **options)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((Y, A, [*B[:59], None]), {}, "pred_b is missing at row 59;"),
        ((Y, [math.inf, *A[1:]], B), {"nan_policy": "omit"}, "pred_a is infinite at row 0;"),
        ((Y, A, B[1:]), {}, r"pred_b has shape \(59,\)"),
        ((Y, pd.Series(A), pd.Series(B)[::-1]), {}, "pred_a and pred_b have different indexes"),
        (([], [], []), {"cluster": []}, "no rows"),
        (np.ones((3, 9, 2)), {}, "compared on one column"),
        (np.ones((3, 9, 2)), {"axis": None, "block": 2}, "runs along one axis"),
        ((Y, A, B), {"metric": ["rmse", "mae"]}, "one metric is needed"),
    ],
)
def test_bad_predictions_are_named(arguments, options, message):
    with pytest.raises(N4mError, match=message):
        compare(*arguments, **options)


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(
    ("wrap", "metric"),
    [
        (Ensemble, "crps"),
        (lambda x: Quantiles(dict(zip((0.2, 0.8), x, strict=True))), "wql"),
        (lambda x: Bounds(*x), "interval_score(0.6)"),
        (lambda x: x[0], "mdape"),
    ],
)
def test_series_are_resampled_as_the_list_of_their_scores(wrap, metric, weights):
    columns = {"a0": A - 1, "a1": A + 1, "b0": B - 2, "b1": B + 1}
    data = pd.DataFrame({"y": Y, "id": np.sort(SUBJECTS)} | columns).assign(
        w=lambda x: 1 + x.id / 8
    )
    models, options = {x: wrap([x + "0", x + "1"]) for x in "ab"}, FEW | {"weights": weights}
    each = score_frame(data, "y", models, by=["id", "w"], metrics=metric)
    each = each.pivot(index=["id", "w"], columns="prediction", values=metric).reset_index()
    table = score_frame(data, "y", models, mean_over="id", baseline="a", metrics=metric, **options)
    losses = score_frame(each, None, ["a", "b"], baseline="a", **options)
    for end in ("", "_low", "_high", "_diff_low", "_p"):
        np.testing.assert_array_equal(table[metric + end], losses["mean" + end])
    ranked = rank_models(data, "y", models, mean_over="id", metric=metric, **options)
    assert ranked.p.equals(rank_models(each, None, ["a", "b"], **options).p)


@pytest.mark.parametrize("metrics", ["crps", "rmse"])
def test_the_members_of_an_ensemble_count_as_work_between_reports(metrics):
    x = np.lib.stride_tricks.sliding_window_view(np.resize(A, 11999), 10000)
    rows, heard = Rows(x[:, :1], None, forecasts=[Forecast(x)]), []

    def stop(fraction):
        heard.append(fraction)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bootstrap_rows(Options.checked(metrics), rows, Resampling(0.95, 2, 0, 0), stop, threads=1)
    assert heard == [0]


def progress_heard(threads):
    heard = []
    rows = Rows(np.tile(Y, 50)[:, None], [np.tile(A, 50), np.tile(B, 50)])
    bootstrap_rows(
        Options.checked("mae"),
        rows,
        Resampling(0.95, 19999, 0, 0, baselines=(0,)),
        lambda fraction: heard.append((fraction, threading.get_ident())),
        threads=threads,
    )
    return zip(*heard, strict=True)


def test_progress_rises_from_the_start_to_the_end():
    fractions, _ = progress_heard(threads=1)
    assert fractions[0] < 0.25 < 0.85 < fractions[-1] <= 1


def test_progress_never_falls_and_is_heard_on_the_calling_thread():
    fractions, threads = progress_heard(threads=2)
    assert set(threads) == {threading.get_ident()}
    assert list(fractions) == sorted(fractions)


def test_a_call_of_a_trillion_draws_fits_in_memory_and_stops_at_ctrl_c():
    y = np.random.default_rng(0).normal(size=10**5)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        bootstrap(y, -y, metrics="median_ae", n_resamples=10**7)
    assert bootstrap([1, 2, 4], [2, 3, 5], metrics="mae").mae.low == 1
