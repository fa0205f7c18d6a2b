"""Files against Polars: the command as a whole process, and `score_file` by a key in this one."""

import functools
import json
import math
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from measure import Row, medians, output, race

from n4m.stats import read_table, score_file, score_frame

N_ROWS, ROUNDS = 5_000_000, 5

_POLARS = """
import sys
import polars as pl
error = pl.col("IPRED") - pl.col("DV")
rmse, mae = error.pow(2).mean().sqrt(), error.abs().mean()
r2 = 1 - error.pow(2).mean() / pl.col("DV").var(ddof=0)
table = pl.scan_csv(sys.argv[1], separator=sys.argv[2], decimal_comma=sys.argv[2] == ";")
print(table.select(rmse=rmse, mae=mae, r2=r2).collect(engine="streaming").write_json())
"""


def _write(folder: Path) -> None:
    rng = np.random.default_rng(0)
    y = rng.normal(50, 10, N_ROWS)
    columns = {"ID": np.arange(N_ROWS), "FOLD": rng.integers(0, 100, N_ROWS), "DV": y}
    table = pl.DataFrame(columns | {"IPRED": y + rng.normal(0, 2, N_ROWS)})
    table.write_csv(folder / "commas", float_precision=10)
    table.write_csv(folder / "semicolons", float_precision=10, separator=";", decimal_comma=True)
    # NONMEM repeats its title and header every 900 rows.
    cells = table.select(pl.all().cast(float)).head(900).rows()
    page = "TABLE NO.  1\n" + "".join(f" {name:11}" for name in table.columns).rstrip() + "\n"
    page += "".join("".join(f"{x:12.4E}" for x in row) + "\n" for row in cells)
    (folder / "nonmem").write_text(page * math.ceil(N_ROWS / 900))


def _run(cache: Path, *arguments: object) -> tuple[float, float]:
    """The seconds that Python takes with these arguments, and the RMSE that it prints. It keeps its
    bytecode in `cache` whatever the environment says, as an install by pip has it compiled."""
    start = time.perf_counter()
    printed = output(sys.executable, "-E", "-X", f"pycache_prefix={cache}", *arguments)
    return time.perf_counter() - start, json.loads(printed)[0]["rmse"]


def _sample(n: int) -> pl.DataFrame:
    rng = np.random.default_rng(0)
    y = rng.normal(5000, 1000, n)
    site = pl.Series([f"site {i}" for i in range(100)]).gather(rng.integers(0, 100, n))
    return pl.DataFrame({"site": site, "y": y, "p": y + rng.normal(0, 200, n)})


def _by_polars(table: pl.LazyFrame, by: list[str]) -> pl.DataFrame:
    error = pl.col("p") - pl.col("y")
    rmse, mae = error.pow(2).mean().sqrt(), error.abs().mean()
    r2 = 1 - error.pow(2).mean() / pl.col("y").var(ddof=0)
    return table.group_by(by).agg(rmse=rmse, mae=mae, r2=r2).sort(by).collect()


def _raced(work: str, ours: Callable[[], Any], scan: Callable[[], pl.LazyFrame], *by: str) -> Row:
    def theirs() -> pl.DataFrame:
        return _by_polars(scan(), list(by))

    assert np.allclose(ours()["rmse"], theirs()["rmse"])
    return Row(work, "Polars group_by", *race(ours, theirs, ROUNDS))


def by_key(folder: Path) -> Iterator[Row]:
    table = _sample(N_ROWS)
    table.write_parquet(folder / "Parquet")
    table.write_csv(folder / "CSV")
    table.head(10**6).write_ndjson(folder / "JSON Lines")
    table.head(10**5).write_excel(folder / "xlsx.xlsx")
    scans: list[tuple[str, str, Callable[[Path], pl.LazyFrame]]] = [
        ("Parquet", "5·10⁶", pl.scan_parquet),
        ("CSV", "5·10⁶", pl.scan_csv),
        ("JSON Lines", "10⁶", pl.scan_ndjson),
        ("xlsx.xlsx", "10⁵", lambda path: pl.read_excel(path).lazy()),
    ]
    for name, size, scan in scans:
        ours = functools.partial(score_file, path := folder / name, "y", "p", by="site")
        yield _raced(
            f"{path.stem}, {size} rows, by a text key", ours, functools.partial(scan, path), "site"
        )
    a, b = np.random.default_rng(1).integers(0, 30, (2, N_ROWS))
    table = table.with_columns(a=a, b=b)
    for keys, by in [("a text key", ["site"]), ("two integer keys", ["a", "b"])]:
        ours = functools.partial(score_frame, table, "y", "p", by=by)
        yield _raced(f"Polars frame, 5·10⁶ rows, by {keys}", ours, table.lazy, *by)


def awkward(folder: Path) -> Iterator[Row]:
    """Against our own time for a plain file of as many bytes."""
    table = _sample(10**6)
    plain = table.write_csv(float_precision=2)
    grouped = "".join(f'{site},"{y:,.2f}","{p:,.2f}"\n' for site, y, p in table.rows())
    is_kept = pl.int_range(pl.len()) % 2 == 0
    gaps = table.with_columns(pl.when(is_kept).then(pl.col("y", "p")))
    spectra = pl.DataFrame(np.random.default_rng(0).random((100, 2000)))
    score = functools.partial(score_file, y_true="y", y_pred="p", nan_policy="omit")
    cases: list[tuple[str, str, Callable[[Path], Any]]] = [
        ("CSV with thousands separators", "site,y,p\n" + grouped, score),
        ("CSV with half its rows missing", gaps.write_csv(float_precision=2), score),
        ("read_table of 100 × 2,000", spectra.write_csv(), read_table),
    ]
    for work, text, read in cases:
        (folder / "awkward").write_text(text)
        twice = plain + plain.partition("\n")[2]
        (folder / "plain").write_text(twice[: twice.index("\n", len(text)) + 1])
        runs = (functools.partial(read, folder / name) for name in ("awkward", "plain"))
        yield Row(work, "a plain file of its size", *race(next(runs), next(runs), ROUNDS))


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        yield from by_key(Path(name))
        yield from awkward(Path(name))
    yield from whole_processes()


def whole_processes() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        _write(folder := Path(name))
        run = functools.partial(_run, folder / "bytecode")
        # Polars cannot split at runs of spaces, so there it reads as many rows of CSV.
        for work, ours, theirs, separator in [
            ("CSV", "commas", "commas", ","),
            ("CSV with decimal commas", "semicolons", "semicolons", ";"),
            ("NONMEM table", "nonmem", "commas", ","),
        ]:
            options = "--true=DV", "--pred=IPRED", "--format=json"
            times = []
            for _ in range(1 + ROUNDS):
                our_time, our_rmse = run("-m", "n4m.stats", folder / ours, *options)
                their_time, their_rmse = run("-c", _POLARS, folder / theirs, separator)
                assert ours != theirs or math.isclose(our_rmse, their_rmse)
                times.append((our_time, their_time))
            yield Row(f"{work}, 5·10⁶ rows, whole process", "Polars scan_csv", *medians(times[1:]))
