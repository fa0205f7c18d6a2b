"""Turns whatever holds numbers into floats, with NaN for missing, and changes no value."""

import decimal
import math
import numbers
import reprlib
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from n4m._shared.binding import DTYPE_MISMATCH, SHAPE_MISMATCH, Doubles, Floats, N4mError
from n4m._shared.input.containers import (
    bare,
    holds_containers,
    is_arrow_array,
    is_arrow_table,
    is_instance,
)

_NATIVE_INTEGERS = (np.dtype(np.int64), np.dtype(np.int32))
_FEW_INTEGERS = 4096  # so few are converted here, where an error can quote the value at fault
_EVERY_INTEGER_FITS = 2.0**53
_NOT_REAL = {"U": "text", "S": "text", "T": "text", "c": "complex numbers", "M": "datetimes"}


def is_readable_in_place(array: Any, keeps_integers: bool = False) -> bool:
    if not isinstance(array, np.ndarray) or is_instance(array, "numpy.ma", "MaskedArray"):
        return False
    if array.dtype == np.float64:  # the only type that C repeats
        return True
    is_kept = keeps_integers and array.dtype in _NATIVE_INTEGERS and array.size > _FEW_INTEGERS
    steps = zip(array.strides, array.shape, strict=True)
    return (is_kept or array.dtype == np.float32) and all(step or n == 1 for step, n in steps)


def to_floats(x: Any, name: str, keeps_integers: bool = False) -> Floats:
    """float64 or float32 in the shape of `x`, sharing its memory where C can read that.

    With `keeps_integers`, many int64 or int32 stay as they are, for C to convert and check. Those
    must go straight to C: NumPy would round them if it joined them with floats.
    """
    x = bare(x)
    if is_readable_in_place(x, keeps_integers):
        return np.asarray(x)
    if (columns := _columns_of(x)) is not None:
        arrays = [to_column(column, name) for column in columns]
        return np.stack(arrays).T if arrays else np.empty((len(x), 0))
    if holds_containers(x):
        return _stacked(x, name)
    values, missing = _values_and_mask(x, name)
    if missing is not None and missing.any():
        values = np.where(missing, np.zeros((), values.dtype), values)
        return np.where(missing, np.nan, _exactly(values, name))
    return values if is_readable_in_place(values, keeps_integers) else _exactly(values, name)


def to_column(x: Any, name: str, keeps_integers: bool = False) -> Floats:
    values = to_floats(x, name, keeps_integers)
    if values.ndim != 1:
        raise N4mError(f"{name} must hold one number in each cell", DTYPE_MISMATCH)
    return values


def _columns_of(x: Any) -> list[Any] | None:
    """A table goes column by column, since a common dtype could round its integers."""
    if is_instance(x, "pandas", "DataFrame"):
        dtypes = set(x.dtypes)
        is_uniform = len(dtypes) == 1 and isinstance(dtypes.pop(), np.dtype)
        return None if is_uniform else [column for _, column in x.items()]
    if is_instance(x, "polars", "DataFrame"):
        return list(x.get_columns())
    return list(x.columns) if is_arrow_table(x) else None


def _stacked(items: Sequence[Any], name: str) -> Floats:
    arrays = []
    for row, item in enumerate(items):
        try:
            arrays.append(np.float64("nan") if item is None else to_floats(item, name))
        except N4mError as error:
            raise (error if error.row is None else error.reworded(row=row)) from None
    if len({array.shape for array in arrays}) > 1:
        raise N4mError(f"{name} is not an array: its items differ in shape", SHAPE_MISMATCH)
    return np.stack(arrays)


