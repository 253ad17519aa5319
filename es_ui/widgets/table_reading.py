"""What was read from the visitor's table, and the controls that correct it."""

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any

import streamlit as st

from es_lab.errors import InputError
from es_lab.wording import listed
from es_ui.server.work import cached
from es_ui.widgets.markdown import literal
from es_ui.widgets.uploads import Upload

if TYPE_CHECKING:
    from es_lab.data.outline import Outline

# In the order in which the reader needs them. Those before "decimal" decide the columns' names.
CORRECTIONS = ("sheet", "encoding", "separator", "header_row", "decimal", "numbers", "text")
CHANGED = "table changed"


def widget_key(upload: Upload, name: str) -> str:
    """A choice is kept only for as long as the sheet, or the columns, that it was made for."""
    if name in ("sheet", "encoding", "separator", "decimal"):
        return f"{name} {upload.id}"
    earlier = ["sheet"] if name == "header_row" else CORRECTIONS[:4]
    return f"{name} {upload.id} {[chosen(upload, other) for other in earlier]}"


def chosen(upload: Upload, name: str) -> Any:
    value = st.session_state.get(widget_key(upload, name))
    return tuple(value) or None if isinstance(value, list) else value


def corrections(upload: Upload) -> dict[str, Any]:
    """The keywords for `read_table`."""
    return {name: value for name in CORRECTIONS if (value := chosen(upload, name)) is not None}


def key(upload: Upload) -> Hashable:
    return upload.id, *corrections(upload).items()


def outline(upload: Upload) -> "Outline":
    """What every rerun needs of a table. The table itself is read again when it is trained on."""
    given = corrections(upload)

    def read(_: object) -> "Outline":
        from es_lab.data.outline import outline_of  # with pandas, which the first view does without
        from es_lab.tables import Reading, read_table

        how = Reading(**given)
        try:
            return outline_of(how, read_table(upload.data, how))
        except InputError as error:
            return outline_of(how, problem=str(error))

    return cached(("table", key(upload)), "Reading the file", read, file_size=upload.size)


def panel(upload: Upload, label: str | None) -> None:
    """The first rows, as they were read and as they stand in the file, below the corrections."""
    import pandas as pd

    table = outline(upload)
    st.caption("Grey is what the lab worked out. Choose another where it is wrong.")
    with st.container(horizontal=True, gap="xsmall"):
        layout_controls(upload, table)
        if table.kinds:
            kind_controls(upload, table)
    if table.file_rows:
        titles = ["As it was read", "Top of the file"] if table.kinds else ["Top of the file"]
        *as_read, in_file = st.tabs(titles)
        if as_read:
            kinds = table.kinds | ({label: "label"} if label else {})
            head = table.head.rename(columns=lambda name: f"{name} ({kinds[name]})")
            as_read[0].dataframe(head, hide_index=True, placeholder="", row_height=28)
        rows = pd.DataFrame(table.file_rows, index=range(1, len(table.file_rows) + 1))
        rows = rows.rename(columns=lambda position: f"column {position + 1}").rename_axis("row")
        in_file.dataframe(rows, height=260, placeholder="", row_height=28)
    if len(table.kinds) > table.head.shape[1]:
        text = [name for name, kind in table.kinds.items() if kind == "text"]
        st.caption(literal(f"More columns follow. Read as text: {listed(text, 50) or 'none'}."))


def layout_controls(upload: Upload, table: "Outline") -> None:
    from es_lab.data.outline import DECIMAL_MARKS, ENCODINGS, SEPARATORS

    def correct(name: str, label: str, options: Mapping[Any, str], width: int) -> None:
        found = table.found[name]
        st.selectbox(
            label,
            list(options),
            index=None,
            format_func=options.__getitem__,
            placeholder=options.get(found, "as needed" if found is None else str(found)),
            width=width,
            **remembered(upload, name),
        )

    if table.sheets:
        correct("sheet", "Sheet", {name: name for name in table.sheets}, 220)
    else:
        correct("encoding", "Encoding", ENCODINGS, 220)
        correct("separator", "Between cells", SEPARATORS, 130)
    rows = {row: f"row {row}" if row else "no row" for row in range(100)}
    correct("header_row", "Column names in", rows, 130)
    correct("decimal", "Decimal mark", DECIMAL_MARKS, 130)


def kind_controls(upload: Upload, table: "Outline") -> None:
    for name, label, help in [
        ("numbers", "Read as numbers", "A cell that is no number becomes a blank."),
        ("text", "Read as text", "For codes, such as postcodes, whose size means nothing."),
    ]:
        columns, kept = list(table.kinds), remembered(upload, name)
        st.multiselect(label, columns, help=help, placeholder="Choose columns", width=185, **kept)


def remembered(upload: Upload, name: str) -> dict[str, Any]:
    """A widget's options, for a choice that outlasts a change of page."""
    return {
        "key": widget_key(upload, name),
        "persist_state": "session",
        "on_change": lambda: st.session_state.update({CHANGED: True}),
    }
