"""Every field of the C call is that of a plain reference, bit for bit."""

import json
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from n4m._shared.binding import (
    METRICS,
    Forecast,
    Groups,
    N4mError,
    Options,
    Resampling,
    Rows,
    Training,
    bootstrap_rows,
    is_count,
    score_rows,
)
from stats.uncertainty import reference
from suite.builds import KERNELS, ROOT, using_kernel
from suite.case import to_hex

STORED = json.loads((ROOT / "tests/data/uncertainty.json").read_text())
stored = pytest.mark.parametrize("case", STORED, ids=lambda case: case["name"])


def options_of(case):
    return Options.checked(case["metrics"], case.get("k"), case.get("nan_policy", "raise"))


def rows_of(case, predictions, at=slice(None)):
    def column(name, at=at):
        return np.array(case[name], float)[at, None] if name in case else None

    training = Training(column("y_train", slice(None))) if "y_train" in case else None
    rows = Rows(
        column("y_true"), predictions, *map(column, ["weights", "reference"]), None, training
    )
    match case.get("form"):
        case "losses":
            return rows._replace(y_true=None)
        case "bounds":
            lower, upper = ([x[:, side] for x in predictions] for side in (0, 1))
            return rows._replace(y_pred=lower, y_upper=upper)
        case "ensemble" | "quantiles":
            forecasts = [Forecast(x, case.get("levels")) for x in predictions]
            return rows._replace(y_pred=None, forecasts=forecasts)
    return rows


def in_core(case, threads=1):
    codes = {
        name: np.array(case[name], np.int32) for name in ("groups", "clusters") if name in case
    }
    return bootstrap_rows(
        options_of(case),
        rows_of(case, [np.array(x, float) for x in case["y_pred"]]),
        Resampling(
            case["confidence_level"],
            case["n_resamples"],
            case["seed"],
            case.get("block", 0),
            (case["baseline"],) if "baseline" in case else (),
            case.get("ranks", False),
        ),
        lambda _: None,
        groups=Groups(codes["groups"], max(case["groups"]) + 1) if "groups" in case else None,
        clusters=codes.get("clusters"),
        times=case.get("times"),
        threads=threads,
    )


def by_score(case, rows):
    at, columns = np.array(rows).T
    drawn = rows_of(case, [np.array(case["y_pred"], float)[columns, at]], at)
    fields = score_rows(options_of(case), drawn)
    return {name: values.item() for name, values in fields.items() if not is_count(name)}


def bits(fields, names):
    return {name: ["nan" if x != x else to_hex(x + 0.0) for x in fields[name]] for name in names}


def assert_as_reference(case, scorer=by_score):
    wanted = reference.expected(case, scorer)
    assert bits(in_core(case), wanted) == bits(wanted, wanted)


def ordinary(n, n_columns=1, **settings):
    rng = np.random.default_rng(n)
    y = rng.uniform(1, 9, n)
    defaults = {"metrics": "rmse,mae,r2", "confidence_level": 0.8, "n_resamples": 29, "seed": n}
    return defaults | {"y_true": y, "y_pred": y * rng.lognormal(0, 0.4, (n_columns, n))} | settings


def test_the_generator_is_splitmix64():
    assert [reference.word(1234567, i) for i in (0, 1)] == [
        6457827717110365317,
        3203168211198807973,
    ]


@stored
def test_the_stored_table_is_that_of_exact_fractions(case):
    wanted = reference.expected(case)
    assert bits(wanted, wanted) == case["expected"]


@stored
def test_every_kernel_gives_the_stored_bits(case):
    for kernel in KERNELS:
        with using_kernel(kernel):
            assert bits(in_core(case), case["expected"]) == case["expected"]


def spelt(name):
    stem, _, word = name.rstrip(")").partition("(")
    number = {"q": 0.75, "level": 0.5, "r": 20} | dict.fromkeys(
        ["delta", "f", "power", "floor"], 1.5
    )
    return f"{stem}({number[word]})" if word in number else name


FORMS = ["points", "bounds", "quantiles", "ensemble", "losses"]


def of_form(form, n, n_columns, **settings):
    """With all that a metric may need. Some quantiles cross."""
    case = ordinary(n, n_columns, form=form, k=2, y_train=[1.0, 3.5, 2.0, 6.0], **settings)
    case["reference"] = case["y_true"][::-1]
    factors = np.random.default_rng(0).lognormal([-0.3, 0.3, 0], 0.2, (n_columns, n, 3))
    members = case["y_pred"][..., None] * factors
    if form == "losses":
        return ordinary(n, n_columns, form=form, y_true=[0] * n, **settings) | {
            "y_pred": case["y_pred"] - 5
        }
    return (
        case
        | {
            "points": {},
            "bounds": {"y_pred": np.sort(members[..., :2])},
            "quantiles": {"y_pred": members, "levels": (0.25, 0.75, 0.5)},
            "ensemble": {"y_pred": members},
        }[form]
    )


def allows(case, name):
    try:
        by_score(case | {"metrics": spelt(name)}, [(1, 0)])
    except N4mError:
        return False
    return True


UNITS = {
    "rows": {},
    "blocks": {"block": 3},
    "clusters": {"clusters": [3, -8, 5, 5, 0, 9, 1] * 3},
    "times": {"times": np.arange(21.0) * 5 % 17, "block": 2},
}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("units", UNITS)
@pytest.mark.parametrize("form", FORMS)
def test_a_resample_of_every_metric_is_score_of_the_rows_drawn(form, units, weighted):
    case = of_form(form, 21, 2, baseline=0, **UNITS[units])
    case |= {"weights": np.arange(21) / 7} if weighted else {}
    names = [spelt(name) for name in METRICS if allows(case, name)]
    assert_as_reference(case | {"metrics": ",".join(names)})


