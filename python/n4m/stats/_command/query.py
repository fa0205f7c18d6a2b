"""What the command line asks to be scored."""

import argparse
from typing import Any

from n4m._shared.binding import DEFAULT_METRICS
from n4m.stats._tables.query import TableQuery


def query_of(arguments: argparse.Namespace) -> TableQuery:
    _check(arguments)
    default = [*DEFAULT_METRICS, *["q2"] * bool(arguments.reference)]
    default += ["mase", "rmsse"] * bool(arguments.train)
    options: dict[str, Any] = {
        "by": arguments.by,
        "metrics": ",".join(
            arguments.metrics or (["coverage,width"] if arguments.upper else default)
        ),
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
    return TableQuery.checked(_one_or_several(arguments.true), arguments.pred, given)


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
    if arguments.upper and arguments.plot:
        raise ValueError("--plot draws predictions, not the intervals of --upper")
    if arguments.season is not None and arguments.train is None:
        raise ValueError("--season is that of the series in --train, which is not given")
    asking = (arguments.ci, arguments.cluster, arguments.block, arguments.baseline or None)
    if all(x is None for x in asking) and (arguments.seed, arguments.resamples) != (None, None):
        raise ValueError("--seed and --resamples are for intervals; ask for those with --ci 0.95")
