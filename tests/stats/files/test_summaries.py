"""Clean tables that only look like summaries, doses or notes lose no row, in either reader. Real
summaries in such tables are left out, or asked about."""

import json
import subprocess

import numpy as np
import pytest

from n4m._shared.files.options import Reading
from n4m.stats import N4mError
from n4m.stats._files.pieces import Request
from suite.builds import ROOT

N_TABLES = 200  # tests/long has thousands
STATES = ["AL", "SD", "NE", "ND", "MN", "TX", "SE", "WA"]
NAMES = ["Ann", "Max", "Min", "Summer", "Bias", "N", "Count", "Meana", "Totalo"]
LABELS = {
    "state": STATES,
    "name": NAMES,
    "rating": ["Good", "Average", "Poor"],
    "unit": ["min", "h", "mg/L", "%", "n"],
    "model": ["pls", "svm", "average", "median", "mean"],
    "analyte": ["Total protein", "Albumin", "Mean cell volume", "Urea"],
    "remark": ["", "", "", "Note: repeated", "* low"],
    "evid": [0, 1, 2, 3],
    "AMT": [0, 25, 100],
}
NUMBERS = [
    lambda rng, n: rng.normal(50, 10, n).round(2),
    lambda rng, n: rng.lognormal(3, 2, n).round(2),
    lambda rng, n: rng.pareto(0.7, n).round(1),
    lambda rng, n: rng.integers(1, 6, n) * 1.0,
    lambda rng, n: rng.poisson(3, n) * (rng.random(n) < 0.3) * 1.0,
]


def clean(rng):
    """Rows of labels, then y and p. Each label of a column is used several times, or once."""
    n, kind = int(rng.choice([30, 30, 60, 200])), rng.choice(list(LABELS))
    y = NUMBERS[rng.integers(len(NUMBERS))](rng, n)
    p = np.abs(y * rng.lognormal(0, 0.3, n) + rng.normal(0, 1, n)).round(rng.choice([0, 2]))
    labels = rng.permutation(np.resize(np.array(LABELS[kind], object), n))
    ids = [f"S{i}" for i in range(n)]
    if rng.random() < 0.3:
        ids[rng.integers(n - 1)] = rng.choice(["SD", "Max", "Min", "n", "Total protein"])
    names = ["ID", "TIME", kind, "y", "p"]
    return names, [[ids[i], i % 7, labels[i], y[i], p[i]] for i in range(n)]


def with_summaries(rows, rng):
    def summary(label, some):
        statistic = np.sum if "total" in label.lower() or label == "Summe" else np.mean
        return [label, "", "", *statistic([row[3:] for row in some], axis=0).round(4)]

    label = str(rng.choice(["Total", "Summe", "Grand Total", "Mean", "Moyenne", "Overall", ""]))
    if rng.random() < 0.6:
        place = rng.choice([0, len(rows), rng.integers(len(rows))])
        return [*rows[:place], summary(label, rows), *rows[place:]]
    groups = [rows[i : i + 10] for i in range(0, len(rows), 10)]
    labels = [
        label if label[:1] in ("T", "S", "M", "") else f"G{i} Total" for i in range(len(groups))
    ]
    return [
        row for x, group in zip(labels, groups, strict=True) for row in [*group, summary(x, group)]
    ]


def by_python(paths):
    for path in paths:
        request = Request({"y": "y_true", "p": "y_pred"}, ("y", "p"), (), Reading())
        try:
            yield [y for piece in request.pieces([path]) for y in piece.table["y"].to_pylist()]
        except N4mError as error:
            yield str(error)


def by_page(paths):
    jobs = json.dumps([{"path": str(path), "true": "y", "pred": "p"} for path in paths])
    output = subprocess.check_output(["node", ROOT / "tests/js/read-files.js"], input=jobs.encode())
    return [x.get("error") or list(map(float, x["numbers"][0])) for x in json.loads(output)]


@pytest.mark.parametrize("has_summaries", [False, True])
def test_every_sample_is_scored_and_no_summary(tmp_path, has_summaries, cut_text):
    rng, truths, paths = np.random.default_rng(0), [], []
    for i in range(N_TABLES):
        names, rows = clean(rng)
        truths.append([row[3] for row in rows])
        lines = [names, *(with_summaries(rows, rng) if has_summaries else rows)]
        paths.append(tmp_path / f"{i}.csv")
        paths[-1].write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    cut_text(700 if has_summaries else 1 << 20)
    wrong, n_asked = [], 0
    for path, y, *outcomes in zip(paths, truths, by_python(paths), by_page(paths), strict=True):
        if has_summaries and all("could be a total" in outcome for outcome in outcomes):
            n_asked += 1
        elif outcomes != [y, y]:
            wrong.append(
                f"{path}: {len(y)} {[x if isinstance(x, str) else len(x) for x in outcomes]}"
            )
    assert not wrong, "\n".join(wrong)
    assert n_asked < len(paths) / 10
