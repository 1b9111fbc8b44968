"""The marks that stand for a missing value."""

from collections.abc import Collection

from margincv.data.reading.spelling import tidy_key

_ANYWHERE = {
    "", "?", "n/a", "n.a", "<na>", "\\n", "null", "(null)", "(blank)", "#n/a", "#na", "#div/0!", "#value!", "#ref!",
    "#name?", "#num!", "#null!", "-", "--", "–", "—", ".",
}  # fmt: skip
# In other letter cases these are sodium and a name.
_EXACTLY = {"NA", "na", "NaN", "nan", "NAN", "NaT"}
# Words that are categories in their own right, unless the rest of the column is numbers or dates.
_AMONG_NUMBERS = {"none", "nil", "missing", "unknown", "na", "nan", "nd", "n.d", "..", "*", "$-", "$ -"}


def is_missing(text: str) -> bool:
    return text in _EXACTLY or (len(text) < 9 and tidy_key(text) in _ANYWHERE)


def is_missing_number(text: str) -> bool:
    return text in _EXACTLY or (len(text) < 9 and tidy_key(text) in _ANYWHERE | _AMONG_NUMBERS)


def missing_categories(texts: Collection[str]) -> set[str]:
    """The marks among a column's different values. Beside "+", "-" is a result; among EU and AS, NA is a place."""
    marks = set(filter(is_missing, texts))
    others = [text for text in texts if text not in marks]
    if "+" in others:
        marks -= {"-", "--", "–"}
    if len(others) > 2 and all(len(text) == 2 and text.isupper() for text in others):
        marks.discard("NA")
    return marks
