"""The bootstrap of the C library."""

import numbers
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._native import ffi, lib
from .errors import N4mError
from .fields import Fields, fields_from
from .library import call, text
from .options import Options, config_of, whole_number
from .rows import Groups, Rows, address_of, call_with_input

Progress = Callable[[float], object]

DEFAULT_RESAMPLING = lib.n4m_stats_resampling()
UNLABELLED: int = lib.N4M_STATS_UNLABELLED


class Resampling(NamedTuple):
    confidence_level: float
    n_resamples: int
    seed: int
    block: int  # 0 for none
    baselines: tuple[int, ...] = ()  # a column for each target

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


def bootstrap_rows(
    options: Options,
    rows: Rows,
    resampling: Resampling,
    progress: Progress,
    *,
    groups: Groups | None = None,
    clusters: NDArray[np.int32] | None = None,
    threads: int = 0,
) -> Fields:
    """The fields that n4m/uncertainty.h lists. What `progress` raises ends the call."""
    asked = ffi.new("n4m_stats_resampling_t *", DEFAULT_RESAMPLING)
    asked.confidence_level, asked.n_resamples, asked.seed, asked.block, baselines = resampling
    kept = address_of(clusters), ffi.new_handle(progress), ffi.new("int64_t[]", baselines)
    asked.clusters, asked.progress_state, asked.progress = *kept[:2], lib.report_progress
    if baselines and rows.targets:
        asked.baselines = kept[2]
    elif baselines:
        [asked.baseline] = baselines

    def run(described: Any) -> Fields:
        return fields_from(lib.n4m_stats_bootstrap, config_of(options), described, asked)

    call(lib.n4m_context_set_num_threads, threads)
    fields: Fields = call_with_input(run, rows, groups)
    return fields
