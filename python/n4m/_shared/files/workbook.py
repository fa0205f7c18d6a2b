"""The cells of a workbook, as people see them. calamine reads the values, and a search through the
XML of an xlsx file finds what calamine does not tell: hidden rows, formulas and error values."""

import contextlib
import html
import re
import zipfile
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple
from xml.etree import ElementTree

from n4m._shared.binding import N4mError
from n4m._shared.extras import import_extra

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CELLS = 30_000_000  # calamine holds the whole rectangle from A1 to the last value

_FORMULA = re.compile(
    rb'<c [^>]*?\br="([A-Z]+)(\d+)"([^>]*)>\s*<f\b([^>]*?)(?:/>|>([^<]*)</f>)\s*(?:<v>([^<]*))?'
)
_ERROR = re.compile(
    rb'<c (?=[^>]*\bt="e")[^>]*?\br="([A-Z]+)(\d+)"[^>/]*>(?:[^<]|</?f\b)*<v>([^<]*)'
)
_SUMS_UP = re.compile(
    rb"(?:_xlfn\.)?(?:SUM|AVERAGE|MEDIAN|MIN|MAX|COUNTA?|(?:STDEV|VAR)[.\w]*|SUBTOTAL)"
    rb"\((?:\d+,)?\$?([A-Z]+)\$?\d+:\$?\1\$?\d+\)|SUBTOTAL\(\d+,\w*\[[^@]*\]\)"
)


class Sheet(NamedTuple):
    """Rows and columns count from 0. An empty cell is ""."""

    rows: list[list[Any]]
    hidden: list[int]
    totals: dict[int, set[int]]  # the cells whose formulas sum up their own columns

    def put(self, i: int, j: int, text: str) -> None:
        self.rows.extend([] for _ in range(i + 1 - len(self.rows)))
        self.rows[i] += [""] * (j + 1 - len(self.rows[i]))
        self.rows[i][j] = text


