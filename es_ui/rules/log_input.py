"""The visitor's own logs: the uploader, the paste box, and corrections to what was read."""

from collections.abc import Hashable
from contextlib import suppress
from typing import NamedTuple

import streamlit as st

from es_lab import logs
from es_lab.errors import InputError
from es_lab.logs import Choice, Curve, Log
from es_lab.wording import count
from es_ui.server.work import cached
from es_ui.widgets.markdown import literal
from es_ui.widgets.uploads import Upload, multi_uploader

FORMATS = "Whatever your training printed or saved: text, a table or JSON. One file for each run."
EXAMPLE = "Epoch 1, train loss 1.02, val loss 0.91\nEpoch 2, train loss 0.74, val loss 0.70"


class Runs(NamedTuple):
    curves: tuple[Curve, ...]  # one for each run
    key: Hashable  # what results on these curves are cached under


def from_log() -> Runs | None:
    """None while the page waits for a log."""
    if not (files := given_files()):
        st.caption("Only you see your log. The lab does not save it, and no link carries it.")
        return None
    ids = tuple(file.id for file in files)
    read = cached(
        ("logs", *ids),
        "Reading the log",
        lambda _: logs.read_logs((file.name, file.data) for file in files),
        file_size=sum(file.size for file in files),
    )
    return corrected(read, ids)


def given_files() -> list[Upload]:
    left, right = st.columns(2)
    with left:
        uploads = multi_uploader("Upload logs", "own logs", logs.MAX_BYTES >> 20, FORMATS)
    right.text_area(
        "Or paste what was printed",
        key="pasted log",
        placeholder=EXAMPLE,
        height=68,
        disabled=bool(uploads),
        on_change=keep_pasted,
        persist_state="session",
    )
    return uploads or st.session_state.get("pasted", [])


def keep_pasted() -> None:
    text = st.session_state["pasted log"]
    st.session_state.pasted = [Upload("pasted", text.encode())] if text.strip() else []


def corrected(read: dict[str, Log], ids: tuple[str, ...]) -> Runs:
    """Each control starts at what the lab worked out, and is empty where it could not."""
    first = next(iter(read.values()))
    default = logs.default_series(first)

    def chosen(higher: bool | None = None, resumed: bool | None = None) -> Choice:
        key = "runs", *ids, name, higher, resumed
        return cached(key, "Finding the runs", lambda _: logs.choose(read, name, higher, resumed))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            f"Validation series (read as: {first.format})",
            first.names,
            index=first.names.index(default) if default else None,
            key=f"series {ids}",
            width=340,
            persist_state="session",
        )
        rises = None
        with suppress(InputError):  # raised again below, unless the visitor's answer settles it
            rises = chosen().curves[0].higher_is_better
        higher = switch("Better is", ("Lower", "Higher"), rises, f"better {ids} {name}")
        resumed = chosen(higher).resumed
        if resumed is not None:
            options = "New runs", "One resumed run"
            resumed = switch("The count starts again", options, resumed, f"resumed {ids} {name}")
    curves, _, notes = chosen(higher, resumed)
    checks = count(sum(len(curve.values) for curve in curves), "validation check")
    st.caption(literal(" ".join([f"{checks} in {count(len(curves), 'run')}.", *notes])))
    return Runs(curves, (*ids, name, higher, resumed))


def switch(label: str, options: tuple[str, str], assumed: bool | None, key: str) -> bool | None:
    """Whether the second option is chosen, or None while the assumption stands."""
    default = None if assumed is None else options[assumed]
    picked = st.segmented_control(
        label, options, default=default, required=True, key=key, persist_state="session"
    )
    return None if picked == default else picked == options[1]
