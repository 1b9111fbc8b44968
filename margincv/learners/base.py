"""The batch interface: a learner is fitted on many training sets at once, and may share work among them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from margincv.core.arrays import Floats
from margincv.core.parameters import Parameter, Params
from margincv.data.features import Features
from margincv.learners.classes import FunctionClass
from margincv.learners.outputs import Outputs, concatenate, stack
from margincv.learners.preprocessing import Design
from margincv.measures.fits import FitFacts
from margincv.resampling.splits import Split
from margincv.runtime import threads

if TYPE_CHECKING:
    from margincv.learners.adapter.own import OwnClassifier

OWN_CLASSIFIER = "own_classifier"

Job = TypeVar("Job")
T = TypeVar("T")


class Models(ABC):
    """The fits for some splits. A learner overrides the defaults to share work.

    The arrays that they return are the caller's to change.
    """

    design: Design
    splits: Sequence[Split]
    facts: Sequence[FitFacts]

    @abstractmethod
    def predict(self, fit: int, points: Features) -> Outputs: ...

    def predict_held_out(self) -> Outputs:
        """Each fit's outputs on its own test rows, laid end to end."""
        features = self.design.data.features
        return concatenate([self.predict(fit, features.take(split.test)) for fit, split in enumerate(self.splits)])

    def predict_table(self) -> Outputs:
        """Each fit's (row) outputs on every row (column) of the table."""
        return stack([self.predict(fit, self.design.data.features) for fit in range(len(self.splits))])


class Trainer(ABC):
    """A learner set to work on one table. It holds what all training sets share."""

    # How many splits `fit` takes at once: few enough to bound memory and to let a user stop the work.
    batch_size: int = 1
    # The same when each split leaves out one row and only that row is scored, if more fit then.
    left_out_batch_size: int | None = None
    # Whether batches gain from running in several threads. If so, `fit` and its models' scoring must be safe
    # to run side by side. A long fit can call `progress.report`, which raises once the work is stopped.
    threaded: bool = False
    # Shorter work than this loses more to threads than it gains.
    seconds_worth_threads: float = 0.01
    # Whether work that one batch could hold is quicker as two, on two threads.
    worth_halving: bool = True

    @abstractmethod
    def fit(self, splits: Sequence[Split]) -> Models:
        """Every training set holds both classes."""

    def run(self, work: Callable[[Job], T], jobs: Sequence[Job], keep: Callable[[T], None], *, threaded: bool) -> None:
        """Do the work on each batch, and pass the results to `keep` in order."""
        threads.run(work, jobs, keep, threaded=threaded)


@dataclass(frozen=True, kw_only=True)
class Learner:
    """A catalog entry.

    `trainer` takes the design, the checked parameters and the seed. It raises `InputError` if the learner
    cannot use the table. `seconds` is a rough time for one fit, given rows, coded columns and parameters.
    `left_out_seconds` is the same for a leave-one-out fit, if those cost much less. `left_out_decisions` gives all
    of leave-one-out's decision values without those fits, or None where it cannot.
    A learner that can do without a table's zeros has `sparse_seconds`, for a number of fits: None where it keeps them.
    `separating` lists changes of parameters, gentlest first, that drive the training error toward zero.
    """

    id: str
    label: str
    help: str
    parameters: tuple[Parameter, ...]
    trainer: Callable[[Design, Params, int], Trainer]
    seconds: Callable[[int, int, Params], float]
    left_out_seconds: Callable[[int, int, Params], float] | None = None
    left_out_decisions: Callable[[Design, Params], Floats | None] | None = None
    sparse_seconds: Callable[[Design, Params, int], float | None] | None = None
    function_class: Callable[[Params], FunctionClass | None] = lambda params: None
    separating: tuple[Params, ...] = ()
    max_rows: int | None = None
    # Whether the final model depends on its active rows alone, as the compression bound needs.
    compresses: bool = False
    # From the decision value to the positive class's probability, if the learner has one.
    link: Callable[[Floats], Floats] | None = None
    # If not, all seeds share its fits.
    uses_seed: bool = True
    # Whether a batch of fits costs far less than its fits one by one.
    solves_together: bool = False
    own: "OwnClassifier | None" = None

    @property
    def is_own(self) -> bool:
        """Whether this is a user's scikit-learn classifier."""
        return self.own is not None

    def spec(self, params: Params) -> "LearnerSpec":
        if own := self.own:
            changes = dict(own.params) if own.path else {}
            return LearnerSpec(own.path or self.help, self.label, (), changes, is_own=True, refitted=own.refitted)
        return LearnerSpec(self.id, self.label, self.parameters, dict(params))


@dataclass(frozen=True)
class LearnerSpec:
    """A learner and its parameters as plain data, for a result to hold.

    `name` is the catalog's, or the path of a `--model`, or else a user's classifier as it prints, parameters and all.
    `refitted` says that it came fitted, and that the figures are not about that fit.
    """

    name: str
    label: str
    parameters: tuple[Parameter, ...] = ()
    params: Params = field(default_factory=dict)
    is_own: bool = False
    refitted: bool = False
    # What the user called it in a comparison.
    alias: str = ""

    @property
    def changed(self) -> dict[str, Any]:
        """The parameters that are not at their defaults."""
        if self.is_own:
            return dict(self.params)
        return {p.name: self.params[p.name] for p in self.parameters if self.params[p.name] != p.default}

    @property
    def options(self) -> dict[str, Any]:
        """As the keywords of a call."""
        return {"learner": self.name, "params": dict(self.params)}
