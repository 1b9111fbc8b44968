"""Shares the work on a large table among cores. Arrow and NumPy let go of the interpreter while they work."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")

MANY_ROWS = 100_000
_MAX_THREADS = 4


def map_parts(work: Callable[[A], B], parts: Iterable[A], rows: int) -> list[B]:
    if rows < MANY_ROWS:
        return list(map(work, parts))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        return list(pool.map(work, parts))
