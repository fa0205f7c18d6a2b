"""Knows the containers of other libraries, and imports none that the caller is not using."""

import functools
import itertools
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from n4m._shared.input import netcdf


def is_instance(x: Any, library: str, *class_names: str) -> bool:
    """`isinstance`, without importing the library."""
    return _is_subclass(x.__class__, library, class_names)


@functools.lru_cache(maxsize=4096)
def _is_subclass(kind: Any, library: str, class_names: tuple[str, ...]) -> bool:
    module = sys.modules.get(library)
    return issubclass(kind, tuple(getattr(module, name, ()) for name in class_names))


def is_pandas(x: object) -> bool:
    return is_instance(x, "pandas", "Series", "DataFrame")


def is_xarray(x: object) -> bool:
    return is_instance(x, "xarray", "DataArray")


def is_arrow_table(x: object) -> bool:
    return is_instance(x, "pyarrow", "Table", "RecordBatch")


def is_arrow_array(x: object) -> bool:
    return is_instance(x, "pyarrow", "Array", "ChunkedArray")


def is_dask_array(x: object) -> bool:
    return is_instance(x, "dask.array", "Array")


def is_dask_frame(x: object) -> bool:
    return is_instance(x, "dask.dataframe", "Series", "DataFrame")


def native(x: Any) -> Any:
    """The usual container for what `x` holds, such as a table for a column of structs."""
    if is_instance(x, "xarray", "Variable"):
        return sys.modules["xarray"].DataArray(x)
    if is_instance(x, "narwhals", "Series", "DataFrame"):
        x = x.to_native()
    if is_instance(x, "polars", "Series") and is_instance(x.dtype, "polars", "Struct"):
        return x.struct.unnest()
    if is_arrow_array(x) and is_instance(x.type, "pyarrow", "StructType"):
        return sys.modules["pyarrow"].table(x.flatten(), names=[field.name for field in x.type])
    return x


def bare(x: Any) -> Any:
    """The numbers of `x` and their mask, without labels or unit; in NumPy if that takes no copy."""
    if type(x) is np.ndarray:
        return x
    x = native(x)
    if is_xarray(x):
        return bare(netcdf.of_xarray(x))
    if is_instance(x, "netCDF4", "Variable"):
        return netcdf.of_netcdf4(x)
    if is_instance(x, "pint", "Quantity"):
        return bare(x.magnitude)
    if is_instance(x, "astropy.utils.masked", "Masked"):
        return np.ma.MaskedArray(np.asarray(x.unmasked), x.mask)
    if is_instance(x, "torch.masked", "MaskedTensor"):
        return np.ma.MaskedArray(bare(x.get_data()), ~bare(x.get_mask()))
    if is_instance(x, "torch", "Tensor"):
        is_narrow = x.is_floating_point() and x.element_size() < 4  # NumPy has no bfloat16
        return (x.float() if is_narrow else x).to_dense().numpy(force=True)
    return np.asarray(x) if _is_one_array(x) else x


def _is_one_array(x: Any) -> bool:
    if is_instance(x, "pandas", "Series"):
        return isinstance(x.dtype, np.dtype)
    if is_instance(x, "pandas", "DataFrame"):
        head = x.iloc[:1]
        return np.may_share_memory(head.to_numpy(), head.to_numpy())
    if is_instance(x, "polars", "Series"):
        return bool(x.dtype.is_float() and x.n_chunks() == 1 and not x.null_count())
    if is_arrow_array(x):
        is_float = sys.modules["pyarrow"].types.is_floating(x.type)
        return is_float and getattr(x, "num_chunks", 1) == 1 and not x.null_count
    return False


def holds_containers(x: Any) -> bool:
    """Whether a list has items, at any depth, whose masks, labels or units NumPy would drop."""
    if not isinstance(x, list | tuple):
        return False
    kinds = set(map(type, x))
    while kinds and all(issubclass(kind, list | tuple) for kind in kinds):
        x = list(itertools.chain.from_iterable(x))
        kinds = set(map(type, x))
    return any(
        hasattr(kind, "__array__") and kind is not np.ndarray and not issubclass(kind, np.generic)
        for kind in kinds
    )


def column_names(x: Any) -> Sequence[Any] | None:
    """None for what is no table."""
    if is_arrow_table(x):
        return list(x.column_names)
    is_frame = is_instance(x, "pandas", "DataFrame") or is_instance(x, "polars", "DataFrame")
    return x.columns if is_frame else None


def sliceable_shape(x: Any) -> tuple[int, ...] | None:
    """The shape of a bare container that `part` can cut without converting it; else None."""
    if is_arrow_array(x):
        return (len(x),)
    known = (
        isinstance(x, np.ndarray)
        or is_pandas(x)
        or (is_instance(x, "polars", "Series") and not x.dtype.is_nested())
        or is_instance(x, "polars", "DataFrame")
        or is_arrow_table(x)
        or is_dask_array(x)
    )
    return tuple(x.shape) if known else None


def part(x: Any, slices: tuple[slice, ...]) -> Any:
    if is_arrow_table(x) and len(slices) == 2:
        return x.select(range(x.num_columns)[slices[1]])[slices[0]]
    return (x.iloc if is_pandas(x) else x)[slices[0] if len(slices) == 1 else slices]
