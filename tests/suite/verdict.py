"""Holds a build to the oracle, and to the bits of the portable kernel."""

import functools
import hashlib
import os
import pickle
from pathlib import Path

from . import builds, oracle
from .first_pass import FAMILIES  # the catalogue's, and its own


def faults(cases, outcomes, wanted, portable):
    """Where the oracle has only a bound, and in the stored bytes, builds must still agree."""
    for case, outcome, right, usual in zip(cases, outcomes, wanted, portable, strict=True):
        if problem := oracle.disagreement(right, outcome):
            yield f"{problem} in {case}"
        elif outcome != usual:
            fields = [name for name in usual if usual[name] != outcome.get(name)]
            yield f"{fields} differ from the portable kernel's in {case}"


def expected_of(cases):
    """The oracle is slow, so test runs share its answers while neither it nor a case changes."""
    sources = [file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))]
    digest = hashlib.sha256(repr([sources, [case.line() for case in cases]]).encode())
    kept = builds.ROOT / "build/oracle" / digest.hexdigest()
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        fresh = kept.with_suffix(f".{os.getpid()}")  # another run may be writing it too
        fresh.write_bytes(pickle.dumps(list(map(oracle.expected, cases))))
        fresh.replace(kept)
    return pickle.loads(kept.read_bytes())


@functools.cache
def answers(family):
    cases = FAMILIES[family]()
    return cases, expected_of(cases), builds.in_python(cases, "portable")


def faults_of(run, families):
    cases, wanted, portable = ([x for f in families for x in answers(f)[i]] for i in range(3))
    return list(faults(cases, run(cases), wanted, portable))[:3]


# The array functions for fits are finished in the bindings, so a C program has no such call.
C_FAMILIES = [family for family in FAMILIES if family != "fit_functions"]
