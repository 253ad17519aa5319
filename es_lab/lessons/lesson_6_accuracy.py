from dataclasses import replace

import numpy as np

import es_core
from es_core.weights import Weights
from es_lab.experiment import Experiment, decide, evaluate, logits
from es_lab.figures import style
from es_lab.figures.style import Chart, Spec, axis, best_mark, line
from es_lab.lessons.model import Choice, Finding, Lesson
from es_lab.settings import Settings
from es_lab.wording import loss, percent, table


def reliability(run: Experiment, name: str, w: Weights, look: Spec) -> tuple[Spec, float]:
    """How often the model is right against how sure it is, and how sure it is on average."""
    from sklearn.calibration import calibration_curve

    x, y = run.data.test
    shares = es_core.softmax(logits(run.settings, w, x))
    sure = shares.max(axis=1)
    right, claimed = calibration_curve(
        shares.argmax(axis=1) == y, sure, n_bins=8, strategy="quantile"
    )
    return line(name, claimed, right, look, mode="lines+markers"), float(sure.mean())


def watching(run: Experiment, monitor: str) -> Experiment:
    return decide(replace(run.settings, monitor=monitor), run.data, run.trajectory)


def changes_chart(run: Experiment) -> Chart:
    """Test loss and accuracy, from the epoch that the rule keeps."""
    epochs = np.arange(run.best_epoch, run.settings.max_epochs + 1)
    losses, accuracies = evaluate(run.settings, run.trajectory.weights[epochs], run.data.test)
    losses, accuracies = losses / losses[0] - 1, accuracies / accuracies[0] - 1
    traces = [
        line("Loss", epochs, losses, style.VALIDATION),
        line("Accuracy", epochs, accuracies, style.OTHER),
        best_mark(f"Best by {run.settings.monitor}: epoch {epochs[0]}", epochs[:1], [0]),
    ]
    return Chart(
        "Change on the test points since the best epoch",
        f"Loss changes by {losses[-1]:+.0%}, and accuracy by {accuracies[-1]:+.0%}.",
        traces,
        {"xaxis": axis("Epoch"), "yaxis": axis("Change", tickformat="+.0%")},
    )


def picture(run: Experiment) -> Chart:
    chart = changes_chart(run)
    losses, _, best = chart.data
    layout = chart.layout | {"yaxis": axis("Change in loss", tickformat="+.0%")}
    summary = "This is the loss. What does accuracy do meanwhile?"
    return replace(chart, summary=summary, data=[losses, best], layout=layout)


def observe(run: Experiment) -> Finding:
    best, last, end = run.best, run.last, run.settings.max_epochs
    loss_change, accuracy_change = last.loss / best.loss - 1, last.accuracy / best.accuracy - 1
    at_best, sure_at_best = reliability(run, "Best epoch", run.best_w, style.TRAIN)
    at_last, sure_at_last = reliability(run, "Last epoch", run.last_w, style.VALIDATION)
    text = (
        f"From epoch {run.best_epoch} to {end}, test loss went from {loss(best.loss)} to "
        f"{loss(last.loss)} ({loss_change:+.0%}), and accuracy from {percent(best.accuracy)} to "
        f"{percent(last.accuracy)} ({accuracy_change:+.0%} of its value). "
        f"At the best epoch the model is on average {percent(sure_at_best)} sure of its answer. "
        f"At the last it is {percent(sure_at_last)} sure"
    )
    overconfident = sure_at_last > last.accuracy + 0.02
    text += ", more than its accuracy earns: it is **overconfident**." if overconfident else "."
    rules = {monitor: watching(run, monitor) for monitor in ("loss", "accuracy")}
    text += "\n\n" + table(
        ["The rule watches", "Best epoch", "Test loss", "Test accuracy"],
        [
            (monitor, rule.best_epoch, loss(rule.best.loss), percent(rule.best.accuracy))
            for monitor, rule in rules.items()
        ],
    )

    diagram = Chart(
        "Reliability diagram",
        "Each dot is a group of test points. Below the dashed line, the model claims too much.",
        [line("Honest", [0.3, 1], [0.3, 1], style.FAINT), at_best, at_last],
        {
            "xaxis": axis("How sure the model is", tickformat=".0%"),
            "yaxis": axis("How often it is right", tickformat=".0%"),
        },
    )
    answer = None
    if loss_change > 0.02:
        fall = -accuracy_change / loss_change
        answer = "less" if fall < 0.5 else "same" if fall < 1.5 else "more"
    return Finding(answer, text, (changes_chart(run), diagram))


LESSON = Lesson(
    name="accuracy",
    title="Loss against accuracy",
    setup="**Accuracy** is the share of points put in the right class. Loss also cares how sure "
    "the model was. We train far past the best epoch, where the test loss usually rises.",
    question="In percent, how does the fall in accuracy compare with the rise in loss?",
    choices={
        "same": Choice(
            "It is about as large.",
            "Accuracy moves only when a point crosses a border. Loss moves whenever the model "
            "grows surer of a wrong answer.",
        ),
        "less": Choice(
            "It is far smaller.",
            "Most answers stay the same. The model just grows surer of them, wrong ones included.",
        ),
        "more": Choice(
            "It is far larger.",
            "A wrong answer costs accuracy one point at most, but it can cost any amount of loss.",
        ),
    },
    usual="less",
    settings=Settings(),
    controls={"monitor": None, "max_epochs": (100, 200, 300, 500, 750, 1000)},
    observe=observe,
    takeaway="Loss sees overconfidence, and accuracy does not. Stop on whichever you need.",
    picture=picture,
)
