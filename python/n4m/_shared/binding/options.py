"""The table of metrics, and what a call asks for."""

import contextlib
import functools
import itertools
import operator
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeAlias

from ._native import ffi, lib
from .errors import N4mError
from .library import call, returned, text

MetricNames: TypeAlias = str | Iterable[str]
NanPolicy: TypeAlias = Literal["raise", "omit"]


def default_metrics(bits: int = 0) -> tuple[str, ...]:
    """Those of a call with these `Rows.bits`."""
    return tuple(text(lib.n4m_stats_default_metrics(bits)).split(","))


DEFAULT_METRICS = default_metrics()


class Metric(NamedTuple):
    """What a metric is, with d = prediction - truth. `METRICS` has one for each name.

    >>> from n4m.stats import METRICS
    >>> METRICS["mae"].formula, METRICS["mae"].better
    ('mean of abs(d)', 'lower')
    """

    name: str
    formula: str
    undefined: str
    better: Literal["lower", "higher", "near 0", "near 1"]
    weighted: bool
    streams: bool
    correctly_rounded: bool


def _metric(name: Any, about: Any) -> Metric:
    return Metric(
        text(name),
        text(about.formula),
        text(about.undefined),
        ("lower", "higher", "near 0", "near 1")[about.better],
        weighted=not about.traits & lib.N4M_STATS_UNWEIGHTED,
        streams=not about.traits & lib.N4M_STATS_IN_MEMORY,
        correctly_rounded=not about.traits & lib.N4M_STATS_BOUNDED_ERROR,
    )


_TABLE = list(itertools.takewhile(bool, map(lib.n4m_stats_metric, itertools.count())))
METRICS: Mapping[str, Metric] = MappingProxyType(
    {text(about.name): _metric(about.name, about) for about in _TABLE}
)


def whole_number(value: Any, name: str) -> int:
    """An int that fits the C types; the library checks the range that it needs."""
    with contextlib.suppress(TypeError):
        if not isinstance(value, bool) and abs(number := operator.index(value)) < 2**63:
            return number
    raise N4mError(f"{name} must be a whole number below 2^63, not {value!r}", argument=name)


def thread_limit(threads: int | None) -> int:
    return 0 if threads is None else max(0, min(whole_number(threads, "threads"), 2**31 - 1))


class Options(NamedTuple):
    """What to compute, in a form that can be hashed and sent to other processes."""

    metrics: str
    k: int | None = None
    nan_policy: str = "raise"
    season: int = 1

    @classmethod
    def checked(
        cls,
        metrics: MetricNames,
        k: int | None = None,
        nan_policy: str = "raise",
        season: int = 1,
    ) -> "Options":
        listed = isinstance(metrics, Iterable) and not isinstance(metrics, str)
        names = list(metrics) if listed else [metrics]
        if not all(isinstance(name, str) for name in names):
            raise N4mError(
                f'metrics must be "all" or names such as "rmse", not {metrics!r}',
                argument="metrics",
            )
        if nan_policy not in ("raise", "omit"):
            raise N4mError(
                f'nan_policy must be "raise" or "omit", not {nan_policy!r}', argument="nan_policy"
            )
        options = cls(
            ",".join(map(str, names)).replace("\0", r"\0"),
            None if k is None else whole_number(k, "k"),
            nan_policy,
            whole_number(season, "season"),
        )
        config_of(options)
        return options


@functools.lru_cache(maxsize=256)
def config_of(options: Options) -> Any:
    config = returned("n4m_stats_config_t *", lib.n4m_stats_config_create)
    config = ffi.gc(config, lib.n4m_stats_config_destroy)
    call(lib.n4m_stats_config_set_metrics, config, options.metrics.encode(errors="replace"))
    call(lib.n4m_stats_config_set_season, config, options.season)
    if options.k is not None:
        call(lib.n4m_stats_config_set_k, config, options.k)
    if options.nan_policy == "omit":
        call(lib.n4m_stats_config_set_nan_policy, config, lib.N4M_STATS_NAN_OMIT)
    return config


@functools.lru_cache(maxsize=1024)
def _found(name: str) -> tuple[Metric, int]:
    config, spelt = config_of(Options.checked(name)), ffi.new("const char **")
    if lib.n4m_stats_config_metric(config, 1, ffi.NULL):
        raise N4mError(f"one metric is needed here, not {name!r}", argument="metrics")
    about = lib.n4m_stats_config_metric(config, 0, spelt)
    return _metric(spelt[0], about), about.traits


def describe(name: str) -> Metric:
    """The metric of one name in any spelling, under the name that results give it."""
    return _found(name)[0]


def has_trait(name: str, trait: int) -> bool:
    return bool(_found(name)[1] & trait)


def metrics_with(trait: int) -> list[str]:
    return [text(about.name) for about in _TABLE if about.traits & trait]
