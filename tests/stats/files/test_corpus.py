"""Each sample file gets the verdict that lies beside it, from the command and from the page."""

import json
import os
import random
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
    cut_text(7)
    judge(VERDICTS[file], *readers.command(jobs_of(file)))


@pytest.mark.parametrize("file", SHARED, ids=lambda file: file.name)
def test_the_page(file, on_the_page):
    judge(VERDICTS[file], *on_the_page[file])


DAMAGES = [
    lambda line, rng: [],
    lambda line, rng: [line, line],
    lambda line, rng: [b"", line],
    lambda line, rng: [line[: rng.randint(0, len(line))]],
    lambda line, rng: [rng.choice([b"#", b"# ", b'"', b" "]) + line],
    lambda line, rng: [
        re.sub(rb"[^,;\t ]+", rng.choice([b"", b"Total", b"SD", b"7"]), line, count=1)
    ],
    lambda line, rng: [
        line[: (i := rng.randint(0, len(line)))] + bytes([rng.choice(b',;" x.0')]) + line[i:]
    ],
]


def test_both_readers_give_one_verdict_on_damaged_files(tmp_path, cut_text):
    """The command is told the names, and so may find a header where the page must be told."""
    rng, jobs = random.Random(os.environ.get("N4M_DAMAGE_SEED", "0")), []
    for file in SHARED:
        lines = file.read_bytes().splitlines()
        for i, line in enumerate(lines):
            damaged = [*lines[:i], *rng.choice(DAMAGES)(line, rng), *lines[i + 1 :]]
            (path := tmp_path / f"{i}-{file.name}").write_bytes(b"\n".join(damaged) + b"\n")
            jobs.append(jobs_of(file)[0] | {"path": path})
    differences, n_scored = [], 0
    for job, theirs in zip(jobs, readers.page(jobs), strict=True):
        cut_text(rng.choice([9, 1 << 20]))
        (ours,) = readers.command([job])
        n_scored += not theirs.error
        if ours[:2] != theirs[:2] and theirs.error not in ("no header", "no such column"):
            differences.append(f"{job['path'].read_bytes()}\n  {ours}\n  {theirs}")
    assert not differences, "\n".join(differences)
    assert n_scored > len(jobs) / 4
