"""Compressed files, Parquet, xlsx and JSON."""

import bz2
import csv
import datetime
import gzip
import io
import json
import lzma
import subprocess
import sys
import warnings
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from n4m.stats import read_table, score_file, score_frame

FILES = Path(__file__).parents[2] / "data/files"
CLEAN = pd.DataFrame(
    {"site": ["a", "Zürich"] * 2, "y": [1.5, 1234.5, -3, 0.1], "p": [1.25, 1200, -2.5, 0.1 + 0.2]}
)
BY_SITE = score_frame(CLEAN, "y", "p", by="site").to_dict("records")
COMMAND = [sys.executable, "-m", "n4m.stats"]
COLUMNS = ["--true", "y", "--pred", "p"]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_compressed_and_binary_formats(run):
    text, parquet = (FILES / "read/clean.csv").read_bytes(), CLEAN.to_parquet()
    rows = [["Title"], [], ["Site", "Y", "P"], *CLEAN.astype({"p": str}).to_numpy().tolist()]
    for content in (gzip.compress(text), lzma.compress(text), parquet, workbook(data=rows)):
        assert run(content, "--by", "site") == BY_SITE
        assert run(content[:-9], fails=True)
        piped = subprocess.run(
            [*COMMAND, "-", *COLUMNS, "--by=site", "--format=json"],
            input=content,
            capture_output=True,
        )
        assert json.loads(piped.stdout) == BY_SITE


def test_errors_in_binary_formats_name_the_row(run):
    assert "row 3, column 'p' is missing" in run(
        CLEAN.assign(p=[1, 2, None, 4]).to_parquet(), fails=True
    )
    formula = workbook(data=[["y", "p"], [1, 2], ["=A2*2", "=B2"]])
    assert "row 3, column 'y': the formula '=A2*2' has no value" in run(formula, fails=True)
    two = workbook(one=[["y", "p"], [1, 2]], two=[["y", "p"], [1, 4]])
    assert "--sheet" in run(two, fails=True)
    assert run(two, "--sheet", "two")[0]["mae"] == 3


def test_a_merged_cell_holds_for_all_its_rows(run, tmp_path):
    book = openpyxl.Workbook()
    rows = [["Title"], ["y", "p", "g"], [1, 2, "a"], [None, 4], [], [5, 5], [1, 9, "b"], [1, 3]]
    for row in rows:
        book.active.append(row)
    for cells in ("A1:C1", "A3:A4", "C3:C6"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "merged.xlsx")
    scores = run(tmp_path / "merged.xlsx", "--by", "g", "--metrics", "sse")
    assert [(row["g"], row["sse"]) for row in scores] == [("a", 10), ("b", 64), (None, 4)]


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, lambda x: bz2.compress(x, 1)])
def test_a_later_stream_is_read_or_its_damage_refused(run, pack):
    first, second = pack(b"y,p\n1,2\n"), pack(b"3,7\n")
    assert run(first + b"\0" * 4 + second + b"\0" * 4)[0]["mae"] == 2.5
    for place in (1, len(second) // 2):
        damaged = bytearray(second)
        damaged[place] ^= 4
        assert "damaged" in run(first + damaged, fails=True)


def parquet(**columns):
    options = {"write_page_checksum": True, "compression": "none", "write_statistics": False}
    pq.write_table(pa.table(columns), buffer := io.BytesIO(), **options)
    return buffer.getvalue()


def test_a_flipped_bit_in_parquet_is_refused(run):
    content = parquet(y=[1.5, 2.5], p=[1.0, 2.0])
    before, after = (np.float64(x).tobytes() for x in (1.5, 1.75))
    assert "damaged" in run(content.replace(before, after), fails=True)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([0.0, -0.0], ["0.0"]),
        (pa.array([0, 1], pa.timestamp("ns")), ["1970-01-01", "1970-01-01T00:00:00.000000001"]),
        ([True, None], ["TRUE", None]),
        (["NA", "x" * 500_000], ["NA", "x" * 500_000]),
        ([2**60 + 1, 2**60], [str(2**60), str(2**60 + 1)]),
        ([None, None], [None]),
    ],
    ids=lambda _: "",
)
def test_stored_labels_group_by_value(run, labels, expected):
    assert [row["g"] for row in run(parquet(y=[1, 2], p=[2, 2], g=labels), "--by=g")] == expected


@pytest.mark.parametrize("cells", [[[1], [2]], [{"a": 1}, {"a": 2}]])
def test_a_nested_column_is_refused_only_if_it_is_used(run, cells):
    assert "not one number" in run(parquet(y=[1, 2], p=cells), fails=True)
    assert "not one label" in run(parquet(y=[1, 2], p=[2, 2], g=cells), "--by=g", fails=True)
    assert run(parquet(y=[1, 2], p=[2, 2], g=cells))[0]["mae"] == 0.5


def test_a_folder_of_parquet_files(run, tmp_path):
    CLEAN.to_parquet(folder := tmp_path / "parts", partition_cols=["site"])
    (folder / "_SUCCESS").touch()
    assert run(folder, "--by=site") == BY_SITE
    (folder / "more.csv").write_text("y,p\n1,2\n")
    assert "more.csv is no Parquet file" in run(folder, fails=True)


