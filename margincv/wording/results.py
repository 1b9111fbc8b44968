"""Any result in words."""

from importlib import import_module

from margincv.display import Result
from margincv.wording.description import Description


def topic(result: Result) -> str:
    """The name that a result's module shares with its modules in `wording` and `charts`, such as "trials"."""
    return type(result).__module__.removeprefix("margincv.").removeprefix("studies.").partition(".")[0]


def describe(result: Result) -> Description:
    description: Description = import_module(f"margincv.wording.{topic(result)}").describe(result)
    return description
