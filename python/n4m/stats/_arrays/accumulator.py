"""Scores of data that comes in pieces."""

import math
import os
import threading
from typing import Any, Self

from numpy import ndarray

from n4m._shared.binding import (
    DTYPE_MISMATCH,
    MetricNames,
    N4mError,
    NanPolicy,
    Options,
    Sums,
    thread_limit,
)
from n4m._shared.input.arguments import Cells, given
from n4m._shared.input.labels import Axis, Labels
from n4m.stats._arrays import shortcut
from n4m.stats._arrays.cells import common_cells
from n4m.stats._arrays.score import reduced
from n4m.stats._engine.reducer import Job
from n4m.stats._results.scores import Scores, scores_of

# A batch is summed by itself and then merged, unless it is short. So the lock is never held for
# long, and one can serve all accumulators. A fork waits for it, to copy none half changed.
_LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release
    )


class Accumulator:
    """Exact running sums: however rows are split, ordered and merged, the result is `score`'s.

    The options are those of `score`; "all" means all that can stream. Threads may share an
    accumulator, and a call that fails or is interrupted leaves it as it was.

    >>> Accumulator("mae").update([1, 2], [2, 3]).update([5], [9]).result().mae
    2.0
    """

    def __init__(
        self,
        metrics: MetricNames | None = None,
        k: int | None = None,
        nan_policy: NanPolicy = "raise",
        *,
        season: int = 1,
    ) -> None:
        self._sums = Sums(Options.checked(metrics, k, nan_policy, season=season))
        self._cells: Cells | None = None  # unknown after bytes, or vectors without a unit

    def update(
        self,
        y_true: Any,
        y_pred: Any,
        *,
        weights: Any = None,
        reference: Any = None,
        y_train: Any = None,
        axis: int | tuple[int, ...] | None = 0,
        dim: Any = None,
        threads: int | None = None,
    ) -> Self:
        """Adds a batch, as `score` takes it, and returns the accumulator.

        Every batch must have the same columns. Give weights or a reference with every batch or
        with none, and `y_train` with any one.

        >>> Accumulator("mae").update([[1, 10], [2, 20]], [[2, 13], [3, 23]]).result().mae
        array([1., 3.])
        """
        if dim is threads is None and axis == 0:
            plain = [ndarray, y_true, y_pred, weights, reference, None, None, y_train]
            with _LOCK:
                if shortcut.added(self._sums, plain) is not None:
                    return self
        with _LOCK:
            job = Job(self._sums.blank(), thread_limit(threads))
        optional = {"weights": weights, "reference": reference, "y_train": y_train}
        [(_, sums)], cells = reduced(job, given(y_true, {"y_pred": y_pred}, **optional), axis, dim)
        return self._add(sums, cells, "this batch")

    def merge(self, other: "Accumulator") -> Self:
        """Adds the rows of `other`, which must have the same options, and returns this one.

        >>> first, second = Accumulator().update([1], [2]), Accumulator().update([5], [8])
        >>> first.merge(second).result().mae
        2.0
        """
        if not isinstance(other, Accumulator):
            raise N4mError(
                f"other must be an Accumulator, not {type(other).__name__}; "
                "Accumulator.from_bytes opens stored bytes",
                DTYPE_MISMATCH,
            )
        return self._add(other._sums, other._cells, "other")

    def _add(self, sums: Sums, cells: Cells | None, name: str) -> Self:
        with _LOCK:
            cells = common_cells(self._cells, cells, name)
            self._sums.merge(sums)
            self._cells = cells
        return self

    def reset(self) -> Self:
        """Forgets all rows and any training series, and returns the accumulator.

        >>> Accumulator("mae").update([1], [9]).reset().update([1], [2]).result().mae
        1.0
        """
        with _LOCK:
            self._sums, self._cells = self._sums.blank(), None
        return self

    def result(self) -> Scores:
        """Returns the scores of the rows so far: floats for one column, and else arrays.

        >>> Accumulator("bias").update([1, 2], [2, 4]).result().bias
        1.5
        """
        with _LOCK:
            fields, cells = self._sums.fields(), self._cells
        size = len(fields["n"])
        if size == 1 or cells is None or math.prod(cells.shape) != size:
            cells = Cells(() if size == 1 else (size,), Labels({}))
        return scores_of(fields, cells)

    def to_bytes(self) -> bytes:
        """Returns the sums, which every later release reads, in any language and on any machine.

        They have the columns in a row, without labels. A pickle keeps their shape and labels.

        >>> Accumulator().to_bytes()[:4]
        b'N4MA'
        """
        with _LOCK:
            return self._sums.to_bytes()

    @classmethod
    def from_bytes(cls, data: bytes | bytearray | memoryview) -> Self:
        """Returns the accumulator that `to_bytes` stored. The bytes need not be trusted.

        >>> Accumulator.from_bytes(Accumulator().update([1], [3]).to_bytes()).result().rmse
        2.0
        """
        accumulator = cls()
        accumulator._sums = Sums.from_bytes(bytes(memoryview(data)))
        return accumulator

    def __getstate__(self) -> tuple[bytes, Any]:
        """Pickles must outlive our private classes, so the cells go as plain values."""
        with _LOCK:
            data, cells = self.to_bytes(), self._cells
        if cells is None:
            return data, None
        axes, unit, by_name = cells.labels
        plain = {i: tuple(axis) for i, axis in axes.items()}
        return data, (cells.shape, plain, unit, by_name, cells.coords)

    def __setstate__(self, state: tuple[bytes, Any]) -> None:
        data, cells = state
        self._sums, self._cells = Sums.from_bytes(data), None
        if cells is not None:
            shape, plain, unit, by_name, coords = cells
            axes = {i: Axis(*axis) for i, axis in plain.items()}
            self._cells = Cells(shape, Labels(axes, unit, by_name), coords)

    def __repr__(self) -> str:
        try:
            scores = self.result()
        except N4mError as error:
            lacks = error.argument if error.kind == "needs_argument" else "rows"
            return f"<Accumulator without {lacks}>"
        return f"<Accumulator of {', '.join(scores)}: n = {scores.n}>"