def test_json_in_its_usual_shapes(run):
    records = CLEAN.to_dict("records")
    for text in (
        json.dumps(records),
        json.dumps(records, indent=1),
        "\n\n".join(map(json.dumps, records)),
        json.dumps(CLEAN.to_dict("list")),
        json.dumps(CLEAN.to_dict(), indent=1),
        json.dumps(CLEAN.to_dict("split")),
        json.dumps(CLEAN.to_dict("index")),
        "\n".join(map(json.dumps, records)),
        json.dumps({"model": "pls", "data": records}),
        json.dumps({"settings": {"k": 3}, "results": records}),
    ):
        assert run(text, "--by=site") == BY_SITE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"y": 1, "p": 2}\n\n{"y": 1}', "line 3, column 'p' is missing"),
        ('[{"y": 1, "p": 2}, {"y": 1, "p": "x"}]', "record 2, column 'p': 'x' is not a number"),
        ('{"y": 1, "p": 2}\n{"y": 1,\n', "line 2 is not valid JSON"),
        ('{"y": 1, "p": 2, "y": 3}', "two values for 'y'"),
        ('{"y": [1, 2], "p": [1, 2], "k": 3}', "a row of its own"),
        ('{\n"y": 1, "p": 2}\n{"y": 1, "p": 2}', "a line of its own"),
        ('[["y", "p"], [1, 2]]', "record 1 is no record"),
        ('{"y": [1, 2], "p": [1]}', "the same rows"),
        ('{"y": 1, "p": 9007199254740993}', "a double cannot hold"),
    ],
)
def test_faults_in_json(run, text, cause):
    assert cause in run(text, fails=True)


def test_a_single_precision_column_is_compared_as_it_was_written(run):
    content = parquet(y=[1, 2], p=[2, 5], dose=pa.array([0.1, 0.2], pa.float32()))
    assert [run(content, f"--where=dose{sign}0.1")[0]["mae"] for sign in ("==", ">")] == [1, 3]


def test_a_sheet_may_be_joined_to_text(run, write):
    book, other = workbook(a=[["id", "y"], [1, 9]], b=[["id", "y"], [1, 2]]), "id,p\n1,3\n"
    assert run(book, "--sheet=b", "--join", write("other", other), "--on=id")[0]["mae"] == 1


def test_hidden_rows_are_told_and_can_be_left_out(run, tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(workbook(data=[["y", "p"], [1, 2], [1, 9], [1, 3]])))
    book["data"].row_dimensions[3].hidden = True
    book.save(file := tmp_path / "filtered.xlsx")
    assert run(file)[0]["n"] == 3
    assert "1 row that the sheet hides; --visible-rows" in run.notes
    assert run(file, "--visible-rows")[0]["mae"] == 1.5


def test_the_lines_of_a_sheet_follow_the_rules_of_text(run):
    rows = [["y", "p"], ["%", "%"], [1.125, 2], [987, 988]]
    for closing in (["=SUM(A3:A4)", "=SUBTOTAL(109,B3:B4)"], [988.125, 990, "Total"], ["By: me"]):
        assert run(workbook(data=[*rows, closing]))[0]["mae"] == 0.9375
    assert "'BLQ' is not" in run(workbook(data=[rows[0], ["BLQ", 1], *rows]), fails=True)
    assert "--decimal" in run(workbook(data=[*rows, ["1.020", 3]]), fails=True)
    assert "is for a workbook" in run("y,p\n1,2\n", "--sheet=data", fails=True)


def test_strict_open_xml(run):
    usual = zipfile.ZipFile(io.BytesIO(workbook(data=[["y", "p"], [1, 4]])))
    with zipfile.ZipFile(strict := io.BytesIO(), "w") as archive:
        for name in usual.namelist():
            content = usual.read(name)
            for part in (b"spreadsheetml/", b"officeDocument/"):
                old = b"http://schemas.openxmlformats.org/" + part + b"2006/"
                content = content.replace(old, b"http://purl.oclc.org/ooxml/" + part)
            archive.writestr(name, content)
    assert run(strict.getvalue())[0]["mae"] == 3


def with_formulas(rows):
    """A tuple is a formula and its value. Without values, it is as XlsxWriter leaves a workbook."""
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for i, row in enumerate(rows):
            for j, x in enumerate(row):
                sheet.write(i, j, *((x[0], None, x[1]) if isinstance(x, tuple) else (x,)))
    return buffer.getvalue()


def test_a_formula_that_was_never_calculated_is_no_zero(run):
    book = with_formulas([["y", "p"], [10, "=A2*1.1"], [20, "=A3*1.1"]])
    assert "row 2, column 'p': the formula '=A2*1.1' has no value" in run(book, fails=True)


