"""When two pieces of text are the same word, and what a column's name says about it."""

import re
import unicodedata
from collections.abc import Iterable

from margincv.core.errors import unknown_name

_INVISIBLE = dict.fromkeys(map(ord, "\0\x1a\u200b\u200e\u200f\ufeff"))
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|#")

_IDENTIFIER_WORDS = {"id", "uuid", "guid", "identifier", "mrn", "ssn", "seqn", "eid", "accession", "barcode"}
_NUMBER_WORDS = {"#", "no", "nr", "num", "number", "code", "key", "name", "ref", "index", "idx"}
_ROW_WORDS = {
    "row", "record", "serial", "obs", "observation", "case", "sample", "invoice", "order", "account", "ticket", "seq",
    "s", "sl", "sr", "lfd",
}  # fmt: skip
# A "policy number" is an identifier, though a "policy code" or a "card name" is a category.
_NUMBERED_THINGS = {
    "policy", "account", "acct", "card", "cc", "claim", "contract", "application", "booking", "order", "invoice",
    "receipt", "transaction", "tracking", "reference", "registration", "membership", "record", "chart", "passport",
    "licence", "license", "security", "insurance", "nhs", "tax", "phone", "telephone", "tel", "mobile", "contact",
}  # fmt: skip
_NUMBER_SIGNS = {"#", "no", "nr", "num", "number"}
_LINE_WORDS = {"phone", "telephone", "telefon", "tel", "mobile", "cell", "cellphone", "fax", "contact", "iban"}
_OWN_NAME = re.compile(
    r"\b((sur|fore|first|last|given|family|middle|maiden|nick|f|l|nach|vor|familien) ?names?|apellidos?)$"
)
_PERSON_WORDS = {
    "patient", "subject", "subj", "participant", "person", "individual", "respondent", "user", "customer", "client",
    "student", "employee", "member", "donor", "speaker", "animal", "mouse", "rat", "household", "pid",
}  # fmt: skip
_JOINED = re.compile(rf"\b({'|'.join(_PERSON_WORDS | _ROW_WORDS | _NUMBERED_THINGS)})(id|no|nr|num|number)\b")


def tidy(text: str) -> str:
    """As shown to people: no stray spaces or invisible marks, and accents joined to their letters."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def spelling_key(text: str) -> str:
    """Equal for texts that differ only in letter case, spacing, letter width or a final full stop."""
    return tidy_key(tidy(text))


def tidy_key(text: str) -> str:
    """`spelling_key` of a text that is tidy already, as cells are."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return folded.removesuffix(".") or folded


def find_name(kind: str, wanted: object, names: Iterable[str]) -> str:
    """The name that is spelled exactly as `wanted`, or else nearly so."""
    known = list(names)
    if wanted in known:
        return str(wanted)
    key = spelling_key(str(wanted))
    for name in known:
        if spelling_key(name) == key:
            return name
    raise unknown_name(kind, wanted, known)


def words(name: str) -> list[str]:
    """The words of "patientID", "patient_id", "patientid" and "Patient ID" are the same."""
    return _JOINED.sub(r"\1 \2", " ".join(_WORD.findall(name)).lower()).split()


def names_person(name: str) -> bool:
    """True of "patient" and "subject no", but not of "patient age"."""
    found = words(name)
    if "".join(found) in ("fullname", "username"):
        return True
    return bool(found) and found[0] in _PERSON_WORDS and set(found[1:]) <= _IDENTIFIER_WORDS | _NUMBER_WORDS


def names_identifier(name: str) -> bool:
    found = words(name)
    if not found:
        return False
    # Not "NO2", a gas, nor "num3", one of a series of inputs.
    suffixed = re.fullmatch(r"[A-Za-z]+_?\d+", name)
    numbers_rows = not suffixed and found[-1] in _NUMBER_WORDS and set(found[:-1]) <= _ROW_WORDS | _NUMBER_WORDS
    if found in (["ticket"], ["serial"], ["invoice"]):
        return True
    if ends_in_number(name) and _NUMBERED_THINGS.intersection(found[-2:-1]):
        return True
    return names_person(name) or numbers_rows or bool({found[0], found[-1]} & _IDENTIFIER_WORDS)


def names_own_name(name: str) -> bool:
    """Names that strangers share: "Surname" and "customer_first_name", but not "surname length" or "product name"."""
    return bool(_OWN_NAME.search(" ".join(words(name))))


def may_name_number(name: str) -> bool:
    """True of "Phone", "card" and "badge no", whose cells must tell whether they are such numbers."""
    return ends_in_number(name) or bool((_LINE_WORDS | _NUMBERED_THINGS).intersection(words(name)[-1:]))


def ends_in_number(name: str) -> bool:
    """True of "badge no", but not of "number of children"."""
    return bool(_NUMBER_SIGNS.intersection(words(name)[-1:]))
