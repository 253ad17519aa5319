"""Looking back at one or more runs: the patience that would have done, and what others cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, isclose, nan

import numpy as np

import es_core
from es_core.checks import Floats, Ints
from es_core.history import Progress
from es_core.rules.frameworks import PATIENCE_RULES
from es_lab.errors import InputError
from es_lab.logs import Curve
from es_lab.reporting import reporting

FLOAT32_PRECISION = 1e-6  # Keras and Lightning cannot tell apart losses that are this close


@dataclass(frozen=True)
class Hindsight:
    rule: str
    min_delta: float
    needed: list[int | None]  # each run's smallest patience that reaches its best, if any does
    best_checks: list[int]  # what endless patience keeps in each run, counted from 1
    patience: int  # the smallest that does for all those runs
    saved: float  # by that patience, over all the runs, in the curves' unit
    total: float

    @property
    def runs(self) -> int:
        return len(self.needed)

    @property
    def reached(self) -> int:
        return sum(patience is not None for patience in self.needed)


def hindsight(
    curves: Sequence[Curve],
    rule: str = "basic",
    min_delta: float = 0.0,
    progress: Progress | None = None,
) -> Hindsight:
    """Counted as `rule` counts. One of Prechelt's, which has no patience, gives way to ours."""
    rule = rule if rule in PATIENCE_RULES else "basic"
    found = [needed_patience(curve, rule, min_delta) for curve in reporting(curves, progress)]
    needed = [patience for patience, _ in found]
    best_checks = [best for _, best in found]
    if not any(needed):
        if any(np.isfinite(curve.values).any() for curve in curves):
            raise InputError(
                f"With no patience does {PATIENCE_RULES[rule].label} reach the best: "
                "a value that is NaN (not a number) or too large comes before it."
            )
        raise InputError("No value on this curve is finite, so no patience finds a best.")
    patience = max(filter(None, needed))
    total = sum(float(curve.epochs[-1]) for curve in curves)
    spent = sum(float(costs(curve, rule, min_delta, [patience])[0][0]) for curve in curves)
    return Hindsight(rule, min_delta, needed, best_checks, patience, total - spent, total)


def needed_patience(curve: Curve, rule: str, min_delta: float) -> tuple[int | None, int]:
    """The smallest patience that keeps what endless patience would, and the check that it keeps.

    The patience is None if that check is not the curve's best, give or take min_delta.
    """
    losses = curve.losses
    best = es_core.replay(losses, rule, None, min_delta).best_epoch
    kept, lowest = float(losses[best - 1]) if best else nan, float(np.fmin.reduce(losses))
    is_lowest = kept <= lowest + min_delta or isclose(
        kept, lowest + min_delta, rel_tol=FLOAT32_PRECISION
    )
    if not is_lowest or kept == inf:
        return None, best
    # Ten times as many patiences each time, because a long curve seldom needs them all.
    patiences = range(1, 101)
    while True:
        outcomes = es_core.replay_patiences(losses[:best], patiences, min_delta, rule=rule)
        for patience, outcome in zip(patiences, outcomes, strict=True):
            if outcome.best_epoch == best:
                return patience, best
        patiences = range(patiences.stop, 10 * patiences.stop)


def costs(
    curve: Curve, rule: str, min_delta: float, patiences: Sequence[int]
) -> tuple[Floats, Floats]:
    """For each patience: the epochs spent, and how far the kept value is from the curve's best."""
    losses = curve.losses
    outcomes = es_core.replay_patiences(losses, patiences, min_delta, rule=rule)
    spent = curve.epochs[[(outcome.stop_epoch or len(losses)) - 1 for outcome in outcomes]]
    kept = np.append(nan, losses)[[outcome.best_epoch for outcome in outcomes]]
    with np.errstate(all="ignore"):  # a log may hold inf
        return spent, kept - np.fmin.reduce(losses)


@dataclass(frozen=True)
class TradeOff:
    """What each of many patiences would have cost, as means over the runs."""

    patiences: Ints
    spent: Floats  # in the curves' unit
    given_up: Floats


def trade_off(
    curves: Sequence[Curve], answer: Hindsight, progress: Progress | None = None
) -> TradeOff:
    longest = min(max(len(curve.values) for curve in curves), max(30, 2 * answer.patience))
    spaced = np.geomspace(1, longest, 200).round().astype(int).tolist()
    patiences = sorted({*range(1, min(longest, 100) + 1), *spaced, answer.patience})
    reachable = [curve for curve, needed in zip(curves, answer.needed, strict=True) if needed]
    each = [
        costs(curve, answer.rule, answer.min_delta, patiences)
        for curve in reporting(reachable, progress)
    ]
    with np.errstate(all="ignore"):
        spent, given_up = np.mean(each, axis=0)
    return TradeOff(np.array(patiences), spent, given_up)