@pytest.mark.parametrize("function", ["_xlfn.STDEV.S", "MAX", "COUNT"])
def test_formulas_prove_a_summary_only_in_all_scored_columns(run, function):
    rows = [["y", "p", "z"], [1, 2], [2, 4], [7, 4]]
    closing = [(f"={function}({x}2:{x}4)", 3) for x in "AB"]
    assert run(with_formulas([*rows, closing]))[0]["n"] == 3
    assert run(with_formulas([*rows, closing]), "--totals=keep")[0]["n"] == 4
    assert run(with_formulas([*rows, [5, closing[1], ("=SUM(C2:C4)", 1)]]))[0]["n"] == 4


def test_a_row_of_error_values_is_no_blank_row(run):
    rows = [["y", "p"], [1, 2], ["#N/A", "#N/A"], [3, 5]]
    assert "row 3, column 'y' is missing" in run(workbook(data=rows), fails=True)
    assert run(workbook(data=rows), "--omit-missing")[0]["n_omitted"] == 1
    rows[2] = [("=1/0", "#DIV/0!")] * 2
    assert "row 3, column 'y': '#DIV/0!' is not" in run(with_formulas(rows), fails=True)


def test_a_hidden_sheet_is_told(run, tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(workbook(data=[["y", "p"], [1, 2]])))
    book["data"].sheet_state = "hidden"
    book.save(tmp_path / "hidden.xlsx")
    assert run(tmp_path / "hidden.xlsx")[0]["mae"] == 1
    assert "the hidden sheet 'data'" in run.notes


def test_times_become_iso_8601(run):
    times = [datetime.datetime(2024, 1, 2), datetime.datetime(2024, 1, 2, 3, 4)]
    book = workbook(data=[["t", "y", "p"], *([time, 1, 2] for time in times)])
    for content in (book, parquet(t=times, y=[1, 1], p=[2, 2])):
        assert [x["t"] for x in run(content, "--by=t")] == ["2024-01-02", "2024-01-02T03:04:00"]


def test_a_named_index_that_counts_is_a_column(run):
    content = CLEAN.set_axis(pd.RangeIndex(5, 13, 2, name="id")).to_parquet()
    assert [row["id"] for row in run(content, "--by=id")] == ["5", "7", "9", "11"]


def test_a_message_names_what_cannot_be_read(run):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as file:
        file.writestr("a.csv", "y,p\n1,2\n")
    assert "a zip archive" in run(archive.getvalue(), fails=True)
    assert "zstd" in run(pa.compress(b"y,p\n1,2\n", "zstd", asbytes=True), fails=True)
    assert "as Parquet" in run(b"ARROW1\0\0", fails=True)
    assert "start it with '# '" in run("y,p\n1,2\n3,4\nPage 1 of 1\n", fails=True)
    assert "as 1 and 0" in run("y,p\nTrue,0.9\nFalse,0.2\n", fails=True)
    assert "% or currency" in run("y,p\n$1.50,1.5%\n2,3\n", fails=True)


def test_json_lines_give_one_answer_by_arrow_and_without(run, write, cut_text):
    records = [{"g": i % 3, "y": i, "p": i + 0.5, "ok": i > 0} for i in range(3000)]
    records[2500]["p"] = "2500.5"
    cut_text(4000)
    file = write("lines", "\n".join(map(json.dumps, records)))
    scores = run(file, "--by=g", "--where=ok==true")
    assert [(x["g"], x["n"], x["mae"]) for x in scores] == [
        ("0", 999, 0.5),
        ("1", 1000, 0.5),
        ("2", 1000, 0.5),
    ]
    assert read_table(file)["p"].tolist() == [i + 0.5 for i in range(3000)]


def test_reading_changes_nothing_in_the_process(write):
    before = csv.field_size_limit(), list(warnings.filters)
    assert len(read_table(write("a", workbook(data=[["y", "p"], [1, 2]])))) == 1
    assert len(read_table(write("b", f'g,y\n"{"x" * 200_000}\n",1\n'))["g"][0]) == 200_000
    assert (csv.field_size_limit(), warnings.filters) == before


def open_document(repeats=1):
    """A header and a row. As in any such file, a million empty rows follow."""
    names = ("office", "table", "text")
    spaces = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in names)
    word = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'
    empty = '<table:table-cell table:number-columns-repeated="90"/>'
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'.format
    table = (
        row(1, word.format("y") + word.format("p") + empty)
        + row(repeats, number.format(1) + number.format(4) + empty + number.format(0))
        + row(10**6, empty)
    )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet><table:table "
            f'table:name="a">{table}</table:table></office:spreadsheet></office:body>'
            "</office:document-content>",
        )
    return buffer.getvalue()


def test_an_open_document_sheet(run):
    assert run(open_document())[0]["mae"] == 3


def test_periods_in_parquet_are_the_dates_that_they_start_on(tmp_path):
    months = pd.PeriodIndex(["2024-02", "2024-01", None, "2024-01"], freq="M")
    CLEAN.assign(month=months).to_parquet(path := tmp_path / "months.parquet")
    table = score_file(path, "y", "p", by="month")
    assert (table.month[:2].tolist(), table.n.tolist()) == (["2024-01-01", "2024-02-01"], [2, 1, 1])
