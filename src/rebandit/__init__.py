"""Compiled contextual bandits, and offline evaluation of policies that learn.

The names in `__all__` are the public interface; every submodule is internal. This file only lists
names. Each is imported on first use, so that drawing a figure or printing --help loads no numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rebandit.errors import InputError as InputError
    from rebandit.errors import LogWarning as LogWarning
    from rebandit.evaluation.bred import bred as bred
    from rebandit.evaluation.compare import compare as compare
    from rebandit.evaluation.doubly_robust import doubly_robust as doubly_robust
    from rebandit.evaluation.evaluate import evaluate as evaluate
    from rebandit.evaluation.grid import grid_search as grid_search
    from rebandit.evaluation.ips import ips as ips
    from rebandit.evaluation.propensities import assume_propensities as assume_propensities
    from rebandit.evaluation.replay import replay as replay
    from rebandit.evaluation.simulate import simulate as simulate
    from rebandit.logs.log import Log as Log
    from rebandit.policies import *  # noqa: F403
    from rebandit.readers.read import read_log as read_log
    from rebandit.service.train import load as load
    from rebandit.service.train import train as train

_MODULE_OF = {
    "InputError": "errors",
    "Log": "logs.log",
    "LogWarning": "errors",
    "assume_propensities": "evaluation.propensities",
    "bred": "evaluation.bred",
    "compare": "evaluation.compare",
    "doubly_robust": "evaluation.doubly_robust",
    "evaluate": "evaluation.evaluate",
    "grid_search": "evaluation.grid",
    "ips": "evaluation.ips",
    "load": "service.train",
    "read_log": "readers.read",
    "replay": "evaluation.replay",
    "simulate": "evaluation.simulate",
    "train": "service.train",
}

__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return sorted([*_MODULE_OF, *_policy_names()])
    if name not in _MODULE_OF and not (name[:1].isupper() and name in _policy_names()):
        raise AttributeError(f"module 'rebandit' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"rebandit.{_MODULE_OF.get(name, 'policies')}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__getattr__("__all__"), "__version__"]


def _policy_names() -> list[str]:
    return [name for name in vars(import_module("rebandit.policies")) if name[0].isupper()]
