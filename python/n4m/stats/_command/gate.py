"""The tests of --require, which make the command a gate in a pipeline."""

import contextlib
import operator
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from n4m.stats._files.scoring import Scored
from n4m.stats._tables.query import TableQuery

FAILED = 3  # the exit status

_OPERATORS = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
_TEST = re.compile(rf"\s*([^<>=!]+?)\s*({'|'.join(_OPERATORS)})\s*(\S+)\s*")
_FLAGS = {"true": 1.0, "false": 0.0}


class Requirement(NamedTuple):
    text: str
    column: str
    operator: str
    value: float

    @classmethod
    def parse(cls, text: str) -> "Requirement":
        if match := _TEST.fullmatch(text.lower()):
            column, sign, value = match.groups()
            with contextlib.suppress(ValueError):
                return cls(text, column, sign, float(_FLAGS.get(value, value)))
        raise ValueError(
            f"--require {text!r} must compare a column of the result with a number, as in "
            "'rmse<3' or 'rmse_diff_high<0.1'"
        )


def failures(tests: Sequence[Requirement], query: TableQuery, scored: Scored) -> Iterator[str]:
    """Each row that fails a test, in words. A baseline is not compared with itself."""
    table, about = scored.table, scored.about
    labels = table.select([name for name in table.column_names if name not in about]).to_pylist()
    for test in tests:
        if test.column not in about or test.column not in table.column_names:
            numeric = ", ".join(name for name in table.column_names if name in about)
            raise ValueError(f"--require {test.text!r}: the result has only the numbers {numeric}")
        compares = about[test.column].estimate != about[test.column].metric
        for label, value in zip(labels, table[test.column].to_pylist(), strict=True):
            if compares and label["prediction"] in query.baselines:
                continue
            if value != value or not _OPERATORS[test.operator](value, test.value):
                row = ", ".join(f"{name} {text}" for name, text in label.items())
                yield f"{row} fails {test.text}: its {test.column} is {value}"
