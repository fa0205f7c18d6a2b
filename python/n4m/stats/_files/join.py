"""Gives each row its partner in a second file, which holds each key once. Both are held whole."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from n4m._shared.binding import N4mError
from n4m._shared.files.batch import Batch
from n4m._shared.files.options import Wanted
from n4m._shared.files.sources import FileName
from n4m._shared.files.text import counted, listed, mask_of, quoted
from n4m.stats._tables.query import TableQuery

from .pieces import Piece, Request

_BETWEEN_KEYS = "\x1f"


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
    """The chosen rows of one table, their `keys`, and `every_key`, those left out included.

    `columns` has the file's name for each name of the request that it may answer to.
    """

    def __init__(
        self, side: str, request: Request, paths: Sequence[FileName], on: tuple[str, ...]
    ) -> None:
        self.name, self._on = ", ".join(map(str, paths)), on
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
        if not chosen:
            raise N4mError("; ".join([f"{self.name} has no rows", *request.account.notes()]))
        self.header = batches[0].names
        self.columns = {x: _bare(x) for x in ours if _bare(x) in batches[0].columns}
        for batch in batches:
            if lacking := set(self.columns.values()) - batch.columns.keys():
                raise N4mError(f"{batch.source.prefix}{Wanted(tuple(lacking)).not_in(batch.names)}")
        self.table, self.place = Piece.of_all(list(map(request.piece, chosen)))
        n_chosen = sum(map(len, chosen))
        keys = self._keys([*chosen, *batches])
        self.keys, self.every_key = keys[:n_chosen], keys[n_chosen:]

    def _keys(self, batches: Sequence[Batch]) -> pa.Array:
        columns = ([x.labels(name).cast(pa.string()) for x in batches] for name in self._on)
        return pc.binary_join_element_wise(*map(_by_value, columns), _BETWEEN_KEYS)


def _by_value(parts: list[pa.Array]) -> pa.Array:
    """pandas writes the key 2 as 2.0, and NONMEM as 2.0000E+00. But 1.1 and 1.10 may be two."""
    typed = pa.concat_arrays(parts)
    is_decimal = pc.match_substring_regex(typed, r"^-?\d{1,9}\.\d{1,15}([eE][+-]\d\d)?$")
    if not is_decimal.true_count:
        return typed
    values = pc.if_else(is_decimal, typed, None).cast(pa.float64())
    keys = pc.coalesce(values.cast(pa.string()), typed)
    return keys if len(keys.unique()) == len(typed.unique()) else typed


def joined(
    request: Request, paths: Sequence[FileName], other: FileName, on: tuple[str, ...]
) -> Iterator[Piece]:
    left, right = _Side("left", request, paths, on), _Side("right", request, [other], on)
    if lacking := [x for x in request.wanted().required if x not in left.columns | right.columns]:
        raise Wanted(tuple(lacking)).not_in(list(dict.fromkeys([*left.header, *right.header])))
    partners = _partners(left, right, request, ", ".join(on))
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


def _partners(left: _Side, right: _Side, request: Request, on: str) -> pa.Array:
    """For each row on the left. Those that lack one are counted."""
    option, leave_out = request.reading.option, request.account.leave_out_rows
    counts = right.keys.drop_null().value_counts()
    if len(repeated := counts.field("values").filter(pc.greater(counts.field("counts"), 1))):
        raise N4mError(
            f"{right.name} repeats {counted(len(repeated), 'key')}: {_listed(repeated)}; the "
            "joined file must hold each key once, so swap the files or join on more columns"
        )
    partners = pc.index_in(left.keys, right.keys, skip_nulls=True)
    is_alone = mask_of(partners.is_null())
    is_unmatched = ~mask_of(pc.is_in(left.keys, right.every_key, skip_nulls=True))
    if is_unmatched.any() and not request.reading.unmatched:
        keys, way_out = left.keys.filter(is_unmatched), option("unmatched", "drop")
        for row in np.flatnonzero(mask_of(left.keys.is_null()))[:1].tolist():
            raise N4mError(f"{left.place(row, on)}: the key is missing; {way_out} leaves it out")
        raise N4mError(
            f"{right.name} lacks {counted(len(keys.unique()), 'key')} of {left.name}: "
            f"{_listed(keys.unique())}; its own keys begin {_listed(right.keys.drop_null()[:2])}; "
            f"{way_out} leaves such rows out"
        )
    for reason, count in {
        f"of {left.name} without a partner": is_unmatched.sum(),
        f"of {left.name} with their partners": (is_alone & ~is_unmatched).sum(),
        f"of {right.name} that no row is joined to": len(right.keys)
        - len(partners.drop_null().unique()),
    }.items():
        if count:
            leave_out(reason, count)
    return partners


def _are_same(a: pa.ChunkedArray, b: pa.ChunkedArray) -> bool:
    if pa.types.is_floating(a.type):
        return np.array_equal(a, b, equal_nan=True)
    return bool(a.cast(pa.string()).equals(b.cast(pa.string())))


def _listed(keys: pa.Array) -> str:
    return listed([key.replace(_BETWEEN_KEYS, ", ") for key in keys.to_pylist()])
