import csv
from dataclasses import replace

import numpy as np
import pytest

from es_lab.experiment import run_experiment
from es_lab.explore import survey as surveying
from es_lab.explore.survey import RATES, Survey, rows_for, table_csv, worth_showing
from es_lab.explore.survey_charts import curves, finding, heat_map, strengths, trade_off
from es_lab.features import prepare
from es_lab.scenarios import SCENARIOS
from es_lab.settings import Settings, with_next_seed
from tests.charts import validate


def survey(settings, lrs, seeds):
    seeded = [with_next_seed(settings, n) for n in range(seeds)]
    return Survey(settings, [rows_for(each, prepare(each), lrs, lambda _: None) for each in seeded])


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"batch_size": 16, "monitor": "accuracy"},
        {"hidden_layers": 1, "width": 4, "optimizer": "adam", "min_delta": 0.001},
    ],
)
def test_each_cell_is_the_playgrounds_run(changes, monkeypatch):
    settings = Settings(max_epochs=130, features="raw", seed=9999, patience=9, **changes)
    monkeypatch.setattr(surveying, "MOST_KEPT_WEIGHTS", 2 * 131 * 12)  # a few rates at a time
    result = survey(settings, (0.01, 0.5, 0.1), seeds=2)
    for seed, rows in zip((9999, 0), result.seeds, strict=True):
        for lr, patience in (0.01, 100), (0.1, 1), (0.1, 9), (0.5, 100):
            run = run_experiment(replace(settings, seed=seed, lr=lr, patience=patience))
            got = {name: values[patience - 1] for name, values in rows[lr].results.items()}
            assert got["test_loss"] == pytest.approx(run.best.loss)
            assert got["val_loss"] == pytest.approx(run.trajectory.val_loss[run.best_epoch])
            assert got["epochs_spent"] == (run.stop_epoch or 130)
            assert got["never_stopped"] == (run.stop_epoch is None)
    table = list(csv.DictReader(table_csv(result).splitlines()))
    (row,) = (row for row in table if (row["lr"], row["patience"]) == ("0.1", "9"))
    assert float(row["test_loss"]) == result.by_seed("test_loss", 0.1)[:, 8].mean()
    assert (row["data"], row["seed_numbers"]) == ("blobs", "9999 0")
    for chart in trade_off(result), curves(result):
        validate(chart)


def test_the_choice_is_by_validation_and_divergence_is_marked():
    result = survey(Settings(features="raw", max_epochs=50, lr=1), (0.001, 1000.0, 1.0), 3)
    for rows in result.seeds:
        rows[0.001].results["test_loss"][:] = 0
    assert result.choice[0] == 1
    top, middle, bottom = heat_map(result, "val_loss", 3)["rows"]
    assert (top[0]["mark"], bottom[0]["mark"]) == ("×", "→")
    assert [cell["patience"] for cell in middle if cell["current"]] == [30]


def test_on_the_opening_scenario_both_axes_matter():
    settings = SCENARIOS["noisy"].settings
    lrs = worth_showing(survey(settings, RATES["adam"], 1).seeds[0], 4)
    result = survey(settings, lrs, 4)
    losses = result.mean("test_loss")
    best_rate = losses[result.choice[0]]
    assert best_rate.max() > 1.2 * best_rate.min()
    assert losses.min(axis=1).max() > 1.2 * losses.min()
    assert (losses.min(axis=1) > 2 * losses.min()).sum() <= 1
    assert finding(result).startswith("**Patience matters here.**")


def test_on_a_smooth_curve_it_says_why_patience_does_not_matter():
    result = survey(Settings(max_epochs=150), (0.2, 0.5), 3)
    assert "keeps the same epoch on 3 of 3 seeds, because there is no miss" in finding(result)
    assert "★" not in str(heat_map(result, "test_loss", 3))


def test_only_one_hopeless_rate_gets_a_row():
    (rows,) = survey(Settings(max_epochs=60), (0.0001, 0.5, 1.0, 200.0, 1000.0), 1).seeds
    assert worth_showing(rows, 3) == [0.5, 1.0, 200.0]


def test_a_hopeless_cell_takes_no_colour_from_the_good_ones():
    good = np.array([0.40, 0.42, 0.48])
    beside = strengths(np.append(good, 90), "test_loss")
    assert beside.tolist() == [*strengths(good, "test_loss"), 0]
    assert np.diff(beside).max() < -0.2


def test_a_patience_that_has_not_stopped_is_not_said_to_spend_the_epochs():
    result = survey(Settings(max_epochs=1, lr=0.5), (0.5,), 1)
    assert trade_off(result).summary.startswith("Patience 30 has not stopped in 1 epoch.")
    settings = Settings(max_epochs=200, patience=3)
    stop, result = run_experiment(settings).stop_epoch, survey(settings, (settings.lr,), 1)
    assert trade_off(result).summary.startswith(f"Patience 3 spends {stop} epochs for")


def test_a_run_that_diverges_at_once_is_said_to_keep_its_start():
    settings = Settings(hidden_layers=3, activation="relu", batch_size=4, lr=1000, max_epochs=3)
    chart = curves(survey(settings, (1000,), 1))
    assert chart.summary.startswith("The kept epoch is 0. A run that diverges at once")
    assert chart.layout["yaxis"]["range"] == [0, 1.2]
