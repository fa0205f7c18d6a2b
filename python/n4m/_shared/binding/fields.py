"""A result of the C library, as an array for each field."""

import functools
import itertools
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._native import ffi, lib
from .library import returned, text
from .options import Options, config_of
from .rows import bits_of


class Field(NamedTuple):
    """A n4m_stats_field_t."""

    role: str
    metric: str
    estimate: str
    place: int


class Fields(dict[str, NDArray[Any]]):
    """A value for every group and column, that of group g and column j at [g * n_columns + j]."""

    about: Mapping[str, Field]

    def each(self, change: Callable[[NDArray[Any]], NDArray[Any]]) -> "Fields":
        changed = Fields((name, change(values)) for name, values in self.items())
        changed.about = self.about
        return changed

    def names(self, role: str) -> list[str]:
        return [name for name, field in self.about.items() if field.role == role]

    def of(self, estimate: str) -> dict[str, NDArray[Any]]:
        """Those that tell about one estimate, by their roles."""
        return {x.role: self[name] for name, x in self.about.items() if x.estimate == estimate}

    def shown(self) -> dict[str, NDArray[Any]]:
        """The columns of a table for people."""
        places = sorted((field.place, name) for name, field in self.about.items())
        return {name: self[name] for place, name in places if place >= 0}


def is_count(name: str) -> bool:
    return name == "n" or name.startswith("n_")


def _described(result: Any) -> dict[str, Field]:
    every = (lib.n4m_stats_result_about(result, i) for i in itertools.count())
    return {
        text(x.name): Field(text(x.role), text(x.metric), text(x.estimate), x.place)
        for x in itertools.takewhile(bool, every)
    }


def fields_from(function: Any, *arguments: Any, about: Mapping[str, Field] | None = None) -> Fields:
    """`about` spares reading what the fields are, which costs more than scoring a few rows."""
    result = returned("n4m_stats_result_t *", function, *arguments)
    start = lib.n4m_stats_result_values(result, b"n")
    owner = ffi.gc(start, lambda _: lib.n4m_stats_result_destroy(result))  # the arrays keep it
    fields = Fields()
    fields.about = about or _described(result)
    shape = len(fields.about), lib.n4m_stats_result_size(result)
    table = np.frombuffer(ffi.buffer(owner, 8 * shape[0] * shape[1])).reshape(shape)
    for (name, field), values in zip(fields.about.items(), table, strict=True):
        fields[name] = values.astype(np.int64) if field.role in ("count", "undefined") else values
    return fields


def fields_of(options: Options, arrays: Collection[str] = (), bits: int = 0) -> Mapping[str, Field]:
    """Those of a call with these arrays, or `Rows.bits`. It fails for a metric they rule out."""
    return _fields_with(options, bits | bits_of(arrays))


@functools.lru_cache(maxsize=256)
def _fields_with(options: Options, bits: int) -> Mapping[str, Field]:
    return fields_from(lib.n4m_stats_config_fields, config_of(options), bits).about


def metrics_of(options: Options, arrays: Collection[str] = (), bits: int = 0) -> list[str]:
    return [name for name, x in fields_of(options, arrays, bits).items() if x.role == "estimate"]
