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
