"""How text from a file is compared, and how it is shown."""

import unicodedata

_MISSING = frozenset(("", ".", "na", "nan"))

ENCODING_HINT = (
    "name the file's encoding, as in --encoding cp1252, or --encoding utf-16 for Excel's "
    '"Unicode Text"'
)


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def folded(name: str) -> str:
    """A column's name without its letter case, padding, or a joined file's byte order mark."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("\ufeff", "").casefold().split())


def is_misdecoded(text: str) -> bool:
    """Bytes that the encoding lacks arrive as lone surrogates, and UTF-16 read as UTF-8 has NULs."""
    return any(c == "\0" or "\udc80" <= c <= "\udcff" for c in text)


def printable(text: str) -> str:
    """A terminal would obey control characters."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def quoted(cell: str) -> str:
    return f"'{cell}'" if len(cell) <= 60 else f"'{cell[:57]}...'"
