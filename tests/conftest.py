import os

import pytest


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The prefix of a `make install`, and an environment in which tools find it."""
    from suite.builds import ROOT
    from suite.toolchains import run

    prefix = tmp_path_factory.mktemp("prefix")
    run("make", "-C", ROOT, "install", f"PREFIX={prefix}")
    paths = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    return prefix, os.environ | paths
