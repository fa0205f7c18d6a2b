"""How a race is timed, and how far its results are from the truth."""

import math
import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

ROUNDS = 9
_LEAST_SECONDS = 0.02


class Row(NamedTuple):
    """`ratio` is the peer's time over ours, and a target is for AVX-512, then for AVX2."""

    work: str
    peer: str
    ours: float
    theirs: float
    ratio: float
    target: tuple[float, float] | None = None
    our_ulps: float | None = None
    their_ulps: float | None = None


def seconds(function: Callable[[], Any], repeats: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(repeats):
        function()
    return (time.perf_counter() - start) / repeats


def race(
    ours: Callable[[], Any], theirs: Callable[[], Any], rounds: int = ROUNDS
) -> tuple[float, float, float]:
    """The two take turns, so that both meet the same noise. Returns the medians of our time, of
    theirs, and of the ratio within a round."""
    repeats = [math.ceil(_LEAST_SECONDS / min(seconds(f), seconds(f))) for f in (ours, theirs)]
    return medians(
        [(seconds(ours, repeats[0]), seconds(theirs, repeats[1])) for _ in range(rounds)]
    )


def medians(pairs: Sequence[Sequence[float]]) -> tuple[float, float, float]:
    ours, theirs, ratios = zip(*((a, b, b / a) for a, b in pairs), strict=True)
    return statistics.median(ours), statistics.median(theirs), statistics.median(ratios)


def ulps(values: Sequence[float], exact: Sequence[float | None]) -> float:
    """The largest error, in units of the last place."""
    pairs = zip(values, exact, strict=False)
    return max(abs(value - right) / math.ulp(right) for value, right in pairs if right is not None)
