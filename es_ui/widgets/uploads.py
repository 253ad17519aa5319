"""Uploading files. They stay in the visitor's session, and outlast a change of page."""

from threading import Lock
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.typing import UploadedFile

from es_lab.errors import InputError
from es_ui import state
from es_ui.server import internals
from es_ui.server.files import Upload
from es_ui.widgets.markdown import literal

__all__ = ["Upload", "derived", "multi_uploader", "uploaded", "uploader"]

ROOM_IN_FILES = 8  # all visitors together may hold as much as this many files of the largest size


def uploaded(slot: str) -> Upload | None:
    return st.session_state.get(slot)


def derived() -> dict[str, Any]:
    """For results that a session holds and can make again. Any may be from a file, so they all
    go when a file does."""
    return st.session_state.setdefault("derived", {})


def uploader(label: str, slot: str, megabytes: int, help: str) -> Upload | None:
    """One file, which a new one replaces."""
    _drop_zone(label, slot, megabytes, help, several=False)
    if upload := uploaded(slot):
        _remove_button(upload.name, upload.id, slot, several=False)
    return upload


def multi_uploader(label: str, slot: str, megabytes: int, help: str) -> list[Upload]:
    """Several files, to which new ones are added. `megabytes` is for them all together."""
    _drop_zone(label, slot, megabytes, help, several=True)
    uploads = st.session_state.get(slot, [])
    if uploads:
        with st.container(horizontal=True, gap="xsmall"):
            for upload in uploads:
                _remove_button(upload.name, upload.id, slot, several=True)
    return uploads


def _drop_zone(label: str, slot: str, megabytes: int, help: str, several: bool) -> None:
    """Streamlit's widget only receives files. A new key empties it once they have been taken."""
    if st.context.is_embedded and "_streamlit_xsrf" not in st.context.cookies:
        # Browsers withhold that cookie inside another site, and Streamlit refuses uploads then.
        st.link_button("Open in a new tab to upload", state.address(st.query_params))
        st.caption("Browsers do not allow uploads while the lab is inside another site's page.")
        return
    # A newer rerun starts at once in another thread. It must wait for a file that is being taken.
    taking = st.session_state.setdefault(f"{slot} lock", Lock())
    with taking:
        key = st.session_state.setdefault(f"{slot} widget", uuid4().hex)
    megabytes = min(megabytes, st.get_option("server.maxUploadSize"))

    def take() -> None:
        with taking:
            _take(key, slot, megabytes, several)

    st.file_uploader(
        label,
        accept_multiple_files=several,
        key=key,
        on_change=take,
        max_upload_size=megabytes,
        help=help,
    )
    if refusal := st.session_state.pop(f"{slot} refusal", None):
        st.error(literal(refusal))


def _take(key: str, slot: str, megabytes: int, several: bool) -> None:
    """Move the widget's files into the slot. Streamlit will not offer them a second time."""
    session = internals.uninterrupted_session()
    arrived = [file for file in (session[key] if several else [session[key]]) if file]
    if session[f"{slot} widget"] != key:  # an earlier widget repeats its files, and may have more
        arrived = [file for file in arrived if isinstance(file, UploadedFile)]
    if not arrived:
        return  # a file may be on its way, so the widget must stay
    internals.drop_streamlits_uploads()
    session[f"{slot} widget"], session["derived"] = uuid4().hex, {}
    try:
        for file in arrived:
            upload = _kept(file)
            others = session[slot] if several and slot in session else []
            if sum(each.size for each in [*others, upload]) > megabytes * 2**20:
                raise InputError(f"With {upload.name}, the files pass {megabytes} MB in all.")
            session[slot] = [*others, upload] if several else upload
    except InputError as error:
        session[f"{slot} refusal"] = str(error)


def _kept(file: object) -> Upload:
    if not isinstance(file, UploadedFile):
        raise InputError("The file was lost on its way. Upload it again.")
    room = ROOM_IN_FILES * st.get_option("server.maxUploadSize") * 2**20
    with file:  # closing it frees its bytes, whoever still refers to it
        return Upload(file.name, file.getvalue(), room)


def _remove_button(name: str, id: str, slot: str, several: bool) -> None:
    """It knows the file by its id alone, as Streamlit holds on to callbacks."""

    def remove() -> None:
        derived().clear()
        held = st.session_state.pop(slot, [])
        if several:
            st.session_state[slot] = [upload for upload in held if upload.id != id]

    st.button(f"Remove {literal(name)}", f"remove {id}", on_click=remove, size="small")
