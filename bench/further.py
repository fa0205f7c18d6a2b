"""Metrics that need further sums, against the default three on the same pairs."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from measure import Row, race
from samples import one_thread, ordinary

DEFAULT = "rmse,mae,r2"


def rows() -> Iterator[Row]:
    y, p = ordinary(3 * 10**7)
    works: dict[str, dict[str, Any]] = {
        "with `q2`": {"metrics": f"{DEFAULT},q2", "reference": p[::-1].copy()},
        "with `max_error` and `wape`": {"metrics": f"{DEFAULT},max_error,wape"},
        "`huber`": {"metrics": "huber(1.5)"},
    }
    for work, options in works.items():
        times = race(partial(one_thread, y, p, **options), partial(one_thread, y, p))
        yield Row(f"3·10⁷ pairs, {work}", "our default three", *times)
