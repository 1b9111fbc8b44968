"""What every page has around it: navigation, the sidebar, notices and errors."""

import gc
from collections.abc import Mapping, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard import examples, sidebar, state, tour
from dashboard.data_source import rows_key
from dashboard.given import stands_in
from dashboard.upload.fixes import show_refusal
from dashboard.widgets import layout
from margincv.core.errors import Fix, InputError
from margincv.present.markup import STYLE
from margincv.runtime.threads import serial_blas

_PAGE_STYLE = (Path(__file__).parent / "style.css").read_text("utf-8")
_PAGE_SCRIPT = (Path(__file__).parent / "page.js").read_text("utf-8")

# The libraries loaded so far are here to stay. Searching them for garbage would stall a click now and then.
gc.freeze()


def serve(groups: Mapping[str, Mapping[str, str]]) -> None:
    """Each group has its pages' titles by id. The first page of all is the front page."""
    st.set_page_config(
        page_title="Margin CV",
        page_icon=str(Path(__file__).parent / "icon.svg"),
        layout="wide",
        initial_sidebar_state=325,
    )
    titles = {id: title for group in groups.values() for id, title in group.items()}
    named = {id: st.Page(partial(show_page, id), title=title, url_path=id) for id, title in titles.items()}
    # Streamlit serves the front page at / alone, so it is listed a second time for links that name it.
    first = next(iter(titles))
    front = st.Page(partial(show_page, first), title=titles[first], url_path="front", default=True)
    current = st.navigation([front, *named.values()], position="hidden")
    pages = named if current.url_path == first else named | {first: front}
    if next_page := state.take_next_page():
        st.switch_page(pages[next_page])
    st.html(f"<style>{STYLE}{_PAGE_STYLE}</style>")
    with st.container(key="unseen"):
        st.html(f"<script>{_PAGE_SCRIPT}</script>", unsafe_allow_javascript=True)
        _rerun_on_reconnecting()
    _show_navigation({name: [pages[id] for id in group] for name, group in groups.items()})
    # After a product BLAS's threads spin for a while, on cores that the browser or another visitor needs.
    with serial_blas.held():
        current.run()


@st.fragment(run_every="1d")
def _rerun_on_reconnecting() -> None:
    """A browser with a timer runs the page again when it reconnects. Otherwise a new session has no downloads."""


def _show_navigation(groups: Mapping[str, Sequence[Any]]) -> None:
    """Streamlit's own would fold each group into a menu."""
    with st.container(horizontal=True, key="navigation"):
        for name, pages in groups.items():
            with st.container(width="content", gap=None):
                layout.caption(name)
                with st.container(horizontal=True, gap="xxsmall", width="content"):
                    for page in pages:
                        st.page_link(page)


def show_page(id: str) -> None:
    view = import_module(f"dashboard.views.{id}")
    state.begin_run({**getattr(view, "OPENING", examples.OPENING), **sidebar.opening()})
    st.session_state["page"] = id
    st.sidebar.html('<p class="brand">Margin CV</p>')
    # A page lists in HIDES the names of the sidebar's settings that do not move it.
    choice = sidebar.choose(getattr(view, "HIDES", ()))
    notices = st.container()
    with tour.banner():
        try:
            if not stands_in(view, choice.given):
                view.show(choice)
        except InputError as error:
            show_refusal(error)
            _offer(error.fix, choice)
        except Exception:
            state.publish()
            raise
    state.drop_unknown_keys()
    with notices:
        for notice in state.take_notices():
            layout.warning(notice)
    state.publish()


def _offer(fix: Fix | None, choice: sidebar.Choice) -> None:
    """A button for a fix that one click can make."""
    match fix:
        case Fix("n", rows):
            label = f"Use a random {rows:,} rows"
            key = rows_key()
        case Fix("hard_margin") if choice.params.get("hard_margin"):
            label = "Turn the hard margin off"
            key = f"{choice.learner}.hard_margin"
        case _:
            return
    st.button(label, type="primary", on_click=state.put, args=({key: fix.value},))
