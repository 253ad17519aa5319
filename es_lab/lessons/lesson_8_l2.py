import numpy as np

from es_core.checks import Floats, Ints
from es_lab.experiment import Experiment, fit, score
from es_lab.figures import style
from es_lab.figures.style import Chart, axis, best_mark, line
from es_lab.lessons.model import Choice, Finding, Lesson
from es_lab.lessons.sources import GOODFELLOW
from es_lab.reporting import reporting
from es_lab.settings import Settings
from es_lab.wording import loss, table

SHOWN_WEIGHTS = 6
DECAYS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3)
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def penalised(run: Experiment, alpha: float) -> Floats:
    """The weights that minimise the training loss + alpha / 2 * the sum of their squares."""
    from sklearn.linear_model import LogisticRegression

    x, y = run.data.train
    model = LogisticRegression(C=1 / (alpha * len(y)), fit_intercept=False, tol=1e-7, max_iter=999)
    return model.fit(x, y).coef_.T


def sampled_epochs(run: Experiment) -> Ints:
    spaced = np.geomspace(1, run.settings.max_epochs, 12).round().astype(int)
    return np.union1d(spaced, [run.best_epoch])


def paths_chart(run: Experiment, title: str, x_title: str, path: Floats) -> Chart:
    """The weights that training makes largest, along `path`: a row for each sampled epoch."""
    lr, epochs = run.settings.lr, sampled_epochs(run)
    largest = np.argsort(-np.abs(np.ravel(run.last_w)))[:SHOWN_WEIGHTS]
    data = [
        line(f"weight {index}", lr * epochs, path[:, index], {"color": colour, "dash": dash})
        | {"showlegend": False}
        for index, colour, dash in zip(largest, style.CLASS_COLOURS, DASHES, strict=False)
    ]
    at_best = path[epochs == run.best_epoch][0]
    places = np.full(len(largest), lr * run.best_epoch)
    data.append(best_mark(f"Best epoch ({run.best_epoch})", places, at_best[largest], size=8))
    reach = 1.15 * float(np.abs(run.last_w).max())  # the same for every path
    layout = {
        "xaxis": axis(x_title, type="log", dtick=1),
        "yaxis": axis("Weight", range=[-reach, reach]),
        "showlegend": True,
    }
    summary = f"At the stars, the vector of all weights has length {np.linalg.norm(at_best):.2f}."
    return Chart(title, summary, data, layout)


def trained_path(run: Experiment) -> Floats:
    epochs = sampled_epochs(run)
    return run.trajectory.weights[epochs].reshape(len(epochs), -1)


def picture(run: Experiment) -> Chart:
    title = f"{SHOWN_WEIGHTS} of the weights, as training goes on"
    return paths_chart(run, title, "lr × epoch", trained_path(run))


def against_weight_decay(run: Experiment) -> tuple[str, Chart]:
    """A whole run for each strength of weight decay, of which validation loss chooses one."""
    settings, val_losses, test_losses = run.settings, [], []
    for decay in reporting(DECAYS, run.progress):
        other = fit(settings, run.data, weight_decay=decay, patience=None, keep_weights=True)
        assert other.weights is not None
        val_losses.append(other.val_loss[-1])
        test_losses.append(score(settings, other.weights[-1], run.data.test).loss)
    chosen = int(np.nanargmin(val_losses))
    rows = [
        ("Early stopping", loss(run.best.loss), 1, run.stop_epoch or settings.max_epochs),
        (
            f"Weight decay {DECAYS[chosen]:g}",
            loss(test_losses[chosen]),
            len(DECAYS),
            f"{len(DECAYS) * settings.max_epochs:,}",
        ),
        ("Neither", loss(run.last.loss), 1, settings.max_epochs),
    ]
    text = (
        "**Why not weight decay instead?** You can, but each strength that you try is a whole "
        f"run. We tried {len(DECAYS)}, and let validation loss choose.\n\n"
    ) + table(["Cure", "Test loss", "Runs", "Epochs in all"], rows)
    traces = [
        line("Weight decay", DECAYS, test_losses, style.OTHER, mode="lines+markers"),
        line("Stopping", DECAYS, np.full(len(DECAYS), run.best.loss), {"color": style.GREEN}),
    ]
    layout = {"xaxis": axis("alpha", type="log", dtick=1), "yaxis": axis("Test loss")}
    summary = (
        f"Stopping: {loss(run.best.loss)} in 1 run. "
        f"Weight decay: {loss(test_losses[chosen])} in {len(DECAYS)} runs."
    )
    return text, Chart("Why not weight decay instead?", summary, traces, layout)


def observe(run: Experiment) -> Finding:
    lr, best, epochs = run.settings.lr, run.best_epoch, sampled_epochs(run)
    comparison, costs = against_weight_decay(run)
    stopped = trained_path(run)
    shrunk = np.array([penalised(run, 1 / (lr * epoch)).ravel() for epoch in epochs])
    ours, theirs = stopped[epochs == best][0], shrunk[epochs == best][0]
    length, other_length = np.linalg.norm(ours), np.linalg.norm(theirs)
    cosine = ours @ theirs / (length * other_length)
    text = (
        f"The best epoch is t = {best}, so alpha = 1 / (lr × t) = {1 / (lr * best):.3g}. The "
        f"**cosine** between the two sets of weights is {cosine:.3f}, where 1 means the same "
        f"direction and 0 unrelated. The stopped weights are {length / other_length:.2f} times "
        "as long. The match is exact only in special cases: it is derived for a bowl-shaped "
        "(quadratic) loss, weights that start at 0, and small steps."
    )
    training = paths_chart(run, "Training longer", "lr × epoch", stopped)
    weakening = paths_chart(run, "The same weights with less L2", "1 / alpha", shrunk)
    answer = "alike" if cosine > 0.95 else "unrelated" if cosine < 0.5 else None
    if np.allclose(ours, theirs, 1e-3):
        answer = "identical"
    return Finding(answer, f"{text}\n\n{comparison}", (training, weakening, costs))


LESSON = Lesson(
    name="l2",
    title="Stopping acts like L2",
    setup="Another cure for overfitting is **L2**, or **weight decay**: train to the end, but add "
    "a penalty of **alpha** / 2 times the sum of the squared weights. We compare stopping at "
    "epoch t with a penalty of alpha = 1 / (lr × t).",
    question="How do the stopped weights compare with those of L2?",
    choices={
        "unrelated": Choice(
            "They have little in common.",
            "The methods look different, but weights that start at 0 need time to grow. Stopping "
            "keeps them small, as a penalty does.",
        ),
        "alike": Choice(
            "They are close, but not equal.",
            "Both let the weights grow along the strong patterns and hold back the rest.",
        ),
        "identical": Choice(
            "They are exactly equal.", "alpha = 1 / (lr × t) is an approximation, not a law."
        ),
    },
    usual="alike",
    settings=Settings(),
    controls={"lr": (0.05, 0.1, 0.2, 0.3, 0.5, 1.0, 2.0)},
    observe=observe,
    takeaway="Early stopping keeps weights small, like L2, and one run tries every strength.",
    picture=picture,
    reading=GOODFELLOW,
)
