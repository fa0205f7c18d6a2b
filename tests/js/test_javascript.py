"""Runs the tests that are written in JavaScript."""

import json
import os

import pytest

from suite import tables
from suite.builds import ROOT, browser
from suite.toolchains import run


@pytest.mark.parametrize("name", ["package", "uncertainty", "forecasts", "first-pass"])
def test_in_node(name):
    run("node", "--test", ROOT / f"tests/js/{name}.test.js")


def test_the_random_tables_give_the_bits_or_the_errors_of_python():
    def as_json(table):
        texts = table.frame.map(lambda x: str(x).replace("inf", "Infinity"))
        return table._replace(frame=None)._asdict() | {"columns": texts.to_dict("list")}

    given = json.dumps(list(map(as_json, tables.TABLES)))
    outcomes = json.loads(run("node", ROOT / "tests/js/score-tables.js", input=given))
    for table, found in zip(tables.TABLES, outcomes, strict=True):
        bits = found if isinstance(found, str) else [[float(x).hex() for x in xs] for xs in found]
        assert bits == tables.expected(table)


def test_tarball_in_chromium():
    env = os.environ | {"CHROMIUM": browser()}
    run("node", "--test", ROOT / "tests/js/tarball.test.js", env=env)
