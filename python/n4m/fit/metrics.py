"""Judges a model fit: point by point, curve by curve, and pooled by kind of data."""

import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import KW_ONLY, InitVar, dataclass, fields
from pathlib import Path
from typing import Any, Self

import pandas as pd

from n4m._shared.binding import MetricNames
from n4m._shared.files.options import Reading
from n4m._shared.shell import replacing

from ._frame import TableProblem
from ._functions import (
    aic,
    aic_from_mse,
    bic,
    bic_from_mse,
    fold_counts,
    mse,
    r_squared,
    rmse,
    rmse_from_mse,
    sse,
    within_fold,
)
from ._judging import likelihood as _likelihood
from ._judging import summaries
from ._judging.fitted import USUAL_METRICS, Fitted
from ._judging.scores import scores_df
from ._petab.files import files_of
from ._petab.problem import petab_problem
from ._points import Evaluation, Points, Source
from ._problem import OptimizationProblem, ParameterSet
from ._report.contents import Contents
from ._report.sections import as_text
from ._run.whole import read_run
from ._sbmlsim import SbmlsimProblem
from ._settings import FitSettings, MappingKind
from ._table.columns import USUAL

__all__ = [
    "FitMetrics",
    "aic",
    "aic_from_mse",
    "bic",
    "bic_from_mse",
    "fold_counts",
    "mse",
    "r_squared",
    "rmse",
    "rmse_from_mse",
    "sse",
    "within_fold",
]


