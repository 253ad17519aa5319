"""Many runs at once: learning rates swept together, every patience replayed, seed by seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from urllib.parse import urlencode

import numpy as np

import es_core
from es_core.checks import Floats
from es_core.history import Progress
from es_lab.experiment import diverged, evaluate, sweep, weight_count
from es_lab.features import Prepared
from es_lab.settings import CONTROLS, Settings, applies, with_next_seed
from es_lab.sharing.exports import as_csv
from es_lab.sharing.links import to_query

RATES = {
    "sgd": (0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 20.0),
    "momentum": (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 2.0),
    "adam": (0.001, 0.003, 0.01, 0.02, 0.03, 0.1, 0.3),
}
PATIENCES = (1, 2, 5, 10, 20, 50, 100)  # the map's columns. A row holds every patience.
LONGEST = int(CONTROLS["patience"].high)
MOST_KEPT_WEIGHTS = 4_000_000  # at once, over all rates and epochs: 32 MB
MEASURES = ("test_loss", "val_loss", "epochs_spent", "best_epoch")
FLAGS = ("diverged", "never_stopped")


@dataclass(frozen=True)
class Row:
    """One learning rate on one seed."""

    watched: Floats  # what the rule saw after each epoch, until the longest patience stopped
    results: dict[str, Floats]  # each of MEASURES and FLAGS, for patience 1 to LONGEST


Rows = dict[float, Row]  # by learning rate


def seed_count(settings: Settings, data: Prepared) -> int:
    """Fewer seeds where each is more work."""
    if not applies("seed", settings):
        return 1
    if data.train.x.size > 100_000:
        return 3
    return 4 if settings.hidden_layers or settings.batch_size else 10


def rows_for(settings: Settings, data: Prepared, lrs: Sequence[float], progress: Progress) -> Rows:
    """One seed's runs. Each ends when the longest patience has stopped it."""
    size = max(1, MOST_KEPT_WEIGHTS // (weight_count(settings, data) * (1 + settings.max_epochs)))
    rows: Rows = {}
    for first in range(0, len(lrs), size):
        group = lrs[first : first + size]

        def report(share: float, done: int = first, rates: int = len(group)) -> None:
            progress((done + share * rates) / len(lrs))

        swept = sweep(
            settings, data, group, patience=LONGEST, keep_weights=True, on_progress=report
        )
        rows |= {lr: replayed(settings, data, swept, run) for run, lr in enumerate(group)}
    return rows


def replayed(settings: Settings, data: Prepared, swept: es_core.Sweep, run: int) -> Row:
    assert swept.weights is not None
    weights, last = swept.weights[run], swept.epochs[run]
    watched = swept.val_loss[run] if swept.val_accuracy is None else -swept.val_accuracy[run]
    outcomes = es_core.replay_patiences(watched[:last], range(1, LONGEST + 1), settings.min_delta)
    best = np.array([outcome.best_epoch for outcome in outcomes])
    distinct, which = np.unique(best, return_inverse=True)
    (first_loss, last_loss), _ = evaluate(settings, weights[[0, last]], data.train)
    results = {
        "test_loss": evaluate(settings, weights[distinct], data.test)[0][which],
        "val_loss": evaluate(settings, weights[distinct], data.val)[0][which],
        "epochs_spent": np.array([outcome.stop_epoch or last for outcome in outcomes]),
        "best_epoch": best,
        "diverged": np.full(LONGEST, diverged(first_loss, last_loss)),
        "never_stopped": np.array([outcome.stop_epoch is None for outcome in outcomes]),
    }
    return Row(watched[:last].copy(), results)


def worth_showing(rows: Rows, classes: int) -> list[float]:
    """The rates that get at least half way from guessing to the best, and one that does not."""
    losses = {lr: row.results["val_loss"].min() for lr, row in rows.items()}
    guessing, best_lr = log(classes), min(losses, key=losses.__getitem__)
    if losses[best_lr] > 0.95 * guessing:  # then none stands out
        return list(rows)
    hopeless = [lr for lr in rows if losses[lr] > (guessing + losses[best_lr]) / 2]
    example = min((lr for lr in hopeless if lr > best_lr), default=max(hopeless, default=None))
    return [lr for lr in rows if lr not in hopeless or lr == example]


@dataclass(frozen=True)
class Survey:
    settings: Settings  # with the visitor's own lr and patience, and the first seed
    seeds: Sequence[Rows]  # those that are done

    @property
    def lrs(self) -> list[float]:
        return sorted(self.seeds[0])

    @property
    def patiences(self) -> list[int]:
        return sorted({*PATIENCES, self.settings.patience})

    def by_seed(self, name: str, lr: float) -> Floats:
        """(seeds, LONGEST): column p - 1 is for patience p."""
        return np.array([rows[lr].results[name] for rows in self.seeds], float)

    def mean(self, name: str) -> Floats:
        """The map: (rates, patiences)."""
        columns = np.array(self.patiences) - 1
        return np.array([self.by_seed(name, lr).mean(axis=0)[columns] for lr in self.lrs])

    @property
    def choice(self) -> tuple[int, int]:
        """The cell with the lowest validation loss; of equals, the cheapest. Never by test."""
        cost, loss = self.mean("epochs_spent"), self.mean("val_loss")
        return divmod(int(np.lexsort([cost.ravel(), loss.ravel()])[0]), len(self.patiences))

    @property
    def patience_matters(self) -> bool:
        """At the rate that validation chooses, by 2% of the test loss or more."""
        losses = self.mean("test_loss")[self.choice[0]]
        return bool(losses.max() > 1.02 * losses.min())


def table_csv(survey: Survey) -> str:
    """A row per cell: the means over the seeds, and the share of seeds with each flag."""
    settings, means = survey.settings, [survey.mean(name) for name in MEASURES + FLAGS]
    seeds = " ".join(str(with_next_seed(settings, n).seed) for n in range(len(survey.seeds)))
    others = urlencode(
        to_query(settings, [n for n in CONTROLS if n not in ("lr", "patience", "seed")])
    )
    header = (
        *("lr", "patience", "max_epochs", "seeds", *MEASURES, *(f"share_{f}" for f in FLAGS)),
        *("data", "seed_numbers", "settings"),
    )
    rows = [
        (
            *(lr, patience, settings.max_epochs, len(survey.seeds)),
            *(float(mean[row, column]) for mean in means),
            *(settings.data, seeds, others),
        )
        for row, lr in enumerate(survey.lrs)
        for column, patience in enumerate(survey.patiences)
    ]
    return as_csv([header, *rows])
