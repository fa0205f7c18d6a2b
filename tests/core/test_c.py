"""Runs the tests that are written in C, and the suite through the C interface, under sanitizers."""

import functools
import sys

import pytest

from suite import builds
from suite.toolchains import program, run
from suite.verdict import C_FAMILIES, faults_of

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs GNU ld or Linux's threads")


@pytest.mark.parametrize(
    "name",
    [
        "test_interface",
        "test_layouts",
        "test_forecasts",
        "test_series",
        "test_ranks",
        "test_printing",
        "test_refusals",
        "test_routes",
        "test_disturbed",
        "test_shared_rules",
        "test_long_sum",
        "test_uncertainty",
        pytest.param("test_faults", marks=linux_only),
    ],
)
def test_under_address_and_undefined_behaviour_sanitizers(name):
    run(*program("sanitized", name))


@pytest.mark.parametrize("kernel", builds.KERNELS)
def test_suite_under_sanitizers_from_a_hostile_floating_point_environment(kernel):
    command = (*program("sanitized", "run_cases"), "hostile")
    assert (
        faults_of(functools.partial(builds.in_program, command=command, kernel=kernel), C_FAMILIES)
        == []
    )


@linux_only
def test_the_worst_case_fits_the_arena_and_the_stated_stack():
    run(*program("plain", "test_bounds"))
