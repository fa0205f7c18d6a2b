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
        if not 0 < low < high:
            return super().tick_values(low, high)
        decades = math.log10(high) - math.log10(low)
        powers = 10.0 ** np.arange(math.floor(math.log10(low)), math.log10(high))
        if decades < 1:
            ticks = _ticker.MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
        else:
            ticks = [*powers, *(3 * powers if decades < 2.5 else ())]
        ticks = [tick for tick in ticks if low <= tick <= high]
        # In font sizes: matplotlib's tick space counts 3 for a label along x, and 2 along y.
        length = max(self.axis.get_tick_space(), 1) * (3 if self.axis.axis_name == "x" else 2)
        widest = max((len(_label(tick)) for tick in ticks), default=0)
        gap = (0.65 * widest + 1 if self.axis.axis_name == "x" else 2) / length * decades
        kept: list[float] = []
        for tick in ticks:
            if all(abs(math.log10(tick) - math.log10(other)) >= gap for other in kept):
                kept.append(tick)
        return np.sort(kept)


def _label(value: float, _: object = None) -> str:
    if 1e-3 <= value < 1e4:
        return f"{value:.10g}"
    digits, _, exponent = f"{value:.9e}".partition("e")
    return f"{float(digits):.10g}e{int(exponent)}"


def tidy_ticks(ax: Any) -> None:
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_scale() == "log":
            axis.set_major_locator(_FewOnLog())
            axis.set_major_formatter(_label)
            axis.set_minor_locator(_ticker.NullLocator())
        else:
            axis.set_major_locator(_ticker.MaxNLocator(5, steps=[1, 2, 5, 10]))
            axis.set_major_formatter(formatter := _ticker.ScalarFormatter(useOffset=False))
            formatter.set_powerlimits((-3, 5))
