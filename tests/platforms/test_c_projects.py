"""The library in other people's C projects: as one file, through CMake, and beside libn4m."""

import functools
import re
import shutil
import subprocess
import sys

import pytest

from suite import builds
from suite.bootstraps import check_bootstraps
from suite.builds import ROOT
from suite.toolchains import STRICT, TOOLCHAINS, run
from suite.verdict import C_FAMILIES, faults_of

slow = pytest.mark.slow
PROGRAMS = ["run_cases", "run_bootstraps", "test_interface"]
LIBN4M = ROOT / "build/peers/n4m/lib"
WITH_LIBN4M = [f"-L{LIBN4M}", f"-Wl,-rpath,{LIBN4M}", "-Wl,--no-as-needed", "-ln4m"]
FROM_BOTH = "mae 1.25 from libn4m, bias 0.75 from n4m-stats\n"
needs_libn4m = pytest.mark.skipif(not LIBN4M.exists(), reason="libn4m has no build for this system")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Moves to a folder outside the checkout, with the suite's programs and an example."""
    for name in [*(f"{name}.c" for name in PROGRAMS), "check.h", "lines.h"]:
        shutil.copy(ROOT / "tests/c" / name, tmp_path)
    shutil.copytree(ROOT / "examples/beside_libn4m", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MAKEFLAGS", "")
    return tmp_path


def check_suite(folder, kernels=builds.KERNELS, runner=(), families=C_FAMILIES):
    run(*runner, folder / "test_interface")
    for kernel in kernels:
        command = [*runner, folder / "run_cases", "hostile"]
        answer = functools.partial(builds.in_program, command=command, kernel=kernel)
        assert faults_of(answer, families) == []
        check_bootstraps([*runner, folder / "run_bootstraps"], kernel)


# ---- One file ----


@pytest.fixture
def pair(project):
    run("make", "-C", ROOT, "amalgamation")
    shutil.copytree(ROOT / "build/amalgamation", project, dirs_exist_ok=True)
    (project / "n4m").mkdir()
    (project / "n4m/n4m.h").write_text('#include "../n4m_stats.h"\n')  # as the programs name it
    return project


def build_pair(compiler):
    run(*compiler.split(), "-c", "n4m_stats.c")
    for name in PROGRAMS:
        run(*compiler.split(), "-I.", f"{name}.c", "n4m_stats.o", "-lm", "-o", name)


def test_one_file_with_plain_cc(pair):
    build_pair("cc -O2")
    check_suite(pair, builds.KERNELS[-1:])
    check_suite(pair, builds.KERNELS[:-1], families=["tecator"])


@slow
@pytest.mark.parametrize(
    "compiler", ["gcc -O2", "gcc -O3 -march=native", "clang -O2", "clang -O2 -march=native"]
)
def test_one_file_keeps_its_bits_and_all_kernels(pair, compiler):
    build_pair(compiler)
    check_suite(pair)


@slow
def test_one_file_on_arm_whose_compilers_fuse_by_default(pair):
    build_pair("aarch64-linux-gnu-gcc -O2 -static")
    check_suite(pair, ["neon"], ["qemu-aarch64"])


@pytest.mark.parametrize(
    "compiler",
    [
        f"clang {STRICT}",
        *(
            pytest.param(TOOLCHAINS[name][0], marks=slow, id=name)
            for name in ("plain", "bare", "musl", "aarch64", "windows-gcc", "windows-clang")
        ),
    ],
    ids=lambda compiler: compiler.split()[0],
)
def test_one_file_compiles_without_warnings(pair, compiler):
    run(*compiler.split(), "-fsyntax-only", "n4m_stats.c")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_one_file_refuses_fast_math(pair, compiler):
    done = subprocess.run([compiler, "-ffast-math", "-E", "n4m_stats.c"], capture_output=True)
    assert done.returncode != 0
    assert b"compile it without -ffast-math" in done.stderr


# Every kind of name is in two files, and means something else in each.
NAMESAKE = """
#include "{0}.h"
#define SIZE {1}
#define SIGN_BIT {1}
enum {{ FIRST = {1}, SECOND }};
typedef struct box {{ int count[SIZE], (*read)(void); }} box;
typedef int (*reader)(void);
static const int count = {1}, to_bits[] = {{1, {1}}};
static int read(void) {{ return count + to_bits[1] + SECOND + SIGN_BIT + LIMIT + limit(); }}
int n4m_{0}(void) {{
    const struct box b = {{.count = {{{1}}}, .read = (reader)read}};
    return b.read() + b.count[0] + (int)(sizeof b.count / sizeof(int));
}}
"""
ITS_HEADER = """#ifndef N4M_{0}_H
#define N4M_{0}_H
#define LIMIT {1}
static inline int limit(void) {{ return LIMIT; }}
#endif
"""


def test_the_files_of_the_core_may_use_the_same_names(project):
    for name in ("tools", "include", "csrc/exact"):
        shutil.copytree(ROOT / name, name)
    shutil.copy(ROOT / "LICENSE", project)
    for name, number in [("one", 1), ("ten", 10)]:
        (project / f"csrc/exact/{name}.c").write_text(NAMESAKE.format(name, number))
        (project / f"csrc/exact/{name}.h").write_text(ITS_HEADER.format(name, number))
    run(sys.executable, "tools/amalgamate.py", ".", "csrc/exact/one.c", "csrc/exact/ten.c")
    main = '#include "n4m_stats.c"\nint main(void) { return n4m_one() != 9 || n4m_ten() != 81; }'
    run("cc", "-Wall", "-Werror", "-xc", "-", input=main)
    run("./a.out")


# ---- CMake ----


def build_with_cmake(folder, line, *options):
    """Builds the suite's programs in a project that gets the library by this line."""
    lines = ["cmake_minimum_required(VERSION 3.21)", "project(theirs C)", line]
    for name in PROGRAMS:
        lines += [f"add_executable({name} {name}.c)", f"target_link_libraries({name} n4m::stats m)"]
    (folder.parent / "CMakeLists.txt").write_text("\n".join(lines))
    run("cmake", "-S", folder.parent, "-B", folder, *options)
    run("cmake", "--build", folder, "--parallel", 2)
    return folder


def copy_of_the_library(folder):
    for name in ("csrc", "include"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "CMakeLists.txt", folder)
    return folder


def check_find_package(project, prefix, **how_much):
    found = "find_package(n4m-stats 0.3 REQUIRED)"
    moved = prefix.rename(project / "moved")
    assert [path.name for path in (moved / "include").iterdir()] == ["n4m-stats"]
    folder = build_with_cmake(project / "found", found, f"-DCMAKE_PREFIX_PATH={moved}")
    check_suite(folder, **how_much)


@pytest.mark.parametrize(
    ("option", "how_much"),
    [
        ("-DCMAKE_C_FLAGS=-DN4M_NO_SIMD", {"kernels": ["portable"], "families": ["tecator"]}),
        pytest.param("-DCMAKE_BUILD_TYPE=Release", {}, marks=slow),
    ],
    ids=["brief", "whole"],
)
def test_add_subdirectory_and_then_find_package(project, option, how_much):
    copy_of_the_library(project / "n4m-stats")
    options = [option, "-DN4M_STATS_INSTALL=ON", "-DN4M_STATS_OWN_NAMES=ON"]
    folder = build_with_cmake(project / "added", "add_subdirectory(n4m-stats)", *options)
    check_suite(folder, **how_much)
    run("cmake", "--install", folder, "--prefix", project / "prefix")
    check_find_package(project, project / "prefix", **how_much)
    assert " T n4m_stats_own_context_create\n" in run("nm", project / "found/run_cases")


@slow
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_no_flag_of_the_enclosing_project_changes_a_bit(project, compiler):
    copy_of_the_library(project / "n4m-stats")
    lines = [
        "add_compile_options(-O2 -march=native -ffast-math -ffp-contract=fast)",
        "add_subdirectory(n4m-stats)",
        "set_directory_properties(PROPERTIES COMPILE_OPTIONS -O1)",  # the tests need their NaN
    ]
    options = [f"-DCMAKE_C_COMPILER={compiler}", "-DCMAKE_UNITY_BUILD=ON"]
    check_suite(build_with_cmake(project / "added", "\n".join(lines), *options))


@slow
def test_cmake_installs_the_shared_library_that_make_does(project):
    run("cmake", "-S", copy_of_the_library(project / "ours"), "-B", "b", "-DBUILD_SHARED_LIBS=ON")
    run("cmake", "--build", "b", "--parallel", 2)
    run("cmake", "--install", "b", "--prefix", project / "prefix")
    [library] = project.glob("prefix/lib*/libn4m_stats.so.1")
    assert exported(library) == exported(ROOT / "build/libn4m_stats.so.1")
    check_find_package(project, project / "prefix")


# ---- Beside libn4m ----


def exported(library):
    return set(re.findall(r" [A-Z] (\w+)", run("nm", "-D", "--defined-only", library)))


@needs_libn4m
def test_a_program_uses_both_libraries_in_either_order(pair):
    run("cc", "-DN4M_STATS_OWN_NAMES", "-DN4M_NO_SIMD", "-fPIC", "-c", "n4m_stats.c", "scores.c")
    run("cc", "-shared", "n4m_stats.o", "-o", pair / "ours.so")
    assert exported(pair / "ours.so") & exported(LIBN4M / "libn4m.so") == set()
    for ours in ("n4m_stats.o", pair / "ours.so"):
        for libraries in ([ours, *WITH_LIBN4M], [*WITH_LIBN4M, ours]):
            run("cc", "main.c", "scores.o", *libraries)
            assert run("./a.out") == FROM_BOTH


MIXED_UP = """
#include "check.h"
n4m_status_t n4m_context_set_seed(n4m_context_t *ctx, uint64_t seed);
int main(void) {
    const double y[] = {1, 2};
    const n4m_stats_input_t input = n4m_stats_pairs(y, y, 2);
    n4m_context_t *ctx;
    n4m_stats_result_t *result;
    OK(n4m_context_create(&ctx));
    OK(n4m_context_set_seed(ctx, 42));
    CHECK(n4m_stats_score(ctx, NULL, &input, &result) == N4M_ERR_ABI_MISMATCH);
    puts(n4m_stats_last_error(ctx)->advice);
    n4m_context_destroy(ctx);
}
"""


@needs_libn4m
def test_without_its_own_names_the_mix_up_is_refused_in_either_order(project):
    ours = [f"-Wl,-rpath,{ROOT}/build", ROOT / "build/libn4m_stats.so"]
    (project / "mixed.c").write_text(MIXED_UP)
    for libraries in ([*ours, *WITH_LIBN4M], [*WITH_LIBN4M, *ours]):
        run("cc", f"-I{ROOT}/include", "mixed.c", *libraries)
        assert "N4M_STATS_OWN_NAMES" in run("./a.out")


OF_EITHER = """
#include "check.h"
int main(void) {
    const double y[] = {1, 3, 5, 7}, p[] = {2, 2, 6, 6};
    n4m_context_t *ctx;
    double out[4];
    int32_t threads;
    OK(n4m_check_abi_compatibility(n4m_get_abi_version_major(), n4m_get_abi_version_minor()));
    OK(n4m_context_create(&ctx));
    OK(n4m_context_set_num_threads(ctx, 2));
    OK(n4m_context_get_num_threads(ctx, &threads));
    const n4m_status_t status = n4m_stats_regression_scores(ctx, y, p, 0, out);
    CHECK(*n4m_context_last_error(ctx) && n4m_get_abi_version_patch() == 0);
    n4m_context_clear_error(ctx);
    OK(n4m_stats_regression_scores(ctx, y, p, 4, out));
    CHECK(strstr(n4m_get_version_string(), "+abi.2.20.0"));
    printf("%u %d %s %g", n4m_get_abi_version_int(), threads, n4m_status_to_string(status), out[2]);
    n4m_context_destroy(ctx);
}
"""


@needs_libn4m
def test_a_program_with_only_the_shared_names_links_against_either(project):
    run("cc", f"-I{ROOT}/include", "-c", "-xc", "-", "-o", "either.o", input=OF_EITHER)
    for library in (WITH_LIBN4M, [ROOT / "build/libn4m_stats.a"]):
        run("cc", "either.o", *library)
        assert run("./a.out") == "22000 2 invalid argument 0.8"
