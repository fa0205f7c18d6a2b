"""Files as a source: each piece of their rows is a chunk, whose errors name a line."""

import contextlib
import functools
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import pyarrow as pa

from n4m._shared.binding import N4mError
from n4m._shared.binding.fields import Field
from n4m._shared.files.conditions import Condition
from n4m._shared.files.options import Reading, places_of
from n4m._shared.files.sources import FileName
from n4m._shared.files.text import matches
from n4m.stats._engine.chunk import LABELLINGS, Chunk
from n4m.stats._engine.reducer import Reducer
from n4m.stats._tables.chunks import chunk_of
from n4m.stats._tables.layout import result_table
from n4m.stats._tables.query import TableQuery
from n4m.stats._tables.training import further_columns, training_of

from .join import joined, told_apart
from .pieces import Piece, Request

# Text has no types, so only decimals and flags show that a column holds no labels.
_NO_LABEL = r"(?i)^([-+]?\d*[.,]\d+(e[-+]?\d+)?|true|false)$"


class Files(NamedTuple):
    """Where the rows come from, and which of them count."""

    paths: Sequence[FileName]
    reading: Reading
    where: Sequence[str] = ()
    join: FileName | None = None
    on: tuple[str, ...] = ()
    train: FileName | None = None


class Scored(NamedTuple):
    table: pa.Table
    notes: list[str]
    rows: pa.Table | None  # those that were scored, if they were to be kept
    about: Mapping[str, Field]  # the fields among the columns


def scored(
    files: Files,
    query: TableQuery,
    keep_rows: bool = False,
    progress: AbstractContextManager[Callable[[int], object]] | None = None,
) -> Scored:
    """`progress` lasts while the files are read."""
    query = query if files.join is None else told_apart(query)
    reducer, kept = Reducer(query.job), []
    with progress or contextlib.nullcontext(lambda _: None) as on_progress:
        request = _request(files, query, on_progress)
        if files.join is None:
            pieces = request.pieces(files.paths)
        else:
            pieces = joined(request, files.paths, files.join, files.on)
        for piece in pieces:
            if keep_rows:
                kept.append(piece.table)
            chunk = chunk_of(query, piece.table, is_batch=True)
            reducer.add(_naming_lines(chunk, piece, files.reading))
    request.finish()
    if not reducer.n_rows:
        why = "; ".join(request.account.notes()) or "only a header"
        raise N4mError(f"there are no rows to score: {why}", kind="no_rows")
    training = None if files.train is None else _training(files.train, query, request)
    table = result_table(query, reduced := reducer.fields(training), like=pa.table({}))
    rows = pa.concat_tables(kept) if keep_rows else None
    return Scored(table, request.account.notes(), rows, reduced.fields.about)


def _training(path: FileName, query: TableQuery, main: Request) -> Chunk:
    roles = {str(name): role for name, role in query.training_columns().items()}
    truths = tuple(name for name, role in roles.items() if role == "y_true")
    named = [*roles, *map(str, query.keys)]

    def further(header: Sequence[str]) -> list[Any]:
        """Those that the query names are spelt as it does."""
        spelt = {j: name for name, places in places_of(named, header).items() for j in places}
        return further_columns(query, (spelt.get(j, x) for j, x in enumerate(header) if x.strip()))

    request = Request(roles, truths, (), main.reading, optional=further)
    pieces = list(request.pieces([path], is_named=True))
    request.finish()
    if not pieces:
        raise N4mError(f"{path} has no rows")
    main.account.remarks += (f"in the training file, {note}" for note in request.account.notes())
    whole = Piece.of_all(pieces)
    table = whole.table
    for name in (name for name in whole.table.column_names if name not in named):
        text, table = table[name].cast(pa.string()), table.drop_columns(name)
        if not matches(text.unique(), _NO_LABEL).any():
            table = table.append_column(name, text)
    of_data = places_of(table.column_names, [x for each in main.sources for x in each.names])
    return _naming_lines(training_of(query, table, of_data), whole, main.reading)


def _request(files: Files, query: TableQuery, on_progress: Callable[[int], object]) -> Request:
    option = files.reading.option
    if not files.paths:
        raise N4mError("no file is given")
    if (files.join is None) == bool(files.on):
        raise N4mError(f"{option('join', 'FILE')} and {option('on', 'COLUMN')} need each other")
    if files.reading.unmatched and files.join is None:
        raise N4mError(f"{option('unmatched', 'drop')} needs {option('join', 'FILE')}")
    roles = {str(name): role for name, role in query.columns().items()}
    predicted = {x: (*x.y_pred.columns, x.y_pred.upper) for x in query.pairs}
    numeric = {
        query.weights,
        *(n for x in query.pairs for n in (x.y_true, x.reference, *predicted[x])),
    }
    labels = {*query.keys, *query.cluster, query.time}
    if query.long:
        labels |= {*query.long.forecast, query.long.member}
    twice = {x.y_true for x in query.pairs if x.y_true in predicted[x]}
    for name in (numeric & labels | twice) - {None}:
        raise N4mError(f"the column {name!r} is named twice; a column can have only one role")
    return Request(
        roles,
        tuple(name for name, role in roles.items() if role in ("y_true", "y_pred", "baseline")),
        [Condition.parse(text, files.reading) for text in files.where],
        files.reading,
        on_progress,
    )


def _naming_lines(chunk: Chunk, piece: Piece, reading: Reading) -> Chunk:
    every = {name: getattr(chunk, name) for name in LABELLINGS}
    typed: dict[str, Any] = {name: x._replace(is_typed=True) for name, x in every.items() if x}
    return chunk._replace(
        **typed,
        blame=functools.partial(_at_line, chunk.blame, piece.place, reading),
    )


def _at_line(
    blame: Callable[[N4mError], N4mError],
    place: Callable[[int, str], str],
    reading: Reading,
    error: N4mError,
) -> N4mError:
    error = blame(error)
    name = error.column[0] if isinstance(error.column, tuple) else error.column
    advice = f"fix it, or use {reading.omit_option}" if error.kind == "missing" else None
    return error.reworded(
        subject=place(error.row or 0, str(name)), place="", advice=advice, is_final=True
    )
