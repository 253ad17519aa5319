"""The player, or a chart, as one HTML file that needs neither a server nor a network."""

import gzip
import json
from base64 import b64encode
from functools import cache
from pathlib import Path
from string import Template

import plotly

from es_lab.experiment import Experiment, with_patience
from es_lab.figures.style import Chart, Spec
from es_lab.playground.backdrop import Focus, backdrop_for
from es_lab.playground.timeline import PATIENCES, timeline
from es_lab.playground.verdict import verdict

WEB = Path(__file__).parent.with_name("web")
PLOTLY = Path(plotly.__file__).with_name("package_data")
STYLES = [WEB / "views.css", *sorted(set(WEB.glob("*.css")) - {WEB / "views.css"})]  # shared first


def offline_player(run: Experiment, focus: Focus = None) -> str:
    backdrop = backdrop_for(run, focus)
    verdicts = (verdict(with_patience(run, patience)) for patience in PATIENCES)
    content = {
        "run": timeline(run, backdrop.probe),
        "scene": backdrop.scene,
        "sceneId": "only",
        "draggable": True,
        "sentences": [f"{title}. {sentence}" for title, _, sentence in verdicts],
    }
    return offline_view("player", content)


def offline_chart(chart: Chart) -> str:
    return offline_view("chart", vars(chart))


def offline_view(name: str, content: Spec) -> str:
    """A page that draws `content` with web/<name>.js. In an iframe, it sets the frame's height."""
    # A data URL has no folder for "./" to mean, so the modules find each other by bare names.
    sources = {file.name: file.read_bytes().replace(b'"./', b'"') for file in WEB.glob("*.js")}
    modules = {
        module: f"data:text/javascript;base64,{b64encode(source).decode()}"
        for module, source in sources.items()
    }
    return Template((WEB / "standalone.html").read_text(encoding="utf-8")).substitute(
        styles="".join(file.read_text(encoding="utf-8") for file in STYLES),
        plotly=compressed_plotly(),
        modules=json.dumps({"imports": modules}),
        view=name,
        content=json.dumps(content).replace("<", r"\u003c"),  # a class may be called </script>
    )


@cache
def compressed_plotly() -> str:
    """A notebook keeps a copy of Plotly for each view that it shows."""
    return b64encode(gzip.compress((PLOTLY / "plotly.min.js").read_bytes(), 6, mtime=0)).decode()
