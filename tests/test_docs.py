"""The manual says what the product does."""

import re

import matplotlib
import pytest

from n4m.stats import METRICS
from n4m.stats._command.arguments import parser
from suite import docs
from suite.builds import ROOT
from suite.toolchains import run

each_page = pytest.mark.parametrize("page", docs.PAGES, ids=lambda page: page.name)


@each_page
def test_examples(page, reader):
    matplotlib.use("agg")
    docs.check_python(page)
    docs.check_programs(page, reader)
    if page.name != "embedding.md":  # whose commands need the tools of `make test-embedding`
        docs.check_commands(page, reader)


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings]


def test_the_make_targets_exist():
    named = set(
        re.findall(r"(?:^|`)make ([a-z-]+)", "".join(p.read_text() for p in docs.PAGES), re.M)
    )
    assert "demo" in named
    run("make", "-C", ROOT, "--dry-run", *named)


def row_of(metric):
    limits = {
        "unweighted": metric.weighted,
        "in memory": metric.streams,
        "bounded": metric.correctly_rounded,
    }
    listed = ", ".join(name for name, is_free in limits.items() if not is_free)
    formula = metric.formula.replace(" * ", "·")
    return f"| `{metric.name}` | {formula} | {metric.undefined} | {metric.better} | {listed} |\n"


def test_the_table_of_metrics_is_that_of_the_core():
    without_sources = re.sub(r" [\w-]+ \|$", "", (ROOT / "docs/metrics.md").read_text(), flags=re.M)
    assert "".join(map(row_of, METRICS.values())) in without_sources


def test_every_option_of_the_command_is_described():
    options = set(re.findall(r"--[a-z-]+", parser().format_usage()))
    assert options <= set(re.findall(r"--[a-z-]+", (ROOT / "docs/command.md").read_text()))
