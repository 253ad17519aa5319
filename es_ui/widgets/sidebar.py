"""The scenario picker and the sidebar, which the Playground and Explore share."""

from itertools import chain

import streamlit as st

from es_lab.scenarios import SCENARIOS, scenario_of
from es_lab.settings import Settings, suited
from es_lab.sharing.links import SCENARIO
from es_ui import state
from es_ui.widgets import controls, own_data

FIRST = ("hidden_layers", "width", "seed")
FOLDED = {
    "More about the data": (
        *("classes", "n_train", "n_val", "overlap", "label_noise"),
        *("train_percent", "wrong_labels", "vocabulary", "context"),
    ),
    "More about the model": ("features", "degree", "n_fourier", "activation"),
    "Training and the rule": ("optimizer", "batch_size", "weight_decay", "monitor", "min_delta"),
}


def load_scenario(name: str) -> None:
    load(SCENARIOS[name].settings)


def load(settings: Settings) -> None:
    st.session_state.update(settings=settings, problems=[])


def scenario_picker(width: int = 270) -> None:
    """Shows the scenario that the settings belong to. A link that hides controls hides it too."""
    if st.session_state.shown is not None:
        return

    def picked() -> None:
        if name := st.session_state.scenario:
            load_scenario(name)

    st.session_state.scenario = scenario_of(state.settings())
    st.selectbox(
        SCENARIO.label,
        list(SCENARIOS),
        index=None,
        format_func=SCENARIO.choices.__getitem__,
        key="scenario",
        on_change=picked,
        placeholder="Choose a scenario",
        required=True,
        label_visibility="collapsed",
        width=width,
    )


def sidebar() -> None:
    """Every setting but the three main sliders. What a beginner does not need is folded away."""
    if st.session_state.shown is not None:
        exercise_controls()
        return
    with st.sidebar, st.container(gap="xsmall"):
        controls.setting("data")
        with st.container(gap="xsmall"):
            own_data.controls(state.settings())
            offer_suited(state.settings())
        for name in controls.on_offer(FIRST):
            controls.setting(name)
        for title, names in FOLDED.items():
            if offered := controls.on_offer(names):
                with st.expander(title, key=title), st.container(gap="xsmall"):
                    for name in offered:
                        controls.setting(name)


def offer_suited(settings: Settings) -> None:
    """A link that names only the data set gives its plain defaults, which show little."""
    if settings.source.suits and settings == Settings(data=settings.data):
        st.button("Use settings that suit it", on_click=load, args=(suited(settings.data),))


def exercise_controls() -> None:
    """The few controls that a link shows go above the page, where a phone has them in view too."""
    settings = state.settings()
    if settings.source.own:
        place = st if own_data.is_missing(settings) else st.sidebar
        with place.container(gap="xsmall"):
            own_data.controls(settings)
    if names := controls.on_offer(chain(["data"], FIRST, *FOLDED.values())):
        with st.container(horizontal=True, gap="medium"):
            for name in names:
                controls.setting(name, width=230)
