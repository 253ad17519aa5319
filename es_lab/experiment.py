"""One run: train to max_epochs once, then replay the stopping rule over that trajectory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

import es_core
from es_core.checks import Floats
from es_core.history import Progress
from es_core.weights import Stack, Weights, stacked_layers
from es_lab.data import OwnData, Part
from es_lab.features import Prepared, prepare
from es_lab.settings import RULE, TRAINING, Settings


class Score(NamedTuple):
    loss: float
    accuracy: float


@dataclass(frozen=True)
class Trajectory:
    """Every epoch to max_epochs, whatever the rule says. Index e is epoch e; 0 is the start."""

    weights: Stack
    train_loss: Floats
    val_loss: Floats
    train_accuracy: Floats
    val_accuracy: Floats
    weight_norm: Floats

    def __repr__(self) -> str:
        return f"Trajectory(epochs={len(self.val_loss) - 1})"


@dataclass(frozen=True)
class Experiment:
    settings: Settings
    data: Prepared
    trajectory: Trajectory
    best_epoch: int
    stop_epoch: int | None
    best: Score  # on the test set, with the best epoch's weights
    last: Score  # on the test set, with the weights at max_epochs
    progress: Progress | None = None  # for long work on this run to report to, as in a lesson

    @property
    def best_w(self) -> Weights:
        return self.trajectory.weights[self.best_epoch]

    @property
    def last_w(self) -> Weights:
        return self.trajectory.weights[-1]

    @property
    def epochs_saved(self) -> int:
        return self.settings.max_epochs - self.stop_epoch if self.stop_epoch else 0

    @property
    def watched(self) -> Floats:
        """What the rule sees at each epoch from 0. Lower is better."""
        return watched(self.settings, self.trajectory)

    def __repr__(self) -> str:
        return (
            f"Experiment(data={self.settings.data!r}, best_epoch={self.best_epoch}, "
            f"stop_epoch={self.stop_epoch}, test_loss={self.best.loss:.4g}, "
            f"test_accuracy={self.best.accuracy:.3g})"
        )


def layer_sizes(settings: Settings, data: Prepared) -> list[int]:
    hidden = [settings.width] * settings.hidden_layers
    return [data.train.x.shape[1], *hidden, len(data.classes)]


def weight_count(settings: Settings, data: Prepared) -> int:
    sizes = layer_sizes(settings, data)
    biases = sum(sizes[2:])  # the first layer's are the weights of a feature
    return sum(inputs * outputs for inputs, outputs in pairwise(sizes)) + biases


def trainer_options(settings: Settings) -> dict[str, Any]:
    """The one place where settings become the keyword arguments of `es_core.fit`."""
    options = {name: getattr(settings, name) for name in (*TRAINING, *RULE, "activation", "seed")}
    return options | {"batch_size": settings.batch_size or None}


def starting_weights(settings: Settings, data: Prepared) -> Weights:
    return es_core.initial_weights(layer_sizes(settings, data), settings.seed)


def fit(settings: Settings, data: Prepared, **options: Any) -> es_core.Run:
    """`es_core.fit` with these settings, and with `options` over them."""
    w0 = starting_weights(settings, data)
    return es_core.fit(*data.train, *data.val, w0, **trainer_options(settings) | options)


def sweep(
    settings: Settings, data: Prepared, lrs: Sequence[float], **options: Any
) -> es_core.Sweep:
    """`es_core.sweep` in the same way. It runs to max_epochs unless `options` give a patience."""
    options = trainer_options(settings) | {"patience": None} | options
    del options["lr"]
    return es_core.sweep(*data.train, *data.val, starting_weights(settings, data), lrs, **options)


def evaluate(
    settings: Settings, weights: Sequence[Weights] | Stack, part: Part
) -> tuple[Floats, Floats]:
    """The loss and the accuracy of each of several weights."""
    return es_core.evaluate(weights, *part, activation=settings.activation)


def score(settings: Settings, w: Weights, part: Part) -> Score:
    (loss,), (accuracy,) = evaluate(settings, [w], part)
    return Score(float(loss), float(accuracy))


def logits(settings: Settings, w: Weights, features: Floats) -> Floats:
    return es_core.logits(w, features, activation=settings.activation)


def trace(settings: Settings, data: Prepared, progress: Progress | None = None) -> Trajectory:
    everything = {"keep_weights": True, "track_accuracy": True, "on_progress": progress}
    run = fit(settings, data, patience=None, monitor="loss", **everything)
    assert run.weights is not None
    train, val = (score(settings, run.weights[0], part) for part in (data.train, data.val))
    with np.errstate(all="ignore"):  # a diverged run's weights overflow
        squares = [np.einsum("eio,eio->e", w, w) for w in stacked_layers(run.weights)]
        norm = np.sqrt(np.sum(squares, axis=0))
    return Trajectory(
        run.weights,
        np.append(train.loss, run.train_loss),
        np.append(val.loss, run.val_loss),
        np.append(train.accuracy, run.train_accuracy),
        np.append(val.accuracy, run.val_accuracy),
        norm,
    )


def watched(settings: Settings, trajectory: Trajectory) -> Floats:
    return trajectory.val_loss if settings.monitor == "loss" else -trajectory.val_accuracy


def decide(settings: Settings, data: Prepared, trajectory: Trajectory) -> Experiment:
    outcome = es_core.replay(
        watched(settings, trajectory)[1:], patience=settings.patience, min_delta=settings.min_delta
    )
    best, last = (
        score(settings, trajectory.weights[epoch], data.test) for epoch in (outcome.best_epoch, -1)
    )
    return Experiment(
        settings, data, trajectory, outcome.best_epoch, outcome.stop_epoch, best, last
    )


def run_experiment(settings: Settings, own: OwnData = None) -> Experiment:
    """The Playground's run, in one call."""
    data = prepare(settings, own)
    return decide(settings, data, trace(settings, data))


def with_patience(run: Experiment, patience: int) -> Experiment:
    return decide(replace(run.settings, patience=patience), run.data, run.trajectory)


def diverged(first_train_loss: Any, last_train_loss: Any) -> Any:
    """The training loss ends above where it began, by more than rounding, or is NaN."""
    return np.logical_not(last_train_loss <= first_train_loss * (1 + 1e-9))
