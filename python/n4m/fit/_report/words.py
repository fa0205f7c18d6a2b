"""Small pieces of a report's sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd


class Section(NamedTuple):
    title: str
    lines: Sequence[str] = ()
    tables: Sequence[pd.DataFrame] = ()


def sentence(text: str) -> str:
    """A name keeps its letter case, so only a plain first word gets a capital."""
    is_word = text.partition(" ")[0].isalpha()
    return f"{text[:1].upper() if is_word else text[:1]}{text[1:]}."


def count(n: int, noun: str) -> str:
    return f"{n} {noun}{'' if n == 1 else 's'}"


def some_of(names: Sequence[object], most: int = 5) -> str:
    return ", ".join(map(str, names[:most])) + f" and {len(names) - most} more" * (
        len(names) > most
    )
