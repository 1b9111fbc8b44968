"""A column of categories, with the spellings of each merged."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from margincv.core.arrays import Indices
from margincv.data.reading.distinct import Distinct
from margincv.data.reading.missing import missing_categories
from margincv.data.reading.notes import Note
from margincv.data.reading.spelling import tidy_key
from margincv.data.reading.table import Column

_AS_TYPED = "To read a column as typed, set its type to verbatim."
MARKS = Note("Marks such as ? and NA were read as missing values in {}.", _AS_TYPED, "types")
_SPELLINGS = Note(
    "Values that differ only in letter case or a final full stop were merged in {}.", _AS_TYPED, "types", "verbatim"
)
ONLY_CASE = Note("Letter case is all that tells the values of {} apart, so it was taken to be meant.")


def read_categories(distinct: Distinct) -> Column:
    verbatim = distinct.context.kind == "verbatim"
    keys = {text: text if verbatim else tidy_key(text) for text in distinct.texts}
    marks = {""} if verbatim else missing_categories(keys)
    for mark in marks:
        del keys[mark]
    only_case = len(keys) > 1 and len(set(keys.values())) == 1
    if only_case:
        # If letter case is all that varies, as in the genotypes AA, Aa and aa, it is meant.
        keys = {text: text for text in keys}
    codes, names = _levels(distinct, keys)
    remarks = (MARKS,) * (marks != {""}) + (_SPELLINGS,) * (len(names) < len(keys)) + (ONLY_CASE,) * only_case
    return Column("category", pd.Categorical.from_codes(codes[distinct.rows], names), remarks)


def _levels(distinct: Distinct, keys: dict[str, str]) -> tuple[Indices, "pd.Index[str]"]:
    """Each text's level, or −1 if it has no key. The levels are sorted by key, and named by the commonest spelling.

    Arrow does the sorting, since an identifier has as many texts as rows.
    """
    spellings = pa.array(keys, pa.string())
    places = pc.index_in(pa.array(distinct.texts, pa.string()), spellings).fill_null(len(keys)).to_numpy()
    order = {
        "folded": pa.array(map(str.casefold, keys.values()), pa.string()),
        "total": np.bincount(places, distinct.counts, len(keys) + 1)[:-1],
        "text": spellings,
    }
    rising = pc.sort_indices(pa.table(order), [(name, "ascending") for name in order]).to_numpy()
    levels = pa.array(keys.values(), pa.string()).take(rising).dictionary_encode().indices.to_numpy()
    codes = np.full(len(keys) + 1, -1)
    codes[rising] = levels
    commonest = rising[np.diff(levels, append=-1) != 0]
    return codes[places], pd.Index(spellings.take(commonest), dtype="str")
