"""Every learning rate and patience at once, and what patience buys."""

from dataclasses import replace

import streamlit as st

from es_lab.control import Control
from es_lab.explore import survey_charts
from es_lab.explore.survey import table_csv
from es_lab.scenarios import SCENARIOS
from es_lab.sharing import links
from es_ui import shell, state
from es_ui.explore import surveys
from es_ui.widgets import controls
from es_ui.widgets.downloads import download
from es_ui.widgets.share import share
from es_ui.widgets.sidebar import load_scenario, scenario_picker, sidebar
from es_ui.widgets.views import chart, view

OPENING = "noisy"  # here both the rate and the patience matter
COLOUR = Control(
    "The map shows", "Losses are those of the kept weights.", choices=survey_charts.COLOURINGS
)

with shell.page("explore"):
    link = state.new_link("explore")
    settings = state.follow(link, default=SCENARIOS[OPENING].settings)
    options = controls.Options({"colour": (COLOUR, "test_loss")}, link)
    query = options.query() | state.settings_query()
    state.publish(query)

    with st.container(gap="xsmall"):
        with shell.heading("Explore"):
            scenario_picker()
            table_slot = st.container(width="content")
            share(query)
        sidebar()
        controls.main_sliders()
        with st.container():
            state.show_problems()
            asked, settings = settings, surveys.affordable(settings)
            survey = surveys.so_far(settings)
    with table_slot:
        download("Table", "sweep.csv", lambda: table_csv(survey), size="small", width="content")
    left, right = st.columns([6, 5], gap="medium")

    with left, st.container(gap="xsmall"):
        if is_first_look := survey.settings != settings:
            st.markdown(survey_charts.first_look(survey, settings.max_epochs))
        else:
            cut = f" To keep this quick, these runs end at epoch {settings.max_epochs:,}."
            st.markdown(survey_charts.finding(survey) + (cut if settings != asked else ""))
            if not survey.patience_matters and st.session_state.shown is None:
                st.button("Show me a run where it matters", on_click=load_scenario, args=(OPENING,))
        all_seeds = 1 if is_first_look else surveys.all_seeds(settings)
        content = survey_charts.heat_map(survey, options["colour"], all_seeds)
        if cell := view("heat_map", content, "map", on_clicked_change=lambda: None).clicked:
            chosen = replace(settings, lr=cell[0], patience=cell[1])
            run = links.to_query(chosen) | links.show_query(st.session_state.shown)
            st.switch_page(shell.path("playground"), query_params=run)
        options.widget("colour", width=200, label_visibility="collapsed")

    with right, st.container(gap="xsmall"):
        chart(survey_charts.trade_off(survey), "trade-off")
        chart(survey_charts.curves(survey), "curves")
        surveys.sharpen(settings, survey)
