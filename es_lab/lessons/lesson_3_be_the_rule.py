from functools import partial

import numpy as np

from es_lab.experiment import Experiment
from es_lab.lessons.model import Choice, Finding, Lesson
from es_lab.lessons.pictures import start_of_curves
from es_lab.scenarios import SCENARIOS
from es_lab.wording import count, loss


def observe(run: Experiment) -> Finding:
    val = run.trajectory.val_loss[1:]  # the untrained model is no candidate
    lowest = int(np.nanargmin(val))
    rises = np.flatnonzero(np.diff(val[: lowest + 1]) > 0) + 2
    text = (
        f"Validation loss rose {count(len(rises), 'time')} on the way to its lowest, "
        f"{loss(val[lowest])} at epoch {lowest + 1}."
    )
    if len(rises):
        text += (
            f" The first false alarm came at epoch {rises[0]}, when the best so far was "
            f"{loss(val[rises[0] - 2])}."
        )
    return Finding("often" if len(rises) > 1 else "once" if len(rises) else "never", text)


LESSON = Lesson(
    name="be-the-rule",
    title="You be the rule",
    setup="Now you decide when to stop, and you cannot see what comes next. The model is a small "
    "**neural network**. Each step learns from only a few random points, a **mini-batch**.",
    question="How often will validation loss rise before it reaches its lowest?",
    choices={
        "never": Choice(
            "Never: the first rise is the turn.",
            "That holds for a smooth curve. With mini-batches, a few unlucky steps make it rise.",
        ),
        "once": Choice(
            "Just once.", "Every epoch draws new batches, so every epoch can be an unlucky one."
        ),
        "often": Choice(
            "Again and again.", "While it happens, a false alarm looks just like the real turn."
        ),
    },
    usual="often",
    settings=SCENARIOS["noisy"].settings,
    controls={},
    observe=observe,
    takeaway="You know the best epoch only afterwards. So save it, and wait a while.",
    picture=partial(start_of_curves, shown=6),
    game=True,
)
