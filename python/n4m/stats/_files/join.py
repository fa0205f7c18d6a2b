"""Gives each row its partner in a second file, which holds each key once. Both are held whole."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from n4m._shared.binding import N4mError
from n4m._shared.files.options import Wanted
from n4m._shared.files.partners import Side, partners_of
from n4m._shared.files.sources import FileName
from n4m._shared.files.text import mask_of, quoted
from n4m.stats._tables.query import TableQuery

from .pieces import Piece, Request


def told_apart(query: TableQuery) -> TableQuery:
    """A prediction that has the name of its truth is the joined file's."""
    pairs = list(query.pairs)
    for i, pair in enumerate(pairs):
        if pair.y_pred.columns == (pair.y_true,):
            name = f"right:{pair.y_true}"
            pairs[i] = pair._replace(y_pred=pair.y_pred._replace(name=name, columns=(name,)))
    return query._replace(pairs=tuple(pairs))


def _bare(name: str) -> str:
    return re.sub("^(left|right):", "", name)


class _Side:
    """`columns` has the file's name for each name of the request that it may answer to."""

    def __init__(
        self, side: str, request: Request, paths: Sequence[FileName], on: tuple[str, ...]
    ) -> None:
        other = "left" if side == "right" else "right"
        # Where one file's column is named as such, the bare name is the other file's.
        ours = [
            name
            for name in request.wanted().required
            if not name.startswith(f"{other}:") and f"{side}:{name}" not in request.roles
        ]
        request = replace(
            request,
            roles={_bare(x): role for x, role in request.roles.items() if x in ours},
            scored=tuple(dict.fromkeys(map(_bare, request.scored))),
            conditions=[
                x._replace(column=_bare(x.column)) for x in request.conditions if x.column in ours
            ],
        )
        whole = request.wanted()
        wanted = whole._replace(
            required=on, also=lambda names: [*whole.also(names), *whole.required]
        )
        batches = list(request.batches(paths, wanted, is_named=True))
        chosen = list(filter(len, request.chosen(iter(batches))))
        self.rows = Side(", ".join(map(str, paths)), chosen, batches)
        if not chosen:
            raise N4mError("; ".join([f"{self.rows.name} has no rows", *request.account.notes()]))
        self.header = batches[0].names
        self.columns = {x: _bare(x) for x in ours if _bare(x) in batches[0].columns}
        for batch in batches:
            if lacking := set(self.columns.values()) - batch.columns.keys():
                raise N4mError(f"{batch.source.prefix}{Wanted(tuple(lacking)).not_in(batch.names)}")
        self.table, self.place = Piece.of_all(list(map(request.piece, chosen)))


def joined(
    request: Request, paths: Sequence[FileName], other: FileName, on: tuple[str, ...]
) -> Iterator[Piece]:
    left, right = _Side("left", request, paths, on), _Side("right", request, [other], on)
    if lacking := [x for x in request.wanted().required if x not in left.columns | right.columns]:
        raise Wanted(tuple(lacking)).not_in(list(dict.fromkeys([*left.header, *right.header])))
    partners = partners_of(left.rows, right.rows, on)
    rows = {
        left: np.flatnonzero(mask_of(partners.is_valid())),
        right: np.asarray(partners.drop_null()),
    }
    owners = {name: left if name in left.columns else right for name in request.roles}
    columns = {x: side.table[_bare(x)].take(rows[side]) for x, side in owners.items()}
    for name in (left.columns.keys() & right.columns.keys() & columns.keys()) - set(on):
        if not _are_same(columns[name], right.table[name].take(rows[right])):
            raise N4mError(
                f"both files have a column {quoted(name)}, and they differ; call it "
                f"{quoted(f'left:{name}')} for the first file's, or {quoted(f'right:{name}')}"
            )
    if len(rows[left]):
        table = pa.table(columns).combine_chunks()
        yield Piece(table, lambda row, x: owners[x].place(rows[owners[x]][row], _bare(x)))


def _are_same(a: pa.ChunkedArray, b: pa.ChunkedArray) -> bool:
    if pa.types.is_floating(a.type):
        return np.array_equal(a, b, equal_nan=True)
    return bool(a.cast(pa.string()).equals(b.cast(pa.string())))
