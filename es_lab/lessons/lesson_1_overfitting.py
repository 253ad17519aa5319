from dataclasses import replace

from es_lab.experiment import Experiment, run_experiment
from es_lab.lessons.model import Choice, Finding, Lesson
from es_lab.settings import Settings
from es_lab.wording import loss, percent


def rise(run: Experiment) -> float:
    """How far the validation loss ends above its lowest, as a share of that."""
    val = run.trajectory.val_loss
    return float(val[-1] / val.min() - 1)


def observe(run: Experiment) -> Finding:
    train, val = run.trajectory.train_loss, run.trajectory.val_loss
    lowest = int(val.argmin())
    text = f"Training loss went from {loss(train[0])} to {loss(train[-1])}. Validation loss "
    if run.best_epoch != lowest > 0:
        text += (
            f"fell to {loss(val[run.best_epoch])} at epoch {run.best_epoch}. That is marked best, "
            f"because the stopping rule saw nothing lower and gave up at epoch {run.stop_epoch}. "
            f"Trained on regardless, it dipped again, to {loss(val[lowest])} at epoch {lowest}"
        )
    else:
        text += f"fell to {loss(val[lowest])} at epoch {lowest}"
    text += ", the last." if lowest == len(val) - 1 else f", and ended {percent(rise(run))} higher."
    early = run.best_epoch // 2
    if early and val[early] > max(train[early] + 0.001, val[early + 1]):
        text += (
            f"\n\nA gap alone is not overfitting. At epoch {early} validation loss already lay "
            f"{loss(val[early] - train[early])} above training loss, yet it was still falling."
        )
    plain = run_experiment(replace(run.settings, features="raw", n_train=1000))
    text += (
        "\n\nWith raw features (straight borders only) and 1,000 training points, "
        f"validation loss ends {percent(rise(plain))} above its lowest"
    )
    text += ": there is nothing to stop for." if rise(plain) < 0.02 else "."
    answer = "turns" if rise(run) >= 0.02 else "falls" if lowest == len(val) - 1 else "flat"
    return Finding(answer, text)


LESSON = Lesson(
    name="overfitting",
    title="Overfitting",
    setup="A flexible model learns from a few **training** points. Its **loss** says how wrong it "
    "is. After each pass over those points, an **epoch**, we also measure the loss on "
    "**validation** points that it never learns from.",
    question="Training loss will keep falling. What will validation loss do?",
    choices={
        "falls": Choice(
            "It keeps falling too.",
            "Gradient descent only pushes the training loss down. Nothing makes new points follow.",
        ),
        "flat": Choice(
            "It falls, then stays level.",
            "More epochs are not harmless to a flexible model: they bend its borders around "
            "chance points, and that hurts on new ones.",
        ),
        "turns": Choice(
            "It falls, then rises.",
            "The model learns the broad pattern first, and the noise of its own points later.",
        ),
    },
    usual="turns",
    settings=Settings(),
    controls={"n_train": (30, 60, 90, 150, 300, 500, 1000), "features": None},
    observe=observe,
    takeaway="Overfitting is when training loss falls while validation loss rises.",
    player=True,
)
