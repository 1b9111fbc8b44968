"""How much faster do trials run on two workers than on one? Prints a Markdown table."""

import argparse
import json
import subprocess
import sys
from time import perf_counter

import margincv

DATA, ROWS, LEARNER = "ionosphere", 150, "logistic"
_PILOT_TRIALS = 40


def trials_lasting(seconds: float) -> int:
    """How many trials keep one worker busy for this long."""
    data = margincv.load(DATA)
    margincv.trial(data, learner=LEARNER, n=ROWS, trials=2, workers=1)
    start = perf_counter()
    margincv.trial(data, learner=LEARNER, n=ROWS, trials=_PILOT_TRIALS, workers=1)
    return max(2, round(_PILOT_TRIALS * seconds / (perf_counter() - start)))


def time_command(trials: int, workers: int) -> tuple[float, object]:
    """The whole command's time, start-up included, and its result."""
    options = ["-n", ROWS, "--learner", LEARNER, "--trials", trials, "--workers", workers, "--json"]
    start = perf_counter()
    printed = subprocess.check_output([sys.executable, "-m", "margincv", "trial", DATA, *map(str, options)])
    return perf_counter() - start, json.loads(printed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="the length of the run on one worker")
    trials = trials_lasting(parser.parse_args().seconds)
    (one, first), (two, second) = time_command(trials, 1), time_command(trials, 2)
    print("| Trials | One worker | Two workers | Ratio | Same results |\n|---|---|---|---|---|")
    print(f"| {trials:,} | {one:.1f} s | {two:.1f} s | {one / two:.2f}× | {'yes' if first == second else 'NO'} |")


if __name__ == "__main__":
    main()
