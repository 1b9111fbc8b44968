"""A user's classifier in worker processes."""

import importlib
import os
import threading
import time
import warnings

import numpy as np
import pytest
from joblib import effective_n_jobs
from sklearn import config_context, get_config
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

import margincv
from margincv.core.errors import InputError
from margincv.data.preparing.given import as_dataset
from margincv.fitting.fitter import Fitter
from margincv.resampling.splits import Split
from margincv.runtime import progress
from margincv.runtime.threads import threads
from margincv.runtime.workers import offloading

X = np.random.default_rng(0).normal(size=(120, 3))
Y = X[:, 0] + np.random.default_rng(1).normal(size=120) > 0
SPLITS = [Split(fold) for fold in np.arange(120).reshape(4, 30)]


@pytest.fixture
def eager(monkeypatch):
    """Every fit but the first is worth a worker."""
    for name in ("_SECONDS_TO_START", "_SECONDS_TO_SEND", "_LEAST_JOB_SECONDS", "_TELLING_SECONDS"):
        monkeypatch.setattr(offloading, name, 0)


def held_out(classifier, count=2):
    with threads(count):
        return Fitter(as_dataset(X, Y), classifier).held_out(SPLITS)


def telling(say, n_jobs=None):
    """A classifier that cannot be imported, and warns of what `say` returns in each fit."""

    class Telling(DecisionTreeClassifier):
        def fit(self, X, y):
            warnings.warn(str(say()), stacklevel=1)
            return super().fit(X, y)

    Telling.n_jobs = n_jobs
    return Telling(random_state=0)


def told(classifier, count=2):
    with pytest.warns(UserWarning) as caught:
        held_out(classifier, count)
    return [str(warning.message) for warning in caught]


def fitted_here(classifier, count=2):
    return [pid == str(os.getpid()) for pid in told(classifier, count)]


def test_quick_fits_stay():
    assert fitted_here(telling(os.getpid)) == [True] * 4


def test_slow_fits_leave_unless_they_have_jobs_or_one_core_or_cannot_be_sent(eager):
    assert fitted_here(telling(os.getpid)) == [True, False, False, False]
    assert fitted_here(telling(os.getpid, n_jobs=-1)) == [True] * 4
    assert fitted_here(telling(os.getpid), count=1) == [True] * 4
    lock = threading.Lock()
    assert fitted_here(telling(lambda: lock and os.getpid())) == [True] * 4


def test_the_next_fit_starts_before_a_slow_first_one_ends(eager, tmp_path, monkeypatch):
    monkeypatch.setattr(offloading, "_ONE_CORE", np.inf)
    here = os.getpid()

    def meet():
        if os.getpid() != here:
            (tmp_path / "started").touch()
        deadline = time.monotonic() + 60
        while not (tmp_path / "started").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        return (tmp_path / "started").exists()

    assert told(telling(meet)) == ["True"] * 4


def test_workers_change_no_figure(eager):
    model = make_pipeline(FunctionTransformer(lambda X: X**3), ExtraTreeClassifier(max_depth=4, random_state=0))
    results = []
    for count in (1, 2):
        with threads(count):
            results.append(margincv.evaluate(X, Y, model, m=3, checks=False, unlabelled=X + 1))
    assert results[0].to_dict() == results[1].to_dict()
    assert results[0].predictions.equals(results[1].predictions)


def test_a_global_seed_still_repeats_the_fits(eager, monkeypatch):
    original = np.random.get_bit_generator()
    np.random.set_bit_generator(np.random.MT19937())
    try:
        assert not fitted_here(telling(lambda: np.random.rand() and os.getpid()))[-1]
        found = []
        for count in (1, 2):
            np.random.seed(0)
            found.append(held_out(ExtraTreeClassifier(max_depth=3), count).predictions.probability)
    finally:
        np.random.set_bit_generator(original)
    assert np.array_equal(*found)


def test_a_worker_has_the_settings_and_one_core(eager):
    with config_context(working_memory=77):
        assert told(telling(lambda: get_config()["working_memory"])) == ["77"] * 4
    assert told(telling(lambda: effective_n_jobs(4))) == ["4", "1", "1", "1"]


def test_a_worker_sees_a_module_as_it_is_now(eager, tmp_path, monkeypatch):
    source = "import os, warnings\nLEVEL = 1\ndef tell(X):\n    warnings.warn(f'{LEVEL} {os.getpid()}')\n    return X\n"
    (tmp_path / "changed_since_import.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("changed_since_import")
    module.LEVEL = 2
    said = told(make_pipeline(FunctionTransformer(module.tell), DecisionTreeClassifier(random_state=0)))
    assert {text.split()[0] for text in said} == {"2"}
    assert len(set(said)) > 1


@pytest.mark.filterwarnings("ignore:None")
def test_fits_that_did_not_converge_are_counted(eager):
    model = telling(lambda: warnings.warn("slow", ConvergenceWarning, stacklevel=1))
    assert [facts.converged for facts in held_out(model).facts] == [False] * 4


def test_a_late_failure_is_raised_with_its_cause(eager):
    def needs_the_last_row(rows):
        if len(rows) == 90 and rows[-1, 0] != X[-1, 0]:
            raise KeyError("gone")
        return rows

    with pytest.raises(InputError, match="gone") as caught:
        held_out(make_pipeline(FunctionTransformer(needs_the_last_row), DecisionTreeClassifier(random_state=0)))
    assert isinstance(caught.value.__cause__, KeyError)


def test_progress_rises_and_a_listener_stops_the_work(eager):
    shares = []

    def listen(share):
        shares.append(share)
        if share > 0:
            raise RuntimeError("stop")

    with progress.watch(listen), pytest.raises(RuntimeError, match="stop"):
        held_out(DecisionTreeClassifier(random_state=0))
    assert shares == [0, 0.25]
