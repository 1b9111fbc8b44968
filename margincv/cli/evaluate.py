"""`margincv evaluate`."""

from argparse import ArgumentParser, Namespace

from margincv.cli import options
from margincv.cli.data_options import add_data, load_data
from margincv.evaluation import Evaluation, evaluate
from margincv.settings import PARAMETERS


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    options.add_learner(parser)
    options.add_parameters(parser, PARAMETERS.values())
    options.add_methods(parser)
    options.add_output(parser)


def run(args: Namespace) -> Evaluation:
    settings = options.given(args, [*PARAMETERS, "methods"])
    return evaluate(load_data(args), learner=args.learner, params=options.pairs(args.param), **settings)
