"""Finds the partner of each row in a joined file, which holds each key once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from n4m._shared.binding import N4mError

from .batch import Batch
from .spelling import is_number
from .text import counted, listed, mask_of, only

_BETWEEN_KEYS = "\x1f"


class Side(NamedTuple):
    name: str
    chosen: Sequence[Batch]
    every: Sequence[Batch]  # with the rows that were left out


def partners_of(left: Side, right: Side, on: Sequence[str], is_data_set: bool = False) -> pa.Array:
    """For each chosen row on the left, its place among those on the right. The others are counted.

    A run has read the keys of its data set as numbers, and may have ignored rows that repeat one.
    """
    source, sides = left.every[0].source, [[*x.chosen, *x.every] for x in (left, right)]
    columns = zip(*(_comparable(sides, name, is_data_set) for name in on), strict=True)
    ours, theirs = (pc.binary_join_element_wise(*parts, _BETWEEN_KEYS) for parts in columns)
    n_left, n_right = (sum(map(len, x.chosen)) for x in (left, right))
    keys, offered, every_key = ours[:n_left], theirs[:n_right], theirs[n_right:]

    unique = offered.filter(pc.is_in(offered, keys)) if is_data_set else offered
    counts = unique.drop_null().value_counts()
    if len(repeated := counts.field("values").filter(pc.greater(counts.field("counts"), 1))):
        raise N4mError(
            f"{right.name} repeats {counted(len(repeated), 'key')}: {_listed(repeated)}; the "
            f"joined file must hold each key once, so {'swap the files or ' * (not is_data_set)}"
            "join on more columns"
        )
    partners = pc.index_in(keys, offered, skip_nulls=True)
    is_unmatched = ~mask_of(pc.is_in(keys, every_key, skip_nulls=True))
    if is_unmatched.any() and not source.reading.unmatched:
        way_out = source.reading.option("unmatched", "drop")
        for batch, name in ((batch, name) for batch in left.chosen for name in on):
            for row in np.flatnonzero(mask_of(batch.labels(name).is_null()))[:1].tolist():
                place = batch.place(row, name)
                raise N4mError(f"{place}: the key is missing; {way_out} leaves it out")
        lacking = keys.filter(is_unmatched).unique()
        raise N4mError(
            f"{right.name} lacks {counted(len(lacking), 'key')} of {left.name}: "
            f"{_listed(lacking)}; its own keys begin {_listed(offered.drop_null()[:2])}; "
            f"{way_out} leaves such rows out"
        )
    for reason, count in {
        f"of {left.name} without a partner": is_unmatched.sum(),
        f"of {left.name} with their partners": partners.null_count - is_unmatched.sum(),
        f"of {right.name} that no row is joined to": n_right - len(partners.drop_null().unique()),
    }.items():
        if count:
            source.account.leave_out_rows(reason, count)
    return partners


def _comparable(sides: list[list[Batch]], name: str, as_numbers: bool) -> list[pa.Array]:
    """The labels of each side. They count by value unless that would merge two, as 1.1 and 1.10."""
    typed = [pa.concat_arrays([x.labels(name).cast(pa.string()) for x in side]) for side in sides]
    if as_numbers and all(map(is_number, typed[0].unique().drop_null().to_pylist())):
        read = [[x.lenient(name) for x in side] for side in sides]
        if not any(faults.any() for _, faults in read[0]):
            numbers = (np.concatenate([values + 0.0 for values, _ in side]) for side in read)
            return [pa.array(x, from_pandas=True).cast(pa.string()) for x in numbers]
    keys = list(map(_by_value, typed))
    pairs = zip(keys, typed, strict=True)
    return keys if all(a is b or len(a.unique()) == len(b.unique()) for a, b in pairs) else typed


def _by_value(typed: pa.Array) -> pa.Array:
    """pandas writes the key 2 as 2.0, and NONMEM as 2.0000E+00."""
    is_decimal = pc.match_substring_regex(typed, r"^-?\d{1,9}\.\d{1,15}([eE][+-]\d\d)?$")
    if not is_decimal.true_count:
        return typed
    values = only(typed, mask_of(is_decimal)).cast(pa.float64())
    return pc.coalesce(values.cast(pa.string()), typed)


def _listed(keys: pa.Array) -> str:
    return listed([key.replace(_BETWEEN_KEYS, ", ") for key in keys.to_pylist()])
