"""Tables that are not in memory are scored batch by batch."""

import dask.dataframe as dd
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest

from n4m.stats import N4mError, score_frame
from n4m.stats._engine import reducer
from n4m.stats._tables.chunks import chunk_of
from n4m.stats._tables.query import TableQuery

RNG = np.random.default_rng(0)
N = 3000
TABLE = pa.table(
    {
        "site": RNG.choice(["b", "a", None, "c"], N).tolist(),
        "day": np.arange(N)[::-1] // 100,
        "y": RNG.normal(size=N),
        "p": pa.array(RNG.normal(size=N), mask=np.arange(N) == 2345),
        "q": RNG.integers(0, 9, N),
    }
)

SOURCES = {
    "batch reader": lambda path: TABLE.to_reader(70),
    "dataset": ds.dataset,
    "scanner": lambda path: ds.dataset(path).scanner(batch_size=70),
    "polars": pl.scan_parquet,
    "duckdb": lambda path: duckdb.connect().read_parquet(str(path)),
}


@pytest.fixture(params=SOURCES)
def source(request, tmp_path, summed_pieces):
    pq.write_table(TABLE, tmp_path / "rows.parquet", row_group_size=500)
    return SOURCES[request.param](tmp_path / "rows.parquet")


@pytest.mark.parametrize(
    "options", [{}, {"by": ["site", "day"], "k": [1, 2]}, {"by": "site", "metrics": "all"}]
)
def test_a_stream_gives_the_table_in_memory(source, options):
    result = score_frame(source, "y", ["p", "q"], nan_policy="omit", **options)
    result = pl.DataFrame(result).lazy() if isinstance(result, pa.Table) else result
    expected = score_frame(TABLE, "y", ["p", "q"], nan_policy="omit", **options)
    assert result.collect().equals(pl.DataFrame(expected))


def test_small_batches_are_summed_unless_a_metric_needs_all_rows(summed_pieces):
    score_frame(TABLE.to_reader(70), "y", "q", by="site", metrics="all")
    assert summed_pieces == []
    score_frame(TABLE.to_reader(70), "y", "q", by="site")
    assert summed_pieces == [70] * (N // 70) + [N % 70]


def test_an_error_counts_rows_from_the_first_batch(source):
    with pytest.raises(N4mError, match="y_pred column 'p' is missing at row 2345;"):
        score_frame(source, "y", ["q", "p"], by="site")


def test_batches_are_let_go(monkeypatch):
    monkeypatch.setattr(reducer, "LEAST_VALUES", 10_000)
    held, before = [], pa.total_allocated_bytes()

    def batches():
        for _ in range(100):
            held.append(pa.total_allocated_bytes() - before)
            yield pa.record_batch({"g": pa.repeat("a", 5000), "y": pa.repeat(1.0, 5000)})

    reader = pa.RecordBatchReader.from_batches(pa.schema({"g": "str", "y": "f8"}), batches())
    assert score_frame(reader, "y", "y", by="g")["n"].to_pylist() == [500_000]
    assert max(held) < 500_000


def test_a_stream_without_batches_has_no_rows():
    with pytest.raises(N4mError, match="no rows"):
        score_frame(pa.RecordBatchReader.from_batches(TABLE.schema, []), "y", "p", by="site")


@pytest.mark.parametrize(
    "data", [np.ones((2, 2)), {"y": [1]}, pa.chunked_array([[1]]), pl.Series([1])]
)
def test_what_is_no_table_is_refused(data):
    with pytest.raises(N4mError, match="data must be"):
        score_frame(data, "y", "y")


KEYS = {
    "a row for each group": np.arange(N),
    "that in each partition, and many in all": np.arange(N) % 90,
    "that in half of the partitions": np.arange(N) % (N // 2) * (np.arange(N) < N // 2),
}


@pytest.mark.parametrize("metrics", ["rmse,mase", "all"])
@pytest.mark.parametrize("n_partitions", [1, 4, 36])
@pytest.mark.parametrize("keys", KEYS.values(), ids=KEYS)
def test_rows_of_many_groups_wait_and_change_no_bit(keys, n_partitions, metrics, summed_pieces):
    frame = TABLE.to_pandas().assign(g=keys)[["g", "y", "p", "q"]]
    options = {"by": "g", "metrics": metrics, "train": frame, "nan_policy": "omit"}
    expected = score_frame(frame, "y", ["p", "q"], **options)
    streamed = score_frame(pa.table(frame).to_reader(70), "y", ["p", "q"], **options)
    assert streamed.to_pandas().equals(expected)
    lazy = dd.from_pandas(frame, n_partitions)
    table = score_frame(lazy, "y", ["p", "q"], **options)
    assert table.equals(expected)
    with pytest.raises(N4mError, match="y_pred column 'p' is missing at row 2345;"):
        score_frame(lazy, "y", ["q", "p"], by="g")


def test_a_partition_hands_on_rows_only_while_they_are_fewer_than_four_for_a_group(summed_pieces):
    query = TableQuery.checked("y", "y", {"by": "g"})
    for rows_per_group, as_sums in (3, False), (4, True):
        rows = pd.DataFrame({"g": np.arange(12_000) // rows_per_group, "y": 1.0})
        reducer.Reducer(query.job, chunk_of(query, rows)).compact()
        assert bool(summed_pieces) == as_sums


def test_waiting_rows_of_unlike_types_keep_their_keys():
    parts = [pd.DataFrame({"g": keys, "y": 1.0}) for keys in ([2**53, 2**53 + 1], [0.5, np.nan])]
    lazy = dd.from_map(lambda i: parts[i], [0, 1], meta=parts[0], enforce_metadata=False)
    assert score_frame(lazy, "y", "y", by="g")["g"].tolist()[:3] == [0.5, 2**53, 2**53 + 1]
