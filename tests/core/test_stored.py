"""The stored forms of an accumulator."""

import copy
import json
import math
import pickle
import random
import struct
import zlib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from n4m._shared.binding import Groups, Options, Rows, Sums, Training
from n4m.stats import Accumulator, N4mError, score
from suite.oracle import NAMES


def fixture(name):
    return json.loads((Path(__file__).parents[1] / f"data/stored-{name}.json").read_text())


def with_rows(file):
    return [
        stored | {"rows": {name: file["rows"][name] for name in stored["given"]}}
        for stored in file["accumulators"]
    ]


STORED, EACH_METRIC = fixture("v1"), fixture("v1-each-metric")
VERSION_1 = STORED["accumulators"] + with_rows(EACH_METRIC)
VERSION_2 = with_rows(fixture("v2"))


def counts(*values):
    def varint(x):
        return bytes([x]) if x < 128 else bytes([x & 127 | 128]) + varint(x >> 7)

    return b"".join(map(varint, values))


def parts(*texts):
    return b"".join(counts(len(text)) + text for text in texts)


def numbers(*values):
    body = b""
    for value in values:
        size, place = int(abs(Fraction(value)) * 2**3232), 0
        while size and size % 2**32 == 0:
            size, place = size >> 32, place + 1
        digits = (size.bit_length() + 31) // 32
        body += counts(2 * digits + (value < 0)) + (counts(place) if digits else b"")
        body += size.to_bytes(4 * digits, "little")
    return body


def sealed(body):
    return body + struct.pack("<I", zlib.crc32(body))


def format_1(metrics, rows, sums, flags=8, version=1, largest=None):
    places = [NAMES.index(name) if name in NAMES else name for name in metrics]
    body = b"N4MA" + counts(version, flags, len(places), *places, *rows)
    return sealed(body + (b"" if largest is None else struct.pack("<d", largest)) + numbers(*sums))


ONE_ROW = counts(1, 0, 0) + numbers(1, 4)


def format_2(metrics="mae", sums="w abs_d", cells=(ONE_ROW,), flags=8, season=1, shape=(1, 1)):
    """As docs/accumulator.md has it. A sum's parameter follows a colon here."""
    body = b"N4MA" + counts(2, flags, len(metrics.split())) + parts(*metrics.encode().split())
    body += counts(season, len(sums.split()))
    for name, _, parameter in (word.partition(":") for word in sums.split()):
        body += parts(name.encode()) + (struct.pack("<d", float(parameter)) if parameter else b"")
    return sealed(body + counts(*shape) + parts(*cells))


def status_of(data):
    with pytest.raises(N4mError) as caught:
        Accumulator.from_bytes(data)
    return caught.value.status


def test_the_bytes_are_as_documented():
    y, p = [Fraction(x) for x in (-0.1, -7, 1e-30)], [Fraction(x) for x in (0.3, -7.5, 2)]
    d = [b - a for a, b in zip(y, p, strict=True)]
    sums = numbers(3, sum(y), sum(x * x for x in y), sum(map(abs, d)), sum(x * x for x in d))
    documented = format_2("rmse mae r2", "w y yy abs_d dd", [counts(3, 0, 0) + sums])
    assert Accumulator().update(y, p).to_bytes() == documented


def test_groups_parameters_maxima_and_training_are_as_documented():
    rows = Rows(np.zeros((2, 1)), np.array([[1.0], [-5.0]]))
    rows = rows._replace(training=Training(np.array([1.0, 2, 8]), np.ones(3, np.int32)))
    sums = Sums(Options("huber(2),max_error,mase", season=2))
    cell = counts(2, 0, 1) + numbers(2, 6) + struct.pack("<d", 5) + numbers(7, 1, 1, 5)
    assert sums.update(rows, Groups(np.ones(2, np.int32), 2)).to_bytes() == format_2(
        "huber(2) max_error mase",
        "w abs_d max_abs_d naive_abs_d near_dd:2 far_w:2 far_abs_d:2",
        [b"", cell],
        flags=8 + 128,
        season=2,
        shape=(2, 1),
    )


