import json
import re
from dataclasses import replace
from functools import lru_cache
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import plain_trainer as plain
from es_lab.experiment import run_experiment
from es_lab.figures.style import Chart, line, points
from es_lab.game.rounds import new_game
from es_lab.lessons import LESSONS, lesson_files
from es_lab.lessons.answers import read_answers
from es_lab.lessons.lesson_7_optimism import mean_losses
from es_lab.lessons.lesson_8_l2 import DECAYS, penalised
from es_lab.lessons.lesson_10_cross_validation import fold_curves, splits
from es_lab.lessons.model import Finding
from es_lab.lessons.pictures import start_of_curves
from es_lab.lessons.thumbnails import thumbnail, values
from es_lab.settings import Settings
from tests.charts import validate

run_of = lru_cache(24)(run_experiment)  # neighbouring lessons share runs
every_lesson = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)


def observe(lesson, **changes):
    return lesson.observe(run_of(replace(lesson.settings, **changes)))


def losses_in(text):
    return [float(number) for number in re.findall(r"\d+\.\d{3}", text)]


@every_lesson
def test_the_claim_holds_on_the_first_seed_and_on_most_others(lesson):
    assert observe(lesson).answer == lesson.usual
    answers = [observe(lesson, seed=seed).answer for seed in range(100, 120)]
    assert answers.count(lesson.usual) >= 15


@every_lesson
def test_both_ends_of_each_control_give_a_finding(lesson):
    for name in lesson.first_values().keys() - {"seed"}:
        control = lesson.control(name)
        for value in control.choices or (control.low, control.high):
            settings = lesson.settings_with(lesson.first_values() | {name: value})
            finding = lesson.observe(run_of(settings))
            assert finding.answer in {*lesson.choices, None}
            assert not re.search(r"\b(nan|inf)\b", finding.text)
            assert finding.charts or lesson.player
            for chart in finding.charts:
                validate(chart)


@every_lesson
def test_each_prediction_gets_its_own_feedback(lesson):
    usual = Finding(lesson.usual, "")
    for name, choice in lesson.choices.items():
        outcome, text = lesson.feedback(name, usual)
        assert outcome == ("right" if name == lesson.usual else "wrong") and choice.why in text
    assert "not in this run" in lesson.feedback(lesson.usual, Finding(None, ""))[1]


def test_the_text_follows_a_run_in_which_the_effect_fails():
    findings = (observe(LESSONS["retraining"], seed=seed) for seed in range(60))
    text = next(finding for finding in findings if finding.answer == "worse").text
    before, after = losses_in(text)
    assert after > before and "did not pay" in text
    assert observe(LESSONS["overfitting"], features="raw", n_train=1000).answer != "turns"


def test_optimism_matches_plain_runs_with_each_validation_set():
    run = run_experiment(replace(LESSONS["optimism"].settings, max_epochs=80))
    (x, y), losses = run.data.test, []
    for held in np.arange(2000) // 500 == np.arange(4)[:, None]:
        w = plain.train(*run.data.train, x[held], y[held], run.data.w0, 0.5, 80, 30)
        losses.append([plain.loss(x[rows], y[rows], w) for rows in (held, ~held)])
    assert mean_losses(run, 500) == pytest.approx(np.mean(losses, axis=0))


def test_the_l2_weights_are_the_minimum_that_the_lesson_describes():
    run = run_experiment(LESSONS["l2"].settings)
    w = penalised(run, alpha=0.08)
    gradient = w - plain.step(*run.data.train, w, 1.0)
    np.testing.assert_allclose(gradient + 0.08 * w, 0, atol=1e-6)


def test_weight_decay_is_chosen_by_validation_loss_and_marked_by_test_loss():
    run = run_of(LESSONS["l2"].settings)
    data, ends = run.data, {}
    for decay in DECAYS:
        w = data.w0
        for _ in range(500):
            w = plain.step(*data.train, w, 0.5) - 0.5 * decay * w
        ends[decay] = w
    decay = min(ends, key=lambda decay: plain.loss(*data.val, ends[decay]))
    finding = LESSONS["l2"].observe(run)
    row = f"| Weight decay {decay} | {plain.loss(*data.test, ends[decay]):.3f} | 6 | 3,000 |"
    assert row in finding.text and "| Early stopping | 0.648 | 1 | 55 |" in finding.text
    for chart in finding.charts[:2]:
        assert set(values(chart.data[-1]["x"])) == {0.5 * 25}


def test_a_lowest_loss_after_the_stop_is_told_apart_from_the_best_epoch():
    text = observe(LESSONS["overfitting"], n_train=1000, features="polynomial", seed=12).text
    assert "at epoch 88. That is marked best" in text and "gave up at epoch 118" in text
    assert "at epoch 500, the last." in text


@pytest.mark.parametrize("seed", range(6))
def test_a_rate_that_is_worse_than_guessing_is_marked_as_diverged(seed):
    text = observe(LESSONS["clock"], seed=seed, max_epochs=300).text
    rows = re.findall(r"^\| ([\d.]+) \|.* ([\d.]+)(, diverged)? \|$", text, re.M)
    assert all(mark for _, loss, mark in rows if float(loss) > np.log(3))
    assert not rows[0][2] and rows[-1][0] == "1000" and rows[-1][2]


def test_the_watched_metric_moves_the_best_epoch():
    lesson = LESSONS["accuracy"]
    path = run_of(lesson.settings).trajectory
    by_loss, by_accuracy = path.val_loss[:56].argmin(), path.val_accuracy[:48].argmax()
    assert by_loss != by_accuracy
    assert f"From epoch {by_loss} " in observe(lesson).text
    assert f"From epoch {by_accuracy} " in observe(lesson, monitor="accuracy").text


