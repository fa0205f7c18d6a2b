"""What to score in a table: its columns by role, and the job for the reducer."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from n4m._shared.binding import (
    DEFAULT_RESAMPLING,
    N4mError,
    Options,
    Resampling,
    one_metric,
    thread_limit,
)
from n4m.stats._engine.reducer import Job
from n4m.stats._engine.series import KeyRoles
from n4m.stats._tables.options import TableOptions, completed
from n4m.stats._tables.pairs import Constant, Long, Names, Pair, one_name, pairs_of


class TableQuery(NamedTuple):
    pairs: tuple[Pair, ...]  # the columns that C scores
    names_targets: bool
    by: tuple[Hashable, ...]
    keys: dict[Hashable, str]  # the columns of by, mean_over and cutoff, with their roles
    weights: Hashable | None
    time: Hashable | None
    cluster: tuple[Hashable, ...]
    baselines: tuple[Hashable, ...]
    has_training: bool
    job: Job

    @classmethod
    def checked(
        cls,
        y_true: Any,
        y_pred: Any,
        options: TableOptions,
        present: Collection[Hashable] = (),
        ranks: bool = False,
    ) -> "TableQuery":
        asked, names = completed(options), Names(present)
        baselines = names.of(asked["baseline"], "baseline")
        pairs = pairs_of(y_true, y_pred, asked, names)
        one = {
            x: None if asked[x] is None else one_name(asked[x], x)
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
            _job(pairs, baselines, asked, ranks)._replace(
                key_roles=key_roles._replace(has_levels=pairs[0].y_pred.role == "quantile")
            ),
        )

    @property
    def long(self) -> Long | None:
        return self.pairs[0].y_pred.long

    @property
    def draws_times(self) -> bool:
        """Whether the times of the rows, if they have any, bear on a resampling."""
        return self.job.resampling is not None and self.job.key_roles.n_by is None

    def columns(self) -> dict[Hashable, str]:
        """The columns that it reads, each with an argument that names it."""
        roles = dict.fromkeys(self.cluster, "cluster")
        if self.long:
            roles |= dict.fromkeys(self.long.forecast, "forecast")
            roles[self.long.member] = "level" if self.job.key_roles.has_levels else "member"
        others = [
            *((pair.y_true, "y_true") for pair in self.pairs),
            (self.time if self.draws_times or not self.has_training else None, "time"),
            *((pair.y_pred.upper, "y_upper") for pair in self.pairs),
            (self.weights, "weights"),
            *((pair.reference, "reference") for pair in self.pairs),
        ]
        roles |= {x: role for x, role in others if x is not None and not isinstance(x, Constant)}
        for x in (column for pair in self.pairs for column in pair.y_pred.columns):
            roles[x] = "baseline" if x in self.baselines else "y_pred"
        return roles | self.keys

    def training_columns(self) -> dict[Hashable, str]:
        """The columns that the training table must have."""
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


def _job(
    pairs: Sequence[Pair], baselines: list[Hashable], asked: dict[str, Any], ranks: bool
) -> Job:
    least_k = min((pair.k for pair in pairs if pair.k is not None), default=None)
    resampling, level = None, asked["confidence_level"]
    if ranks or any(
        asked[name] is not None for name in ("confidence_level", "cluster", "block", "baseline")
    ):
        level = DEFAULT_RESAMPLING.confidence_level if level is None else level
        resampling = Resampling.checked(level, asked["n_resamples"], asked["seed"], asked["block"])
        resampling = resampling._replace(
            baselines=_places_of_baselines(pairs, baselines), ranks=ranks
        )
    optional = {x: asked[x] for x in ("weights", "reference")} | {
        "y_true": pairs[0].y_true,
        "y_upper": pairs[0].y_pred.upper,
        "y_train": asked["train"],
    }
    roles = {pair.y_pred.role for pair in pairs} | {x for x in optional if optional[x] is not None}
    metrics = one_metric(None, roles) if ranks and asked["metrics"] is None else asked["metrics"]
    options = Options.checked(metrics, least_k, asked["nan_policy"], asked["season"])
    job = Job.checked(options, roles, thread_limit(asked["threads"]), resampling)
    return job._replace(needs_all_rows=True) if pairs[0].y_pred.long else job


def _places_of_baselines(pairs: Sequence[Pair], baselines: list[Hashable]) -> tuple[int, ...]:
    """One for each target, in the order in which the targets first come."""
    if not baselines:
        return ()
    found: dict[Hashable, list[int]] = {pair.y_true: [] for pair in pairs}
    for place, pair in enumerate(pairs):
        found[pair.y_true] += [place] * (pair.y_pred.name in baselines)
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
