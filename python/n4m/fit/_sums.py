"""The exact sums of the C core, for values that need not be finite."""

from typing import Any

import numpy as np

from n4m._shared.binding import (
    Doubles,
    Fields,
    Groups,
    Options,
    address_of,
    call,
    config_of,
    ffi,
    fields_from,
    fields_of,
    lib,
)
from n4m._shared.input.convert import to_floats


def flattened(values: Any, name: str) -> Doubles:
    return np.ascontiguousarray(to_floats(values, name), np.float64).ravel()


def compare(
    observed: Doubles | None,
    predicted: Doubles,
    metrics: str,
    groups: Groups | None = None,
    k: int | None = None,
) -> Fields:
    """Scores each group. A point that is not finite spoils the sums of its own group alone."""
    options = Options.checked(metrics, k)
    y, f = (
        ffi.NULL if x is None else ffi.from_buffer("double[]", np.ascontiguousarray(x, np.float64))
        for x in (observed, predicted)
    )
    codes, size = groups or (None, 0)
    call(lib.n4m_context_set_num_threads, 0)
    arguments = config_of(options), y, f, len(predicted), address_of(codes), size
    return fields_from(lib.n4m_fit_score, *arguments, about=fields_of(options))


def of_residuals(
    residuals: Doubles, metric: str, groups: Groups | None = None, k: int | None = None
) -> Doubles:
    return compare(None, residuals, metric, groups, k)[metric]


def means(finite_values: Doubles, groups: Groups) -> Doubles:
    return of_residuals(finite_values, "bias", groups)
