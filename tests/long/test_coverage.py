"""Branch coverage of csrc/, from the suite on each kernel and the C tests."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

from core.test_stored import (
    IMPOSSIBLE,
    LATER,
    MALFORMED,
    VERSION_1,
    VERSION_2,
    format_1,
    format_2,
    sealed,
)
from suite import builds
from suite.bootstraps import check_bootstraps
from suite.catalogue import FAMILIES
from suite.toolchains import core, program, run
from suite.verdict import C_FAMILIES

PROGRAMS = ["compare_passes", *sorted(file.stem for file in builds.ROOT.glob("tests/c/test_*.c"))]
ARGUMENTS = {"compare_passes": [20_000, 1], "test_balls": [100], "test_bounds": ["unoptimised"]}


def test_branch_coverage(tmp_path, capsys):
    objects = core("coverage")
    for stale in objects[0].parent.glob("*.gcda"):
        stale.unlink()
    cases = [case for family in C_FAMILIES for case in FAMILIES[family]()]
    suite, bootstraps = program("coverage", "run_cases"), program("coverage", "run_bootstraps")

    def run_program(name):
        run(*program("coverage", name), *ARGUMENTS.get(name, []))

    # Each program adds its counts under a lock when it ends.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(run_program, name) for name in PROGRAMS]
        for kernel in builds.KERNELS:
            jobs += [pool.submit(builds.in_program, cases, suite, kernel, x) for x in (False, True)]
            jobs += [pool.submit(check_bootstraps, bootstraps, kernel)]
    for job in jobs:
        job.result()
    states = [format_1(*state) for state in IMPOSSIBLE.values()] + LATER
    states += [format_2(**changes) for changes in MALFORMED.values()]
    states += [bytes.fromhex(stored["bytes"]) for stored in VERSION_1 + VERSION_2]
    states += [sealed(states[5][:size]) for size in range(1, len(states[5]))]
    for i, state in enumerate(states):
        (tmp_path / str(i)).write_bytes(state)
    run(*program("coverage", "decode_files"), *tmp_path.iterdir())

    # A line that several files include counts by its best copy: the others have constants.
    lines = {}
    for report in run(
        "gcov", "--branch-probabilities", "--json-format", "--stdout", *objects
    ).splitlines():
        for file in json.loads(report)["files"]:
            for line in file["lines"]:
                if "/csrc/" in file["file"] and line["branches"]:
                    taken = [branch["count"] > 0 for branch in line["branches"]]
                    lines.setdefault(f"{file['file']}:{line['line_number']}", []).append(taken)
    best = {
        place: max(copies, key=lambda taken: sum(taken) / len(taken))
        for place, copies in lines.items()
    }
    taken, total = sum(map(sum, best.values())), sum(map(len, best.values()))
    with capsys.disabled():
        print(
            *(f"\n{place}: {sum(x)} of {len(x)}" for place, x in sorted(best.items()) if not all(x))
        )
        print(f"{taken} of {total} branches taken: {taken / total:.1%}")
    assert taken / total > 0.96
