"""The visitor's new rows, and a rule's decisions on them."""

import streamlit as st

from dashboard.upload import uploads
from dashboard.widgets import layout
from margincv.core.errors import InputError
from margincv.present.spreadsheet import csv_bytes
from margincv.studies.decide import Rule, decided_words

_SLOT = "new_rows"


def decide_new_rows(rule: Rule, key: object) -> None:
    """`key` is all that the rule depends on."""
    layout.heading("Decide new rows", "With exactly the model and the rule above.")
    columns = "this model's column of scores" if rule.scoring else "the same inputs"
    uploads.uploader(_SLOT, "New rows", f"A table with {columns}. It needs no label.", lambda before, file: None)
    file = uploads.held(_SLOT)
    if file is None:
        return
    try:
        new = uploads.worked_out(_SLOT, (key, file.digest), lambda: rule.read(file, allow_unseen=True))
        if new.unseen:
            layout.problem(f"{new.unseen_words}.")
            if not st.toggle("Decide those rows all the same", key=f"unseen:{file.digest}"):
                return
        decisions = uploads.worked_out("decisions", (key, file.digest), lambda: rule.decisions(new))
    except InputError as error:
        layout.problem(error.without_advice)
        return
    for note in new.notes:
        layout.caption(note)
    if rule.status == "not_reached":
        layout.warning("The aim was not reached, so these decisions fall short of it.")
    layout.text(decided_words(rule, decisions))
    st.download_button(
        "Download the decisions", lambda: csv_bytes(decisions), "decisions.csv", "text/csv",
        on_click="ignore", type="primary", icon=":material/download:",
    )  # fmt: skip
