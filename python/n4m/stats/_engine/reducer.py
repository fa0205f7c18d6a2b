"""Adds chunks, merges with its like, and finishes. It alone decides when rows become sums."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from n4m._shared.binding import (
    Fields,
    Groups,
    N4mError,
    Options,
    Resampling,
    Rows,
    Sums,
    bits_of,
    bootstrap_rows,
    describe,
    metrics_of,
    score_rows,
)
from n4m.stats._engine.chunk import Chunk, joined, rows_at, whole
from n4m.stats._engine.long_tables import widened
from n4m.stats._engine.progress import progress_bar
from n4m.stats._engine.series import KeyRoles, with_series

if TYPE_CHECKING:
    from n4m._shared.input.keys import Keys
    from n4m._shared.input.labelling import Labelling

# Rows are held until they have so many values, which pay for updating the sums of every group.
LEAST_VALUES = 1 << 18

# The sums of a group take as much room as several rows, and the time of dozens. So rows are also
# held until there are so many for each group.
ROWS_PER_GROUP = 4


class Job(NamedTuple):
    """What is asked: the scores of some options, or more sums like an accumulator's."""

    asked: Options | Sums
    threads: int = 0
    needs_all_rows: bool = False
    resampling: Resampling | None = None
    key_roles: KeyRoles = KeyRoles()

    @classmethod
    def checked(
        cls,
        options: Options,
        roles: Collection[str],
        threads: int = 0,
        resampling: Resampling | None = None,
    ) -> "Job":
        """Refuses a metric that arrays in these roles do not allow, before any row is read."""
        streams = all(describe(name).streams for name in metrics_of(options, bits_of(roles)))
        return cls(options, threads, not streams or resampling is not None, resampling)

    def new_sums(self) -> Sums:
        return self.asked.blank() if isinstance(self.asked, Sums) else Sums(self.asked)


class Reduced(NamedTuple):
    fields: Fields  # with the groups in the order of their keys
    keys: "Keys | None"


