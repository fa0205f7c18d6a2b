"""The noise of each measurement: its size, its distribution and its scale."""

import functools
import reprlib

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from n4m._shared.binding import Doubles

from .._noise import SCALES, Noise
from .._points import rows_of_each
from .formula import CannotEvaluate, evaluate
from .symbols import Symbols
from .tables import PetabTable

_DISTRIBUTIONS = ("normal", "laplace", "log-normal", "log-laplace")


def noise_of(
    measurements: PetabTable,
    observables: PetabTable,
    symbols: Symbols,
    given_sd: Doubles,
    prefer_given: bool,
    measured: NDArray[np.bool_],
) -> Noise:
    place = pd.Index(list(observables.places())).get_indexer(pd.Index(measurements.key))
    measurements.refuse(
        place < 0, "an observable that the observable table lacks", measurements.key
    )
    formulas, definitions = (observables.texts(f"{x}Formula", "") for x in ("noise", "observable"))
    sd = given_sd.copy()
    open_rows = np.flatnonzero(measured & (np.isnan(sd) | (not prefer_given)))
    for places in rows_of_each(place[open_rows]):
        rows = open_rows[places]
        observable, formula = measurements.key[rows[0]], formulas[row := place[rows[0]]]
        try:
            if not formula:
                raise CannotEvaluate("is missing")
            value_of = functools.partial(symbols.value, row, rows)
            sd[rows] = evaluate(formula, value_of, (observable, definitions[row]))
        except CannotEvaluate as error:
            if np.isnan(sd[rows]).any():
                raise ValueError(
                    f"the noise formula {reprlib.repr(formula)} of {observable!r} {error}; "
                    "correct it, or give its values in an SD column of the measurement table"
                ) from None
    measurements.refuse(
        ~((sd > 0) & (sd < np.inf)) & np.isfinite(symbols.simulated),
        "a noise that is not a positive, finite number",
        sd.astype(object),
    )
    sd[sd == np.inf] = np.nan  # that of a failed simulation

    scale = observables.choices("observableTransformation", SCALES, "lin")
    distribution = observables.choices("noiseDistribution", _DISTRIBUTIONS, "normal")
    is_log, is_laplace = (
        np.isin(distribution, x) for x in (_DISTRIBUTIONS[2:], _DISTRIBUTIONS[1::2])
    )
    observables.refuse(is_log & (scale == "log10"), "both log10 and a natural-log distribution")
    scale[is_log] = "log"
    return Noise(sd, scale[place], is_laplace[place], is_scaled=False)
