"""A survey that grows: the page draws the seeds that are done, trains some more, and runs again."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from time import monotonic

import streamlit as st

from es_lab import budget
from es_lab.errors import InputError
from es_lab.explore.survey import RATES, Rows, Survey, rows_for, seed_count, worth_showing
from es_lab.settings import Settings, at_defaults, with_next_seed
from es_ui.server.memory import size_of
from es_ui.server.runs import prepared
from es_ui.server.work import cached, current_request, results
from es_ui.widgets import own_data, uploads

PORTABLE_DATA = 2_000_000  # bytes that are quick to send to the helper process
FIRST_LOOK_WORK = budget.MAX_WORK // 120  # for each rate: about a second for them all
BEFORE_FIRST_MAP, BETWEEN_MAPS = 0.02, 0.7  # seconds after which no further seed is begun


def affordable(settings: Settings) -> Settings:
    """A survey is dozens of runs, so on large data each is shorter than the Playground's."""
    if settings.max_epochs == 0:
        raise InputError("With no epochs there is nothing to compare. Raise Max epochs.")
    limit = max(10, budget.epoch_limit(settings, prepared(settings)) // 4)
    return replace(settings, max_epochs=min(settings.max_epochs, limit))


def all_seeds(settings: Settings) -> int:
    return seed_count(settings, prepared(settings))


def so_far(settings: Settings) -> Survey:
    """The first seed, and whichever others are at hand. If it is slow, shorter runs come first."""
    done = seeds_done(settings)
    if not done:
        epochs = max(1, FIRST_LOOK_WORK // budget.epoch_work(settings, prepared(settings)))
        is_at_hand = results.get(key_of(settings, RATES[settings.optimizer]))
        if 3 * epochs <= settings.max_epochs and not is_at_hand:
            short = replace(settings, max_epochs=epochs)
            return Survey(short, (seed_rows(short, 0),))
        add_seeds(done, settings, BEFORE_FIRST_MAP)
    return Survey(settings, tuple(done.values()))


def sharpen(settings: Settings) -> None:
    """Call this last: it trains more seeds, and runs the page again."""
    current_request().is_answered = True
    add_seeds(seeds_done(settings), settings, BETWEEN_MAPS)
    st.rerun()


def seeds_done(settings: Settings) -> dict[int, Rows]:
    """By number, since a rerun and the script that it replaces may both finish the same seed."""
    key, held = (at_defaults(settings, "patience"), own_data.key(settings)), uploads.derived()
    if held.get("survey key") != key:
        held.update({"survey key": key, "survey seeds": {}})
    return held["survey seeds"]


def add_seeds(done: dict[int, Rows], settings: Settings, seconds: float) -> None:
    deadline = monotonic() + seconds
    for index in range(len(done), all_seeds(settings)):
        done[index] = seed_rows(settings, index)
        if monotonic() > deadline:
            return


def seed_rows(settings: Settings, index: int) -> Rows:
    """The first seed tries every rate, and the others only those worth a row."""
    first = swept(settings, RATES[settings.optimizer])
    lrs = worth_showing(first, len(prepared(settings).classes))
    seeded = with_next_seed(settings, index)
    rows = swept(seeded, tuple(lrs)) if index else first
    if settings.lr not in rows:  # apart, so that moving lr leaves the other rows cached
        rows = rows | swept(seeded, (settings.lr,))
    return {lr: rows[lr] for lr in (*lrs, settings.lr)}


def swept(settings: Settings, lrs: tuple[float, ...]) -> Rows:
    data = prepared(settings).without_feature_map()
    job = partial(rows_for, settings, data, lrs)
    return cached(key_of(settings, lrs), "Training", job, portable=size_of(data) < PORTABLE_DATA)


def key_of(settings: Settings, lrs: tuple[float, ...]) -> Hashable:
    return "survey", at_defaults(settings, "lr", "patience"), lrs, own_data.key(settings)
