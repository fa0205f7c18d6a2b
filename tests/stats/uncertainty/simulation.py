"""How often intervals cover the truth, and how often tests cry wolf, where both are known.

Two models have errors of variance 1 that correlate by 0.5, so neither is better. The truth has
variance 9. Run as a program, this checks the table in docs/uncertainty.md.
"""

import math
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import signal

from n4m.stats import bootstrap, compare, diebold_mariano

TRIALS, RESAMPLES = 2000, 999
COLUMNS = ["RMSE", "MAE", "R²", "difference", "swap test", "Diebold–Mariano"]  # noqa: RUF001


class Setting(NamedTuple):
    errors: str
    rows: int
    units: int  # clusters or blocks; as many as rows if each is drawn by itself
    clusters: int = 0  # that the data really has

    def drawn_as(self):
        if self.units == self.rows:
            return "rows" if self.errors in ("normal", "heavy-tailed") else "rows (wrong)"
        if self.clusters:
            return f"{self.units} clusters"
        return f"{self.units} blocks"


SETTINGS = [
    *(Setting("normal", rows, rows) for rows in (8, 20, 300, 2000)),
    *(Setting("heavy-tailed", rows, rows) for rows in (20, 300, 2000)),
    Setting("clustered", 120, 12, 12),
    Setting("clustered", 500, 50, 50),
    Setting("clustered", 2000, 200, 200),
    Setting("clustered", 500, 500, 50),
    Setting("autocorrelated", 60, 12),
    Setting("autocorrelated", 300, 20),
    Setting("autocorrelated", 2000, 50),
    Setting("autocorrelated", 300, 300),
]


def noise(rng, setting):
    """Four independent series of standard normal values, each as dependent as the setting says."""
    x = rng.standard_normal((4, setting.rows))
    if setting.clusters:
        shared = rng.standard_normal((4, setting.clusters))
        return (x + shared.repeat(setting.rows // setting.clusters, axis=1)) / math.sqrt(2)
    if setting.errors == "autocorrelated":
        x[:, 1:] *= math.sqrt(1 - 0.7**2)
        return signal.lfilter([1], [1, -0.7], x)
    return x


def trial(setting, seed):
    rng = np.random.default_rng([seed, setting.rows, setting.units])
    y, common, *own = noise(rng, setting)
    errors, mae = (common + np.array(own)) / math.sqrt(2), math.sqrt(2 / math.pi)
    if setting.errors == "heavy-tailed":  # Student's t with 5 degrees of freedom
        errors, mae = errors * np.sqrt(3 / rng.chisquare(5, setting.rows)), 4 / math.pi / 3**0.5
    y *= 3
    a, b = y + errors
    size = setting.rows // setting.units
    # Equal clusters that lie one after another are blocks, which spares numbering them.
    options = {"block": size, "n_resamples": RESAMPLES, "seed": seed, "threads": 1}
    intervals, comparison = bootstrap(y, a, **options), compare(y, a, b, **options)
    truths = {"rmse": 1, "mae": mae, "r2": 8 / 9}
    return [
        *(intervals[name].low <= truth <= intervals[name].high for name, truth in truths.items()),
        comparison.low <= 0 <= comparison.high,
        comparison.p_value <= 0.05,
        math.nan if setting.clusters else diebold_mariano(y, a, b, horizon=size).p_value <= 0.05,
    ]


def percentages(setting, trials=TRIALS):
    shares = np.mean([trial(setting, seed) for seed in range(trials)], axis=0)
    return dict(zip(COLUMNS, 100 * shares, strict=True))


def line_of(setting):
    figures = ("" if math.isnan(x) else f"{x:.1f}" for x in percentages(setting).values())
    return f"| {' | '.join([setting.errors, f'{setting.rows:,}', setting.drawn_as(), *figures])} |"


if __name__ == "__main__":
    manual = (Path(__file__).parents[3] / "docs/uncertainty.md").read_text()
    lacking = 0
    for each in SETTINGS:
        print(line := line_of(each), flush=True)
        lacking += line not in manual
    sys.exit(f"{lacking} of these lines are not in docs/uncertainty.md" if lacking else 0)
