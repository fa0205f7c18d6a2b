"""Turns whatever holds times into the numbers that C takes: for dates, the seconds since 1970."""

import re
from typing import Any, NamedTuple

import numpy as np

from n4m._shared.binding import DTYPE_MISMATCH, Doubles, N4mError
from n4m._shared.input.containers import is_instance, is_xarray, native

_STARTS_AS_A_DATE = re.compile(r"\d{4}-\d\d")


class Times(NamedTuple):
    values: Doubles  # contiguous; NaN where one is missing
    are_dates: bool
    only_check: bool = False  # nobody has named them, so they must not reorder the rows


def times_of(x: Any, argument: str) -> Times:
    """Numbers, dates, periods, durations, or text that is all numbers or all ISO 8601 dates."""
    import pandas as pd

    if is_instance(x, "xarray", "CFTimeIndex"):
        return Times(x.asi8 / 1e6, are_dates=False)  # its calendar may have no weeks
    x = native(x.values if is_xarray(x) else x)
    column = x.to_pandas() if hasattr(x, "to_pandas") else x
    if np.ndim(column) != 1:
        raise N4mError(f"{argument} must have one time for each row", argument=argument)
    values = pd.Index(column, tupleize_cols=False)
    if isinstance(values, pd.PeriodIndex):
        values = values.to_timestamp()
    if values.dtype.kind in "iuf":
        return Times(np.ascontiguousarray(values.to_numpy(np.float64, na_value=np.nan)), False)
    if values.dtype.kind in "mM" and not isinstance(values.dtype, pd.ArrowDtype):
        ticks: Any = (values.tz_convert(None) if getattr(values, "tz", None) else values).to_numpy()
        zero = np.zeros((), ticks.dtype)
        return Times((ticks - zero) / np.timedelta64(1, "s"), values.dtype.kind == "M")
    codes, distinct = pd.factorize(values)
    parsed = _parsed(distinct.astype(object), argument)
    return parsed._replace(values=np.append(parsed.values, np.nan)[codes])


def _parsed(distinct: Any, argument: str) -> Times:
    import pandas as pd

    if not (numbers := pd.to_numeric(distinct.astype(str), errors="coerce")).isna().any():
        return times_of(numbers, argument)
    dates = pd.to_datetime(distinct.astype(str), format="ISO8601", utc=True, errors="coerce")
    for unread in distinct[dates.isna()][:1]:
        raise N4mError(
            f"{argument} has {unread!r}; give numbers, or dates that are written as 2024-01-31",
            DTYPE_MISMATCH,
            argument=argument,
        )
    return times_of(dates, argument)


def dates_along(labels: Any) -> Times | None:
    """Those of an index or a coordinate, if it has dates."""
    has_dates = hasattr(type(labels), "year")  # as pandas' dates and periods have, and cftime's
    return times_of(labels, "the index") if has_dates else None


def dates_in(column: Any) -> Times | None:
    """Those of a series of Narwhals, if it has dates, be it as text."""
    first = column.drop_nulls().head(1).to_list()
    if not (first and _STARTS_AS_A_DATE.match(str(first[0]))):
        return None
    try:
        return times_of(column, "")
    except N4mError:
        return None
