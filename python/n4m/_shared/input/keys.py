"""Numbers the groups of rows. Rows are never sorted, and hashed only if their keys are neither
integers that lie close together nor categories."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from n4m._shared.binding import DTYPE_MISMATCH, Groups, N4mError, ffi, lib
from n4m._shared.input.containers import is_arrow_array

Keys: TypeAlias = Sequence[nw.Series[Any]]  # a column for each part of a key
Integers: TypeAlias = NDArray[np.integer[Any]]


class Numbering(NamedTuple):
    """A code for each row. Some codes may be unused, and they need not be in the keys' order."""

    groups: Groups
    used: Integers  # the codes that occur, in the order of their keys
    rows: Integers  # a row that has each of those

    def ranks(self) -> NDArray[np.int32]:
        """For each row, the place of its key among the keys."""
        return recoded(self.groups, self.used, np.arange(len(self.used)))


def recoded(groups: Groups, used: Integers, new: Integers) -> NDArray[np.int32]:
    """For each row, what `new` has where `used` has its code."""
    table = np.empty(groups.size, np.int32)
    table[used] = new
    return table.take(groups.codes)


def numbered(keys: Keys, ordered: bool = True, argument: str = "by") -> Numbering:
    """For at least one row. A missing key, whether null or NaN, is a group, and comes last.

    Unless `ordered`, the keys may count as being in any order, which spares sorting them.
    """
    try:
        numbering, *others = (_of_column(column, ordered) for column in keys)
    except (TypeError, ValueError, NotImplementedError) as error:
        raise N4mError(
            f"{argument} has keys that cannot be hashed or ordered ({error}); convert them to text",
            DTYPE_MISMATCH,
        ) from None
    for other in others:
        numbering = _of_integers(_pairs(numbering, other, ordered), ordered)
    if numbering.groups.size > 2 * len(numbering.used) + 64:  # an unused code costs as a group does
        return _of_integers(numbering.ranks())
    return numbering


def _pairs(first: Numbering, second: Numbering, ordered: bool) -> Integers:
    """An integer for each row's two keys. Ranks are closer together than codes, but cost a pass."""
    a, b = first.groups, second.groups
    if ordered or a.size * b.size > min(len(a.codes), 2**31 - 1):
        return first.ranks() * np.int64(len(second.used)) + second.ranks()
    pairs = a.codes * np.int32(b.size)
    pairs += b.codes
    return pairs


def stacked(parts: Sequence[Keys]) -> Keys:
    """One below the other. Keys of unlike types become objects, as a common type could round."""
    return tuple(map(_stacked, zip(*parts, strict=True))) if len(parts) > 1 else parts[0]


def _stacked(parts: Sequence[Any]) -> Any:
    natives = [part.to_native() for part in parts]
    if len({x.type if is_arrow_array(x) else x.dtype for x in natives}) == 1:
        return nw.concat(part.alias("key").to_frame() for part in parts)["key"]
    import pandas as pd

    values = pd.Series([key for part in parts for key in part.to_list()], dtype=object)
    return nw.from_native(values, series_only=True)


def keys_at(keys: Keys, rows: Integers) -> Keys:
    """The keys of some rows, with one way to write a missing key, and one to write zero."""
    return tuple(_canonical(column[rows]) for column in keys)


def _canonical(column: Any) -> Any:
    if not column.dtype.is_float():
        return column
    column = (column + 0.0).cast(column.dtype)
    return column if column.implementation.is_pandas() else column.fill_nan(None)


