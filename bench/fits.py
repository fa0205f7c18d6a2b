"""The report and the tables of n4m.fit. fit_tables.py times those in sbmlsim's environment."""

import io
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from measure import BUILD, HERE, Row, medians, output, race

from n4m.fit import FitMetrics


def run_table(n_subjects: int = 160, n_points: int = 3000) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    subject = np.sort(np.arange(n_points) % n_subjects)
    time = rng.uniform(0, 24, n_points)
    pred = 100 * np.exp(-0.1 * time)
    ipred = pred * rng.lognormal(0, 0.3, n_subjects)[subject]
    iwres, cwres = rng.normal(size=(2, n_points))
    columns = {"ID": subject, "TIME": time, "DV": ipred * (1 + 0.1 * iwres), "PRED": pred}
    return pd.DataFrame(columns | {"IPRED": ipred, "IWRES": iwres, "CWRES": cwres})


def bare_panels(table: pd.DataFrame) -> None:
    """As many panels as the report has, with no scores, smoothers or text."""

    def panels(parts: list[tuple[pd.DataFrame, str, str]]) -> None:
        figure = Figure(figsize=(12.8, 0.7 * len(parts)), layout="constrained")
        for ax, (rows, x, y) in zip(figure.subplots(len(parts) // 4, 4).flat, parts, strict=True):
            ax.scatter(rows[x], rows[y], 4)
            ax.set(xlabel=x, ylabel=y)
        figure.savefig(io.BytesIO(), format="png", dpi=90)

    panels([(table, x, y) for x in ("PRED", "IPRED") for y in ("DV", "CWRES")])
    panels([(table, x, "IWRES") for x in ("TIME", "PRED", "IPRED", "CWRES")])
    panels([(table[table["ID"] == i], "TIME", "DV") for i in range(12)])


def report() -> Row:
    with tempfile.TemporaryDirectory() as folder:
        run_table().to_csv(path := Path(folder, "sdtab.csv"), index=False)
        timing = race(
            lambda: FitMetrics.from_file(path, k=7, ofv=1).to_html(path.with_suffix(".html")),
            lambda: bare_panels(pd.read_csv(path)),
            rounds=3,
        )
    return Row("`to_html`, 160 subjects, 3,000 points", "matplotlib, 20 bare panels", *timing)


def rows() -> Iterator[Row]:
    yield report()
    printed = output(BUILD / "sbmlsim/bin/python", HERE / "fit_tables.py")
    times = json.loads(printed.splitlines()[-1])
    yield Row("`mappings_df`, 3,000 curves", "sbmlsim", *medians(times["sbmlsim"]))
    yield Row("`mappings_df`, 30,000 curves", "our 3,000 curves", *medians(times["growth"]))
