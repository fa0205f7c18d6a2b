"""The accumulator, and its stored form."""

import copy
import json
import pickle
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from n4m.stats import METRICS, Accumulator, N4mError, score

STORED = json.loads((Path(__file__).parent / "data/stored-v1.json").read_text())


def varint(x):
    return bytes([x]) if x < 128 else bytes([x & 127 | 128]) + varint(x >> 7)


def sealed(body):
    return body + struct.pack("<I", zlib.crc32(body))


def encoded(metrics, counts, sums, flags=8, version=1, largest=None):
    """The format, as docs/accumulator.md has it."""
    ids = [list(METRICS).index(name) if name in METRICS else name for name in metrics]
    body = b"N4MA" + b"".join(map(varint, [version, flags, len(ids), *ids, *counts]))
    body += b"" if largest is None else struct.pack("<d", largest)
    for value in sums:
        size, place = int(abs(Fraction(value)) * 2**3232), 0
        while size and size % 2**32 == 0:
            size, place = size >> 32, place + 1
        digits = (size.bit_length() + 31) // 32
        body += varint(2 * digits + (value < 0)) + (varint(place) if digits else b"")
        body += size.to_bytes(4 * digits, "little")
    return sealed(body)


def test_the_bytes_are_as_documented():
    y, p = [Fraction(x) for x in (-0.1, -7, 1e-30)], [Fraction(x) for x in (0.3, -7.5, 2)]
    d = [b - a for a, b in zip(y, p, strict=True)]
    sums = [3, sum(y), sum(x * x for x in y), sum(map(abs, d)), sum(x * x for x in d)]
    assert Accumulator().update(y, p).to_bytes() == encoded(["rmse", "mae", "r2"], [3, 0], sums)


@pytest.mark.parametrize("stored", STORED["accumulators"], ids=lambda stored: stored["name"])
def test_version_1_opens_whole_and_merges_with_new_rows(stored):
    old = Accumulator.from_bytes(bytes.fromhex(stored["bytes"]))
    assert {name: float(x).hex() for name, x in old.result()._fields.items()} == stored["scores"]
    new = Accumulator(**stored["options"]).update(**stored["rows"])
    assert copy.copy(new).merge(old).result() == new.update(**stored["rows"]).result()


def test_all_merges_with_the_all_of_a_release_that_had_fewer_metrics():
    earlier = encoded(["sse", "mse"], [1, 0], [1, 4], flags=8 + 2)
    for step in (1, -1):
        a, b = [Accumulator.from_bytes(earlier), Accumulator("all").update([0], [4])][::step]
        assert dict(a.merge(b).result()) == {"sse": 20, "mse": 10}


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
def test_an_impossible_state_is_refused_behind_a_valid_checksum(state):
    with pytest.raises(N4mError) as caught:
        Accumulator.from_bytes(encoded(*state))
    assert caught.value.status == 14


LATER = [(["mae"], [1, 0], [1, 1], 8, 2), ([99], [1, 0], [1, 1])]


@pytest.mark.parametrize("state", LATER)
def test_bytes_of_a_later_release_ask_for_an_upgrade(state):
    with pytest.raises(N4mError, match="upgrade") as caught:
        Accumulator.from_bytes(encoded(*state))
    assert caught.value.status == 15


@pytest.mark.parametrize(
    ("options", "batch", "message"),
    [
        ({"metrics": "rmse"}, {}, "metrics"),
        ({"metrics": "rmse,mae,bias"}, {}, "metrics"),
        ({"k": 1}, {}, "differ in k"),
        ({"nan_policy": "omit"}, {}, "nan_policy"),
        ({}, {"weights": [1]}, "weights"),
        ({}, {"reference": [1]}, "reference"),
    ],
)
def test_unlike_accumulators_do_not_merge(options, batch, message):
    accumulator = Accumulator().update([1], [2])
    before = accumulator.to_bytes()
    with pytest.raises(N4mError, match=message):
        accumulator.merge(Accumulator(**options).update([1], [2], **batch))
    assert accumulator.to_bytes() == before


def test_a_failed_update_changes_nothing():
    accumulator = Accumulator().update([1], [2])
    before, y = accumulator.to_bytes(), np.ones(3_000_000, np.int64)
    y[-1] = 2**53 + 1
    with pytest.raises(N4mError, match="row 2999999"):
        accumulator.update(y, y)
    assert accumulator.to_bytes() == before


def test_what_cannot_stream_says_so():
    with pytest.raises(N4mError, match="median_ae cannot stream"):
        Accumulator(["median_ae"])
    with pytest.raises(N4mError, match="no rows"):
        Accumulator().update([], []).result()


def test_threads_that_share_an_accumulator_lose_nothing():
    y, p = np.random.default_rng(0).normal(size=(2, 400, 5000))
    shared = Accumulator()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(shared.update, y, p))
    assert shared.result() == score(y.ravel(), p.ravel())