@dataclass
class FitMetrics:
    """The metrics of `parameter_set` on an `OptimizationProblem`, ours or sbmlsim's.

    IPRED comes from `parameter_set`, and PRED from `population_parameter_set` if there is one.
    Each is simulated once, here. `evaluation`, the result of `problem.residuals(...,
    complete_data=True)` for `parameter_set`, saves that simulation.

    Residuals are data - prediction.

    >>> fit = FitMetrics.from_frame({"DV": [1, 2, 4], "IPRED": [1, 2, 7]}, k=1)
    >>> fit.summary()["MSE"]
    3.0
    """

    problem: Any
    parameter_set: Any
    population_parameter_set: Any = None
    _: KW_ONLY
    evaluation: InitVar[Evaluation | None] = None

    def __post_init__(self, evaluation: Evaluation | None) -> None:
        source = self._source()
        other = self.population_parameter_set
        for given in [self.parameter_set] if other is None else [self.parameter_set, other]:
            if not hasattr(given, "sid"):
                raise TypeError(
                    f"a parameter set must be a ParameterSet, not {type(given).__name__}"
                )
        if not isinstance(evaluation, Mapping | None):
            raise TypeError("evaluation must be the result of residuals(..., complete_data=True)")
        individual = source.evaluate(self.parameter_set) if evaluation is None else evaluation
        alone = other is None or other is self.parameter_set
        population = individual if alone else source.evaluate(other)
        self._k = source.n_parameters
        self._points = Points.of(source.measurements, individual, population)
        self._details = source.details

    def _source(self) -> Source:
        ours = isinstance(self.problem, OptimizationProblem | TableProblem)
        return self.problem if ours else SbmlsimProblem(self.problem)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "_details" not in state:  # as stored by the first release
            self._details = self._source().details

    @property
    def _fitted(self) -> Fitted:
        sets = self.parameter_set, self.population_parameter_set
        between = self.problem._between if isinstance(self.problem, OptimizationProblem) else None
        return Fitted(self._points, self._details, self._k, *sets, between)

    @classmethod
    def from_frame(
        cls,
        data: Any,
        *,
        k: int | None = None,
        ofv: float | None = None,
        dv_scale: str = "lin",
        settings: FitSettings | None = None,
        sid: str = "fit",
        parameters: Mapping[str, float] | None = None,
        dv: Hashable = USUAL,
        ipred: Hashable = USUAL,
        pred: Hashable = USUAL,
        iwres: Hashable = USUAL,
        sd: Hashable = USUAL,
        weight: Hashable = USUAL,
        x: Hashable = USUAL,
        mapping: Hashable = USUAL,
        experiment: Hashable = USUAL,
        observable: Hashable = USUAL,
        kind: Hashable = USUAL,
        censored: Hashable = USUAL,
        all_rows: bool = False,
        repeats: str | None = None,
    ) -> Self:
        """Returns the fit with `k` parameters in a pandas, Polars or PyArrow table of predictions.

        Columns are found by the names that NONMEM, Monolix, nlmixr2 and Phoenix give them. A
        keyword names another column, and None ignores one. Dose rows and censored points are left
        out, with a logged warning, unless `all_rows`. `ofv` is the objective function value,
        `dv_scale` is "log" or "log10" if the table holds logarithms, and `parameters` are values
        for the report. A table that repeats its observations needs `repeats`: "first", "last" or
        "all". Without `k` there is no AIC or BIC.

        >>> table = {"ID": [1, 2], "DV": [100, 10], "IPRED": [110, 11], "SD": [10, 1]}
        >>> FitMetrics.from_frame(table, k=1).datapoints_df()["IWRES"].tolist()
        [-1.0, -1.0]
        """
        names = {"dv": dv, "ipred": ipred, "pred": pred, "iwres": iwres, "sd": sd, "weight": weight}
        names |= {"x": x, "mapping": mapping, "experiment": experiment, "observable": observable}
        names |= {"kind": kind, "censored": censored}
        values = ParameterSet(sid, {} if parameters is None else dict(parameters))
        table = TableProblem(data, names, k, settings, values, dv_scale, ofv, all_rows, repeats)
        return cls(table, table.individual, table.population)

    @classmethod
    def from_file(
        cls,
        path: str | os.PathLike[str],
        *,
        k: int | None = None,
        run: str | os.PathLike[str] | None = None,
        join: str | os.PathLike[str] | None = None,
        on: str | Iterable[str] | None = None,
        where: str | Iterable[str] = (),
        **options: Any,
    ) -> Self:
        """Returns the fit in a file of predictions, such as a NONMEM, Monolix or nlmixr2 table.

        `run` is NONMEM's .ext file, which gives k, the OFV and the estimates. `join` is the data
        set or another table of the run, whose columns are added by the key `on`. `where` keeps the
        rows that pass tests such as "TYPE==0". The other options are those of `from_frame`, and
        those with which `n4m.stats.read_table` reads a file.

        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     _ = (path := pathlib.Path(folder, "sdtab")).write_text("DV IPRED\\n1 2\\n4 5")
        ...     FitMetrics.from_file(path, k=1).summary()["RMSE"]
        1.0
        """
        of_reading = options.keys() & {field.name for field in fields(Reading)}
        reading = Reading(**{name: options.pop(name) for name in of_reading})
        return cls._from_file(path, reading, where, run, join, on, k=k, **options)

    @classmethod
    def _from_file(
        cls,
        path: Any,
        reading: Reading,
        where: Any = (),
        run: Any = None,
        join: Any = None,
        on: Any = None,
        **options: Any,
    ) -> Self:
        files = read_run(path, reading, where, run, join, on)
        fit = cls.from_frame(files.frame, **files.options(**options))
        fit._details = fit.problem.details = files.added_to(fit._details, fit._k)
        return fit

    @classmethod
    def from_petab(
        cls,
        measurements: Any,
        simulations: Any,
        observables: Any = None,
        parameters: Any = None,
        *,
        conditions: Any = None,
        experiments: Any = None,
        sd: Hashable = USUAL,
        sid: str = "fit",
    ) -> Self:
        """Returns the fit of a PEtab problem of version 1 or 2. Needs the extra `petab`.

        It takes the problem's YAML file and the simulation table, or four tables as paths or
        frames. `conditions` and `experiments` are then needed only if a noise formula uses them.

        Noise is evaluated at the nominal values, and k counts the estimated parameters. A column
        SD stands in for a noise formula that cannot be evaluated; one named by `sd`, for any.

        >>> key = {"observableId": ["y"], "simulationConditionId": ["c"], "time": [0]}
        >>> FitMetrics.from_petab(
        ...     key | {"measurement": [3]},
        ...     key | {"simulation": [2]},
        ...     {"observableId": ["y"], "noiseFormula": ["cv * y"]},
        ...     {"parameterId": ["cv"], "nominalValue": [0.25], "estimate": [1]},
        ... ).likelihood()["chi2"]
        4.0
        """
        files = files_of(measurements, observables, parameters, conditions, experiments)
        table = petab_problem(files, simulations, sd, sid, Reading())
        return cls(table, table.individual)

    @property
    def n_parameters(self) -> int | None:
        """Returns k, the number of fitted parameters, or None if it was not given.

        >>> FitMetrics.from_frame({"DV": [1, 4], "IPRED": [2, 1]}, k=1).n_parameters
        1
        """
        return self._k

    def datapoints_df(self) -> pd.DataFrame:
        """Returns a table with a row for each measured point.

        >>> fit = FitMetrics.from_frame({"DV": [1, 4], "IPRED": [2, 1]}, k=1)
        >>> fit.datapoints_df().IRES.tolist()
        [-1.0, 3.0]
        """
        return summaries.datapoints_df(self._fitted)

    def mappings_df(self) -> pd.DataFrame:
        """Returns a table with a row for each curve, in the order of the problem.

        >>> table = {"ID": [1, 2], "DV": [1, 4], "IPRED": [2, 1]}
        >>> FitMetrics.from_frame(table, k=1).mappings_df().RMSE.tolist()
        [1.0, 3.0]
        """
        return summaries.mappings_df(self._fitted)

    def summary(self, kind: MappingKind | str | None = None) -> dict[str, Any]:
        """Returns a dict of the pooled metrics of one kind of data, or of all.

        Its `cost` is NaN unless all its points are training data.

        >>> FitMetrics.from_frame({"DV": [1, 4], "IPRED": [2, 1]}, k=1).summary("training")["MSE"]
        5.0
        """
        return summaries.summary(self._fitted, kind)

    def summary_df(self) -> pd.DataFrame:
        """Returns a table with the `summary` of each kind of data that has points.

        >>> FitMetrics.from_frame({"DV": [1, 4], "IPRED": [2, 1]}, k=1).summary_df().kind.tolist()
        ['training']
        """
        return summaries.summary_df(self._fitted)

    def cost(self) -> float:
        """Returns half the sum of IWRES² of the training data, or inf if a prediction there failed.

        >>> FitMetrics.from_frame({"DV": [1, 4], "IPRED": [2, 1]}, k=1).cost()
        5.0
        """
        return summaries.cost(self._fitted)

    def scores_df(
        self,
        by: Any = None,
        prediction: str = "IPRED",
        metrics: MetricNames = USUAL_METRICS,
        *,
        confidence_level: float | None = None,
        **resampling: Any,
    ) -> pd.DataFrame:
        """Returns a table of any metrics of `n4m.stats` for "IPRED" or "PRED", with their counts.

        It has a row for each kind and each value of `by`: one column or a list, such as
        "observable", "mapping", a covariate of the table or one of a curve's `inputs`.

        `confidence_level` adds the intervals of `n4m.stats.score_frame`, for which whole subjects
        are drawn. `n_resamples` and `seed` are passed on to it.

        >>> table = {"SEX": ["f", "m"], "DV": [1, 4], "IPRED": [2, 0]}
        >>> print(FitMetrics.from_frame(table, k=1).scores_df("SEX", metrics="mae,gmfe"))
               kind SEX  n  n_ratio  mae  gmfe
        0  training   f  1        1  1.0   2.0
        1  training   m  1        0  4.0   NaN
        """
        return scores_df(self._fitted, by, prediction, metrics, confidence_level, **resampling)

    def likelihood(self, kind: MappingKind | str | None = "training") -> dict[str, Any]:
        """Returns a dict of `n`, `k`, `chi2`, `llh`, and the `AIC`, `AICc` and `BIC` of that `llh`.

        It needs a noise model: the SD of each measurement, or that of PEtab.

        >>> fit = FitMetrics.from_frame({"DV": [1, 4], "IPRED": [2, 1], "SD": [1, 1]}, k=1)
        >>> round(fit.likelihood()["llh"], 4)
        -6.8379
        """
        return _likelihood.likelihood(self._fitted, kind)

    def likelihood_df(
        self, by: Any = "observable", kind: MappingKind | str | None = "training"
    ) -> pd.DataFrame:
        """Returns a table of `n`, `chi2` and `llh` for each value of a column, or of several.

        >>> table = {"DVID": [1, 2], "DV": [1, 4], "IPRED": [2, 1], "SD": [1, 1]}
        >>> FitMetrics.from_frame(table, k=1).likelihood_df().chi2.tolist()
        [1.0, 9.0]
        """
        return _likelihood.likelihood_df(self._fitted, by, kind)

    def report(self, *, by: Hashable = None, compare: Any = None, base: Hashable = None) -> str:
        """Returns the verdict, the scores, the estimates and the worst curves, as text.

        `by` is a column to stratify by. `compare` and `base` are the arguments of `compare_fits`,
        whose table then ranks this fit among those.

        >>> "1 of 2" in FitMetrics.from_frame({"DV": [1, 4], "IPRED": [2, 1]}, k=1).report()
        True
        """
        return as_text(Contents.of(self._fitted, by, compare, base))

    def to_html(
        self,
        path: str | os.PathLike[str],
        *,
        log: bool | None = None,
        x: Hashable = "x",
        by: Hashable = None,
        compare: Any = None,
        base: Hashable = None,
    ) -> None:
        """Writes the `report` with its plots as one file. Needs the extra n4m-stats[plot].

        `log` chooses log axes, which are the default under log noise. `x` is the column that
        residuals are drawn against.

        Returns nothing. If it fails, a file that was there stays as it is.

        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     FitMetrics.from_frame({"DV": [1], "IPRED": [2]}, k=1).to_html(f"{folder}/fit.html")
        """
        from ._report.page import as_html  # only now, as it imports matplotlib

        page = as_html(Contents.of(self._fitted, by, compare, base), log, x)
        with replacing(Path(path)) as temporary:
            temporary.write_text(page, encoding="utf-8")
