import numpy as np

from es_lab.experiment import Experiment, score
from es_lab.figures import style
from es_lab.figures.style import Chart, axes, best_mark, line, points
from es_lab.lessons.model import Choice, Finding, Lesson
from es_lab.lessons.sources import GOODFELLOW
from es_lab.settings import Settings
from es_lab.wording import count, loss


def observe(run: Experiment) -> Finding:
    ended = run.stop_epoch or run.settings.max_epochs
    at_end = score(run.settings, run.trajectory.weights[ended], run.data.test)
    text = (
        f"Training ended at epoch {ended}, {count(ended - run.best_epoch, 'epoch')} after the "
        f"best. On {len(run.data.test.y):,} test points the loss is {loss(run.best.loss)} with "
        f"the best epoch's weights, and {loss(at_end.loss)} with those that training ended on."
    )
    if run.stop_epoch:
        text += (
            f" With no stopping at all it would be {loss(run.last.loss)}, at epoch "
            f"{run.settings.max_epochs}."
        )
    ratio = at_end.loss / run.best.loss
    return Finding("best" if ratio > 1.01 else "last" if ratio < 0.99 else "same", text)


def picture(run: Experiment) -> Chart:
    val, best = run.trajectory.val_loss, run.best_epoch
    ended = run.stop_epoch or run.settings.max_epochs
    traces = [
        line("Validation loss", np.arange(ended + 1), val[: ended + 1], style.VALIDATION),
        best_mark("The saved copy", [best], [val[best]], size=18),
        points("The last weights", [ended], [val[ended]], "square", style.GREY, 14),
    ]
    summary = f"The copy is from epoch {best}, and training ended at epoch {ended}."
    return Chart("Two sets of weights", summary, traces, axes("Epoch", "Loss"))


LESSON = Lesson(
    name="best-weights",
    title="Best weights, not last",
    setup="The **weights** are the numbers that the model learns. Early stopping saves a copy "
    "whenever validation loss reaches a new low, and gives up after **patience** more epochs "
    "without one. **Test** points, which played no part in any of this, give the final mark.",
    question="With patience 100, which weights do better on the test points?",
    choices={
        "last": Choice(
            "The last ones, as they trained longer.",
            "The extra epochs are the very ones in which validation loss failed to improve.",
        ),
        "same": Choice(
            "They are about the same.",
            "The rule can only tell that an epoch was best by going on past it, and the weights "
            "keep moving all that time.",
        ),
        "best": Choice(
            "The saved copy from the best epoch.",
            "By the time the rule fires, the weights have been overfitting for a while.",
        ),
    },
    usual="best",
    settings=Settings(patience=100),
    controls={"patience": None},
    observe=observe,
    takeaway="Stopping is half the job: go back to the best weights. Most frameworks do that "
    "only if you ask, as the Rules page shows.",
    picture=picture,
    player=True,
    starts_at_stop=True,
    reading=GOODFELLOW,
)
