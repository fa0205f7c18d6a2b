"""The core's texts, against Python's own formats."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest

from n4m._shared.binding import ffi, lib
from n4m._shared.binding.resampling import interval_text, p_text
from n4m.stats import compare, format_intervals


def by_python(*numbers):
    def exponent(x):
        return int(f"{x:.1e}".partition("e")[2])

    _, low, high = numbers
    style, reach = ".6g", high / 2 - low / 2
    if 0 < reach < math.inf:
        last, first = exponent(reach) - 1, exponent(max(abs(low), abs(high)))
        style = f".{max(-last, 0)}f" if -5 < first < 9 else f".{min(first - last, 17)}e"
    texts = (f"{x:z{style}}".replace("nan", "NaN").replace("inf", "Inf") for x in numbers)
    return "{} [{}, {}]".format(*texts)


def test_intervals_of_any_size():
    rng = np.random.default_rng(0)
    special = [0, -0.0, 0.125, 2.5, 9.995, 99.5, -0.004, 999999.5, 1e-5, 1e9, 5e-324, 1.7e308]
    cases = rng.choice([*special, math.nan, math.inf, -math.inf], (1500, 3)).tolist()
    for decades in (12, 300):
        x = rng.normal(size=1000) * 10 ** rng.uniform(-decades, decades, 1000)
        reach = abs(x) * 10 ** rng.uniform(-17, 3, 1000)
        cases += np.c_[x, x - reach, x + 2 * reach].tolist()
    assert [interval_text(*x) for x in cases] == [by_python(*x) for x in cases]


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ((0.0001, 9999), "< 0.0001"),
        ((0.0002, 9999), "0.0002"),
        ((0.0001 * 3, 9999, 3), "< 0.0003"),
        ((1 / 300, 299), "< 0.0034"),
        ((1e-5, 99999), "< 1e-05"),
        ((1e-9, 0), "1e-09"),
        ((1, 9, 10), "1"),
        ((0.1374, 9999), "0.14"),
        ((math.nan, 9999), "NaN"),
    ],
)
def test_p_values(arguments, text):
    assert p_text(*arguments) == text


def test_a_short_buffer_gets_the_start():
    buffer = ffi.new("char[]", b"#" * 8)
    assert lib.n4m_stats_format_interval(2, 1, 3, buffer, 5) == len("2.0 [1.0, 3.0]")
    assert ffi.buffer(buffer)[:6] == b"2.0 \0#"
    assert lib.n4m_stats_format_p(0.25, 0, 1, ffi.NULL, 0) == 4


def test_the_floor_reaches_a_comparison_and_a_table():
    y = np.arange(40.0)
    test = pickle.loads(pickle.dumps(compare(y, y + 1, y + 3, n_resamples=199)))
    assert str(test) == "-2 [-2, -2], p < 0.005"
    table = pd.DataFrame({"site": list("aaabb"), "prediction": list("xyzxy"), "mae_diff": 0.0})
    table["mae_p"] = [math.nan, 0.0002, 0.5, math.nan, 0.0002]
    assert format_intervals(table).mae_p.tolist() == ["NaN", "< 0.0002", "0.5", "NaN", "0.0002"]
