"""Turns, cancelling, the cache and the budget. A made-up clock stands in for time and memory."""

import json
import os
import subprocess
import sys
import threading
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from math import ceil
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some
from streamlit.testing.v1 import AppTest

from es_lab import budget
from es_lab.errors import InputNeeded
from es_lab.experiment import run_experiment, starting_weights, trace, weight_count
from es_lab.features import prepare
from es_lab.scenarios import SCENARIOS
from es_lab.settings import Settings
from es_ui.server import internals, memory, process, room, turns, work
from es_ui.server.cache import Cache, Result
from es_ui.server.helper import Helper, send, start
from es_ui.server.jobs import Request
from es_ui.server.turns import Turns
from tests.app_test import ran

MB = 1_000_000


class Server:
    """Jobs that only move the clock and the memory gauge, and note each step that they take."""

    def __init__(self, monkeypatch):
        self.now, self.memory, self.peak, self.steps = 0.0, 0, 0, []
        self.turns, self.visitors, self.open = Turns(Cache()), ExitStack(), threading.Event()
        monkeypatch.setattr(turns, "monotonic", lambda: self.now)
        monkeypatch.setattr("es_ui.server.jobs.monotonic", lambda: self.now)
        monkeypatch.setattr(turns, "thread_time", lambda: getattr(self.own, "seconds", 0.0))
        monkeypatch.setattr(memory, "in_use", lambda: self.memory)
        monkeypatch.setattr(memory, "in_use_with_helpers", lambda: self.memory)
        self.own = threading.local()

    def job(self, name, steps, megabytes=0, then=lambda step: None):
        """Each step takes 0.03 s, and `megabytes` more memory until the job ends."""

        def run(progress):
            assert self.open.wait(30)
            taken = 0
            try:
                for step in range(steps):
                    self.now, self.own.seconds = self.now + 0.03, 0.03 * (step + 1)
                    taken, self.memory = taken + megabytes * MB, self.memory + megabytes * MB
                    self.peak = max(self.peak, self.memory)
                    self.steps.append(name)
                    then(step)
                    progress((step + 1) / steps)
            finally:
                self.memory -= taken
            return name

        return run

    def ask(self, name, steps, request=None, visitor=None, portable=False, file_size=0, **options):
        job = self.job(name, steps, **options)
        wanting = self.turns.wanting(name, job, request or Request(), portable, file_size)
        return (visitor or self.visitors).enter_context(wanting)

    def finish(self, *jobs):
        self.open.set()
        assert all(job.done.wait(30) for job in jobs)
        return [job.result and job.result.value for job in jobs]


@pytest.fixture
def server(monkeypatch):
    made = Server(monkeypatch)
    with made.visitors:
        yield made


def test_a_small_job_runs_at_once_beside_thirty_long_ones(server):
    def arrive(step):
        if step == 10:
            server.ask("small", 2)

    jobs = [server.ask(number, 20, then=arrive if number == 0 else id) for number in range(30)]
    assert server.finish(*jobs) == list(range(30))
    asked = [index for index, name in enumerate(server.steps) if name == 0][10]
    assert server.steps[asked + 1 : asked + 3] == ["small", "small"]


def test_equal_jobs_are_each_tried_and_then_finished_one_by_one(server):
    server.finish(*(server.ask(number, 10) for number in range(5)))
    assert server.steps == [*range(5), *np.repeat(range(5), 9)]


def test_the_job_with_least_left_goes_first(server):
    server.finish(server.ask("long", 30), server.ask("medium", 10), server.ask("short", 3))
    assert server.steps == ["long", "medium", *["short"] * 3, *["medium"] * 9, *["long"] * 29]


def test_a_portable_job_that_gives_way_at_once_starts_afresh(server):
    server.finish(server.ask("long", 10, portable=True), server.ask("short", 2))
    assert server.steps == ["long", "short", "short", *["long"] * 10]


