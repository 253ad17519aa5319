"""What the player's two panels show: decision regions, test digits, or the next word.

The backdrop is the part that every run on one data set shares. A frame is the part of one epoch.
"""

from dataclasses import dataclass

import numpy as np

from es_core import model
from es_core.checks import Floats, Ints
from es_core.weights import stacked_layers
from es_lab.data import Part
from es_lab.data.loading import added_points
from es_lab.data.words import opening_prompt, phrase_inputs
from es_lab.experiment import Experiment, weight_count
from es_lab.features import SAMPLE_ROWS, Prepared
from es_lab.figures.style import CLASS_COLOURS, Spec, as_text, packed
from es_lab.playground.plane import Plane, grid_on, plane_for

SHAPES = {  # a Plotly symbol for each class, and its sign in the key
    "circle": "●",
    "square": "■",
    "triangle-up": "▲",
    "diamond": "◆",
    "triangle-down": "▼",
    "star": "★",
    "cross": "✚",
    "x": "✖",
    "triangle-left": "◄",
    "triangle-right": "►",
}
INK = "#1B2430"
DIGITS_SHOWN = 30
WORDS_SHOWN = 6

Focus = tuple[int, int] | str | None  # two inputs to slice along, or a phrase to go on from


@dataclass(frozen=True)
class Probe:
    """What a frame asks of the model."""

    features: Floats  # the rows that go into it
    answers: int = 0  # the likeliest classes of each row; with 0, the browser works them out


@dataclass(frozen=True)
class Backdrop:
    scene: Spec  # for the browser. Its "kind" is the data set's picture.
    probe: Probe


def backdrop_for(run: Experiment, focus: Focus = None) -> Backdrop:
    picture = run.settings.source.picture
    if picture == "digits":
        return digits(run.data)
    if picture == "words":
        return words(run, focus if isinstance(focus, str) else None)
    return regions(run, focus if isinstance(focus, tuple) else None)


def frames(run: Experiment, probe: Probe, epochs: Ints) -> Floats:
    """A row of numbers for each of these epochs. A large model's weights are copied in pieces."""
    weights = len(epochs) * weight_count(run.settings, run.data)
    pieces = np.array_split(epochs, min(len(epochs), 1 + weights // 500_000))
    return np.vstack([some_frames(run, probe, piece) for piece in pieces])


@np.errstate(all="ignore")  # a diverged run's weights overflow
def some_frames(run: Experiment, probe: Probe, epochs: Ints) -> Floats:
    layers = stacked_layers(run.trajectory.weights[epochs])
    if not probe.answers:  # the weights, unit by unit: the browser applies them
        first = np.tensordot(layers[0], probe.features, axes=(1, 1))
        parts = [first, *(layer.mT for layer in layers[1:])]
    else:  # each row's likeliest classes, and then their probabilities
        shares = model.softmax(model.forward(layers, probe.features.T, run.settings.activation))
        likeliest = np.argsort(-shares, axis=1, kind="stable")[:, : probe.answers]
        parts = [likeliest.astype(float), np.take_along_axis(shares, likeliest, axis=1)]
    return np.hstack([part.reshape(len(epochs), -1) for part in parts], dtype="<f4")


def digits(data: Prepared) -> Backdrop:
    pixels, labels = (column[:DIGITS_SHOWN] for column in data.sample.test)
    scene: Spec = {
        "kind": "digits",
        "classes": data.classes,
        "answers": 1,
        "ink": packed(pixels / pixels.max(), "f4"),
        "labels": labels.tolist(),
        "note": f"{len(labels)} test digits, each with the model's answer. ✗ marks a wrong one.",
    }
    return Backdrop(scene, Probe(data.test.x[:DIGITS_SHOWN].copy(), scene["answers"]))


def words(run: Experiment, phrase: str | None) -> Backdrop:
    data, context = run.data, run.settings.context
    phrase = opening_prompt(data.sample, context) if phrase is None else phrase
    scene: Spec = {
        "kind": "words",
        "classes": data.classes,
        "answers": min(WORDS_SHOWN, len(data.classes)),
        "note": f"The likeliest words after “{phrase}”.",
    }
    features = data.to_features(phrase_inputs(phrase, data.classes, context))
    return Backdrop(scene, Probe(features, scene["answers"]))


def regions(run: Experiment, axes: tuple[int, int] | None) -> Backdrop:
    """The features at the grid's nodes are the scene's basis @ the probe's features."""
    data, plane = run.data, plane_for(run.data, axes)
    added = added_points(run.settings, len(data.classes), len(data.sample.inputs))
    grid = grid_on(plane, np.vstack([data.sample.train.x, data.sample.val.x, added.x]), data)
    notes = [plane.note]
    if max(len(data.train.y), len(data.val.y)) > SAMPLE_ROWS:
        notes.append(f"Up to {SAMPLE_ROWS} points of each set are drawn.")
    if len(added.y):
        notes.append("Black edge: added.")
    scene = {
        "kind": "regions",
        "classes": data.classes,
        "colours": [CLASS_COLOURS[index % 10] for index in range(len(data.classes))],
        "shapes": SHAPES,
        "points": points(data, added, plane),
        "names": plane.names,
        "titles": [as_text(name) for name in plane.names] if data.sample.notes else ["", ""],
        "note": " ".join(filter(None, notes)),
        "a": grid.a.tolist(),
        "b": grid.b.tolist(),
        "basis": packed(grid.basis, "f4"),
    }
    return Backdrop(scene, Probe(grid.reduction))


def points(data: Prepared, added: Part, plane: Plane) -> list[Spec]:
    """A class has a shape as well as a colour. The marks are small, so that borders show."""

    def trace(name: str, part: Part, **marker: object) -> Spec:
        a, b = plane.locate(part.x).T
        symbols = [list(SHAPES)[label % 10] for label in part.y]
        look = {"mode": "markers", "marker": {"symbol": symbols} | marker, "showlegend": False}
        return {"type": "scatter", "name": name, "x": a.tolist(), "y": b.tolist()} | look

    def colours(part: Part) -> list[str]:
        return [CLASS_COLOURS[label % 10] for label in part.y]

    train, val = data.sample.train, data.sample.val
    edge = {"width": 0.7, "color": "#fff"}  # a dark one would compete with the borders
    return [
        trace("validation", val, size=4, color="#fff", line={"width": 0.9, "color": colours(val)}),
        trace(
            "training", train, size=6 if len(train.y) > 150 else 7, color=colours(train), line=edge
        ),
        trace("added", added, size=9, color=colours(added), line={"width": 1.5, "color": INK}),
    ]
