"""Files of many rows."""

import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from n4m.stats import score, score_file, score_frame
from n4m.stats._engine import reducer


def test_decimals_are_rounded_correctly(run):
    y, p = np.random.default_rng(0).lognormal(0, 9, (2, 500))
    text = "y p\n" + "".join(f"{a:.16e} {b:.25f}\n" for a, b in zip(y, p, strict=True))
    assert run(text)[0]["mae"] == score(y, p).mae


@pytest.mark.parametrize(("metrics", "streams"), [("rmse,q2,max_error,mape", True), ("all", False)])
def test_streaming_gives_the_rows_of_score_frame(run, cut_text, summed_pieces, metrics, streams):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((40_000, 5)), columns=list("ypqwr"))
    frame["g"], frame.loc[::999, "q"] = rng.choice(list("abc"), len(frame)), np.nan
    cut_text(1 << 18)
    options = ["--pred=q", "--by=g", "--weights=w", "--reference=r", f"--metrics={metrics}"]
    named = {"by": "g", "weights": "w", "reference": "r", "metrics": metrics, "nan_policy": "omit"}
    expected = score_frame(frame, "y", ["p", "q"], **named).to_dict("records")
    assert run(frame.to_csv(), *options, "--omit-missing") == expected
    assert (len(summed_pieces) > 5) == streams
    frame.loc[39_000, "w"] = -1
    assert "line 39002, column 'w' is negative" in run(
        frame.to_csv(), *options, "--omit-missing", fails=True
    )


def test_memory_does_not_grow_with_the_rows(write, cut_text, monkeypatch):
    cut_text(1 << 16)
    monkeypatch.setattr(reducer, "LEAST_VALUES", 1000)
    add, in_arrow, peaks = reducer.Reducer.add, [], []
    monkeypatch.setattr(
        reducer.Reducer,
        "add",
        lambda *arguments: (in_arrow.append(pa.total_allocated_bytes()), add(*arguments)),
    )
    for rows in (70_000, 70_000, 280_000):  # the first run also loads modules
        file = write(
            "big",
            "g,y,p,rating\n"
            + "".join(f"a,{i % 9}.5,2.5,Average\nb,2,4,Good\n" for i in range(rows // 2)),
        )
        in_arrow.clear()
        tracemalloc.start()
        assert score_file(file, "y", "p", by="g")["n"][0] == rows // 2
        peaks.append(tracemalloc.get_traced_memory()[1] + max(in_arrow))
        tracemalloc.stop()
    assert peaks[2] < 1.3 * peaks[1]


@pytest.mark.parametrize("rows", [999, 16_384])
def test_what_shows_late_in_a_file_counts_for_all_of_it(run, cut_text, rows):
    cut_text(1 << 15)
    assert "--decimal" in run("y\tp\n" + "950\t960\n" * rows + "1.020\t1.030\n", fails=True)
    text = "id,y,p\n" + "a,1,2\nb,2,4\n" * rows + f"Total,{3 * rows},{6 * rows}\n"
    assert run(text)[0]["n"] == 2 * rows
    header, *lines, total = text.splitlines(keepends=True)
    assert run("".join([header, total, *lines]))[0]["n"] == 2 * rows
    assert (
        run("TABLE NO. 1\ny p PRED RES WRES\n" + "0 5 5 0 0\n" * rows + "1 3 2 -1 -1\n")[0]["n"]
        == 1
    )


def test_a_long_label_is_held_and_printed_once(run, write, monkeypatch, tmp_path):
    label, sizes, add = "x" * 20_000, [], reducer.Reducer.add

    def measured(self, chunk):
        sizes.append(chunk.groups.keys[0].to_native().get_total_buffer_size())
        add(self, chunk)

    monkeypatch.setattr(reducer.Reducer, "add", measured)
    text = "g,y,p\n" + f"{label},1,2\n{label}y,1,3\n{label},3,4\n" * 20
    text += "".join(f"z{i},1,2\n" for i in range(50))
    rows = run(text, "--by=g", "--train", write("train", text))
    assert [(row["g"], row["mae"]) for row in rows[:2]] == [(label, 1), (f"{label}y", 2)]
    assert rows[0]["mase"] == 0.5
    assert max(sizes) < 2.1 * len(label)  # two labels, in 60 rows
    assert len(run(text, "--by=g", form="table")) < 3 * len(label)
