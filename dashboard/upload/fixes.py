"""The page's own control for each option of `load`, and the buttons that set one."""

import re
from typing import Any

import streamlit as st

from dashboard import state
from dashboard.data_source import DATA, UPLOAD
from dashboard.upload.table_options import PREFIX, collection, store, text
from dashboard.upload.task_options import INDEPENDENT, TIMELESS, set_label
from dashboard.widgets import layout
from margincv.core.errors import Fix, InputError
from margincv.data.preparing.task import COPIES
from margincv.data.reading import options
from margincv.data.reading.notes import Note

_MAX_BUTTONS = 8
_COLUMNS = "under “Columns”{page}"
_READING = "under “Reading the file” in the sidebar"
_BY_ROLE = f"Change the column's role {_COLUMNS}."

_CONTROLS = {
    "label": "Choose the “Label” in the sidebar.",
    "positive": "Choose the “Positive values” in the sidebar, or another “Label”.",
    "threshold": "Set a “Threshold” in the sidebar, or choose another “Label”.",
    "sheet": "Choose a “Sheet” in the sidebar.",
    "encoding": f"Set the “Encoding” {_READING}.",
    "delimiter": f"Set the “Delimiter” {_READING}.",
    "header": f"Set the “Header” {_READING}.",
    "footer": f"Set the “Footer” {_READING}.",
    "decimal": f"Set “Decimal” {_READING}.",
    "dates": f"Set “Dates” {_READING}.",
    "missing": f"Set “Missing” {_READING}.",
    "codes": f"Set “{options.CODES.label}” {_READING}.",
    "types": f"Change the column's type {_COLUMNS}. “Verbatim” reads it as typed.",
    "keep": _BY_ROLE,
    "drop": _BY_ROLE,
    "group": f"Use the “Groups” role or “{INDEPENDENT.label}” {_COLUMNS}.",
    "time": f"Use the “Time” role or “{TIMELESS.label}” {_COLUMNS}.",
    "gap": f"Set the “Gap” {_COLUMNS}.",
    "copies": f"Set “Copies” {_COLUMNS}.",
}


def show_refusal(error: InputError) -> None:
    """An error in the page's words, with a button for each value that may answer it."""
    fix = error.fix
    cause = error.without_advice
    if fix is None or fix.option not in _CONTROLS or state.get(DATA) != UPLOAD:
        layout.problem(cause)
        return
    values = fix.choices[:_MAX_BUTTONS] if fix.value is None else (fix.value,)
    control = _CONTROLS[fix.option].format(page=" on the Data page")
    layout.problem(cause if values else f"{cause} {control}")
    with st.container(horizontal=True):
        for place, value in enumerate(values):
            st.button(
                _offer(fix.option, value), key=f"fix:{place}", on_click=apply, args=(Fix(fix.option, value),),
                type="primary" if len(values) == 1 else "secondary",
            )  # fmt: skip
    if len(fix.choices) > _MAX_BUTTONS:
        layout.caption(control)


def show_undo(note: Note, key: str) -> None:
    """A button if one click undoes the decision, else where to find the control."""
    if note.option not in _CONTROLS:
        layout.caption(note.undo)
    elif note.value is None:
        layout.caption(_CONTROLS[note.option].format(page=""))
    elif note.option == "types":
        st.button("Undo", key=key, on_click=apply, args=(Fix("types", dict.fromkeys(note.columns, note.value)),))
    else:
        st.button(_offer(note.option, note.value), key=key, on_click=apply, args=(Fix(note.option, note.value),))


def apply(fix: Fix) -> None:
    """Lists and dicts add to what the visitor has chosen already."""
    value: Any = fix.value
    match fix.option:
        case "label":
            set_label(value)
        case "types":
            store({"types": collection(f"{PREFIX}types", "types") | value})
        case "missing":
            store({"missing": "; ".join(filter(None, [text(f"{PREFIX}missing"), *value]))})
        case "keep" | "drop":
            lists = {
                option: [name for name in collection(PREFIX + option, option) if name not in value]
                for option in ("keep", "drop")
            }
            store(lists | {fix.option: [*lists[fix.option], *value]})
        case "group" | "time":
            switch = INDEPENDENT if fix.option == "group" else TIMELESS
            store({fix.option: value or "", switch.name: value is False})
        case _:
            store({fix.option: value})


def _offer(option: str, value: Any) -> str:
    match option:
        case "label":
            return f"Predict {_literal(value)}"
        case "positive":
            return "Blank means the other class"
        case "types" | "missing":
            return "Count such cells as missing"
        case "header":
            return "There is no header" if value == options.NO_HEADER else f"Line {value:,} is the header"
        case "decimal":
            return f"Decimal {options.DECIMAL.write(value).lower()}"
        case "dates":
            return options.DATES.write(value)
        case "codes":
            return "They are real values"
        case "copies":
            return COPIES.write(value)
        case "keep" | "drop":
            return "Use as an input" if option == "keep" else "Leave out"
        case "group" | "time" if value is False:
            return (INDEPENDENT if option == "group" else TIMELESS).label
        case _:
            return f"Use {_literal(value)}"


def _literal(value: object) -> str:
    """A button's label is Markdown, of which only a code span shows users' text as it is."""
    shown = " ".join(str(value).split())[:50]
    fence = "`" * (1 + max(map(len, re.findall("`+", shown)), default=0))
    return f"{fence} {shown} {fence}"
