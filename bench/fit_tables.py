"""Times FitMetrics(...).mappings_df() against sbmlsim's, without simulating, and prints JSON."""

import importlib
import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from measure import seconds
from sbmlsim.fit import metrics, options

from n4m.fit import FitMetrics

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/sbmlsim"))
decay = importlib.import_module("decay_problem")
RNG, TIMES = np.random.default_rng(0), np.arange(12.0)


def measured(count: int) -> Any:
    return 100 * np.exp(-0.3 * TIMES) * RNG.lognormal(0, 0.2, (count, len(TIMES)))


def against_sbmlsim() -> list[tuple[float, float]]:
    curves = {
        f"c{i}": ("training", 1.0, "parent", {"time": TIMES, "y": y})
        for i, y in enumerate(measured(3000))
    }
    problem = decay.decay_problem(curves)
    problem.initialize(options.FitSettings())
    x = problem.to_scale(decay.INDIVIDUAL.x(problem.pids))
    evaluation = problem.residuals(x, complete_data=True)

    def table(kind: Any) -> Any:
        return kind(problem, decay.INDIVIDUAL, evaluation=evaluation).mappings_df()

    table(FitMetrics)
    return [(seconds(partial(table, FitMetrics), 5), seconds(partial(table, metrics.FitMetrics)))]


def growth() -> list[tuple[float, ...]]:
    def table(points: pd.DataFrame) -> pd.DataFrame:
        return FitMetrics.from_frame(points, k=1).mappings_df()

    def points(count: int) -> pd.DataFrame:
        names = np.repeat([f"c{i}" for i in range(count)], len(TIMES))
        return pd.DataFrame(
            {"mapping": names, "DV": measured(count).ravel(), "IPRED": measured(count).ravel()}
        )

    calls = [partial(table, points(count)) for count in (30_000, 3000)]
    return [tuple(map(seconds, calls)) for _ in range(9)]


if __name__ == "__main__":
    print(json.dumps({"sbmlsim": against_sbmlsim(), "growth": growth()}))
