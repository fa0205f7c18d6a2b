"""The same cases against each kernel of this CPU, and against WebAssembly."""

import functools

import pytest

from suite import builds
from suite.case import from_hex, to_hex
from suite.catalogue import FAMILIES, REPORTED, REPORTED_DIGITS
from suite.first_pass import FOR_THE_FIRST_PASS
from suite.verdict import faults_of

BUILDS = {name: functools.partial(builds.in_python, kernel=name) for name in builds.KERNELS}
BUILDS["wasm"] = builds.in_node


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("family", FAMILIES)
def test_gives_the_bits_of_the_oracle(family, build):
    assert faults_of(BUILDS[build], [family]) == []


@pytest.mark.parametrize("build", BUILDS)
def test_gives_them_without_the_first_pass_too(build):
    assert faults_of(functools.partial(BUILDS[build], exact_only=True), FOR_THE_FIRST_PASS) == []


def test_chromium_gives_the_bits_of_the_oracle():
    assert faults_of(builds.in_browser, FAMILIES) == []


@pytest.mark.parametrize("build", BUILDS)
def test_gives_the_values_that_were_worked_out_apart_from_the_oracle(build):
    outcomes = BUILDS[build]([case for case, _ in REPORTED])
    for (case, scores), outcome in zip(REPORTED, outcomes, strict=True):
        assert {x: outcome[x] for x in scores} == {x: to_hex(scores[x]) for x in scores}, case
    outcomes = BUILDS[build]([case for case, *_ in REPORTED_DIGITS])
    for (_, name, digits), outcome in zip(REPORTED_DIGITS, outcomes, strict=True):
        assert f"{from_hex(outcome[name]):.15g}" == digits