def test_sums_go_by_name_and_not_by_place():
    swapped = format_2(sums="abs_d w", cells=[counts(1, 0, 0) + numbers(4, 1)])
    assert Accumulator.from_bytes(swapped).to_bytes() == format_2()


@pytest.mark.parametrize(
    "stored",
    VERSION_1,
    ids=lambda stored: str(stored["options"]["metrics"]) if "given" in stored else stored["name"],
)
def test_version_1_opens_whole_updates_and_merges(stored):
    def shown(scores):
        return {name: float(scores[name]).hex() for name in stored["scores"]}

    old = Accumulator.from_bytes(bytes.fromhex(stored["bytes"]))
    assert Accumulator.from_bytes(old.to_bytes()).to_bytes() == old.to_bytes()
    new, rows = Accumulator(**stored["options"]), stored["rows"]
    if not rows:
        rows = {name: x for name, x in EACH_METRIC["rows"].items() if name != "weights"}
        ours, theirs = old.update(**rows).result(), new.update(**rows).result()
        assert len(ours) >= 4
        assert dict(ours) == {name: theirs[name] for name in ours}
        return
    assert shown(old.result()) == stored["scores"]
    assert set(old.result()) <= set(stored["scores"])
    new.update(**rows)
    twice = shown(copy.copy(new).update(**rows).result())
    assert shown(copy.copy(old).update(**rows).result()) == twice
    assert shown(copy.copy(old).merge(new).result()) == twice
    assert shown(new.merge(old).result()) == twice


def test_all_merges_with_the_all_of_a_release_that_had_fewer_metrics():
    earlier = format_1(["sse", "mse"], [1, 0], [1, 4], flags=8 + 2)
    for step in (1, -1):
        a, b = [Accumulator.from_bytes(earlier), Accumulator("all").update([0], [4])][::step]
        assert dict(a.merge(b).result()) == {"sse": 20, "mse": 10}
    with pytest.raises(N4mError, match="differ in metrics"):
        Accumulator.from_bytes(earlier).merge(Accumulator.from_bytes(format_2(flags=8 + 2)))


@pytest.mark.parametrize("stored", VERSION_2)
def test_version_2_opens_whole_and_merges(stored):
    data, rows = bytes.fromhex(stored["bytes"]), stored["rows"]
    old = Accumulator.from_bytes(data)
    assert old.to_bytes() == data
    assert {name: float(old.result()[name]).hex() for name in stored["scores"]} == stored["scores"]
    more = {name: x for name, x in rows.items() if name != "y_train"}
    merged = old.merge(Accumulator(**stored["options"]).update(**more)).result()
    fresh = Accumulator(**stored["options"]).update(**rows).update(**more).result()
    assert merged == {name: fresh[name] for name in merged}


def test_pickles_of_version_2_open():
    old = {name: pickle.loads(bytes.fromhex(x)) for name, x in fixture("v2")["pickles"].items()}
    assert old["accumulator"].result() == old["scores"]
    for scores in (old["accumulator"].result(), old["scores"]):
        assert scores.to_frame().mae.to_dict() == {"fat": 1, "water": 3}
    assert (old["intervals"].mae, old["intervals"].n_units) == ((2, 2, 2, 0, 0), 12)
    assert (old["comparison"].difference, old["comparison"].p_value) == (1, 2**-11)
    assert old["significance"].p_value == 0.04


def test_pickles_of_version_1_open():
    accumulator, scores, error = pickle.loads(bytes.fromhex(STORED["pickle"]))
    assert accumulator.result() == scores == score([1, 3, 5, 7], [2, 2, 6, 6])
    assert (error.status, error.row) == (1, 3)


def test_every_flipped_bit_and_extra_byte_is_refused():
    good = Accumulator().update([1.1, 2], [3, 4.7]).to_bytes()
    flipped = (
        (int.from_bytes(good) ^ 1 << bit).to_bytes(len(good)) for bit in range(8 * len(good))
    )
    for bad in [*flipped, good + b"\0", sealed(good[:-4] + b"\0"), sealed(good[:-5]), b""]:
        with pytest.raises(N4mError) as caught:
            Accumulator.from_bytes(bad)
        assert caught.value.status == 14


