"""A float32 grid of times, latitudes and longitudes."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from measure import Row, race
from samples import one_thread, ordinary

SHAPE = 100, 250, 400


def _over_time(y: Any, p: Any) -> tuple[Any, ...]:
    """In float32 throughout, with one temporary array."""
    d = p - y
    squares, sizes = np.einsum("tij,tij->ij", d, d), np.abs(d, out=d).mean(0)
    np.subtract(y, y.mean(0), out=d)
    return np.sqrt(squares / len(y)), sizes, 1 - squares / np.einsum("tij,tij->ij", d, d)


def _over_space(y: Any, p: Any, weights: Any) -> Any:
    d = p - y
    return np.sqrt(np.einsum("tij,tij->ti", d, d) @ weights / (weights.sum() * y.shape[2]))


def rows() -> Iterator[Row]:
    size = int(np.prod(SHAPE))
    y, p = (x.astype(np.float32).reshape(SHAPE) for x in ordinary(size, period=size))
    work = "float32 grid of 100 × 250 × 400"
    ours, theirs = partial(one_thread, y, p, axis=0), partial(_over_time, y, p)
    np.testing.assert_allclose(ours().r2, theirs()[2], rtol=1e-4)
    yield Row(f"{work}, over time", "NumPy", *race(ours, theirs))

    weights = np.cos(np.radians(np.linspace(-89, 89, SHAPE[1])))
    ours = partial(one_thread, y, p, axis=(1, 2), metrics="rmse", weights=weights[:, None])
    by_hand = partial(_over_space, y, p, weights)
    np.testing.assert_allclose(ours().rmse, by_hand(), rtol=1e-4)
    yield Row(f"{work}, RMSE over space by latitude", "NumPy's `einsum`", *race(ours, by_hand))
