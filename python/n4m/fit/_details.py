"""What a problem knows beyond its measurements."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from n4m._shared.binding import Doubles

from ._noise import Noise
from ._settings import FitSettings, LossFunctionType


@dataclass(frozen=True)
class Details:
    """Arrays have an entry for each point. The defaults stand for "not known"."""

    file: str | None = None  # its name, without the folder
    columns: Mapping[Hashable, NDArray[Any]] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)  # the user's own, by role
    lacks: frozenset[str] = frozenset()  # the roles for which a table has no column
    dv_scale: str = "lin"
    noise: Noise | None = None
    ofv: float | None = None
    method: str = ""  # of estimation, as NONMEM names it
    is_of_nonmem: bool = False

    settings: FitSettings | None = None
    root_weights: Doubles | None = None  # what multiplies a residual, before the loss function
    loss: LossFunctionType | str = LossFunctionType.LINEAR
    iwres: str = "the weighted residual of the fit"
    is_standardized: bool = False  # whether IWRES should have an SD of 1

    fitted: tuple[str, ...] | None = None  # the names of the parameters that count for k
    standard_errors: Mapping[str, float] | None = None
    left_out: dict[str, int] = field(default_factory=dict)  # rows, by reason
    notes: tuple[str, ...] = ()
