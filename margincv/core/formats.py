"""How figures are written for people."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, Context
from typing import TYPE_CHECKING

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


def rounded_up(count: int) -> str:
    """A number of rows that must be reached. From a million it has three significant figures, and is never too few."""
    if count < 10**6:
        return f"{count:,}"
    step = 10 ** (len(str(count)) - 3)
    enough = -(-count // step) * step
    size, word = next(unit for unit in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")) if enough >= unit[0])
    return f"{number(enough / size)} {word}"


def two_figures_up(value: float) -> float:
    """Rounded up to two significant figures, for a limit or a need that must not be understated."""
    return float(Context(prec=2, rounding=ROUND_CEILING).create_decimal(value))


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
