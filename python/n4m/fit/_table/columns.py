"""Which column of a table plays which role, and what it holds."""

import enum
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from n4m._shared.binding import Doubles, N4mError
from n4m._shared.files import observations, spelling, text
from n4m._shared.input.convert import to_floats


class Default(enum.Enum):
    """The column of a usual name. Unlike one that the caller names, it need not exist."""

    USUAL = enum.auto()

    def __repr__(self) -> str:
        return "<usual>"


USUAL = Default.USUAL
PRINTED = 1e-4  # the relative error of NONMEM's five digits

# The individual predictions of NONMEM, nlmixr2 and Monolix, each with its weighted residual.
_IWRES_OF = {"IPRED": "IWRES", "IPRE": "IWRE", "CIPREDI": "CIWRESI", "CIPRED": "CIWRES"} | {
    f"{stem}{estimate}": f"indWRes{estimate}"
    for stem in ("indivPred", "indPred")
    for estimate in ("_mode", "_mean", "_mean*", "_SAEM", "Mode", "Mean")
}
# Phoenix names a subject by up to five keys, of which the last varies fastest.
SUBJECTS = ("ID", "ID5", "ID4", "ID3", "ID2", "ID1")
_USUAL_NAMES = {
    "dv": ("DV",),
    "ipred": tuple(_IWRES_OF),
    "pred": ("PRED", "popPred", "popPred_medianCOV"),
    "x": ("x", "TIME", "IVAR"),
    "mapping": ("mapping", *SUBJECTS),
    "experiment": ("experiment",),
    "observable": ("observable", "DVID", "YTYPE", "ObsName", "CMT"),
    "kind": ("kind",),
    "sd": ("SD",),
    "censored": (observations.CENSORED,),
}
ROLES = (*_USUAL_NAMES, "iwres", "weight")
_MARKS = dict.fromkeys(spelling.WORDS["yes"], 1) | dict.fromkeys(spelling.WORDS["no"], 0)
_OF_MONOLIX = re.compile("poppred|ind(iv)?pred|indwres")
_NO_MEASUREMENT = re.compile(r"occ(asion)?\d*$|.*_simblq")  # the second is drawn at random


def folded(name: object) -> str:
    return text.folded(str(name))


def is_subject(name: object) -> bool:
    return folded(name) in map(folded, SUBJECTS)


def find_any(present: Iterable[Any], role: str, names: Iterable[Hashable]) -> Any:
    """The first of these columns or, failing that, in another case or with padding; else None."""
    present, names = list(present), list(names)
    for spelled in (lambda name: name), folded:
        for name in names:
            matches = [each for each in present if spelled(each) == spelled(name)]
            if len(matches) > 1:
                raise _no_column(present, role, name, "names several columns")
            if matches:
                return matches[0]
    return None


def find(present: Iterable[Any], role: str, name: Hashable) -> Any:
    if (found := find_any(present, role, [name])) is None:
        raise _no_column(present, role, name, "is not a column")
    return found


def _no_column(present: Iterable[Any], role: str, name: Hashable, problem: str) -> ValueError:
    listed = ", ".join(map(repr, present))
    return ValueError(f"{role} {name!r} {problem}; the columns are {listed}")


def usual_column(present: list[Any], role: str) -> Any:
    found = find_any(present, role, _USUAL_NAMES.get(role, ()))
    return _dv_of_monolix(present) if found is None and role == "dv" else found


def by_role(present: list[Any], wanted: Mapping[str, Hashable]) -> dict[str, Any]:
    """The column of each role that has one. A role is wanted by name, as USUAL, or as None."""
    given = {
        role: find(present, role, name)
        for role, name in wanted.items()
        if name is not USUAL and name is not None
    }
    usual = [role for role, name in wanted.items() if name is USUAL]
    found = given | {role: usual_column(present, role) for role in usual}
    if "ipred" in usual and found["ipred"] is None:  # a fit without individual parameters
        found["ipred"] = found.get("pred")
    for role in ("dv", "ipred"):
        if wanted[role] is None:
            raise ValueError(f"{role} cannot be ignored, since a fit needs it")
        if found.get(role) is None:
            raise _no_column(present, role, role.upper(), "is not a column")
    if found["dv"] in (found["ipred"], found.get("pred")):
        raise ValueError(f"the column {found['dv']!r} is both the measurement and a prediction")
    if "censored" in usual and found["censored"] is None:  # such as BLQ
        found["censored"] = observations.columns(present, [found["dv"]]).get(observations.CENSORED)
    if "iwres" in usual:
        found["iwres"] = find_any(present, "iwres", _iwres_names(present, found["ipred"]))
    if "weight" in usual and "weight" in present:  # WEIGHT or Weight is that of the body
        found["weight"] = find(present, "weight", "weight")
    return {role: name for role, name in found.items() if name is not None}


