"""k nearest neighbours."""

from margincv.learners.base import Learner
from margincv.learners.separate import on_demand
from margincv.parameters import Parameter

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
    trainer=on_demand(f"{__name__}.trainer:NeighbourTrainer"),
    seconds=lambda rows, columns, params: 2e-3 + 1e-10 * rows**2 * (columns + 10),
    separating=({"n_neighbors": 1},),
    max_rows=200_000,
)  # fmt: skip
