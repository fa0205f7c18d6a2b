"""What the names in a noise formula stand for, at each measurement."""

import functools
import re
from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from n4m._shared.binding import Doubles
from n4m._shared.files.options import Reading

from .._points import rows_of_each
from .files import Files
from .formula import CannotEvaluate, evaluate, names_in
from .pairing import times
from .tables import PetabTable, Texts, overrides_of

_KINDS = ("noise", "observable")
_PLACEHOLDER = re.compile(r"(noise|observable)Parameter([1-9]\d{0,8})_(.*)")  # of version 1


class Symbols:
    """The condition and experiment tables and the model are read only if a name needs them."""

    def __init__(
        self,
        files: Files,
        reading: Reading,
        measurements: PetabTable,
        observables: PetabTable,
        nominal: Mapping[str, float],
        simulated: Doubles,
    ) -> None:
        self.simulated = simulated
        self.notes: dict[str, None] = {}
        self._files, self._reading, self._nominal = files, reading, nominal
        self._measurements, self._observables = measurements, observables
        self._time = times(measurements)
        self._cells = {x: measurements.texts(f"{x}Parameters", "") for x in _KINDS}
        self._declared = {x: observables.texts(f"{x}Placeholders", "") for x in _KINDS}

    def value(self, observable: int, rows: Any, name: str) -> Any:
        """For these rows of the measurement table, which share a row of the observable table."""
        own = self._observables.key[observable]
        for kind in _KINDS:
            if name in (declared := overrides_of(self._declared[kind][observable])):
                return self._overridden(name, kind, rows, declared.index(name))
        if (match := _PLACEHOLDER.fullmatch(name)) and match[3] == own:
            return self._overridden(name, match[1], rows, int(match[2]) - 1)
        if name == own:
            return self.simulated[rows]
        if name == "time" and name not in self._nominal:
            return self._time[rows]
        if name not in self._nominal and name in self._changes:
            return self._of_conditions(name, rows)
        return self._parameter(name)

    def _parameter(self, name: str) -> np.float64:
        if name not in self._nominal:
            raise CannotEvaluate(
                f"needs {name!r}, which is in neither the parameter table nor a condition table "
                "that was given, as a species of the model is not"
            )
        if np.isnan(self._nominal[name]):
            raise CannotEvaluate(f"needs {name!r}, which has no nominalValue")
        return np.float64(self._nominal[name])

    def _overridden(self, name: str, kind: str, rows: Any, place: int) -> Doubles:
        codes, distinct = pd.factorize(self._cells[kind][rows])
        values = []
        for cell in distinct:
            if len(overrides := overrides_of(cell)) <= place:
                raise CannotEvaluate(
                    f"needs {name}, but a measurement has only {cell!r} to fill it in"
                )
            value = overrides[place]
            values.append(self._parameter(value) if isinstance(value, str) else value)
        return np.asarray(np.array(values)[codes], np.float64)

    @functools.cached_property
    def _changes(self) -> dict[str, dict[str, str]]:
        """By target, the formula that each condition sets it to."""
        if self._files.conditions is None:
            return {}
        table = PetabTable(self._files.conditions, "condition", "conditionId", self._reading)
        if not table.has("targetId"):  # version 1 has a column for each target
            return {x: dict(zip(table.key, table.texts(x, ""), strict=True)) for x in table.names}
        changes: dict[str, dict[str, str]] = {}
        columns = table.key, table.texts("targetId"), table.texts("targetValue")
        for condition, target, formula in zip(*columns, strict=True):
            changes.setdefault(target, {})[condition] = formula
        return changes

    @functools.cached_property
    def _experiments(self) -> tuple[Texts, dict[str, list[tuple[float, str]]]]:
        """That of each measurement, and for each the conditions with their times, in order."""
        if self._measurements.has("simulationConditionId"):
            names = self._measurements.texts("simulationConditionId")
            return names, {name: [(-np.inf, name)] for name in set(names)}
        periods: dict[str, list[tuple[float, str]]] = {}
        if self._files.experiments is not None:
            table = PetabTable(self._files.experiments, "experiment", "experimentId", self._reading)
            columns = times(table), table.key, table.texts("conditionId", "")
            for time, name, condition in sorted(zip(*columns, strict=True)):
                periods.setdefault(name, []).append((time, condition))
        return self._measurements.texts("experimentId", ""), periods

    def _of_conditions(self, name: str, rows: Any) -> Doubles:
        self._check_constant(name)
        experiment, periods = self._experiments
        values = np.full(len(rows), np.nan)
        for places in rows_of_each(pd.factorize(experiment[rows])[0]):
            current = np.float64(np.nan)
            for start, condition in periods.get(experiment[rows[places[0]]], ()):
                if formula := self._changes[name].get(condition):
                    known = {name: current, "time": np.float64(start)}
                    current = evaluate(formula, functools.partial(self._among, known))
                    values[places[self._time[rows[places]] >= start]] = current
        for row in rows[np.isnan(values)][:1]:
            raise CannotEvaluate(
                f"needs {name!r}, which no condition sets for row {row + 1} of the measurements"
            )
        return values

    def _among(self, known: Mapping[str, Any], name: str) -> Any:
        return known[name] if name in known else self._parameter(name)

    def _check_constant(self, name: str) -> None:
        """A condition gives a species only its initial value."""
        if self._varying is not None:
            if name in self._varying:
                raise CannotEvaluate(f"needs {name!r}, which changes over time in the model")
        elif any(name in names_in(x) for x in self._observables.texts("observableFormula", "")):
            raise CannotEvaluate(
                f"needs {name!r}, which may be a species; only the problem's SBML file can tell"
            )
        else:
            self.notes[f"without the model, the noise takes {name!r} for a constant"] = None

    @functools.cached_property
    def _varying(self) -> set[str | None] | None:
        """The species, and the targets of rules and events. None without an SBML model."""
        try:
            roots = [ElementTree.parse(path).getroot() for path in self._files.models or ()]
        except (OSError, ElementTree.ParseError):
            return None
        species = {x.get("id") for root in roots for x in root.iterfind(".//{*}species")}
        return species | {x.get("variable") for r in roots for x in r.iter()} if roots else None
