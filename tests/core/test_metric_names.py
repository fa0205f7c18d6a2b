"""Names of metrics, which C parses for every language."""

import math
import random

import pytest

from n4m._shared.binding import Options, describe, fields_of
from n4m.stats import METRICS, N4mError, score
from suite import oracle
from suite.case import Case
from suite.generator import any_double

WITH_EVERYTHING = {"k": 1, "reference": [1], "upper": [1], "train": [1]}
WEIGHTED = Case([1], [1], weights=[1], **WITH_EVERYTHING)
STREAMED = Case([1], [1], "accumulate", **WITH_EVERYTHING)


@pytest.mark.parametrize(
    ("typed", "spelt"),
    [
        (" Pinball ( .10 ) ", "pinball(0.1)"),
        ("pinball(-0.0)", "pinball(0)"),
        ("pinball(1e-99999999999)", "pinball(0)"),
        ("pinball(+1.)", "pinball(1)"),
        ("pinball(0.1000000000000000055511151231257827021181583404541015625)", "pinball(0.1)"),
        ("huber(1E3)", "huber(1000)"),
        ("huber(1e-6)", "huber(0.000001)"),
        ("huber(0.00000015)", "huber(1.5e-7)"),
        ("huber(1e21)", "huber(1e21)"),
        ("huber(1e23)", "huber(1e23)"),
        ("huber(9007199254740993)", "huber(9007199254740992)"),
        (f"huber(9007199254740993.{'0' * 300}1)", "huber(9007199254740994)"),
        ("huber(2.5e-324)", "huber(5e-324)"),
        ("NRMSE( SD )", "nrmse(sd)"),
        ("nse", "nse"),
        ("\r\n\tmae\n", "mae"),
    ],
)
def test_results_use_the_shortest_spelling(typed, spelt):
    assert describe(typed).name == spelt
    assert tuple(fields_of(Options(f"{typed},{spelt}"))) == ("n", "n_omitted", spelt)


def test_the_table_finds_a_name_as_it_is_asked_for():
    assert METRICS["pinball(0.9)"] == METRICS["pinball(q)"]._replace(name="pinball(0.9)")
    assert "pinball(0.9)" not in list(METRICS)
    assert not any(x in METRICS for x in ("pinball(2)", "rmsd", "mae,r2", "all", 3, None))


def test_a_number_has_the_digits_that_python_gives_it():
    def digits(text):
        return text.partition("e")[0].replace(".", "").strip("0")

    rng = random.Random(0)
    powers = [2.0**exponent for exponent in range(-1074, 1024, 7)]
    for x in [*powers, *(abs(any_double(rng)) or 1.0 for _ in range(500)), math.ulp(0), 1e308]:
        spelt = describe(f"huber({x:.30e})").name.removeprefix("huber(").removesuffix(")")
        assert (float(spelt), digits(spelt)) == (x, digits(repr(x)))


@pytest.mark.parametrize(
    "typed",
    [
        *("pinball", "pinball()", "pinball(q)", "pinball(0,5)", "pinball(1.1)", "pinball(-1e-9)"),
        *("pinball(nan)", "pinball(.)", "pinball(1e)", "pinball(0x1)", "pinball(0.5)(0.5)"),
        *("huber(0)", "huber(1e999)", "huber(inf)", f"huber({'1' * 500})", "interval_score(1)"),
    ],
)
def test_a_wrong_parameter_is_refused_with_an_example(typed):
    with pytest.raises(N4mError, match=r"must be a number .* as in \w+\([\d.]+\)") as caught:
        score([1], [2], metrics=typed)
    assert (caught.value.kind, caught.value.argument) == ("unknown_metric", "metrics")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("rsme", "rmse"),
        ("RMSEP", "rmse"),
        ("rmsecv", "rmse"),
        ("neg_mean_absolute_error", "mae"),
        ("mean_squared_error", "mse"),
        ("r2_score", "r2"),
        ("pearson", "pearson_r"),
        ("pinbal(0.1)", "pinball(q)"),
        ("nrmse(rang)", "nrmse(range)"),
        ("mae(2)", "mae"),
        ("WMAPE", "wape"),
        ("f20", "within_percent(20)"),
        ("F30", "within_percent(30)"),
        ("rRMSE", "nrmse"),
    ],
)
def test_an_unknown_name_suggests_the_nearest(typed, meant):
    with pytest.raises(N4mError) as caught:
        score([1], [2], metrics=typed)
    assert f"did you mean {meant}?" in str(caught.value)


def test_a_name_like_no_other_gets_the_whole_list():
    with pytest.raises(N4mError) as caught:
        score([1], [2], metrics="accuracy")
    assert str(caught.value).endswith(f'; use "all" alone, or any of {", ".join(METRICS)}')


def test_all_stands_alone():
    with pytest.raises(N4mError, match='"all" beside other names; use "all" alone'):
        score([1], [2], metrics="all,pinball(0.5)")


def test_a_call_takes_256_metrics():
    names = [f"huber({i})" for i in range(1, 258)]
    scores = score([0], [300], metrics=names[:256] * 2)
    assert list(scores.values()) == [i * (300 - i / 2) for i in range(1, 257)]
    with pytest.raises(N4mError, match="more than 256"):
        score([0], [300], metrics=names)


def test_the_table_is_what_the_oracle_takes_it_for():
    def row_of(name):
        return describe(name).formula, describe(name).better

    sampled = oracle.NAMES + oracle.BY_NAME
    every = [*sampled, *oracle.FURTHER, "crps(fair)"]
    assert set(map(row_of, every)) == {(m.formula, m.better) for m in METRICS.values()}
    for name in sampled:
        assert describe(name).weighted == oracle.allows(WEIGHTED, name), name
        assert describe(name).streams == oracle.allows(STREAMED, name), name
