"""How numbers and missing values are written. words.json has the words, for the page too."""

import json
import re
from collections.abc import Sequence
from importlib import resources

WORDS = json.loads(resources.files(__package__).joinpath("words.json").read_text("utf-8"))

# Fortran writes D for E, and no letter at all before an exponent of three digits.
_NUMBER = re.compile(
    r"(?=[+-]?[.,]?\d)(?P<whole>[+-]?(?:\d*|[1-9]\d{0,2}"
    r"(?P<group>[.,' \u00a0\u202f\u2019])\d{3}(?:(?P=group)\d{3})*))"
    r"(?:(?!(?P=group))(?P<mark>[.,])(?P<fraction>\d*))?"
    r"(?:[eEdD](?P<exponent>[+-]?\d+)|(?(mark)(?<=\d{3})(?P<bare>[+-][1-3]\d\d)|))?",
    re.ASCII,
)
PLAIN_NUMBER = re.compile(r" *-?[0-9]+(?:[.,][0-9]*)?(?:[eE][+-]?[0-9]+)?")  # as most are
EITHER_WAY = "[+\u2212-]?[1-9][0-9]{0,2}[.,][0-9]{3}"


def number_parts(cell: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(cell.strip().replace("\u2212", "-"))


def is_number(cell: str) -> bool:
    return bool(PLAIN_NUMBER.fullmatch(cell) or number_parts(cell))


def mark_of(cell: str) -> str | None:
    """The decimal mark that this cell can only have."""
    if not (parts := number_parts(cell)) or re.fullmatch(EITHER_WAY, parts[0]):
        return None
    return parts["mark"] or {".": ",", ",": "."}.get(parts["group"])


def is_missing(cell: str) -> bool:
    return cell.strip().upper() in WORDS["missing"]


def is_word(cell: str) -> bool:
    return not (is_number(cell) or is_missing(cell))


def is_comment(cells: Sequence[str]) -> bool:
    return cells[0] == "#" or cells[0].startswith("# ")


def is_nonmem_title(cells: Sequence[str]) -> bool:
    return " ".join(cells[:2]).lstrip().startswith("TABLE NO.")
