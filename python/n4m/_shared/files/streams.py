"""A file's bytes: unpacked, and in blocks of whole lines. Damage raises one of `DAMAGE`."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import pyarrow as pa

from n4m._shared.binding import N4mError

DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile)

BLOCK_BYTES = 1 << 22
MAX_LINE_BYTES = 10_000_000  # above a block, so that only a block's last line can pass it
MAX_BLANK_LINES = 2_000_000  # in a row; a sheet that is saved as text may have half as many

_T = TypeVar("_T")


def blocks(stream: Any, encoding: str, longest: int = MAX_LINE_BYTES) -> Iterator[bytes]:
    """In UTF-8, each ending with a line feed. Bytes that do not decode become U+FFFD."""
    text = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), True)
    start, is_last = list[bytes](), False
    while not is_last:
        is_last = not (data := _read(stream))
        # Each of several joined files may have a byte order mark.
        data = text.decode(data, is_last).replace("\ufeff", "").encode(errors="replace")
        end = data.rfind(b"\n") + 1
        if sum(map(len, start)) + (data.find(b"\n") if end else len(data)) > longest:
            raise N4mError(f"a line is too long: the limit is {longest // 10**6} MB")
        if end:
            yield b"".join([*start, memoryview(data)[:end]])
            start = []
        start.append(data[end:])
    if last := b"".join(start):
        yield last + b"\n"


def _read(stream: Any) -> bytes:
    """As `read`, which would not see Ctrl-C between two reads of a pipe."""
    parts, size = [], 0
    while size < BLOCK_BYTES and (data := stream.read1(BLOCK_BYTES)):
        parts.append(data)
        size += len(data)
    return b"".join(parts)


def ahead(work: Callable[[bytes], _T], items: Iterable[bytes]) -> Iterator[_T]:
    """As `map`, while threads work on the next few."""
    n_threads = min(4, pa.cpu_count())  # more would wait for the one that reads
    with ThreadPoolExecutor(n_threads) as pool:
        coming: deque[Future[_T]] = deque()
        for item in items:
            coming.append(pool.submit(work, item))
            if len(coming) > n_threads:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()


def refuse_blank_lines(count: int) -> None:
    if count > MAX_BLANK_LINES:
        raise N4mError(f"too many blank lines follow each other: the limit is {MAX_BLANK_LINES:,}")


def decompressed(file: Any) -> Any:
    start = file.peek(10)
    if start.startswith(b"\x1f\x8b"):
        return gzip.open(file)
    if re.match(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", start):
        return io.BufferedReader(_Streams(file, bz2.BZ2Decompressor))
    if start.startswith(b"\xfd7zXZ"):
        return io.BufferedReader(_Streams(file, lzma.LZMADecompressor))
    return file


class _Streams(io.RawIOBase):
    """Compressed streams, one after another. `bz2.open` and `lzma.open` stop in silence at a later
    stream that is damaged or padded, and so lose rows."""

    def __init__(self, file: Any, decompressor: Callable[[], Any]) -> None:
        self._file, self._new, self._stream = file, decompressor, decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            data = b""
            if self._stream.eof:
                data = self._stream.unused_data
                while not (data := data.lstrip(b"\0")):
                    if not (data := self._file.read(1 << 16)):
                        return 0
                self._stream = self._new()
            elif self._stream.needs_input and not (data := self._file.read(1 << 16)):
                raise EOFError("it ends within a stream")
            try:
                piece = self._stream.decompress(data, len(buffer))
            except (OSError, lzma.LZMAError) as error:
                raise EOFError(error) from None
            if piece:
                buffer[: len(piece)] = piece
                return len(piece)
