"""How often the truth lies below each level of a forecast."""

from typing import TYPE_CHECKING, Any

from n4m._shared.binding import N4mError, NanPolicy, Options, calibrate_rows, thread_limit
from n4m._shared.input.arguments import given, lined_up
from n4m._shared.input.tiles import Tile

if TYPE_CHECKING:
    import pandas as pd


def calibration(
    y_true: Any,
    forecast: Any,
    *,
    weights: Any = None,
    nan_policy: NanPolicy = "raise",
    threads: int | None = None,
) -> "pd.DataFrame":
    """Returns each `level` of `Quantiles` or an `Ensemble`, and the `share` of truths below it.

    The two agree for a calibrated forecast. A truth that equals the quantile counts as below it.
    Of m members, the k-th smallest has the level k / (m + 1). All axes of the truth are pooled.

    >>> from n4m.stats import Quantiles
    >>> calibration([1, 2], Quantiles({0.1: [0, 0], 0.9: [3, 1]}))
       level  share
    0    0.1    0.0
    1    0.9    0.5
    """
    import pandas as pd

    options = Options.checked(None, nan_policy=nan_policy)
    grid = lined_up(given(y_true, {"forecast": forecast}, weights=weights), axis=None)
    tile = Tile.whole(grid.axes)
    try:
        fields = calibrate_rows(options, tile.rows(grid.arrays), threads=thread_limit(threads))
    except N4mError as error:
        raise tile.blame(error) from None
    return pd.DataFrame({name: fields[name].ravel() for name in ("level", "share")})
