"""The mutants run seldom, so this tells at once when one no longer fits the source."""

from long import test_first_pass_at_length as first_pass
from long import test_mutants as exact
from suite.builds import ROOT

TABLES = exact.MUTANTS, exact.OF_THE_LONG_SUM, first_pass.OF_A_BOUND, first_pass.OF_A_SCORE


def test_the_text_of_each_mutant_stands_once_in_its_file():
    counts = {
        name: (ROOT / "csrc" / file).read_text().count(right)
        for table in TABLES
        for name, (file, right, _) in table.items()
    }
    assert {name: count for name, count in counts.items() if count != 1} == {}