class Reducer:
    """An error may come from a later call than the one that brought the faulty row."""

    def __init__(self, job: Job, all_rows: Chunk | None = None) -> None:
        """Rows that come all at once are held, since C is fastest on those."""
        self.job, self.n_rows = job, 0
        self._held: list[tuple[int, Chunk]] = []  # each with the number of rows before it
        self._n_held = self._next_try = 0
        self._sums: Sums | None = None
        self._groups: Labelling | None = None  # those of the sums, without rows
        self._no_rows: Rows | None = None  # with the columns of every chunk
        if all_rows:
            self._take(all_rows)

    def add(self, chunk: Chunk) -> None:
        self._take(chunk)
        if self._n_held >= self._next_try and self._n_held * chunk.rows.n_columns >= LEAST_VALUES:
            self.compact()

    def merge(self, others: Sequence["Reducer"]) -> Self:
        """Their rows follow ours. They stay as they are, since a task of Dask may run again."""
        for other in others:
            self._no_rows = self._no_rows or other._no_rows
            for start, chunk in other._held:
                self._hold(self.n_rows + start, chunk)
            self.n_rows += other.n_rows
        summed = [(other._sums, other._groups) for other in others if other._sums]
        groups = self._numbered([each.with_rows(each.used) for _, each in summed if each])
        start = 0
        for sums, _ in summed:
            codes = (
                groups.groups.codes[start : (start := start + sums.n_groups)] if groups else None
            )
            self._sums_for(groups).merge(sums, codes)
        return self

    def compact(self) -> Self:
        """Sums the rows that are held, unless they are needed or take less room than their sums."""
        if self._held and not self.job.needs_all_rows:
            groups = self._numbered([chunk.groups for _, chunk in self._held if chunk.groups])
            enough = ROWS_PER_GROUP * (groups.groups.size if groups else 0)
            self._next_try = 2 * enough  # so that numbering keys in vain stays linear
            if self._n_held >= enough:
                self._sum_held(groups)
        return self

    def refuse_faults(self) -> None:
        """Raises the first fault in the held rows, so that it wins over one in later rows."""
        asked = self.job.asked
        cheap = Sums(asked._replace(metrics=None)) if isinstance(asked, Options) else None
        if self._held:
            with _blaming(chunk := joined(self._held)):
                (cheap or self.job.new_sums()).update(chunk.rows, threads=self.job.threads)

    def sums(self, training: Chunk | None = None) -> Sums:
        """Finishes with the sums of all rows, for an accumulator."""
        if self._held:
            self._sum_held(self._numbered([x.groups for _, x in self._held if x.groups]))
        sums = self._sums_for(self._groups)
        if training and self._no_rows:
            rows, _ = with_series(self._no_rows, self.job.key_roles, self._groups, training)
            with _blaming(training):
                sums.update(rows, _codes(self._groups), self.job.threads)
        return sums

    def fields(self, training: Chunk | None = None) -> Reduced:
        """Finishes with the scores. `training` has the series as its truth."""
        job = self.job
        if not self.n_rows or not self._no_rows:
            raise N4mError("there are no rows to score: the input is empty", kind="no_rows")
        if self._sums or isinstance(job.asked, Sums):
            sums = self.sums(training)
            like, groups = with_series(self._no_rows, job.key_roles, self._groups, None)
            fields = sums.fields(job.threads, like, _codes(self._groups))
        else:
            chunk = whole(self._held)
            if chunk.forecasts and chunk.members:
                chunk = widened(chunk, chunk.forecasts, chunk.members, job.key_roles.has_levels)
            series = chunk.groups
            if series and job.resampling:  # which series are drawn depends on their order
                series = series.in_order().densified()
            rows, groups = with_series(chunk.rows, job.key_roles, series, training)
            with _blaming(chunk, training):
                fields = _of_all_rows(job, job.asked, chunk._replace(rows=rows, groups=series))
        if groups is None:
            return Reduced(fields, None)
        groups, width = groups.in_order(), self._no_rows.n_columns
        in_order = fields.each(lambda x: x.reshape(-1, width).take(groups.used, 0).ravel())
        return Reduced(in_order, groups.keys)

    def _take(self, chunk: Chunk) -> None:
        self._no_rows = self._no_rows or rows_at(chunk.rows, np.zeros(0, np.intp))
        self._hold(self.n_rows, chunk)
        self.n_rows += chunk.rows.n_rows

    def _hold(self, start: int, chunk: Chunk) -> None:
        if chunk.rows.n_rows:
            self._held.append((start, chunk))
            self._n_held += chunk.rows.n_rows

    def _numbered(self, parts: Sequence["Labelling"]) -> "Labelling | None":
        """Their rows, in the groups of the sums and then in new ones."""
        every = [self._groups, *parts] if self._groups else parts
        return every[0].followed_by(every[1:]) if every else None

    def _sums_for(self, groups: "Labelling | None") -> Sums:
        self._groups = groups.with_rows(np.zeros(0, np.int32)) if groups else None
        self._sums = self._sums or self.job.new_sums()
        return self._sums

    def _sum_held(self, groups: "Labelling | None") -> None:
        with _blaming(chunk := joined(self._held)):
            self._sums_for(groups).update(chunk.rows, _codes(groups), self.job.threads)
        self._held, self._n_held = [], 0


def _of_all_rows(job: Job, options: Options, chunk: Chunk) -> Fields:
    if job.resampling is None:
        return score_rows(options, chunk.rows, _codes(chunk.groups), job.threads)
    clusters = chunk.clusters
    if clusters and chunk.times:  # then their codes order them, and not the rows
        clusters = clusters.in_order().densified()
    shape = "resampling {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with progress_bar(total=1, delay=1, bar_format=shape) as bar:
        return bootstrap_rows(
            options,
            chunk.rows,
            job.resampling,
            lambda fraction: bar.update(fraction - bar.n),
            groups=_codes(chunk.groups),
            clusters=clusters.clusters() if clusters else None,
            times=chunk.times.values if chunk.times else None,
            threads=job.threads,
        )


@contextlib.contextmanager
def _blaming(chunk: Chunk, training: Chunk | None = None) -> Iterator[None]:
    try:
        yield
    except N4mError as error:
        if error.row is None:
            raise
        at_fault = training if training and error.argument == "y_train" else chunk
        raise at_fault.blame(error) from None


def _codes(labelling: "Labelling | None") -> Groups | None:
    return labelling.groups if labelling else None
