"""The C library against that of release 0.2.0, which looked at each block before it summed it."""

import ctypes
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import BUILD, Row, race
from peers import Array
from samples import jumping, ordinary

from n4m._shared.binding import ffi, lib

RELEASE = BUILD / "peers/release/build/libn4m_stats.so"


def _scoring(path: Path, y: Array, p: Array) -> Callable[[], None]:
    """The default metrics on one thread."""
    library = ctypes.CDLL(str(path))
    context, config, result = (ctypes.c_void_p() for _ in range(3))
    library.n4m_context_create(ctypes.byref(context))
    library.n4m_context_set_num_threads(context, 1)
    library.n4m_stats_config_create(context, ctypes.byref(config))
    pairs = lib.n4m_stats_pairs(*(ffi.from_buffer("double[]", x) for x in (y, p)), len(y))
    pairs.struct_size = ffi.offsetof("n4m_stats_input_t", "n_targets")  # as it was then
    described = bytes(ffi.buffer(ffi.addressof(pairs)))

    def call() -> None:
        if library.n4m_stats_score(context, config, described, ctypes.byref(result)):
            raise ValueError(f"{path} refuses this data")
        library.n4m_stats_result_destroy(result)

    return call


def rows() -> Iterator[Row]:
    if not RELEASE.exists():
        print("The rows against the release need the history of this checkout.", file=sys.stderr)
        return
    for work, (y, p) in {
        "16,384 pairs in the cache": ordinary(2**14),
        "16,384 pairs whose size jumps every 1,000 rows": jumping(2**14),
        "10⁷ pairs whose size jumps every 1,000 rows": jumping(10**7),
    }.items():
        ours, theirs = _scoring(BUILD / "libn4m_stats.so", y, p), _scoring(RELEASE, y, p)
        yield Row(work, "our release 0.2.0", *race(ours, theirs))
