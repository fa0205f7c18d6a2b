"""Finds the simulation of each measurement, whatever the order of the two tables."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from n4m._shared.binding import Doubles

from .._points import numbered
from .tables import PetabTable, Texts, overrides_of

NO_EXPERIMENT = "(none)"  # which no identifier can be
_ROUNDING = 2e-9  # simulators print times to nine decimals, or to ten digits


class Pairs(NamedTuple):
    simulation: NDArray[np.intp]  # its row, for each measurement
    condition: Texts  # with its model, if there are several
    overrides: Texts  # the observableParameters, where they were needed to pair
    n_unused: int


def _conditions(table: PetabTable) -> Texts:
    """The experiment of version 2, or the simulation condition with any pre-equilibration."""
    if table.has("experimentId") and not table.has("simulationConditionId"):
        return table.texts("experimentId", NO_EXPERIMENT)
    before = table.texts("preequilibrationConditionId", "")
    after = table.texts("simulationConditionId")
    return np.where(before == "", after, after + " after " + before)


def times(table: PetabTable) -> Doubles:
    table.refuse(np.isnan(values := table.floats("time")), "no time")
    return values


def pair(
    measurements: PetabTable,
    needed: NDArray[np.bool_],
    simulations: PetabTable,
    parameters: Mapping[str, float],
) -> Pairs:
    """Only the measurements that are `needed` must have a simulation; the others get -1."""
    tables, n = (measurements, simulations), len(measurements)
    observable = np.concatenate([table.key for table in tables])
    condition = np.concatenate([*map(_conditions, tables)])
    time = np.concatenate([*map(times, tables)])
    values = simulations.floats("simulation")
    cells = np.concatenate([table.texts("observableParameters", "") for table in tables])
    models = [table.texts("modelId", "") for table in tables]
    if len(set(models[0])) > 1:
        condition = condition + " of model " + np.concatenate(models)

    keys = numbered(observable, condition, _moments(time))
    differs = (_differ(keys, n, values)[keys[:n]] | _lack_their_own(keys, n, cells)) & needed
    by_overrides = pd.Index(observable).isin(observable[:n][differs])
    keys = numbered(keys, np.where(by_overrides, _compared(cells, by_overrides, n, parameters), -1))
    cells = np.where(by_overrides, cells, "")

    row_of_key = np.full(len(keys), -1)
    row_of_key[keys[n:]] = np.arange(len(values))
    rows = np.where(needed, row_of_key[keys[:n]], -1)
    faults = {
        "no simulation": rows < 0,
        "simulations that differ": _differ(keys, n, values)[keys[:n]],
    }
    for fault, faulty in faults.items():
        for row in np.flatnonzero(faulty & needed)[:1]:
            more = f" with observableParameters {cells[row]!r}" if by_overrides[row] else ""
            raise ValueError(
                f"row {row + 1} of the measurement table has {fault}: observable "
                f"{observable[row]!r} in condition {condition[row]!r} at time {time[row]:.15g}"
                + more
            )
    is_used = np.bincount(keys[:n][needed], minlength=len(keys)) > 0
    return Pairs(rows, condition[:n], cells[:n], int((~is_used[keys[n:]]).sum()))


def _moments(time: Doubles) -> NDArray[np.intp]:
    """Numbers the times, with one number for those that differ only by rounding."""
    distinct, places = np.unique(time, return_inverse=True)
    sizes = np.where(np.isinf(distinct), 0, np.abs(distinct))
    unit = min(1, 1000 * sizes.max(initial=0))  # so that nanoseconds in seconds stay apart
    is_new = np.diff(distinct) > _ROUNDING * np.maximum(sizes[1:], unit)
    return np.cumsum([0, *is_new])[places]


def _differ(keys: NDArray[np.intp], n: int, values: Doubles) -> NDArray[np.bool_]:
    """For each key, whether its simulations, which follow the n measurements, differ."""
    of_key = np.zeros(len(keys))
    of_key[keys[n:]] = values
    other = of_key[keys[n:]]
    unlike = (values != other) & ~(np.isnan(values) & np.isnan(other))
    return np.bincount(keys[n:][unlike], minlength=len(keys)) > 0


def _lack_their_own(keys: NDArray[np.intp], n: int, cells: Texts) -> NDArray[np.bool_]:
    """Marks measurements whose overrides are not simulated, while others of their key are."""
    with_overrides = numbered(keys, cells)
    is_simulated = np.isin(with_overrides[:n], with_overrides[n:]) & (cells[:n] != "")
    return np.asarray(~is_simulated & np.isin(keys[:n], keys[:n][is_simulated]))


def _compared(
    cells: Texts, chosen: NDArray[np.bool_], n: int, parameters: Mapping[str, float]
) -> NDArray[np.intp]:
    """Numbers the overrides: as spelled, or by value if the simulations spell them differently."""
    codes, distinct = pd.factorize(cells)
    overrides: list[Any] = [overrides_of(cell) for cell in distinct]
    measured, simulated = (
        {overrides[code] for code in np.unique(codes[part][chosen[part]])}
        for part in (slice(n), slice(n, None))
    )
    if not measured <= simulated:
        values = ([parameters.get(x, x) for x in parts] for parts in overrides)
        overrides = [
            tuple(x if isinstance(x, str) else f"{x:.7g}" for x in parts) for parts in values
        ]
    return pd.factorize(np.fromiter(overrides, object))[0][codes]
