"""Gets named columns out of a table of any kind: at once, or in batches if it is not in memory."""

import contextlib
import sys
from collections.abc import Collection, Hashable, Iterable
from typing import Any

import narwhals.stable.v2 as nw

from n4m._shared.binding import DTYPE_MISMATCH, N4mError
from n4m._shared.input.containers import is_arrow_array, is_arrow_table, is_dask_frame, is_instance
from n4m._shared.input.keys import Keys, stacked

Wanted = Collection[Hashable]


def opened(data: Any, argument: str) -> Any:
    """`data` as one of the kinds that the other functions here take."""
    if _has_index(data) or _is_arrow(data):  # whose unused columns may repeat a name
        return data
    if is_instance(data, "narwhals", "DataFrame", "LazyFrame"):
        return data.to_native()
    if is_instance(data, "pyarrow.dataset", "Scanner"):
        return data.to_reader()
    if isinstance(nw.from_native(data, pass_through=True), nw.DataFrame | nw.LazyFrame):
        return data
    if hasattr(data, "__arrow_c_stream__"):
        import pyarrow as pa

        with contextlib.suppress(pa.ArrowInvalid):  # a stream of one column
            return pa.RecordBatchReader.from_stream(data)
    raise N4mError(
        f"{argument} must be a pandas, Polars, PyArrow, DuckDB or Dask table, not "
        f"{type(data).__name__}; score takes arrays",
        DTYPE_MISMATCH,
    )


def _has_index(data: Any) -> bool:
    is_dask = is_dask_frame(data) and data.ndim == 2
    return is_dask or is_instance(data, "pandas", "DataFrame")


def _is_arrow(data: Any) -> bool:
    return (
        is_arrow_table(data)
        or is_instance(data, "pyarrow", "RecordBatchReader")
        or is_instance(data, "pyarrow.dataset", "Dataset")
    )


def names_in(data: Any) -> list[Hashable]:
    """The columns, and the named levels of an index that no column hides."""
    if _has_index(data):
        levels = (data._meta if is_dask_frame(data) else data).index.names
        return [
            *data.columns.tolist(),
            *(x for x in levels if x is not None and x not in data.columns),
        ]
    if _is_arrow(data):
        return list(data.schema.names)
    return list(nw.from_native(data).collect_schema().names())


def is_in_memory(data: Any) -> bool:
    if _has_index(data) or _is_arrow(data):
        return is_instance(data, "pandas", "DataFrame") or is_arrow_table(data)
    return isinstance(nw.from_native(data), nw.DataFrame)


def column_of(table: Any, name: Any) -> Any:
    """Of a table in memory."""
    if is_instance(table, "pandas", "DataFrame"):
        return (
            table[name] if name in table.columns else table.index.get_level_values(name).to_series()
        )
    is_polars = is_instance(table, "polars", "DataFrame")  # whose methods read a name as a pattern
    return table[name].alias("") if is_polars else table[name]


def keys_in(table: Any, names: Iterable[Any]) -> Keys:
    columns = (column_of(table, name) for name in names)
    return [_series(_plain(x) if is_arrow_array(x) else x) for x in columns]


def decoded(keys: Keys) -> Keys:
    """Each batch has a dictionary of its own, so its keys meet those of others as plain values."""
    return [
        _series(_plain(x.to_native(), may_be_coded=False)) if x.implementation.is_pyarrow() else x
        for x in keys
    ]


def _series(column: Any) -> Any:
    return nw.from_native(column, series_only=True)


def table_of(columns: dict[Any, Any], like: Any) -> Any:
    """A table of the same kind, from lists, arrays and series of Narwhals."""
    native = {
        name: nw.maybe_reset_index(x).to_native() if isinstance(x, nw.Series) else x
        for name, x in columns.items()
    }
    if _has_index(like):
        return sys.modules["pandas"].DataFrame(native, copy=False)
    if is_arrow_table(like):
        return sys.modules["pyarrow"].table(native)
    return nw.get_native_namespace(like).DataFrame(native)


def _select(data: Any, names: list[Any]) -> Any:
    frame = nw.from_native(data)
    for name in map(str, names):
        if name == "*" or (frame.implementation.is_polars() and name[:1] + name[-1:] == "^$"):
            raise N4mError(
                f"this table's library reads the column name {name!r} as a pattern; rename the "
                "column, or pass an Arrow table"
            )
    return frame.select(names)


def _plain(column: Any, may_be_coded: bool = True) -> Any:
    """An Arrow column from which rows can be taken, and whose chunks can be joined cheaply.

    That rules out string views, and dictionaries that differ from chunk to chunk.
    """
    import pyarrow as pa

    column = column if isinstance(column, pa.ChunkedArray) else pa.chunked_array([column])
    is_coded = pa.types.is_dictionary(column.type)
    kind = column.type.value_type if is_coded else column.type
    plain = pa.large_string() if pa.types.is_string_view(kind) else kind
    if not is_coded:
        return column if plain == kind else column.cast(plain)
    if plain == kind and may_be_coded and not pa.types.is_floating(kind):
        with contextlib.suppress(pa.ArrowException):  # at a null label, or too many for the codes
            return column if column.num_chunks == 1 else column.unify_dictionaries()
    return pa.chunked_array(
        [x.dictionary.cast(plain).take(x.indices) for x in column.chunks], plain
    )


def batches(data: Any, wanted: Wanted) -> Any:
    """An iterable of tables in memory that hold the wanted columns of one that is not."""
    names: list[Any] = list(wanted)
    if is_instance(data, "pyarrow", "RecordBatchReader"):
        return data
    if is_instance(data, "pyarrow.dataset", "Dataset"):
        return data.to_batches(columns=names)
    frame = _select(data, names)
    if hasattr(lazy := frame.to_native(), "collect_batches"):  # Polars, from 1.34
        return lazy.collect_batches()
    if frame.implementation.is_duckdb():
        import pyarrow as pa

        return pa.RecordBatchReader.from_stream(lazy)
    return [frame.collect().to_native()]


def needed(frame: Any, wanted: Wanted) -> Any:
    """Of a Dask frame, whose index may hold the others."""
    return frame[[name for name in wanted if name in frame.columns]]


def whole(data: Any, wanted: Wanted) -> Any:
    """A table in memory with at least the wanted columns."""
    if is_in_memory(data):
        return data
    if is_dask_frame(data):
        return needed(data, wanted).compute()
    if not (parts := list(batches(data, wanted))):
        raise N4mError("train has no rows")
    columns = stacked([decoded(keys_in(each, wanted)) for each in parts])
    return table_of(dict(zip(wanted, columns, strict=True)), like=parts[0])
