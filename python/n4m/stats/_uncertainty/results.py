"""What `bootstrap`, `compare` and the t-tests return."""

from typing import Any, NamedTuple

import numpy as np

from n4m._shared.binding import is_count
from n4m._shared.binding.resampling import interval_text, p_text
from n4m.stats._results.scores import Scores
from n4m.stats._uncertainty.text import p_note

_MOST_SHOWN = 8


class Interval(NamedTuple):
    """A score with its confidence interval. For several columns, each part is an array.

    `n_undefined` counts the resamples that have no score, which the other parts leave out.

    >>> print(Interval(2.6687, 2.2371, 3.3749, 0.2791, 0))
    2.67 [2.24, 3.37]
    """

    estimate: Any
    low: Any
    high: Any
    standard_error: Any
    n_undefined: Any

    def __str__(self) -> str:
        estimates, lows, highs = (np.ravel(part)[:_MOST_SHOWN].tolist() for part in self[:3])
        more = ["..."] * (np.size(self.estimate) > _MOST_SHOWN)
        return "  ".join([*map(interval_text, estimates, lows, highs), *more])


class ResampledP(float):
    """A p-value that remembers how many resamples it came from, to know if it is at its floor."""

    n_resamples = 0

    @classmethod
    def of(cls, p: float, n_resamples: int) -> "ResampledP":
        made = cls(p)
        made.n_resamples = n_resamples
        return made


class Comparison(NamedTuple):
    """One prediction's score minus another's, with its interval and its two-sided p-value.

    >>> print(Comparison(-0.4312, -0.8051, -0.1207, 0.0123))
    -0.43 [-0.81, -0.12], p = 0.012
    """

    difference: float
    low: float
    high: float
    p_value: float

    def __str__(self) -> str:
        p = p_text(self.p_value, getattr(self.p_value, "n_resamples", 0))
        return f"{interval_text(*self[:3])}, {p_note(p)}"


class Significance(NamedTuple):
    """A t statistic, which has the sign of a minus b, and its two-sided p-value."""

    statistic: float
    p_value: float


class Intervals(Scores):
    """`Scores` that have an `Interval` for each metric.

    `n_units` counts the rows, clusters or blocks that each resample draws. Rows that are drawn
    by their times also have `block`, the length of a run.

    >>> from n4m.stats import bootstrap
    >>> bootstrap(range(40), [x % 7 for x in range(40)], block=5).n_units
    8
    """

    __slots__ = ("_flat",)

    def __init__(self, flat: Scores) -> None:
        """From scores such as rmse, rmse_low, rmse_high, rmse_se and rmse_undefined."""
        ends = ("", "_low", "_high", "_se", "_undefined")
        intervals = {
            name: Interval(*(flat[name + end] for end in ends))
            for name in flat
            if f"{name}_low" in flat.keys()  # noqa: SIM118 (Scores would try other spellings)
        }
        super().__init__(intervals | {name: flat[name] for name in filter(is_count, flat._places)})
        self._flat = flat

    def __missing__(self, name: str) -> Any:
        return self._flat[name] if name == "block" else super().__missing__(name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Intervals, (self._flat,)

    def to_frame(self) -> Any:
        """Returns a pandas frame with columns such as rmse, rmse_low, rmse_high and rmse_se.

        >>> from n4m.stats import bootstrap
        >>> bootstrap([1, 2, 4], [2, 3, 5], metrics="mae").to_frame()[["mae", "mae_low"]]
           mae  mae_low
        0  1.0      1.0
        """
        return self._flat.to_frame()

    def __repr__(self) -> str:
        lines = {name: str(interval) for name, interval in self.items()}
        for name in ("n", "n_omitted", "n_units", "block"):
            if name in self._flat:
                lines[name] = np.array2string(np.asarray(self._flat[name]), threshold=_MOST_SHOWN)
        width = max(map(len, lines))
        return "\n".join(f"{name:{width}}  {line}" for name, line in lines.items())
