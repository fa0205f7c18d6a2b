"""The groups of some rows, in a form that can meet those of other rows."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from n4m._shared.binding import UNLABELLED, Groups
from n4m._shared.input.keys import Integers, Keys, keys_at, numbered, recoded, stacked


class Labelling(NamedTuple):
    """A code for each row, and each key once. Only keys are hashed when two of these meet."""

    groups: Groups
    used: Integers  # the code of each key
    keys: Keys
    is_typed: bool = False  # the keys are text, so those that are all numbers sort by value

    @classmethod
    def of(cls, keys: Keys, argument: str) -> "Labelling":
        """Rows whose keys are all equal are a group. There must be a row."""
        groups, used, rows = numbered(keys, ordered=False, argument=argument)
        return cls(groups, used, keys_at(keys, rows))

    def in_order(self) -> "Labelling":
        by = (
            [x for part in self.keys for x in (*_values_of(part), part)]
            if self.is_typed
            else self.keys
        )
        order = numbered(by).rows
        return self._replace(used=self.used[order], keys=tuple(x[order] for x in self.keys))

    def densified(self) -> "Labelling":
        """With the place of each key as its code."""
        size = len(self.used)
        return self._replace(groups=Groups(self.places(), size), used=np.arange(size))

    def of_keys(self, parts: Iterable[int]) -> "Labelling":
        """Its rows are our keys, and its keys these parts of them."""
        return Labelling.of([self.keys[i] for i in parts], "by")._replace(is_typed=self.is_typed)

    def by_code(self, of_each_key: NDArray[Any], otherwise: float) -> NDArray[Any]:
        table = np.full(self.groups.size, otherwise, of_each_key.dtype)
        table[self.used] = of_each_key
        return table

    def places(self) -> NDArray[np.int32]:
        """For each row, the place of its key."""
        return recoded(self.groups, self.used, np.arange(len(self.used)))

    def with_rows(self, codes: Integers) -> "Labelling":
        return self._replace(groups=Groups(np.asarray(codes, np.int32), self.groups.size))

    def followed_by(self, others: Sequence["Labelling"]) -> "Labelling":
        """Of all their rows. A code is then the place of its key, and ours keep their places."""
        known, every = len(self.used), stacked([self.keys, *(other.keys for other in others)])
        numbering = numbered(every, ordered=False)
        place_of = np.full(numbering.groups.size, -1, np.int32)
        place_of[numbering.groups.codes[:known]] = np.arange(known)
        is_new = place_of[numbering.used] < 0
        place_of[numbering.used[is_new]] = np.arange(known, size := len(numbering.used))
        parts = [self, *others]
        ends = np.cumsum([len(part.used) for part in parts])
        places = np.split(place_of.take(numbering.groups.codes), ends[:-1])
        codes = [recoded(x.groups, x.used, new) for x, new in zip(parts, places, strict=True)]
        keys = keys_at(every, np.concatenate([np.arange(known), numbering.rows[is_new]]))
        return Labelling(Groups(np.concatenate(codes), size), np.arange(size), keys, self.is_typed)

    def codes_for(self, other: "Labelling") -> NDArray[np.int32]:
        """Our code for each row of the other, or -1 where we lack its key."""
        both = self.with_rows(self.used[:0]).followed_by([other])
        lacking = np.full(len(both.used) - len(self.used), -1)
        return recoded(both.groups, both.used, np.concatenate([self.used, lacking]))

    def clusters(self) -> NDArray[np.int32]:
        """The codes as C takes those of clusters, where a key with a missing part is no label."""
        missing = np.any([part.is_null().to_numpy() for part in self.keys], axis=0)
        return recoded(self.groups, self.used, np.where(missing, UNLABELLED, self.used))


def _values_of(text: Any) -> list[Any]:
    """So that 2 comes before 10. Nothing, unless all are numbers."""
    try:
        return [text.str.replace_all(",", ".", literal=True).cast(nw.Float64)]
    except ValueError:
        return []
