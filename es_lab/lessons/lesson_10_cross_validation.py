from dataclasses import replace

import numpy as np

from es_core.checks import Floats, Ints
from es_lab.data import Part
from es_lab.experiment import Experiment, fit, score
from es_lab.features import fit_features
from es_lab.figures import style
from es_lab.figures.style import Chart, axes, bars, best_mark, line, points
from es_lab.lessons.model import Choice, Finding, Lesson
from es_lab.lessons.sources import NESTED
from es_lab.reporting import reporting
from es_lab.scenarios import SCENARIOS
from es_lab.wording import count, loss

FOLDS = 5


def splits(run: Experiment, rows: Ints, folds: int) -> list[tuple[Ints, Ints]]:
    """For each fold of these rows: the rows that train, and those that are held out."""
    from sklearn.model_selection import KFold

    dealer = KFold(folds, shuffle=True, random_state=run.settings.seed)
    return [(rows[train], rows[held]) for train, held in dealer.split(rows)]


def fold_curves(run: Experiment, folds: list[tuple[Ints, Ints]]) -> Floats:
    """The loss on each fold at each epoch, of a model that learns from the other folds."""
    (x, y), curves = run.data.sample.train, []
    for train, held in folds:
        features = fit_features(run.settings, x[train], len(y))(x)  # scaled without the fold
        data = replace(
            run.data, train=Part(features[train], y[train]), val=Part(features[held], y[held])
        )
        curves.append(fit(run.settings, data, patience=None, track_train_loss=False).val_loss)
    return np.array(curves)


def chosen_epochs(curves: Floats) -> int:
    return int(curves.mean(axis=0).argmin()) + 1


def observe(run: Experiment) -> Finding:
    folds = splits(run, np.arange(len(run.data.train.y)), FOLDS)
    curves = fold_curves(run, folds)
    chosen = chosen_epochs(curves)
    retrained = score(run.settings, run.trajectory.weights[chosen], run.data.test).loss
    flattering = float(curves.min(axis=1).mean())
    inner = [
        chosen_epochs(fold_curves(run, splits(run, train, FOLDS - 1)))
        for train, _ in reporting(folds, run.progress)
    ]
    fair = float(curves[range(FOLDS), np.array(inner) - 1].mean())
    text = (
        f"Stopped at their own best epochs, the folds report a loss of {loss(flattering)}. When "
        "each fold's epoch is chosen by a cross-validation of the other points alone, they report "
        f"{loss(fair)}. That fair way is called **nested** cross-validation. With few points, "
        "even its mark can be far off by chance.\n\n"
        f"For the final model, take the lowest point of the folds' mean curve: "
        f"{count(chosen, 'epoch')}. Retrained that long on all {len(run.data.train.y)} points, it "
        f"has a test loss of {loss(retrained)}, against {loss(run.last.loss)} after "
        f"{run.settings.max_epochs} epochs."
    )
    marks = Chart(
        "What the folds report",
        "The same five models on the same five folds. Only the epochs differ.",
        [
            bars(name, [name], [value], colour, pattern, texttemplate="%{y:.3f}")
            for name, value, colour, pattern in (
                ("By the fold itself", flattering, style.RED, "/"),
                ("Without the fold", fair, style.BLUE, ""),
            )
        ],
        axes("How the epoch was chosen", "Mean loss", showlegend=False),
    )
    answer = "low" if fair > 1.02 * flattering else "fair"
    return Finding(answer, text, (curves_chart(curves, chosen), marks))


def curves_chart(curves: Floats, chosen: int) -> Chart:
    epochs, mean = np.arange(1, curves.shape[1] + 1), curves.mean(axis=0)
    own = curves.argmin(axis=1) + 1
    thin = {"color": style.GREY, "width": 1.2}
    traces = [
        *(
            line("A fold", epochs, curve, thin, legendgroup="folds", showlegend=fold == 0)
            for fold, curve in enumerate(curves)
        ),
        line("Their mean", epochs, mean, style.VALIDATION | {"width": 4}),
        points("Own best", own, curves.min(axis=1), "circle-open", style.RED, 9),
        best_mark("Chosen", [chosen], [mean[chosen - 1]]),
    ]
    summary = f"The folds' own best epochs are {', '.join(map(str, own))}. The mean's is {chosen}."
    return Chart("Loss on each held-out fold", summary, traces, axes("Epoch", "Loss"))


def picture(run: Experiment) -> Chart:
    rows = np.arange(len(run.data.train.y))
    folds = splits(run, rows, FOLDS)
    fold_by_fold = np.concatenate([held for _, held in folds])
    is_held = np.array([np.isin(fold_by_fold, held) for _, held in folds])
    traces = []
    for name, cells, symbol, colour in (
        ("Learns from", ~is_held, "circle", style.SKY),
        ("Held out", is_held, "diamond-open", style.RED),
    ):
        model, point = np.nonzero(cells)
        traces.append(points(name, point + 1, model + 1, symbol, colour, 9))
    layout = axes("Point", "Model")
    layout["yaxis"] |= {"dtick": 1, "showgrid": False}
    summary = "Every point is held out exactly once."
    return Chart(f"{len(rows)} points in {FOLDS} folds", summary, traces, layout)


LESSON = Lesson(
    name="cross-validation",
    title="Cross-validation",
    setup="With too few points to spare a validation set, deal them into five **folds**. Train "
    "five networks, each with one fold held out to measure its loss. It is tempting to stop each "
    "model at its fold's best epoch, and to report the mean of those five losses.",
    question="Is the mean of the folds' best losses a fair mark?",
    choices={
        "fair": Choice(
            "Yes, as no model trained on its fold.",
            "Each fold still chose its model's epoch, and choosing is a way of learning.",
        ),
        "low": Choice(
            "No, it looks too good.",
            "Each fold picks the epoch that suits its own few points, and then marks its own pick.",
        ),
        "high": Choice(
            "No, it looks too bad.",
            "Each model does miss a fifth of the points. But no other epoch could give a fold a "
            "lower loss than the one that it picked.",
        ),
    },
    usual="low",
    settings=replace(SCENARIOS["network"].settings, n_train=30, max_epochs=40, seed=3),
    controls={"n_train": (30, 45, 60, 90, 150)},
    observe=observe,
    takeaway="Choose the number of epochs over all folds, then retrain on every point. Never stop "
    "on the fold that you report.",
    picture=picture,
    reading=NESTED,
)
