"""The tests of --require, which make the command a gate in a pipeline."""

import contextlib
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from n4m._shared.binding import N4mError
from n4m._shared.files.conditions import Condition
from n4m._shared.files.options import Reading
from n4m.stats._files.scoring import Scored
from n4m.stats._tables.query import TableQuery

FAILED = 3  # the exit status

_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
_FLAGS: dict[object, float] = {"true": 1.0, "false": 0.0}


def requirement(text: str) -> Condition:
    """A test as --where takes it, but only against a number, true or false."""
    with contextlib.suppress(N4mError):
        test = Condition.parse(text.lower(), Reading())
        if isinstance(value := _FLAGS.get(test.value, test.value), float):
            return test._replace(value=value, option=text)
    raise ValueError(
        f"--require {text!r} must compare a column of the result with a number, as in "
        "'rmse<3' or 'rmse_diff_high<0.1'"
    )


def failures(tests: Sequence[Condition], query: TableQuery, scored: Scored) -> Iterator[str]:
    """Each row that fails a test, in words. A baseline is not compared with itself."""
    table, about = scored.table, scored.about
    labels = table.select([name for name in table.column_names if name not in about]).to_pylist()
    for test in tests:
        if test.column not in about or test.column not in table.column_names:
            numeric = ", ".join(name for name in table.column_names if name in about)
            raise ValueError(
                f"--require {test.option!r}: the result has only the numbers {numeric}"
            )
        compares = about[test.column].estimate != about[test.column].metric
        if compares and all(label["prediction"] in query.baselines for label in labels):
            raise ValueError(f"--require {test.option!r} needs a prediction beside the baseline")
        for label, value in zip(labels, table[test.column].to_pylist(), strict=True):
            if compares and label["prediction"] in query.baselines:
                continue
            if value != value or not _OPERATORS[test.operator](value, test.value):
                row = ", ".join(f"{name} {text}" for name, text in label.items())
                yield f"{row} fails {test.option}: its {test.column} is {value}"
