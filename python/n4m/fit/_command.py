"""The n4m-fit command: from the files of one run or of several to a report."""

import argparse
import io
import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from n4m._shared.files.options import Reading
from n4m._shared.shell import Once, add_reading_options, reading_of, run_command

from ._functions import logger
from ._judging.ranking import compare_fits
from ._noise import SCALES
from ._petab.files import files_of, is_yaml
from ._petab.problem import petab_problem
from ._run.table import start_of
from ._table.columns import ROLES, USUAL
from ._table.repeats import CHOICES
from .metrics import FitMetrics

_OF_EACH_TABLE = ("k", "ofv", "run", "join")
_OF_ALL_TABLES = ("dv_scale", "where", "on", "repeats", *ROLES)
_DESCRIPTION = """Reports on a model fit, and ranks several.

  n4m-fit sdtab1 run1.ext                    a table of NONMEM, with its estimates
  n4m-fit predictions.txt -k 7 --ofv 341.2   a table of Monolix, nlmixr2 or Phoenix
  n4m-fit sdtab1 run1.ext sdtab2 run2.ext    several runs to compare
  n4m-fit sdtab1                             an external validation
  n4m-fit problem.yaml simulations.tsv       a PEtab problem, or several such pairs
  n4m-fit measurements.tsv simulations.tsv observables.tsv parameters.tsv"""


