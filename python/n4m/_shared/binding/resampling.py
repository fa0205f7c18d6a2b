"""The bootstrap of the C library."""

import numbers
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._native import ffi, lib
from .errors import SHAPE_MISMATCH, N4mError
from .fields import Fields, fields_from
from .library import call, text
from .options import Options, config_of, whole_number
from .rows import Groups, Rows, address_of, call_with_input

DEFAULT_RESAMPLING = lib.n4m_stats_resampling()
UNLABELLED: int = lib.N4M_STATS_UNLABELLED


class Resampling(NamedTuple):
    confidence_level: float
    n_resamples: int
    seed: int
    block: int  # 0 for none
    baselines: tuple[int, ...] = ()  # a column for each target
    ranks: bool = False  # whether the columns of each target are ranked

    @classmethod
    def checked(
        cls, confidence_level: Any, n_resamples: Any, seed: Any, block: Any
    ) -> "Resampling":
        if not (isinstance(confidence_level, numbers.Real) and 0 < float(confidence_level) < 1):
            raise N4mError(
                "confidence_level must be a number between 0 and 1, such as 0.95, not "
                f"{confidence_level!r}",
                argument="confidence_level",
            )
        if not (isinstance(seed, numbers.Integral) and 0 <= int(seed) < 2**64):
            raise N4mError(
                f"seed must be a whole number from 0 to 2^64 - 1, not {seed!r}", argument="seed"
            )
        if block is not None and whole_number(block, "block") < 1:
            raise N4mError(f"block is {block}; it counts the rows of a run", argument="block")
        return cls(
            float(confidence_level),
            whole_number(n_resamples, "n_resamples"),
            int(seed),
            0 if block is None else operator.index(block),
        )


def note_text(note: int) -> str:
    """Words that can follow "the interval of rmse "."""
    return text(lib.n4m_stats_note_text(note))


def _formatted(function: Any, *numbers: float) -> str:
    buffer = ffi.new("char[]", lib.N4M_STATS_TEXT_BYTES)
    function(*numbers, buffer, len(buffer))
    return text(buffer)


def interval_text(estimate: float, low: float, high: float) -> str:
    """All three end at the second digit of half the interval's width: "2.67 [2.24, 3.37]"."""
    return _formatted(lib.n4m_stats_format_interval, estimate, low, high)


def p_text(p: float, n_resamples: int, n_compared: int = 1) -> str:
    """Such as "0.012", or "< 0.0001" for the least that so many resamples and comparisons allow."""
    return _formatted(lib.n4m_stats_format_p, p, n_resamples, n_compared)


def bootstrap_rows(
    options: Options,
    rows: Rows,
    resampling: Resampling,
    progress: Callable[[float], object],
    *,
    groups: Groups | None = None,
    clusters: NDArray[np.int32] | None = None,
    times: NDArray[np.float64] | None = None,
    threads: int = 0,
) -> Fields:
    """The fields that n4m/uncertainty.h lists. What `progress` raises ends the call."""
    asked = ffi.new("n4m_stats_resampling_t *", DEFAULT_RESAMPLING)
    asked.confidence_level, asked.n_resamples, asked.seed, asked.block, baselines, ranks = (
        resampling
    )
    kept = address_of(clusters), ffi.new_handle(progress), ffi.new("int64_t[]", baselines)
    asked.clusters, asked.progress_state, asked.progress = *kept[:2], lib.report_progress
    if times is not None:
        asked.times = kept_times = ffi.from_buffer("double[]", np.ascontiguousarray(times, float))
        if len(kept_times) != rows.n_rows:
            raise N4mError(
                f"time has {len(kept_times)} values for {rows.n_rows} rows",
                SHAPE_MISMATCH,
                argument="time",
            )
    function = lib.n4m_stats_rank if ranks else lib.n4m_stats_bootstrap
    if baselines and rows.targets:
        asked.baselines = kept[2]
    elif baselines:
        [asked.baseline] = baselines

    def run(described: Any) -> Fields:
        return fields_from(function, config_of(options), described, asked)

    call(lib.n4m_context_set_num_threads, threads)
    fields: Fields = call_with_input(run, rows, groups)
    for role, kind in (("block", np.int64), ("flag", np.bool_)):
        fields.update({name: fields[name].astype(kind) for name in fields.names(role)})
    return fields