def test_helpers_take_the_oldest_jobs_however_long_they_are(server):
    helper = SimpleNamespace(call=lambda work, report: server.open.wait(30) and "helped")
    server.turns.idle_helpers = []
    busy, newer = server.ask("busy", 1), server.ask("newer", 1, portable=True)
    older = server.ask("older", 99, Request(began=0), portable=True)
    older.length, server.turns.idle_helpers = 3.0, [helper]
    server.ask("any other", 1)
    assert server.turns.helped == [older]
    assert server.finish(busy, newer, older)[2] == "helped"


def test_everyones_first_result_comes_before_any_refinement(server):
    def visit(name):
        request = Request()
        for seed in range(4):
            with server.turns.wanting((name, seed), server.job((name, seed), 8), request) as job:
                if seed == 0:
                    arrived.wait(30)
                job.done.wait(30)
            request.is_answered = True

    arrived = threading.Barrier(10, action=server.open.set)
    visitors = [threading.Thread(target=visit, args=(name,)) for name in range(10)]
    for act in threading.Thread.start, threading.Thread.join:
        for visitor in visitors:
            act(visitor)
    seeds = [seed for _, seed in server.steps]
    assert len(seeds) == 320 and 0 not in seeds[seeds.index(1) :]


def test_equal_jobs_run_once_and_go_on_while_anyone_waits(server):
    first = ExitStack()
    job = server.ask("shared", 10, visitor=first, then=lambda step: step == 3 and first.close())
    assert server.ask("shared", 10) is job
    assert server.finish(job) == ["shared"] and len(server.steps) == 10


def test_an_unwanted_job_stops_at_its_next_report(server, monkeypatch):
    monkeypatch.setattr("es_ui.server.jobs.KEPT_UNWANTED", -1)
    visitor = ExitStack()
    job = server.ask("old", 99, visitor=visitor, then=lambda step: step == 3 and visitor.close())
    assert server.finish(job) == [None] and len(server.steps) == 4
    assert not server.turns.jobs and not server.turns.running


def test_a_job_that_the_next_rerun_wants_too_goes_on_where_it_was(server):
    visitor = ExitStack()
    job = server.ask("run", 9, visitor=visitor, then=lambda step: step == 3 and visitor.close())
    server.finish(server.ask("other", 20))
    assert server.steps.count("run") == 4
    assert server.ask("run", 9) is job
    assert server.finish(job) == ["run"] and server.steps.count("run") == 9


@pytest.mark.parametrize("count", [1, 2])
def test_jobs_that_never_report_do_not_hold_up_the_others(server, count):
    release = threading.Event()
    silent = [server.ask(number, 1, then=lambda _: release.wait(30)) for number in range(count)]
    small = server.ask("small", 1)
    for _ in silent:
        server.now += 2 * turns.OVERDUE
        server.turns.look_again()
    assert server.finish(small) == ["small"] and not any(job.done.is_set() for job in silent)
    release.set()
    server.finish(*silent)


def test_a_result_that_comes_after_its_file_has_gone_is_not_cached(server):
    jobs = [server.ask(("run", file), 2) for file in ("kept", "removed")]
    server.turns.forget("removed")
    server.finish(*jobs)
    assert [bool(server.turns.cache.get(job.key)) for job in jobs] == [True, False]


def test_a_refinement_is_not_left_to_last_while_a_file_waits_for_its_memory(server):
    long = server.ask("long", 50)
    refining = server.ask("refining", 5, Request(held={"data": 40 * MB}, is_answered=True))
    server.finish(long, refining, server.ask("file", 1, file_size=2 * MB))
    assert server.steps == ["long", *["refining"] * 5, "file", *["long"] * 49]


