"""The C library as it is built and installed."""

import ctypes
import json
import re
import shutil
import sys

import pytest

import n4m.stats
from n4m._shared.binding import _native
from suite.builds import ROOT
from suite.toolchains import CC, run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads ELF files")
HEADERS = sorted(ROOT.glob("include/n4m/*.h"))


def exported(library):
    return sorted(run("nm", "-D", "--defined-only", "--format=just-symbols", library).split())


def test_it_exports_what_the_headers_declare_and_nothing_else():
    pinned = (ROOT / "tests/data/exported-symbols.txt").read_text().split()
    declared = re.findall(r"^N4M_API [^(]*?(\w+)\(", "".join(h.read_text() for h in HEADERS), re.M)
    assert exported(ROOT / "build/libn4m_stats.so") == sorted(declared)
    assert set(pinned) <= set(declared)


def test_every_function_refuses_a_context_of_another_library():
    ours = ctypes.CDLL(ROOT / "build/libn4m_stats.so")
    text = "".join(header.read_text() for header in HEADERS)
    names = re.findall(r"n4m_status_t\s+(\w+)\(n4m_context_t \*ctx", text)
    assert len(names) > 30
    foreign = ctypes.create_string_buffer(1 << 20)
    for argument in (None, foreign):
        assert {getattr(ours, name)(foreign, *[argument] * 8) for name in names} == {12}
    assert not any(foreign.raw)


def test_the_python_extension_hides_the_names_that_libn4m_has_too():
    assert exported(_native.__file__) == ["PyInit__native"]


def test_the_static_library_keeps_to_its_prefix():
    names = run(
        "nm", "-g", "--defined-only", "--format=just-symbols", ROOT / "build/libn4m_stats.a"
    )
    assert [
        name for name in names.split() if not name.startswith("n4m_") and ".o" not in name
    ] == []


@pytest.mark.parametrize("header", HEADERS, ids=lambda header: header.name)
@pytest.mark.parametrize("compiler", [f"{CC} -xc -std=c99", "c++ -xc++ -std=c++11"])
def test_each_header_compiles_clean_by_itself(header, compiler):
    if not shutil.which(compiler.split()[0]):
        pytest.skip("no C++ compiler")
    flags = "-pedantic -Wall -Wextra -Wconversion -Werror -fsyntax-only -"
    run(*compiler.split(), *flags.split(), input=f'#include "{header}"\n')


def test_install_honours_prefix_and_destdir(tmp_path):
    run("make", "-C", ROOT, "install", "PREFIX=/opt/n4m", f"DESTDIR={tmp_path}")
    lib = tmp_path / "opt/n4m/lib"
    include = lib.parent / "include"
    assert sorted(include.rglob("*.h")) == [include / "n4m-stats/n4m" / h.name for h in HEADERS]
    assert "[libn4m_stats.so.1]" in run("readelf", "-d", lib / "libn4m_stats.so")
    assert (lib / "libn4m_stats.a").exists()
    assert (lib / "pkgconfig/n4m-stats.pc").read_text().startswith("prefix=/opt/n4m\n")


def test_one_version_number_serves_all(installed):
    version = n4m.stats.__version__
    assert json.loads((ROOT / "wasm/package.json").read_text())["version"] == version
    assert f"Version: {version}\n" in (installed[0] / "lib/pkgconfig/n4m-stats.pc").read_text()
    assert f"## {version}\n" in (ROOT / "CHANGELOG.md").read_text()


def test_each_layer_of_the_core_sees_only_those_before_it():
    layers = ["exact", "kernels", "sums", "metrics", "resampling", "stored", "abi"]
    for file in ROOT.glob("csrc/*/*"):
        used = re.findall(r'#include "\.\./(\w+)/', file.read_text())
        assert set(used) <= set(layers[: layers.index(file.parent.name)]), file
