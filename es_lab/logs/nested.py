"""Histories and arrays, as JSON or as Python prints them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from es_lab.errors import InputError, check_count
from es_lab.logs import naming
from es_lab.logs.log import MAX_ROWS, MAX_SERIES, UNITS, UNNAMED, Log, Series, tidied
from es_lab.tables.numbers import MISSING
from es_lab.wording import listed

MAX_DEPTH = 8
MAX_VALUES = 1_500_000
TOO_DEEP = "The file is nested too deeply to be a training log."

# Rewriting is far lighter than ast.literal_eval, which would refuse nan and np.float64 anyway.
PYTHON_TO_JSON = [
    (
        r"(?:np\.|torch\.)?(?:float\d\d|int\d\d|tensor|array)\((\[[^][]*+\]|[^,()]*+)[^()]*+\)",
        r"\1",
    ),
    (r"OrderedDict\(\[", "{"),  # [('name', [...]), ...] before Python 3.12
    (r"\(('[^']*+'),", r"\1:"),
    (r"\]\)\]\)", "]}"),
    (r"OrderedDict\(|defaultdict\(<[^<>]*+>,", ""),
    (r"([\]}])\)+", r"\1"),
    (
        r"(?m)^ *+([^\W\d][\w. /]{0,80}?) *+[=:]?\s*+(\[[^][]*+\]);?,?",
        r'{"\1": \2}',
    ),  # name = [...]
    (r"'", '"'),
    (r",? \.\.\.,?", ',"...",'),
    (r"\bnan\b", "NaN"),
    (r"\binf\b", "Infinity"),
    (r"\b(?:None|True|False)\b", "null"),
    (r"(?<=\d)\.(?=[\s,\]e])", ".0"),  # NumPy prints [1. 0.5], and people type .5
    (r"(?<=[\s,\[])\.(?=\d)", "0."),
    (r"(?<=[\dNy])\s++(?=-?(\d|NaN|Inf))", ","),
    (r",\s*+([\]}])", r"\1"),
    (r"([\]}])\s*+([\[{])", r"\1,\2"),  # one record a line
]


def read_nested(data: bytes) -> Log:
    content = _load(data.decode())
    for wrapper in ("log_history", "history"):
        if isinstance(content, dict) and isinstance(content.get(wrapper), list | dict):
            content = content[wrapper]
    series, flaws = _collect(content)
    if any(name.startswith("eval_") or name == "total_flos" for name in series):
        return Log("transformers trainer state", series, "transformers", flaws=flaws)
    series = tidied(series)
    if not isinstance(content, dict):
        return Log("JSON records", series, flaws=flaws)
    plain_metrics = {"loss", "acc", "accuracy", ""}  # no booster has these
    metrics = {naming.booster_parts(naming.without_run(name)[1])[1] for name in series}
    if series and not series.keys() & content.keys() and not metrics & plain_metrics:
        names = " ".join(series)
        is_lightgbm = re.search(r"\bvalid_\d|/(l[12]\b|binary_|multi_)", names)
        library = "LightGBM" if is_lightgbm else "Boosting" if "learn/" in names else "XGBoost"
        rule = None if library == "Boosting" else library.lower()
        return Log(f"{library} evals_result", series, rule, "round", flaws=flaws)
    is_keras = "loss" in series
    log = Log(
        "Keras history" if is_keras else "Lists", series, "keras" if is_keras else None, flaws=flaws
    )
    _spread_validation(
        log, {name: len(content[name]) for name in series if isinstance(content.get(name), list)}
    )
    return log


def _load(text: str) -> Any:
    check_count(text.count(","), MAX_VALUES, "values")
    if text.count("[") + text.count("{") > MAX_ROWS:
        raise InputError(f"The file is nested too deeply, or has more than {MAX_ROWS:,} rows.")
    try:
        with suppress(json.JSONDecodeError):
            return json.loads(text, parse_int=float)
        for pattern, replacement in PYTHON_TO_JSON:
            text = re.sub(pattern, replacement, text)
        found = json.loads(f"[{text}]", parse_int=float)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except json.JSONDecodeError as error:
        near = listed([error.doc[max(error.pos - 20, 1) : -1][:40]])
        raise InputError(f"The list is broken or cut off at line {error.lineno}: {near}.") from None
    keys = [key for item in found if isinstance(item, dict) for key in item]
    if len(found) == len(keys) == len(set(keys)) and all(isinstance(item, dict) for item in found):
        return {key: item[key] for item in found for key in item}  # arrays, one below another
    return found[0] if len(found) == 1 else found


def _collect(content: Any) -> tuple[dict[str, Series], dict[str, str]]:
    found: dict[str, dict[int, float | str]] = defaultdict(dict)
    flaws: dict[str, str] = {}
    for row, path, value in _entries(content, "", 0):
        name = path + UNNAMED if not path or path.endswith(" - ") else path
        name = name.encode(errors="replace").decode()  # JSON can hold half a character
        is_label = name in ("run", "run_id") or (name in naming.PHASES and isinstance(value, str))
        try:
            found[name][row] = str(value) if is_label else float(value)
        except ValueError:
            flaws.setdefault(name, f"Value {row + 1} of {listed([name])} is {listed([value])}")
        check_count(row + 1, MAX_ROWS, "rows")
        check_count(len(found), MAX_SERIES, "series")
    columns = {name: zip(*sorted(found[name].items()), strict=True) for name in found}
    return {name: Series(*map(np.array, columns[name])) for name in found if found[name]}, flaws


def _entries(node: Any, path: str, depth: int, row: int = -1) -> Iterator[tuple[int, str, Any]]:
    """Every value in a list, with its place in that list and the keys that lead to it."""
    if depth > MAX_DEPTH:
        raise InputError(TOO_DEEP)
    if isinstance(node, dict) and "0" in node and all(map(str.isdigit, node)):
        node = [node[key] for key in sorted(node, key=lambda key: (len(key), key))]  # pandas' JSON
    if isinstance(node, dict):
        is_record = any(isinstance(node.get(unit), float) for unit in UNITS) and row >= 0
        for key, child in node.items():
            if not (is_record and isinstance(child, list)):  # such as a score for each class
                yield from _entries(child, f"{path}/{key[:200]}".lstrip("/"), depth + 1, row)
    elif isinstance(node, list):
        path = path if row < 0 else f"run {row + 1} - {path}"  # lists in a list are runs
        for place, item in enumerate(node):
            yield from _entries(item, path, depth + 1, place)
    elif row >= 0 and isinstance(node, float | str) and node not in MISSING:
        yield row, path, node


def _spread_validation(log: Log, lengths: dict[str, int]) -> None:
    """With validation_freq=k, Keras' validation lists are simply k times shorter."""
    epochs = max(lengths.values(), default=0)
    short = [name for name in lengths if naming.is_validation(name) and lengths[name] < epochs]
    checks = lengths[short[0]] if short else epochs
    fitting = range(epochs // (checks + 1) + 1, epochs // max(checks, 1) + 1)
    every = max(fitting, key=lambda k: (k % 10 == 0, k % 5 == 0, k), default=0)  # as people choose
    for name in lengths:
        if every and log.framework and name in short:
            log.series[name].rows[:] = (log.series[name].rows + 1) * every - 1
        elif not (every and log.framework) and name not in short and lengths[name] > checks:
            del log.series[name]  # it cannot be lined up with the checks
    if log.framework and len(fitting) > 1:
        log.notes.append(f"The history has no epoch numbers. A check every {every} was assumed.")
