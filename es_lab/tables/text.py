"""Delimited text: its encoding, its separator and its rows."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import charset_normalizer

from es_lab.errors import InputError, check_count
from es_lab.tables.limits import MAX_COLUMNS, MAX_ROW_BYTES
from es_lab.tables.numbers import is_number
from es_lab.tables.reading import Reading

SEPARATORS = "\t;|,"  # the first wins a tie, as commas have other uses
SEPARATOR_LINE = re.compile(rb'"?sep=([\t;|,:^~ ])"?(?=[\r\n])', re.IGNORECASE)  # written for Excel
SPACED_CELL = r'(?:"[^"]*"|-?\d+,\d+|[^\s",;|]+)'
SPACED_ROW = re.compile(f"{SPACED_CELL}(?: +{SPACED_CELL})+")
ONE_NUMBER = re.compile(r"-?[\d.]+(,\d+)?(e[-+]?\d+)?|nan|", re.IGNORECASE)
NON_LATIN = re.compile(rb"[\x80-\xff]{3}")
WESTERN = ["utf_8", "utf_16", "cp1252", "cp1250"]
ENCODINGS = [*WESTERN, "cp1251", "cp1253", "cp1254", "gbk", "cp932", "cp949", "big5"]


def to_utf8(data: bytes, how: Reading | None = None) -> bytes:
    how = how or Reading()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old XLS workbook, or has a password. Save it as XLSX or CSV.")
    if not how.encoding:  # progress bars and symbols look like noise, hence the threshold
        matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=100)
        fitting = [name for match in matches for name in match.could_be_from_charset]
        # Hardly any bytes are UTF-8 by accident, and lone accents or £ signs are Western.
        preferred = WESTERN if data.isascii() or not NON_LATIN.search(data) else ["utf_8"]
        how.encoding = next((name for name in preferred + fitting if name in fitting), "utf_8")
        if not how.encoding.startswith("utf"):
            start = max(len(data) - len(data.lstrip(bytes(range(128)))) - 40, 0)  # of such words
            words = re.split(r'[\t\r\n ,;|"]', data[start:][:2000].decode(how.encoding, "ignore"))
            how.unsure_words = [word for word in dict.fromkeys(words) if not word.isascii()][:3]
    try:
        text = data.decode(how.encoding).removeprefix("\ufeff").encode()
    except (LookupError, ValueError):
        text = None
    if text is None or b"\0" in text:
        raise InputError(f"The file is neither text (in {how.encoding!r}) nor an XLSX workbook.")
    if not text or text.isspace():
        raise InputError("The file is empty.")
    return text


def find_separator(text: bytes) -> str:
    if declared := SEPARATOR_LINE.match(text):
        return declared[1].decode()
    sample = text[:100_000].decode(errors="ignore").strip("\r\n")
    lines = [line.strip(" ") for line in sample.splitlines()[:40]] or [""]
    if not set(lines[0]) & set(SEPARATORS) and all(map(ONE_NUMBER.fullmatch, lines[1:])):
        return "\t"  # a single column, so its commas are decimal commas
    if sum(map(bool, map(SPACED_ROW.fullmatch, lines))) > sum(map(bool, lines)) * 2 / 3:
        return " "
    return max(SEPARATORS, key=lambda separator: _tidiness(lines, separator))


def _tidiness(lines: list[str], separator: str) -> float:
    """The right separator gives many rows of one width, and leaves their numbers whole."""
    by_width: dict[int, float] = defaultdict(float)
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        if len(row) > 1:
            by_width[len(row)] += 1 + sum(map(is_number, row)) / len(row)
    return max(by_width.values(), default=0)


def read_rows(text: bytes, separator: str) -> Iterator[list[str]]:
    """The rows one at a time, however ragged."""
    stream = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="")
    rows_read = row_size = 0

    def lines() -> Iterator[str]:
        nonlocal row_size
        while line := stream.readline(MAX_ROW_BYTES + 1):
            row_size += len(line)
            check_count(row_size, MAX_ROW_BYTES, "characters in one row")
            yield line
        if row_size:  # the text ended in the middle of a row
            raise csv.Error

    try:
        for row in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            check_count(len(row), MAX_COLUMNS, "columns")
            rows_read, row_size = rows_read + 1, 0
            yield row
    except csv.Error:
        raise InputError(
            f"Row {rows_read + 1} has a quotation mark that is never closed, or an overlong cell."
        ) from None


def write_rows(rows: Iterable[Iterable[str]]) -> bytes:
    stream = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="")
    csv.writer(stream).writerows(rows)
    return stream.detach().getvalue()
