import base64
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import es_core
from benchmarks import plain_trainer as plain
from es_lab.experiment import run_experiment
from es_lab.playground import predictions
from es_lab.playground.backdrop import backdrop_for
from es_lab.playground.plane import plane_for
from es_lab.playground.timeline import FRAME_BUDGET, frame_epochs, timeline
from es_lab.settings import Settings, suited


def unpack(spec):
    array = np.frombuffer(base64.b64decode(spec["bdata"]), spec["dtype"])
    return array.reshape([int(size) for size in spec.get("shape", "-1").split(",")])


def forward(layers, x, activation):
    for layer in layers[:-1]:
        units = np.tanh(x @ layer) if activation == "tanh" else np.maximum(x @ layer, 0)
        x = np.c_[units, np.ones(len(x))]
    return plain.softmax(x @ layers[-1])


def probabilities(run, epoch, features):
    w = run.trajectory.weights[epoch]
    return forward(w if run.settings.hidden_layers else [w], features, run.settings.activation)


@pytest.mark.parametrize(
    ("settings", "axes"),
    [
        (Settings(), None),
        (Settings(lr=1000, classes=10, n_fourier=300), None),
        (Settings(features="polynomial", degree=10, batch_size=8), None),
        (Settings(data="wine", features="fourier"), (3, 1)),
        (Settings(hidden_layers=2, width=8, activation="tanh"), None),
        (suited("cancer"), None),
    ],
)
def test_the_frames_give_the_models_own_probabilities(settings, axes):
    run = run_experiment(settings)
    backdrop, plane = backdrop_for(run, axes), plane_for(run.data, axes)
    drawn, scene = timeline(run, backdrop.probe), backdrop.scene
    epochs, values = drawn["frames"]["epochs"], unpack(drawn["frames"]["values"])
    bests = {best for best, _ in drawn["outcomes"]}
    assert {0, run.stop_epoch or 0, settings.max_epochs, *bests} <= set(epochs)
    nodes = np.array([(a, b) for b in scene["b"] for a in scene["a"]])
    np.testing.assert_allclose(plane.locate(plane.inputs_at(nodes)), nodes, atol=1e-9)
    features, basis = run.data.to_features(plane.inputs_at(nodes)), unpack(scene["basis"])
    inputs = np.array([basis.shape[1], *(units + 1 for units in drawn["hidden"])])
    outputs = [*drawn["hidden"], len(run.data.classes)]
    for epoch, frame in list(zip(epochs, values, strict=True))[::-20]:
        parts = np.split(frame, np.cumsum(inputs * outputs)[:-1])
        layers = [part.reshape(units, -1).T for part, units in zip(parts, outputs, strict=True)]
        got = forward(layers, basis.astype(float), settings.activation)
        # Half the last digit of the hover text.
        assert np.abs(got - probabilities(run, epoch, features)).max() < 5e-4


def test_the_default_run_has_every_frame_but_sends_few_at_once():
    run, published = run_experiment(Settings()), []
    probe = backdrop_for(run).probe
    whole, short = timeline(run, probe), timeline(run, probe, published.append)
    assert whole["frames"]["epochs"] == short["allFrames"]["epochs"] == list(range(501))
    assert short["frames"]["epochs"] == [0, run.best_epoch, run.stop_epoch, 500]
    assert published == [unpack(whole["frames"]["values"]).tobytes()]


@given(st.integers(0, 2000), st.integers(1, 15_000))
def test_the_sampled_epochs_span_the_run_within_the_budget(last, size):
    epochs = frame_epochs(last, size)
    assert (epochs.min(), epochs.max()) == (0, last) and (len(epochs) - 1) * size <= FRAME_BUDGET


@pytest.mark.parametrize("monitor", ["loss", "accuracy"])
def test_the_players_counter_is_the_rules(monitor):
    run = run_experiment(Settings(batch_size=8, max_epochs=80, min_delta=0.001, monitor=monitor))
    drawn = timeline(run, backdrop_for(run).probe)
    values = run.trajectory.val_loss if monitor == "loss" else -run.trajectory.val_accuracy
    for epoch in range(1, 81):
        best = es_core.replay(values[1 : epoch + 1], None, 99, 0.001).best_epoch
        assert unpack(drawn["misses"])[epoch] == epoch - best
    assert drawn["outcomes"][29] == (run.best_epoch, run.stop_epoch)


@pytest.mark.parametrize("point", ["3.8_-1_1", "5.4_0.2_1", "-1.3_4.8_2"])
def test_one_wrong_point_builds_an_island_that_the_best_epoch_ignores(point):
    run, (*place, label) = run_experiment(Settings(points=point)), map(float, point.split("_"))
    angles = np.linspace(0, 2 * np.pi, 24)
    around = place + 1.2 * np.c_[np.cos(angles), np.sin(angles)]
    features = run.data.to_features(np.vstack([place, around]))
    best, last = (probabilities(run, e, features).argmax(1) == label for e in (run.best_epoch, 500))
    assert last[0] and not last[1:].any() and not best.any()
    assert [backdrop_for(run).scene["points"][-1][axis] for axis in "xy"] == [[v] for v in place]


def test_the_confusion_matrix_counts_the_test_points():
    run = run_experiment(Settings(data="iris", max_epochs=3, hidden_layers=1, lr=0.05))
    expected = np.zeros((3, 3), int)
    answers = probabilities(run, run.best_epoch, run.data.test.x).argmax(1)
    np.add.at(expected, (run.data.test.y, answers), 1)
    assert not np.array_equal(expected, expected.T)
    assert predictions.confusion(run, "best", run.best_w).data[0]["z"] == expected.tolist()


def test_a_confusion_matrix_of_many_classes_keeps_the_commonest():
    run = run_experiment(Settings(data="words", max_epochs=3))
    chart = predictions.confusion(run, "best", run.best_w)
    counts = dict(zip(run.data.classes, np.bincount(run.data.test.y, minlength=60), strict=True))
    shown = sorted(counts[name] for name in chart.data[0]["y"])
    assert shown == sorted(counts.values())[-20:] and "20 commonest of the 60" in chart.summary


def test_a_model_that_only_answers_other_is_named():
    run = run_experiment(suited("words"))
    assert predictions.only_other(run) == ""
    few_words = run_experiment(replace(run.settings, vocabulary=5, max_epochs=2, optimizer="sgd"))
    assert set(probabilities(few_words, 2, few_words.data.test.x).argmax(1)) == {4}
    assert "the last epoch (2), the model's first answer" in predictions.only_other(few_words)
