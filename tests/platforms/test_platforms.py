"""The same bits from other compilers, flags and processors."""

import functools
import subprocess

import pytest

from suite import builds
from suite.toolchains import TOOLCHAINS, compile_objects, core, link, program, run
from suite.verdict import C_FAMILIES, faults_of

SOURCES = sorted(builds.ROOT.glob("csrc/*/*.c"))
NATIVE = ["gcc-O0", "gcc-native", "clang-O0", "clang-native"]
FOREIGN = ["s390x", "i686-x87", "i686-sse2", "aarch64"]


def faults_of_program(command, kernel=""):
    return faults_of(
        functools.partial(builds.in_program, command=command, kernel=kernel), C_FAMILIES
    )


@pytest.mark.parametrize(
    ("toolchain", "kernel"),
    [(toolchain, kernel) for toolchain in NATIVE for kernel in builds.KERNELS]
    + [(toolchain, "portable") for toolchain in ["bare", *FOREIGN]]
    + [("aarch64", "neon")],
)
def test_suite_from_a_hostile_floating_point_environment(toolchain, kernel):
    assert faults_of_program([*program(toolchain, "run_cases"), "hostile"], kernel) == []


@pytest.mark.parametrize("toolchain", FOREIGN)
@pytest.mark.parametrize("name", ["test_interface", "test_layouts"])
def test_interface(toolchain, name):
    run(*program(toolchain, name))


def test_a_default_build_runs_on_the_first_x86_64_processors():
    assert (
        faults_of_program(["qemu-x86_64", "-cpu", "Opteron_G1", *program("plain", "run_cases")])
        == []
    )


def test_threads_do_not_race():
    run(*program("thread-sanitized", "test_faults"))


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    "flag", ["-ffast-math", "-Ofast", "-ffinite-math-only", "-funsafe-math-optimizations"]
)
def test_unsafe_math_is_refused_or_right(compiler, flag, tmp_path):
    command = [compiler, "-O2", "-march=native", flag]
    probe = subprocess.run(
        [*command, "-fsyntax-only", builds.ROOT / "csrc/exact/rounding.c"], capture_output=True
    )
    if probe.returncode:
        assert b"needs IEEE 754 arithmetic" in probe.stderr
    else:
        objects = compile_objects(" ".join(command), SOURCES, tmp_path)
        assert faults_of_program([link(compiler, "run_cases", objects, tmp_path / "run")]) == []


def test_the_sources_make_a_windows_dll(tmp_path):
    compiler = TOOLCHAINS["mingw"][0].split()[0]
    run(compiler, "-shared", *core("mingw"), "-o", tmp_path / "n4m_stats.dll")
    listing = run(compiler.replace("gcc", "objdump"), "-p", tmp_path / "n4m_stats.dll")
    assert "n4m_stats_score" in listing
    assert "CreateThread" in listing
