"""The examples of calling the installed library from other languages, against the oracle."""

import shutil
import subprocess
import sys

import pytest

from suite import docs, oracle
from suite.builds import ROOT
from suite.case import Case, to_hex
from suite.catalogue import FAMILIES, REPORTED

PLAIN = [Case(case.y, case.p, metrics="rmse,mae,r2") for case, _ in REPORTED if not case.omit]
PLAIN.append(Case(FAMILIES["tecator"]()[0].y, FAMILIES["tecator"]()[0].p, metrics="rmse,mae,r2"))
IN_DOMAIN = [
    Case(c.y, c.p, "libn4m") for c in PLAIN if oracle.in_domain(c.y) and oracle.in_domain(c.p)
]
FLAGS = "$(pkg-config --cflags --libs n4m-stats)"


@pytest.fixture
def shell(installed, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)

    def shell(folder, command, script=None, fails=False):
        options = {"cwd": tmp_path / folder, "env": installed[1], "input": script}
        done = subprocess.run(command, shell=True, capture_output=True, text=True, **options)
        assert (done.returncode != 0) == fails, done.stderr
        return done.stderr if fails else done.stdout

    return shell


def assert_exact(cases, lines):
    for case, line in zip(cases, lines, strict=True):
        wanted = oracle.expected(case)
        right = [to_hex(wanted[name][0]) for name in wanted if not name.startswith("n")]
        assert [to_hex(float(word)) for word in line.split()] == right, case


@pytest.mark.parametrize(
    ("folder", "build", "program", "cases"),
    [
        ("c", f"cc -std=c99 -Wall -Werror scores.c {FLAGS}", "./a.out", PLAIN),
        (
            "c",
            "cc -static scores.c $(pkg-config --static --cflags --libs n4m-stats)",
            "./a.out",
            PLAIN,
        ),
        ("ctypes", "true", f"{sys.executable} scores.py", IN_DOMAIN),
        (
            "rust",
            "rustc --edition 2021 -D warnings scores.rs $(pkg-config --libs-only-L n4m-stats)",
            "./scores",
            IN_DOMAIN,
        ),
    ],
    ids=["c", "c-static", "ctypes", "rust"],
)
def test_programs(shell, folder, build, program, cases):
    shell(folder, build)
    assert_exact(cases, [shell(folder, " ".join([program, *map(repr, c.y + c.p)])) for c in cases])
    assert "y_pred" in shell(folder, f"{program} 1 2 3 nan", fails=True)


def test_the_commands_of_the_manual(reader):
    docs.check_commands(ROOT / "docs/embedding.md", reader)


def test_r(shell):
    def vector(values):  # R reads hexadecimal exactly, but not every decimal
        return "c(" + ",\n".join(float(x).hex() for x in values) + ")"

    def run(script, fails=False):
        return shell("r", "Rscript -", f'source("regression_scores.R")\n{script}\n', fails)

    shell("r", "R CMD SHLIB n4m_stats_r.c")
    calls = (
        f'cat(sprintf("%.17g", regression_scores({vector(c.y)}, {vector(c.p)})), "\\n")'
        for c in PLAIN
    )
    assert_exact(PLAIN, run("\n".join(calls)).splitlines())
    for arguments, message in [
        ("1:2, c(1L, NA)", "y_pred is missing at row 2"),
        ("1:2, 1", "same length"),
        ("factor(1:2), 1:2", "numeric vectors"),
        ("matrix(1:4, 2), 1:4", "numeric vectors"),
        ("numeric(), numeric()", "no rows"),
    ]:
        assert message in run(f"regression_scores({arguments})", fails=True)


def test_octave(shell):
    def run(script, fails=False):
        return shell("octave", 'octave-cli --no-history --norc --eval "$(cat)"', script, fails)

    shell("octave", f"mkoctfile --mex regression_scores.c {FLAGS}")
    show = 'printf("%.17g %.17g %.17g\\n", s.rmse, s.mae, s.r2);'
    calls = (f"s = regression_scores({c.y}, {c.p}'); {show}" for c in PLAIN)
    assert_exact(PLAIN, run("\n".join(calls)).splitlines())
    assert run("printf('%g', regression_scores(single([1 3]), [2 6]).mae)") == "2"
    for arguments, message in [
        ("[1 2], [1 NaN]", "y_pred is missing at row 2"),
        ("[1 2], 1", "same length"),
        ("'ab', [1 2]", "real vectors"),
        ("eye(2), eye(2)", "real vectors"),
        ("[], []", "no rows"),
    ]:
        assert message in run(f"regression_scores({arguments})", fails=True)