WEIGHTED, OMITS, HAS_K = 8 + 16, 8 + 1, 8 + 4
IMPOSSIBLE = {
    "a metric beyond the table": ([99], [1, 0], [1, 1]),
    "a maximum of no rows": (["max_error"], [0, 1], [0], OMITS, 1, 1.0),
    "version 0": (["mae"], [1, 0], [1, 1], 8, 0),
    "no metric": ([], [1, 0], [1]),
    "a metric twice": (["mae", "mae"], [1, 0], [1, 1]),
    "a metric that cannot stream": (["mae", "median_ae"], [1, 0], [1, 1]),
    "weight unlike the count": (["mae"], [2, 0], [3, 1]),
    "weight too large": (["mae"], [1, 0], [2**1025, 1], WEIGHTED),
    "no weight": (["mae"], [1, 0], [0, 0], WEIGHTED),
    "a negative sum of squares": (["mse"], [2, 0], [2, -1]),
    "a sum too large": (["mae"], [1, 0], [1, 2**1026]),
    "a sum too fine": (["mae"], [1, 0], [1, Fraction(1, 2**1075)]),
    "a negative variance": (["r2"], [2, 0], [2, 4, 7, 1]),
    "a variance of one row": (["r2"], [1, 0], [1, 1, 2, 1]),
    "a negative variance of d": (["sep"], [2, 0], [2, 4, 7]),
    "a bias above the mae": (["bias", "mae"], [2, 0], [2, 3, 2]),
    "an mae above the rmse": (["mae", "rmse"], [2, 0], [2, 4, 7]),
    "an rmse without an mae": (["mae", "rmse"], [2, 0], [2, 0, 7]),
    "a correlation above 1": (["pearson_r"], [2, 0], [2, 0, 1, 0, 1, 2]),
    "an afe above the gmfe": (["afe", "gmfe"], [2, 0, 2], [2, 2, 3, 1]),
    "more ratios than rows": (["within_2fold"], [1, 0, 2], [1, 2, 1]),
    "more within than ratios": (["within_2fold"], [3, 0, 1], [3, 1, 2]),
    "a ratio's weight unlike its count": (["within_2fold"], [3, 0, 1], [3, 2, 1]),
    "omitted rows without the policy": (["mae"], [1, 1], [1, 1]),
    "too many rows": (["mae"], [2**52, 2**52], [2**52, 1], OMITS),
    "too large a k": (["mae"], [2**53, 1, 0], [1, 1], HAS_K),
    "rows before the start": (["mae"], [1, 0], [1, 1], 0),
    "a start without rows": (["mae"], [0, 0], [0, 0]),
    "a NaN maximum": (["max_error"], [1, 0], [1], 8, 1, np.nan),
    "a maximum below the bias": (["max_error", "bias"], [1, 0], [1, 9], 8, 1, 1.0),
    "a maximum below the mae": (["max_error", "mae"], [1, 0], [1, 9], 8, 1, 1.0),
    "a maximum below the rmse": (["max_error", "mse"], [1, 0], [1, 9], 8, 1, 1.0),
}


@pytest.mark.parametrize("state", IMPOSSIBLE.values(), ids=IMPOSSIBLE)
def test_an_impossible_state_of_version_1_is_refused_behind_a_valid_checksum(state):
    assert status_of(format_1(*state)) == 14


def of_one_row(metric, sums, *values):
    return {
        "metrics": metric,
        "sums": f"w {sums}",
        "cells": [counts(1, 0, 0) + numbers(1, *values)],
    }


DEVIANCE = "n_without_deviance:1 deviance:1"


