"""JSON: a record on each line, which Arrow reads, or one list or object, which is read whole."""

import contextlib
import itertools
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from n4m._shared.binding import N4mError

from .batch import Batch, Cells, Source
from .numbers import EVERY_INTEGER_FITS
from .streams import ahead, refuse_blank_lines
from .text import label_of, quoted

MAX_BYTES = 200_000_000  # of a line, and of JSON that is not in lines
SEARCHED_RECORDS = 1000
_TYPES = {float: pa.float64(), int: pa.int64(), bool: pa.bool_(), str: pa.string()}


def batches(blocks: Iterator[bytes], source: Source) -> Iterator[Batch]:
    head = b""
    while head.count(b"\n", 0, 1 << 20) <= SEARCHED_RECORDS and len(head) < 1 << 20:
        if len(head := head + (more := next(blocks, b""))) and not more:
            break
    first, _, rest = head.lstrip().partition(b"\n")
    is_closed = first.startswith(b"{") and first.rstrip().endswith(b"}")
    if is_closed and not rest.strip():
        head += (rest := next(blocks, b""))
    if is_closed and rest.strip():
        yield from _in_lines(head, blocks, source)
        return
    parts, size = [head], len(head)
    for block in blocks:
        parts.append(block)
        if (size := size + len(block)) > MAX_BYTES:
            raise N4mError(f"the limit for JSON is {MAX_BYTES // 10**6} MB; write JSON Lines")
    whole = _parsed(b"".join(parts), 1)
    source.unit = "record"
    records = dict(enumerate(_rows_of(whole, source) if isinstance(whole, dict) else whole, 1))
    if records:
        yield _Keys(records, source).batch_of(records)


def _in_lines(head: bytes, blocks: Iterator[bytes], source: Source) -> Iterator[Batch]:
    lines = head.split(b"\n", SEARCHED_RECORDS)[:SEARCHED_RECORDS]
    keys, first, n_blank = _Keys(_records(lines, 1), source), 1, 0
    for data, count, columns in ahead(keys.by_arrow, itertools.chain([head], blocks)):
        n_blank = n_blank + count if data.isspace() else 0
        refuse_blank_lines(n_blank)
        if columns is not None:
            yield keys.batch(np.arange(first, first + count), columns)
        elif not n_blank:
            yield keys.batch_of(_records(data.split(b"\n"), first))
        first += count


