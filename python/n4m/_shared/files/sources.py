"""Opens a file, tells its format by its first bytes, and yields the batches of its table."""

import contextlib
import io
import os
import re
import sys
import urllib.parse
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from n4m._shared.binding import N4mError

from . import delimited, records
from .account import Account
from .batch import Batch, Source
from .options import Reading, Wanted
from .streams import DAMAGE, blocks, decompressed
from .totals import without_totals

FileName: TypeAlias = str | os.PathLike[str]

_STARTS_AS_JSON = re.compile(r'\ufeff?\s*(\[\s*)?\{\s*"|\s*\[\s*(\[|\]\s*$)')
MAX_HELD_BYTES = 500_000_000  # of Parquet or a workbook that is piped or compressed
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def files_of(path: FileName) -> dict[FileName, dict[str, str]]:
    """A folder stands for the files in it, each with the columns that its own folders name."""
    if path == "-" or not (folder := Path(path)).is_dir():
        return {path: {}}
    files: dict[FileName, dict[str, str]] = {}
    for file in sorted(folder.rglob("*")):
        parts = file.relative_to(folder).parts
        if file.is_file() and not any(part.startswith((".", "_")) for part in parts):
            pairs = (urllib.parse.unquote(part).partition("=") for part in parts[:-1])
            files[file] = {name: x.replace(_NO_PARTITION, "") for name, sign, x in pairs if sign}
            with open(file, "rb") as stream:
                if stream.read(4) != b"PAR1":
                    raise N4mError(f"{file} is no Parquet file; name the files, not their folder")
    if not files:
        raise N4mError(f"the folder {folder} holds no Parquet files")
    return files


def read_batches(
    path: FileName,
    source: Source,
    partition: dict[str, str],
    on_progress: Callable[[int], object] = lambda _: None,
) -> Generator[Batch, None, None]:
    """`on_progress` is told of each further piece: its bytes, or its rows if the file is a pipe."""
    is_piped = path == "-"
    with (
        open(sys.stdin.fileno() if is_piped else path, "rb", closefd=not is_piped) as file,
        contextlib.closing(_batches(file, source, partition)) as batches,
        _explained(source),
    ):
        told = _told(batches, file, on_progress)
        yield from told if source.reading.keeps_totals else without_totals(told)


def _told(batches: Iterator[Batch], file: Any, tell: Callable[[int], object]) -> Iterator[Batch]:
    done = 0
    for batch in batches:
        step = max(0, file.tell() - done) if file.seekable() else len(batch)
        done += step
        tell(step)
        yield batch


def column_names(path: FileName, reading: Reading) -> Sequence[str]:
    """Reads no further than the first rows."""
    file, partition = next(iter(files_of(path).items()))
    source = Source(replace(reading, all_rows=True, totals=None), Wanted(), Account())
    with contextlib.closing(read_batches(file, source, partition)) as batches:
        next(batches, None)
    return source.names


@contextlib.contextmanager
def _explained(source: Source) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        problem = f"the compressed file is cut short or damaged ({error})"
    except UnicodeError as error:
        problem = f"the text cannot be decoded ({error}); {source.reading.encoding_hint}"
    except N4mError as error:
        problem = str(error).removeprefix(source.prefix)
    else:
        return
    raise N4mError(source.prefix + problem) from None


def _batches(file: Any, source: Source, partition: dict[str, str]) -> Generator[Batch, None, None]:
    reading, stream = source.reading, decompressed(file)
    start = stream.peek(1024)[:1024]
    if start.startswith(b"\x28\xb5\x2f\xfd"):
        raise N4mError("this file is compressed by zstd; unpack it, as with zstd -d")
    if start.startswith(b"ARROW1"):
        raise N4mError("this is a Feather or Arrow file; save it as Parquet")
    is_book = start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
    is_parquet = start.startswith(b"PAR1\x15")
    is_json = _STARTS_AS_JSON.match(start.decode(reading.encoding, "replace"))
    # Among several files, an option is for those that it fits.
    if reading.sheet is not None and not (is_book or source.prefix):
        option = reading.option("sheet", str(reading.sheet))
        raise N4mError(f"{option} is for a workbook, which this file is not")
    if reading.header is not True and (is_parquet or is_json) and not source.prefix:
        raise N4mError("this file names its columns, so it takes no option for its header")
    if is_book:
        from . import sheets

        source.unit = "row"
        yield from sheets.batches(_seekable(stream, file), source)
    elif is_parquet:
        from . import parquet

        source.unit = "row"
        yield from parquet.batches(_seekable(stream, file), source, partition)
    elif is_json:
        yield from records.batches(blocks(stream, reading.encoding, records.MAX_BYTES), source)
    else:
        yield from delimited.batches(blocks(stream, reading.encoding), source)


def _seekable(stream: Any, file: Any) -> Any:
    if stream is file and file.seekable():
        return file
    held = io.BytesIO()
    while data := stream.read(1 << 20):
        if held.write(data) and held.tell() > MAX_HELD_BYTES:
            raise N4mError(
                f"the limit for a piped or compressed file of this kind is "
                f"{MAX_HELD_BYTES // 10**6} MB; give it as a plain file"
            )
    held.seek(0)
    return held
