"""The numbers of many printed lines at once.

Lines that differ only in their numbers have one shape. Python reads one line of each shape, and
NumPy and Arrow take the numbers from the same places in all the others.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from es_lab.errors import check_count
from es_lab.logs import naming
from es_lab.logs.line import Fields, is_header, named_numbers, under_header
from es_lab.logs.log import MAX_ROWS, MAX_SERIES, Series

BLOCK = 2**19  # bytes at a time, which bounds the memory
MAX_SHAPES = 100_000
LONGEST_LINE = 2_000
# A progress bar is drawn again, and a message may repeat a value.
PROVISIONAL = re.compile(r"%\||it/s|s/it|ETA:|best(?![\w ]*[:=]? ?\d)|sav(ed|ing)", re.I)
HEADING = re.compile(r"\W*+((?:train|val|eval|test)[a-z]*+)( \w+)?\W*+", re.I)


def all_series(text: bytes) -> tuple[dict[str, Series], bytes]:
    """Every name's numbers, and an example of each kind of line that gave some."""
    known: dict[bytes, Fields] = {}
    parts: dict[str, list[Series]] = defaultdict(list)
    examples: list[str] = []
    header, lines_above = "", 0
    for block in _blocks(text):
        places, line_starts, shapes = _shapes(block)
        shape_of_line = shapes.indices.to_numpy().astype(int)
        example_starts = np.empty(len(shapes.dictionary), int)
        example_starts[shape_of_line] = line_starts[:-1]
        spans: dict[str, np.ndarray] = defaultdict(np.full((len(example_starts), 2), -1).copy)
        for index, shape in enumerate(shapes.dictionary.to_pylist()):
            if shape not in known:
                own = places[example_starts[index] :][: min(len(shape), LONGEST_LINE)]
                line = block[own[0] : own[-1]].decode(errors="ignore")
                line = line.rpartition(" ")[0] if len(shape) > LONGEST_LINE else line
                header = line if is_header(line) else header
                known[shape] = _fields(line, header, own - own[0])
                examples += [line, header] if known[shape] and len(examples) < 400 else []
            for name, span in known[shape].items():
                spans[name][index] = span
            check_count(len(spans), MAX_SERIES, "series")
        for name, by_shape in spans.items():
            lines = np.flatnonzero((by_shape[:, 0] >= 0)[shape_of_line])
            in_line = by_shape.take(shape_of_line[lines], axis=0).ravel()
            edges = places.take(in_line + line_starts[lines].repeat(2))
            parts[name].append(Series(lines + lines_above, _values(block, edges, name)))
        lines_above += len(shape_of_line)
        check_count(len(parts), MAX_SERIES, "series")
        check_count(len(known), MAX_SHAPES, "lines that differ in more than their numbers")
        check_count(lines_above, 2 * MAX_ROWS, "lines")
    series = {name: Series(*map(np.concatenate, zip(*parts[name], strict=True))) for name in parts}
    return series, "\n".join(examples).encode()


def _fields(line: str, header: str, places: np.ndarray) -> Fields:
    """A line's fields, as positions in its shape."""
    fields = (header and under_header(line, header)) or named_numbers(line)
    if fields and PROVISIONAL.search(line):
        fields["provisional"] = 0, 0
    if heading := HEADING.fullmatch(line):
        fields["phase"] = heading.span(1)
    in_bytes = [[len(line[:edge].encode()) for edge in span] for span in fields.values()]
    return dict(zip(fields, np.searchsorted(places, in_bytes).tolist(), strict=True))


def _blocks(text: bytes) -> Iterator[bytes]:
    """Whole lines. A progress bar's return to the left edge ends one too."""
    text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text
    stream = io.BytesIO(re.sub(b"\b+", b"\n", text) if b"\b" in text else text)
    while block := stream.read(BLOCK) + stream.readline():
        yield block if block.endswith(b"\n") else block + b"\n"


def _shapes(block: bytes) -> tuple[np.ndarray, np.ndarray, pa.DictionaryArray]:
    """Each run of digits becomes one 0, unless it is in a name such as top5 or validation_1.

    Returns where each remaining byte was in the block, where each line starts, and the shapes.
    """
    data = np.frombuffer(block, np.uint8)
    digit = data - ord("0")
    is_digit = digit < 10
    in_name = ((data | 32) - ord("a") < 26) | (data == ord("_")) | (data == ord("@"))
    for follows in (data == ord("-"), is_digit, is_digit, is_digit):
        in_name[1:] |= in_name[:-1] & follows[1:]
    is_digit &= ~in_name
    places = np.flatnonzero(~np.append(False, is_digit[1:] & is_digit[:-1]))
    shaped = (data - digit * is_digit.view(np.uint8)).take(places)
    line_starts = np.append(0, np.flatnonzero(shaped == ord("\n")) + 1)
    return places, line_starts, _pieces(shaped, line_starts).dictionary_encode()


def _pieces(data: bytes | np.ndarray, edges: np.ndarray) -> pa.Array:
    buffers = [None, pa.py_buffer(edges), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_binary(), len(edges) - 1, buffers)


def _values(block: bytes, edges: np.ndarray, name: str) -> np.ndarray:
    cells = _pieces(block, edges).take(np.arange(0, len(edges), 2))
    if name in ("phase", "provisional"):
        return np.array(cells.cast(pa.large_string()))
    try:
        return cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        has_thousands = naming.counts(name) or pc.any(pc.match_substring(cells, ".")).as_py()
        cells = pc.replace_substring(cells, ",", "" if has_thousands else ".", max_replacements=1)
        return pc.replace_substring(cells, ",", "").cast(pa.float64()).to_numpy()
