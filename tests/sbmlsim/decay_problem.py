"""A real sbmlsim problem: a substance that decays into another, simulated by roadrunner."""

from pathlib import Path

import pandas as pd
from sbmlsim.data import DataSet
from sbmlsim.experiment import SimulationExperiment
from sbmlsim.fit import objects
from sbmlsim.fit.optimization import OptimizationProblem
from sbmlsim.fit.parameters import ParameterSet
from sbmlsim.model import AbstractModel
from sbmlsim.simulation import Simulation
from sbmlsim.task import Task

MODEL = Path(__file__).with_name("decay.xml")
UNITS = {"rate": "1/second"}
INDIVIDUAL = ParameterSet("individual", {"rate": 0.31}, UNITS)
POPULATION = ParameterSet("population", {"rate": 0.2}, UNITS)


def decay_problem(curves):
    """Not initialised. `curves` is {name: (kind, weight, "parent" or "product", columns)}, with
    the columns time, y and perhaps y_sd."""

    class Decay(SimulationExperiment):
        def models(self):
            return {"decay": AbstractModel(source=MODEL)}

        def simulations(self):
            return {"run": Simulation(end=12)}

        def tasks(self):
            return {"task": Task(model="decay", simulation="run")}

        def datasets(self):
            return {f"data_{name}": self.dataset(columns) for name, (*_, columns) in curves.items()}

        def dataset(self, columns):
            units = dict.fromkeys(columns, "gram") | {"time": "second"}
            return DataSet.from_df(pd.DataFrame(columns, dtype=float), ureg=self.ureg, udict=units)

        def fit_mappings(self):
            return {name: self.mapping(name, *curve[2:]) for name, curve in curves.items()}

        def mapping(self, name, substance, columns):
            sd = "y_sd" if "y_sd" in columns else None
            measured = objects.FitData(self, dataset=f"data_{name}", xid="time", yid="y", yid_sd=sd)
            simulated = objects.FitData(self, task="task", xid="time", yid=substance)
            return objects.FitMapping(self, reference=measured, observable=simulated)

    collections = []
    for kind in dict.fromkeys(curve[0] for curve in curves.values()):
        weights = {name: curve[1] for name, curve in curves.items() if curve[0] == kind}
        chosen = {"mappings": list(weights), "weights": list(weights.values())}
        collections.append(
            objects.FitMappingCollection(Decay, kind=objects.MappingKind(kind), sid=kind, **chosen)
        )
    rate = objects.FitParameter("rate", 0.3, 0.01, 10.0, UNITS["rate"])
    return OptimizationProblem("decay", collections, [rate], base_path=MODEL.parent)
