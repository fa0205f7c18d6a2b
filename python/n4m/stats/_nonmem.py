"""The rows of a NONMEM table that are no observations: their DV of 0 was never measured."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ._core import Floats

_FLAGS = ("MDV", "EVID")
COLUMNS = (*_FLAGS, "AMT")


def is_truth(name: object) -> bool:
    return str(name).strip().upper() == "DV"


def deciding(present: list[str]) -> list[str]:
    """Of those `COLUMNS` that a table has, the ones that tell."""
    return [name for name in present if name in _FLAGS] or present


def non_observations(columns: Mapping[str, Floats]) -> tuple[NDArray[np.bool_], str]:
    """Those rows by the deciding columns, and the rule. As in NONMEM, an empty cell is 0."""
    if "AMT" in columns:
        return columns["AMT"] > 0, "AMT > 0"
    flagged = [np.nan_to_num(column) != 0 for column in columns.values()]
    return np.logical_or.reduce(flagged), f"{' or '.join(columns)} not 0"
