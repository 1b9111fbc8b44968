"""Worker processes on this machine: one a core at work at most, shared by all callers in turn.

They are started afresh and never import the caller's script, so it needs no `__main__` guard.
"""

import atexit
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from threading import Lock, Timer

from margincv.runtime.cores import cores
from margincv.runtime.workers.job import Answer, workers_died

ATTEMPTS = 3
# Abandoned work gets this long to finish, which usually spares the next caller a new process.
_GRACE_SECONDS = 0.5
# Other work gets nine tenths of a shared core, and jobs still advance on a busy machine.
_NICENESS = 10
# Each worker has one core, whatever libraries a classifier loads later.
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "LOKY_MAX_CPU_COUNT"], "1"
)


class _Process:
    """One worker, which keeps the last job that it was sent. A `background` one has low priority for good."""

    def __init__(self, background: bool) -> None:
        self.background = background
        windows_flags = ["CREATE_NEW_PROCESS_GROUP", *["BELOW_NORMAL_PRIORITY_CLASS"] * background]
        self.holds: object = None
        self.popen = subprocess.Popen(
            [sys.executable, "-P", "-c", "from margincv.runtime.workers.process import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(path or "." for path in sys.path)},
            # In a group of its own, so that Ctrl-C reaches the caller alone.
            process_group=0,
            creationflags=sum(getattr(subprocess, flag, 0) for flag in windows_flags),
        )
        if sys.platform != "win32" and background:
            os.setpriority(os.PRIO_PROCESS, self.popen.pid, os.nice(0) + _NICENESS)

    def suits(self, background: bool) -> bool:
        return self.background == background and self.popen.poll() is None

    def ask(self, caller: "LocalWorkers", indices: list[int]) -> Answer:
        assert self.popen.stdin and self.popen.stdout
        pickle.dump((None if self.holds is caller.token else caller.payload, indices), self.popen.stdin)
        self.popen.stdin.flush()
        self.holds = caller.token
        answer: Answer = pickle.load(self.popen.stdout)
        return answer

    def end(self) -> None:
        with suppress(OSError), self.popen:
            self.popen.kill()


class _Pool:
    """A thread for each core takes requests in order of arrival, and waits on a process while it works."""

    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(cores(), "workers")
        self.idle: list[_Process] = []
        self.lock = Lock()
        atexit.register(self._end_idle)

    def borrow(self, background: bool) -> _Process:
        """Call with the lock held."""
        for process in self.idle[::-1]:
            if process.background == background:
                self.idle.remove(process)
                if process.suits(background):
                    return process
                process.end()
        return _Process(background)

    def _end_idle(self) -> None:
        for process in self.idle:
            process.end()


_creating = Lock()
_create_pool = cache(_Pool)
if sys.platform != "win32":
    # A forked child inherits the pool but not its threads.
    os.register_at_fork(after_in_child=_create_pool.cache_clear)


def _pool() -> _Pool:
    with _creating:
        return _create_pool()


def has_idle_workers(*, background: bool) -> bool:
    pool = _pool()
    with pool.lock:
        return any(process.suits(background) for process in pool.idle)


@dataclass(eq=False)
class LocalWorkers:
    """One caller's share of the pool: `count` requests at a time.

    Work that someone is waiting for is not `background`: on a busy machine, it would all but stop.
    """

    payload: bytes
    count: int
    background: bool = True
    token: object = field(default_factory=object)
    abandoned: bool = False
    busy: set[_Process] = field(default_factory=set)

    def slots(self) -> int:
        return self.count

    def submit(self, indices: list[int]) -> Future[Answer]:
        return _pool().threads.submit(self._run, indices)

    def abandon(self) -> None:
        with _pool().lock:
            self.abandoned = True
            if self.busy:
                Timer(_GRACE_SECONDS, self._kill_busy).start()

    def _kill_busy(self) -> None:
        with _pool().lock:
            for process in self.busy:
                process.popen.kill()

    def _run(self, indices: list[int]) -> Answer:
        for _ in range(ATTEMPTS):
            answer = self._attempt(indices)
            if answer is not None:
                return answer
        return workers_died()

    def _attempt(self, indices: list[int]) -> Answer | None:
        """None if the process died."""
        pool = _pool()
        with pool.lock:
            if self.abandoned:
                return []
            process = pool.borrow(self.background)
            self.busy.add(process)
        try:
            answer = process.ask(self, indices)
        except (EOFError, OSError, pickle.UnpicklingError):
            process.end()
            answer = None
        with pool.lock:
            self.busy.remove(process)
            pool.idle.append(process)
        return answer


@contextmanager
def local_workers(payload: bytes, count: int | None) -> Iterator[LocalWorkers]:
    workers = LocalWorkers(payload, min(count or cores(), cores()))
    try:
        yield workers
    finally:
        workers.abandon()
