"""Times Margin CV against scikit-learn making the same fits and scores. Prints Markdown tables."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.suite import calls, command, growth
from benchmarks.suite.calls import Timing
from benchmarks.suite.cases import COMMAND, GROUPS, LINEAR, Group, Shape
from margincv.runtime.threads import threads

Timings = dict[tuple[str, Shape], Timing]


class Suite:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.rng = options, np.random.default_rng(options.seed)
        self.clock = process_time if options.one_thread else perf_counter

    def run(self) -> None:
        summary = []
        for group in (*GROUPS, COMMAND):
            if group.id in self.options.groups and self._learners(group.learners):
                timings: Timings = {}
                print_table(group.title, ["Table", *self._headings(group)], self._rows(group, timings))
                summary += [_summarise(group, timings)] if timings else []
        if "growth" in self.options.groups:
            print_table("Growth", growth.HEADINGS, growth.growth_rows(self._learners(LINEAR), self.rng, self.clock))
        if summary:
            print_table("Summary", ["Work", "Geometric mean", "Target", "Weakest case", "Under its floor"], summary)

    def _learners(self, offered: Iterable[str]) -> list[str]:
        return [learner for learner in offered if learner in self.options.learners]

    def _headings(self, group: Group) -> list[str]:
        return [f"`{learner}`" for learner in self._learners(group.learners)]

    def _rows(self, group: Group, timings: Timings) -> Iterator[list[str]]:
        learners = self._learners(group.learners)
        for shape in group.shapes:
            if shape.n > self.options.max_rows:
                continue
            timings |= self._time_commands(learners, shape) if group is COMMAND else self._time_calls(learners, shape)
            yield [str(shape), *(_cell(timings.get((learner, shape))) for learner in learners)]

    def _time_calls(self, learners: list[str], shape: Shape) -> Timings:
        two_jobs = not self.options.one_thread
        return {(name, shape): calls.time_call(name, shape, self.rng, self.clock, two_jobs) for name in learners}

    def _time_commands(self, learners: list[str], shape: Shape) -> Timings:
        # The peer would take minutes on the large table with the other learners.
        quick = [learner for learner in learners if learner in LINEAR or shape.n <= 10_000]
        with TemporaryDirectory() as folder:
            path = Path(folder, "table.csv")
            command.write_table(shape, self.rng, path)
            return {(learner, shape): command.time_command(learner, shape, path) for learner in quick}


def _cell(timing: Timing | None) -> str:
    if timing is None:
        return ""
    ours = f"{timing.ours:.2f} s" if timing.ours >= 0.9995 else f"{timing.ours * 1000:.3g} ms"
    return f"**{timing.ratio:.1f}×** {ours}" + (f" ({timing.fits})" if timing.fits else "")


def _summarise(group: Group, timings: Timings) -> list[str]:
    ratios = {case: timing.ratio for case, timing in timings.items()}
    learner, shape = min(ratios, key=ratios.__getitem__)
    under = sum(ratio < (group.floor_of(*case) or 0) for case, ratio in ratios.items())
    return [
        group.title,
        f"{geometric_mean(ratios.values()):.1f}×",
        f"{group.target}×" if group.target else "",
        f"{ratios[learner, shape]:.1f}×: `{learner}`, {shape}",
        f"{under} of {len(ratios)}" if group.floor else "",
    ]


def print_table(title: str, headings: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    headings = list(headings)
    print(f"### {title}\n\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def main() -> None:
    groups = [*(group.id for group in GROUPS), COMMAND.id, "growth"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", nargs="+", choices=groups, default=groups)
    parser.add_argument("--learners", nargs="+", choices=COMMAND.learners, default=COMMAND.learners)
    parser.add_argument("--max-rows", type=int, default=200_000, help="skip larger tables")
    parser.add_argument("--seed", type=int, help="draw the same tables again; by default they are new")
    parser.add_argument(
        "--one-thread", action="store_true", help="compare the calls' CPU time, as a busy machine needs"
    )
    options = parser.parse_args()
    with ExitStack() as limits:
        # The peer's libraries must be loaded before they can be limited.
        calls.warm_up("logistic", Shape(60, 2), two_jobs=False)
        # BLAS's threads slow the peer's small products, which would flatter us; its two jobs use both cores.
        limits.enter_context(threadpool_limits(1, None if options.one_thread else "blas"))
        if options.one_thread:
            limits.enter_context(threads(1))
        Suite(options).run()


if __name__ == "__main__":
    main()
