"""Logs that are tables, such as Keras' and Lightning's CSV, and lists of numbers."""

import re

import numpy as np
import pyarrow as pa

from es_lab.errors import InputError, check_count
from es_lab.logs import naming
from es_lab.logs.log import MAX_ROWS, MAX_SERIES, UNNAMED, Log, Series, tidied
from es_lab.tables import Reading, read_columns
from es_lab.tables.numbers import as_numbers
from es_lab.wording import listed

BARE_LIST = re.compile(
    rb"(?i)\s*+(?:([a-z][\w ./]*+)[:=] *+)?\(?((?:[-+\d.,;\se]++|nan|inf|NA)++)\)?\s*"
)
ROWS_IN_BRACKETS = re.compile(rb"(?i)\s*+(?:\w+ ?= ?)?[(\[](?:[-+\d.,\se()[\]]++|nan|inf)++")
PANDAS_FOOTER = re.compile(rb"\n(?:Name: (.+?), )?dtype: \w+\s*\Z")


def read_tabular(data: bytes) -> Log:
    columns = read_columns(data, MAX_ROWS, reading := Reading())
    check_count(len(columns), MAX_SERIES, "series")
    if all(map(_splits_brackets, filter(any, reading.first_rows))):
        raise InputError("Each number in brackets needs a name, as in 'epoch 3 val_loss 0.41'.")
    series, flaws = {}, {}
    for name, column in columns.items():
        is_label = naming.counts(name) == "run" or name.lower() in naming.PHASES
        if name in reading.odd_cells and not is_label:
            column = as_numbers(column)
            if odd := [cell for cell in reading.odd_cells[name][1] if cell[1] != "No log"]:
                flaws[name] = f"Row {odd[0][0]} of {listed([name])} is {listed([odd[0][1]])}"
        is_copy = name.endswith(("__MIN", "__MAX", " - _step"))  # wandb
        is_empty = column.null_count == len(column)
        if (is_label or column.type == pa.float64()) and not (is_copy or is_empty):
            series[name] = Series(np.flatnonzero(column.is_valid()), np.array(column.drop_null()))
    if len(series) > 1 and "column 1" in series and (unit := _unit(series["column 1"].values)):
        series[unit] = series.pop("column 1")
    if not any(map(naming.is_validation, series)):  # lest another series take its place
        for name in filter(naming.is_validation, columns):
            series[name] = Series(np.empty(0, int), np.empty(0))
            flaws[name] = f"Each cell of {listed([name])} is blank or text"
    names = set(map(naming.plain, series))
    if "eval runtime" in names or {"Training Loss", "Validation Loss"} <= columns.keys():
        return Log("transformers history table", series, "transformers", flaws=flaws)
    if _is_from_lightning({name.lower(): each for name, each in series.items()}):
        series = tidied(series, ("epoch", "step"))
        return Log("Lightning metrics.csv", series, "lightning", flaws=flaws)
    source = ("Keras CSVLogger", "keras") if {"epoch", "loss"} <= names else ("Table", None)
    return Log(source[0], tidied(series), source[1], flaws=flaws)


def _splits_brackets(row: list[str]) -> bool:
    return any(
        cell.count("(") > cell.count(")") or cell.count("[") > cell.count("]") for cell in row
    )


def _unit(values: np.ndarray) -> str | None:
    """What a column without a name counts, if it counts."""
    if len(values) < 2 or not np.all(np.isfinite(values) & (values == values.round())):
        return None
    gap = np.diff(values).min()
    return None if gap < 1 else "epoch" if gap == 1 else "step"


def _is_from_lightning(series: dict[str, Series]) -> bool:
    """It gives training and validation rows of their own, and checks at steps n - 1, 2n - 1..."""
    if not {"epoch", "step"} <= series.keys():
        return False
    metrics = [
        name for name in series if len(series[name].rows) and not naming.is_bookkeeping(name)
    ]
    validation = [series[name].rows for name in metrics if naming.is_validation(name)]
    training = [series[name].rows for name in metrics if naming.is_training(name)]
    if validation and training:
        return not np.isin(np.concatenate(validation), np.concatenate(training)).any()
    steps = series["step"].values + 1
    return bool(1 < steps[0] < np.inf and np.all(steps[np.isfinite(steps)] % steps[0] == 0))


def bare_rows(data: bytes) -> Log | None:
    """Rows of numbers as Python prints them: tuples, short lists, or a pandas Series."""
    if footer := PANDAS_FOOTER.search(data, max(len(data) - 300, 0)):
        index = b"step" if re.match(rb"(?i)\s*\w*step", data) else b"epoch"
        rows = re.findall(rb"(?m)^ *+([\d.]++) ++(\S++)", data)
        header = [(index, (footer[1] or UNNAMED.encode()).replace(b",", b" "))]
        return read_tabular(b"\n".join(map(b",".join, header + rows)))
    if not ROWS_IN_BRACKETS.fullmatch(data):
        return None
    check_count(data.count(b"(") + data.count(b"[") - 1, MAX_ROWS, "rows")
    rows = [row.replace(b",", b" ").split() for row in re.findall(rb"[(\[]([^][()]++)[)\]]", data)]
    counts = [float(row[0]) for row in rows if row and row[0].isdigit()]
    is_counted = len(counts) == len(rows) and _unit(np.array(counts))
    if len(rows) < 2 or not (is_counted or max(map(len, rows)) <= 3):  # longer lists are runs
        return None
    return read_tabular(b"\n".join(map(b",".join, rows)))


def bare_list(data: bytes) -> Log | None:
    """Numbers alone, across or down."""
    if not (match := BARE_LIST.fullmatch(data)):
        return None
    name, text = match[1].decode() if match[1] else UNNAMED, match[2].decode().strip()
    # In 0,9 0,8 the commas are decimal commas. In 0.9,0.8 and in 9,8,7 they separate.
    commas_separate = "." in text or not re.search(r"[\s;]", text)
    between = re.compile(r"[\s,;]+" if commas_separate else r"(?:,?[\s;])+|,$")
    lines = re.split(r"[\r\n]+", text, maxsplit=20)[:20]
    widths = {len(between.split(line.strip().rstrip(";"), maxsplit=50)) for line in lines}
    if len(lines) > 1 and min(widths) > 1 and not lines[0].rstrip().endswith(","):
        return None  # a table without a header
    column = "\n".join(between.split(text, maxsplit=MAX_ROWS + 1))
    return Log("List of numbers", read_tabular(f"{name}\n{column}".encode()).series)
