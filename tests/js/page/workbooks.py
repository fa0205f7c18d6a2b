"""Prints the workbooks of workbook.test.js, as two other libraries write them."""

import base64
import datetime
import io
import json
import zipfile

import openpyxl
import xlsxwriter

HEADER = ["g", "y", "pred"]


def saved(book):
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def with_formulas(rows):
    """A tuple is a formula and its value."""
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for i, row in enumerate(rows):
            for j, x in enumerate(row):
                sheet.write(i, j, *((x[0], None, x[1]) if isinstance(x, tuple) else (x,)))
    return buffer.getvalue()


def of_a_lab():
    first = [["Run 12"], [], HEADER, ["a", 1.125, 2], [None, 987, 988], ["b", 0.1 + 0.2, 1e-7]]
    book = workbook(Notes=[["By: me"]], First=first, Old=[HEADER, ["a", 1, 9], ["a", 2, 4]])
    book["First"].merge_cells("A4:A5")
    book["First"].row_dimensions[6].hidden = True
    book["Old"].sheet_state = "hidden"
    return saved(book)


def with_a_flipped_digit():
    whole = zipfile.ZipFile(io.BytesIO(saved(workbook(a=[HEADER, ["a", 12345, 2], ["a", 3, 4]]))))
    with zipfile.ZipFile(stored := io.BytesIO(), "w") as archive:
        for name in whole.namelist():
            archive.writestr(name, whole.read(name))
    return stored.getvalue().replace(b"12345", b"12344")


def with_a_far_cell():
    book = workbook(a=[HEADER, ["a", 1, 2]])
    book["a"]["XFD5000"] = 1
    return saved(book)


ROWS = [HEADER, ["a", 1, 2], ["b", 2, 4], ["c", 7, 4]]
LABELS = [0.5, 2, datetime.date(2024, 1, 2), datetime.datetime(2024, 1, 2, 3, 4, 5), True, 'x "y"']
BOOKS = {
    "lab": of_a_lab(),
    "labels": saved(workbook(a=[HEADER, *([x, 1.5, i] for i, x in enumerate(LABELS))])),
    "comma": saved(workbook(a=[HEADER, ["a", 1.125, "2,5"], ["b", 2.25, 4]])),
    "ambiguous": saved(workbook(a=[HEADER, ["a", 1.125, "1.020"], ["b", 2.25, 4]])),
    "summary": with_formulas([*ROWS, ["z", ("=MAX(B2:B4)", 7), ("=MAX(C2:C4)", 4)]]),
    "forecast": with_formulas([*ROWS, ["z", 5, ("=AVERAGE(C2:C4)", 3.25)]]),
    "uncalculated": with_formulas([HEADER, ["a", 10, "=B2*1.1"], ["b", 20, "=B3*1.1"]]),
    "valueless": saved(workbook(a=[HEADER, ["a", 10, "=B2*1.1"], ["b", 20, "=B3*1.1"]])),
    "errors": with_formulas([*ROWS, [None, *[("=1/0", "#DIV/0!")] * 2]]),
    "flipped": with_a_flipped_digit(),
    "far": with_a_far_cell(),
}
print(json.dumps({name: base64.b64encode(book).decode() for name, book in BOOKS.items()}))