class Workbook:
    def __init__(self, file: BinaryIO) -> None:
        calamine = import_extra("python_calamine", "excel")
        self._parts: dict[str, str] = {}
        self._is_ods = False  # whose merged cells calamine does not tell
        with _damage_refused():
            if zipfile.is_zipfile(file):
                self._open_archive(file)
            file.seek(0)
            self._book = calamine.CalamineWorkbook.from_filelike(file)
        sheets = [
            x for x in self._book.sheets_metadata if x.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        self.is_visible = {x.name: x.visible == calamine.SheetVisibleEnum.Visible for x in sheets}
        self.tells_hidden_rows = bool(self._parts)

    def _open_archive(self, file: BinaryIO) -> None:
        self._archive = archive = zipfile.ZipFile(file)
        names = archive.namelist()
        self._is_ods = "mimetype" in names
        if not {"[Content_Types].xml", "mimetype"} & set(names):
            raise N4mError("this is a zip archive, and no workbook; unpack it first")
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise N4mError("the limit for an unpacked workbook is 1 GB; save the sheet as CSV")
        if self._is_ods:  # all of whose sheets calamine reads at once
            for table in archive.read("content.xml").split(b"<table:table ")[1:]:
                width = max(
                    _extent(row, b"cell", b"columns") for row in table.split(b"</table:table-row>")
                )
                name = table.partition(b'name="')[2].partition(b'"')[0].decode()
                _refuse_size(name, width * _extent(table, b"row", b"rows"))
        if "xl/workbook.xml" in names:
            book = archive.read("xl/workbook.xml")
            # Libraries that write formulas store 0 for them, and ask for a calculation.
            self._is_uncalculated = bool(re.search(rb'fullCalcOnLoad="(1|true)"', book))
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            paths = {link.get("Id"): link.get("Target", "") for link in links}
            for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
                path = paths[next(x for key, x in sheet.items() if key.endswith("}id"))]
                self._parts[sheet.get("name", "")] = path[1:] if path[0] == "/" else f"xl/{path}"

    def sheet(self, name: str) -> Sheet:
        with _damage_refused():
            xml = self._archive.read(self._parts[name]) if self._parts else b""
            if prefix := re.search(rb"<(\w+:)worksheet\b", xml[:1000]):
                xml = xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
            if wide := set(re.findall(rb' r="([A-Z][A-Z]+)\d+"[^>/]*>', xml)):
                height = max(map(int, re.findall(rb' r="[A-Z]+(\d+)"[^>/]*>', xml)))
                _refuse_size(name, height * (1 + max(map(_column, wide))))
            # To find merged cells, calamine parses the sheet a second time.
            below_cells = xml[xml.rfind(b"sheetData") :]
            may_merge = b"<mergeCell" in below_cells if self._parts else not self._is_ods
            read = self._book.get_sheet_by_name(name, load_merged_cells=may_merge)
            _refuse_size(name, (read.end[0] + 1) * (read.end[1] + 1) if read.end else 0)
            sheet = Sheet(read.to_python(skip_empty_area=False), [], {})
            if b"hidden" in xml:
                tags = re.findall(rb'<row\b[^>]* hidden="(?:1|true)"[^>]*', xml)
                sheet.hidden.extend(int(re.findall(rb' r="(\d+)', tag)[0]) - 1 for tag in tags)
            if b"</f" in xml:
                self._note_formulas(xml, sheet)
            # calamine gives them as empty cells, and a row of them would pass for a blank one.
            for letters, number, error in _ERROR.findall(xml) if b't="e"' in xml else ():
                sheet.put(int(number) - 1, _column(letters), error.decode())
            width = max(map(len, sheet.rows), default=0)
            for row in (row for row in sheet.rows if len(row) < width):
                row += [""] * (width - len(row))
            # A merged cell is stored in its first row, but people read it as holding for all.
            for (top, j), (bottom, _) in (may_merge and read.merged_cell_ranges) or ():
                for row in sheet.rows[top + 1 : bottom + 1]:
                    if j < len(row) and row.count("") < len(row):
                        row[j] = sheet.rows[top][j]
        return sheet

    def _note_formulas(self, xml: bytes, sheet: Sheet) -> None:
        shared: dict[bytes, bool] = {}
        for letters, number, cell, kind, formula, value in _FORMULA.findall(xml):
            i, j = int(number) - 1, _column(letters)
            match = _SUMS_UP.fullmatch(formula)
            sums_up = bool(match) and match[1] in (letters, None)  # type: ignore[index]
            for group in re.findall(rb'si="(\d+)"', kind) if kind else ():
                sums_up = shared.setdefault(group, sums_up)
            if sums_up:
                sheet.totals.setdefault(i, set()).add(j)
            if (value == b"0" and self._is_uncalculated) or not (value or b'"str"' in cell):
                sheet.put(i, j, f"={html.unescape(formula.decode())}")


def _column(letters: bytes) -> int:
    return sum((x - ord("@")) * 26**k for k, x in enumerate(reversed(letters))) - 1


def _extent(xml: bytes, element: bytes, axis: bytes) -> int:
    """In ods, how many rows or cells there are up to the last value. One may stand for many."""
    xml = xml[: xml.find(b">", xml.rfind(b"value-type="))] if b"value-type=" in xml else b""
    repeats = re.findall(rb'number-%s-repeated="(\d+)"' % axis, xml)
    return xml.count(b"<table:table-" + element) + sum(int(n) - 1 for n in repeats)


def _refuse_size(name: str, n_cells: int) -> None:
    if n_cells > MAX_CELLS:
        raise N4mError(
            f"the sheet {name!r} spans {n_cells:,} cells, and the limit is {MAX_CELLS:,}; delete "
            "cells that lie far from the table, or save it as CSV"
        )


@contextlib.contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except (N4mError, MemoryError):
        raise
    except Exception as error:  # a damaged workbook can raise nearly anything
        raise N4mError(f"the workbook is damaged or protected ({error})") from None
