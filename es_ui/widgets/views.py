"""The bridge to the browser: one persistent component, which draws with the files in es_lab/web."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

from es_lab.figures.style import Chart
from es_lab.sharing.offline_player import PLOTLY, STYLES, WEB

# In the URLs, so that no browser keeps an old copy after an upgrade.
VERSION = sha256(b"".join(file.read_bytes() for file in sorted(WEB.iterdir()))).hexdigest()[:8]


@st.cache_resource(show_spinner=False)
def _component() -> tuple[Callable[..., Any], dict[str, Any]]:
    # declare_component serves only to publish two folders over HTTP. Inline, Plotly's 5 MB would
    # be hashed on every rerun and reach each visitor uncompressed.
    web = declare_component(f"web-{VERSION}", path=WEB)
    library = declare_component(f"plotly-{plotly.__version__}", path=PLOTLY)
    urls = {
        "web": f"component/{web.name}",
        "plotly": f"component/{library.name}/plotly.min.js",
        "styles": [file.name for file in STYLES],
    }
    script = Path(__file__).with_name("mount.js").read_text(encoding="utf-8")
    return st.components.v2.component("es_view", js=script, isolate_styles=False), urls


def view(name: str | None, content: object, key: str, **options: Any) -> Any:
    """Draw `content` with web/<name>.js. The view lives on for as long as its key is drawn."""
    mount, urls = _component()
    return mount(key=key, data=urls | {"view": name, "content": content}, **options)


def clicked_in(name: str, content: object, key: str) -> Any:
    """Draw a view, and return what was just clicked in it, if anything."""
    return view(name, content, key, on_clicked_change=lambda: None).clicked


def preload() -> None:
    """Start loading Plotly in the browser while Python is still busy."""
    view(None, None, "preload", width="content")


def chart(figure: Chart, key: str, clickable: bool = False) -> list[Any] | None:
    """Draw a chart. If it is clickable and was just clicked, return the point's x and y."""
    return clicked_in("chart", vars(figure) | {"clickable": clickable}, key)
