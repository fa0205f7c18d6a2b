"""Rows that are drawn in runs of their times."""

import numpy as np
import pytest

from n4m._shared.binding import N4mError
from stats.uncertainty import run_length, simulation
from stats.uncertainty.test_bits import bits, in_core, ordinary


def series(errors, n, seed=0):
    y, models = simulation.draw(np.random.default_rng(seed), simulation.Setting(errors, n))
    return ordinary(n, y_true=y, y_pred=models, times=np.arange(n) / 4 - 9, n_resamples=99)


@pytest.mark.parametrize("more", [{}, {"block": 4}, {"clusters": np.arange(300) % 17}])
def test_the_order_of_the_rows_changes_no_bit(more):
    case = series("autocorrelated", 300) | more | {"metrics": "r2,median_ae,gmfe", "baseline": 0}
    case |= {"times": np.arange(300.0) // 2, "weights": 1 + np.sin(np.arange(300))}
    order = np.random.default_rng(0).permutation(300)
    shuffled = {name: x[..., order] for name, x in case.items() if isinstance(x, np.ndarray)}
    wanted = in_core(case)
    assert ("block" in wanted.shown()) == ("clusters" not in more)
    assert bits(in_core(case | shuffled), wanted) == bits(wanted, wanted)


def test_the_result_says_which_length_was_chosen():
    case = series("autocorrelated", 500) | {"baseline": 1}
    chosen = in_core(case)
    assert 12 <= chosen["block"][0] == chosen["block"][1] <= 50
    assert bits(in_core(case | {"block": int(chosen["block"][0])}), chosen) == bits(chosen, chosen)


@pytest.mark.parametrize("errors", ["normal", "clustered", "autocorrelated"])
def test_the_length_follows_the_manual(errors):
    for seed in range(10):
        case = series(errors, 600, seed) | {
            "baseline": 1,
            "times": np.arange(600.0) // (1 + seed % 2),
        }
        assert in_core(case)["block"][0] == run_length.chosen(case, 1)


def test_independent_errors_get_short_runs():
    lengths = [in_core(series("normal", 500, seed))["block"] for seed in range(20)]
    assert np.median(lengths) == 1
    assert np.quantile(lengths, 0.8) <= 3


def test_dated_rows_whose_errors_correlate_are_covered():
    setting = simulation.Setting("autocorrelated", 500, "times")
    for scores, differences, _ in simulation.rates(setting, 300, ["rmse,bias"]).values():
        assert min(scores, differences) >= 90


def test_errors_that_drift_leave_ten_runs_and_a_note():
    case = series("normal", 200)
    fields = in_core(case | {"y_pred": case["y_pred"] + np.arange(200)})
    assert (fields["n_units"][0], fields["block"][0], fields["rmse_note"][0]) == (10, 20, 5)


def test_a_time_that_is_missing_or_infinite():
    case = series("normal", 40)
    rest = in_core(case | {name: case[name][..., 1:] for name in ("y_true", "y_pred", "times")})
    case["times"][0] = np.nan
    with pytest.raises(N4mError, match="time is missing at row 0"):
        in_core(case)
    omitted, names = in_core(case | {"nan_policy": "omit"}), set(rest) - {"n_omitted"}
    assert bits(omitted, names) == bits(rest, names)
    assert omitted["n_omitted"].tolist() == [1, 1]
    case["times"][3] = -np.inf
    with pytest.raises(N4mError, match="time is infinite at row 3"):
        in_core(case | {"nan_policy": "omit"})


def test_the_widths_of_bounds_count_and_an_open_bound_gives_way_to_the_other():
    case = series("normal", 500) | {"form": "bounds", "metrics": "coverage"}
    lower = case["y_pred"][0]
    slow = lower + 2 + np.sin(np.arange(500) / 5)
    bounds = [
        (lower, lower + 2),
        (lower, slow),
        (lower - np.inf, lower),
        (lower - np.inf, slow + np.arange(500)),
    ]
    steady, waving, below, drifting = in_core(case | {"y_pred": np.stack(bounds).swapaxes(1, 2)})[
        "block"
    ]
    assert steady == below == in_core(series("normal", 500))["block"][0] < 4
    assert min(waving, drifting) > 20
