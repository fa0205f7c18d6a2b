"""Turns whatever holds times into the numbers that C takes: for dates, the seconds since 1970."""

import contextlib
import datetime
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from n4m._shared.binding import DTYPE_MISMATCH, Doubles, N4mError
from n4m._shared.input.containers import is_instance, is_xarray, native

_STARTS_AS_A_DATE = re.compile(r"\d{4}-\d\d")
_HAS_A_ZONE = r"\d[T ]\d\d.*[Z+-]"
_NUMBERS, _DURATIONS = "numbers", "durations"


class Times(NamedTuple):
    values: Doubles  # contiguous; NaN where one is missing
    kind: str  # in the words of a message; times of two kinds cannot be compared
    only_check: bool = False  # nobody has named them, so they must not reorder the rows

    @property
    def are_dates(self) -> bool:
        return self.kind not in (_NUMBERS, _DURATIONS)


def times_of(x: Any, argument: str) -> Times:
    """Numbers, dates, periods, durations, or text that is all numbers or all ISO 8601 dates."""
    import pandas as pd

    if is_instance(x, "xarray", "CFTimeIndex"):
        return Times(x.asi8 / 1e6, _NUMBERS)  # its calendar may have no weeks
    x = native(x.values if is_xarray(x) else x)
    column = x.to_pandas() if hasattr(x, "to_pandas") else x
    if np.ndim(column) != 1:
        raise N4mError(f"{argument} must have one time for each row", argument=argument)
    values = pd.Index(column, tupleize_cols=False)
    if isinstance(values, pd.PeriodIndex):
        return Times(times_of(values.to_timestamp(), argument).values, f"periods {values.freqstr}")
    if values.dtype.kind in "iuf":
        return Times(np.ascontiguousarray(values.to_numpy(np.float64, na_value=np.nan)), _NUMBERS)
    if values.dtype.kind in "mM" and not isinstance(values.dtype, pd.ArrowDtype):
        kind = "dates without a time zone" if values.dtype.kind == "M" else _DURATIONS
        if getattr(values, "tz", None):
            values, kind = values.tz_convert(None), "dates with a time zone"
        ticks: Any = values.to_numpy()
        return Times((ticks - np.zeros((), ticks.dtype)) / np.timedelta64(1, "s"), kind)
    codes, distinct = pd.factorize(values)
    parsed = _parsed(distinct.astype(object), argument)
    return parsed._replace(values=np.append(parsed.values, np.nan)[codes])


def _parsed(distinct: Any, argument: str) -> Times:
    import pandas as pd

    typed, texts = pd.Index(list(distinct), tupleize_cols=False), distinct.astype(str)
    if typed.dtype.kind in "mM" or isinstance(typed, pd.PeriodIndex):
        return times_of(typed, argument)
    with contextlib.suppress(ValueError):
        return Times(np.array(texts.to_list(), np.float64), _NUMBERS)
    dates = pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce")
    for unread in distinct[dates.isna()][:1]:
        raise N4mError(
            f"{argument} has {unread!r}; give numbers, or dates that are written as 2024-01-31",
            DTYPE_MISMATCH,
            argument=argument,
        )
    has_zone = texts.str.contains(_HAS_A_ZONE).any()
    return times_of(dates if has_zone else dates.tz_convert(None), argument)


def dates_along(labels: Any) -> Times | None:
    """Those of an index or a coordinate, if it has dates, in whatever type but text."""
    has_dates = hasattr(type(labels), "year")  # as pandas' dates and periods have, and cftime's
    if not has_dates and is_instance(labels, "pandas", "Index") and labels.dtype.kind in "OM":
        has_dates = any(isinstance(first, datetime.date) for first in labels.dropna()[:1])
    return times_of(labels, "the index") if has_dates else None


def dates_to_check(columns: Iterable[Any]) -> Times | None:
    """Those of the first column, of pandas' indexes or Narwhals' series, with dates that vary."""
    for column in columns:
        present = column.dropna() if is_instance(column, "pandas", "Index") else column.drop_nulls()
        if len(present) and _STARTS_AS_A_DATE.match(str(present[:1].to_list()[0])):
            with contextlib.suppress(N4mError):
                dates = times_of(column, "")
                if np.nanmin(dates.values) < np.nanmax(dates.values):
                    return dates._replace(only_check=True)
    return None


def times_of_history(labels: Any) -> Times | None:
    """An index of dates orders it. Dates in text, or in one level of several, must rise."""
    levels = (labels.get_level_values(i) for i in range(getattr(labels, "nlevels", 0)))
    return dates_along(labels) or dates_to_check(levels)
