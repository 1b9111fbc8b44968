"""Numbers as people write them: 1,234.5, 1.234,5, $12, 12 %, −3, (3), 12 kg and 12:30."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

_MINUS = str.maketrans("−–—‐‑’", "-----'")
_CURRENCY = r"(?:[A-Z]{1,2}\$|[$€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|INR)"
_WRITTEN = re.compile(
    rf"(?P<before>[-+(]?) ?(?P<currency>{_CURRENCY})? ?(?P<between>[-+(]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9.,])?)(?P<exponent>[eE][-+]?[0-9]{1,3})?(?P<inner>\)?)"
    rf" ?(?P<unit>{_CURRENCY}|%|°[CF]?|[^\W\d_]{{1,8}}(?:/[^\W\d_]{{1,4}})?[23]?)?(?P<after>[-)]?)"
)
# The commonest form, where it cannot be a number with a thousands point.
_PLAIN = re.compile(r"-?[0-9]{1,50}\.(?:[0-9]{1,2}|[0-9]{4,50})")
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
_CLOCK = re.compile(r"([0-9]{1,3}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?(?: ?([AaPp])[Mm])?")
# Groups of two are Indian: 12,34,567.
_GROUPED = r"([0-9]*|[1-9][0-9]{0,2}(?:[G' ][0-9]{3})+|[1-9][0-9]?(?:[G][0-9]{2})+[G][0-9]{3})(?:[D]([0-9]*))?"
_DIGITS = [re.compile(_GROUPED.replace("D", point).replace("G", group)) for point, group in (".,", ",.")]


class Written(NamedTuple):
    """A number's value if the decimal mark is a point, and if it is a comma; None where it cannot be."""

    point: float | None
    comma: float | None
    unit: str = ""

    @property
    def shows(self) -> str | None:
        """The decimal mark, if this number can be read with only one."""
        return "point" if self.comma is None else "comma" if self.point is None else None

    @property
    def ambiguous(self) -> bool:
        return not self.shows and self.point != self.comma

    def value(self, decimal: str | None) -> float:
        return (self.comma if (self.shows or decimal) == "comma" else self.point) or 0.0


def parse_number(text: str) -> Written | None:
    """A percentage is a share, as it is in a workbook, and a time of day is a number of hours."""
    if _PLAIN.fullmatch(text):
        return Written(float(text), None)
    text = unicodedata.normalize("NFKC", text).translate(_MINUS) if not text.isascii() else text
    if clock := _CLOCK.fullmatch(text):
        return _hours(*clock.groups())
    parts = _WRITTEN.fullmatch(text) if len(text) < 100 else None
    sign = _SIGNS.get("".join(parts.group("before", "between", "inner", "after"))) if parts else None
    if parts is None or sign is None:
        return None
    exponent = int((parts["exponent"] or "e0")[1:]) - 2 * (parts["unit"] == "%")
    point, comma = (_value(sign, form.fullmatch(parts["digits"]), exponent) for form in _DIGITS)
    if point is None and comma is None:
        return None
    if parts["exponent"] and point != comma and None not in (point, comma):
        point, comma = (point, None) if "." in parts["digits"] else (None, comma)
    return Written(point, comma, ((parts["currency"] or "") + (parts["unit"] or "")).casefold())


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(_CURRENCY, unit, re.IGNORECASE))


def shown_marks(numbers: Iterable[Written | None]) -> set[str]:
    return {number.shows for number in numbers if number and number.shows}


def _value(sign: str, digits: re.Match[str] | None, exponent: int) -> float | None:
    if digits is None:
        return None
    # One conversion from text, so that 12.3% is the very same float as 0.123.
    return float(f"{sign}0{re.sub('[^0-9]', '', digits[1])}.{digits[2] or 0}e{exponent}")


def _hours(hours: str, minutes: str, seconds: str | None, half: str | None) -> Written:
    whole = int(hours) % 12 + 12 * (half in "Pp") if half else int(hours)
    value = whole + int(minutes) / 60 + float(seconds or 0) / 3600
    # 59:30 beside 1:02:03 may be minutes and seconds, so the two forms count as different units.
    return Written(value, value, "::" if seconds and not half else ":")
