"""Does jobs in turn, and hands the rest to the local workers once they prove slow enough to gain by it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from multiprocessing import parent_process
from threading import Timer
from time import monotonic, process_time, thread_time
from types import ModuleType
from typing import TypeVar

from margincv.runtime import progress
from margincv.runtime.cores import cores
from margincv.runtime.threads import thread_count
from margincv.runtime.workers.local import has_idle_workers
from margincv.runtime.workers.shipment import Shipment

Job = TypeVar("Job")
T = TypeVar("T")

# What the workers must save: they import their libraries when they start, and are sent the table each time.
_SECONDS_TO_START = 1.5
_SECONDS_TO_SEND = 0.15
_LEAST_JOB_SECONDS = 0.02
# A first job that is quicker than this may have spent its time on imports.
_TELLING_SECONDS = 0.5
# A process that keeps more cores busy than this has threads of its own, which workers would stall.
_ONE_CORE = 1.2


@dataclass
class Offloader:
    """For jobs that take about equally long. `seconds` has the processor time of the last few that were done here."""

    seconds: list[float] = field(default_factory=list)
    stays: bool = False

    def run(
        self,
        work: Callable[[Job], T],
        jobs: Sequence[Job],
        keep: Callable[[T], None],
        *,
        allowed: Callable[[], bool],
        by_value: Callable[[], Sequence[ModuleType]],
    ) -> None:
        """Pass each job's result to `keep`, in the jobs' order. No worker's result is kept unless `allowed` holds
        after a job has been done here.

        Whatever cannot be sent, or fails in a worker, is done here, so an error is raised as it always would be.
        """
        # A process that has a parent is most likely one of several.
        count = 1 if parent_process() else min(thread_count(), cores())
        following = range(1, min(count, len(jobs)))
        done = 0
        with closing(Shipment(work, jobs, by_value, count)) as shipment:
            while done < len(jobs):
                if self._gains(len(jobs) - done, count):
                    with progress.part(done, len(jobs) - done, len(jobs)):
                        for answer in shipment.answers(done):
                            keep(answer)
                            done += 1
                    self.stays = done < len(jobs)
                    continue
                progress.report(done / len(jobs))
                # The very first job shows how slow they are. The other cores need not wait for its end.
                first = following and not self.seconds
                ahead = _once_slow(lambda: shipment.send_ahead(following), allowed) if first else nullcontext()
                start = thread_time()
                with ahead, progress.part(done, 1, len(jobs)):
                    keep(work(jobs[done]))
                self.seconds = [*self.seconds[-2:], thread_time() - start]
                self.stays = self.stays or (self._is_slow and not allowed())
                done += 1

    @property
    def _is_slow(self) -> bool:
        return min(self.seconds, default=-1) >= (_LEAST_JOB_SECONDS if len(self.seconds) > 1 else _TELLING_SECONDS)

    def _gains(self, jobs: int, workers: int) -> bool:
        if self.stays or jobs < 2 or not self._is_slow:
            return False
        rounds = -(-jobs // workers)
        cost = _SECONDS_TO_SEND if has_idle_workers(background=False) else _SECONDS_TO_START
        return min(self.seconds) * (jobs - rounds) > cost


@contextmanager
def _once_slow(action: Callable[[], None], allowed: Callable[[], bool]) -> Iterator[None]:
    """Take the action in another thread, if the work inside lasts and leaves the other cores idle."""
    started = monotonic()
    used = process_time()

    def act() -> None:
        if process_time() - used <= _ONE_CORE * (monotonic() - started) and allowed():
            action()

    timer = Timer(_TELLING_SECONDS, act)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
