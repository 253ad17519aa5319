"""The one table reader: CSV, TSV or XLSX as people save it, in any locale.

bytes -> text (text.py, excel.py) -> named columns of text (layout.py, cells.py) -> numbers.py.
Cells stay in Arrow arrays throughout, as a Python string for each would take ten times the memory.
"""

import re
from typing import Any

import pandas as pd
import pyarrow as pa

from es_lab.errors import InputError, check_count
from es_lab.tables.cells import read_cells
from es_lab.tables.excel import is_workbook, workbook_as_csv
from es_lab.tables.limits import MAX_BYTES, MAX_CELLS, MAX_ROWS, check_bytes
from es_lab.tables.numbers import convert_numbers
from es_lab.tables.reading import Reading
from es_lab.tables.text import find_separator, to_utf8


def read_table(data: bytes, how: Reading | None = None, **corrections: Any) -> pd.DataFrame:
    """Columns of numbers come as float64 and the others as str, with NaN where one is missing.

    The keywords are a `Reading`'s. Pass a `Reading` instead to see what was worked out.
    """
    if re.match(rb'\s*(\[\s*[{[]|{\s*"|<(\?xml|!doctype|html|table))', data[:100].lower()):
        raise InputError("This is JSON, XML or a web page, not a table. Save it as CSV or XLSX.")
    how = how or Reading(**corrections)
    columns = read_columns(data, MAX_ROWS, how)
    frame = pd.DataFrame({name: columns.pop(name).to_pandas() for name in [*columns]}, copy=False)
    pa.default_memory_pool().release_unused()
    gaps = {name: words for name, words in how.gaps.items() if any(words)}
    frame.attrs = {"odd_cells": how.odd_cells, "gaps": gaps, "decimal": how.decimal}
    return frame


def read_columns(data: bytes, max_rows: int, how: Reading) -> dict[str, pa.ChunkedArray]:
    """The table as Arrow columns, which can tell a missing number (null) from a written NaN."""
    check_bytes(data, MAX_BYTES)
    text = workbook_as_csv(data, how) if is_workbook(data) else to_utf8(data, how)
    how.separator = how.separator or find_separator(text)
    columns, row_numbers = read_cells(text, how, max_rows)
    del text
    check_count(len(row_numbers) * len(columns), MAX_CELLS, "cells")
    convert_numbers(columns, row_numbers, how)
    return columns
