"""The two readers behind one face: each turns jobs into outcomes.

A job has a `path`, the columns `true`, `pred` and perhaps `by`, and options of the command.
"""

import contextlib
import io
import json
import re
import subprocess
from collections import Counter
from typing import NamedTuple

import pandas as pd

from n4m.stats import N4mError, score_frame
from n4m.stats._command import main
from suite.builds import ROOT

METRICS = "mae,rmse,r2"
REASON = re.compile(r"left out (\d+) \w+ ([^(\n]*\w)")


class Outcome(NamedTuple):
    scores: list | None = None
    left_out: dict | None = None
    error: str = ""


def scores_of(y, p, by=None, labels=None):
    """As the command prints them in JSON, from the rows that a file is known to hold."""
    frame = pd.DataFrame({"y": y, "p": p}, dtype=float).assign(**({by: labels} if by else {}))
    return without_names(json_rows(score_frame(frame, "y", "p", by=by, metrics=METRICS)))


def json_rows(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def without_names(rows):
    return [{name: x for name, x in row.items() if name != "prediction"} for row in rows]


def counts(pairs):
    total = Counter()
    for reason, count in pairs:
        total[re.sub(r" \(.*|(?<=for failing).*", "", reason)] += int(count)
    return dict(total)


def command(jobs):
    for job in jobs:
        argv = [str(job["path"]), "--format=json", f"--metrics={METRICS}"]
        for name, value in job.items():
            flag = f"--{name.replace('_', '-')}"
            values = [] if name == "path" else value if isinstance(value, list) else [value]
            argv += [flag if each is True else f"{flag}={each}" for each in values]
        out, notes = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(notes):
            failed = main(argv)
        if failed:
            yield Outcome(error=notes.getvalue())
        else:
            left_out = counts(pair[::-1] for pair in REASON.findall(notes.getvalue()))
            yield Outcome(without_names(json.loads(out.getvalue())), left_out)


def page(jobs):
    program = ["node", ROOT / "tests/js/read-files.js"]
    results = subprocess.check_output(program, input=json.dumps(jobs, default=str).encode())
    for job, result in zip(jobs, json.loads(results), strict=True):
        if "error" in result:
            yield Outcome(error=result["error"])
            continue
        y, p = (list(map(float, column)) for column in result["numbers"])
        try:
            scores = scores_of(y, p, job.get("by"), result.get("labels"))
        except N4mError as error:  # the page leaves these to its scorer too
            line = "" if error.row is None else f"line {result['lines'][error.row]} "
            yield Outcome(error=f"{line}{error}")
        else:
            yield Outcome(scores, counts(result["leftOut"]))
