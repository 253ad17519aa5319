"""When each check was made, and in which run, also in logs that were resumed or sorted."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from es_lab.errors import check_count
from es_lab.logs import naming
from es_lab.logs.curve import Curve
from es_lab.logs.log import MAX_RUNS, UNITS, Log, Series


def labelled_runs(log: Log, checks: Series) -> Iterator[tuple[str, Series]]:
    """The checks of each seed, run or fold."""
    marks = {
        name: series.values[series.latest(checks.rows)]
        for name, series in log.series.items()
        if naming.counts(name) == "run" and series.rows[0] <= checks.rows[0]
    }
    codes = [np.unique(values, return_inverse=True)[1] for values in marks.values()]
    runs = np.unique(codes, axis=1, return_inverse=True)[1] if codes else np.zeros(1, int)
    if not 0 < runs.max() < len(runs) / 2:  # a column that names each row is no run
        yield "", checks
        return
    check_count(runs.max() + 1, MAX_RUNS, "runs")
    for members in np.split(np.argsort(runs, kind="stable"), np.cumsum(np.bincount(runs))[:-1]):
        labels = (f"{name} {marks[name][members[0]]}".removesuffix(".0") for name in marks)
        yield ", ".join(labels), checks.only(members)


def stretches(log: Log, curve: Curve, checks: Series, train: Series | None) -> list[Curve]:
    """The checks as `curve`s, cut wherever the count starts again."""
    found = {naming.counts(name): series for name, series in log.series.items()}
    clocks = {u: found[u] for u in UNITS if u in found and np.all(abs(found[u].values) < 1e15)}
    readings = {unit: _times(clock, checks.rows) for unit, clock in clocks.items()}
    # The coarsest clock that tells the checks apart, or else their count.
    repeats = {unit: np.sum(np.diff(times) == 0) for unit, times in readings.items()}
    unit = min(repeats, key=repeats.__getitem__, default="")
    if unit == "round" or (unit and repeats[unit] <= len(checks.rows) / 3):
        times, clock = readings[unit], clocks[unit]
    else:  # one epoch throughout comes from fit(epochs=1) in a loop
        unit = "step" if any(map(np.ptp, readings.values())) else log.unit
        is_counted = log.is_printed or "run" in found or unit == "step"
        times, clock = (
            np.arange(1.0, len(checks.rows) + 1) if is_counted else checks.rows + 1.0,
            None,
        )
    coarsest = next(iter(readings.values()), times)
    again = (times[1:] == times[0]) & (times[:-1] == times[0])  # after a fit of a single check
    if "step" in readings and len(gaps := np.diff(readings["step"])):
        only_steps_are_even = np.ptp(gaps) == 0 and np.ptp(np.diff(times)) > 0
        if unit == "step" or np.any(times % 1) or only_steps_are_even:
            curve = replace(curve, steps_between=int(np.median(gaps)) or None)

    train_values = train and _beside(checks, train, clock, log.is_printed)
    whole = replace(curve, epochs=times, values=checks.values, train=train_values, unit=unit)
    edges = [0, *np.flatnonzero(_restarts(coarsest) | again) + 1, len(times)]
    check_count(len(edges) - 1, MAX_RUNS, "runs")
    return [_part(whole, slice(*ends)) for ends in pairwise(edges)]


def looks_resumed(parts: list[Curve]) -> bool:
    """A new run falls back to about where the last one started, and a resumed one does not."""
    from_start = from_end = 0.0
    curves = [part.values if part.train is None else part.train for part in parts]
    for old, new in pairwise(np.clip(np.nan_to_num(values), -1e100, 1e100) for values in curves):
        size = min(len(old), len(new), 3)
        from_start += abs(new[:size] - old[:size]).sum()
        from_end += np.maximum((new[:size] - old[-1]) * np.sign(old[0] - old[-1]), 0).sum()
    is_short = sum(len(values) > 1 for values in curves) < 2
    return parts[0].unit != "round" and (3 * from_end < from_start or is_short)


def joined(parts: list[Curve]) -> Curve:
    """One curve whose times rise: 1 2 3 1 2 becomes 1 2 3 4 5."""
    times = np.concatenate([part.epochs for part in parts])
    restarts = _restarts(times)  # steps may start again in each epoch
    cuts = np.cumsum([len(part.epochs) for part in parts])[:-1]
    restarts[cuts - 1] = times[cuts] <= times[cuts - 1]
    times[1:] += np.cumsum(np.where(restarts, times[:-1] + (times[1:] == 0), 0))
    values = np.concatenate([part.values for part in parts])
    trains = [part.train for part in parts if part.train is not None]
    train = np.concatenate(trains) if trains else None
    # A second check at once is an evaluation after training, perhaps of restored weights.
    fresh = np.flatnonzero(np.diff(times, prepend=np.nan) != 0)[::-1]
    # Where a run went back to a checkpoint and did some epochs again, the second go counts.
    latest = fresh[np.unique(times[fresh], return_index=True)[1]]
    return _part(replace(parts[0], epochs=times, values=values, train=train), latest)


def _part(curve: Curve, wanted: slice | np.ndarray) -> Curve:
    train = None if curve.train is None else curve.train[wanted]
    return replace(curve, epochs=curve.epochs[wanted], values=curve.values[wanted], train=train)


def _times(clock: Series, rows: np.ndarray) -> np.ndarray:
    if rows[0] < clock.rows[0] and rows[-1] < clock.rows[-1] and clock.values[0] <= 1:
        return clock.values[np.searchsorted(clock.rows, rows)]  # the epoch is printed last
    return clock.values[clock.latest(rows)] - (rows < clock.rows[0])


def _restarts(times: np.ndarray) -> np.ndarray:
    falls = times[1:] < times[:-1]
    was_sorted = falls.sum() > len(falls) / 4  # by another column, or newest first
    return falls & (times[1:] == times[0] if was_sorted else times[1:] <= times[0])


def _beside(
    checks: Series, train: Series, clock: Series | None, printed: bool
) -> np.ndarray | None:
    """The training value on each check's row, or else the last of its epoch, if all have one."""
    above = train.latest(checks.rows)
    if np.array_equal(train.rows[above], checks.rows):
        return train.values[above]
    if clock is None:
        return train.values[above] if printed and np.all(np.diff(above)) else None
    by_tick, wanted = Series(clock.ticks(train.rows), train.values), clock.ticks(checks.rows)
    last = by_tick.latest(wanted)
    return train.values[last] if np.array_equal(by_tick.rows[last], wanted) else None
