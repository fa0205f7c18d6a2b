"""The metrics of a model fit, named as in population pharmacokinetics."""

from ._judging.ranking import compare_fits, likelihood_ratio_test
from ._problem import FitMapping, OptimizationProblem, ParameterSet
from ._settings import (
    FitSettings,
    LossFunctionType,
    MappingKind,
    ResidualType,
    WeightingCurvesType,
    WeightingPointsType,
)
from .metrics import (
    FitMetrics,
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

__all__ = [
    "FitMapping",
    "FitMetrics",
    "FitSettings",
    "LossFunctionType",
    "MappingKind",
    "OptimizationProblem",
    "ParameterSet",
    "ResidualType",
    "WeightingCurvesType",
    "WeightingPointsType",
    "aic",
    "aic_from_mse",
    "bic",
    "bic_from_mse",
    "compare_fits",
    "fold_counts",
    "likelihood_ratio_test",
    "mse",
    "r_squared",
    "rmse",
    "rmse_from_mse",
    "sse",
    "within_fold",
]
