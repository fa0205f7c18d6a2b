"""Scores of rows, at once or through an accumulator."""

import functools
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ._native import ffi, lib
from .fields import Fields, fields_from, fields_of
from .library import call, returned
from .options import Options, config_of
from .rows import Groups, Rows, call_with_input


def score_rows(
    options: Options, rows: Rows, groups: Groups | None = None, threads: int = 0
) -> Fields:
    about = fields_of(options, bits=rows.bits)
    call(lib.n4m_context_set_num_threads, threads)
    score = functools.partial(
        fields_from, lib.n4m_stats_score, config_of(options), about=None if rows.series else about
    )
    fields: Fields = call_with_input(score, rows, groups)
    return fields


def calibrate_rows(
    options: Options, rows: Rows, groups: Groups | None = None, threads: int = 0
) -> Fields:
    """The fields of n4m_stats_calibration, each of shape (groups, columns, levels)."""
    call(lib.n4m_context_set_num_threads, threads)
    calibrate = functools.partial(fields_from, lib.n4m_stats_calibration, config_of(options))
    fields: Fields = call_with_input(calibrate, rows, groups)
    return fields.each(lambda x: x.reshape(groups.size if groups else 1, rows.n_columns, -1))


def _handle(make: Any, *arguments: Any) -> Any:
    pointer = returned("n4m_stats_accumulator_t *", make, *arguments)
    return ffi.gc(pointer, lib.n4m_stats_accumulator_destroy)


class Sums:
    """A C accumulator, with groups and columns. A call that fails changes nothing.

    C runs without the GIL, so while one thread changes it no other may use it.
    """

    __slots__ = ("handle",)

    def __init__(self, options: Options) -> None:
        self.handle = _handle(lib.n4m_stats_accumulator_create, config_of(options))

    @classmethod
    def _of(cls, make: Any, *arguments: Any) -> Self:
        sums = cls.__new__(cls)
        sums.handle = _handle(make, *arguments)
        return sums

    def blank(self) -> Self:
        """An empty one with the same options."""
        return self._of(lib.n4m_stats_accumulator_create_like, self.handle)

    @property
    def n_groups(self) -> int:
        return int(lib.n4m_stats_accumulator_groups(self.handle))

    @property
    def n_columns(self) -> int:
        return int(lib.n4m_stats_accumulator_columns(self.handle))

    def update(self, rows: Rows, groups: Groups | None = None, threads: int = 0) -> Self:
        """Costs rows plus groups.size, which may grow. There may be a training and no rows."""
        call(lib.n4m_context_set_num_threads, threads)
        add = functools.partial(call, lib.n4m_stats_accumulator_update, self.handle)
        call_with_input(add, rows, groups)
        return self

    def merge(self, other: "Sums", codes: NDArray[np.integer[Any]] | None = None) -> Self:
        """Adds group g of `other` to our group codes[g], at the cost of its groups alone."""
        if codes is None:
            call(lib.n4m_stats_accumulator_merge, self.handle, other.handle)
        else:
            view = ffi.from_buffer("int32_t[]", np.ascontiguousarray(codes, np.int32))
            call(lib.n4m_stats_accumulator_merge_groups, self.handle, other.handle, view, len(view))
        return self

    def fields(
        self, threads: int = 0, like: Rows | None = None, groups: Groups | None = None
    ) -> Fields:
        """`like` has the ks, the targets and the series, which sums do not keep."""
        call(lib.n4m_context_set_num_threads, threads)
        if like is None:
            return fields_from(lib.n4m_stats_accumulator_result, self.handle)
        finish = functools.partial(fields_from, lib.n4m_stats_accumulator_result_like, self.handle)
        fields: Fields = call_with_input(finish, like, groups)
        return fields

    def to_bytes(self) -> bytes:
        write = functools.partial(
            returned, "size_t", lib.n4m_stats_accumulator_to_bytes, self.handle
        )
        buffer = ffi.new("char[]", write(ffi.NULL, 0))
        return bytes(ffi.unpack(buffer, write(buffer, len(buffer))))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls._of(lib.n4m_stats_accumulator_from_bytes, data, len(data))

    def __getstate__(self) -> bytes:
        return self.to_bytes()

    def __setstate__(self, data: bytes) -> None:
        self.handle = self.from_bytes(data).handle
