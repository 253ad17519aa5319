"""An XLSX workbook as the CSV that Excel would save, so that both are read by the same rules."""

import io
import re
import zipfile
from functools import cache
from xml.parsers import expat

from es_lab.errors import InputError, check_count
from es_lab.tables.limits import MAX_SHEET_CELLS, MAX_UNPACKED_MB, MB
from es_lab.tables.reading import Reading
from es_lab.tables.text import write_rows
from es_lab.wording import listed

MAX_PARTS = 1_000
LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")  # 1.234 could be misread, 1.2340 cannot
# Rows with only a style, which may go down to the sheet's last.
EMPTY_ROW = re.compile(rb'<row r="[^<>]*+(?:(?<=/)>|>(?:<c [^<>]*/>)*+</row>)')


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def workbook_as_csv(data: bytes, how: Reading) -> bytes:
    """The chosen sheet, or else the first visible one with several rows and columns."""
    import python_calamine as calamine

    try:
        workbook, shown = calamine.load_workbook(_measured_copy(data)), calamine.SheetVisibleEnum
        how.sheets = [tab.name for tab in workbook.sheets_metadata if tab.visible == shown.Visible]
        if how.sheet and how.sheet not in workbook.sheet_names:
            raise InputError(f"There is no sheet {listed([how.sheet])}, only {listed(how.sheets)}.")
        names = [how.sheet] if how.sheet else how.sheets
        sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        sheet = max(sheets, key=lambda sheet: min(sheet.height, sheet.width, 2))
        how.sheet, how.separator = sheet.name, ","
        return write_rows(map(_as_text, row) for row in sheet.iter_rows()) if sheet.height else b""
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a panic in calamine's Rust is no Exception
        raise InputError("The file is a zip archive, but no readable XLSX workbook.") from None


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + "0" if LIKE_THOUSANDS.fullmatch(text) else text
    return str(cell).upper() if isinstance(cell, bool) else str(cell).removesuffix(" 00:00:00")


def _measured_copy(data: bytes) -> io.BytesIO:
    """Calamine allocates whatever a file asks for, so it is given only what was measured here."""
    archive, copy, meter = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO(), _Meter()
    parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
    check_count(len(parts), MAX_PARTS, "parts")
    _check_unpacked(sum(part.file_size for part in parts) // 5)  # empty rows may be most of it
    parts.sort(key=lambda part: "sharedstrings" not in part.filename.lower())
    archive.getinfo("xl/workbook.xml")  # other zipped formats are not measured
    kept = 0
    with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as repacked:
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            parser = meter.new_parser()
            with archive.open(part) as source, repacked.open(part.filename, "w") as target:
                while chunk := source.read(MB):
                    chunk = EMPTY_ROW.sub(b"", chunk)
                    _check_unpacked(kept := kept + len(chunk))
                    parser.Parse(chunk)
                    target.write(chunk)
            parser.Parse(b"", True)
    copy.seek(0)
    return copy


def _check_unpacked(size: float) -> None:
    check_count(size / MB, MAX_UNPACKED_MB, "MB once unpacked. Save it as CSV")


class _Meter:
    """Follows a workbook's XML, and refuses sheets that would fill the memory once loaded.

    A tiny file can do that with two cells far apart, or one long string used in every cell.
    """

    def __init__(self) -> None:
        self.string_sizes: list[int] = []
        self.text_size = self.cells = 0

    def new_parser(self) -> expat.XMLParserType:
        self.row = self.column = self.height = self.width = 0
        self.inside = ""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self.start
        parser.CharacterDataHandler = self.characters
        return parser

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self.column += 1
            if place := attributes.get("r"):
                letters = place.rstrip("0123456789")
                self.row, self.column = int(place[len(letters) :]), _column_number(letters)
            self.inside = "string cell" if attributes.get("t") == "s" else "cell"
        elif tag in ("v", "is") and self.inside:  # a value: cells with only a style are free
            self.height, self.width = max(self.height, self.row), max(self.width, self.column)
            self.cells += 1
            span = max(self.cells, (self.height - 1) * self.width)
            check_count(span / 1.1, MAX_SHEET_CELLS, "cells in its sheets. Save it as CSV")
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "si":
            self.inside = "string"
            self.string_sizes.append(0)
            check_count(len(self.string_sizes), MAX_SHEET_CELLS, "texts")
        elif tag == "sst":
            check_count(int(attributes.get("uniqueCount", 0)), MAX_SHEET_CELLS, "texts")

    def characters(self, text: str) -> None:
        if self.inside == "string":
            self.string_sizes[-1] += len(text.encode())
        elif self.inside == "string cell" and text.strip().isdigit():
            self.text_size += self.string_sizes[int(text)]
            _check_unpacked(2 * self.text_size)


@cache
def _column_number(letters: str) -> int:
    """A is 1, Z is 26 and AA is 27."""
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(letters)
    return sum(26**power * (ord(c) - 64) for power, c in enumerate(reversed(letters.upper())))
