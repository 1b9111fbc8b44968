"""A file as a business would export it."""

from pathlib import Path

import numpy as np
import pandas as pd

LABEL = "churned"
_NUMBERS = 12
_LEVELS = (2, 3, 5, 8, 12, 50)


def write_customers(path: Path, rows: int, rng: np.random.Generator) -> Path:
    """An identifier, twelve numbers and six categories, with some gaps, and an uncommon outcome."""
    table = pd.DataFrame({"customer_id": [f"C{number:07d}" for number in rng.permutation(rows)]})
    traits = rng.normal(size=(rows, _NUMBERS)) + 0.5 * rng.normal(size=(rows, 1))
    for place, trait in enumerate(traits.T):
        table[f"number{place}"] = np.round(100 * np.exp(trait), 2) if place % 3 == 0 else np.round(50 + 10 * trait, 1)
    log_odds = traits @ rng.normal(size=_NUMBERS) / 3
    for place, count in enumerate(_LEVELS):
        codes = rng.integers(count, size=rows)
        table[f"category{place}"] = [f"level {code}" for code in codes]
        log_odds += rng.normal(0, 0.4, count)[codes]
    for name in ("number1", "number5", "category2"):
        table[name] = table[name].mask(rng.random(rows) < 0.05)
    table[LABEL] = np.where(log_odds - log_odds.mean() + rng.logistic(size=rows) > 2, "yes", "no")
    table.to_csv(path, index=False)
    return path
