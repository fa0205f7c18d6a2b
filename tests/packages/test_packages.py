"""The Python package, installed into clean environments outside the checkout."""

import os
import sys
import zipfile
from pathlib import Path

import pytest

from suite.builds import ROOT
from suite.toolchains import run

UV = Path(sys.executable).with_name("uv")
PYTHONS = {"ours": sys.executable, "3.13": os.environ.get("PYTHON_313", "python3.13")}
(WHEEL,), (SDIST,) = ROOT.glob("build/dist/*.whl"), ROOT.glob("build/dist/*.tar.gz")
SOURCES = {"wheel": WHEEL, "sdist": SDIST, "git": f"git+file://{ROOT}"}
PEER = "nirs4all-methods==1.3.8"


def environment(python, folder, *packages):
    run(UV, "venv", "--python", python, folder)
    for package in packages:
        run(UV, "pip", "install", "--python", folder, package, cwd=folder)
    return folder / "bin"


def assert_scores(programs, folder):
    code = "import n4m.fit, n4m.stats as s; "
    code += "print(s.score([1, 3, 5, 7], [2, 2, 6, 6]).r2, n4m.fit.sse([3]))"
    assert run(programs / "python", "-c", code, cwd=folder) == "0.8 9.0\n"
    output = run(
        programs / "n4m-stats", "-", "--true=y", "--pred=p", "--format=csv", input="y,p\n1,3\n"
    )
    assert output.endswith("p,1,0,2.0,2.0,NaN\n")


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("source", SOURCES)
def test_installs_and_scores(python, source, tmp_path):
    assert_scores(environment(PYTHONS[python], tmp_path, SOURCES[source]), tmp_path)


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("order", [(PEER, WHEEL), (WHEEL, PEER)], ids=["after", "before"])
def test_beside_nirs4all_methods(python, order, tmp_path):
    programs = environment(PYTHONS[python], tmp_path, *order)
    assert_scores(programs, tmp_path)
    code = "import n4m.stats; print(n4m.abi_version()[:2])"
    assert run(programs / "python", "-c", code, cwd=tmp_path) == "(2, 20)\n"


def test_the_wheel_is_abi3_typed_and_leaves_n4m_itself_alone():
    names = zipfile.ZipFile(WHEEL).namelist()
    assert "-cp311-abi3-" in WHEEL.name
    assert {"n4m/stats/py.typed", "n4m/fit/py.typed"} < set(names)
    assert "n4m/__init__.py" not in names
