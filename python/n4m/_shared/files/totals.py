"""Leaves the summaries out of a stream of batches.

It keeps the rows whose labels make a claim, and a tally of the others. Batches wait, in their
order, from the first row that may yet prove a summary.
"""

import itertools
import math
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from n4m._shared.binding import N4mError

from .batch import Batch, Source
from .claims import ANY_CLAIM, STATISTICS, SUMMING, Label, Mark, Tally, claim_of
from .options import places_of
from .spelling import number_parts
from .summaries import ABOVE_ROWS, verdict
from .text import Mask, Row, bytes_of, matches, trimmed

_FIRST_REVIEW = 16  # marks, and again as they double, so that labels that are data cost little
_MOST_QUESTIONS = 1000  # after which one is put at once


def without_totals(batches: Iterable[Batch]) -> Iterator[Batch]:
    for _, each in itertools.groupby(batches, lambda batch: batch.table):
        table = None
        for batch in each:
            if batch.keys and not batch.source.is_nonmem:
                table = table or _Table(batch)
                yield from table.add(batch)
            else:
                yield batch
        yield from table.finish() if table else ()


def leave_out_total(source: Source, line: int, row: Row) -> None:
    way_out = f"{source.reading.option('totals', 'keep')} keeps it"
    source.account.leave_out_line("as a total", f"{source.quote(line, row)}; {way_out}")


class _Table:
    def __init__(self, first: Batch) -> None:
        self._source = first.source
        self._waiting: deque[Batch] = deque()
        self._marks: list[Mark] = []
        self._plain = Tally(len(first.keys))
        self._samples: set[Label] = set()  # whose further rows are not marked
        self._next_review = _FIRST_REVIEW

    def add(self, batch: Batch) -> list[Batch]:
        """Returns those that need wait no longer. The last one always waits."""
        self._mark(batch)
        standing = (mark.line for mark in self._marks if mark.label.claim)
        first, passed = next(standing, math.inf), []
        while self._waiting and self._waiting[0].lines[-1] < first:
            passed.append(self._waiting.popleft())
        if self._waiting:  # its lines would stay in memory
            self._waiting[-1] = replace(self._waiting[-1], cells_of=lambda _: ())
        self._waiting.append(replace(batch, first_cells={}))
        return passed

    def finish(self) -> Iterator[Batch]:
        proven, asked = verdict(self._marks, self._plain)
        self._ask(asked := asked | self._last_row_if_a_sum(proven))
        gone = {mark.line: mark.cells for mark in (*proven, *asked)}
        for line in sorted(gone):
            leave_out_total(self._source, line, gone[line])
        end = next((mark.line for mark, why in asked.items() if why == ABOVE_ROWS), math.inf)
        for batch in self._waiting:
            kept = ~np.isin(batch.lines, list(gone))
            if n_below := np.count_nonzero(kept & (batch.lines > end)):
                self._source.account.leave_out_rows("as a total", int(n_below))
            yield batch[kept & (batch.lines < end)]

    @np.errstate(all="ignore")
    def _mark(self, batch: Batch) -> None:
        values, start = np.array([batch.lenient(key)[0] for key in batch.keys]), 0
        for row, label in _claims(batch, self._samples):
            if label in self._samples:
                continue
            self._plain.add(values[:, start:row])
            self._marks.append(_marked(batch, row, label, self._plain))
            start = row + 1
            if len(self._marks) == self._next_review:
                self._review()
        self._plain.add(values[:, start:])

    def _review(self) -> None:
        """A label that is nowhere a summary, in three rows or more, is data from now on."""
        proven, asked = verdict(self._marks, self._plain)
        if len(asked) > _MOST_QUESTIONS:
            self._ask(asked)
        counts = Counter(mark.label for mark in self._marks)
        standing = {mark.label for mark in (*proven, *asked)}
        self._samples |= {label for label, n in counts.items() if n > 2} - standing
        for mark in self._marks:
            if mark.label in self._samples:  # whose batch may be gone when the verdict falls
                mark.label = mark.label._replace(claim="")
        self._next_review *= 2

    def _ask(self, asked: dict[Mark, str]) -> None:
        if asked and self._source.reading.totals != "drop":
            mark, option = min(asked, key=lambda mark: mark.line), self._source.reading.option
            raise N4mError(
                f"{self._source.quote(mark.line, mark.cells)} {asked[mark]}; leave such rows out "
                f"with {option('totals', 'drop')}, or score all with {option('totals', 'keep')}"
            )

    @np.errstate(all="ignore")
    def _last_row_if_a_sum(self, proven: set[Mark]) -> dict[Mark, str]:
        """Of three or more rows of one sign. A claim in a column that is grouped by is a name."""
        plain = self._plain
        last = _marked(self._waiting[-1], -1, Label(0, "", "sum"), plain)
        is_marked = bool(self._marks) and self._marks[-1].line == last.line
        grouped = places_of(self._source.wanted.grouped, self._source.names).values()
        names = (cell for js in grouped for cell in last.cells[js[0] : js[0] + 1])
        if is_marked or any(claim_of(cell.strip()) for cell in names):
            return {}
        samples = sum(mark.terms for mark in self._marks if mark not in proven)
        others = plain.sums + samples - last.terms
        has_one_sign = ((plain.low >= 0) | (plain.high <= 0)) & (plain.n_nonzero > 3)
        if has_one_sign.all() and last.sums_up(others, plain.sds()):
            return {last: "could be a total, as it is the sum of the rows above"}
        return {}


