"""The player, for any page that has a run."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from es_lab.data.points import COORDINATE, MOST_POINTS, Point, points_text, read_points
from es_lab.experiment import Experiment
from es_lab.figures.style import Spec
from es_lab.playground.backdrop import Focus, backdrop_for
from es_lab.playground.timeline import timeline
from es_ui.server import internals, runs
from es_ui.server.work import cached
from es_ui.widgets.uploads import derived
from es_ui.widgets.views import view


def player(
    run: Experiment,
    key: str,
    on_patience: Callable[[int], None] | None = None,
    focus: Focus = None,
    start: Mapping[str, Any] | None = None,
    on_points: Callable[[str], None] | None = None,
) -> None:
    """With `on_patience`, the end of the patience window can be dragged. With `on_points`, training
    points can be added.

    `start` may hold:
      "log", "even"  True for a log scale, and for evenly spaced epochs
      "atStop"       True to put the cursor at the stop
      "autoplay"     True to play blind from the start
      "stops"        {label: patience}, to mark where other patiences stop
      "compact"      True for less height
    """
    scene_key = "backdrop", runs.data_key(run.settings), focus
    scene_id = str(hash(repr(scene_key)))
    content: Spec = {"sceneId": scene_id, "start": start, "draggable": on_patience is not None}
    # The scene is large and seldom changes, so it goes once. The browser says if it has lost it.
    sent = f"{key}.scene"
    sent_id, probe = derived().get(sent, (None, None))
    if key not in st.session_state or sent_id != scene_id:
        backdrop = cached(scene_key, "Drawing", lambda _: backdrop_for(run, focus))
        content["scene"], probe = backdrop.scene, backdrop.probe
    content["run"] = timeline(run, probe, partial(internals.publish, key))
    if on_points:
        added = read_points(run.settings.points)
        content["adding"] = {"points": added, "most": MOST_POINTS, "reach": COORDINATE.high}

    def dragged() -> None:
        if on_patience and (patience := st.session_state[key].patience):
            on_patience(patience)

    def pointed() -> None:
        if on_points and (points := st.session_state[key].points) is not None:
            on_points(points_text(Point(*point) for point in points))

    def lost() -> None:
        derived().pop(sent, None)

    events = {"patience": dragged, "points": pointed, "lost": lost}
    view("player", content, key, **{f"on_{name}_change": call for name, call in events.items()})
    derived()[sent] = scene_id, probe
