"""How figures are written for people, and how a result shows itself in a terminal or a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def percent(share: float) -> str:
    """One decimal, or more where rounding would pass a small share off as 0% or a large one as 100%."""
    value = 100 * share
    if abs(value) >= 1e6:
        return "over 1,000,000%"
    if value == 0 or abs(value) >= 100:
        return f"{value:,.0f}%"
    if abs(value) < 0.001:
        return "under 0.001%"
    if abs(value) < 0.1:
        return f"{value:.2g}%"
    return "over 99.9%" if value > 99.9 else f"{value:.1f}%"


def level(share: float) -> str:
    """A share that somebody set, such as a confidence, with no padding: 95%, 99.9%."""
    return f"{100 * share:.8g}%"


def number(value: float) -> str:
    """Three significant figures."""
    return (f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value + 0.0:.3g}").replace("-", "−")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def joined(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def duration(seconds: float) -> str:
    if seconds < 90:
        return counted(max(1, round(seconds)), "second")
    return counted(round(seconds / 60), "minute") if seconds < 5400 else counted(round(seconds / 3600), "hour")


def text_table(table: "pd.DataFrame") -> str:
    """Left-aligned columns. Control characters in users' text would otherwise drive the terminal."""
    rows = [[printable(str(cell)) for cell in row] for row in (table.columns, *table.to_numpy())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)


def data_remarks(data: Mapping[str, Any]) -> list[str]:
    """What was decided about a table, from its `to_dict()`."""
    return [*(f"“{name}” is left out. {reason}" for name, reason in data["left_out"].items()), *data["notes"]]


class Result(ABC):
    """What every public function returns. Subclasses are dataclasses declared with `repr=False`."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints: plain values, with no NaN or infinity."""

    @abstractmethod
    def summary(self) -> "pd.DataFrame":
        """The main figures as a table of text."""

    def _remarks(self) -> list[str]:
        """The figures never appear without what qualifies them."""
        figures = self.to_dict()
        return [*figures.get("notes", ()), *(data_remarks(figures["data"]) if figures.get("data") else ())]

    def __repr__(self) -> str:
        return "\n".join([text_table(self.summary()), *map(printable, self._remarks())])

    def _repr_html_(self) -> str:
        remarks = "".join(f"<p>{escape(remark)}</p>" for remark in self._remarks())
        table = self.summary().to_html(index=False, justify="left")
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}{remarks}</div>'
