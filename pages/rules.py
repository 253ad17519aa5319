"""The patience that would have done, and where each framework would stop."""

import streamlit as st

from es_lab.rules.stops_chart import stops_chart
from es_lab.rules.trade_off_chart import trade_off_chart
from es_ui import shell, state
from es_ui.rules import STYLE, curves, replays, rule_panel
from es_ui.rules.options import follow_framework, options_for
from es_ui.widgets import controls
from es_ui.widgets.share import share
from es_ui.widgets.views import chart


def main() -> None:
    with shell.page("rules"):
        st.html(STYLE)
        link = state.new_link("rules")
        state.follow(link)
        options = options_for(link)

        with st.container(gap="xsmall"):
            with shell.heading("Rules"):
                share_box = st.container(width="content")
            with st.container():
                state.show_problems()
            curve_box, *boxes = controls.row(4, "rules")
            with curve_box:
                options.widget("curve")
            source = None
            with st.container(gap="xsmall"), shell.messages():
                source = curves.source(options["curve"])
            answer_box = st.container()

        # A log brings its own rule, so the link and the other controls wait until it has been read.
        if source:
            follow_framework(options, source.curves[0])
        query = options.query() | state.settings_query()
        state.publish(query)
        with share_box:
            share(query, choose_controls=False)
        for box, name in zip(boxes, ("rule", "rule_patience", "rule_min_delta"), strict=True):
            with box:
                options.widget(name)
        if source is None:
            st.stop()

        left, right = st.columns([2, 1], gap="medium")
        with answer_box, shell.messages():
            answer, trade = replays.looking_back(source, options)
            rule_panel.show_answer(source.curves, answer, options)
            with right:
                patience = options["rule_patience"]
                chart(trade_off_chart(source.curves[0], answer, trade, patience), "trade-off")
        with left:
            chart_box = st.container()
            with st.container(horizontal=True):
                options.widget("compare", width=170)
                run = curves.shown_run(source)
            curve, results = source.curves[run], replays.every_rule(source, run, options)
            others = source.curves[:run] + source.curves[run + 1 :]
            with chart_box:
                chart(stops_chart(curve, others, results, options["rule"]), "stops")

        left, right = st.columns([2, 3], gap="medium")
        with left:
            rule_panel.explain(curve, results[options["rule"]])
        with right:
            rule_panel.show_code(curve, results[options["rule"]])
        rule_panel.prechelt(curve, results, options)
        rule_panel.table(curve, results)
        rule_panel.rare_cases()


main()
