"""What to score in a table: its columns by role, and the job for the reducer."""

import numbers
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from n4m._shared.binding import (
    DEFAULT_RESAMPLING,
    DTYPE_MISMATCH,
    SHAPE_MISMATCH,
    N4mError,
    Options,
    Resampling,
    thread_limit,
    whole_number,
)
from n4m._shared.input.containers import is_instance
from n4m._shared.input.convert import to_floats
from n4m.stats._engine.reducer import Job
from n4m.stats._engine.series import KeyRoles
from n4m.stats._tables.options import TableOptions, completed


@dataclass(frozen=True)
class Constant:
    """A number where a column might be named."""

    value: float


class Pair(NamedTuple):
    """A row of the result, for each group."""

    y_true: Hashable
    y_pred: Hashable
    reference: Hashable | Constant | None
    k: int | None
    upper: Hashable | None  # of an interval, whose lower bound is then y_pred


class TableQuery(NamedTuple):
    pairs: tuple[Pair, ...]  # the columns that C scores
    names_targets: bool
    by: tuple[Hashable, ...]
    keys: dict[
        Hashable, str
    ]  # the columns of by, mean_over and cutoff, each once and with its role
    weights: Hashable | None
    time: Hashable | None
    cluster: tuple[Hashable, ...]
    baselines: tuple[Hashable, ...]
    has_training: bool
    job: Job

    @classmethod
    def checked(
        cls, y_true: Any, y_pred: Any, options: TableOptions, present: Collection[Hashable] = ()
    ) -> "TableQuery":
        """The columns that are `present` tell whether a tuple or a number is a name."""
        asked, names = completed(options), _Names(present)
        baselines = names.of(asked["baseline"], "baseline")
        pairs = _pairs(y_true, names.of(y_pred, "y_pred"), baselines, asked, names)
        one = {
            x: None if asked[x] is None else _name(asked[x], x)
            for x in ("weights", "time", "cutoff")
        }
        by, mean_over = (names.of(asked[role], role) for role in ("by", "mean_over"))
        keys, key_roles = _keys(by, mean_over, one["cutoff"])
        return cls(
            pairs,
            names.listed(y_true) is not None,
            tuple(dict.fromkeys(by)),
            keys,
            one["weights"],
            one["time"],
            tuple(dict.fromkeys(names.of(asked["cluster"], "cluster"))),
            tuple(baselines),
            asked["train"] is not None,
            _job(pairs, baselines, asked)._replace(key_roles=key_roles),
        )

    @property
    def draws_times(self) -> bool:
        """Whether the times of the rows, if they have any, bear on a resampling."""
        return self.job.resampling is not None and self.job.key_roles.n_by is None

    def columns(self) -> dict[Hashable, str]:
        """The columns that it reads, each with an argument that names it."""
        roles = dict.fromkeys(self.cluster, "cluster")
        roles |= {pair.y_true: "y_true" for pair in self.pairs}
        others = [
            (self.time if self.draws_times or not self.has_training else None, "time"),
            *((pair.upper, "y_upper") for pair in self.pairs),
            (self.weights, "weights"),
            *((pair.reference, "reference") for pair in self.pairs),
        ]
        roles |= {x: role for x, role in others if x is not None and not isinstance(x, Constant)}
        roles |= {x: "baseline" if x in self.baselines else "y_pred" for _, x, *_ in self.pairs}
        return roles | self.keys

    def training_columns(self) -> dict[Hashable, str]:
        """Those that it must have."""
        roles = {pair.y_true: "y_true" for pair in self.pairs}
        return roles if self.time is None else roles | {self.time: "time"}


def _keys(
    by: list[Hashable], mean_over: list[Hashable], cutoff: Hashable | None
) -> tuple[dict[Hashable, str], KeyRoles]:
    keys = dict.fromkeys(by, "by")
    n_by = len(keys)
    keys |= {name: "mean_over" for name in mean_over if name not in keys}
    if cutoff is not None:
        keys.setdefault(cutoff, "cutoff")
    return keys, KeyRoles(
        n_by if mean_over or len(keys) > n_by else None,
        n_by if len(keys) > n_by + 1 else None,
        None if cutoff is None else list(keys).index(cutoff),
    )


class _Names(NamedTuple):
    present: Collection[Hashable]

    def listed(self, value: Any) -> list[Any] | None:
        """None for what is not several things."""
        if value is None or isinstance(value, str):
            return None
        is_several = isinstance(value, list | range) or is_instance(value, "pandas", "Index")
        is_several |= isinstance(value, tuple) and value not in self.present
        return list(value) if is_several else None

    def of(self, value: Any, role: str) -> list[Hashable]:
        if value is None:
            return []
        several = self.listed(value)
        return [_name(each, role) for each in ([value] if several is None else several)]


