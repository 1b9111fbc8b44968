"""What is timed, and the ratios to scikit-learn that it should reach."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

LINEAR = ("logistic", "ridge", "linear_svm", "naive_bayes")
SWEPT = range(2, 21)


@dataclass(frozen=True)
class Shape:
    """`kind` is "noisy", "clean" (all but separable) or "mixed" (noisy, with categories and missing values).

    `work` is a value of `methods`, or "sweep".
    """

    n: int
    d: int
    m: int = 10
    scale: str = "fold"
    kind: str = "noisy"
    work: str = "paper"

    def __str__(self) -> str:
        folds = {"loo": "`loo`", "sweep": "m = 2 to 20"}.get(self.work, f"m = {'n' if self.m == self.n else self.m}")
        return f"{self.n:,} × {self.d} {self.kind}, {folds}, {self.scale} scale"

    def draw(self, rng: np.random.Generator) -> tuple[np.ndarray | pd.DataFrame, np.ndarray]:
        """Correlated columns, and labels from a noisy linear rule."""
        X = rng.standard_normal((self.n, self.d))
        X += rng.standard_normal((self.n, 2)) @ rng.normal(0, 0.5, (2, self.d))
        signal = X @ rng.standard_normal(self.d)
        y = (signal / signal.std() + rng.normal(0, 0.1 if self.kind == "clean" else 0.6, self.n) > 0.2).astype(int)
        if self.scale == "fixed":
            X /= 4
        else:
            X = (X + rng.normal(0, 3, self.d)) * rng.lognormal(0, 1, self.d)
        return (_mixed(X, rng) if self.kind == "mixed" else X), y


def _mixed(X: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """A quarter of the columns become four-level categories, and a quarter lose 5% of their values."""
    frame = pd.DataFrame(X).add_prefix("x")
    for name in frame.columns[::4]:
        frame[name] = pd.qcut(frame[name], 4, labels=list("abcd")).astype(str)
    for name in frame.columns[1::4]:
        frame[name] = frame[name].mask(rng.random(len(frame)) < 0.05)
    return frame


@dataclass(frozen=True)
class Group:
    """`target` is for the geometric mean of the cases, and `floor` for each."""

    id: str
    title: str
    learners: tuple[str, ...]
    shapes: tuple[Shape, ...]
    target: float | None = None
    floor: float | None = None

    def floor_of(self, learner: str, shape: Shape) -> float | None:
        if learner == "logistic" and min(shape.n, shape.d) > 300:
            return None
        return self.floor if learner not in LINEAR or (shape.m >= 10 and shape.d <= 100) else self.floor and 1


_OTHER_SHAPES = (
    Shape(200, 2, scale="fixed"),
    Shape(100, 500, m=5),
    Shape(1000, 20, kind="mixed"),
    Shape(3000, 30, m=3),
    Shape(5000, 10, scale="fixed"),
    Shape(100, 10, m=100),
)

GROUPS = (
    Group(
        "paper",
        "Linear learners, the paper's m + 1 fits",
        LINEAR,
        (
            Shape(100, 2),
            Shape(100, 10, m=3),
            Shape(300, 2, scale="fixed"),
            Shape(300, 100),
            Shape(500, 30),
            Shape(500, 30, kind="clean"),
            Shape(1000, 20, kind="mixed"),
            Shape(1000, 100),
            Shape(3000, 50, scale="fixed"),
            Shape(3000, 50, m=50),
            Shape(20_000, 20),
            Shape(20_000, 20, m=5, kind="mixed"),
            Shape(100_000, 50),
            Shape(200_000, 10, scale="fixed"),
            Shape(100, 500),
            Shape(2000, 500, m=3),
        ),
        target=10,
        floor=3,
    ),
    Group(
        "loo",
        "Linear learners, leave-one-out",
        LINEAR,
        (
            Shape(100, 10, m=100),
            Shape(500, 30, m=500),
            Shape(1000, 20, m=1000, kind="mixed"),
            Shape(5000, 20, m=5000, scale="fixed"),
            Shape(500, 30, kind="clean", work="loo"),
            Shape(1000, 100, work="loo"),
            Shape(100, 500, work="loo"),
            Shape(20_000, 10, work="loo"),
        ),
        target=30,
        floor=10,
    ),
    Group("rbf", "RBF SVM", ("rbf_svm",), _OTHER_SHAPES, target=3, floor=2),
    Group(
        "others",
        "Neighbours, trees, forests and boosting",
        ("knn", "tree", "adaboost", "random_forest", "gradient_boosting"),
        _OTHER_SHAPES,
        target=2,
        floor=1,
    ),
    Group(
        "all",
        'Linear learners, `methods="all"`',
        LINEAR,
        (
            Shape(100, 5, work="all"),
            Shape(500, 30, work="all"),
            Shape(1000, 20, kind="mixed", work="all"),
            Shape(3000, 50, scale="fixed", work="all"),
        ),
        target=10,
        floor=5,
    ),
    Group(
        "sweep",
        "Linear learners, a sweep over m",
        LINEAR,
        (
            Shape(100, 5, work="sweep"),
            Shape(500, 30, work="sweep"),
            Shape(1000, 20, kind="mixed", work="sweep"),
            Shape(3000, 50, scale="fixed", work="sweep"),
            Shape(20_000, 20, work="sweep"),
        ),
        target=20,
        floor=5,
    ),
)

COMMAND = Group(
    "command",
    "The command as a whole process, on a CSV file",
    (*LINEAR, "rbf_svm", "knn", "tree", "adaboost", "random_forest", "gradient_boosting"),
    (Shape(1000, 20, kind="mixed"), Shape(100_000, 20)),
)
