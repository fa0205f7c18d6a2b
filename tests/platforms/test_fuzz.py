"""The decoder of accumulator bytes under libFuzzer. N4M_FUZZ_RUNS sets how long."""

import os

from suite import builds, catalogue
from suite.toolchains import program, run


def test_no_bytes_break_the_decoder(tmp_path):
    families = ("single_metrics", "widest_sums", "offsets", "empty_groups", "row_limit")
    cases = [case for family in families for case in catalogue.FAMILIES[family]()]
    states = {outcome.get("bytes") for outcome in builds.in_python(cases, "portable")} - {None}
    for i, state in enumerate(sorted(states)):
        (tmp_path / str(i)).write_bytes(bytes.fromhex(state))
    runs, kept_in = os.environ.get("N4M_FUZZ_RUNS", "100000"), builds.ROOT / "build"
    fuzzer = program("fuzzing", "fuzz_accumulator")
    run(
        *fuzzer, f"-runs={runs}", "-seed=1", "-timeout=10", f"-artifact_prefix={kept_in}/", tmp_path
    )
