"""What the core reads from outside, under libFuzzer and sanitizers. N4M_FUZZ_RUNS sets how long."""

import json
import os

import pytest

from suite import builds, catalogue, oracle
from suite.case import Case
from suite.toolchains import program, run

pytestmark = pytest.mark.slow


def fuzz(name, seeds, folder, *limits):
    for i, seed in enumerate(sorted(seeds)):
        (folder / str(i)).write_bytes(seed)
    runs, kept_in = os.environ.get("N4M_FUZZ_RUNS", "10000"), builds.ROOT / "build"
    options = [f"-runs={runs}", "-seed=1", "-timeout=10", f"-artifact_prefix={kept_in}/"]
    run(*program("fuzzing", name), *options, *limits, folder)


def test_no_bytes_of_either_format_break_the_decoder(tmp_path):
    families = ("single_metrics", "widest_sums", "offsets", "empty_groups", "row_limit")
    cases = [case for family in families for case in catalogue.FAMILIES[family]()]
    y, p, groups = [1.5, 2.0, 7.0, -3.0], [1.0, 2.5, 6.0, 0.0], [0, 2, 0, 2]
    grouped = {"groups": groups, "train": y, "train_groups": groups, "upper": [9.0] * 4}
    cases += [Case(y, p, "accumulate", name, **grouped) for name in oracle.BY_NAME]
    cases += [Case(y, p, "accumulate", "all", **grouped)]
    stored = builds.in_python(cases, "portable")
    stored += json.loads((builds.ROOT / "tests/data/stored-v1.json").read_text())["accumulators"]
    seeds = {bytes.fromhex(state["bytes"]) for state in stored if "bytes" in state}
    assert {seed[4] for seed in seeds} == {1, 2}
    fuzz("fuzz_accumulator", seeds, tmp_path)


def test_no_text_breaks_the_reader_of_metric_names(tmp_path):
    lists = [*oracle.NAMES, *oracle.BY_NAME, " All ", "neg_mean_squared_error", "rsme"]
    lists += ["MAE, pinball( .25e-3 ),r2,mae", "huber(1.7976931348623157e308),huber(5e-324)"]
    lists += [f"huber(9007199254740993.{'0' * 380}1)"]
    fuzz("fuzz_metric_names", [text.encode() for text in lists], tmp_path, "-max_len=512")
