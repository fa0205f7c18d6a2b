"""Files as a source: each piece of their rows is a chunk, whose errors name a line."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

import pyarrow as pa

from n4m._shared.binding import N4mError
from n4m._shared.files.conditions import Condition
from n4m._shared.files.options import Reading
from n4m._shared.files.sources import FileName
from n4m.stats._engine.chunk import Chunk
from n4m.stats._engine.reducer import Reducer
from n4m.stats._tables.chunks import chunk_of
from n4m.stats._tables.layout import result_table
from n4m.stats._tables.query import TableQuery
from n4m.stats._tables.training import training_of

from .join import joined, told_apart
from .pieces import Piece, Request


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
    table = result_table(query, reducer.fields(training), like=pa.table({}))
    rows = pa.concat_tables(kept) if keep_rows else None
    return Scored(table, request.account.notes(), rows)


def _training(path: FileName, query: TableQuery, main: Request) -> Chunk:
    roles = {str(name): role for name, role in (query.training_columns() | query.keys).items()}
    truths = tuple(name for name, role in roles.items() if role == "y_true")
    request = Request(roles, truths, (), main.reading)
    pieces = list(request.pieces([path], is_named=True))
    request.finish()
    if not pieces:
        raise N4mError(f"{path} has no rows")
    main.account.remarks += (f"in the training file, {note}" for note in request.account.notes())
    whole = Piece.of_all(pieces)
    return _naming_lines(training_of(query, whole.table, ()), whole, main.reading)


def _request(files: Files, query: TableQuery, on_progress: Callable[[int], object]) -> Request:
    option = files.reading.option
    if not files.paths:
        raise N4mError("no file is given")
    if (files.join is None) == bool(files.on):
        raise N4mError(f"{option('join', 'FILE')} and {option('on', 'COLUMN')} need each other")
    if files.reading.unmatched and files.join is None:
        raise N4mError(f"{option('unmatched', 'drop')} needs {option('join', 'FILE')}")
    truths, predictions = ([str(pair[i]) for pair in query.pairs] for i in (0, 1))
    numeric = {query.weights, *(name for x in query.pairs for name in (*x[:3], x.upper))}
    twice = [x.y_true for x in query.pairs if x.y_true in (x.y_pred, x.upper)]
    for name in [*numeric.intersection([*query.keys, *query.cluster, query.time]) - {None}, *twice]:
        raise N4mError(f"the column {name!r} is named twice; a column can have only one role")
    return Request(
        {str(name): role for name, role in query.columns().items()},
        tuple(dict.fromkeys(truths + predictions)),
        [Condition.parse(text, files.reading) for text in files.where],
        files.reading,
        on_progress,
    )


def _naming_lines(chunk: Chunk, piece: Piece, reading: Reading) -> Chunk:
    groups, clusters = (x and x._replace(is_typed=True) for x in (chunk.groups, chunk.clusters))
    return chunk._replace(
        groups=groups,
        clusters=clusters,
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
