from dataclasses import replace
from functools import partial

import numpy as np

from es_lab.data import Part
from es_lab.experiment import Experiment, evaluate, fit
from es_lab.figures import style
from es_lab.figures.style import Chart, axes, best_mark, line
from es_lab.lessons.model import Choice, Finding, Lesson
from es_lab.lessons.pictures import points_in_plane
from es_lab.lessons.sources import GOODFELLOW
from es_lab.settings import Settings
from es_lab.wording import count, loss


def observe(run: Experiment) -> Finding:
    data, chosen, last = run.data, run.best_epoch, run.settings.max_epochs
    both = Part(np.vstack([data.train.x, data.val.x]), np.r_[data.train.y, data.val.y])
    # It runs on past the chosen epoch only so that the chart has a whole curve.
    again = fit(run.settings, replace(data, train=both), patience=None, keep_weights=True)
    assert again.weights is not None
    before, after = (
        evaluate(run.settings, weights, data.test)[0]
        for weights in (run.trajectory.weights, again.weights)
    )
    ratio = after[chosen] / before[chosen]
    answer = "better" if ratio < 0.995 else "worse" if ratio > 1.005 else "same"
    verdict = {"better": "it paid", "worse": "it did not pay", "same": "it hardly mattered"}[answer]
    text = (
        f"Validation chose {count(chosen, 'epoch')}. Trained that long on {len(data.train.y)} "
        f"points, the model has a test loss of {loss(before[chosen])}. Retrained as long on all "
        f"{len(both.y)}, it has {loss(after[chosen])}. In this run {verdict}."
    )
    # The steep first epochs and the far end would flatten the gap at the chosen epoch.
    epochs = np.arange(chosen // 2, min(4 * chosen, last) + 1)
    traces = [
        line("Training points only", epochs, before[epochs], style.TRAIN),
        line("Training and validation points", epochs, after[epochs], style.VALIDATION),
        best_mark("Chosen epoch", [chosen, chosen], [before[chosen], after[chosen]]),
    ]
    summary = f"At epoch {chosen}: {loss(before[chosen])} before, {loss(after[chosen])} retrained."
    return Finding(answer, text, (Chart("Test loss", summary, traces, axes("Epoch", "Loss")),))


LESSON = Lesson(
    name="retraining",
    title="After stopping: retrain?",
    setup="The validation points have chosen the number of epochs, but the model never learnt "
    "from them. So we start again from zero, on the training and validation points together, "
    "for just that many epochs.",
    question="What does retraining do to the test loss?",
    choices={
        "worse": Choice(
            "It rises, as nothing guards against overfitting now.",
            "The number of epochs is the guard, and more points are harder to memorise.",
        ),
        "same": Choice(
            "It stays about the same.",
            "That is likely when validation adds few points. When it adds many, the model has "
            "much more to learn from.",
        ),
        "better": Choice("It falls.", "More points average out more of the noise."),
    },
    usual="better",
    settings=Settings(n_train=45, n_val=90, max_epochs=200),
    controls={"n_train": (30, 45, 60, 90, 150, 300), "n_val": (10, 20, 45, 90, 150)},
    observe=observe,
    takeaway="Retraining can pay when data is scarce. It costs a second run, and no validation "
    "set is left to check it.",
    picture=partial(points_in_plane, validation_size=8, training_size=9),
    reading=GOODFELLOW,
)
