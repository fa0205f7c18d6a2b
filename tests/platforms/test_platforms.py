"""The same bits from other compilers, flags, processors and systems."""

import functools
import os
import re
import shlex
import subprocess

import pytest

from suite import builds
from suite.bootstraps import check_bootstraps
from suite.toolchains import SOURCES, TOOLCHAINS, compile_objects, core, link, program, run
from suite.verdict import C_FAMILIES, faults_of

# Each toolchain, with the kernels that it runs on this machine.
KERNELS = {
    "gcc-O0": builds.KERNELS,
    "gcc-native": builds.KERNELS,
    "clang-O0": builds.KERNELS,
    "clang-native": builds.KERNELS,
    "bare": ["portable"],
    "musl": builds.KERNELS,
    "aarch64": ["portable", "neon"],
    "s390x": ["portable"],
    "i686-x87": ["portable"],
    "i686-sse2": ["portable"],
    "windows-gcc": ["portable", "sse2"],
    "windows-clang": builds.KERNELS,
}
SYSTEMS = ["musl", "aarch64", "s390x", "i686-x87", "i686-sse2", "windows-gcc", "windows-clang"]
# The first two need glibc, and the third has a test of its own below.
C_TESTS = sorted(
    {file.stem for file in builds.ROOT.glob("tests/c/test_*.c")}
    - {"test_faults", "test_bounds", "test_threads"}
)


def on(toolchain, *arguments, is_quick):
    """Each toolchain compiles the core anew, so CI has time only for the one that runs NEON."""
    marks = [] if is_quick and toolchain == "aarch64" else [pytest.mark.slow]
    return pytest.param(toolchain, *arguments, marks=marks)


def command_of(toolchain, name):
    if toolchain != "musl":
        return program(toolchain, name)
    objects, wrapper = core("musl"), builds.ROOT / "tests/c/on_a_default_thread.c"
    compiler = f"{TOOLCHAINS['musl'][0]} -Wl,--wrap=main"
    return [link(compiler, name, [wrapper, *objects], objects[0].with_name(name))]


def faults_of_program(command, kernel="", **options):
    answer = functools.partial(builds.in_program, command=command, kernel=kernel, **options)
    return faults_of(answer, C_FAMILIES)


each_kernel = pytest.mark.parametrize(
    ("toolchain", "kernel"),
    [
        on(toolchain, kernel, is_quick=kernel == kernels[-1])
        for toolchain, kernels in KERNELS.items()
        for kernel in kernels
    ],
)


@each_kernel
def test_suite_from_a_hostile_floating_point_environment(toolchain, kernel):
    assert faults_of_program([*command_of(toolchain, "run_cases"), "hostile"], kernel) == []


@pytest.mark.slow
def test_the_neon_kernel_without_the_first_pass():
    assert faults_of_program(program("aarch64", "run_cases"), "neon", exact_only=True) == []


@each_kernel
def test_intervals_from_a_hostile_floating_point_environment(toolchain, kernel):
    check_bootstraps(command_of(toolchain, "run_bootstraps"), kernel)


@pytest.mark.parametrize(
    ("toolchain", "name"),
    [
        on(toolchain, name, is_quick=name == "test_interface")
        for toolchain in SYSTEMS
        for name in C_TESTS
    ],
)
def test_in_c(toolchain, name):
    run(*command_of(toolchain, name))


@pytest.mark.slow
@pytest.mark.parametrize("toolchain", SYSTEMS)
def test_threads_start_and_change_no_bit(toolchain):
    threads = run(*command_of(toolchain, "test_threads"), timeout=600)
    assert int(threads) == min(len(os.sched_getaffinity(0)), 64)


@pytest.mark.slow
def test_threads_do_not_race():
    run(*program("thread-sanitized", "test_faults"))


@pytest.mark.slow
def test_a_default_build_runs_on_the_first_x86_64_processors():
    emulator = ["qemu-x86_64", "-cpu", "Opteron_G1"]
    assert faults_of_program([*emulator, *program("plain", "run_cases")]) == []


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    "flag",
    [
        "-ffast-math",
        "-Ofast",
        "-ffinite-math-only",
        pytest.param("-funsafe-math-optimizations", marks=pytest.mark.slow),
    ],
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


@pytest.mark.slow
def test_the_sources_make_a_windows_dll(tmp_path):
    run("x86_64-w64-mingw32-gcc", "-shared", *core("windows-gcc"), "-o", tmp_path / "n4m_stats.dll")
    listing = run("x86_64-w64-mingw32-objdump", "-p", tmp_path / "n4m_stats.dll")
    assert "n4m_stats_score" in listing
    assert set(re.findall(r"DLL Name: (.*)", listing)) == {"KERNEL32.dll", "msvcrt.dll"}


def test_a_compiler_such_as_msvc_meets_no_extension_of_gnu_c():
    # Macros stay unexpanded, so that what is left of a file of ours is our own text.
    flags = ["-E", "-fdirectives-only", "-U__GNUC__", "-U__SIZEOF_INT128__"]
    text = run("gcc", *flags, f"-I{builds.ROOT}/include", *SOURCES)
    parts = re.findall(r'^# \d+ "(.*?)".*?\n(.*?)(?=^# \d+ "|\Z)', text, re.M | re.S)
    ours = "".join(part for file, part in parts if file.startswith(str(builds.ROOT)))
    code = re.sub(r"/\*.*?\*/", "", ours, flags=re.S)
    assert "n4m_stats_score(" in code
    assert re.findall(r"\b__(?:attribute|builtin|asm|int128|atomic|typeof|extension).*", code) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("toolchain", "kernel"), [("macos-x86_64", "avx2"), ("macos-arm64", "neon")]
)
def test_the_sources_make_a_macos_library(toolchain, kernel, tmp_path):
    library = tmp_path / "libn4m_stats.dylib"
    run(*shlex.split(TOOLCHAINS[toolchain][0]), "-shared", *core(toolchain), "-o", library)
    symbols = run("llvm-nm", library)
    assert "T _n4m_stats_score\n" in symbols
    assert f" _n4m_kernel_{kernel}\n" in symbols
    assert "U _pthread_create\n" in symbols
