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
from es_ui.widgets.views import chart, clicked_in

OPENING = "noisy"  # here both the rate and the patience matter
COLOUR = Control(
    "The map shows", "Losses are those of the kept weights.", choices=survey_charts.COLOURINGS
)


def main() -> None:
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
                planned = surveys.affordable(settings)
                survey = surveys.so_far(planned)
        is_first_look = survey.settings != planned
        all_seeds = 1 if is_first_look else surveys.all_seeds(planned)
        with table_slot:
            download("Table", "sweep.csv", lambda: table_csv(survey), size="small", width="content")
        left, right = st.columns([6, 5], gap="medium")

        with left, st.container(gap="xsmall"):
            text = (
                survey_charts.first_look(survey) if is_first_look else survey_charts.finding(survey)
            )
            if planned != settings:
                text += f" To keep this quick, no run here goes past epoch {planned.max_epochs:,}."
            st.markdown(text)
            if not (is_first_look or survey.patience_matters) and st.session_state.shown is None:
                st.button("Show me a run where it matters", on_click=load_scenario, args=(OPENING,))
            content = survey_charts.heat_map(survey, options["colour"], all_seeds)
            if cell := clicked_in("heat_map", content, "map"):
                chosen = replace(planned, lr=cell[0], patience=cell[1])
                run = links.to_query(chosen) | links.show_query(st.session_state.shown)
                st.switch_page(shell.path("playground"), query_params=run)
            options.widget("colour", width=200, label_visibility="collapsed")

        with right, st.container(gap="xsmall"):
            chart(survey_charts.trade_off(survey), "trade-off")
            chart(survey_charts.curves(survey), "curves")
            if is_first_look or len(survey.seeds) < all_seeds:
                surveys.sharpen(planned)


main()
