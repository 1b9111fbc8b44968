"""How wrong will this classifier be, and how far can you trust that figure?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from margincv.errors import InputError

if TYPE_CHECKING:
    from margincv.data.loading import load
    from margincv.evaluation import evaluate
    from margincv.studies.calculator import bound
    from margincv.studies.comparison import compare
    from margincv.studies.data import profile
    from margincv.studies.sweeps import sweep
    from margincv.studies.trials import trial

__version__ = "0.1.0"
__all__ = ["InputError", "bound", "compare", "evaluate", "load", "profile", "sweep", "trial"]

# Imported on first use, so that `margincv --help` starts at once.
_HOMES = {
    "bound": "studies.calculator",
    "compare": "studies.comparison",
    "evaluate": "evaluation",
    "load": "data.loading",
    "profile": "studies.data",
    "sweep": "studies.sweeps",
    "trial": "studies.trials",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'margincv' has no attribute {name!r}")
    return getattr(import_module(f"margincv.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
