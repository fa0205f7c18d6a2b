"""What the files of a run say together."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from n4m._shared.files.options import Reading

from .._details import Details
from .._functions import logger
from .._table.columns import folded, usual_column
from .estimates import Estimates, read_estimates
from .table import RunTable, read_predictions


class Run(NamedTuple):
    path: Any
    table: RunTable
    estimates: Estimates | None
    all_rows: bool

    @property
    def frame(self) -> pd.DataFrame:
        return self.table.frame

    def options(self, **given: Any) -> dict[str, Any]:
        """For `FitMetrics.from_frame`. What the caller gives wins over what the files say."""
        # In a data set, these names may well mean a single dose and the weight of the body.
        found: dict[str, Any] = dict.fromkeys({"sd", "weight"} & {*map(folded, self.table.joined)})
        # It may also have a DV on another scale, or the IPRED from which it was simulated.
        own = [x for x in self.frame if x not in self.table.joined]
        for role in {"dv", "ipred", "pred"} - given.keys():
            if (name := usual_column(own, role)) is not None:
                found[role] = name
        if estimates := self.estimates:
            k = None if estimates.fitted is None else len(estimates.fitted)
            found |= {"k": k, "ofv": estimates.ofv, "parameters": estimates.values}
        unset = {name for name in ("k", "ofv") if given.get(name) is None}
        return found | {x: given[x] for x in given.keys() - unset} | {"all_rows": self.all_rows}

    def added_to(self, details: Details, k: int | None) -> Details:
        notes = list(self.table.notes)
        if estimates := self.estimates:
            notes += estimates.notes
            if estimates.fitted is not None and k != len(estimates.fitted):
                notes.append(f"k is {k} as given, though the run fitted {len(estimates.fitted)}")
            details = replace(
                details,
                fitted=estimates.fitted,
                standard_errors=estimates.standard_errors,
                method=estimates.method,
            )
        for note in notes:
            logger.warning("%s", note)
        of_nonmem = bool(estimates) or self.table.is_of_nonmem
        if of_nonmem and "mapping" in details.lacks:
            logger.warning("the table has no ID; join takes it from the data set")
        name = Path(self.path).name if isinstance(self.path, str | os.PathLike) else None
        return replace(details, file=name, is_of_nonmem=of_nonmem, notes=(*notes, *details.notes))


def read_run(path: Any, reading: Reading, where: Any, run: Any, join: Any, on: Any) -> Run:
    table = read_predictions(path, reading, where, join, on)
    return Run(path, table, None if run is None else read_estimates(run), reading.all_rows)
