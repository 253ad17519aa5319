"""What Explore shows: the map of lr against patience, its finding, and the side charts."""

import numpy as np

from es_core.checks import Floats
from es_lab.control import value_text
from es_lab.explore.survey import FLAGS, LONGEST, Survey
from es_lab.figures import style
from es_lab.figures.style import Chart, Spec, axes, line, points
from es_lab.wording import count, loss

COLOURINGS = {
    "test_loss": "Test loss",
    "val_loss": "Validation loss",
    "epochs_spent": "Epochs spent",
}
ONE_SEED = {"color": "rgba(138,143,152,0.75)", "width": 1.2}


def strengths(values: Floats, colouring: str) -> Floats:
    """How strongly to colour each cell, from 1 for the lowest value to 0.

    Most of the scale goes to the good cells. It is fixed in percent, so that a flat map looks flat.
    """
    excess = values / max(values.min(), 1e-9) - 1
    if colouring == "epochs_spent":
        return 1 - np.log1p(excess) / np.log1p(max(excess.max(), 1))
    return np.clip(1 - np.log1p(excess.clip(0) / 0.05) / np.log1p(0.6 / 0.05), 0, 1)


def heat_map(survey: Survey, colouring: str, all_seeds: int) -> Spec:
    """The content of web/heat_map.js."""
    values, settings, seeds = survey.mean(colouring), survey.settings, len(survey.seeds)
    diverged, never = (survey.mean(flag) * seeds for flag in FLAGS)
    chosen = survey.choice if survey.patience_matters else None
    title, strength = COLOURINGS[colouring], strengths(values, colouring)

    def cell(row: int, column: int) -> Spec:
        lr, patience, value = survey.lrs[row], survey.patiences[column], values[row, column]
        mark = "×" if diverged[row, column] else "→" if never[row, column] else ""
        return {
            "lr": lr,
            "patience": patience,
            "text": short(value, colouring),
            "mark": "★" if (row, column) == chosen else mark,
            "strength": float(strength[row, column]),
            "current": (lr, patience) == (settings.lr, settings.patience),
            "label": f"lr {lr:g}, patience {patience}: {title.lower()} {value:.4g}. Of "
            f"{count(seeds, 'seed')}, {diverged[row, column]:.0f} diverged and "
            f"{never[row, column]:.0f} never stopped.",
        }

    rows = [[cell(row, column) for column in range(values.shape[1])] for row in range(len(values))]
    marks = {
        "★": "★ lowest validation loss",
        "×": "× diverged on some seed",
        "→": "→ ran out of epochs on some seed",
    }
    used = {cell["mark"] for row in rows for cell in row}
    done = count(seeds, "seed") if seeds == all_seeds else f"{seeds} of {all_seeds} seeds so far"
    source = f"mean of {done} (each a new random sample)" if all_seeds > 1 else "from one seed"
    return {
        "title": f"{title}, {source}",
        "patiences": survey.patiences,
        "lrs": [value_text(lr) for lr in reversed(survey.lrs)],
        "rows": rows[::-1],
        "key": [text for mark, text in marks.items() if mark in used],
    }


def short(value: float, colouring: str) -> str:
    if colouring == "epochs_spent" or 10 <= value < 1e4:
        return f"{value:.0f}"
    return f"{value:.2f}" if value < 10 else f"{value:.0e}".replace("+0", "").replace("+", "")


def first_look(survey: Survey) -> str:
    """Runs that were cut short cannot tell what patience does."""
    return (
        f"**This is a first look.** These runs end at epoch {survey.settings.max_epochs:,}, "
        "and longer ones are on their way."
    )


def finding(survey: Survey) -> str:
    """What patience does at the rate that validation chooses."""
    row, _ = survey.choice
    lr, patiences, seeds = survey.lrs[row], survey.patiences, len(survey.seeds)
    losses, spent = survey.mean("test_loss")[row], survey.mean("epochs_spent")[row]
    rate = f"lr {lr:g}, the best on validation"
    if survey.patience_matters:
        worst, best = losses.argmax(), losses.argmin()
        return (
            f"**Patience matters here.** At {rate}, patience {patiences[worst]} "
            f"spends {count(round(spent[worst]), 'epoch')} for a test loss of "
            f"{loss(losses[worst])}. Patience {patiences[best]} spends {round(spent[best]):,} and "
            f"reaches {loss(losses[best])}."
        )
    same = (np.ptp(survey.by_seed("best_epoch", lr), axis=1) == 0).sum()
    why = (
        f"every patience keeps the same epoch on {same} of {count(seeds, 'seed')}, because "
        "there is no miss before the best one"
        if same > seeds / 2
        else "the epochs that different patiences keep are within 2% of each other in test loss"
    )
    return f"**Patience hardly matters here.** At {rate}, {why}."


