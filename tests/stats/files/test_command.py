"""The n4m-stats command: its options, its output, and how it ends."""

import csv
import io
import os
import pty
import signal
import subprocess
import sys
import termios
from pathlib import Path

import pytest

from n4m.stats._command import main

FILES = Path(__file__).parents[2] / "data/files"
COMMAND = [sys.executable, "-m", "n4m.stats"]
COLUMNS = ["--true", "y", "--pred", "p"]


def test_labels_stay_as_typed_and_stay_text(run, tmp_path):
    labels = ["007", "7", "=1+1", "-2", "@x;=y", "\x1b[31m", "$\\bad$", "_u"]
    text = "g,y,p\n" + "".join(f"{label},1,2\n" for label in labels) + ",1,2\n"
    rows = run(text, "--by", "g", "--plot", tmp_path / "plot.svg")
    assert [row["g"] for row in rows] == [*sorted(labels), None]
    cells = {row[0] for row in csv.reader(io.StringIO(run(text, "--by", "g", form="csv")))}
    assert {"007", "'=1+1", "-2", "'@x;=y"} < cells
    assert "\x1b" not in run(text, "--by", "g", form="table")
    assert [row["g"] for row in run("g,y,p\n10,1,2\n9,1,2\n", "--by", "g")] == ["9", "10"]


def test_formats_keep_every_digit_and_json_stays_valid(run):
    text, options = "y,p\n0.1,0.3\n0.1,0.3\n", ["--metrics", "mae,r2,aic,rpiq", "-k", 1]
    assert (
        run(text, *options, form="csv").splitlines()[1].startswith("p,2,0,0.19999999999999998,NaN,")
    )
    assert run("y,p\n1,1\n", *options) == [
        {
            "prediction": "p",
            "n": 1,
            "n_omitted": 0,
            "mae": 0,
            "r2": None,
            "aic": "-Infinity",
            "rpiq": None,
        }
    ]


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_plot(run, tmp_path, suffix, start):
    run(
        FILES / "refused/missing.csv",
        "--omit-missing",
        "--log",
        "--plot",
        tmp_path / f"plot.{suffix}",
    )
    assert (tmp_path / f"plot.{suffix}").read_bytes().startswith(start)


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    subprocess.run(
        [*COMMAND, FILES / "read/clean.csv", *COLUMNS],
        stderr=theirs,
        stdout=subprocess.PIPE,
        check=True,
    )
    assert b"%|" in os.read(ours, 4096)


def test_ctrl_c_stops_it_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen(
        [*COMMAND, "-", *COLUMNS],
        **pipes,
    )
    process.stdin.write(b"y,p\n" + b"1,2\n" * 100_000)  # more than a pipe holds, so it is reading
    process.stdin.flush()
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    assert process.communicate() == (b"", b"")


def test_csv_keeps_its_labels_in_any_locale():
    done = subprocess.run(
        [*COMMAND, "-", *COLUMNS, "--by", "g", "--format", "csv"],
        input="g,y,p\nZürich,0,1\n".encode(),
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    assert "\nZürich,p," in done.stdout.decode()


def test_log_without_a_plot_is_refused(run):
    assert "--plot" in run("y,p\n1,2\n", "--log", fails=True)


def test_without_columns_it_lists_them(run):
    assert run("Title\nid;Fat %;p\na;1,5;2\n", columns=(), form="table") == "id\nFat %\np\n"


def test_repeated_options_pair_or_add_up_or_are_refused(run, capsys):
    text, more = "y,p,z,q\n1,2,1,4\n", ["--true=z", "--pred=q", "--metrics=mae", "--metrics=sse"]
    scores = [(x["target"], x["prediction"], x["mae"], x["sse"]) for x in run(text, *more)]
    assert scores == [("y", "p", 1, 1), ("z", "q", 3, 9)]
    assert "pair in order" in run(text, "--true=z", fails=True)
    with pytest.raises(SystemExit, match="2"):
        run(text, "--weights=z", "--weights=q")
    assert "--weights can be given only once" in capsys.readouterr().err


def test_a_label_stays_text_in_markdown(run):
    lines = run("g,y,p\n<b>|*x*_,1,2\n", "--by=g", "--metrics=mae", form="markdown").splitlines()
    assert lines[1:] == [
        "| -------------- | ---------- | -: | --------: | --: |",
        r"| \<b\>\|\*x\*\_ | p          |  1 |         0 |   1 |",
    ]


def test_a_plot_that_fails_keeps_the_old_file(write, monkeypatch, capsys):
    def fail(_, path, **__):
        path.write_text("half")
        raise OSError("the disk is full")

    monkeypatch.setattr("matplotlib.figure.Figure.savefig", fail)
    file, old = write("f", "y,p\n1,2\n2,4\n"), write("plot.png", "old")
    assert main([str(file), *COLUMNS, "--plot", str(old)]) == 1
    assert (old.read_text(), sorted(old.parent.iterdir())) == ("old", [file, old])
    assert "the disk is full" in capsys.readouterr().err


def test_a_closed_output_is_one_message(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdout", None)
    assert main([str(FILES / "read/clean.csv"), *COLUMNS]) == 1
    assert capsys.readouterr().err == "n4m-stats: standard output is closed\n"
