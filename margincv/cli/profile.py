"""`margincv profile`."""

from argparse import ArgumentParser, Namespace

from margincv.cli import options
from margincv.cli.data_options import add_data, load_data
from margincv.streams import SEED
from margincv.studies.data import Profile, profile


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    options.add_parameters(parser, [SEED])
    options.add_output(parser)


def run(args: Namespace) -> Profile:
    return profile(load_data(args))
