"""Chooses the rows to score, and counts the others."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from n4m._shared.binding import Doubles, N4mError

from . import observations
from .batch import Batch
from .conditions import Condition
from .spelling import WORDS
from .text import folded, mask_of, quoted

_MAY_HOLD_TEXT = ("DV", "PRED")  # in rows that are left out


def passing(batch: Batch, conditions: Iterable[Condition]) -> Batch:
    for condition in conditions:
        if condition.column in batch.columns:  # in a join, the other file may have it
            kept = condition.holds(batch)
            # A count of 0 is shown too, since it may reveal a typing error.
            batch.source.account.leave_out_rows(f"for failing {condition.option}", (~kept).sum())
            batch = batch[kept]
    return batch


def chosen(
    batches: Iterable[Batch], scored: Sequence[str], conditions: Sequence[Condition]
) -> Iterator[Batch]:
    """Without the rows that fail a condition, or are proven to hold no measured value."""
    pattern = WORDS["pharmacometricScored"]
    is_named = any(x == "PRED" or re.fullmatch(pattern, folded(x).upper()) for x in scored)
    firsts: dict[bool, Batch] = {}
    waiting: list[Batch] = []  # a RES of 0 says nothing until the table has shown another
    has_residuals, seen = False, dict[str, str]()

    def observed(batch: Batch) -> Batch:
        is_proof = is_named or batch.source.is_nonmem
        batch = batch if is_proof else passing(batch, conditions)
        read, option = partial(_flags, batch, scored, is_proof), batch.source.reading.option
        reasons = observations.left_out(batch.names, read, scored, has_residuals=has_residuals)
        for reason, rows in reasons.items():
            if not is_proof:
                rows &= _lack_a_truth(batch, rows, reason, scored[0], seen)
            if count := rows.sum():
                batch.source.account.leave_out_rows(
                    f"{reason[:-1]}; {option('all_rows')} keeps them)", count
                )
        batch = batch[~np.logical_or.reduce(list(reasons.values()))] if reasons else batch
        return passing(batch, conditions) if is_proof else batch

    for batch in filter(len, batches):
        found = observations.columns(batch.names, scored)
        is_marked = bool(found.keys() - {observations.CENSORED})
        firsts.setdefault(is_marked and (is_named or batch.source.is_nonmem), batch[:1])
        if len(firsts) > 1:
            marked, unmarked = (firsts[x].source.place(firsts[x].lines[0]) for x in (True, False))
            raise N4mError(
                f"the table at {marked} marks its dose rows, but the one at {unmarked} does not; "
                "add MDV to it, or score it apart"
            )
        waiting.append(batch)
        if "RES" in found and not has_residuals:
            has_residuals = bool(np.nan_to_num(batch.lenient(found["RES"])[0]).any())
        if has_residuals or "RES" not in found:
            yield from map(observed, waiting)
            waiting.clear()
    yield from map(observed, waiting)
    # Programs write 0 for the truth of a dose, so flagged rows that all have it are no samples.
    is_mixed = "none" in seen and "other" in seen
    for kind in ("censored", *["other"] * is_mixed, *["zero"] * ("other" not in seen)):
        if kind in seen:
            raise N4mError(seen[kind])


def _lack_a_truth(
    batch: Batch, rows: np.typing.NDArray[np.bool_], reason: str, truth: str, seen: dict[str, str]
) -> np.typing.NDArray[np.bool_]:
    """Of flagged rows in a table of any trade. `seen` gets a question for each kind of truth."""
    if truth not in batch.columns:
        return np.zeros(len(batch), bool)
    values, faults = batch.lenient(truth)
    lack, option = np.isnan(values) & ~faults, batch.source.reading.option
    kinds = {"none": lack, "zero": values == 0, "other": ~lack & (values != 0)}
    test = reason[reason.index("(") + 1 : -1]
    keeping = f"{test.split()[2]}!=0" if test.endswith("are 0") else f"{test.split()[0]}==0"
    if reason.startswith("as censored"):
        kinds, lack = {"censored": rows}, rows
    for kind, is_of_kind in kinds.items():
        for row in np.flatnonzero(rows & is_of_kind)[:1]:
            seen.setdefault(
                kind,
                f"{batch.source.place(batch.lines[row])} could be a dose or a censored point "
                f"({test}); score such rows with {option('all_rows')}, or leave them out, as with "
                + option("where", keeping),
            )
    return lack


def _flags(batch: Batch, scored: Sequence[str], is_proof: bool, name: str) -> Doubles:
    values, faults = batch.lenient(name)
    if faults.any() and name not in scored and name.upper() not in _MAY_HOLD_TEXT:
        words = pc.utf8_lower(batch.labels(name, is_shown=False).cast(pa.string()))
        yes, no = (mask_of(pc.is_in(words, pa.array(WORDS[each]))) for each in ("yes", "no"))
        values = np.where(yes | no, yes, values)
        for row in np.flatnonzero(faults & ~(yes | no) & is_proof)[:1].tolist():
            option = batch.source.reading.option
            raise N4mError(
                f"{batch.place(row, name)}: {quoted(batch.columns[name][0].cell(row))} is not a "
                f"number, but this column tells which rows are observations; correct it, or use "
                f"{option('all_rows')} and choose the rows, as in {option('where', f'{name}==0')}"
            )
    batch.refuse_unequal_copies(name)
    return values