def _pairs(
    y_true: Any,
    predictions: list[Hashable],
    baselines: list[Hashable],
    asked: dict[str, Any],
    names: _Names,
) -> tuple[Pair, ...]:
    if not predictions:
        raise N4mError("y_pred names no column")
    k = asked["k"].tolist() if isinstance(asked["k"], np.ndarray) else asked["k"]
    if baselines and all(
        names.listed(each) is None for each in (y_true, asked["reference"], k, asked["upper"])
    ):
        predictions += [name for name in baselines if name not in predictions]

    def for_each(value: Any, role: str, checked: Any) -> list[Any]:
        several = names.listed(value)
        if value is None and role != "y_true":
            return [None] * len(predictions)
        if several is None or (role == "y_true" and len(several) == 1):
            return [checked(several[0] if several else value, role)] * len(predictions)
        if len(several) != len(predictions):
            raise N4mError(
                f"{role} lists {len(several)} but y_pred {len(predictions)}; they must pair",
                SHAPE_MISMATCH,
            )
        return [checked(each, role) for each in several]

    kinds = set() if asked["reference"] is None else set(map(_kind_of_number, names.present))
    every = map(
        Pair,
        for_each(y_true, "y_true", _name),
        predictions,
        for_each(asked["reference"], "reference", lambda x, _: _reference(x, kinds)),
        for_each(k, "k", whole_number),
        for_each(asked["upper"], "upper", _name),
    )
    return tuple(dict.fromkeys(every))


def _job(pairs: Sequence[Pair], baselines: list[Hashable], asked: dict[str, Any]) -> Job:
    least_k = min((pair.k for pair in pairs if pair.k is not None), default=None)
    options = Options.checked(asked["metrics"], least_k, asked["nan_policy"], asked["season"])
    resampling, level = None, asked["confidence_level"]
    if any(
        asked[name] is not None for name in ("confidence_level", "cluster", "block", "baseline")
    ):
        level = DEFAULT_RESAMPLING.confidence_level if level is None else level
        resampling = Resampling.checked(level, asked["n_resamples"], asked["seed"], asked["block"])
        resampling = resampling._replace(baselines=_places_of_baselines(pairs, baselines))
    in_c = {"weights": "weights", "reference": "reference", "upper": "y_upper", "train": "y_train"}
    arrays = [array for name, array in in_c.items() if asked[name] is not None]
    return Job.checked(options, arrays, thread_limit(asked["threads"]), resampling)


def _places_of_baselines(pairs: Sequence[Pair], baselines: list[Hashable]) -> tuple[int, ...]:
    """One for each target, in the order in which the targets first come."""
    if not baselines:
        return ()
    found: dict[Hashable, list[int]] = {pair.y_true: [] for pair in pairs}
    for place, pair in enumerate(pairs):
        found[pair.y_true] += [place] * (pair.y_pred in baselines)
    for target, places in found.items():
        if len(places) != 1:
            raise N4mError(
                f"baseline names {len(places)} of the predictions of {target!r}; list one for "
                "each target, in y_pred too",
                argument="baseline",
            )
    return tuple(place for [place] in found.values())


def check_columns(wanted: dict[Hashable, str], present: Iterable[Hashable], table: str) -> None:
    counts = Counter(present)
    for name, role in wanted.items():
        if counts[name] != 1:
            problem = "is not a column" if counts[name] == 0 else "names several columns"
            where = "" if table == "data" else f" of {table}"
            listed = ", ".join(map(repr, counts))
            raise N4mError(f"{role} {name!r} {problem}{where}; the columns are {listed}")


def _name(name: object, role: str) -> Hashable:
    if not isinstance(name, Hashable) or hasattr(name, "__len__") != isinstance(name, str | tuple):
        raise N4mError(
            f"{role} must name a column, not be a {type(name).__name__}; score takes arrays",
            DTYPE_MISMATCH,
        )
    return name


def _kind_of_number(x: object) -> type | None:
    if isinstance(x, str) or not isinstance(x, numbers.Number):
        return None
    return int if isinstance(x, numbers.Integral) else float


def _reference(reference: Any, kinds_of_names: Collection[type | None]) -> Hashable:
    """Among columns 0, 1, 2, the reference 2 is a column and 2.0 is a number."""
    kind = _kind_of_number(reference)
    if kind is None or kind in kinds_of_names:
        return _name(reference, "reference")
    return Constant(float(to_floats(reference, "reference")))
