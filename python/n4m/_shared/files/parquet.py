"""Parquet, a batch at a time."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from n4m._shared.binding import N4mError

from .batch import Batch, Cells, Source
from .text import label_of

_BATCH_ROWS = 1 << 19


def batches(file: BinaryIO, source: Source, partition: Mapping[str, str]) -> Iterator[Batch]:
    """`partition` holds the columns that the file's folders name, as in fold=1/part.parquet."""
    try:
        metadata = pyarrow.parquet.read_metadata(file)
        stored = metadata.schema.to_arrow_schema().names
        parquet = pyarrow.parquet.ParquetFile(
            file,
            metadata=metadata,
            # A long label is then held once, and with a buffer not even one row group is whole.
            read_dictionary=[column.path for column in metadata.schema],
            buffer_size=1 << 20,
            pre_buffer=False,
            page_checksum_verification=True,
        )
        of_pandas = parquet.schema_arrow.pandas_metadata or {}
        types = {
            x.get("field_name"): str(x.get("numpy_type")) for x in of_pandas.get("columns", ())
        }
        # pandas stores an index that counts as its start and step.
        indexes = of_pandas.get("index_columns", ())
        counts = {str(x["name"]): x for x in indexes if isinstance(x, dict) and x["name"]}
        given = [*stored, *(name for name in [*partition, *counts] if name not in stored)]
        names = source.names = list(map(label_of, given))
        places = source.wanted.places_in(names)
        needed = {given[j] for each in places.values() for j in each}.intersection(stored)
        first = 1
        for batch in _read_ahead(parquet.iter_batches(_BATCH_ROWS, columns=sorted(needed))):
            read: dict[str, list[Cells]] = {}
            for name, column in zip(batch.schema.names, batch.columns, strict=True):
                read.setdefault(name, []).append(Cells(stored=_plain(column, types.get(name, ""))))
            for name, label in partition.items():
                read.setdefault(name, [Cells(pa.repeat(label, len(batch)))])
            lines = np.arange(first, first + len(batch))
            for name, x in counts.items():
                read.setdefault(
                    name, [Cells(stored=pa.array(x["start"] + x["step"] * (lines - 1)))]
                )
            columns = {
                name: [cells for x in dict.fromkeys(given[j] for j in each) for cells in read[x]]
                for name, each in places.items()
            }
            yield Batch(source, names, lines, columns)
            first += len(batch)
    except (pa.ArrowException, OSError) as error:
        raise N4mError(f"the Parquet file is cut short or damaged ({error})") from None


def _plain(column: pa.Array, type_in_pandas: str) -> pa.Array:
    """Without an extension type, which Arrow has only after some imports. A period is its start."""
    column = column.storage if isinstance(column, pa.ExtensionArray) else column
    if not type_in_pandas.startswith("period["):
        return column
    import pandas as pd

    ordinals = np.asarray(column.fill_null(np.iinfo(np.int64).min))  # which is NaT
    return pa.array(pd.PeriodIndex.from_ordinals(ordinals, freq=type_in_pandas[7:-1]).start_time)


def _read_ahead(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """The next batch is decoded while this one is scored."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(_gathered, batches)
        while table := coming.result():
            coming = pool.submit(_gathered, batches)
            yield from table.to_batches()


def _gathered(batches: Iterator[pa.RecordBatch]) -> pa.Table | None:
    """A batch ends with its row group, and many small ones would cost more than to join them."""
    parts, n_rows = [], 0
    for batch in batches:
        parts.append(batch)
        if (n_rows := n_rows + len(batch)) >= _BATCH_ROWS:
            break
    return pa.Table.from_batches(parts).combine_chunks() if parts else None
