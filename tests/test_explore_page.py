from dataclasses import replace

import pytest
from playwright.sync_api import expect

from es_lab import budget
from es_lab.experiment import run_experiment
from es_lab.scenarios import SCENARIOS
from es_lab.settings import Settings
from es_lab.sharing import links
from es_ui.explore import surveys
from tests.app_test import opened, ran, text_of
from tests.browser import PHONE, metric


def test_a_visitor_who_chose_nothing_sees_patience_matter():
    app = opened("explore")
    assert "Patience matters here" in text_of(app) and app.selectbox("scenario").value == "noisy"
    assert list(app.session_state["derived"]["survey seeds"]) == [0, 1, 2, 3]


def test_where_patience_hardly_matters_one_click_shows_where_it_does():
    app = opened("explore", max_epochs=100)
    assert "Patience hardly matters here" in text_of(app)
    ran(next(button for button in app.button if "where it matters" in button.label).click())
    assert "Patience matters here" in text_of(app)


def test_slow_runs_are_first_shown_short_and_with_no_finding(monkeypatch):
    monkeypatch.setattr(budget, "epoch_work", lambda *_: surveys.FIRST_LOOK_WORK // 10)
    with monkeypatch.context() as before_the_rest:
        before_the_rest.setattr(surveys, "sharpen", lambda *_: None)
        text = text_of(app := opened("explore", max_epochs=60, seed=4321))
    assert "These runs end at epoch 10, and longer" in text and "matters" not in text
    text = text_of(ran(app))
    assert "first look" not in text and "matters here" in text
    monkeypatch.setattr(surveys, "sharpen", lambda *_: None)  # a second visitor finds them cached
    assert "matters here" in text_of(opened("explore", max_epochs=60, seed=4321))


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_no_scenario_needs_a_first_look(monkeypatch, scenario):
    monkeypatch.setattr(surveys, "sharpen", lambda *_: None)
    query = links.to_query(replace(SCENARIOS[scenario].settings, seed=5432))
    assert "matters here" in text_of(opened("explore", **query))


def test_runs_that_are_cut_short_say_so_beside_the_finding(monkeypatch):
    monkeypatch.setattr(budget, "epoch_limit", lambda *_: 200)
    assert "no run here goes past epoch 50." in text_of(opened("explore", max_epochs=60))
    assert "no run here" not in text_of(opened("explore", max_epochs=50))


def test_a_seed_that_two_scripts_finish_is_counted_once(monkeypatch):
    def rows(settings, index):
        if not is_overtaken:
            is_overtaken.append(True)
            surveys.add_seeds(done, settings, 60)
        return f"seed {index}"

    done, is_overtaken = {}, []
    monkeypatch.setattr(surveys, "seed_rows", rows)
    surveys.add_seeds(done, Settings(), 60)
    assert list(done.values()) == [f"seed {index}" for index in range(10)]


@pytest.mark.parametrize("touch", [False, True])
def test_a_click_on_the_map_opens_that_run(visit, touch):
    page = visit("explore?max_epochs=100&seed=2", has_touch=touch, is_mobile=touch)
    expect(page.locator(".es-map")).to_contain_text("mean of 10 seeds")
    cell = page.get_by_role("button", name="lr 1, patience 5:")
    cell.tap() if touch else cell.click()
    run = run_experiment(Settings(lr=1, patience=5, max_epochs=100, seed=2))
    expect(metric(page, 1)).to_have_text(str(run.stop_epoch))
    assert "lr=1&patience=5&max_epochs=100" in page.url


def test_on_a_phone_cells_are_legible_and_keys_reach_them(visit):
    page = visit("explore", PHONE)
    expect(page.locator(".es-map")).to_contain_text("mean of 4 seeds", timeout=20_000)
    current = page.locator('.es-map [aria-current="true"]')
    assert current.evaluate("cell => parseFloat(getComputedStyle(cell).fontSize)") >= 12
    current.focus()
    for key in "ArrowRight", "ArrowRight", "ArrowUp", "Enter":
        page.keyboard.press(key)
    run = run_experiment(replace(SCENARIOS["noisy"].settings, lr=0.03, patience=5))
    expect(metric(page, 1)).to_have_text(str(run.stop_epoch))
