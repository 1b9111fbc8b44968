"""Jobs that may be sent to the local workers, with the caller's warning filters and modules."""

import pickle
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass
from threading import Lock
from types import ModuleType
from typing import Any, Generic, TypeVar

from margincv.runtime.workers.job import Answer
from margincv.runtime.workers.local import LocalWorkers
from margincv.runtime.workers.scheduling import results

Job = TypeVar("Job")
T = TypeVar("T")

# cloudpickle has one list of modules to send by value, for the whole process.
_packing = Lock()


class Shipment(Generic[Job, T]):
    """Nothing is packed until a job is sent. `close` abandons whatever the workers still hold."""

    def __init__(
        self, work: Callable[[Job], T], jobs: Sequence[Job], by_value: Callable[[], Sequence[ModuleType]], count: int
    ) -> None:
        self._errand = _Errand(work, jobs, list(warnings.filters))
        self._by_value = by_value
        self._workers = LocalWorkers(b"", count, background=False)
        self._sent_ahead: dict[int, Future[Answer]] = {}

    def send_ahead(self, indices: range) -> None:
        """Start these jobs, which must be the first that `answers` is then asked for."""
        if self._packed():
            self._sent_ahead = {index: self._workers.submit([index]) for index in indices}

    def answers(self, first: int) -> Iterator[T]:
        """The results from this job on, in order, with their warnings raised here. They end early if anything fails."""
        if not self._packed():
            return
        arrived: dict[int, bytes] = {}
        due = first
        for index, content in results(self, range(first, len(self._errand.jobs)), until_failure=True):
            arrived[index] = content
            while due in arrived:
                result, caught = pickle.loads(arrived.pop(due))
                for warning in caught:
                    warnings.warn_explicit(*warning)
                yield result
                due += 1

    def slots(self) -> int:
        return self._workers.slots()

    def submit(self, indices: list[int]) -> Future[Answer]:
        sent = self._sent_ahead.pop(indices[0], None) if len(indices) == 1 else None
        return sent or self._workers.submit(indices)

    def close(self) -> None:
        self._workers.abandon()

    def _packed(self) -> bool:
        try:
            self._workers.payload = self._workers.payload or _pack(self._errand, self._by_value())
        except Exception:
            return False
        return True


def _pack(errand: object, by_value: Sequence[ModuleType]) -> bytes:
    import cloudpickle

    with _packing, ExitStack() as registered:
        for module in by_value:
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                registered.callback(cloudpickle.unregister_pickle_by_value, module)
        return bytes(cloudpickle.dumps(errand))


@dataclass(frozen=True)
class _Errand(Generic[Job, T]):
    """Runs in a worker, under the caller's warning filters."""

    work: Callable[[Job], T]
    jobs: Sequence[Job]
    filters: list[Any]

    def __call__(self, index: int) -> tuple[int, bytes]:
        import cloudpickle

        with warnings.catch_warnings(record=True) as caught:
            warnings.resetwarnings()
            warnings.filters.extend(self.filters)  # type: ignore[attr-defined]
            result = self.work(self.jobs[index])
        raised = [(str(warning.message), warning.category, warning.filename, warning.lineno) for warning in caught]
        # Unlike the worker's pickle, this can send back a class of warning that came from a script.
        return index, cloudpickle.dumps((result, raised))
