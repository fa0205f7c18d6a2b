"""Each sample file gets the verdict that lies beside it, from the command and from the page."""

import json
import re
from pathlib import Path

import pytest

from . import readers

FILES = sorted(
    file for file in Path(__file__).parents[2].glob("data/files/*/*") if file.suffix != ".verdict"
)
VERDICTS = {file: json.loads(file.with_suffix(".verdict").read_text("utf-8")) for file in FILES}
SHARED = [file for file in FILES if not VERDICTS[file].get("command_only")]


def jobs_of(file):
    """The file as it is, and then with the way out that its message names."""
    verdict = VERDICTS[file]
    job = {"path": file, "true": "y", "pred": "p"}
    job |= {name: verdict[name] for name in ("true", "pred", "by", "where") if name in verdict}
    return [job, job | verdict.get("way_out", {})]


def judge(verdict, outcome, second):
    if "cause" in verdict:
        assert verdict["cause"].lower() in outcome.error.lower()
        if "line" in verdict:
            assert re.search(r"[Ll]ine (\d+)", outcome.error)[1] == str(verdict["line"])
    if "y" in verdict:
        rows = (verdict.get(name) for name in ("y", "p", "by", "labels"))
        assert second == (readers.scores_of(*rows), verdict.get("left_out", {}), "")


@pytest.fixture(scope="module")
def on_the_page():
    outcomes = readers.page([job for file in SHARED for job in jobs_of(file)])
    return {file: (next(outcomes), next(outcomes)) for file in SHARED}


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_the_command(file, cut_text):
    outcomes = list(readers.command(jobs_of(file)))
    judge(VERDICTS[file], *outcomes)
    for option in VERDICTS[file].get("way_out", ()):
        assert f"--{option.replace('_', '-')}" in outcomes[0].error
    cut_text(1, 1 << 20)
    judge(VERDICTS[file], *readers.command(jobs_of(file)))


@pytest.mark.parametrize("file", SHARED, ids=lambda file: file.name)
def test_the_page(file, on_the_page):
    judge(VERDICTS[file], *on_the_page[file])
