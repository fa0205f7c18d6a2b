"""A Dataset of xarray is scored variable by variable."""

from collections.abc import Callable, Hashable
from typing import Any

from n4m._shared.binding import N4mError
from n4m._shared.input.arguments import Arguments
from n4m._shared.input.axes import SECONDARY
from n4m._shared.input.containers import is_instance
from n4m.stats._results.scores import DatasetScores, Scores


def _is_dataset(x: Any) -> bool:
    return is_instance(x, "xarray", "Dataset")


def are_among(arguments: Arguments) -> bool:
    return any(map(_is_dataset, arguments.values()))


def scores(arguments: Arguments, score: Callable[[Arguments], Scores]) -> Scores:
    """Weights, a reference or a training series that is no Dataset serves every variable."""
    for name, x in arguments.items():
        if name not in SECONDARY and not _is_dataset(x):
            raise N4mError(f"{name} is no Dataset, but another argument is; select one variable")
    variables = list(arguments["y_true"].data_vars)
    if not variables:
        raise N4mError("y_true has no variables", kind="no_rows")
    for name, x in arguments.items():
        ours = set(x.data_vars) if _is_dataset(x) else set(variables)
        if odd := set(variables) - ours if name in SECONDARY else set(variables) ^ ours:
            raise N4mError(
                f"only one of y_true and {name} has the variable {min(odd, key=str)!r}; select the "
                "same ones, as in dataset[['a', 'b']]"
            )
    return DatasetScores({name: _of_variable(name, arguments, score) for name in variables})


def _of_variable(
    name: Hashable, arguments: Arguments, score: Callable[[Arguments], Scores]
) -> Scores:
    try:
        return score({role: x[name] if _is_dataset(x) else x for role, x in arguments.items()})
    except N4mError as error:
        error.args = (f"in the variable {name!r}: {error}",)
        raise
