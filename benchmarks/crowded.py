"""The server's peak memory when many visitors upload large tables, or ask for large runs, at once.

`python -m benchmarks.crowded WORD...` runs only the cases with one of the words in their names.
"""

import random
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from benchmarks.classroom import Group, chosen, measure
from benchmarks.common import show, times
from benchmarks.load import HEAVY, OWN, own_seed
from benchmarks.tables import table_of
from benchmarks.visitor import Visitor

LIMIT = 690  # MB: the least that Community Cloud gives an app
SECONDS = 30  # those who are still waiting then have left


def digits(rows: int, columns: int, classes: int) -> pd.DataFrame:
    """The most cells that a file's bytes can hold."""
    rng = np.random.default_rng(0)
    cells = pd.DataFrame(rng.integers(10, size=(rows, columns - 1))).add_prefix("x")
    return cells.assign(label=rng.integers(classes, size=rows))


def uploading(visitors: int, table: pd.DataFrame) -> Group:
    data = table.to_csv(index=False).encode()

    async def move(visitor: Visitor, _: random.Random) -> float:
        return await visitor.upload("table.csv", data)

    return Group(visitors, move, "data=table", once=True)


def opening(visitors: int, page: str, query: str) -> Group:
    async def move(visitor: Visitor, rng: random.Random) -> float:
        return await visitor.open(page, f"{query}&{OWN.format(seed=rng.randrange(10_000))}")

    return Group(visitors, move, once=True)


CASES: dict[str, Callable[[], list[Group]]] = {
    "30 upload 7.7 MB": lambda: [uploading(30, table_of(50_000, 20, 4))],
    "8 upload 5 million cells, long": lambda: [uploading(8, digits(100_000, 50, 100))],
    "8 upload 5 million cells, wide": lambda: [uploading(8, digits(5000, 1000, 100))],
    "the same, beside a class of 30": lambda: [
        uploading(8, digits(5000, 1000, 100)),
        Group(30, own_seed, OWN),
    ],
    "30 ask for the largest run": lambda: [opening(30, "", f"{HEAVY}&max_epochs=2000")],
    "30 ask for the largest sweep": lambda: [opening(30, "explore", f"{HEAVY}&max_epochs=2000")],
}


def row(name: str) -> list[object]:
    result = measure(CASES[name](), SECONDS)
    refused = sum("no room" in error for error in result.errors)
    peak = max(result.megabytes)
    answered, errors = len(result.answers[0]) - refused, len(result.errors) - refused
    return [name, f"{peak:.0f} MB", times(peak / LIMIT), answered, refused, errors]


def main(names: Sequence[str] = tuple(CASES)) -> None:
    counts = [f"answered in {SECONDS} s", "refused", "errors"]
    show(["at once", "peak memory", f"over {LIMIT} MB", *counts], map(row, names))


if __name__ == "__main__":
    main(chosen(CASES) or list(CASES))
