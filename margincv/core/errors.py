"""The errors that users are meant to read."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Fix(NamedTuple):
    """The keyword, or learner's parameter, that answers an error.

    `value` is what to give it if just one value does, and `choices` are the likely values if several may.
    """

    option: str
    value: object = None
    choices: tuple[object, ...] = ()


class InputError(ValueError):
    """Input that cannot be used. The message gives the value, the limit and the fix; `fix` is for programs.

    Words that name a keyword or a flag go in `advice`, so that a page can follow the `cause` with its own controls.
    The message is then "cause; advice."
    """

    def __init__(self, cause: str, fix: Fix | None = None, advice: str = "") -> None:
        super().__init__(f"{cause}; {advice}." if advice else cause)
        self.cause = cause
        self.fix = fix
        self.advice = advice

    @property
    def without_advice(self) -> str:
        """The cause as a whole sentence."""
        return f"{self.cause}." if self.advice else self.cause


def unknown_name(kind: str, name: object, known: Iterable[str]) -> InputError:
    names = list(known)
    if not names:
        return InputError(f"There is no {kind} named {name!r}, nor any other; leave it out.")
    close = get_close_matches(str(name), names, n=1)
    hint = f" (did you mean {close[0]!r}?)" if close else ""
    listed = ", ".join(names[:40]) + (", …" if len(names) > 40 else "")
    return InputError(f"There is no {kind} named {name!r}{hint}; choose from {listed}.")


def look_up(kind: str, name: object, catalog: Mapping[str, T]) -> T:
    if not isinstance(name, str) or name not in catalog:
        raise unknown_name(kind, name, catalog)
    return catalog[name]