@pytest.mark.parametrize("form", ["points", "quantiles", "ensemble"])
@pytest.mark.parametrize("metric", ["rmse", "median_ae", "mdpe", "mdape"])
def test_a_metric_alone_has_quicker_ways_to_the_same_bits(form, metric):
    assert_as_reference(of_form(form, 20, 2, metrics=metric, baseline=1))


def test_a_swap_mixes_ensembles_of_different_sizes():
    def crps(case, rows):
        total = 0
        for i, j in rows:
            x, y = list(map(Fraction, case["y_pred"][j][i])), Fraction(case["y_true"][i])
            total += sum(abs(a - y) - abs(a - b) / 2 for a in x for b in x) / len(x) ** 2
        return {"crps": float(total / len(rows))}

    case = of_form("ensemble", 9, 3, metrics="crps", baseline=1)
    assert_as_reference(
        case | {"y_pred": [x[:, : j + 1] for j, x in enumerate(case["y_pred"])]}, crps
    )


def test_open_bounds():
    case = of_form("bounds", 20, 3, metrics="coverage,width,interval_score(0.5)", baseline=0)
    case["y_pred"][1, 3, 0], case["y_pred"][2, :, 1] = -np.inf, np.inf
    assert_as_reference(case)


@pytest.mark.parametrize(
    ("form", "metric"), [("bounds", "coverage"), ("quantiles", "coverage(0.5)")]
)
def test_forecasts_that_agree_in_one_number_are_not_known_to_be_equal(form, metric):
    case = of_form(form, 20, 3, metrics=metric, baseline=0)
    case["y_pred"][:] = [0, 10, 5][: case["y_pred"].shape[2]]
    case["y_pred"][2, -1, 1] = 11
    assert (in_core(case)[f"{metric}_diff_high"] > 0).tolist() == [False, False, True]
    assert_as_reference(case)


@pytest.mark.parametrize("decades", [(-5, 5), (-320, -300), (140, 153), (-300, 300), (306, 308)])
def test_numbers_of_any_size(decades):
    rng = np.random.default_rng(1)
    y, *predictions, w = 10 ** rng.uniform(*decades, (4, 15)) * rng.choice([-1, 1], (4, 15))
    case = ordinary(15, metrics="rmse,mse,r2,bias,max_error,slope,mape", baseline=1)
    assert_as_reference(case | {"y_true": y, "y_pred": predictions})
    assert_as_reference(case | {"y_true": y, "y_pred": predictions, "weights": np.abs(w)})


@pytest.mark.parametrize("n", [2, 7, 31, 32, 255, 257])
def test_slices_of_all_ones_do_not_overflow(n):
    y = np.nextafter(2.0 ** np.resize([40, 0, 0], n), 0)
    assert_as_reference(ordinary(n, metrics="mse,bias,r2") | {"y_true": y, "y_pred": [-y]})


@pytest.mark.parametrize("decades", [(0, 1), (-9, 9), (-130, -110), (110, 130)])
def test_the_cheap_rounding_does_not_show(decades):
    y, w = 10 ** np.random.default_rng(2).uniform(*decades, (2, 30))
    case = ordinary(30, metrics="rmse,r2,bias,slope,pearson_r", n_resamples=999, baseline=0)
    case |= {"y_true": y, "y_pred": y * (1 + np.outer([1e-9, 1], np.sin(w))), "weights": w}
    with using_kernel(KERNELS[-1], exact_only=True):
        exact = in_core(case)
    assert bits(in_core(case), exact) == bits(exact, exact)


def test_clusters_longer_than_a_block_of_the_reader():
    case = ordinary(9000, metrics="rmse,median_ae", n_resamples=9, clusters=np.arange(9000) % 7)
    assert_as_reference(case)


def test_the_jackknife_of_many_units_leaves_out_parts():
    assert_as_reference(ordinary(300, metrics="rmse,median_ae", n_resamples=199))


@pytest.mark.parametrize("n", [256, 512, 1100])
def test_draws_are_shared_out_among_shelves(n):
    assert_as_reference(ordinary(n, 2, metrics="mae,max_error", n_resamples=9, baseline=0))


def test_every_unit_of_a_large_sample_is_drawn_as_often_as_chance_has_it():
    counts = np.array(
        [np.bincount(reference.resample(0, i, 700), minlength=700) for i in range(400)]
    )
    assert stats.chisquare(counts.sum(axis=0)).pvalue > 0.01
    for first, last in ((0, 256), (256, 512), (512, 700), (100, 600)):
        share = (last - first) / 700
        assert counts[:, first:last].sum(axis=1).var() == pytest.approx(
            700 * share * (1 - share), rel=0.2
        )


@pytest.mark.parametrize(
    "units", [{"block": 1}, {"block": 2}, {"clusters": [3, -8, 5, 0, 9, 1] * 5}]
)
def test_times_number_the_units(units):
    times = np.arange(30) * 7 % 13 - 4.5
    assert_as_reference(ordinary(30, 2, metrics="r2,median_ae", baseline=1, times=times, **units))


def test_more_columns_than_a_band():
    assert_as_reference(ordinary(14, 19, metrics="mae", baseline=17, groups=[0, 1] * 7))


def test_threads_do_not_show():
    case = ordinary(3000, 2, metrics="r2,max_error", baseline=0, n_resamples=6001)
    alone = in_core(case, threads=1)
    assert bits(in_core(case, threads=0), alone) == bits(alone, alone)
