"""Ticks that do not run into each other in a small panel."""

import math
from typing import Any

import numpy as np

from n4m._shared.drawing import import_matplotlib

_ticker = import_matplotlib("ticker")


class _FewOnLog(_ticker.LogLocator):  # type: ignore[misc, name-defined]
    """Where decades are too few, matplotlib labels every minor tick, as in 2×10¹ and 3×10¹."""

    def tick_values(self, low: float, high: float) -> Any:
        low, high = sorted((low, high))
        decades = math.log10(high) - math.log10(low) if low > 0 else math.inf
        if decades < 1:
            return _ticker.MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high)
        if decades < 2.5:
            powers = 10.0 ** np.arange(math.floor(math.log10(low)), math.log10(high))
            return np.outer(powers, [1, 3]).ravel()
        return super().tick_values(low, high)


def tidy_ticks(ax: Any) -> None:
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_scale() == "log":
            axis.set_major_locator(_FewOnLog(numticks=6))
            axis.set_major_formatter("{x:g}")
            axis.set_minor_locator(_ticker.NullLocator())
        else:
            axis.set_major_locator(_ticker.MaxNLocator(5, steps=[1, 2, 5, 10]))
            axis.set_major_formatter(formatter := _ticker.ScalarFormatter())
            formatter.set_powerlimits((-3, 5))
