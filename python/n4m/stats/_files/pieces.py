"""The rows to score, from one file or several."""

import bisect
import contextlib
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

from n4m._shared.binding import N4mError
from n4m._shared.files import observations
from n4m._shared.files.account import Account
from n4m._shared.files.batch import Batch, Source
from n4m._shared.files.conditions import Condition
from n4m._shared.files.options import Reading, Wanted
from n4m._shared.files.selection import chosen, passing
from n4m._shared.files.sources import FileName, files_of, read_batches

_GROUPING = ("by", "mean_over")
_LABELLING = (*_GROUPING, "cluster", "time", "cutoff", "forecast", "level", "member")


class Piece(NamedTuple):
    """Rows as the scorer takes them, and where in the files a row's cell of some column is."""

    table: pa.Table
    place: Callable[[int, str], str]

    @classmethod
    def of_all(cls, pieces: Sequence["Piece"]) -> "Piece":
        starts = [0, *itertools.accumulate(len(piece.table) for piece in pieces)]

        def place(row: int, name: str) -> str:
            i = bisect.bisect_right(starts, row) - 1
            return pieces[i].place(row - starts[i], name)

        return cls(pa.concat_tables(piece.table for piece in pieces), place)


@dataclass(frozen=True)
class Request:
    """`roles` are those of `TableQuery.columns`, and `scored` the truths and predictions.

    `optional` is given a file's names, and picks further columns to deliver as labels.
    """

    roles: Mapping[str, str]
    scored: tuple[str, ...]
    conditions: Sequence[Condition]
    reading: Reading
    on_progress: Callable[[int], object] = lambda _: None
    account: Account = field(default_factory=Account)
    sources: list[Source] = field(default_factory=list)
    optional: Callable[[Sequence[str]], Iterable[str]] = lambda _: ()

    def wanted(self) -> Wanted:
        filtered = [each.column for each in self.conditions]

        def also(names: Sequence[str]) -> list[str]:
            flags = {} if self.reading.all_rows else observations.columns(names, self.scored)
            return [*flags.values(), *self.optional(names)]

        return Wanted(
            tuple(dict.fromkeys([*self.roles, *filtered])),
            self.scored,
            tuple(self.roles),
            also,
            labels=tuple(name for name, role in self.roles.items() if role in _LABELLING),
            grouped=(*(name for name, role in self.roles.items() if role in _GROUPING), *filtered),
        )

    def batches(self, paths: Sequence[FileName], wanted: Wanted, is_named: bool) -> Iterator[Batch]:
        """Every row of the files. Messages name a file if it `is_named`, or one of many."""
        files = [item for path in paths for item in files_of(path).items()]
        seen: set[str] = set()
        for path, _ in files:
            if (real := os.path.realpath(path)) in seen:
                raise N4mError(f"{path} is given twice, so its rows would count twice")
            seen.add(real)
        for path, partition in files:
            prefix = f"{path}: " * (is_named or len(files) > 1)
            source = Source(self.reading, wanted, self.account, prefix)
            self.sources.append(source)
            with contextlib.closing(
                read_batches(path, source, partition, self.on_progress)
            ) as each:
                yield from each

    def chosen(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        if self.reading.all_rows:
            return (passing(batch, self.conditions) for batch in batches)
        return chosen(batches, self.scored, self.conditions)

    def piece(self, batch: Batch) -> Piece:
        roles = {**self.roles} | {
            x: "by" for x in self.optional(batch.names) if x not in self.roles
        }
        columns = {
            name: batch.labels(name) if role in _LABELLING else batch.numbers(name)
            for name, role in roles.items()
            if name in batch.columns
        }
        source, lines = batch.source, batch.lines  # not the batch, whose text would stay in memory
        return Piece(pa.table(columns), lambda row, name: source.place(lines[row], name))

    def pieces(self, paths: Sequence[FileName], is_named: bool = False) -> Iterator[Piece]:
        batches = self.batches(paths, self.wanted(), is_named)
        return map(self.piece, filter(len, self.chosen(batches)))

    def finish(self) -> None:
        for source in self.sources:
            source.finish()
