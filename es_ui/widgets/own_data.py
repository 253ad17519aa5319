"""The visitor's own table or text: its controls, and what the caches know it by."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from uuid import uuid4

import streamlit as st

from es_lab import wording
from es_lab.data import OwnData, Table
from es_lab.errors import InputError, InputNeeded
from es_lab.settings import Settings
from es_ui.widgets import table_reading
from es_ui.widgets.markdown import literal
from es_ui.widgets.table_reading import chosen, outline, widget_key
from es_ui.widgets.uploads import Upload, uploaded, uploader

SLOT = "own table"
MOST_CAUTIONS = 8  # the data set's notes have them all


def controls(settings: Settings) -> None:
    if settings.source.own == "text":
        st.text_area(
            "Your own text",
            key="own text",
            placeholder="Paste a text, or leave this empty for a short story.",
            help="Only you see it, and a link does not carry it.",
            persist_state="session",
        )
    if settings.source.own == "table":
        limits = "Up to 100,000 rows, 1,000 features, 5 million cells and 100 classes."
        if upload := uploader("CSV, TSV or XLSX file", SLOT, 50, limits):
            st.session_state.pop(table_reading.CHANGED, None)  # these are being drawn anew
            column_controls(upload)
            if st.session_state.get("page") != "playground":  # which has the preview
                with st.popover("Check how it was read", key="table popover"):
                    table_reading.panel(upload, label_of(upload))


def column_controls(upload: Upload) -> None:
    if not (names := list(outline(upload).kinds)):
        return
    label = label_of(upload)
    st.selectbox(
        "Label column",
        names,
        index=names.index(label) if label else None,
        key=widget_key(upload, "label"),
        placeholder="Choose one",
        help="The column that names each row's class.",
        persist_state="session",
    )
    st.multiselect(
        "Feature columns",
        [name for name in names if name != label],
        key=widget_key(upload, f"columns beside {label}"),
        placeholder="All the others",
        help="The columns that the model may look at.",
        persist_state="session",
    )


def label_choices(upload: Upload) -> list[str]:
    """The chosen label column, or else the likely ones."""
    from es_lab.data.labels import likely_labels  # with pandas, which the first view does without

    label = chosen(upload, "label")
    return [label] if label else likely_labels(outline(upload).kinds)


def label_of(upload: Upload) -> str | None:
    """None while the visitor has yet to choose."""
    labels = label_choices(upload)
    return labels[0] if len(labels) == 1 else None


def choices(upload: Upload) -> tuple[str | None, tuple[str, ...] | None]:
    """The label column, and the feature columns if any were chosen."""
    label = label_of(upload)
    return label, chosen(upload, f"columns beside {label}")


def table_upload() -> Upload:
    if upload := uploaded(SLOT):
        return upload
    raise InputNeeded(
        "Upload a table. No link carries one, and a reload or a restart of the server loses it."
    )


def is_missing(settings: Settings) -> bool:
    return settings.source.own == "table" and not uploaded(SLOT)


def own_text(settings: Settings) -> str | None:
    text = st.session_state.get("own text", "").strip()
    return text if settings.source.own == "text" and text else None


def loader(settings: Settings) -> Callable[[], OwnData]:
    """Gives the visitor's table or text, if the settings use one, when a job comes to need it."""
    if settings.source.own != "table":
        text = own_text(settings)
        return lambda: text
    from es_lab.data.labels import only_label
    from es_lab.tables import read_table

    upload = table_upload()
    if problem := outline(upload).problem:  # known already, so the file is not read again
        raise InputError(problem)
    label, (_, columns) = only_label(label_choices(upload)), choices(upload)
    corrections = table_reading.corrections(upload)
    return lambda: Table(read_table(upload.data, **corrections), label, columns, corrections)


def file_size(settings: Settings) -> int:
    return table_upload().size if settings.source.own == "table" else 0


def is_private(settings: Settings) -> bool:
    return settings.source.own == "table" or own_text(settings) is not None


def key(settings: Settings) -> Hashable:
    """None for built-in data, which all visitors share, and otherwise unique to this visitor."""
    if settings.source.own == "table":
        return table_reading.key(table_upload()), *choices(table_upload())
    text = own_text(settings)
    return text and (st.session_state.setdefault("visitor", uuid4().hex), hash(text))


def preview(settings: Settings) -> None:
    """What was read and what was left out. It is drawn first, so that no failure can hide it."""
    if settings.source.own != "table" or not (upload := uploaded(SLOT)):
        return
    from es_lab.data.outline import how_it_was_read
    from es_ui.server import runs  # which imports this module

    if st.session_state.pop(table_reading.CHANGED, False):
        st.rerun()  # the whole page, since the sidebar lists the columns too
    table, label = outline(upload), label_of(upload)
    size = f"{wording.count(table.rows, 'row')} and {wording.count(len(table.kinds), 'column')}"
    title = f"Check your table: {size}" if table.kinds else "Correct how your table is read"
    with st.expander(title, expanded=bool(table.problem), key=f"table preview {upload.id}"):
        table_reading.panel(upload, label)
    notes = [how_it_was_read(table), f"The label is {wording.listed([label])}." if label else ""]
    with suppress(InputError):  # the page itself says what is wrong
        notes += runs.prepared(settings).sample.cautions[:MOST_CAUTIONS]
    st.caption(literal(" ".join(notes)))
