"""The options that say which data to use."""

from argparse import ArgumentParser, Namespace

from margincv.cli.options import add_parameters, given, pairs
from margincv.data.dataset import Dataset
from margincv.data.loading import ROWS, load


def add_data(parser: ArgumentParser, *, rows: bool = True) -> None:
    """`rows=False` leaves `-n` to a command that gives it a meaning of its own."""
    parser.add_argument("data", metavar="DATA", help="A file, a bundled set or a synthetic source.")
    parser.add_argument("--data-param", action="append", default=[], metavar="K=V", help="A source's parameter.")
    add_parameters(parser, [ROWS] if rows else [])


def load_data(args: Namespace, *, rows: bool = True) -> Dataset:
    return load(args.data, params=pairs(args.data_param), **given(args, ["n", "seed"] if rows else ["seed"]))
