"""Checks that the batches of an accumulator have the same columns."""

from typing import Any

from n4m._shared.binding import SHAPE_MISMATCH, N4mError
from n4m._shared.input.arguments import Cells
from n4m._shared.input.labels import check_agreement, differing_coordinates, joined, same_labels


def common_cells(earlier: Cells | None, later: Cells | None, name: str) -> Cells | None:
    """What two batches are both scores of."""
    if earlier is None or later is None:
        return earlier or later
    if earlier.shape != later.shape and {earlier.shape, later.shape} != {(), (1,)}:
        raise N4mError(
            f"the earlier rows have scores of shape {earlier.shape}, but {name} has scores of "
            f"shape {later.shape}; they must have the same columns",
            SHAPE_MISMATCH,
        )
    for i in earlier.labels.axes.keys() & later.labels.axes.keys():
        ours, theirs = earlier.labels.axes[i], later.labels.axes[i]
        if earlier.labels.by_name and later.labels.by_name and ours.name != theirs.name:
            raise _other_columns(name, f"{ours.name!r} and {theirs.name!r} as axis {i} of scores")
        if ours.labels is None or theirs.labels is None or same_labels(ours.labels, theirs.labels):
            continue
        if not (ours.of_columns and earlier.shape == (1,)):  # a lone column may have any name
            along = "" if ours.name is None else f" along {ours.name!r}"
            raise _other_columns(name, f"different labels{along}")
    check_agreement({"the earlier rows": earlier.labels, name: later.labels})
    coords = _common_coordinates(earlier.coords, later.coords, name)
    return Cells(earlier.shape, joined(earlier.labels, later.labels), coords)


def _common_coordinates(earlier: Any, later: Any, name: str) -> Any:
    """A scalar that differs, such as the date of a batch, describes the whole no longer."""
    if earlier is None or later is None:
        return later if earlier is None else earlier
    differing = differing_coordinates(earlier, later)
    for each in differing:
        if earlier[each].ndim:
            raise _other_columns(name, f"different coordinates {each!r}")
    return earlier.to_dataset().drop_vars(differing).coords if differing else earlier


def _other_columns(name: str, difference: str) -> N4mError:
    return N4mError(
        f"the earlier rows and {name} have {difference}; every batch must have the same columns, "
        "in the same order"
    )
