"""Leaves out the summaries that people add to a table, by the rule of docs/files.md.

A label claims a statistic, and the numbers prove it. Rows wait, in their order, from the first
one whose label may yet be proven. All else that is kept of them is running sums.
"""

import itertools
import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from n4m._shared.binding import Doubles, N4mError

from .batch import Batch, Source
from .claims import ANY_CLAIM, FAILS, LEADING, PROVES, Label, Marked, claim_of
from .spelling import number_parts
from .text import Row, bytes_of, matches, trimmed

_CLOSING_ROWS = 20


def without_totals(batches: Iterable[Batch]) -> Iterator[Batch]:
    for _, table in itertools.groupby(batches, lambda batch: batch.table):
        judge = None
        for batch in table:
            if batch.keys and not batch.source.is_nonmem:
                yield from (judge := judge or _Judge(batch)).passed(batch)
            else:
                yield batch
        yield from judge.rest() if judge else ()


def leave_out_total(source: Source, line: int, row: Row) -> None:
    way_out = f"{source.reading.option('totals', 'keep')} keeps it"
    source.account.leave_out_line("as a total", f"{source.quote(line, row)}; {way_out}")


class _Judge:
    def __init__(self, first: Batch) -> None:
        self._source, self._keys = first.source, first.keys
        self._drops = first.source.reading.totals == "drop"
        self._waiting: deque[Batch] = deque()
        self._codes: dict[tuple[int, str], int] = {}
        self._labels = [Label("", -1, has_fallen=True)]  # by their codes; 0 is none
        k = len(self._keys)
        self._last: tuple[Any, ...] = np.zeros((k, 0)), np.zeros(0, int), np.zeros(0, int)
        # Sums of the ordinary rows and of all, now and where the run of each began.
        self._ordinary, self._every, self._run_start, self._last_mark = np.zeros((4, 2, k))
        self._since: dict[int, Doubles] = {}
        self._n_ordinary, self._n_at_last_mark, self._led_column = 0, 0, -1
        self._low, self._high = np.full(k, np.inf), np.full(k, -np.inf)
        self._centre, self._squares, self._n_nonzero = np.full(k, np.nan), np.zeros(k), np.zeros(k)

    def passed(self, batch: Batch) -> Iterator[Batch]:
        """Takes all rows but the last few, which may close the table."""
        self._waiting.append(batch)
        new: Any = (
            np.array([batch.lenient(key)[0] for key in self._keys]),
            self._coded(batch),
            batch.lines,
        )
        if len(batch) < _CLOSING_ROWS:
            new = tuple(np.concatenate(x, -1) for x in zip(self._last, new, strict=True))
        else:
            self._take(*self._last)
        self._take(*(x[..., :-_CLOSING_ROWS] for x in new))
        self._last = tuple(x[..., -_CLOSING_ROWS:] for x in new)
        standing = (x.rows[0].line for x in self._labels if x.rows and not x.has_fallen)
        line = min([self._last[2][0], *standing])
        while self._waiting[0].lines[-1] < line:
            yield replace(self._waiting.popleft(), first_cells={})
        if len(self._waiting) > 2 and self._waiting[-3].lines[-1] < self._last[2][0]:
            self._waiting[-3] = replace(self._waiting[-3], first_cells={}, cells_of=lambda _: ())

    def rest(self) -> Iterator[Batch]:
        values, codes, lines = self._last
        self._take(values[:, :-1], codes[:-1], lines[:-1], is_end=bool(codes[-1]))
        asked = {} if codes[-1] else self._if_sum(self._marked(lines[-1], values[:, -1]))
        self._take(values[:, -1:], codes[-1:], lines[-1:], is_end=True)
        found, below = self._verdicts(asked)
        if asked and not self._drops:
            (row, why), option = asked[line := min(asked)], self._source.reading.option
            raise N4mError(
                f"{self._source.quote(line, row.cells)} {why}; leave such rows out "
                f"with {option('totals', 'drop')}, or score all with {option('totals', 'keep')}"
            )
        found |= {line: row for line, (row, _) in asked.items()}
        for line in sorted(found):
            leave_out_total(self._source, line, found[line].cells)
        for batch in self._waiting:
            kept = ~np.isin(batch.lines, list(found))
            if count := int((kept & (batch.lines > below)).sum()):
                self._source.account.leave_out_rows("as a total", count)
            yield replace(batch, first_cells={})[kept & (batch.lines <= below)]

    def _coded(self, batch: Batch) -> NDArray[np.intp]:
        """The first claim of each row. Its label is empty if all is, left of the numbers."""
        codes = np.zeros(len(batch), np.intp)
        left = range(min(self._keys.values()) or int(not self._source.wanted.scored))
        is_empty = np.full(len(batch), bool(left) and set(left) <= batch.first_cells.keys())
        for j, cells in reversed(list(batch.first_cells.items())):
            if cells.text is None:
                is_empty &= np.asarray(cells.stored.is_null()) | (j not in left)  # type: ignore[union-attr]
                continue
            text = trimmed(pc.cast(cells.text, pa.string()))
            if j in left and is_empty.any():
                is_empty &= np.asarray(pc.binary_length(text)) == 0
            if bytes_of(text).max(initial=0) > ord("9") and (has := matches(text, ANY_CLAIM)).any():
                coded = text.filter(has).dictionary_encode()
                known = [self._code(j, x, claim_of(x)) for x in coded.dictionary.to_pylist()]
                codes[has] = np.take(known, np.asarray(coded.indices))
        if (is_empty := is_empty & (codes == 0) if is_empty.any() else is_empty).any():
            codes[is_empty] = self._code(0, "", "either")
        return codes

    def _code(self, column: int, text: str, claim: str | None) -> int:
        if claim and (column, text.lower()) not in self._codes:
            self._codes[column, text.lower()] = len(self._labels)
            self._labels.append(Label(claim, column))
        return self._codes.get((column, text.lower()), 0)

    @np.errstate(all="ignore")
    def _take(self, values: Doubles, codes: Any, lines: Any, is_end: bool = False) -> None:
        if not len(codes):
            return
        ordinary = values
        if not codes.any():
            self._led_column = -1
        else:
            leads = np.array([x.claim in LEADING for x in self._labels])[codes]
            leader = np.maximum.accumulate(
                np.where(leads | (codes == 0), np.arange(len(codes)), -1)
            )
            columns = np.array([x.column for x in self._labels])[codes]
            led = np.where(leader < 0, self._led_column, columns[leader])
            is_marked, self._led_column = (codes > 0) & (led == columns), led[-1]
            is_marked |= np.logical_and.accumulate(codes[::-1] > 0)[::-1] & is_end
            for code in np.unique(codes[~is_marked]):
                self._labels[code].has_fallen = True
            self._note(values, codes, lines, is_marked)
            ordinary = values[:, ~is_marked]
        sums = _sums(ordinary)
        self._every = self._every + (sums if ordinary is values else _sums(values))
        self._ordinary, self._n_ordinary = (
            self._ordinary + sums,
            self._n_ordinary + ordinary.shape[1],
        )
        self._low = np.fmin(self._low, np.fmin.reduce(ordinary, 1, initial=np.inf))
        self._high = np.fmax(self._high, np.fmax.reduce(ordinary, 1, initial=-np.inf))
        self._centre = np.where(np.isfinite(self._centre), self._centre, self._low)
        self._squares += _sums(np.square(ordinary - self._centre[:, None]))[0]
        if self._n_nonzero.min() < 3:
            self._n_nonzero += (np.abs(ordinary) > 0).sum(1)

    def _note(self, values: Doubles, codes: Any, lines: Any, is_marked: Any) -> None:
        """Notes what each marked row may sum up: the ordinary rows above it, their last run, and,
        since other labels may be samples, all rows since the last summary in its column."""
        terms = np.array([np.nan_to_num(values), ~np.isnan(values)])
        ordinary = self._ordinary[..., None] + np.cumsum(terms * ~is_marked, -1)
        every = self._every[..., None] + np.cumsum(terms, -1)
        n_above = self._n_ordinary + np.cumsum(~is_marked)
        marks = np.flatnonzero(is_marked)
        # A run starts where the marks before the last ordinary rows stood.
        is_new = np.diff(n_above[marks], prepend=self._n_at_last_mark) > 0
        before = np.maximum.accumulate(np.where(is_new, np.arange(len(marks)), -1))
        starts = np.dstack([self._run_start, self._last_mark, ordinary[..., marks]])[
            ..., before + 1
        ]
        if len(marks):
            self._run_start, self._last_mark = starts[..., -1], ordinary[..., marks[-1]]
            self._n_at_last_mark = n_above[marks[-1]]
        for k, (i, code) in enumerate(zip(marks.tolist(), codes[marks].tolist(), strict=True)):
            if (label := self._labels[code]).has_fallen:
                continue
            label.rows.append(row := self._marked(lines[i], values[:, i]))
            since = every[..., i] - terms[..., i] - self._since.get(label.column, 0)
            row.bases = np.array(
                [ordinary[..., i], ordinary[..., i] - starts[..., k], since]
            ).tolist()
            row.n_above = n_above[i]
            if label.claim not in LEADING:
                continue
            grade = max(row.holds(label.claim, x, [math.inf] * len(values)) for x in row.bases)
            if grade == PROVES:
                self._since[label.column] = every[..., i].copy()
            elif not grade and not (label.claim == "sum" and self._drops):
                label.misses.add(str(row.values))
                label.has_fallen = len(label.misses) > 2

    def _marked(self, line: int, values: Doubles) -> Marked:
        cells = next(x for x in reversed(self._waiting) if x.lines[0] <= line).cells_of(line)
        units = []
        for parts in (number_parts("".join(cells[j : j + 1])) for j in self._keys.values()):
            digits = len(parts["fraction"] or "") if parts else 0
            units.append(float(f"1e{int((parts and parts['exponent']) or 0) - digits}"))
        return Marked(int(line), cells, values.tolist(), units)

    @np.errstate(all="ignore")
    def _sds(self, less: int = 1) -> list[float]:
        total, n = self._ordinary
        spread = self._squares - (total - n * self._centre) ** 2 / n
        return list(np.nan_to_num(np.sqrt(spread / (n - less)), posinf=0).tolist())

    def _if_sum(self, last: Marked) -> dict[int, tuple[Marked, str]]:
        """A claim in a column that is grouped by names a series."""
        has_one_sign = ((self._low >= 0) | (self._high <= 0)) & (self._n_nonzero >= 3)
        is_sum = has_one_sign.all() and last.holds("sum", self._ordinary.tolist(), self._sds())
        if not is_sum or any(claim_of(cell.strip()) for cell in last.cells):
            return {}
        return {last.line: (last, "could be a total, as it is the sum of the rows above")}

    @np.errstate(all="ignore")
    def _grade(self, label: Label) -> int:
        if label.has_fallen:
            return FAILS
        sds, claim, ordinary = self._sds(), label.claim, self._ordinary.tolist()
        if claim in LEADING:
            others = (self._every - _sums(np.array([row.values for row in label.rows]).T)).tolist()
            grades = [
                max(row.holds(claim, base, sds) for base in [*row.bases, ordinary, others])
                for row in label.rows
            ]
        else:
            targets = {"n": [ordinary[1]], "min": [self._low], "max": [self._high]}
            targets["sd"] = [sds, self._sds(0)]
            room = [0.0] * len(sds) if claim == "n" else sds
            grades = [
                max((row.equals(x, room) for x in targets.get(claim, ())), default=FAILS)
                * (row.n_above == self._n_ordinary > 1)
                for row in label.rows
            ]
        return min(grades) and max(grades)

    def _verdicts(self, asked: dict[int, tuple[Marked, str]]) -> tuple[dict[int, Marked], float]:
        """The summaries, and the line below which all rows are in doubt. Adds to `asked`."""
        labels = [label for label in self._labels if label.rows]
        grades = list(map(self._grade, labels))
        graded = list(zip(labels, grades, strict=True))
        columns = {label.column for label, grade in graded if grade == PROVES}
        agreeing = [label for label, grade in graded if grade and label.column in columns]
        proven = [x for x in agreeing if any(np.nan_to_num(row.values).any() for row in x.rows)]
        found = {row.line: row for label in proven for row in label.rows}
        # The first line of the summaries that stand together in a column.
        together = (((row.n_above, x.column), row.line) for x in proven for row in x.rows)
        places = dict(sorted(together, reverse=True))
        for label, grade in (x for x in graded if x[0].rows[0].line not in found):
            first, is_alone = label.rows[0], len(label.rows) == 1
            is_outer = first.n_above in (0, self._n_ordinary) and self._n_ordinary > 0
            if label.claim not in LEADING and not label.has_fallen:
                for row in (row for row in label.rows if (row.n_above, label.column) in places):
                    is_below = row.line > places[row.n_above, label.column]
                    if is_below and row.n_above == self._n_ordinary:
                        found[row.line] = row
                    else:
                        asked[row.line] = row, "could be a total, as it stands beside one"
            elif (
                label.claim == "sum"
                or (label.claim in ("mean", "overall") and is_alone and is_outer)
                or (grade and label.column in columns)  # zeros among proven summaries
            ):
                why = "could be a total, as its label says, but its numbers do not prove it"
                asked |= {row.line: (row, why) for row in label.rows}
        for label in proven:
            row = label.rows[0]
            is_last = len(label.rows) == 1 and row.n_above == max(places)[0] < self._n_ordinary
            if is_last and row.holds(label.claim, row.bases[0], self._sds()) == PROVES:
                why = "sums up the rows above, so each row below it could be a total too"
                asked[row.line] = row, why
                return found, row.line
        return found, math.inf


def _sums(values: Doubles) -> Doubles:
    totals = values.sum(1)
    if not np.isnan(totals).any():
        return np.array([totals, [values.shape[1]] * len(values)])
    return np.array([np.nansum(values, 1), (values == values).sum(1)])