def test_a_failure_to_find_room_for_a_file_does_not_block_the_next(server, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(room, "clear_for_a_file", lambda _: 1 / 0)
        server.finish(failed := server.ask("one", 1, file_size=2 * MB))
    assert isinstance(failed.error, ZeroDivisionError)
    assert server.finish(server.ask("other", 1, file_size=2 * MB)) == ["other"]


def test_two_large_files_are_never_read_at_once(server):
    release = threading.Event()
    jobs = [
        server.ask(name, 1, file_size=2 * MB, then=lambda _: release.wait(30))
        for name in ("one", "other")
    ]
    small = server.ask("small", 1)
    server.now += 2 * turns.OVERDUE
    server.turns.look_again()
    assert server.finish(small) == ["small"] and not jobs[1].is_started
    release.set()
    assert server.finish(*jobs) == ["one", "other"]


def test_a_large_file_is_not_read_while_older_jobs_hold_much_memory(server):
    def holding():
        return Request(held={"data": 20 * MB})

    first, second = server.ask("first", 20, holding()), server.ask("second", 30, holding())
    server.finish(first, second, server.ask("third", 1, file_size=2 * MB))
    assert server.steps == ["first", "second", *["first"] * 19, "third", *["second"] * 29]


def test_a_page_with_a_huge_result_has_time_to_ask_for_more_before_a_file_is_read(server):
    with server.turns.wanting("data", lambda _: np.empty(5_000_000), Request()) as huge:
        server.finish(huge)
    file = server.ask("file", 1, file_size=2 * MB)
    assert not file.is_started
    server.now += turns.BETWEEN_JOBS
    server.turns.look_again()
    assert server.finish(file) == ["file"]


def test_old_results_give_way_to_a_large_file_when_memory_is_short(server):
    cache = server.turns.cache
    for table in range(3):
        cache.put(table, Result(1, 40 * MB))
    server.memory = room.MOST_BEFORE_A_FILE + 50 * MB
    server.open.set()

    def read(_):
        assert [table for table in range(3) if cache.get(table)] == [2]
        cache.put(3, Result(1, 40 * MB))  # others cannot fill the room again
        return [table for table in range(4) if cache.get(table)]

    with server.turns.wanting("file", read, Request(), file_size=2 * MB) as job:
        assert server.finish(job) == [[3]]
    cache.put(4, Result(1, 40 * MB))
    assert cache.get(3) and cache.get(4)


@pytest.mark.parametrize(("excess", "kept"), [(-MB, [0, 1, 2]), (MB, [1, 2]), (41 * MB, [2])])
def test_old_results_give_way_to_a_run_when_memory_is_short(server, excess, kept):
    cache = server.turns.cache
    for table in range(3):
        cache.put(table, Result(1, 40 * MB))
    server.memory = room.MOST_IN_A_RUN + excess
    server.finish(server.ask("run", 1))
    assert [table for table in range(3) if cache.get(table)] == kept


def test_thirty_large_jobs_all_finish_within_the_room_and_a_small_one_passes_them(server):
    jobs = [server.ask(number, 20, megabytes=5) for number in range(30)]
    small = server.ask("small", 5)
    assert server.finish(*jobs, small) == [*range(30), "small"]
    # One whole job, the room, and what any job may hold. Unchecked they would take 3,000 MB.
    assert server.peak <= 100 * MB + room.ROOM + 30 * turns.SMALL
    assert server.steps[30:35] == ["small"] * 5  # once each has been tried
    assert len(server.steps) < 30 * (20 + 5)  # little of the work is done twice


def test_a_modest_run_does_not_wait_for_room_behind_thirty_large_ones(server):
    def arrive(step):
        if step == 5:
            holding = Request(held={"data": 9 * MB})
            asked.append(server.ask("run", 3, megabytes=3, portable=True))
            asked.append(server.ask("drawing", 2, holding, megabytes=1))

    asked = []
    jobs = [server.ask(n, 20, megabytes=5, then=arrive if n == 0 else id) for n in range(30)]
    server.finish(*jobs)
    assert server.finish(*asked) == ["run", "drawing"]
    after = [index for index, name in enumerate(server.steps) if name == 0][5] + 1
    assert server.steps[after : after + 5] == ["drawing"] * 2 + ["run"] * 3


def a_quarter(_):
    return 0.25


def endless(progress):
    while True:
        progress(0.5)


def beside_a_busy_turn(work):
    """Ask for a portable job while another has the turn."""
    release, helper = threading.Event(), Helper()
    shared = Turns(Cache(), [helper])
    with (
        shared.wanting("busy", lambda _: release.wait(60), Request()),
        shared.wanting("portable", work, Request(), portable=True) as job,
    ):
        release.set()
        assert job.done.wait(60)
    helper.stop()
    return job


def test_the_helper_process_trains_exactly_as_the_server_does(monkeypatch):
    monkeypatch.setattr(turns, "OVERDUE", 60)
    settings = replace(SCENARIOS["noisy"].settings, max_epochs=20)
    data = replace(prepare(settings), to_features=None)
    job, here = beside_a_busy_turn(partial(trace, settings, data)), trace(settings, data)
    assert job.seconds == 0  # none of the server's own
    np.testing.assert_array_equal(job.result.value.val_loss, here.val_loss)
    np.testing.assert_array_equal(job.result.value.weights[-1][1], here.weights[-1][1])


def test_a_job_that_fails_in_the_helper_runs_in_the_server(monkeypatch):
    monkeypatch.setattr(turns, "OVERDUE", 60)
    assert beside_a_busy_turn(lambda _: "pickle cannot send this").result.value.startswith("pickle")


def test_the_helper_tells_a_number_that_is_the_result_from_its_progress():
    helper = Helper()
    assert helper.call(a_quarter, pytest.fail) == 0.25
    helper.stop()


@pytest.mark.parametrize("is_busy", [False, True])
def test_the_helper_ends_quietly_with_its_server(is_busy, capfd):
    helper = start()
    if is_busy:
        send(endless, helper.stdin)
        assert helper.stdout.read(1)
    helper.stdin.close()
    helper.stdout.close()
    assert helper.wait(120) == 0 and capfd.readouterr().err == ""


def test_a_failed_job_raises_in_the_page_and_is_not_cached():
    with pytest.raises(ZeroDivisionError):
        work.cached("failing job", "", lambda _: 1 / 0)
    assert work.cached("failing job", "", lambda _: "fine") == "fine"


def test_bad_input_is_found_once():
    def refuse(_):
        raise InputNeeded("Choose a column.")

    for job in refuse, pytest.fail:
        with pytest.raises(InputNeeded, match="Choose a column"):
            work.cached("refused job", "", job)


def test_a_result_of_none_is_cached_too():
    assert work.cached("nothing", "", lambda _: None) is None
    assert work.cached("nothing", "", lambda _: "again") is None


@pytest.mark.parametrize(
    ("settings", "weights"),
    [(Settings(), 103 * 3), (SCENARIOS["network"].settings, 3 * 32 + 33 * 32 + 33 * 3)],
)
def test_a_runs_size_counts_its_weights(settings, weights):
    exact = (settings.max_epochs + 1) * (weights + 5) * 8
    assert exact <= memory.size_of(run_experiment(settings).trajectory) <= 1.05 * exact


def test_the_cache_is_bounded_and_small_results_do_not_evict_a_large_one():
    cache = Cache(limit=100 * MB)
    cache.put("table", Result(1, 60 * MB))
    cache.put("too large", Result(1, 80 * MB))
    for run in range(50):
        cache.put(run, Result(1, MB))
    assert cache.get("table") and not cache.get("too large")
    assert [run for run in range(50) if cache.get(run)] == list(range(10, 50))
    cache.leave_room(15 * MB)
    assert [run for run in range(50) if cache.get(run)] == list(range(25, 50))


@pytest.mark.parametrize("result", [Result(1, 60_000), Result(1, MB, seconds=2)])
def test_a_classs_runs_do_not_evict_what_is_tiny_or_was_slow_to_make(result):
    cache = Cache()
    cache.put("data", result)
    for run in range(100):
        cache.put(run, Result(1, MB, seconds=0.1))
    assert cache.get("data") and not cache.get(0)


@pytest.mark.parametrize(("frames", "kept"), [(0, 70), (30, 50), (500, 40)])
def test_the_players_frames_take_up_to_half_of_the_caches_limit(monkeypatch, frames, kept):
    monkeypatch.setattr(work, "results", Cache(limit=80 * MB))
    monkeypatch.setattr(internals, "published_bytes", lambda: frames * MB)
    for run in range(100):
        work.results.put(run, Result(1, MB))
    process.tidy()
    work.results.put("one more", Result(1, MB))
    assert len(work.results.small) == kept


def test_tidying_works_under_app_test():
    def page():
        import streamlit as st

        from es_ui.server import internals, process

        internals.publish("frames", bytes(1234))
        process.tidy()
        st.text(internals.published_bytes())

    assert ran(AppTest.from_function(page, default_timeout=60)).text[0].value == "1234"


def test_three_of_the_largest_tables_stay_cached_with_their_runs():
    cache, sizes = Cache(), {"data": 5_000_000 * 8, "run": 501 * 50 * 100 * 8}
    keys = [(kind, table) for table in range(3) for kind in sizes]
    for kind, table in keys:
        cache.put((kind, table), Result(1, sizes[kind]))
    assert all(map(cache.get, keys))


def test_no_corner_of_the_shapes_and_no_scenario_is_cut_short():
    corner = Settings(n_train=1000, n_val=1000, classes=10, n_fourier=300, batch_size=4)
    for settings in replace(corner, max_epochs=2000), *(s.settings for s in SCENARIOS.values()):
        assert budget.epoch_limit(settings, prepare(settings)) >= settings.max_epochs


def sized(rows, features, classes):
    part = SimpleNamespace(x=np.empty((0, features)), y=range(rows))
    return SimpleNamespace(train=part, val=part, classes=range(classes))


@given(
    some.integers(1, 60_000), some.integers(2, 1001), some.integers(2, 100), some.integers(0, 256)
)
def test_no_link_gets_fewer_epochs_than_the_first_release_gave_it(rows, features, classes, batch):
    steps = ceil(rows / (batch or rows))
    seconds = steps * (10e-6 + 1e-9 * features * classes)
    seconds += 0.1e-9 * 2 * rows * (features + 60) * (classes + 4)
    released = max(1, min(int(12 / seconds), 6_100_000 // (features * classes) - 1))
    limit = budget.epoch_limit(Settings(batch_size=batch), sized(rows, features, classes))
    assert limit >= released


@given(some.integers(0, 3), some.integers(2, 64), some.integers(1, 300), some.integers(2, 10))
def test_the_weight_count_is_that_of_the_starting_weights(layers, width, features, classes):
    settings, data = Settings(hidden_layers=layers, width=width), sized(9, features, classes)
    assert weight_count(settings, data) == sum(map(np.size, starting_weights(settings, data)))


def test_the_budget_counts_hidden_layers():
    weights = 303 * 64 + 2 * 65 * 64 + 65 * 10
    limit = budget.epoch_limit(Settings(hidden_layers=3, width=64), sized(90, 303, 10))
    assert (limit + 1) * weights <= budget.MAX_WEIGHTS < (limit + 2) * weights


FRESH_PROCESS = """
import ctypes, importlib, json, os, pkgutil, threading
import numpy, streamlit, threadpoolctl

def blas():
    libraries = threadpoolctl.threadpool_info()
    return [library["num_threads"] for library in libraries if library["user_api"] == "blas"]

def state():
    return [blas()[0], dict(os.environ), threading.active_count(), len(allocator_calls)]

allocator_calls = []
load = ctypes.CDLL.__getattr__
ctypes.CDLL.__getattr__ = lambda lib, name: (
    (lambda *values: allocator_calls.append(values)) if name == "mallopt" else load(lib, name)
)
"""


def in_a_fresh_process(program):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    command = [sys.executable, "-c", FRESH_PROCESS + program]
    return json.loads(subprocess.check_output(command, env=environment))


def test_no_import_changes_the_process():
    before, after = in_a_fresh_process("""
import pandas, sklearn  # what these do is not ours
before = state()
for package in map(importlib.import_module, ("es_core", "es_lab", "es_ui")):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
print(json.dumps([before, state()]))
""")
    assert before == after


def test_setting_up_limits_a_blas_that_loads_later_too():
    early, late = in_a_fresh_process("""
from es_ui.server import process
process.set_up()
early = blas()
import scipy.linalg
print(json.dumps([early, blas()]))
""")
    assert (early, late) == ([1], [1, 1])
