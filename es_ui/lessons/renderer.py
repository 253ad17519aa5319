"""The one renderer of lessons: look, predict, watch, explain."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from string import ascii_uppercase
from typing import Any

import streamlit as st

from es_core.history import Progress
from es_lab.control import value_text
from es_lab.experiment import Experiment
from es_lab.lessons.model import Finding, Lesson
from es_lab.settings import Settings, with_next_seed
from es_lab.sharing import links
from es_ui import shell, state
from es_ui.lessons import progress
from es_ui.server import runs
from es_ui.server.work import cached
from es_ui.widgets import controls
from es_ui.widgets.game import game
from es_ui.widgets.player import player
from es_ui.widgets.views import chart

ALERTS = {"right": st.success, "wrong": st.warning, "rare": st.info}


def follow(lesson: Lesson, link: Mapping[str, str]) -> dict[str, str]:
    """Take the lesson's controls and seed from `link`. Returns the query that gives them back."""
    offered = {name: lesson.control(name) for name in lesson.first_values()}
    given, problems = links.read_values(link, offered)
    state.report(problems)
    if given or slot(lesson) not in st.session_state:
        st.session_state[slot(lesson)] = lesson.linked_values(given)
    return {name: value_text(value) for name, value in values(lesson).items()}


def slot(lesson: Lesson) -> str:
    return progress.PREFIX + lesson.name


def values(lesson: Lesson) -> dict[str, Any]:
    return st.session_state[slot(lesson)]


def change(lesson: Lesson, name: str, value: Any) -> None:
    values(lesson)[name] = value


def show(lesson: Lesson) -> None:
    settings = lesson.settings_with(values(lesson))
    if prediction := progress.answers().get(lesson.name):
        with st.container(key=f"lesson-result-{lesson.name}", gap="xsmall"):
            result(lesson, settings, prediction)
    else:
        with st.container(key=f"lesson-question-{lesson.name}"):
            ask(lesson, lesson.pictured(settings.seed))


def ask(lesson: Lesson, settings: Settings) -> None:
    st.markdown(lesson.setup)
    picture, vote = st.columns(2, gap="large", vertical_alignment="center")
    with vote, st.container(key="lesson-vote"):
        st.header(lesson.question, anchor=False)
        for letter, (name, choice) in zip(ascii_uppercase, lesson.choices.items(), strict=False):
            label = f"**{letter}** {choice.label}"
            st.button(label, on_click=progress.answer, args=(lesson.name, name), width="stretch")
    with picture:
        opening = lesson.picture(runs.experiment(settings))
        chart(replace(opening, height=440), f"{slot(lesson)} picture")


def result(lesson: Lesson, settings: Settings, prediction: str) -> None:
    st.markdown(f"**{lesson.question}** You said: {lesson.choices[prediction].label}")
    with st.container(key="lesson-stage"):
        played = play(lesson, settings)
    # lessons.css keeps the explanation back until the stage has played out.
    takeaway = st.container(key="lesson-takeaway")
    control_row(lesson, settings)
    if played is None:
        return
    asked = replace(lesson.settings, seed=played.seed)
    outcome, feedback = lesson.feedback(prediction, observed(lesson, asked)[1])
    if asked != played:
        feedback += " (That is for the lesson's first settings, not for yours.)"
    with takeaway:
        left, right = st.columns(2)
        with left:
            ALERTS[outcome](feedback)
        with right.container(key="lesson-remember"):
            st.markdown(f":blue-badge[Remember] **{lesson.takeaway}**")
    with st.container(key="lesson-text"):
        st.markdown(f"With seed {played.seed}: {observed(lesson, played)[1].text}")
        if lesson.reading:
            st.caption(f"Further reading: {lesson.reading}")


def observed(lesson: Lesson, settings: Settings) -> tuple[Experiment, Finding]:
    run = runs.experiment(settings)

    def observe(progress: Progress) -> Finding:
        return lesson.observe(replace(run, progress=progress))

    return run, cached((slot(lesson), settings), "Running", observe)


def play(lesson: Lesson, settings: Settings) -> Settings | None:
    """Show the run. Returns the settings to explain: for a game, those of its last full round."""
    if lesson.game:
        rounds = game(settings, f"{slot(lesson)} game").rounds
        return replace(settings, seed=rounds[-1].seed) if rounds else None
    run, finding = observed(lesson, settings)
    if lesson.player:
        drag = partial(change, lesson, "patience") if "patience" in lesson.controls else None
        start = {
            "autoplay": True,
            "compact": True,
            "log": lesson.log_scale,
            "atStop": lesson.starts_at_stop,
            "stops": dict(lesson.stops),
        }
        player(run, f"{slot(lesson)} player", drag, start=start)
    if finding.charts:
        columns = st.container(key="lesson-charts").columns(len(finding.charts), gap="medium")
        for index, column in enumerate(columns):
            with column:
                chart(finding.charts[index], f"{slot(lesson)} chart {index}")
    return settings


def control_row(lesson: Lesson, settings: Settings) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", key="lesson-row"):
        for name, value in values(lesson).items():
            if name != "seed":
                key, moved = f"{slot(lesson)} {name}", partial(change, lesson, name)
                with st.container(width=210):
                    controls.widget(lesson.control(name), value, key, moved)
        if not lesson.game:
            next_seed = lesson, "seed", with_next_seed(settings).seed
            help = "Draws new random data."
            st.button("Try another seed", on_click=change, args=next_seed, help=help)
        if lesson.player:
            query = links.to_query(settings)
            st.page_link(
                shell.path("playground"), label="Open in the Playground", query_params=query
            )
        st.space("stretch")
        following = progress.following(lesson.name)
        label = "Summary →" if following == progress.SUMMARY else "Next lesson →"
        st.button(label, type="primary", on_click=progress.go, args=[following])
