"""Joins measurements, simulations and noise into one table of points."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from n4m._shared.binding import Doubles
from n4m._shared.files.options import Reading

from .._frame import TableProblem
from .._noise import Noise
from .._problem import ParameterSet
from .._table.columns import USUAL
from .files import Files
from .noise import noise_of
from .pairing import pair, times
from .symbols import Symbols
from .tables import PetabTable

_NAMES = {"dv": "measurement", "ipred": "simulation", "x": "time"}


def petab_problem(
    files: Files, simulated: Any, sd: Hashable, sid: str, reading: Reading
) -> TableProblem:
    sources = files.measurements, simulated, files.observables, files.parameters
    titles = ("measurement", "simulation", "observable", "parameter")
    keys = ("observableId",) * 3 + ("parameterId",)
    tables = [PetabTable(*each, reading) for each in zip(sources, titles, keys, strict=True)]
    measurements, simulations, observables, parameters = tables
    values = parameters.floats("nominalValue", required=False).tolist()
    nominal = dict(zip(parameters.places(), values, strict=True))
    estimate = parameters.choices("estimate", ("0", "1", "false", "true"), None)
    fitted = tuple(parameters.key[np.isin(estimate, ("1", "true"))])

    dv = measurements.floats("measurement")
    measured = ~np.isnan(dv)
    if not measured.any():
        raise ValueError("the measurement table has no measurements")
    pairs = pair(measurements, measured, simulations, nominal)
    ipred = np.where(measured, simulations.floats("simulation")[pairs.simulation], np.nan)
    given_sd = _given_sd(sd, measurements, simulations, pairs.simulation)
    symbols = Symbols(files, reading, measurements, observables, nominal, ipred)
    noise = noise_of(measurements, observables, symbols, given_sd, sd is not USUAL, measured)
    measurements.refuse((noise.scale != "lin") & (dv <= 0), "a measurement that has no logarithm")

    observable, condition = measurements.key, pairs.condition
    points = {
        "experiment": condition,
        "mapping": observable + np.where(pairs.overrides == "", "", " (" + pairs.overrides + ")"),
        "x": times(measurements),
        "dv": dv,
        "ipred": ipred,
        "iwres": noise.residuals(dv, ipred),
    }
    table = {role: column[measured] for role, column in points.items()}
    problem = TableProblem(
        table, {x: x for x in table}, len(fitted), None, ParameterSet(sid, nominal)
    )
    notes = [*(note for each in tables for note in each.notes), *symbols.notes]
    if n := pairs.n_unused:
        notes.append(f"{n} of {len(simulations)} simulations are unused: they have no measurement")
    priors = (parameters.texts(x, "") for x in ("objectivePriorType", "priorDistribution"))
    if any(np.isin(parameters.key[x != ""], fitted).any() for x in priors):
        notes.append("the problem has priors, which the likelihood and the criteria leave out")
    problem.details = replace(
        problem.details,
        columns=measurements.columns(measured)
        | {"observable": observable[measured], "condition": condition[measured]},
        names=_NAMES,
        lacks=frozenset(),
        noise=Noise(noise.sd[measured], noise.scale[measured], noise.laplace[measured], False),
        iwres="(measurement - simulation) / noise, on the scale of each observable",
        is_standardized=True,
        fitted=fitted,
        left_out={"without a measurement": int((~measured).sum())},
        notes=tuple(notes),
    )
    return problem


def _given_sd(
    sd: Hashable, measurements: PetabTable, simulations: PetabTable, rows: NDArray[np.intp]
) -> Doubles:
    name = "SD" if sd is USUAL else sd
    if sd is not None and not measurements.has(name) and simulations.has(name):
        return simulations.floats(name)[rows]
    if sd is None:
        return np.full(len(measurements), np.nan)
    return measurements.floats(name, required=sd is not USUAL)
