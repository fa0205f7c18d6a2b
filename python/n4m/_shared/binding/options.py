"""The table of metrics, and what a call asks for."""

import contextlib
import functools
import itertools
import operator
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

from ._native import ffi, lib
from .errors import N4mError
from .library import call, returned, text

MetricNames: TypeAlias = str | Iterable[str]
NanPolicy: TypeAlias = Literal["raise", "omit"]


DEFAULT_METRICS = tuple(text(lib.n4m_stats_default_metrics(0)).split(","))  # of plain predictions


class Metric(NamedTuple):
    """What a metric is, with d = prediction - truth. `METRICS` has one for each name.

    >>> from n4m.stats import METRICS
    >>> METRICS["mae"].formula, METRICS["mae"].better
    ('mean of abs(d)', 'lower')
    >>> METRICS["pinball(.9)"].name
    'pinball(0.9)'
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
_ROWS = {text(about.name): _metric(about.name, about) for about in _TABLE}


class _Metrics(Mapping[str, Metric]):
    """Lists the rows of the table, and also finds a name as it is asked for: "pinball(0.9)"."""

    def __getitem__(self, name: str) -> Metric:
        try:
            return _ROWS.get(name) or describe(name)
        except N4mError as error:
            raise KeyError(name) from error

    def __iter__(self) -> Iterator[str]:
        return iter(_ROWS)

    def __len__(self) -> int:
        return len(_ROWS)

    def __repr__(self) -> str:
        return repr(_ROWS)


METRICS: Mapping[str, Metric] = _Metrics()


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

    metrics: str | None  # None leaves them to the kind of prediction
    k: int | None = None
    nan_policy: str = "raise"
    season: int = 1

    @classmethod
    def checked(
        cls,
        metrics: MetricNames | None,
        k: int | None = None,
        nan_policy: str = "raise",
        season: int = 1,
    ) -> "Options":
        several: Any = metrics
        listed = isinstance(metrics, Iterable) and not isinstance(metrics, str)
        names = list(several) if listed else [metrics]
        if metrics is not None and not all(isinstance(name, str) for name in names):
            raise N4mError(
                f'metrics must be "all" or names such as "rmse", not {metrics!r}',
                argument="metrics",
            )
        if nan_policy not in ("raise", "omit"):
            raise N4mError(
                f'nan_policy must be "raise" or "omit", not {nan_policy!r}', argument="nan_policy"
            )
        options = cls(
            None if metrics is None else ",".join(map(str, names)).replace("\0", r"\0"),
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
    if options.metrics is not None:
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
    return _found(Options.checked(name).metrics or "")[0]


def has_trait(name: str, trait: int) -> bool:
    return bool(_found(name)[1] & trait)


def metrics_with(trait: int) -> list[str]:
    return [text(about.name) for about in _TABLE if about.traits & trait]
