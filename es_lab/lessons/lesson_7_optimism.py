from functools import partial

import numpy as np

import es_core
from es_lab.data import Part
from es_lab.experiment import Experiment, evaluate
from es_lab.figures.style import BLUE, RED, Chart, axes, bars
from es_lab.lessons.model import Choice, Finding, Lesson
from es_lab.lessons.pictures import points_in_plane
from es_lab.reporting import reporting
from es_lab.settings import Settings
from es_lab.wording import loss

SIZES = (6, 15, 50, 150)


def mean_losses(run: Experiment, size: int) -> tuple[float, float]:
    """Deal the fresh points into validation sets. Each picks an epoch, and the rest test it."""
    weights, sets = run.trajectory.weights[1:], len(run.data.test.y) // size
    x, y = run.data.test
    dealt = np.arange(sets * size).reshape(sets, size)
    parts = [Part(x[rows], y[rows]) for rows in dealt]
    curves = np.array([evaluate(run.settings, weights, part)[0] for part in parts])
    others = (curves.sum(axis=0) - curves) / (sets - 1)
    best = [
        es_core.replay(curve, patience=run.settings.patience).best_epoch - 1 for curve in curves
    ]
    return float(curves[range(sets), best].mean()), float(others[range(sets), best].mean())


def observe(run: Experiment) -> Finding:
    chosen = run.settings.n_val
    sizes = sorted({*SIZES, chosen})
    means = {size: mean_losses(run, size) for size in reporting(sizes, run.progress)}
    val, test = means[chosen]
    text = (
        f"We dealt fresh points into {len(run.data.test.y) // chosen} validation sets of {chosen}, "
        "and let each pick its own best epoch of the same run. On average a set reported a best "
        f"loss of {loss(val)}. On all the other points, the same weights scored {loss(test)}."
    )
    names, (val_means, test_means) = [str(size) for size in sizes], np.array([*means.values()]).T
    gaps = ", ".join(
        f"{round(t, 3) - round(v, 3):+.3f} with {size} points" for size, (v, t) in means.items()
    )
    data = [
        bars("Best validation loss", names, val_means, RED, "/", texttemplate="%{y:.3f}"),
        bars("Test loss of those weights", names, test_means, BLUE, texttemplate="%{y:.3f}"),
    ]
    layout = axes("Validation points", "Mean loss")
    layout["xaxis"]["type"] = "category"
    chart = Chart("Promised and delivered", f"Test minus validation loss: {gaps}.", data, layout)
    answer = "higher" if test > 1.02 * val else "lower" if test < 0.98 * val else "equal"
    return Finding(answer, text, (chart,))


LESSON = Lesson(
    name="optimism",
    title="Why keep a test set",
    setup="The model never trains on the validation points, so their loss looks like a fair mark. "
    "But we pick the epoch at which that loss is lowest. We start with only 6 of them.",
    question="On average, how does the loss on new points compare with the best validation loss?",
    choices={
        "equal": Choice(
            "It is about the same.",
            "That holds for an epoch fixed beforehand. Picking the lowest of many also picks "
            "whatever luck these few points had.",
        ),
        "higher": Choice(
            "It is higher.", "The chosen epoch suits those few points partly by luck."
        ),
        "lower": Choice(
            "It is lower.",
            "It can be, for one set. But the epoch was chosen to flatter the validation points, "
            "not the new ones.",
        ),
    },
    usual="higher",
    settings=Settings(n_val=6, max_epochs=200),
    controls={"n_val": (6, 10, 15, 30, 50, 90, 150, 300)},
    observe=observe,
    takeaway="Points that choose cannot also give the mark. Report a test set that chose nothing.",
    picture=partial(points_in_plane, validation_size=22, training_size=4),
)
