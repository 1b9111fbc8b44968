"""What each column is for: an input, the label, the groups, the time, or nothing."""

from dataclasses import dataclass, field

from margincv.core.arrays import Floats, Indices
from margincv.core.errors import InputError
from margincv.data.preparing.checks.groups import is_dittoed, repeats_identifier
from margincv.data.preparing.checks.identifiers import useless
from margincv.data.preparing.checks.leaks import Leaks
from margincv.data.preparing.checks.personal import identifying
from margincv.data.preparing.checks.repeats import copy_numbers, first_copies
from margincv.data.preparing.task import Task
from margincv.data.reading.notes import Note, listed, quoted
from margincv.data.reading.spelling import names_identifier, names_person
from margincv.data.reading.table import Column, Table, find_column

_KEEP = "To use it anyway, name it in the keep option."
_DECLARED = "The file says that it is no input."
_UNGROUPED = (
    "Rows with the same {} count as independent, on request. If they are related, every figure flatters "
    "and no guarantee holds."
)


@dataclass(frozen=True)
class Roles:
    """`left_out` holds every column that is neither an input nor the label."""

    label: str
    inputs: list[str]
    group: str | None = None
    left_out: dict[str, Note] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    time: str | None = None


def assign_roles(table: Table, label: str, y: Floats, task: Task) -> Roles:
    """Keeping or dropping a column says whether it is an input. Only `group=False` says that rows are independent."""
    keep, drop, group = _chosen(table, label, task)
    time = _chosen_time(table, task, (label, group))
    leaks = Leaks(label, table.columns[label], y, len(table.columns))
    columns = {name: column for name, column in table.columns.items() if name not in (label, group, time)}
    reasons, identifiers = screen(columns, table.columns[label], y, leaks)
    # Only now, since a telephone number with several rows each also marks groups.
    reasons = {name: why for name, why in identifying(table).items() if name in columns} | reasons
    reasons |= dict.fromkeys(columns.keys() & {*table.declared_unused, table.declared_group}, _DECLARED)
    if table.declared_group in columns:
        identifiers = [table.declared_group, *identifiers]
    left_out = {name: Note(reason, _KEEP, "keep") for name, reason in reasons.items()}
    for name in identifiers:
        if names_identifier(name) or _is_mostly_unique(columns[name]) or (name == identifiers[0] and not group):
            left_out[name] = Note("It is an identifier with several rows each.", _KEEP, "keep")
    left_out |= dict.fromkeys(
        drop, Note("It was left out on request.", "To use it, take it out of the drop option.", "drop")
    )
    if time:
        left_out[time] = Note("It is the time, which puts the rows in order.", _KEEP, "keep")
    notes: tuple[Note, ...] = ()
    if group:
        left_out[group] = Note("It forms the groups, on request.", "To undo that, leave the group option out.", "group")
    elif identifiers and task.group is False:
        notes = (Note(_UNGROUPED.format(quoted(identifiers[0])), "To undo that, leave the group option out.", "group"),)
    elif identifiers:
        group = identifiers[0]
    left_out = {name: left_out[name] for name in table.columns if name in left_out and name not in keep}
    inputs = [name for name in table.columns if name != label and name not in left_out]
    return Roles(label, inputs, group, left_out, notes + _separation_notes(table, inputs, leaks), time)


def screen(columns: dict[str, Column], label: Column, y: Floats, leaks: Leaks) -> tuple[dict[str, str], list[str]]:
    """Why columns are no inputs, and the identifiers with several rows each."""
    reasons = {
        n: why for n, column in columns.items() if not _names_rows_of_people(n, column) and (why := useless(n, column))
    }
    rest = {name: column for name, column in columns.items() if name not in reasons}
    # Among copies of whole rows, every column would look like an identifier, and no counter like one.
    distinct = first_copies(copy_numbers([column.values for column in rest.values()] or [y]))
    if len(distinct) < len(y) and len(rest) > 2:
        reasons |= _copied_counters(rest, distinct)
    rest = {name: column for name, column in rest.items() if name not in reasons}
    reasons |= {name: why for name, column in rest.items() if (why := leaks.copy(name, column))}
    # Patients with one diagnosis each look like codes for the label, but a many-valued label's own codes are no groups.
    rest = {name: c for name, c in rest.items() if name not in reasons or c.distinct != label.distinct}
    return reasons, _repeated_identifiers(rest, y, distinct)


def _names_rows_of_people(name: str, column: Column) -> bool:
    """Typed once for several rows, or a person's number that comes round again, as in a list of visit after visit."""
    return is_dittoed(name, column) or (names_person(name) and 2 < column.distinct <= 0.9 * (~column.missing).sum())


def _chosen(table: Table, label: str, task: Task) -> tuple[set[str], set[str], str | None]:
    keep, drop = ({find_column(name, table.columns) for name in names} for names in (task.keep, task.drop))
    group = find_column(task.group, table.columns) if isinstance(task.group, str) else None
    for name in (keep & drop) | ({label, group} & keep) | ({label} & {group, *drop}):
        raise InputError(f"Column {quoted(name)} was given two roles among label, group, keep and drop; choose one.")
    return keep, drop - {group}, group


def _chosen_time(table: Table, task: Task, taken: tuple[str | None, ...]) -> str | None:
    time = find_column(task.time, table.columns) if isinstance(task.time, str) else None
    if time is not None and time in taken:
        raise InputError(f"Column {quoted(time)} was given two roles among label, group and time; choose one.")
    return time


def _is_mostly_unique(column: Column) -> bool:
    return column.kind == "category" and 2 * column.distinct > int((~column.missing).sum())


def _copied_counters(columns: dict[str, Column], distinct: Indices) -> dict[str, str]:
    numbers = [name for name, column in columns.items() if column.kind == "number" and not names_identifier(name)]
    reasons = {name: useless(name, columns[name].take(distinct)) for name in numbers}
    return {name: reason for name, reason in reasons.items() if reason}


def _repeated_identifiers(columns: dict[str, Column], y: Floats, distinct: Indices) -> list[str]:
    """The likeliest first: people, then other named identifiers, each from the largest groups down."""
    found = [name for name, column in columns.items() if repeats_identifier(name, column, columns, y, distinct)]

    def rank(name: str) -> tuple[bool, bool, bool, int]:
        column = columns[name]
        named = names_identifier(name)
        # Without a name to go by, a patient's age also has a few rows each, but fewer values than the patients.
        size = column.distinct + int(column.missing.sum()) if named else -column.distinct
        return not names_person(name), not named, column.kind != "category", size

    return sorted(found, key=rank)


def _separation_notes(table: Table, inputs: list[str], leaks: Leaks) -> tuple[Note, ...]:
    suspects = [name for name in inputs if leaks.may_tell(table.columns[name])]
    telling = [name for name in suspects if leaks.nearly_decides(table.columns[name])]
    exact = [name for name in suspects if leaks.separates(table.columns[name])]
    findings = {
        "One cut through {} separates the classes.": exact,
        "The label is nearly decided by {} alone.": [name for name in telling if name not in exact],
    }
    caution, undo = (
        "That is fine if the value is known before the label.",
        "If not, name the column in the drop option.",
    )
    return tuple(
        Note(f"{text.format(listed(names))} {caution}", undo, "drop") for text, names in findings.items() if names
    )
