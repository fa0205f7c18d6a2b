"""Runs the page's tests, which also run the commands that it shows."""

import os
import sys
from pathlib import Path

from suite.builds import ROOT, browser
from suite.toolchains import run


def test_in_chromium():
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"N4M_BROWSER": browser(), "PATH": path}
    run("node", "--test", "--test-reporter=spec", ROOT / "tests/js/page/all.js", env=env)
