"""The seeded tables of tests/stats/files, by the thousand."""

import pytest

from n4m._shared.files import streams
from stats.files import test_summaries


@pytest.mark.parametrize("has_summaries", [False, True])
def test_thousands_of_tables(tmp_path, monkeypatch, has_summaries):
    monkeypatch.setattr(test_summaries, "N_TABLES", 3000)
    test_summaries.test_every_sample_is_scored_and_no_summary(
        tmp_path, has_summaries, lambda size: monkeypatch.setattr(streams, "BLOCK_BYTES", size)
    )
