"""What the user says about a file, and which of its columns are wanted."""

import io
import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from n4m._shared.binding import N4mError

from .text import folded, listed, quoted

CHOICES = {"decimal": (".", ","), "totals": ("keep", "drop"), "unmatched": ("drop",)}
_SPELT = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class Reading:
    """The options of `read_table`. `in_shell` makes messages spell them as a command does."""

    header: bool | int = True
    missing: tuple[str, ...] = ()
    decimal: str | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    visible_rows: bool = False
    all_rows: bool = False
    in_shell: bool = False
    separator: str | None = None
    totals: str | None = None
    unmatched: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "missing", tuple(code.strip() for code in texts(self.missing)))
        object.__setattr__(self, "separator", _SPELT.get(str(self.separator), self.separator))
        if self.header is not False and not (isinstance(self.header, int) and self.header > 0):
            raise N4mError(f"header must be True, False or a line from 1 on, not {self.header!r}")
        if self.separator is not None and not re.fullmatch(r"[\t !#-/:-@^|~]", str(self.separator)):
            raise N4mError(f"the separator must be tab, space or one sign, not {self.separator!r}")
        for name, choices in CHOICES.items():
            if (given := getattr(self, name)) not in (None, *choices):
                raise N4mError(f"{name} must be {' or '.join(map(repr, choices))}, not {given!r}")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except LookupError:
            raise N4mError(f"{self.encoding!r} is not a known text encoding") from None

    def option(self, name: str, value: str | bool = True) -> str:
        """As the user would type it."""
        if not self.in_shell:
            return f"{name}={value!r}"
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            return f"--{flag}" if value else f"--no-{flag}"
        return f"--{flag} {shlex.quote(value)}"

    def header_option(self, line: object) -> str:
        return f"--header-line {line}" if self.in_shell else f"header={line}"

    @property
    def keeps_totals(self) -> bool:
        return self.totals == "keep" or (self.all_rows and self.totals is None)

    @property
    def omit_option(self) -> str:
        return self.option("omit_missing") if self.in_shell else self.option("nan_policy", "omit")

    @property
    def encoding_hint(self) -> str:
        return (
            f"name the file's encoding, as in {self.option('encoding', 'cp1252')}, or "
            f'{self.option("encoding", "utf-16")} for Excel\'s "Unicode Text"'
        )


def texts(given: object) -> tuple[str, ...]:
    """An argument that takes one value or several."""
    if given is None:
        return ()
    is_one = isinstance(given, str) or not isinstance(given, Iterable)
    return (str(given),) if is_one else tuple(map(str, given))  # type: ignore[call-overload]


class Wanted(NamedTuple):
    """Column names, as the user gave them.

    The header has all that are `required`. Those that are `scored` hold numbers, and `labels` do
    not. Rows are `grouped` or filtered by some. No two that are `distinct` may be one column.
    `also` picks further columns from the names in a header. `may_have_units` allows a row of them.
    """

    required: tuple[str, ...] = ()
    scored: tuple[str, ...] = ()
    distinct: tuple[str, ...] = ()
    also: Callable[[Sequence[str]], Iterable[str]] = lambda _: ()
    labels: tuple[str, ...] = ()
    grouped: tuple[str, ...] = ()
    may_have_units: bool = True

    def is_in(self, names: Sequence[str]) -> bool:
        return set(map(folded, self.required)) <= set(map(folded, names))

    def places_in(self, names: Sequence[str]) -> dict[str, list[int]]:
        """Where each column stands, perhaps more than once: NONMEM writes DV twice."""
        if not self.is_in(names):
            raise self.not_in(names)
        places = places_of([*self.also(names), *self.required], names)
        owners: dict[int, str] = {}
        for name in self.distinct:
            if name in places and owners.setdefault(place := places[name][0], name) != name:
                raise N4mError(
                    f"{quoted(owners[place])} and {quoted(name)} are both the column "
                    f"{quoted(names[place])}; a column can have only one role"
                )
        return places

    def not_in(self, names: Sequence[str]) -> N4mError:
        found = places_of(self.required, names)
        lacking = [name for name in self.required if name not in found]
        return N4mError(
            f"no column is named {listed(lacking)}; the columns are {listed(names, 200)}"
        )


def places_of(wanted: Iterable[str], names: Sequence[str]) -> dict[str, list[int]]:
    """A name in its own letter case wins over the same in another."""
    alike: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        alike.setdefault(folded(name), []).append(place)
    return {
        name: [place for place in places if names[place] == name.strip()] or places
        for name in wanted
        if (places := alike.get(folded(name)))
    }
