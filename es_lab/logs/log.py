"""What every format is read into: named series over the rows of a log."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from es_lab.errors import check_count
from es_lab.logs import naming

MAX_BYTES = 20 * 2**20
MAX_ROWS = 500_000
MAX_SERIES = MAX_RUNS = 1_000
UNNAMED = "validation loss"  # what numbers without a name are taken for
UNITS = ("epoch", "round", "step")  # the coarsest first


class Series(NamedTuple):
    """The rows that have a value, in order, and those values. A blank is absent; a NaN is not."""

    rows: np.ndarray
    values: np.ndarray  # float64, but the names of runs may be text

    def only(self, wanted: np.ndarray) -> "Series":
        return Series(self.rows[wanted], self.values[wanted])

    def latest(self, rows: np.ndarray) -> np.ndarray:
        """The index of the last value at or above each row, or else of the first."""
        if np.array_equal(rows, self.rows):
            return np.arange(len(rows))
        return np.maximum(np.searchsorted(self.rows, rows, side="right") - 1, 0)

    def ticks(self, rows: np.ndarray) -> np.ndarray:
        """How often this clock has moved by each row."""
        return np.cumsum(np.diff(self.values, prepend=np.nan) != 0)[self.latest(rows)] - (
            rows < self.rows[0]
        )


@dataclass(frozen=True, eq=False)
class Log:
    format: str
    series: dict[str, Series]  # epochs and steps among them, already as a person counts
    framework: str | None = None
    unit: str = "epoch"  # what a row is, if no series says. Every booster's log has "round".
    is_printed: bool = False  # so a row is a line, which may hold anything
    flaws: dict[str, str] = field(default_factory=dict)  # why a series cannot be chosen
    notes: list[str] = field(default_factory=list)  # what the reader had to assume

    @property
    def names(self) -> tuple[str, ...]:
        """The series that one may choose."""
        names = dict.fromkeys(naming.without_run(name)[1] for name in self.series)
        return tuple(name for name in names if not naming.is_bookkeeping(name))


def tidied(series: dict[str, Series], from_zero: tuple[str, ...] = ()) -> dict[str, Series]:
    """Count from 1, and part the series that a phase or tag shares between data sets."""
    texts = [name for name in series if series[name].values.dtype != float]
    phases = [series.pop(name) for name in texts if naming.counts(name) != "run"]
    phase = next((p for p in phases if any(map(naming.data_sets, set(p.values)))), None)
    labels, codes = np.unique(phase.values if phase else [], return_inverse=True)
    check_count(len(labels) * len(series), MAX_SERIES, "series")
    tidy = {}
    for name, each in series.items():
        unit, values = naming.counts(name), each.values
        has_zero = unit in ("epoch", "round") and 0 in values and np.all(values == values.round())
        if unit or not phase:
            tidy[name] = Series(each.rows, values + 1) if has_zero or unit in from_zero else each
        else:
            own = codes[phase.latest(each.rows)]
            tidy |= {f"{labels[i]} {name}".strip(): each.only(own == i) for i in np.unique(own)}
    return tidy
