"""Limits refuse, and awkward files are read, under caps on memory and CPU time."""

import gzip
import io
import json
import resource
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

from .test_formats import open_document

# Arrow reserves far more address space than it uses, so the peak is measured instead of capped.
_MOST_MEGABYTES, _MOST_SECONDS = 1200, 20
_READ = """
import json, resource, sys
from n4m.stats import N4mError, score_file
results = []
for path in sys.argv[1:]:
    try:
        results.append(f"n is {score_file(path, 'y', 'p', nan_policy='omit')['n'][0]}")
    except N4mError as error:
        results.append(str(error))
peak = next(x for x in open("/proc/self/status") if x.startswith("VmHWM"))
print(json.dumps([results, int(peak.split()[1]) // 1024]))
"""


def bomb(start, repeated):
    """Four gigabytes, in a few megabytes of gzip."""
    return gzip.compress(start) + gzip.compress(repeated * (10**7 // len(repeated))) * 400


def sheet(far_cell, is_blank):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        page = book.add_worksheet()
        for i, row in enumerate([["y", "p"], *[[1, 2]] * 1000]):
            page.write_row(i, 0, row)
        page.write(far_cell, None if is_blank else 1, book.add_format({"bold": True}))
    return buffer.getvalue()


def swollen_workbook():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("[Content_Types].xml", "")
        archive.filelist[0].file_size = 2 * 10**9
    return buffer.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_limits(write):
    record = b'{"y": 1, "p": 2}\n'
    cases = [
        ("limit is 10 MB", bomb(b"y,p\n1,2\n", b"1")),
        ("too many blank lines", bomb(b"y,p\n1,2\n", b"\n")),
        ("too many blank lines", bomb(record * 2, b"\n")),
        ("stray or unclosed quote", bomb(b'y,p\n1,2\n"', b"1,2" + b" " * 99 + b"\n")),
        ("limit is 200 MB", bomb(b'{"y": "', b"a")),
        ("limit for JSON is 200 MB", bomb(b"[\n" + record[:-1] + b",\n", record[:-1] + b",\n")),
        ("is 500 MB", bomb(b"PAR1\x15", b"\0")),
        ("unpacked workbook is 1 GB", swollen_workbook()),
        ("the limit is 30,000,000", sheet("XFD1048576", is_blank=False)),
        ("the limit is 30,000,000", open_document(repeats=10**6)),
        ("n is 1000", sheet("XFD1", is_blank=True)),
        ("n is 50000", "".join(f'{{"y": 1, "p": 2, "k{i}": 0}}\n' for i in range(50_000))),
        ("n is 100000", "id,y,p\n" + "a b,,\n,,\nc,1,2\n" * 100_000),
    ]
    paths = [write(str(i), content) for i, (_, content) in enumerate(cases)]
    output = subprocess.check_output(
        [sys.executable, "-c", _READ, *paths],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (_MOST_SECONDS,) * 2),
    )
    results, megabytes = json.loads(output)
    for (expected, _), result in zip(cases, results, strict=True):
        assert expected in result
    assert megabytes < _MOST_MEGABYTES
