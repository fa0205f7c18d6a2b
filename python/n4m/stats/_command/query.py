"""What the command line asks to be scored."""

import argparse
from typing import Any

from n4m._shared.binding import Options, bits_of, metrics_of
from n4m._shared.input.predictions import Ensemble, Quantiles
from n4m.stats._tables.query import TableQuery


def query_of(arguments: argparse.Namespace) -> TableQuery:
    _check(arguments)
    options: dict[str, Any] = {
        "by": arguments.by,
        "metrics": ",".join(arguments.metrics) or _further_metrics(arguments),
        "weights": arguments.weights,
        "reference": arguments.reference,
        "upper": _one_or_several(arguments.upper),
        "k": arguments.k,
        "mean_over": arguments.mean_over,
        "time": arguments.time,
        "cutoff": arguments.cutoff,
        "train": arguments.train,
        "season": arguments.season,
        "confidence_level": arguments.ci,
        "cluster": arguments.cluster,
        "block": arguments.block,
        "baseline": arguments.baseline or None,
        "n_resamples": arguments.resamples,
        "seed": arguments.seed,
        "nan_policy": "omit" if arguments.omit_missing else None,
    }
    given: Any = {name: value for name, value in options.items() if value is not None}
    truths, predictions = _one_or_several(arguments.true), _predictions(arguments)
    return TableQuery.checked(truths, predictions, given, ranks=arguments.rank)


def _further_metrics(arguments: argparse.Namespace) -> list[str] | None:
    """Those that a reference or a training series is given for."""
    if arguments.upper and (arguments.reference or arguments.train):
        raise ValueError("with --upper, name the metrics that --reference or --train is for")
    kinds = ["quantile"] * bool(arguments.quantile or arguments.level)
    kinds += ["members"] * bool(arguments.member)
    scaled = ["sql"] if kinds else ["mase", "rmsse"]
    further = ["q2"] * bool(arguments.reference) + scaled * bool(arguments.train)
    if arguments.rank or not further:
        return further[:1] or None
    return [*metrics_of(Options(None), bits_of(["y_true", *kinds])), *further]


def _predictions(arguments: argparse.Namespace) -> list[Any]:
    if keys := arguments.forecast:
        if arguments.level is None:
            return [Ensemble(x, member=arguments.member[0], forecast=keys) for x in arguments.pred]
        return [Quantiles(x, level=arguments.level, forecast=keys) for x in arguments.pred]
    wide: list[Any] = [Ensemble(arguments.member)] * bool(arguments.member)
    wide += [Quantiles(dict(arguments.quantile))] * bool(arguments.quantile)
    return [*arguments.loss, *arguments.pred, *wide]


def _one_or_several(names: list[str]) -> str | list[str] | None:
    return names if len(names) > 1 else next(iter(names), None)


def _check(arguments: argparse.Namespace) -> None:
    """An option that would be ignored is an error."""
    if arguments.log and not arguments.plot:
        raise ValueError("--log only sets the axes of --plot; scores are never of logarithms")
    if 1 < len(arguments.true) != len(arguments.pred):
        raise ValueError("give --true once, or once for each --pred; they pair in order")
    if 0 < len(arguments.upper) != len(arguments.pred):
        raise ValueError("give --upper once for each --pred, which is then the lower bound")
    if arguments.plot and any(
        getattr(arguments, x) for x in ("upper", "quantile", "member", "level", "loss")
    ):
        raise ValueError("--plot draws plain predictions, not intervals, distributions or losses")
    if len(dict(arguments.quantile)) < len(arguments.quantile):
        raise ValueError("--quantile names a level twice")
    n_keys = len(arguments.member) + (arguments.level is not None)
    is_long = arguments.forecast or arguments.level is not None
    if is_long and not (
        arguments.forecast and arguments.pred and n_keys == 1 and not arguments.quantile
    ):
        raise ValueError("a long table needs --pred, --forecast, and one --level or --member")
    if arguments.rank and arguments.baseline:
        raise ValueError("--rank compares all predictions, and takes no --baseline")
    if arguments.season is not None and arguments.train is None:
        raise ValueError("--season is that of the series in --train, which is not given")
    asking = (
        arguments.ci,
        arguments.cluster,
        arguments.block,
        arguments.baseline or None,
        arguments.rank or None,
    )
    if all(x is None for x in asking) and (arguments.seed, arguments.resamples) != (None, None):
        raise ValueError("--seed and --resamples are for intervals; ask for those with --ci 0.95")
