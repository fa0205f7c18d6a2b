"""The races. Each section yields rows of the table."""

import importlib
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import peers
import polars as pl
from measure import Row, medians, race, ulps
from peers import BUILD, Array, Three

from n4m.stats import score, score_frame

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "tests"))
Sample = importlib.import_module("suite.oracle").Sample

# Large inputs repeat a sample of this size, whose exact scores the oracle has time for.
PERIOD = 100_000
RNG = np.random.default_rng(0)


def exact(*arrays: Array) -> Three:
    sample = Sample(*(x[:PERIOD].tolist() for x in arrays))
    return tuple(map(sample.score, ("rmse", "mae", "r2")))


def repeated(n: int, *arrays: Array) -> list[Array]:
    return [np.resize(x, n) for x in arrays]


def ordinary(n: int) -> list[Array]:
    y = RNG.normal(50, 10, PERIOD)
    return repeated(n, y, y + RNG.normal(0, 2, PERIOD))


def ours(y: Array, p: Array, weights: Array | None = None) -> Three:
    return tuple(score(y, p, weights=weights, threads=1).values())


def against(
    work: str, name: str, peer: Callable[..., Any], target: Any, *arrays: Array, call: Any = None
) -> Row:
    times = race(call or partial(ours, *arrays), partial(peer, *arrays))
    right, theirs = exact(*arrays), peer(*arrays)
    errors = ulps(ours(*arrays), right), ulps(theirs, right) if isinstance(theirs, tuple) else None
    return Row(work, name, *times, target, *errors)


def large() -> Iterator[Row]:
    yield against("10⁷ pairs", "libn4m", peers.libn4m, (8, 5), *ordinary(10**7))
    y, p = ordinary(3 * 10**7)
    for name, peer, target in [
        ("libn4m", peers.libn4m, (12, 7)),
        ("scikit-learn", peers.scikit_learn, (12, 7)),
        ("NumPy by hand", peers.numpy_by_hand, (5, 3)),
        ("Numba, mean first", peers.numba_two_passes, (1, 0.7)),
        ("Numba, one pass", peers.numba_one_pass, (1, 0.7)),
        ("only reading", peers.read_only, (0.67, 0.4)),
    ]:
        yield against("3·10⁷ pairs", name, peer, target, y, p)
    times = race(lambda: score(y, p, threads=2), partial(ours, y, p))
    yield Row("3·10⁷ pairs, two threads", "our one thread", *times, (1.4, 1.4))


def small() -> Iterator[Row]:
    y, p = ordinary(100)
    work, call = "100 pairs, from Python", partial(score, y, p)
    yield against(work, "NumPy by hand", peers.numpy_by_hand, (3, 3), y, p, call=call)
    yield against(work, "scikit-learn", peers.scikit_learn, (100, 100), y, p, call=call)
    output("cc", "-O2", HERE / "calls.c", "-ldl", "-o", BUILD / "calls")
    rounds = json.loads(output(BUILD / "calls", BUILD / "libn4m_stats.so", peers.LIBN4M))
    yield Row("100 pairs, from C", "libn4m", *medians(rounds), (1, 1))


def hard() -> Iterator[Row]:
    n, noise = 10**7, RNG.normal(0, 0.2, PERIOD)
    normal, usual = RNG.normal(size=PERIOD), ordinary(n)
    half, decades = RNG.random(PERIOD) < 0.5, 10 ** RNG.uniform(-30, 30, PERIOD)
    for work, y, p, target in [
        ("standard normal", normal, normal + noise, (8, 4.8)),
        ("half the rows zero", normal * half, (normal + noise) * half, (8, 4.8)),
        ("log-normal, σ = 2", np.exp(2 * normal), np.exp(2 * normal + noise), (5, 3)),
        ("over 60 decades", decades, decades * np.exp(noise), (1.3, 1.3)),
    ]:
        y, p = repeated(n, y, p)
        times = race(partial(ours, y, p), partial(peers.libn4m, *usual))
        yield Row(
            f"10⁷ pairs, {work}",
            "libn4m on ordinary data",
            *times,
            target,
            ulps(ours(y, p), exact(y, p)),
        )
    arrays = *ordinary(4 * 10**6), *repeated(4 * 10**6, RNG.random(PERIOD))
    yield against("4·10⁶ weighted pairs", "scikit-learn", peers.scikit_learn, (4, 2.5), *arrays)


def groups() -> Iterator[Row]:
    y, p = ordinary(5 * 10**6)
    for count, target in ((1000, 1), (250_000, 0.5)):
        codes = RNG.integers(0, count, len(y))
        frame = pl.DataFrame({"g": codes, "y": y, "p": p})
        calls = partial(score_frame, frame, "y", "p", by="g"), partial(peers.polars_by_hand, frame)
        right = exact(y[codes == 0], p[codes == 0])
        errors = (ulps(call().select("rmse", "mae", "r2").row(0), right) for call in calls)
        work = f"5·10⁶ rows in {count:,} groups, all threads"
        yield Row(work, "Polars by hand", *race(*calls), (target, target), *errors)


def layouts() -> Iterator[Row]:
    y, p = ordinary(10**7)
    gaps = np.where(RNG.random(len(y)) < 0.01, np.nan, p)
    one_thread = partial(score, threads=1)
    for work, call in {
        "float32": partial(one_thread, y.astype("f4"), p.astype("f4")),
        "as C-ordered (n, 8)": partial(one_thread, y.reshape(-1, 8), p.reshape(-1, 8)),
        "1% omitted": partial(one_thread, y, gaps, nan_policy="omit"),
    }.items():
        yield Row(f"10⁷ pairs, {work}", "our float64", *race(call, partial(ours, y, p)))
    times = race(
        partial(one_thread, y, p, metrics="all"),
        lambda: (np.quantile(y, [0.25, 0.75]), np.median(np.abs(p - y))),
        3,
    )
    yield Row('10⁷ pairs, metrics="all"', "NumPy's quartiles and median alone", *times)
    more = ordinary(10**8)
    yield Row("10⁸ pairs", "our 10⁷ pairs", *race(partial(ours, *more), partial(ours, y, p)))


def wasm() -> Iterator[Row]:
    y, p = ordinary(10**6)
    np.concatenate([y, p]).tofile(BUILD / "pairs.f64")
    results, right = json.loads(output("node", HERE / "wasm.js", BUILD / "pairs.f64")), exact(y, p)
    for (name, result), target in zip(results.items(), (0.33, 1.5), strict=True):
        errors = (ulps(values[::-1], right[::-1]) for values in result["values"])
        yield Row(
            "10⁶ pairs, WASM in Node", name, *medians(result["rounds"]), (target, target), *errors
        )


def fit() -> Iterator[Row]:
    times = json.loads(
        output(BUILD / "sbmlsim/bin/python", HERE / "fit_tables.py").splitlines()[-1]
    )
    yield Row("mappings_df, 3,000 curves", "sbmlsim", *medians(times["sbmlsim"]), (100, 100))
    yield Row(
        "mappings_df, 30,000 curves",
        "our 3,000 curves",
        *medians(times["growth"]),
        (1 / 13, 1 / 13),
    )


def output(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True
    ).stdout


SECTIONS = {
    section.__name__: section for section in (large, small, hard, groups, layouts, wasm, fit)
}
