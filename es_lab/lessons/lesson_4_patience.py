from dataclasses import replace

from es_lab.experiment import Experiment, with_patience
from es_lab.lessons.model import Choice, Finding, Lesson, Variant
from es_lab.lessons.pictures import points_in_plane
from es_lab.lessons.sources import PRECHELT
from es_lab.scenarios import SCENARIOS
from es_lab.settings import Settings
from es_lab.wording import loss

SHORT, LONG = 1, 20
NOISY, PLATEAU = (replace(SCENARIOS[name].settings, patience=LONG) for name in ("noisy", "plateau"))
LINEAR = Settings(
    data="spirals", classes=5, n_train=210, overlap=0.3, batch_size=8, lr=1, max_epochs=100
)


def observe(run: Experiment) -> Finding:
    hasty, patient = with_patience(run, SHORT), with_patience(run, LONG)
    text = (
        f"Patience {SHORT} keeps epoch {hasty.best_epoch}, with a test loss of "
        f"{loss(hasty.best.loss)}. Patience {LONG} keeps epoch {patient.best_epoch}, with "
        f"{loss(patient.best.loss)}."
    )
    if run.settings.patience != SHORT:
        text += f" Slide Patience to {SHORT} to see the first of these models."
    val, best = run.trajectory.val_loss, run.best_epoch
    waiting = range(best + 1, (run.stop_epoch or run.settings.max_epochs) + 1)
    falls = {e: val[e - 1] - val[e] for e in waiting if val[e] > val[best] + 0.001}
    fell = max(falls, key=falls.__getitem__, default=None)
    if fell and falls[fell] > 0.001:
        text += (
            f"\n\nPatience does not count rises in a row. In the run shown, validation loss fell "
            f"at epoch {fell}, from {loss(val[fell - 1])} to {loss(val[fell])}. That is still "
            f"miss {fell - best}, since the best is {loss(val[best])}."
        )
    text += (
        "\n\n**min_delta** raises the bar: a new best must win by more than that. "
        f"At {run.settings.min_delta:g}, patience {run.settings.patience} keeps epoch {best}."
    )
    ratio = hasty.best.loss / patient.best.loss
    return Finding("worse" if ratio > 1.02 else "better" if ratio < 0.98 else "same", text)


LESSON = Lesson(
    name="patience",
    title="Patience",
    setup="A neural network learns four blurred spirals from mini-batches, so its curve is noisy. "
    "An epoch that fails to beat the best validation loss so far is a **miss**. Patience is how "
    "many misses in a row end the run.",
    question=f"How does patience {SHORT}'s model compare with patience {LONG}'s?",
    choices={
        "better": Choice(
            "Better, as it leaves no time to overfit.",
            "Waiting cannot make the kept validation loss worse, because the best weights are "
            "saved. It only costs time.",
        ),
        "same": Choice(
            "The same, as both keep the best epoch.",
            "Each keeps the best that it has seen, and patience 1 may have seen very little.",
        ),
        "worse": Choice(
            "Worse, as it stops too soon.",
            "On a noisy curve the first miss is usually bad luck, not the turn.",
        ),
    },
    usual="worse",
    settings=NOISY,
    variants={
        "noisy": Variant("A noisy network", NOISY),
        "plateau": Variant("A network on a plateau", PLATEAU),
        "linear": Variant("A linear model", LINEAR),
    },
    unnamed_variant="linear",  # links that people have stored rely on it
    controls={"patience": None, "min_delta": None},
    observe=observe,
    takeaway="Patience counts epochs since the best. Noise and flat stretches call for more.",
    picture=points_in_plane,
    player=True,
    stops={f"patience {patience}": patience for patience in (SHORT, LONG)},
    reading=PRECHELT,
)
