"""Which of a table's marked rows are summaries, by the rule of docs/files.md.

`plain` is the tally of the rows that are not marked.
"""

import copy
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from .claims import FAILS, PROVES, Mark, Sums, Tally

_UNPROVEN = "could be a total, as its label says, but its numbers do not prove it"
_BESIDE = "could be a total, as it stands beside one"
ABOVE_ROWS = "sums up the rows above, so each row below it could be a total too"


@np.errstate(all="ignore")
def verdict(marks: Sequence[Mark], plain: Tally) -> tuple[set[Mark], dict[Mark, str]]:
    """The rows that are proven to be summaries, and those to ask about, with the reason."""
    _grade_sums_and_means(marks, plain)
    _grade_closing_statistics(marks, plain)

    # Rows with one label stand or fall together, and need a proof somewhere in their column.
    labels = _grouped(marks, lambda mark: mark.label)
    holding = [rows for rows in labels if all(row.grade for row in rows)]
    columns = {row.label.column for rows in holding for row in rows if row.grade == PROVES}
    holding = [rows for rows in holding if rows[0].label.column in columns]
    proven = {row for rows in holding if any(x.is_telling for x in rows) for row in rows}
    doubted = {row for rows in (*holding, *_doubted(marks, plain)) for row in rows}
    asked = dict.fromkeys(doubted, _UNPROVEN)

    # Other statistics go with a proven row above them at the table's end. Elsewhere they ask.
    places = {mark.place for mark in doubted}
    closing = [mark for mark in proven if mark.n_above == plain.n_rows]
    for rows in (rows for rows in labels if rows[0].label.is_statistic):
        beside = [row for row in rows if row.place in places]
        if len({row.place for row in beside}) > len(rows) / 2:
            asked |= dict.fromkeys(beside, _BESIDE)
            proven.update(
                x for x in beside for y in closing if y.place == x.place and y.line < x.line
            )
    asked = {mark: why for mark, why in asked.items() if mark not in proven}

    # The rows below the last summary are in doubt, if it sums up all above it.
    end = max((mark.n_above for mark in proven), default=plain.n_rows)
    for mark, *others in labels:
        is_last = mark in proven and not others and mark.n_above == end < plain.n_rows
        if is_last and mark.sums_up(mark.above, plain.sds()) == PROVES:
            return proven, asked | {mark: ABOVE_ROWS}
    return proven, asked


def _doubted(marks: Sequence[Mark], plain: Tally) -> Iterator[list[Mark]]:
    """A bare Total, a single Mean at either end, and stale subtotals among right ones."""
    for alike in _grouped(marks, lambda mark: (mark.label.column, mark.label.claim)):
        claim, n_right = alike[0].label.claim, sum(mark.grade == PROVES for mark in alike)
        is_outer = len(alike) == 1 and plain.n_rows and alike[0].n_above in (0, plain.n_rows)
        are_subtotals = n_right >= max(2, len(alike) / 2)
        if claim == "sum" or (claim in ("mean", "overall") and is_outer) or are_subtotals:
            yield alike


def _grade_sums_and_means(marks: Sequence[Mark], plain: Tally) -> None:
    """Other marked rows may be samples, such as those rated Average. So a row is tried against the
    table without the marks in its column, without all sums and means, and without its label."""
    sds, every_above = plain.sds(), {}
    none = marked = np.zeros_like(plain.sums)
    for mark in marks:
        mark.grade, every_above[mark] = FAILS, mark.above + marked
        marked = marked + mark.terms
    summing = [mark for mark in marks if mark.label.sums_up]
    by_column = _grouped(marks, lambda mark: mark.label.column)
    for left_out in (*by_column, summing, *_grouped(summing, lambda mark: mark.label)):
        whole = plain.sums + marked - sum(mark.terms for mark in left_out)
        gone, starts, runs = none, dict[int, Sums](), dict[int, Sums]()
        for mark in left_out:
            above, column = every_above[mark] - gone, mark.label.column
            run = above - starts.get(column, none)
            if run[0].any() or column not in runs:  # a Mean below a Total shares its run
                runs[column] = run
            gone, starts[column] = gone + mark.terms, above
            for rows in (runs[column], above, whole):
                if mark.grade < PROVES:
                    mark.grade = max(mark.grade, mark.sums_up(rows, sds))


def _grade_closing_statistics(marks: Sequence[Mark], plain: Tally) -> None:
    """Against the unmarked rows, with and without the marked ones that hold nothing."""
    last = [mark for mark in marks if mark.place == (plain.n_rows, marks[-1].label.column)]
    if closing := {mark for mark in last if mark.label.is_statistic}:
        ordinary = copy.deepcopy(plain)
        samples = [mark.values for mark in marks if mark.grade < PROVES and mark not in closing]
        ordinary.add(np.reshape(samples, (-1, len(plain.low))).T)
        for mark in closing:
            mark.grade = max(mark.describes(ordinary), mark.describes(plain))


def _grouped(marks: Sequence[Mark], key: Callable[[Mark], Hashable]) -> list[list[Mark]]:
    groups = defaultdict(list)
    for mark in marks:
        groups[key(mark)].append(mark)
    return list(groups.values())
