import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

pytest.register_assert_rewrite("suite.docs")

# A shell starts background jobs with SIGINT ignored, and the tests of Ctrl-C would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The prefix of a `make install`, and an environment in which tools find it."""
    from suite.builds import ROOT
    from suite.toolchains import run

    prefix = tmp_path_factory.mktemp("prefix")
    run("make", "-C", ROOT, "install", f"PREFIX={prefix}")
    paths = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    return prefix, os.environ | paths | {"MAKEFLAGS": ""}  # a parallel make's are not for children


@pytest.fixture
def reader(installed, tmp_path, monkeypatch):
    """Moves to a folder with the examples. Returns an environment with all three packages."""
    root = Path(__file__).parents[1]
    shutil.copytree(root / "examples", tmp_path / "examples")
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/n4m-stats").symlink_to(root / "build/npm")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    return installed[1] | {"PATH": path, "PREFIX": str(installed[0])}


@pytest.fixture
def summed_pieces(monkeypatch):
    """Makes the reducer sum rows as early as it may, and lists how many it summed each time.

    Without it, a small input is held whole however it is cut, and a test of pieces shows nothing.
    """
    from n4m._shared.binding import Sums
    from n4m.stats._engine import reducer

    counts, update = [], Sums.update

    def counted(self, rows, *others, **named):
        counts.append(rows.n_rows)
        return update(self, rows, *others, **named)

    monkeypatch.setattr(reducer, "LEAST_VALUES", 1)
    monkeypatch.setattr(Sums, "update", counted)
    return counts
