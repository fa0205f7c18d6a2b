"""The constructed cases, in families by what they aim at."""

from . import of_arithmetic, of_calls, of_forecasts, of_metrics
from .common import FAMILIES, family
from .known import REPORTED, REPORTED_DIGITS

__all__ = [
    "FAMILIES",
    "REPORTED",
    "REPORTED_DIGITS",
    "family",
    "of_arithmetic",
    "of_calls",
    "of_forecasts",
    "of_metrics",
]
