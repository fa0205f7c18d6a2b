"""The one object of options that `score_frame`, `score_file` and the command share."""

import inspect
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeAlias, TypedDict, TypeVar

from n4m._shared.binding import DEFAULT_RESAMPLING, MetricNames, NanPolicy

Names: TypeAlias = Hashable | Sequence[Hashable]
Function = TypeVar("Function", bound=Callable[..., Any])


class TableOptions(TypedDict, total=False):
    """`score_frame` says what each one means."""

    by: Names
    metrics: MetricNames | None
    weights: Hashable
    reference: Names
    upper: Names
    k: int | Sequence[int] | None
    mean_over: Names
    time: Hashable
    cutoff: Hashable
    train: Any
    season: int
    confidence_level: float | None
    cluster: Names
    block: int | None
    baseline: Names
    n_resamples: int
    seed: int
    nan_policy: NanPolicy
    threads: int | None


# Those whose values name columns.
NAMING = (
    "by",
    "weights",
    "reference",
    "upper",
    "mean_over",
    "time",
    "cutoff",
    "cluster",
    "baseline",
)

_DEFAULTS = dict.fromkeys(TableOptions.__annotations__) | {
    "season": 1,
    "n_resamples": DEFAULT_RESAMPLING.n_resamples,
    "seed": DEFAULT_RESAMPLING.seed,
    "nan_policy": "raise",
}
_NOT_FOR_RANKING = ("metrics", "baseline")


def completed(options: TableOptions) -> dict[str, Any]:
    for name in options.keys() - _DEFAULTS.keys():
        raise TypeError(f"unexpected keyword argument {name!r}; see help(score_frame)")
    return {**_DEFAULTS, **options}


def of_one_metric(options: TableOptions, metric: str | None) -> TableOptions:
    """The options of a ranking."""
    for name in _NOT_FOR_RANKING:
        if options.get(name) is not None:
            raise TypeError(f"a ranking takes no {name}; it compares all models by its metric=")
    return {**options, "metrics": metric}


def takes_table_options(function: Function) -> Function:
    """Spells out the function's **options, for help and for completion."""
    signature, kind = inspect.signature(function), inspect.Parameter.KEYWORD_ONLY
    *own, _ = signature.parameters.values()
    refused = _NOT_FOR_RANKING if "metric" in signature.parameters else ()
    shared = (
        inspect.Parameter(x, kind, default=_DEFAULTS[x]) for x in _DEFAULTS if x not in refused
    )
    vars(function)["__signature__"] = signature.replace(parameters=[*own, *shared])
    return function
