"""Where the tables of a problem are: given one by one, or listed in its YAML file."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from n4m._shared.extras import import_extra

_KEYS = {
    "measurements": ("measurement_files",),
    "observables": ("observable_files",),
    "parameters": ("parameter_files", "parameter_file"),
    "conditions": ("condition_files",),
    "experiments": ("experiment_files",),
    "models": ("sbml_files", "model_files"),
}


class Files(NamedTuple):
    """Each table is a frame, a path or a list of paths."""

    measurements: Any
    observables: Any
    parameters: Any
    conditions: Any = None
    experiments: Any = None
    models: Any = None


def is_yaml(path: Any) -> bool:
    return isinstance(path, str | os.PathLike) and Path(path).suffix.lower() in (".yaml", ".yml")


def files_of(first: Any, observables: Any, parameters: Any, *more: Any) -> Files:
    if is_yaml(first):
        if any(x is not None for x in (observables, parameters, *more)):
            raise ValueError(f"{first} lists the tables, so give only the simulations beside it")
        return _listed_in(Path(first))
    if observables is None or parameters is None:
        raise ValueError(
            "give the problem's YAML file and the simulation table, or the measurement, "
            "simulation, observable and parameter tables"
        )
    return Files(first, observables, parameters, *more)


def _listed_in(path: Path) -> Files:
    yaml = import_extra("yaml", "petab")
    try:
        problem = yaml.safe_load(path.read_bytes())
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(problem, dict) or "format_version" not in problem:
        raise ValueError(f"{path} is no PEtab problem: it has no format_version")
    if (version := str(problem["format_version"])).partition(".")[0] not in ("1", "2"):
        raise ValueError(f"{path} has the format_version {version}; versions 1 and 2 can be read")
    extensions = problem.get("extensions")
    for name, about in extensions.items() if isinstance(extensions, dict) else ():
        if isinstance(about, dict) and about.get("required"):
            raise ValueError(
                f"{path} requires the extension {name!r}, which may change its meaning; give the "
                "four tables to judge it without"
            )
    parts = [x for x in (problem, *_entries(problem.get("problems"))) if isinstance(x, dict)]
    found = {}
    for table, keys in _KEYS.items():
        entries = [x for part in parts for key in keys for x in _entries(part.get(key))]
        names = [x.get("location") if isinstance(x, dict) else x for x in entries]
        for name in names:
            if table != "models" and (not isinstance(name, str) or "://" in name):
                raise ValueError(f"{path} lists {name!r} in {keys[0]}, which is no local file")
        found[table] = [path.parent / x for x in dict.fromkeys(map(str, names))] or None
        if not names and table not in Files._field_defaults:
            raise ValueError(f"{path} lists no {keys[0]}")
    return Files(**found)


def _entries(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else [] if value is None else [value]