def _values_and_mask(x: Any, name: str) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    """Libraries would turn integers with gaps into floats, so those come apart from their gaps."""
    if is_instance(x, "polars", "Series") and x.dtype.is_integer():
        if "128" in str(x.dtype):  # which NumPy lacks
            return np.array(x.to_list(), dtype=object), None
        return x.fill_null(0).to_numpy(), x.is_null().to_numpy() if x.null_count() else None
    if is_arrow_array(x):
        types = sys.modules["pyarrow"].types
        if types.is_dictionary(x.type):
            x = x.cast(x.type.value_type)
        if types.is_integer(x.type) and x.null_count:
            return np.asarray(x.fill_null(0)), np.asarray(x.is_null())
    if is_instance(getattr(x, "dtype", None), "pandas.api.extensions", "ExtensionDtype"):
        plain = getattr(x.dtype, "numpy_dtype", None)
        if plain is None or plain.kind not in "biuf":
            return np.asarray(x.astype(object)), None
        return x.to_numpy(dtype=plain, na_value=plain.type(0)), np.asarray(x.isna())
    try:
        values = np.asanyarray(x)  # which keeps a mask that `__array__` gives
    except (ValueError, TypeError) as error:
        status = SHAPE_MISMATCH if isinstance(error, ValueError) else DTYPE_MISMATCH
        raise N4mError(f"{name} is not an array of numbers: {error}", status) from None
    if is_instance(values := bare(values), "numpy.ma", "MaskedArray"):
        return np.asarray(values), None if values.dtype.names else np.ma.getmaskarray(values)
    # NumPy makes one text of mixed items, and floats of mixed numbers.
    kind = values.dtype.kind
    if isinstance(x, list | tuple) and (kind in "US" or (kind == "f" and _has_huge(values))):
        return np.array(x, dtype=object), None
    return np.asarray(values), None


def _has_huge(values: NDArray[Any]) -> bool:
    return bool(np.any(np.abs(values) >= np.float64(_EVERY_INTEGER_FITS)))


def _has_huge_integer(values: NDArray[Any]) -> bool:
    return max(int(values.max(initial=0)), -int(values.min(initial=0))) > _EVERY_INTEGER_FITS


def _exactly(values: NDArray[Any], name: str) -> Doubles:
    kind = values.dtype.kind
    if kind == "O":
        items = (_item(item, name, index) for index, item in np.ndenumerate(values))
        return np.fromiter(items, np.float64, values.size).reshape(values.shape)
    if kind not in "biuf":
        held = _NOT_REAL.get(kind, "no plain numbers")
        raise N4mError(
            f"{name} holds {held} (dtype {values.dtype}); convert it to real numbers first",
            DTYPE_MISMATCH,
        )
    with np.errstate(all="ignore"):
        doubles = values.astype(np.float64, order="C")
        if values.itemsize > 8:
            changed = (doubles != values) & ~np.isnan(doubles)
        elif kind in "iu" and values.itemsize == 8 and _has_huge_integer(values):
            overflows = doubles >= float(np.iinfo(values.dtype).max)
            changed = overflows | (doubles.astype(values.dtype) != values)
        else:
            return doubles
    for index in np.argwhere(changed)[:1]:
        raise _would_round(name, values[tuple(index)], tuple(index))
    return doubles


def _item(item: Any, name: str, index: tuple[int, ...]) -> float:
    if (
        item is None
        or item is np.ma.masked
        or item is getattr(sys.modules.get("pandas"), "NA", None)
    ):
        return math.nan
    if isinstance(item, np.timedelta64) or not isinstance(
        item, numbers.Real | decimal.Decimal | np.bool_
    ):
        what = "text" if isinstance(item, str | bytes) else type(item).__name__
        raise _bad_item(name, f"{what} {reprlib.repr(item)}", index, "give real numbers")
    try:
        double = float(item)
    except OverflowError:
        raise _would_round(name, "a number beyond 2^1024", index) from None
    exact: Any = item
    is_huge_integer = _EVERY_INTEGER_FITS <= abs(double) < math.inf and exact == int(exact)
    is_binary = isinstance(item, np.floating) and not math.isnan(double)
    if (is_huge_integer and int(exact) != double) or (is_binary and exact != double):
        raise _would_round(name, item, index)
    return double


def _would_round(name: str, value: object, index: tuple[int, ...]) -> N4mError:
    return _bad_item(
        name,
        str(value),
        index,
        "a double cannot hold it exactly, so subtract an offset, or round to float64 yourself",
        "inexact",
    )


def _bad_item(
    name: str, what: str, index: tuple[int, ...], way_out: str, kind: str = "other"
) -> N4mError:
    if not index:
        return N4mError(f"{name} is {what}; it must be an array of numbers", DTYPE_MISMATCH)
    return N4mError.about(
        name, f"has {what}", way_out, row=int(index[0]), status=DTYPE_MISMATCH, kind=kind
    )
