"""What the groups of some rows are as series."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._native import ffi, lib


class Series(NamedTuple):
    """A n4m_stats_series_t. Its arrays are contiguous."""

    means: NDArray[np.int32] | None = None
    n_means: int = 0
    units: NDArray[np.int32] | None = None
    histories: NDArray[np.int32] | None = None
    n_histories: int = 0
    train_times: NDArray[np.float64] | None = None
    times_are_dates: bool = False
    keeps_order: bool = False
    cutoffs: NDArray[np.float64] | None = None

    def described(self) -> Any:
        """It is good for as long as this lasts."""
        described = ffi.new("n4m_stats_series_t *", lib.n4m_stats_series())
        for name, x in zip(self._fields, self, strict=True):
            if x is not None:
                is_array = isinstance(x, np.ndarray)
                setattr(described, name, ffi.cast("void *", ffi.from_buffer(x)) if is_array else x)
        return described
