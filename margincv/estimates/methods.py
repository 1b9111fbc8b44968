"""What estimates, intervals and bounds have in common: a catalog entry, and the registry that holds them all."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar, get_args

from margincv.core.errors import look_up
from margincv.measures.catalog import MEASURES
from margincv.resampling.schemes import REPEATED_CV, SHUFFLED_CV, Scheme
from margincv.resampling.validation import Validation

T_co = TypeVar("T_co", covariant=True)

Kind = Literal["estimate", "interval", "bound"]
# The classifier whose true error a figure speaks of.
About = Literal["final", "holdout", "random_fold", "reserved"]
# The smallest value of `methods` that includes an entry.
Tier = Literal["paper", "standard", "all"]
# Of the paper's m + 1 fits: the final one alone, the last fold's as well, or all.
Fits = Literal["final", "holdout", "all"]

TIERS: tuple[Tier, ...] = get_args(Tier)
ANY_MEASURE = tuple(MEASURES)
MODELS: dict[About, str] = {
    "final": "the final model, trained on all rows",
    "holdout": "the model trained without the last fold",
    "random_fold": "a fold's model picked at random for each prediction",
    "reserved": "the model trained on a random two thirds of the rows",
}


class Entry(NamedTuple):
    """Names a method. An id alone does not: an estimate and a bound may share it."""

    kind: Kind
    id: str


@dataclass(frozen=True, kw_only=True)
class Method(Generic[T_co]):
    """`help` is one plain sentence. Only entries of the "paper" tier are the paper's own."""

    kind: Kind
    id: str
    label: str
    help: str
    # Takes the `Fitted`; a bound's takes the `Run` that extends it.
    compute: Callable[[Any], T_co]
    # The evidence that it reads: some of the paper's fits, a further resampling, or both.
    fits: Fits | None = None
    scheme: Scheme | None = None
    reads_unlabelled: bool = False
    # Whether it reads the final fit, which then needs none of the other m.
    reads_final_fit: bool = False
    # Whether it reads the predictions of the table's own validation, whichever that is.
    validated: bool = False
    # Whether it supposes that any rows, or groups, could have been tested on any others. Every scheme does.
    exchangeable: bool = False
    # The measures that it can speak of.
    measures: tuple[str, ...] = ("error",)
    # Whether it is 100% by definition unless the training margins are positive.
    needs_margin: bool = False
    about: About = "final"
    tier: Tier = "paper"
    # The quantity aimed at, in plain words: by default the true error of the model that it is `about`.
    target: str = ""
    # The theorem that it applies, such as "Theorem 12".
    theorem: str = ""
    # A method that sums up others comes when it is named, or when all of those are chosen.
    sums_up: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.target:
            object.__setattr__(self, "target", f"The true error of {MODELS[self.about]}")

    @property
    def entry(self) -> Entry:
        return Entry(self.kind, self.id)

    @property
    def ignores_m(self) -> bool:
        """Whether it has splits of its own, so that the paper's folds play no part."""
        return self.validated or self.scheme is not None

    def unmet(self, validation: Validation) -> str:
        """Why it does not apply under this validation, or nothing. Bounds check their own conditions."""
        if self.kind == "bound":
            return ""
        if self.scheme is SHUFFLED_CV:
            return "" if validation.is_stricter else "It is a contrast to validation by group, in blocks or in time."
        if self.exchangeable and self.fits and validation.asked:
            return "It takes the rows of the m folds to be independent, and they are not."
        shares_headline = self.scheme is REPEATED_CV and validation.is_repeated_cv
        if (self.exchangeable or self.scheme) and not (validation.exchangeable or shares_headline):
            return "It supposes that any rows may be tested on any others, which this validation does not allow."
        return ""


class Registry:
    """Methods, in the order in which they are shown. `estimates`, `intervals` and `bounds` hold them by id."""

    def __init__(self, methods: Iterable[Method[Any]]) -> None:
        self._methods = {method.entry: method for method in methods}
        self.estimates = self._of_kind("estimate")
        self.intervals = self._of_kind("interval")
        self.bounds = self._of_kind("bound")
        offered = [method for method in self if not method.sums_up]
        tiers: dict[str, set[str]] = {
            tier: {m.id for m in offered if TIERS.index(m.tier) <= TIERS.index(tier)} for tier in TIERS
        }
        self._ids = {**tiers, **{method.id: {method.id} for method in self}}

    def __iter__(self) -> Iterator[Method[Any]]:
        return iter(self._methods.values())

    def __getitem__(self, entry: Entry) -> Method[Any]:
        return self._methods[entry]

    def choose(self, methods: str | Sequence[str]) -> list[Method[Any]]:
        """A list may mix ids with "paper", "standard" and "all"."""
        names = list(methods) if isinstance(methods, Iterable) and not isinstance(methods, str) else [methods]
        ids = set[str]().union(*(look_up("method", name, self._ids) for name in names or [""]))
        return [method for method in self if method.id in ids or (method.sums_up and ids.issuperset(method.sums_up))]

    def _of_kind(self, kind: Kind) -> dict[str, Method[Any]]:
        return {method.id: method for method in self if method.kind == kind and not method.sums_up}


def schemes_of(methods: Iterable[Method[Any]]) -> list[Scheme]:
    return list({method.scheme.id: method.scheme for method in methods if method.scheme}.values())