def _marked(batch: Batch, row: int, label: Label, above: Tally) -> Mark:
    cells, units = batch.cells_of(line := int(batch.lines[row])), []
    for j in batch.keys.values():
        parts = number_parts(cells[j]) if j < len(cells) else None
        power = int(parts["exponent"] or 0) - len(parts["fraction"] or "") if parts else 0
        units.append(float(f"1e{power}"))
    values = np.array([batch.lenient(key)[0][row] for key in batch.keys])
    return Mark(label, line, cells, values, units, above.n_rows, above.sums.copy())


def _claims(batch: Batch, samples: set[Label]) -> Iterator[tuple[int, Label]]:
    """Each row whose label makes a claim, with that label."""
    labels, codes = [Label(0, "", "either")], _has_no_label(batch).astype(np.int32)  # from 1
    ranks = np.full(len(batch), len(SUMMING + STATISTICS), np.int8)
    for j, cells in batch.first_cells.items():
        if cells.text is None:
            continue
        text = trimmed(pc.cast(cells.text, pa.string()))
        has_letters = bytes_of(text).max(initial=0) > ord("9")
        if has_letters and len(rows := np.flatnonzero(matches(text, ANY_CLAIM))):
            coded = pc.utf8_lower(text.take(rows)).dictionary_encode()
            new = [Label(j, x, claim_of(x) or "other") for x in coded.dictionary.to_pylist()]
            which = np.asarray(coded.indices)
            rank = np.array([(SUMMING + STATISTICS).index(x.claim) for x in new])[which]
            wins = rank < ranks[rows]
            codes[rows[wins]], ranks[rows[wins]] = len(labels) + 1 + which[wins], rank[wins]
            labels += new
    rows, is_standing = np.flatnonzero(codes), np.array([x not in samples for x in labels])
    for row in rows[is_standing[codes[rows] - 1]].tolist():
        yield row, labels[codes[row] - 1]


def _has_no_label(batch: Batch) -> Mask:
    """All is empty, left of the numbers."""
    left = range(min(batch.keys.values()) or int(not batch.source.wanted.scored))
    is_empty = np.full(len(batch), bool(left) and all(j in batch.first_cells for j in left))
    for j in left:
        if is_empty.any():
            is_empty &= batch.first_cells[j].is_empty()
    return is_empty
