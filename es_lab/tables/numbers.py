"""Which columns hold numbers, and whether their decimal mark is a point or a comma."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from es_lab.errors import InputError
from es_lab.tables.reading import Reading
from es_lab.wording import listed

FORMULA_ERROR = re.compile(r"#([^a-z\s]+[!?]|N/?[ABDV]|\w/\w)")  # in any language
# These mean "missing" among numbers only: among words, NA may be North America.
MISSING = {"", "#N/A", "NA", "na", "N/A", "n/a", "<NA>", "NULL", "null", "None", "none", *"?-."}
GROUPING = " \u00a0\u202f'’"
CURRENCIES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|MXN|ZAR|SEK|NOK|DKK|PLN|CZK|HUF|TRY|RUB"
CURRENCIES += "|zł|Kč|Ft|lei|kr|Rs|руб"  # noqa: RUF001
MONEY = rf"(?:[A-Z]{{0,2}}\$|[€£¥￥₹₽₩₺₪₫฿₴元円]|(?:{CURRENCIES})\.?)"
GAP = "[ \u00a0\u202f]*"


def _number_pattern(decimal: str, thousands: str) -> str:
    group = f"[{thousands}{GROUPING}]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    digits = rf"(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    before, after = f"(?:{MONEY}{GAP})?", f"(?:{GAP}(?:%|{MONEY}))?"
    number = rf"(?:[-+−]?{before}|{before}-){digits}(?:[eE][-+]?\d+|{after})"
    # To accountants, $(5) is -5 and $- is 0.
    accounting = rf"{before}\({before}{digits}{after}\)|{MONEY}{GAP}-|-{GAP}{MONEY}"
    accounting += rf"|(?:{whole})[{decimal}]\d+-"  # 5.00- is -5, but 5- may be a school grade
    return rf"^(?:{number}|{accounting}|[-+]?(?i:nan|inf|infinity))$"


NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}  # by decimal mark
_MATCH = {mark: re.compile(pattern, re.ASCII).match for mark, pattern in NUMBER.items()}


def is_number(cell: str, marks: str = ".,") -> bool:
    return any(_MATCH[mark](cell) for mark in marks)


def as_numbers(cells: pa.ChunkedArray, marks: str = ".,") -> pa.ChunkedArray:
    """The cells as float64, null where one is no number, by the decimal mark that fits most."""
    return min((_read(cells, mark) for mark in marks), key=lambda values: values.null_count)


def convert_numbers(columns: dict[str, pa.ChunkedArray], rows: np.ndarray, how: Reading) -> None:
    """Turn the columns of numbers into float64, in place, and make every missing cell null."""
    if unknown := sorted({*how.numbers, *how.text} - {*columns}):
        raise InputError(f"There is no column {listed(unknown)}, only {listed([*columns])}.")
    proven, undecided = set(), {}  # decimal marks; columns that are all like 1,234 or 1.234
    for name, text in columns.items():
        marked = text.filter(pc.starts_with(text, "#")).unique().to_pylist()
        columns[name] = text = _without(text, {"", *filter(FORMULA_ERROR.fullmatch, marked)})
        cells = _without(text, MISSING)
        first = cells.drop_null()[:20].to_pylist()  # these settle most columns at once
        fits = {mark: sum(is_number(cell, mark) for cell in first) for mark in NUMBER}
        if name in how.text or not (any(fits.values()) or name in how.numbers):
            continue
        tried = {mark: _read(cells, mark) for mark in fits if fits[mark] == max(fits.values())}
        values = min(tried.values(), key=lambda values: values.null_count)
        if len(odd := np.flatnonzero(pc.and_(cells.is_valid(), values.is_null()))):
            how.odd_cells[name] = len(odd), [(int(rows[i]), text[i].as_py()) for i in odd[:3]]
            if name not in how.numbers:
                continue
        columns[name], how.gaps[name] = values, text.filter(cells.is_null()).unique().to_pylist()
        marks = [mark for mark in tried if tried[mark].null_count == values.null_count]
        if len(marks) == 1:
            proven.add(marks[0])
        elif len(differ := np.flatnonzero(np.abs(pc.subtract(*tried.values())) > 0)):
            undecided[name] = tried, rows[differ[0]], text[differ[0]].as_py()

    how.decimal = how.decimal or (proven.pop() if len(proven) == 1 else None)
    for name, (tried, row, cell) in undecided.items():
        if not how.decimal and ("," in cell or how.separator == ";"):  # ; hints at decimal commas
            place = f"Row {row}, column {listed([name])}: {listed([cell])}"
            raise InputError(f"{place} could be a decimal or thousands. Choose the decimal mark.")
        columns[name] = tried[how.decimal or "."]


def _without(cells: pa.ChunkedArray, words: set[str]) -> pa.ChunkedArray:
    return pc.if_else(pc.is_in(cells, pa.array(words)), None, cells)


def _read(cells: pa.ChunkedArray, mark: str) -> pa.ChunkedArray:
    with suppress(pa.ArrowInvalid):
        if mark == "." or not pc.any(pc.match_substring(cells, ".")).as_py():
            return cells.cast(pa.float64())
    cells = pc.if_else(pc.match_substring_regex(cells, NUMBER[mark]), cells, None)
    thousands = "," if mark == "." else "."
    cells = pc.replace_substring_regex(cells, f"{MONEY}|[{thousands}{GROUPING})]", "")
    if pc.any(pc.ends_with(cells, "-")).as_py():  # rare, and the pattern is slow
        cells = pc.replace_substring_regex(cells, r"^(.*\d)-$", r"-\1")
    for old, new in ((",", "."), ("−", "-"), ("(", "-"), ("%", "e-2")):
        cells = pc.replace_substring(cells, old, new)
    return pc.if_else(pc.equal(cells, "-"), "0", cells).cast(pa.float64())
