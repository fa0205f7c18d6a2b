"""Calls on 100 pairs, where what surrounds the sums costs more than they do."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import peers
from measure import BUILD, HERE, Row, doubt_of, medians, output, race
from samples import against, ordinary

from n4m.stats import (
    Accumulator,
    Ensemble,
    Quantiles,
    regression_scores,
    score,
    score_frame,
    score_interval,
)

Call = Callable[[], Any]


def _forms(y: Any, p: Any) -> dict[str, tuple[Call, Call]]:
    """Each ordinary form of a call, and the same scores in NumPy by hand."""
    hand = peers.numpy_by_hand
    other, w, lower, upper = y[::-1].copy(), np.linspace(1, 2, 100), p - 1, p + 1
    ys, ps = (np.stack([x, x + 1, 2 * x, other], axis=1) for x in (y, p))
    pairs = {
        "float32": (y.astype("f4"), p.astype("f4")),
        "integers": (np.round(100 * y).astype(int), 100 * p),
        "strides": (ys[:, 0], ps[:, 0]),
    }
    converted = {
        "lists": (y.tolist(), p.tolist()),
        "Series": (pd.Series(y), pd.Series(p)),
    }
    levels = np.arange(1, 10) / 10
    x = p[:, None] + (levels - 0.5)
    sums, accumulator = np.zeros(5), Accumulator()

    def of_arrays(a: Any, b: Any) -> Any:
        return hand(np.asarray(a), np.asarray(b))

    def with_reference() -> Any:
        scores, e = hand(y, p), other - y
        return scores, 1 - 100 * scores[0] ** 2 / (e @ e)

    def weighted() -> Any:
        d, total = p - y, w.sum()
        c, wd = y - w @ y / total, w * d
        return np.sqrt((sse := wd @ d) / total), np.abs(wd).sum() / total, 1 - sse / ((w * c) @ c)

    def scaled() -> Any:
        d, e = p - y, other[1:] - other[:-1]
        return np.abs(d).mean() / np.abs(e).mean(), np.sqrt(d @ d / 100 / (e @ e / 99))

    def by_column() -> Any:
        d, c = ps - ys, ys - ys.mean(axis=0)
        sse = (d * d).sum(axis=0)
        return np.sqrt(sse / 100), np.abs(d).mean(axis=0), 1 - sse / (c * c).sum(axis=0)

    def intervals() -> Any:
        miss = np.maximum(np.maximum(lower - y, y - upper), 0)
        width = (upper - lower).mean()
        return 1 - np.count_nonzero(miss) / 100, width, width + 20 * miss.mean()

    def crps() -> Any:
        spread = np.sort(x) @ (2 * np.arange(9) - 8) / 81
        return np.abs(x - y[:, None]).mean() - spread.mean()

    def wis() -> Any:
        d = y[:, None] - x
        return 2 * np.maximum(levels * d, (levels - 1) * d).mean()

    def running() -> None:
        d = p - y
        sums[:] += 100, d @ d, np.abs(d).sum(), y.sum(), y @ y

    return {
        **{form: (partial(score, *x), partial(hand, *x)) for form, x in pairs.items()},
        **{form: (partial(score, *x), partial(of_arrays, *x)) for form, x in converted.items()},
        "(n, 1)": (partial(score, y[:, None], p[:, None]), partial(hand, y, p)),
        "`axis=None`": (partial(score, ys, ps, axis=None), partial(hand, ys.ravel(), ps.ravel())),
        "4 columns": (partial(score, ys, ps), by_column),
        "weighted": (partial(score, y, p, weights=w), weighted),
        "a reference": (
            partial(score, y, p, reference=other, metrics="rmse,mae,r2,q2"),
            with_reference,
        ),
        "`y_train`": (partial(score, y, p, y_train=other, metrics="mase,rmsse"), scaled),
        "intervals": (partial(score_interval, y, lower, upper, level=0.9), intervals),
        "an ensemble of 9": (partial(score, y, Ensemble(x)), crps),
        "9 quantiles": (partial(score, y, Quantiles(dict(zip(levels, x.T, strict=True)))), wis),
        "`Accumulator.update`": (partial(accumulator.update, y, p), running),
    }


def _into_frame(frame: pd.DataFrame) -> pd.DataFrame:
    rmse, mae, r2 = peers.numpy_by_hand(frame["y"].to_numpy(), frame["p"].to_numpy())
    return pd.DataFrame({"prediction": ["p"], "n": len(frame), "rmse": rmse, "mae": mae, "r2": r2})


def _by_group(frame: pd.DataFrame) -> pd.DataFrame:
    d = frame["p"] - frame["y"]
    groups = pd.DataFrame({"mse": d * d, "mae": d.abs(), "y": frame["y"]}).groupby(frame["g"])
    means = groups.mean()
    r2 = 1 - means["mse"] / groups["y"].var(ddof=0)
    return pd.DataFrame({"rmse": means["mse"] ** 0.5, "mae": means["mae"], "r2": r2}).reset_index()


def rows() -> Iterator[Row]:
    y, p = ordinary(100)
    work, plain = "100 pairs from Python", partial(score, y, p)
    yield against(work, "NumPy", peers.numpy_by_hand, y, p, call=plain)
    yield against(work, "scikit-learn", peers.scikit_learn, y, p, call=plain)
    for form, (ours, by_hand) in _forms(y, p).items():
        yield Row(f"100 rows, {form}", "NumPy", *race(ours, by_hand))
    frame = pd.DataFrame({"y": y, "p": p, "g": np.arange(100) % 4})
    for form, by, in_pandas in ("", None, _into_frame), (", in 4 groups", "g", _by_group):
        ours = partial(score_frame, frame, "y", "p", by=by)
        yield Row(
            f"100 rows, `score_frame`{form}", "pandas", *race(ours, partial(in_pandas, frame))
        )

    np.concatenate([y, p]).tofile(BUILD / "pairs.f64")
    output("cc", "-O2", HERE / "calls.c", "-ldl", "-o", BUILD / "calls")
    rounds = output(BUILD / "calls", BUILD / "pairs.f64", BUILD / "libn4m_stats.so", peers.LIBN4M)
    doubt = doubt_of(partial(regression_scores, y, p))
    yield Row("100 pairs from C", "libn4m", *medians(json.loads(rounds), doubt))
