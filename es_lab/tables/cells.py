"""Delimited text as a header and columns of stripped text, without its blank rows and columns."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from es_lab.errors import InputError, check_count
from es_lab.tables.layout import find_header, header_and_start
from es_lab.tables.limits import MAX_CELLS, MAX_ROW_BYTES
from es_lab.tables.reading import Reading
from es_lab.tables.text import read_rows, write_rows

HEAD_ROWS = 100
BLANK_ALLOWANCE = 3  # before parsing, titles and blank rows are still counted with the rest


def read_cells(
    text: bytes, how: Reading, max_rows: int
) -> tuple[dict[str, pa.ChunkedArray], np.ndarray]:
    """The columns by name, and each row's number in the file."""
    separator = how.separator or ","
    head = [[cell.strip() for cell in row] for row in islice(read_rows(text, separator), HEAD_ROWS)]
    how.first_rows = head
    if not any(map(any, head[how.header_row or 0 :])):
        raise InputError(f"The table has no rows to read in its first {HEAD_ROWS} lines.")
    how.header_row = find_header(head) if how.header_row is None else how.header_row
    header, start = header_and_start(head, how.header_row)
    width = len(header)

    # A spreadsheet may save blank rows down to its last. Some stay, as one may close a quotation.
    last_filled = len(text.rstrip(f'{separator}" \r\n'.encode()))
    if end := re.compile(rb"[\r\n]").search(text, last_filled + 1000):
        text = text[: end.end()]
    lines = max(text.count(b"\n"), text.count(b"\r"))
    check_count(lines * width / BLANK_ALLOWANCE, MAX_CELLS, "cells")
    check_count(lines / BLANK_ALLOWANCE, max_rows, "rows")
    columns = _parse(text, separator, start, width)
    for index, column in enumerate(columns):  # in place, to hold one copy of the table
        columns[index] = pc.utf8_trim_whitespace(column)

    # Files that were joined end to end repeat their header.
    keep = ~(_rows_equal_to([""] * width, columns) | _rows_equal_to(header, columns))
    if not keep.any():
        raise InputError("The table has no rows below its header.")
    check_count(keep.sum(), max_rows, "rows")
    for index, column in enumerate(columns):
        columns[index] = column if keep.all() else column.filter(keep)
    used = [i for i in range(width) if header[i] or pc.any(pc.not_equal(columns[i], "")).as_py()]
    names = _unique_names([header[i] for i in used])
    table = {name: columns[i] for name, i in zip(names, used, strict=True)}
    if header[used[0]] in ("", "Unnamed: 0") and any(header[1:]) and _is_index(table[names[0]]):
        del table[names[0]]
    return table, np.flatnonzero(keep) + start + 1


def _unique_names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, title in enumerate(header, 1):
        name = " ".join(title.split()) or f"column {position}"
        while name in names:
            name += f" ({position})"
        names[name] = None
    return list(names)


def _is_index(column: pa.ChunkedArray) -> bool:
    """Are these the row numbers that pandas or R saved? They may be shuffled, or start again."""
    if not pc.all(pc.match_substring_regex(column, r"^-?\d+(\.0*)?$")).as_py():
        return False
    values = column.cast(pa.float64()).to_numpy()
    return len(np.unique(values)) == len(values) or np.mean(values[1:] == values[:-1] + 1) > 0.7


def _parse(text: bytes, separator: str, start: int, width: int) -> list[pa.ChunkedArray]:
    """Arrow is quick, but takes tidy text only. Python's csv module tidies the rest for it."""
    with suppress(pa.ArrowInvalid):
        if separator != " " and text.count(b'"') % 2 == 0 and f'{separator} "'.encode() not in text:
            return _parse_tidy(text, separator, start, width)
    return _parse_tidy(write_rows(_padded(text, separator, start, width)), ",", 0, width)


def _parse_tidy(text: bytes, separator: str, start: int, width: int) -> list[pa.ChunkedArray]:
    names = list(map(str, range(width)))
    read = arrow_csv.ReadOptions(column_names=names, skip_rows_after_names=start)
    read.use_threads, read.block_size = False, 8 * MAX_ROW_BYTES
    parse = arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=True)
    parse.ignore_empty_lines = False
    convert = arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
    return arrow_csv.read_csv(pa.BufferReader(text or b"\n"), read, parse, convert).columns


def _padded(text: bytes, separator: str, start: int, width: int) -> Iterator[list[str]]:
    for number, row in enumerate(islice(read_rows(text, separator), start, None), start + 1):
        # Between spaces, nothing tells which cell a short row lacks.
        if "".join(row[width:]).strip() or (separator == " " and any(row) and len(row) < width):
            raise InputError(
                f"Row {number} has {len(row)} cells, but the table has {width} columns. Check "
                "the header row, and put quotation marks around cells that hold the separator."
            )
        yield row[:width] + [""] * (width - len(row))


def _rows_equal_to(row: list[str], columns: list[pa.ChunkedArray]) -> np.ndarray:
    equal = np.ones(len(columns[0]), dtype=bool)
    for cell, column in zip(row, columns, strict=True):
        if equal.any():
            equal &= pc.equal(column, cell).to_numpy().astype(bool)
    return equal
