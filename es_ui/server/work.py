"""Heavy work, as a page asks for it: done once, in turns, and only while it is wanted."""

import threading
from collections.abc import Callable, Hashable
from copy import copy
from time import monotonic
from typing import TypeVar

import streamlit as st

from es_core.history import Progress
from es_lab.errors import InputError
from es_ui.server import internals
from es_ui.server.cache import Cache, Result
from es_ui.server.helper import Helper
from es_ui.server.jobs import Job, Request
from es_ui.server.turns import Turns

T = TypeVar("T")

HELPERS = 2  # processes; a free host has two cores at most
LOOK_EVERY = 0.05  # seconds
MOST_LOOKS = 60  # in a second, by all who wait
SILENT_SECONDS = 0.5  # a progress bar for less would only flicker

results = Cache()
_turns = Turns(results, [Helper() for _ in range(HELPERS)])
_script = threading.local()  # Streamlit starts a thread when a visitor acts, and ends it when done


def current_request() -> Request:
    if not (internals.is_in_a_page() and hasattr(_script, "request")):
        _script.request = Request()
    return _script.request


def cached(
    key: Hashable,
    label: str,
    job: Callable[[Progress], T],
    portable: bool = False,
    file_size: int = 0,
) -> T:
    """The result of `job`. Visitors share results, and InputErrors, that have equal keys.

    The job should report its progress often. It may be started more than once, and may call
    neither Streamlit nor this function. A `portable` one may run in another process, so it must
    need little memory, and pickle must be able to send it. `file_size` is the bytes of
    the uploads that it reads.
    """
    request = current_request()
    result = results.get(key)
    if result is None:
        with _turns.wanting(key, job, request, portable, file_size) as queued:
            result = _wait_for(queued, label)
    request.held[key] = result.size
    if isinstance(result.value, InputError):
        raise copy(result.value)
    return result.value


def forget(name: str) -> None:
    """Drop every result whose key mentions `name`, also those that are still on their way."""
    _turns.forget(name)
    results.forget(name)


def _wait_for(job: Job, label: str) -> Result:
    bar, shown, next_drawing = None, None, monotonic() + SILENT_SECONDS
    # The longer the queue, the less often each looks, or looking would take the time of the work.
    while not job.done.wait(max(LOOK_EVERY, len(_turns.jobs) / MOST_LOOKS)):
        _turns.look_again()
        if not internals.is_in_a_page():  # but in a download
            continue
        _end_if_outdated()
        news = min(job.share, 1.0), f"{_doing(job, label)}…"
        if news != shown and monotonic() > next_drawing:
            bar, shown, next_drawing = bar or st.empty(), news, monotonic() + SILENT_SECONDS
            bar.progress(*news)
    if bar:
        bar.empty()
    if job.error:
        raise job.error
    assert job.result is not None
    return job.result


def _doing(job: Job, label: str) -> str:
    if job.waits_for_room():
        return "Waiting for other large runs to finish"
    return label if job.is_started else "Waiting for a turn"


def _end_if_outdated() -> None:
    st.session_state.get("page")  # Streamlit ends an outdated script when it touches the session
    if internals.newer_choice_is_waiting():
        del _script.request  # the rerun is for a new action, though it stays in this thread
        st.rerun()
