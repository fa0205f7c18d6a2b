"""The length of a run of docs/uncertainty.md, for plain predictions in one group."""

import math

import numpy as np


def memory_of(x):
    found, span = 0, 1
    while len(x) >= (3 if span == 1 else 16):
        r = x[1:] @ x[:-1] / (x @ x) if x.any() else 0
        if r * math.sqrt(len(x)) > (1 if span == 1 else 2.5):
            found = max(found, 2 * span * r / (1 - r * r))
        x, span = x[:-1:2] + x[1::2], 2 * span
    return found


def chosen(case, rival):
    """For columns that are all set against the one `rival`."""
    errors = np.array(case["y_pred"]) - case["y_true"]
    times = np.unique(case["times"], return_inverse=True)[1]
    series = [*errors, *abs(errors), *(abs(errors) - abs(errors[rival]))]
    memory = max(memory_of(np.bincount(times, x - x.mean())) for x in series)
    n = times.max() + 1
    return max(min(math.ceil(math.cbrt(memory**2 * n)), int(n // 10)), 1)
