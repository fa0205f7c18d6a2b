"""How text from a file is compared, and how it is quoted."""

import datetime
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Row = Sequence[str]


def label_of(cell: str) -> str:
    """Nobody can see padding, that a space does not break, or how an accent is stored."""
    return unicodedata.normalize("NFC", cell).replace("\u00a0", " ").strip()


def folded(name: str) -> str:
    """A column's name without its letter case and padding, or a leading #, as in #ID."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removeprefix("#")


def shown(value: Any) -> str:
    """A value that its file stores with a type, as a spreadsheet shows it; times by ISO 8601."""
    if value is None or value != value:
        return ""
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float):
        return str(value + 0.0)  # which makes one label of 0.0 and -0.0
    return str(value).upper() if isinstance(value, bool) else str(value)


def is_misdecoded(text: str) -> bool:
    """Bytes that do not decode arrive as U+FFFD, and UTF-16 read as UTF-8 has NULs."""
    return "\ufffd" in text or "\0" in text


def quoted(cell: str) -> str:
    return f"'{cell}'" if len(cell) <= 60 else f"'{cell[:57]}...'"


def listed(cells: Sequence[str], most: int = 5) -> str:
    more = f" and {len(cells) - most} more" if len(cells) > most else ""
    return ", ".join(map(quoted, cells[:most])) + more


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def mask_of(flags: pa.Array) -> Mask:
    return np.asarray(flags.fill_null(False))


def matches(cells: pa.Array, pattern: str) -> Mask:
    return mask_of(pc.match_substring_regex(cells, pattern))


def only(cells: pa.Array, kept: Mask) -> pa.Array:
    """The others become null. Given one null for all, Arrow 18 garbles the text of a slice."""
    return cells if kept.all() else pc.if_else(kept, cells, pa.nulls(len(cells), cells.type))


def bytes_of(cells: pa.Array) -> NDArray[np.uint8]:
    """Those of an Arrow string array, end to end."""
    _, offsets, data = cells.buffers()
    starts = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    return np.frombuffer(data or b"", np.uint8, starts[-1])[starts[0] :]


def trimmed(cells: pa.Array) -> pa.Array:
    may_have_padding = bytes_of(cells).view(np.int8).min(initial=127) <= ord(" ")
    return pc.utf8_trim_whitespace(cells) if may_have_padding else cells