class _Keys:
    """Those of the first records, with their types. One that a record lacks is a missing value."""

    def __init__(self, records: Mapping[int, Any], source: Source) -> None:
        self._source, self._kinds = source, dict[str, set[type]]()
        for record in itertools.islice(self._checked(records), SEARCHED_RECORDS):
            for key, value in record.items():
                self._kinds.setdefault(key, set()).update([type(value)] * (value is not None))
        given, source.names = list(self._kinds), list(map(label_of, self._kinds))
        places = source.wanted.places_in(source.names)
        self._keys = {name: [given[j] for j in js] for name, js in places.items()}
        self._wants_all = not source.wanted.scored and len(places) == len(given)
        self._types = {}
        for name, key in ((name, key) for name, keys in self._keys.items() for key in keys):
            kinds = self._kinds[key] | ({float} if name in source.wanted.scored else set())
            self._types[key] = _TYPES[next((x for x in _TYPES if x in kinds), str)]

    def by_arrow(self, data: bytes) -> tuple[bytes, int, dict[str, Cells] | None]:
        """With the number of lines. No cells unless each line is a record of the usual types."""
        count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
        options = pyarrow.json.ParseOptions(
            explicit_schema=pa.schema(self._types),
            unexpected_field_behavior="error" if self._wants_all else "ignore",
        )
        with contextlib.suppress(pa.ArrowInvalid):
            whole = pyarrow.json.ReadOptions(use_threads=False, block_size=len(data) + 1)
            table = pyarrow.json.read_json(pa.BufferReader(data), whole, options)
            columns = {key: table[key].combine_chunks() for key in self._types}
            sizes = (pc.max(pc.abs(x)).as_py() for x in columns.values() if x.type == pa.float64())
            if len(table) == count and max(filter(None, sizes), default=0) < EVERY_INTEGER_FITS:
                return data, count, {key: self._cells(x) for key, x in columns.items()}
        return data, count, None

    def batch_of(self, records: Mapping[int, Any]) -> Batch:
        rows = list(self._checked(records))
        for line, row in records.items() if self._wants_all else ():
            for key in row.keys() - self._kinds.keys():
                raise N4mError(
                    f"{self._source.place(line)} has the new key {quoted(key)}, and the limit for "
                    f"new keys is the first {SEARCHED_RECORDS:,} records; name the columns to read"
                )
        columns = {}
        for key, kind in self._types.items():
            cells = [row.get(key) for row in rows]
            if kind == pa.float64():  # as Arrow would
                cells = [float(x) if type(x) is int and abs(x) < 2**53 else x for x in cells]
            columns[key] = Cells.of(cells)
        return self.batch(np.fromiter(records, np.int64), columns)

    def batch(self, lines: Any, columns: Mapping[str, Cells]) -> Batch:
        named = {name: [columns[key] for key in keys] for name, keys in self._keys.items()}
        return Batch(self._source, self._source.names, lines, named)

    def _checked(self, records: Mapping[int, Any]) -> Iterator[dict[str, Any]]:
        for line, record in records.items():
            if not isinstance(record, dict):
                raise N4mError(
                    f'{self._source.place(line)} is no record such as {{"y": 1, "p": 2}}'
                )
            yield record

    @staticmethod
    def _cells(column: pa.Array) -> Cells:
        if column.type == pa.bool_():
            column = pc.utf8_upper(column.cast(pa.string()))
        return Cells(column.fill_null("")) if column.type == pa.string() else Cells(stored=column)


def _records(lines: Iterable[bytes], first: int) -> dict[int, Any]:
    return {i: _parsed(line, i) for i, line in enumerate(lines, first) if line.strip()}


def _rows_of(whole: dict[str, Any], source: Source) -> list[Any]:
    """The object is one record, or has the rows under "data" or in its only list, or has a list or
    an object for each column. Where the wanted names are only within those objects, they are
    the rows."""
    match whole:
        case {"data": [dict(), *_] as records}:
            return list(records)
        case {"data": list(data), "columns": list(names)}:
            if all(isinstance(row, list) and len(row) == len(names) for row in data):
                return [_object(list(zip(map(str, names), row, strict=True))) for row in data]
    match [x for x in whole.values() if isinstance(x, list)]:
        case [[dict(), *_] as records] if not source.wanted.required or not source.wanted.is_in(
            list(whole)
        ):
            return list(records)
    if not all(isinstance(x, list | dict) for x in whole.values()):
        return [whole]
    if not source.wanted.is_in(list(whole)) and all(
        isinstance(x, dict) and source.wanted.is_in(list(x)) for x in list(whole.values())[:1]
    ):
        return list(whole.values())
    keyed = [dict(enumerate(x)) if isinstance(x, list) else x for x in whole.values()]
    if any(x.keys() != keyed[0].keys() for x in keyed):
        raise N4mError(
            "the JSON must be a list of records, or an object whose columns all have the same rows"
        )
    return [{name: x[row] for name, x in zip(whole, keyed, strict=True)} for row in keyed[0]]


def _parsed(text: bytes, line: int) -> Any:
    try:
        return _DECODER.decode(text.decode())
    except json.JSONDecodeError as error:
        line += min(error.lineno, text.rstrip().count(b"\n") + 1) - 1
        hint = "; give each record a line of its own, as jq -c does" * (error.msg == "Extra data")
        raise N4mError(f"line {line} is not valid JSON ({error.msg}){hint}") from None
    except RecursionError:
        raise N4mError("the JSON is nested too deeply") from None


def _object(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        for key in (key for key, value in pairs if record[key] != value):
            raise N4mError(f"a record has two values for {quoted(key)}; rename one")
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_object)