def _of_column(column: Any, ordered: bool) -> Numbering:
    if column.dtype in (nw.Int128, nw.UInt128):  # which only Polars has
        column = column.rank("dense")
    if column.dtype.is_integer() and not column.null_count():
        return _of_integers(column.to_numpy(), ordered)
    if column.implementation.is_pandas():
        return _of_pandas(column.to_native(), ordered)
    if column.implementation.is_polars() and column.dtype in (nw.Categorical, nw.Enum):
        physical = column.to_native().to_physical()
        numbering = _of_column(nw.from_native(physical, series_only=True), ordered)
        if column.dtype == nw.Enum or not ordered:
            return numbering
        return _by_value(numbering, column[numbering.rows].cast(nw.String).to_arrow())
    if column.implementation.is_polars() and column.dtype == nw.String:
        import pyarrow as pa

        return _of_arrow(pa.chunked_array(column.to_native()), ordered)  # `to_arrow` would copy it
    is_arrow = column.implementation.is_pyarrow()
    return _of_arrow(column.to_native() if is_arrow else column.to_arrow(), ordered)


def _of_integers(keys: Integers, ordered: bool = True) -> Numbering:
    keys = np.require(keys, keys.dtype.newbyteorder("="), ["C", "A"])
    capacity = min(2 * len(keys) + 1024, 2**31 - 1)
    # Most keys count from about 0. A negative one looks too large, unless it has under 4 bytes.
    found = _close_together(keys, 0, capacity) if keys.itemsize >= 4 else None
    found = found or _close_together(keys, int(keys.min()), capacity)
    if found:
        return found
    import pyarrow as pa

    return _of_arrow(pa.array(keys), ordered)


def _close_together(keys: Integers, lowest: int, capacity: int) -> Numbering | None:
    are_codes = keys.dtype == np.int32 and lowest == 0
    codes: Any = keys if are_codes else np.empty(len(keys), np.int32)
    rows = np.zeros(capacity, np.int64)
    size = lib.code_keys(
        ffi.from_buffer(keys),
        keys.itemsize,
        len(keys),
        lowest % 2**64,
        capacity,
        ffi.NULL if are_codes else ffi.from_buffer("int32_t[]", codes),
        ffi.from_buffer("int64_t[]", rows),
    )
    used = np.flatnonzero(rows[:size])
    return Numbering(Groups(codes, size), used, rows[used] - 1) if size else None


def _of_pandas(column: Any, ordered: bool) -> Numbering:
    if column.dtype == "category":
        codes = column.array.codes
    else:
        is_float = column.dtype.kind == "f"  # whose NaN and NA may be two things
        values = column.to_numpy(np.float64, na_value=np.nan) if is_float else column
        codes, _ = sys.modules["pandas"].factorize(values, sort=ordered)
    numbering = _of_integers(codes)
    has_missing = int(codes[numbering.rows[0]] < 0)
    return Numbering(numbering.groups, *(np.roll(x, -has_missing) for x in numbering[1:]))


def _of_arrow(column: Any, ordered: bool) -> Numbering:
    import pyarrow as pa

    if pa.types.is_null(column.type):
        column = column.cast(pa.bool_())
    coded = _whole(column.dictionary_encode())
    indices = coded.indices
    if indices.null_count:
        indices = indices.cast(pa.int64()).fill_null(len(coded.dictionary))
    numbering = _of_integers(indices.to_numpy())
    may_repeat = pa.types.is_dictionary(column.type) or pa.types.is_floating(column.type)
    if not (ordered or may_repeat):
        return numbering
    values = coded.dictionary
    if pa.types.is_string_view(values.type):
        values = values.cast(pa.large_string())
    return _by_value(numbering, values.take(coded.indices.take(numbering.rows)))


def _whole(column: Any) -> Any:
    """Arrow would copy even a single chunk."""
    chunks = getattr(column, "chunks", [column])
    return chunks[0] if len(chunks) == 1 else column.combine_chunks()


def _by_value(numbering: Numbering, values: Any) -> Numbering:
    """Orders the used codes by their Arrow values, and joins those whose values are equal."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_floating(values.type):
        values = pc.if_else(pc.is_nan(values), None, values)
    ranks = pc.rank(values, tiebreaker="dense").to_numpy()
    if ranks.max() < len(ranks):
        return _of_integers(recoded(numbering.groups, numbering.used, ranks))
    order = np.empty(len(ranks), np.intp)
    order[ranks - 1] = np.arange(len(ranks))
    return Numbering(numbering.groups, numbering.used[order], numbering.rows[order])