def _dv_of_monolix(present: list[Any]) -> Any:
    """It keeps the user's name, and stands between the time and the predictions."""
    names = [name for name in present if not _NO_MEASUREMENT.match(folded(name))]
    for time, name, after in zip(names, names[1:], names[2:], strict=False):
        is_between = folded(time) == "time" and _OF_MONOLIX.match(folded(after))
        if is_between and not _OF_MONOLIX.match(folded(name)):
            return name
    return None


def _iwres_names(present: list[Any], ipred: Hashable) -> list[str]:
    """A residual belongs to one prediction, so IWRES is not that of a column beside IPRED."""
    own = [iwres for name, iwres in _IWRES_OF.items() if folded(name) == folded(ipred)]
    has_usual = not set(map(folded, present)).isdisjoint(map(folded, _IWRES_OF))
    if folded(ipred) in map(folded, _USUAL_NAMES["pred"]) or (has_usual and not own):
        return []
    return [*own, "IWRES", "IWRE"]


class Table:
    """The columns of a pandas, Polars or PyArrow table, or of a dict."""

    def __init__(self, data: Any) -> None:
        if isinstance(data, Mapping):
            data = pd.DataFrame(data)
        if isinstance(data, pd.DataFrame):
            levels = [x for x in data.index.names if x is not None and x not in data.columns]
            self._frame: Any = data.reset_index(levels) if levels else data
        else:
            self._frame = nw.from_native(data, eager_only=True, pass_through=True)
            if not isinstance(self._frame, nw.DataFrame):
                raise TypeError(
                    "a table must be a pandas, Polars or PyArrow table in memory, or a dict, not "
                    f"a {type(data).__name__}; FitMetrics.from_file takes a path"
                )
        self.names: list[Any] = list(self._frame.columns)

    def __len__(self) -> int:
        return len(self._frame)

    def numbers(self, name: Any, role: str = "the") -> Doubles:
        try:
            return to_floats(self._column(name), f"{role} column {name!r}").astype(np.float64)
        except N4mError as error:  # one word makes text of a file's whole column, so name that word
            for cell in self.values(name):
                if isinstance(cell, str) and not (
                    spelling.is_number(cell) or spelling.is_missing(cell)
                ):
                    raise N4mError(
                        f"{role} column {name!r} has the text {text.quoted(cell)}; if that means a "
                        "missing value, name it with the option missing when you read the file",
                        error.status,
                    ) from None
            raise

    def flags(self, name: Any) -> Doubles:
        """As `numbers`, but R and spreadsheets write a mark as a word."""
        if (values := self.values(name)).dtype == object:
            codes, cells = pd.factorize(values)
            if all(folded(cell) in _MARKS for cell in cells):
                return np.array([*(_MARKS[folded(cell)] for cell in cells), np.nan])[codes]
        return self.numbers(name)

    def values(self, name: Any) -> NDArray[Any]:
        """NumPy would make floats of integers with gaps, and has none of 128 bits."""
        series = nw.from_native(column := self._column(name), series_only=True)
        is_wide = series.dtype in (nw.Int128, nw.UInt128)
        if is_wide or (series.dtype.is_integer() and series.null_count()):
            return np.array(series.to_list(), object)
        return np.asarray(column)

    def columns(self, rows: NDArray[Any]) -> dict[Hashable, NDArray[Any]]:
        """These rows of every column that has a name of its own, and one value in each row."""
        unique = (name for name, count in Counter(self.names).items() if count == 1)
        return {name: x[rows] for name in unique if (x := self.values(name)).ndim == 1}

    def _column(self, name: Any) -> Any:
        if isinstance(self._frame, pd.DataFrame):
            return self._frame[name]
        return self._frame.get_column(name).to_native()


def as_labels(values: NDArray[Any]) -> NDArray[Any]:
    """NONMEM prints subject 1 as 1.0000E+00."""
    if values.dtype.kind != "f":
        return values
    is_whole = (np.abs(values) < 2**53) & (values == values.round())
    return values.astype(np.int64) if is_whole.all() else values
