"""What a bootstrap tells the user to beware of."""

import sys
import warnings
from types import FrameType

import numpy as np

from n4m._shared.binding import Fields, note_text


class IntervalWarning(UserWarning):
    """Says why an interval is NaN, or why it may be too narrow."""


def warn(message: str) -> None:
    """At the caller's own line, however deep in the package this is."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("n4m."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, IntervalWarning, level)


def warn_of_notes(fields: Fields, estimates: list[str]) -> None:
    notes = np.array([fields.of(name)["note"] for name in estimates], np.intp)
    for note in np.unique(notes[notes != 0]).tolist():
        found = notes == note
        names = [name for name, has in zip(estimates, found.any(axis=1), strict=True) if has]
        size = found.shape[1]
        where = f"for {found.any(axis=0).sum()} of {size} results, " if size > 1 else ""
        warn(f"{where}the interval of {', '.join(names)} {note_text(note)}")


def warn_of_undefined(fields: Fields, estimates: list[str]) -> None:
    """Warns of resamples without a score, for a result that does not count them."""
    for name in estimates:
        found = fields.of(name)
        counts = found["undefined"][~np.isnan(found["low"])]
        if counts.any():
            warn(
                f"{'up to ' * (len(counts) > 1)}{counts.max():,.0f} resamples have no {name}, and "
                "are left out of its interval"
            )


def warn_of_table(fields: Fields) -> None:
    """Warns of the notes and the undefined resamples, for which a table has no columns."""
    has_rows = fields["n"] > 0
    fields, estimates = fields.each(lambda values: values[has_rows]), fields.names("estimate")
    warn_of_notes(fields, estimates)
    warn_of_undefined(fields, [name for name in estimates if fields.about[name].metric == name])
