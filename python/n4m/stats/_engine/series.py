"""Tells C what the groups of a reducer are as series: their means, histories and cutoffs."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from n4m._shared.binding import N4mError, Rows, Training
from n4m._shared.binding.series import Series
from n4m._shared.input.times import times_of
from n4m.stats._engine.chunk import Chunk

if TYPE_CHECKING:
    from n4m._shared.input.labelling import Labelling


class KeyRoles(NamedTuple):
    """What the parts of a key stand for."""

    n_by: int | None = None  # if means are taken: the first so many parts name the mean
    unit: int | None = None  # the part whose series are drawn together
    cutoff: int | None = None
    has_levels: bool = False  # whether the members of a long table are quantiles


def with_series(
    rows: Rows, roles: KeyRoles, groups: "Labelling | None", training: Chunk | None
) -> tuple[Rows, "Labelling | None"]:
    """The rows with their training and their `series`, and the groups that their result has."""
    parts: dict[str, Any] = {}
    if training:
        codes = training.groups.groups.codes if training.groups else None
        series: Any = training.rows.y_true
        rows = rows._replace(training=Training(series, codes))
        parts |= _histories(roles, groups, training)
    if groups and roles.n_by is not None:
        each = groups
        groups = each.of_keys(range(roles.n_by)).densified() if roles.n_by else None
        means = groups.groups.codes if groups else np.zeros(len(each.used), np.int32)
        parts |= {
            "means": each.by_code(means, -1),
            "n_means": groups.groups.size if groups else 1,
        }
        if roles.unit is not None:
            parts["units"] = each.by_code(each.of_keys([roles.unit]).places(), 0)
    return rows._replace(series=Series(**parts) if parts else None), groups


def _histories(roles: KeyRoles, groups: "Labelling | None", training: Chunk) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    if times := training.times:
        parts = {"train_times": times.values, "times_are_dates": times.are_dates}
        parts["keeps_order"] = times.only_check
    if groups is None:
        return parts
    codes = np.zeros(len(groups.used), np.int32)
    if training.groups:
        codes = training.groups.codes_for(groups.of_keys(training.key_parts))
        parts["n_histories"] = training.groups.groups.size
    if codes.max() < 0 or not training.rows.n_rows:
        raise N4mError("train has none of the groups of data; are their keys of the same type?")
    if roles.cutoff is not None:
        cutoffs = times_of(groups.keys[roles.cutoff], "cutoff")
        if times and times.kind != cutoffs.kind:
            raise N4mError(
                f"cutoff has {cutoffs.kind}, but time has {times.kind}; convert one of them",
                argument="cutoff",
            )
        parts["cutoffs"] = groups.by_code(cutoffs.values, np.nan)
    return parts | {"histories": groups.by_code(codes, -1)}