def test_rounded_terms_keep_their_bits():
    """A stored sum must go on merging with new ones, so its terms may never change."""
    rng = random.Random(0)
    y, p = ([math.ldexp(0.5 + rng.random(), rng.randint(-2, 2)) for _ in range(500)] for _ in "yp")
    powers = [f"deviance({power})" for power in (-1, 1, 1.5, 2, 3)]
    stored = Accumulator(["smape", "msle", "mape(1)", "within_fold(1.5)", *powers]).update(y, p)
    assert zlib.crc32(stored.to_bytes()[:-4]) == 0xA5ABE4AB
    assert (
        Accumulator.from_bytes(format_2(**of_one_row("deviance(1)", DEVIANCE, 0, 3))).result()[
            "deviance(1)"
        ]
        == 3
    )


NAIVE = {"metrics": "mase", "sums": "w abs_d naive_abs_d"}
MALFORMED = {
    "another spelling": {"metrics": "MAE"},
    "a sum lacking": {"sums": "w"},
    "a sum twice": {"sums": "w w"},
    "a sum too many": {"sums": "w abs_d dd"},
    "another parameter": {"metrics": "huber(2)", "sums": "w near_dd:2 far_w:2 far_abs_d:3"},
    "no season": {"season": 0},
    "whole rows omitted, and none": {"flags": 8 + 256},
    "weights before any row": {"flags": 16},
    "a metric without its k": {"metrics": "aic", "sums": "w dd"},
    "all with a metric that its rows rule out": {"metrics": "mae q2", "flags": 8 + 2},
    "more cells than bytes": {"shape": (2**31, 2**31)},
    "no column": {"shape": (1, 0), "cells": []},
    "a cell too few": {"shape": (2, 1)},
    "a cell too many": {"cells": [ONE_ROW, b""]},
    "a cell too long": {"cells": [ONE_ROW + b"\0"]},
    "a padded count": {"cells": [b"\x81\0" + ONE_ROW[1:]]},
    "a count without end": {"cells": [b"\x81" * 9]},
    "a negative zero": {"cells": [counts(1, 0, 0) + numbers(1) + counts(1)]},
    "a zero digit": {"cells": [counts(1, 0, 0) + numbers(1) + counts(2, 101) + bytes(4)]},
    "training unannounced": NAIVE | {"cells": [counts(1, 0, 1) + numbers(1, 4, 1)]},
    "naive errors of no rows": NAIVE | {"cells": [ONE_ROW + numbers(1)], "flags": 8 + 128},
    "rows before the start": NAIVE | {"cells": [ONE_ROW + numbers(0)], "flags": 128},
    "an smape above 2": of_one_row("smape", "symmetric", 2.5),
    "more within a fold than have a ratio": of_one_row(
        "within_fold(3)", "n_ratio ratio_w within_fold_w:3", 0, 0, 1
    ),
    "a negative square of logarithms": of_one_row("rmsle", "n_without_log log_dd", 0, -1),
    "half a row without a logarithm": of_one_row("msle", "n_without_log log_dd", 0.5, 1),
    "a negative deviance": of_one_row("deviance(1)", DEVIANCE, 0, -1),
    "a deviance beyond its clipping": of_one_row("deviance(1)", DEVIANCE, 0, 2**3083),
    "a sum that cannot stream": of_one_row("spearman_r", "rank_yy rank_pp rank_yp", 0, 0, 0),
    "a y above its size": {
        "metrics": "wape pbias",
        "sums": "w y d abs_d abs_y",
        "cells": [counts(1, 0, 0) + numbers(1, 2, 0, 0, 1)],
    },
}


@pytest.mark.parametrize("changes", MALFORMED.values(), ids=MALFORMED)
def test_what_no_writer_writes_is_refused_behind_a_valid_checksum(changes):
    assert Accumulator.from_bytes(format_2()).result().mae == 4
    assert status_of(format_2(**changes)) == 14


LATER = [
    format_1(["mae"], [1, 0], [1, 1], 8, 3),
    format_2("energy_score"),
    format_2(sums="w cubes"),
]


@pytest.mark.parametrize("data", LATER, ids=["version", "metric", "sum"])
def test_bytes_of_a_later_release_ask_for_an_upgrade(data):
    with pytest.raises(N4mError, match="upgrade"):
        Accumulator.from_bytes(data)
    assert status_of(data) == 15