def trade_off(survey: Survey) -> Chart:
    """What waiting longer costs, and what it buys, at the visitor's rate."""
    lr, patience = survey.settings.lr, survey.settings.patience
    spent, losses = (survey.by_seed(name, lr) for name in ("epochs_spent", "test_loss"))
    x, y, at = spent.mean(axis=0), losses.mean(axis=0), patience - 1
    # A label needs room, so it goes only where the line has moved on since the last.
    labelled = [1]
    for longer in 5, 10, 20, 50, LONGEST:
        if x[longer - 1] - x[labelled[-1] - 1] > 0.08 * x[-1]:
            labelled.append(longer)
    shown = np.array(labelled) - 1
    hover = {"text": [f"patience {n + 1}" for n in range(LONGEST)], "hoverinfo": "text+x+y"}
    labels = {"mode": "markers+text", "text": labelled, "textposition": "top right"}
    data = [
        *seed_lines(list(zip(spent, losses, strict=True))),
        line("Mean, with its patience", x, y, style.VALIDATION, **hover),
        points("", x[shown], y[shown], "circle", style.RED, 6, showlegend=False, **labels),
        points("Your setting", [x[at]], [y[at]], "square-open", style.BLUE, 15),
    ]
    epochs = count(round(x[at]), "epoch")
    summary = f"Patience {patience} spends {epochs} for a test loss of {loss(y[at])}."
    if survey.by_seed("never_stopped", lr)[:, at].all():
        summary = f"Patience {patience} has not stopped in {epochs}. Test loss: {loss(y[at])}."
    layout = axes("Epochs spent", "Test loss")
    layout["xaxis"]["range"] = [0, 1.12 * spent.max()]
    layout["yaxis"]["range"] = roomy_range(losses)
    return Chart(f"What patience buys at lr {lr:g}", summary, data, layout, 250)


def roomy_range(losses: Floats) -> list[float]:
    """At least a tenth of the loss high, so that a tiny difference does not look large."""
    low, high = float(losses.min()), float(losses.max())
    room = max(0.12 * (high - low), 0.05 * high)
    return [low - room, high + room]


def curves(survey: Survey) -> Chart:
    """Each seed's validation curve, and the epoch that the visitor's patience keeps."""
    lr, patience, monitor = survey.settings.lr, survey.settings.patience, survey.settings.monitor
    watched = [np.abs(rows[lr].watched) for rows in survey.seeds]  # accuracy was negated
    best = survey.by_seed("best_epoch", lr)[:, patience - 1].astype(int)
    kept = [curve[n - 1] if n else np.nan for curve, n in zip(watched, best, strict=True)]
    data = [
        *seed_lines([(np.arange(1.0, len(curve) + 1), curve) for curve in watched]),
        style.best_mark("Kept epoch", best, kept),
    ]
    span = f"{best.min()}" if np.ptp(best) == 0 else f"{best.min()} to {best.max()}"
    summary = f"The kept epoch is {span}. A curve ends early if patience {LONGEST} stops it."
    if best.min() == 0:
        summary = f"The kept epoch is {span}. A run that diverges at once keeps its start, epoch 0."
    title = f"Validation {monitor} at lr {lr:g}, patience {patience}"
    layout = axes("Epoch", monitor.capitalize())
    if monitor == "loss":  # a late spike would flatten the part that matters
        starts = [curve[0] for curve in watched if np.isfinite(curve[0])]
        layout["yaxis"]["range"] = [0, 1.2 * max(starts, default=1)]
    return Chart(title, summary, data, layout, 215)


def seed_lines(lines: list[tuple[Floats, Floats]]) -> list[Spec]:
    return [
        line(
            "One seed", x, y, ONE_SEED, showlegend=index == 0, legendgroup="seeds", hoverinfo="skip"
        )
        for index, (x, y) in enumerate(lines)
    ]
