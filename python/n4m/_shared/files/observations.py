"""The rows of a pharmacometric table that hold no measured value."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from n4m._shared.binding import Floats

from .spelling import WORDS

_Mask = NDArray[np.bool_]
_Read = Callable[[Any], Floats]

CENSORED = "CENS"
_WEIGHTED = ("WRES", "CWRES")
_HELD_OUT = 100  # the MDV of an observation that estimation ignores


def columns(names: Iterable[Hashable], scored: Collection[Hashable]) -> dict[str, Any]:
    """Those that the rule reads, by their NONMEM names. Other trades have an amount or a rate too,
    so these count only beside a name that is NONMEM's own."""
    names = list(names)
    present = {_key(name): name for name in reversed(names)}
    if not (present.keys() & set(WORDS["pharmacometric"]) or {"ID", "TIME", "AMT"} <= set(names)):
        return {CENSORED: CENSORED} if CENSORED in names and CENSORED not in scored else {}
    flags = present.keys() - set(map(_key, scored))
    used = flags & {"MDV", "EVID"} or flags & {"AMT"} | (_all_of(flags, "RATE", "SS"))
    has_truth = bool(present.keys() & {"DV", *map(_key, list(scored)[:1])})
    if "MDV" not in used and "PRED" in present and has_truth:
        residuals = _all_of(flags, "RES", "WRES") or _all_of(flags, "RES", "CWRES")
        used |= residuals and residuals | ({"DV", "PRED"} & present.keys())
    found = {key: present[key] for key in sorted(used)}
    weighted = [present[key] for key in _WEIGHTED if key in flags]
    if not used and weighted and "DV" in present:  # as a table with NOAPPEND may be
        found = {"RES": weighted[0], "DV": present["DV"]}
    return found | next(({CENSORED: present[x]} for x in WORDS["censoring"] if x in flags), {})


def left_out(
    names: Iterable[Hashable],
    read: _Read,
    scored: Sequence[Hashable],
    censored: Hashable | None = CENSORED,
    has_residuals: bool = False,
) -> dict[str, _Mask]:
    """The rows to leave out, each under one reason, which reads on from "left out 3 rows".

    `scored` are the names of the truth and the predictions, and `censored` that of the column that
    marks censored points. `has_residuals` says that other rows of the table have a RES.
    """
    found = columns(names, scored)
    if censored != CENSORED:
        found = {key: name for key, name in found.items() if key != CENSORED}
        found |= {} if censored is None else {CENSORED: censored}

    def item(key: str) -> Floats:
        return np.nan_to_num(read(found[key]))  # as in NONMEM, an empty cell is 0

    tests: dict[str, _Mask] = {}
    if "MDV" in found:
        tests["MDV not 0 or 100"] = ~np.isin(item("MDV"), (0, _HELD_OUT))
    if "EVID" in found:
        tests["EVID not 0"] = item("EVID") != 0
    if "AMT" in found:
        tests["AMT > 0"] = item("AMT") > 0
    if "SS" in found:
        tests["SS and RATE not 0"] = (item("SS") != 0) & (item("RATE") != 0)
    has_residuals = "RES" in found and (has_residuals or bool(item("RES").any()))
    if has_residuals and "PRED" not in found:
        tests[f"DV and {_key(found['RES'])} are 0"] = (item("DV") == 0) & (item("RES") == 0)
    elif has_residuals:
        weighted = "WRES" if "WRES" in found else "CWRES"
        dv, pred = np.nan_to_num(read(found.get("DV", scored[0]))), item("PRED")
        # An observation may equal its prediction, and NONMEM gives no residuals to a subject with
        # a likelihood among its observations. So where doses are marked, only a DV of 0 goes.
        is_marked = "EVID" in found or "AMT" in found
        may_go = (dv == 0) & (pred != 0) if is_marked else (dv == 0) | (dv != pred)
        tests[f"RES and {weighted} are 0"] = (item("RES") == 0) & (item(weighted) == 0) & may_go

    reasons = {f"without an observation ({test})": rows for test, rows in tests.items()}
    if CENSORED in found:
        reasons[f"as censored ({found[CENSORED]} not 0)"] = item(CENSORED) != 0
    gone: Any = np.False_
    for reason, rows in reasons.items():
        reasons[reason], gone = rows & ~gone, rows | gone
    return {reason: rows for reason, rows in reasons.items() if rows.any()}


def held_out(names: Iterable[Hashable], read: _Read) -> _Mask | None:
    """The observations that estimation ignored, if the table has an MDV to say so."""
    name = columns(names, ()).get("MDV")
    return None if name is None else np.asarray(read(name) == _HELD_OUT)


def _key(name: Hashable) -> str:
    return str(name).strip().upper().removeprefix("#")


def _all_of(present: set[str], *keys: str) -> set[str]:
    return set(keys) if present.issuperset(keys) else set()
