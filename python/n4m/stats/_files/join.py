"""Pairs the rows of two tables, one to one, by their keys. Both are held in memory."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from n4m._shared.binding import N4mError
from n4m._shared.files.batch import Batch
from n4m._shared.files.options import Wanted
from n4m._shared.files.sources import FileName
from n4m._shared.files.text import counted, listed, mask_of, quoted

from .pieces import Piece, Request

_BETWEEN_KEYS = "\x1f"


class _Side:
    """The chosen rows of one table, their `keys`, and `every_key`, those left out included."""

    def __init__(self, request: Request, paths: Sequence[FileName], on: tuple[str, ...]) -> None:
        self.name, self._on = ", ".join(map(str, paths)), on
        whole = request.wanted()
        wanted = Wanted(on, (), whole.distinct, lambda names: [*whole.also(names), *whole.required])
        batches = list(request.batches(paths, wanted, is_named=True))
        chosen = list(filter(len, request.chosen(iter(batches))))
        if not chosen:
            raise N4mError("; ".join([f"{self.name} has no rows", *request.account.notes()]))
        self.header, self.columns = batches[0].names, batches[0].columns.keys() & whole.required
        for batch in batches:
            if lacking := self.columns - batch.columns.keys():
                error = Wanted(tuple(lacking)).not_in(batch.names)
                raise N4mError(f"{batch.source.prefix}{error}")
        self.table, self.place = Piece.of_all(list(map(request.piece, chosen)))
        n_chosen = sum(map(len, chosen))
        keys = self._keys([*chosen, *batches])
        self.keys, self.every_key = keys[:n_chosen], keys[n_chosen:]
        for row in np.flatnonzero(mask_of(self.keys.is_null()))[:1].tolist():
            raise N4mError(f"{self.place(row, ', '.join(on))}: the key is missing")
        counts = self.keys.value_counts()
        if len(repeated := counts.field("values").filter(pc.greater(counts.field("counts"), 1))):
            raise N4mError(
                f"{self.name} repeats {counted(len(repeated), 'key')}: {_listed(repeated)}; a join "
                "is one to one, so remove the repeats or join on more columns"
            )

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
    sides = left, right = _Side(request, paths, on), _Side(request, [other], on)
    if lacking := [x for x in request.wanted().required if x not in left.columns | right.columns]:
        raise Wanted(tuple(lacking)).not_in(list(dict.fromkeys([*left.header, *right.header])))
    for side, partner in (sides, sides[::-1]):
        alone = side.keys.filter(pc.invert(pc.is_in(side.keys, partner.keys)))
        if len(unmatched := alone.filter(pc.invert(pc.is_in(alone, partner.every_key)))):
            raise N4mError(
                f"{partner.name} lacks {counted(len(unmatched), 'key')} of {side.name}: "
                f"{_listed(unmatched)}; its own keys begin {_listed(partner.keys[:2])}"
            )
        if len(alone):
            request.account.leave_out_rows(f"of {side.name} with their partners", len(alone))

    partners = pc.index_in(left.keys, right.keys)
    rows = {
        left: np.flatnonzero(mask_of(partners.is_valid())),
        right: np.asarray(partners.drop_null()),
    }
    owners = {name: left if name in left.columns else right for name in request.roles}
    columns = {name: side.table[name].take(rows[side]) for name, side in owners.items()}
    for name in left.columns & right.columns & columns.keys():
        if not _are_same(columns[name], right.table[name].take(rows[right])):
            raise N4mError(f"both files have a column {quoted(name)}, and they differ; rename one")
    if len(rows[left]):
        yield Piece(
            pa.table(columns), lambda row, name: owners[name].place(rows[owners[name]][row], name)
        )


def _are_same(a: pa.ChunkedArray, b: pa.ChunkedArray) -> bool:
    if pa.types.is_floating(a.type):
        return np.array_equal(a, b, equal_nan=True)
    return bool(a.cast(pa.string()).equals(b.cast(pa.string())))


def _listed(keys: pa.Array) -> str:
    return listed([key.replace(_BETWEEN_KEYS, ", ") for key in keys.to_pylist()])
