"""NONMEM's raw output file, `.ext`: a table of iterations for each estimation step."""

import math
import os
import re
from pathlib import Path
from typing import NamedTuple

# Rows that are no iteration have these numbers, and lower ones.
_FINAL, _ERRORS, _FIXED = -1_000_000_000, -1_000_000_001, -1_000_000_006
_NO_ERROR = 1e10  # printed where a standard error is not defined

_NAME = re.compile(r'[^\s,"(]+(?:\(\d+, *\d+\))?')
_BARE_EXPONENT = re.compile(r"(?<=\d)(?=[+-]\d{3}$)")  # Fortran writes 1.0E-100 as 1.0-100
_COVARIANCE = re.compile(r"(?:OMEGA|SIGMA)\((\d+), *(\d+)\)")


class Estimates(NamedTuple):
    values: dict[str, float]
    standard_errors: dict[str, float]
    fitted: tuple[str, ...] | None  # None if the file does not say
    ofv: float | None  # None if it is no likelihood
    method: str
    notes: list[str]


class _Step(NamedTuple):
    title: str
    names: list[str]  # of the parameters, and last of the objective function
    rows: dict[int, list[float]]  # by iteration


def read_estimates(path: str | os.PathLike[str]) -> Estimates:
    """Those of the last step."""
    name = Path(path).name
    steps = [step for step in _steps(path) if "OPTIMALITY" not in step.title]  # of $DESIGN
    if not steps:
        raise ValueError(f"{path} is no .ext file of NONMEM: no line starts with ITERATION")
    title, (*names, objective), rows = steps[-1]
    if _FINAL not in rows:
        raise ValueError(
            f"the last table of {path} has no final estimates (row {_FINAL}), so the run did not "
            "finish; see its .lst file"
        )

    def row(number: int) -> dict[str, float]:
        return dict(zip(names, rows.get(number, ()), strict=False))

    # The file spells out whole matrices, with a 0 for each element that the model lacks.
    values = {x: value for x, value in row(_FINAL).items() if value or not _COVARIANCE.match(x)}
    errors = {x: error for x, error in row(_ERRORS).items() if 0 < error < _NO_ERROR}
    notes, fitted, ofv = [], None, rows[_FINAL][-1]
    if _FIXED in rows:
        fitted = _without_copies([x for x in values if not row(_FIXED)[x]], steps)
    else:
        notes.append(f"{name} does not say which parameters are fixed")
    method = title.split(":")[1].strip() if ":" in title else ""
    # SAEMOBJ and MCMCOBJ are taken at samples of the random effects, and not integrated over them.
    is_likelihood = objective == "OBJ" and "LIKELIHOOD FUNCTION" not in title
    if not is_likelihood:
        notes.append(
            f"the {objective} of {name} is no likelihood, and does not rank; end the run with "
            "$ESTIMATION METHOD=IMP EONLY=1 to get one"
        )
    elif not math.isfinite(ofv) or abs(ofv) > 1e300:
        raise ValueError(f"the objective function value in {path} is {ofv}, so the run failed")
    if len(problems := {x.title.partition("Problem=")[2] for x in steps}) > 1:
        notes.append(f"{name} holds {len(problems)} problems, and the estimates are of the last")
    return Estimates(values, errors, fitted, ofv if is_likelihood else None, method, notes)


def _steps(path: str | os.PathLike[str]) -> list[_Step]:
    steps: list[_Step] = []
    title = ""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            cells = _NAME.findall(line)
            if line.lstrip().startswith("TABLE NO"):
                title = line.strip()
            elif cells[:1] == ["ITERATION"]:
                steps.append(_Step(title, cells[1:], {}))
            elif cells and steps:
                try:
                    iteration, *values = (float(_BARE_EXPONENT.sub("E", x)) for x in cells)
                    if not values or len(values) != len(steps[-1].names):
                        raise ValueError
                    steps[-1].rows[int(iteration)] = values
                except (ValueError, OverflowError):
                    raise ValueError(
                        f"line {number} of {path} does not have a number for each column; the "
                        "file may be cut short"
                    ) from None
    return steps


def _without_copies(free: list[str], steps: list[_Step]) -> tuple[str, ...]:
    """A block declared as SAME repeats another, whose elements it follows through every move."""
    names = steps[-1].names
    rows = [row for x in steps if x.names[:-1] == names[:-1] for row in x.rows.items()]
    first_of: dict[object, str] = {}
    for name in free:
        place = names.index(name)
        course = tuple(values[place] for iteration, values in rows if iteration >= _FINAL)
        has_moved = _COVARIANCE.match(name) and len(set(course)) > 1
        first_of.setdefault((name[:5], course) if has_moved else name, name)
    return tuple(first_of.values())
