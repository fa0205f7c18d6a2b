"""The conventions by which a netCDF file's stored numbers are not yet its values."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from n4m._shared.binding import N4mError

_PACKING = {"scale_factor": 1, "add_offset": 0}  # with the values that change nothing
_DECODED_BY_XARRAY = ("_FillValue", "missing_value", "_Unsigned", *_PACKING)

# What a cell holds that was never written, unless the variable has a fill value of its own.
_DEFAULT_FILL = {"f4": 1.875 * 2.0**122, "f8": 1.875 * 2.0**122, "i2": 1 - 2**15, "i4": 1 - 2**31}
_DEFAULT_FILL |= {"u2": 2**16 - 1, "u4": 2**32 - 1}


def of_netcdf4(variable: Any) -> Any:
    """Masked and unpacked, even if the variable is set to give its stored numbers."""
    masks, scales = variable.mask, variable.scale
    variable.set_auto_maskandscale(True)
    try:
        return variable[...]
    finally:
        variable.set_auto_mask(masks)
        variable.set_auto_scale(scales)


def of_xarray(array: Any) -> Any:
    """Attributes outlive arithmetic, so one that may be stale is a question."""
    variable, called = array.variable, "an array" if array.name is None else repr(array.name)
    if any(name in variable.attrs for name in _DECODED_BY_XARRAY):
        _check_still_packed(variable, called)
        xr = sys.modules["xarray"]
        decoded = xr.decode_cf(xr.Dataset({"_": variable}), decode_times=False, decode_coords=False)
        variable = decoded["_"].variable
    stored, data = variable.encoding, variable.data
    fill = _DEFAULT_FILL.get(np.dtype(stored["dtype"]).str[1:]) if "dtype" in stored else None
    if fill is not None and "source" in stored and "_FillValue" not in stored:
        low, high = _unpacked([fill, fill], stored)
        data = _in_each_block(_without, data, low, high)
    if limits := _valid_range(variable.attrs, stored):
        data = _in_each_block(_within, data, *limits, called)
    return data


def _check_still_packed(variable: Any, called: str) -> None:
    """Integers prove it, if unpacking would have made floats of them."""
    packing = {x: variable.attrs.get(x, neutral) for x, neutral in _PACKING.items()}
    makes_floats = np.result_type(*map(np.asarray, packing.values())).kind == "f"
    is_neutral = all(np.all(packing[name] == neutral) for name, neutral in _PACKING.items())
    if not (is_neutral or (makes_floats and variable.dtype.kind in "iu")):
        raise N4mError(
            f"{called} has the attribute scale_factor or add_offset, but may be unpacked already. "
            "If it is, delete those attributes; if not, unpack it with xarray.decode_cf"
        )


def _unpacked(ends: Any, stored: Mapping[str, Any]) -> list[float]:
    """The interval of the values that these stored numbers may have become."""
    scale, offset = (float(np.ravel(stored.get(x, neutral))[0]) for x, neutral in _PACKING.items())
    slack = 0.5 * (np.dtype(stored.get("dtype", float)).kind in "iu")
    return sorted(
        [(float(ends[0]) - slack) * scale + offset, (float(ends[1]) + slack) * scale + offset]
    )


def _valid_range(attributes: Mapping[str, Any], stored: Mapping[str, Any]) -> list[float]:
    """It counts in stored numbers if it has their type, and some files give it in values."""
    apart = [attributes[name] for name in ("valid_min", "valid_max") if name in attributes]
    ends = np.ravel(attributes.get("valid_range", apart))
    if not ends.size or ends.dtype.kind not in "iuf":
        return []
    both = list(ends) if ends.size > 1 else [ends[0], np.inf]
    if ends.size == 1 and "valid_min" not in attributes:
        both = [-np.inf, ends[0]]
    is_stored = "dtype" in stored and ends.dtype.kind == np.dtype(stored["dtype"]).kind
    return _unpacked(both, stored if is_stored else {})


def _in_each_block(function: Any, data: Any, *arguments: Any) -> Any:
    if not hasattr(data, "map_blocks"):
        return function(data, *arguments) if isinstance(data, np.ndarray) else data
    return data.map_blocks(function, *arguments, meta=function(data._meta, *arguments))


def _without(values: Any, low: float, high: float) -> Any:
    is_fill = (values >= low) & (values <= high)
    return np.where(is_fill, np.nan, values) if is_fill.any() or not values.size else values


def _within(values: Any, low: float, high: float, called: str) -> Any:
    for outside in values[(values < low) | (values > high)][:1]:
        raise N4mError(
            f"{called} has {outside}, outside the range that its attributes call valid, {low:g} to "
            f"{high:g}. Mask such values with .where, or if the range no longer holds, use "
            ".drop_attrs()"
        )
    return values
