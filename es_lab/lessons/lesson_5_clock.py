import numpy as np

from es_core import Run
from es_lab.experiment import Experiment, diverged, fit
from es_lab.figures import style
from es_lab.figures.style import Chart, axes, best_mark, line
from es_lab.lessons.model import Choice, Finding, Lesson
from es_lab.reporting import reporting
from es_lab.settings import Settings
from es_lab.wording import loss, table

FAST_RATES = (5.0, 20.0, 100.0, 1000.0)


def has_diverged(run: Experiment, other: Run) -> bool:
    """Huge steps can still end on a low training loss, so validation loss has a say too."""
    start = run.trajectory
    return bool(
        diverged(start.train_loss[0], other.train_loss[-1])
        or diverged(start.val_loss[0], other.val_loss.min())
    )


def observe(run: Experiment) -> Finding:
    lr, epochs = run.settings.lr, np.arange(1, run.settings.max_epochs + 1)
    rates = (lr, lr / 2, lr / 4)
    tried = sorted([*rates, *(rate for rate in FAST_RATES if rate > lr)])
    runs = {
        rate: fit(run.settings, run.data, lr=rate, patience=None)
        for rate in reporting(tried, run.progress)
    }
    curves = np.array([runs[rate].val_loss for rate in rates])
    best = np.array([runs[rate].best_epoch for rate in rates])
    rows = [
        (
            f"{rate:g}",
            other.best_epoch,
            f"{rate * other.best_epoch:g}",
            loss(other.val_loss.min()) + (", diverged" if has_diverged(run, other) else ""),
        )
        for rate, other in runs.items()
    ]
    text = (
        f"The best epoch is {best[0]} with lr {lr:g}, and {best[1]} with half that. The table goes "
        "on to much larger steps. *Diverged* means worse than no training at all: in the last "
        "training loss, or even in the best validation loss.\n\n"
    ) + table(["lr", "Best epoch", "lr × best epoch", "Validation loss there"], rows)

    def chart(title: str, x_title: str, scales: tuple[float, ...]) -> Chart:
        looks = style.VALIDATION, style.OTHER, style.TRAIN
        marks = best * np.array(scales)
        data = [
            line(f"lr {rate:g}", epochs * scale, curve, look)
            for rate, scale, curve, look in zip(rates, scales, curves, looks, strict=True)
        ]
        layout = axes(x_title, "Validation loss")
        layout["xaxis"]["range"] = [0, min(4 * float(marks.max()), len(epochs) * max(scales))]
        layout["yaxis"]["range"] = [0.95 * float(curves.min()), 1.05 * float(curves[:, 0].max())]
        summary = f"The lowest points lie at {', '.join(f'{mark:.4g}' for mark in marks)}."
        return Chart(title, summary, [*data, best_mark("Best", marks, curves.min(axis=1))], layout)

    ratio = best[1] / best[0]
    ranges = {"doubles": (1.6, 2.5), "same": (0.8, 1.25), "halves": (0.4, 0.6)}
    answer = next((name for name, (low, high) in ranges.items() if low <= ratio <= high), None)
    charts = chart("By epoch", "Epoch", (1, 1, 1)), chart("By lr × epoch", "lr × epoch", rates)
    return Finding(answer, text, charts)


def picture(run: Experiment) -> Chart:
    val, best, lr = run.trajectory.val_loss, run.best_epoch, run.settings.lr
    shown = min(3 * best, run.settings.max_epochs)
    traces = [
        line(f"lr {lr:g}", np.arange(shown + 1), val[: shown + 1], style.VALIDATION),
        best_mark("Best", [best], [val[best]], size=18),
    ]
    summary = f"The best epoch is {best}. Where will the star be with lr {lr / 2:g}?"
    return Chart(f"With lr {lr:g}", summary, traces, axes("Epoch", "Validation loss"))


LESSON = Lesson(
    name="clock",
    title="The learning rate is the clock",
    setup="The **learning rate** (lr) is the size of each step of gradient descent. We train on "
    "the same points with lr, half of it and a quarter of it.",
    question="When lr is halved, what happens to the best epoch?",
    choices={
        "same": Choice(
            "It stays about the same.",
            "The data decides where on the path the best weights lie, but not how many steps it "
            "takes to get there.",
        ),
        "doubles": Choice(
            "It about doubles.", "Half-size steps follow nearly the same path, in twice as many."
        ),
        "halves": Choice(
            "It about halves.", "Smaller steps are more careful, but they cover less ground."
        ),
    },
    usual="doubles",
    settings=Settings(max_epochs=1000),
    controls={"lr": (0.2, 0.3, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0)},
    observe=observe,
    takeaway="lr × epochs measures how far training has gone, until the steps are so large that "
    "they overshoot. If you halve lr, double patience and max epochs.",
    picture=picture,
)
