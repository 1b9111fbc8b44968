"""k nearest neighbours."""

from margincv.learners.base import Learner
from margincv.learners.separate import Fit, SeparateTrainer
from margincv.parameters import Parameter
from margincv.scores import FitFacts
from margincv.splits import Split


class _Trainer(SeparateTrainer):
    def fit_one(self, split: Split) -> Fit:
        from sklearn.neighbors import KNeighborsClassifier

        X, y, apply = self.prepare(split)
        model = KNeighborsClassifier(min(self.params["n_neighbors"], len(y)), weights=self.params["weights"]).fit(X, y)
        return Fit(lambda rows: 2 * model.predict_proba(apply(rows))[:, 1] - 1, FitFacts())


KNN = Learner(
    id="knn",
    label="Nearest neighbours",
    help="The training rows closest to a point vote on its class.",
    parameters=(
        Parameter(
            "n_neighbors", "Neighbours (k)", "How many rows vote; more give a smoother boundary.", 5, int, 1, 1000,
            steps=(1, 3, 5, 7, 9, 15, 25, 51, 101),
        ),
        Parameter(
            "weights", "Votes", "Whether nearer rows count for more.", "uniform", str,
            choices={"uniform": "Equal", "distance": "Nearer rows count more"},
        ),
    ),
    trainer=_Trainer,
    seconds=lambda rows, columns, params: 2e-3 + 1e-10 * rows**2 * (columns + 10),
    separating=({"n_neighbors": 1},),
    max_rows=200_000,
)  # fmt: skip
