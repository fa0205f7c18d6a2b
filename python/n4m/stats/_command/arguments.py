"""The command line."""

import argparse
import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from n4m._shared.binding import DEFAULT_RESAMPLING, METRICS, VERSION, kernel
from n4m._shared.shell import Once, add_reading_options

from . import PROGRAM
from .output import WRITERS


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        print(f"n4m-stats {VERSION}, on the {kernel()} kernel")
        parser.exit()


def _plot_path(text: str) -> Path:
    path = Path(text)
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise argparse.ArgumentTypeError(f"{text!r} must end in .png, .svg or .pdf")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"the folder {str(path.parent)!r} does not exist")
    return path


def _quantile(text: str) -> tuple[float, str]:
    level, _, column = text.partition("=")
    with contextlib.suppress(ValueError):
        if column:
            return float(level), column
    raise argparse.ArgumentTypeError(f"{text!r} must be a level and a column, as in 0.9=high")


def parsed(argv: Sequence[str] | None) -> argparse.Namespace:
    command_line = parser()
    arguments = command_line.parse_intermixed_args(argv)
    predicts = arguments.pred or arguments.quantile or arguments.member
    if arguments.loss and (arguments.true or predicts):
        command_line.error("--loss takes the place of --true and --pred")
    if bool(arguments.true) != bool(predicts):
        command_line.error("give both --true and --pred, or neither to list the columns")
    if arguments.require and not (arguments.true or arguments.loss):
        command_line.error("--require tests scores; name their columns with --true and --pred")
    return arguments


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        description="Exact regression scores of the predictions in a file. Without --true and "
        "--pred, it lists the file's columns.",
        epilog=f"metrics: {', '.join(METRICS)}",
    )
    parser.register("action", None, Once)
    several: dict[str, Any] = {"action": "append", "default": []}
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="text, JSON, Parquet or xlsx; - for stdin")
    add("--version", action=_ShowVersion, nargs=0, help="show the version and the kernel in use")

    add = parser.add_argument_group("columns and rows").add_argument
    add("--true", metavar="COL", help="the measured values; or one for each --pred", **several)
    add("--pred", metavar="COL", help="a prediction (repeatable)", **several)
    add("--loss", metavar="COL", help="in their place, each row's own loss (repeatable)", **several)
    add("--by", metavar="COL", help="score each group of this column (repeatable)", **several)
    add("--weights", metavar="COL", help="a weight for each row")
    add("--reference", metavar="COL", help="the predictor that q2 compares with")
    add("--where", metavar="TEST", help="keep rows, as in 'TYPE==1' (repeatable)", **several)
    add("--omit-missing", action="store_true", help="leave out rows with a missing value")
    add("--join", metavar="FILE", help="take further columns from this file")
    add("--on", metavar="COL", help="the key that pairs its rows (repeatable)", **several)

    add = parser.add_argument_group("scores and output").add_argument
    add("--metrics", metavar="A,B|all", help="default: rmse,mae,r2; q2 with --reference", **several)
    add("-k", type=int, metavar="N", help="the number of fitted parameters")
    add("--format", choices=WRITERS, type=str.lower, help="default: table")
    add("--plot", type=_plot_path, metavar="OUT", help="draw diagnostics to a png, svg or pdf file")
    add("--log", action="store_true", help="draw them on log axes")

    add = parser.add_argument_group(
        "intervals, quantiles and ensembles as predictions"
    ).add_argument
    add("--upper", metavar="COL", help="with --pred, a prediction interval's bounds", **several)
    add("--quantile", type=_quantile, metavar="Q=COL", help="a quantile (repeatable)", **several)
    add("--member", metavar="COL", help="a member (repeatable); or what numbers them", **several)
    add("--level", metavar="COL", help="in a long table, the level of each row's --pred")
    add(
        "--forecast",
        metavar="COL",
        help="in a long table, a forecast's key (repeatable)",
        **several,
    )

    add = parser.add_argument_group("series and time").add_argument
    add("--mean-over", metavar="COL", help="score each series alone, and take the mean", **several)
    add("--time", metavar="COL", help="the times, as numbers or as 2024-01-31")
    add("--cutoff", metavar="COL", help="the last time that each forecast could see")
    add("--train", metavar="FILE", help="the training series of mase and rmsse")
    add("--season", type=int, metavar="N", help="the lag of their naive forecast; default: 1")

    add = parser.add_argument_group("confidence intervals and verdicts").add_argument
    add("--ci", type=float, metavar="LEVEL", help="add bootstrap intervals, as in --ci 0.95")
    add("--cluster", metavar="COL", help="draw the rows of each subject or sample together")
    add("--block", type=int, metavar="N", help="draw runs of N times, or else rows")
    add("--baseline", metavar="COL", help="compare with this prediction", **several)
    add("--rank", action="store_true", help="rank by one metric, and say which could be the best")
    add("--require", metavar="TEST", help="exit with 3 unless each row passes 'rmse<3'", **several)
    add("--resamples", type=int, metavar="N", help=f"default: {DEFAULT_RESAMPLING.n_resamples}")
    add("--seed", type=int, metavar="N", help=f"default: {DEFAULT_RESAMPLING.seed}")

    add_reading_options(parser)
    return parser
