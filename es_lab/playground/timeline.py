"""All that the player shows of one run, decided here."""

from collections.abc import Callable

import numpy as np

import es_core
from es_core.checks import Ints
from es_lab.experiment import Experiment
from es_lab.figures import style
from es_lab.figures.style import Spec, packed
from es_lab.playground.backdrop import Probe, frames
from es_lab.settings import CONTROLS, RULE, applies
from es_lab.sharing.links import to_query

PATIENCES = range(1, int(CONTROLS["patience"].high) + 1)
CURVES = ("train_loss", "val_loss", "train_accuracy", "val_accuracy", "weight_norm")
FRAME_BUDGET = 600_000  # numbers in all the frames of a run: 2.4 MB


def timeline(run: Experiment, probe: Probe, publish: Callable[[bytes], str] | None = None) -> Spec:
    """The curves, what the rule did at each epoch, how each patience would end, and the frames.

    `publish` gives bytes a URL. With it, only the frames that the player opens on are included,
    and the browser fetches the others when it needs them.
    """
    settings = run.settings
    outcomes = es_core.replay_patiences(run.watched[1:], PATIENCES, settings.min_delta)
    misses = misses_by_epoch(run)
    trained_with = [name for name in CONTROLS if applies(name, settings) and name not in RULE]
    spec = {
        "settings": to_query(settings, trained_with),
        "patience": settings.patience,
        "monitor": settings.monitor,
        "outcomes": [(outcome.best_epoch, outcome.stop_epoch) for outcome in outcomes],
        "misses": packed(misses, "i2"),
        "curves": {name: packed(getattr(run.trajectory, name)) for name in CURVES},
        "style": {"train": style.TRAIN, "val": style.VALIDATION, "best": style.GREEN},
        "hidden": [settings.width] * settings.hidden_layers,
        "activation": settings.activation,
    }
    bests = [outcome.best_epoch for outcome in outcomes]
    opening = np.unique([0, *bests, run.stop_epoch or 0, settings.max_epochs])
    opening_frames = frames(run, probe, opening)
    epochs = np.union1d(opening, frame_epochs(settings.max_epochs, opening_frames.shape[1]))
    all_frames = frames(run, probe, epochs)
    if publish is None:
        return spec | {"frames": {"epochs": epochs.tolist(), "values": packed(all_frames, "f4")}}
    return spec | {
        "frames": {"epochs": opening.tolist(), "values": packed(opening_frames, "f4")},
        "allFrames": {"epochs": epochs.tolist(), "url": publish(all_frames.tobytes())},
    }


def misses_by_epoch(run: Experiment) -> list[int]:
    """The patience counter from epoch 0. Up to its stop, a rule acts alike with any patience."""
    stopping, misses = es_core.EarlyStopping(None, run.settings.min_delta), [0]
    for value in run.watched[1:].tolist():
        stopping.improves(value)
        misses.append(stopping.misses)
    return misses


def frame_epochs(last: int, frame_size: int) -> Ints:
    """Every epoch if that is little to send. Otherwise early ones most, as they change most."""
    count = max(40, FRAME_BUDGET // frame_size)
    if last <= count:
        return np.arange(last + 1)
    return (np.geomspace(count / 4, last + count / 4, count) - count / 4).round().astype(int)
