import json
from pathlib import Path

import pytest

from n4m._shared.files import streams
from n4m.stats._command import main


@pytest.fixture
def run(capsys, tmp_path):
    """Takes a path or the file's content, and returns standard output or else the one message."""

    def run(file, *options, columns=("--true", "y", "--pred", "p"), fails=False, form="json"):
        if not isinstance(file, Path):
            content, file = file, tmp_path / "input"
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        status = main([str(file), *columns, "--format", form, *map(str, options)])
        out, run.notes = capsys.readouterr()
        assert status == fails, run.notes
        if fails:
            assert (out, run.notes.count("\n")) == ("", 1)
            return run.notes
        return json.loads(out, parse_constant=pytest.fail) if form == "json" else out

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def cut_text(monkeypatch):
    """Makes the reader take text in blocks of so many bytes."""
    return lambda size: monkeypatch.setattr(streams, "BLOCK_BYTES", size)