def parser() -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(
        prog="n4m-fit",
        description=_DESCRIPTION,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    result.add_argument("files", nargs="+", type=Path, metavar="FILE", help="as above")

    add = result.add_argument_group("the report").add_argument
    add("--html", action=Once, type=Path, metavar="OUT", help="also write it with plots, as a page")
    add("--by", action=Once, metavar="COL", help="a column to stratify by")
    add("--log", action=argparse.BooleanOptionalAction, help="log axes; default: under log noise")
    add("--against", action=Once, metavar="COL", help="draw residuals against this, as in TAD")
    add("--base", action=Once, metavar="NAME", help="the fit for likelihood-ratio tests")

    add = result.add_argument_group("once for each fit, in order").add_argument
    add("--name", action="append", help="default: that of its .ext file, or of its first file")
    add("--run", action="append", type=Path, metavar="EXT", help="NONMEM's .ext file")
    add("-k", action="append", type=int, metavar="N", help="the number of fitted parameters")
    add("--ofv", action="append", type=float, metavar="X", help="the objective function value")
    add("--join", action="append", type=Path, metavar="DATA", help="the data set; or one for all")

    add = result.add_argument_group("for all tables").add_argument
    add("--on", action="append", metavar="COL", help="the key of the join (repeatable)")
    add("--dv-scale", action=Once, choices=SCALES, help="if the table holds logarithms")
    add("--where", action="append", metavar="TEST", help="keep rows, as in 'TYPE==1' (repeatable)")
    add("--repeats", action=Once, choices=CHOICES, help="the copies of an observation to keep")

    add = result.add_argument_group("columns that lack their usual names").add_argument
    for role in ROLES:
        add(f"--{role}", action=Once, metavar="COL")
    ignore = "use no column for it, as in iwres (repeatable)"
    add("--ignore", action="append", choices=ROLES, default=[], metavar="ROLE", help=ignore)
    add_reading_options(result)
    return result


def main(argv: Sequence[str] | None = None) -> int:
    return run_command("n4m-fit", lambda: _run(parser().parse_intermixed_args(argv)))


def _run(arguments: argparse.Namespace) -> None:
    page, inputs = (
        arguments.html,
        [*arguments.files, *(arguments.run or ()), *(arguments.join or ())],
    )
    if page and page.exists() and any(x.exists() and page.samefile(x) for x in inputs):
        raise ValueError(f"--html {page} is also an input; choose another name")
    if not page and (arguments.log is not None or arguments.against):
        raise ValueError("--log and --against are about the plots, which need --html")
    logger.addHandler(logging.NullHandler())  # the report says all that is logged
    fits = _fits(arguments)
    options: dict[str, Any] = {"by": arguments.by}
    if len(fits) > 1:
        options |= {"compare": fits, "base": arguments.base}
    elif arguments.base:
        raise ValueError("--base names one of several fits, but there is only one")
    best = fits[compare_fits(fits)["fit"][0] if len(fits) > 1 else next(iter(fits))]
    text = best.report(**options)
    if page:
        best.to_html(page, log=arguments.log, x=arguments.against or "x", **options)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print(text)


def _fits(arguments: argparse.Namespace) -> dict[str, FitMetrics]:
    reading, names = reading_of(arguments), (*_OF_EACH_TABLE, *_OF_ALL_TABLES)
    options = {name: x for name in names if (x := getattr(arguments, name)) is not None}
    for role in options.keys() & arguments.ignore:
        raise ValueError(f"--{role} names a column that --ignore {role} would ignore")
    options |= dict.fromkeys(arguments.ignore)
    files = [x for x in arguments.files if x.suffix.lower() != ".ext"] or arguments.files
    if runs := [x for x in arguments.files if x not in files]:
        options["run"] = runs + options.get("run", [])

    are_runs = "run" in options or "ofv" in options or len(options.get("k", ())) > 1
    are_runs |= start_of(files[0]).lstrip().startswith("TABLE NO.")
    if any(map(is_yaml, files)) or (len(files) == 4 and not are_runs):
        return _of_petab(files, arguments.name, options, reading)

    if len(options.get("join", ())) == 1:
        options["join"] *= len(files)
    each = {name: options.pop(name) for name in _OF_EACH_TABLE if name in options}
    for name, values in each.items():
        if len(values) != len(files):
            given = ".ext file" if name == "run" else _flag(name)
            raise ValueError(f"give one {given} for each table: {len(files)}, not {len(values)}")
    fits = {}
    for i, sid in enumerate(_names(arguments.name, each.get("run", []), files)):
        own = {name: values[i] for name, values in each.items()}
        try:
            fits[sid] = FitMetrics._from_file(files[i], reading, sid=sid, **own, **options)
        except ValueError as error:
            raise ValueError(f"{files[i]}: " * (len(files) > 1) + str(error)) from None
    return fits


def _of_petab(
    files: list[Path], names: list[str] | None, options: dict[str, Any], reading: Reading
) -> dict[str, FitMetrics]:
    for name in options.keys() - {"sd"}:
        raise ValueError(f"{_flag(name)} does not apply to PEtab, whose tables settle it")
    if not any(map(is_yaml, files)):
        pairs = [(files_of(files[0], *files[2:]), files[1])]
        sids = _names(names, [], files[:1])
    elif [*map(is_yaml, files)] == [True, False] * (len(files) // 2):
        problems, simulations = files[::2], files[1::2]
        pairs = [(files_of(x, None, None), y) for x, y in zip(problems, simulations, strict=True)]
        sids = _names(names, problems, simulations)
    else:
        raise ValueError(
            "a PEtab problem holds no simulations, so give each YAML file with its simulation "
            "table after it"
        )
    fits = {}
    for sid, (tables, simulated) in zip(sids, pairs, strict=True):
        problem = petab_problem(tables, simulated, options.get("sd", USUAL), sid, reading)
        fits[sid] = FitMetrics(problem, problem.individual)
    return fits


def _names(given: list[str] | None, runs: list[Path], tables: list[Path]) -> list[str]:
    """The shortest that tell the fits apart."""
    usual = [x.stem for x in runs], [x.name for x in tables], [*map(str, tables)], [*map(str, runs)]
    for names in [given] if given else usual:
        if len(set(names)) == len(names) == len(tables):
            return names
    raise ValueError(f"give each of the {len(tables)} fits a --name of its own")


def _flag(name: str) -> str:
    return "-k" if name == "k" else f"--{name.replace('_', '-')}"