def test_patience_plainly_matters_in_its_lesson():
    for run in "noisy", "plateau":
        lesson = LESSONS["patience"]
        short, long, *_ = losses_in(lesson.observe(run_of(lesson.variants[run].settings)).text)
        assert short > 2 * long


def test_the_game_goes_on_from_the_picture_before_its_question():
    lesson = LESSONS["be-the-rule"]
    first_round = run_of(new_game(lesson.settings).round_settings)
    shown = values(lesson.picture(run_of(lesson.pictured(lesson.settings.seed))).data[1]["y"])
    assert shown.tolist() == first_round.trajectory.val_loss[:7].tolist()
    assert (np.diff(shown) < 0).all() and lesson.observe(first_round).answer == lesson.usual


def test_the_gain_from_retraining_is_large_enough_to_see():
    *curves, stars = (values(trace["y"]) for trace in observe(LESSONS["retraining"]).charts[0].data)
    assert np.ptp(stars) > 0.15 * np.ptp(curves)


def test_false_alarms_are_the_rises_before_the_lowest_loss():
    run = run_of(LESSONS["be-the-rule"].settings)
    val_loss = np.array([0.1, 0.9, 0.7, 0.8, 0.6, 0.65, 0.66, 0.5, 0.9])
    scripted = replace(run, trajectory=replace(run.trajectory, val_loss=val_loss))
    assert LESSONS["be-the-rule"].observe(scripted).text == (
        "Validation loss rose 3 times on the way to its lowest, 0.500 at epoch 7. "
        "The first false alarm came at epoch 3, when the best so far was 0.700."
    )


def test_cross_validation_matches_plain_runs_that_never_see_their_fold():
    run = run_experiment(Settings(n_train=30, features="raw", lr=2, max_epochs=20))
    x, y = run.data.sample.train

    def curves(folds):
        losses = []
        for train, held in folds:
            scaled = np.c_[(x - x[train].mean(axis=0)) / x[train].std(axis=0), np.ones(30)]
            w = np.zeros((3, 3))
            for _ in range(20):
                w = plain.step(scaled[train], y[train], w, 2)
                losses.append(plain.loss(scaled[held], y[held], w))
        return np.reshape(losses, (-1, 20))

    folds = splits(run, np.arange(30), 5)
    assert sorted(np.concatenate([held for _, held in folds])) == list(range(30))
    outer, fair = curves(folds), []
    np.testing.assert_allclose(fold_curves(run, folds), outer)
    for curve, (train, held) in zip(outer, folds, strict=True):
        inner = splits(run, train, 4)
        assert not set(held) & set(np.concatenate(inner[0]))
        fair.append(curve[curves(inner).mean(axis=0).argmin()])
    w = run.data.w0
    for _ in range(outer.mean(axis=0).argmin() + 1):
        w = plain.step(*run.data.train, w, 2)
    expected = outer.min(axis=1).mean(), np.mean(fair), plain.loss(*run.data.test, w)
    stated = losses_in(LESSONS["cross-validation"].observe(run).text)
    assert stated[:3] == pytest.approx(expected, abs=0.0005)


def test_lessons_are_in_the_order_of_their_numbers():
    ordered = ["lesson_2_b", "lesson_9_noise", "lesson_9_retraining", "lesson_10_a", "lesson_mine"]
    assert lesson_files(["model", *reversed(ordered)]) == ordered


@every_lesson
def test_each_lesson_has_a_picture_and_a_card(lesson):
    chart = lesson.picture(run_of(lesson.settings))
    validate(chart)
    drawn = [part for part in ElementTree.fromstring(thumbnail(chart)) if "stroke" in part.attrib]
    assert len(drawn) == len(chart.data) > 0


@pytest.mark.parametrize("data", ["blobs", "words", "iris"])
def test_the_default_picture_holds_only_the_start_of_any_run(data):
    run = run_experiment(Settings(data=data, max_epochs=60))
    shown = values(start_of_curves(run).data[1]["y"])
    assert 2 < len(shown) <= run.best_epoch
    assert shown.tolist() == run.trajectory.val_loss[: len(shown)].tolist()


def test_a_card_puts_each_value_in_its_place():
    traces = [line("", [0, 5, 7, 10], [1, 3, np.nan, 2], {}), points("", [5], [2], "star", "red")]
    svg = thumbnail(Chart("", "", traces, {}))
    assert 'points="7.0,103.0 120.0,7.0 233.0,55.0"' in svg and 'cx="120.0" cy="55.0"' in svg


@given(
    st.dictionaries(
        st.sampled_from(["overfitting", "clock", "unknown"]),
        st.sampled_from(["turns", "doubles", "<b>", None, 3, ["turns"], {}]),
    )
)
def test_only_real_choices_are_read_back(stored):
    real = {("overfitting", "turns"), ("clock", "doubles")}
    expected = {name: choice for name, choice in real if stored.get(name) == choice}
    assert read_answers(json.dumps(stored)) == expected


@pytest.mark.parametrize("stored", [None, "", "{", "[1]", '"turns"', 7, "[" * 50_000], ids=range(7))
def test_damaged_storage_gives_no_answers(stored):
    assert read_answers(stored) == {}


@pytest.mark.parametrize("name", ["clock", "optimism", "l2", "cross-validation"])
def test_a_lesson_with_many_runs_reports_its_progress(name):
    shares = []
    LESSONS[name].observe(replace(run_of(LESSONS[name].settings), progress=shares.append))
    assert len(shares) >= 4 and shares == [done / len(shares) for done in range(len(shares))]
