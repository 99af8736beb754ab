"""Compiled contextual bandits, and offline evaluation of policies that learn.

The names in `__all__` are the public interface; every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rebandit.errors import InputError as InputError
    from rebandit.errors import LogWarning as LogWarning
    from rebandit.evaluation.bred import bred as bred
    from rebandit.evaluation.compare import compare as compare
    from rebandit.evaluation.evaluate import evaluate as evaluate
    from rebandit.evaluation.grid import grid_search as grid_search
    from rebandit.evaluation.ips import ips as ips
    from rebandit.evaluation.replay import replay as replay
    from rebandit.evaluation.simulate import simulate as simulate
    from rebandit.logs.log import Log as Log
    from rebandit.logs.read import read_log as read_log
    from rebandit.policies.fixed import Fixed as Fixed
    from rebandit.policies.linear import EpsilonGreedy as EpsilonGreedy
    from rebandit.policies.linear import LinGreedy as LinGreedy
    from rebandit.policies.linear import LinTS as LinTS
    from rebandit.policies.linear import LinUCB as LinUCB
    from rebandit.policies.pseudo_reward import LinPRGreedy as LinPRGreedy
    from rebandit.policies.pseudo_reward import LinPRUCB as LinPRUCB
    from rebandit.policies.staged import SupLinPRUCB as SupLinPRUCB
    from rebandit.policies.staged import SupLinUCB as SupLinUCB
    from rebandit.policies.ucb import UCB as UCB
    from rebandit.policies.uniform import Uniform as Uniform

# Imported on first use, so that drawing a figure or printing --help does not load numba.
_MODULE_OF = {
    "EpsilonGreedy": "policies.linear",
    "Fixed": "policies.fixed",
    "InputError": "errors",
    "LinGreedy": "policies.linear",
    "LinPRGreedy": "policies.pseudo_reward",
    "LinPRUCB": "policies.pseudo_reward",
    "LinTS": "policies.linear",
    "LinUCB": "policies.linear",
    "Log": "logs.log",
    "LogWarning": "errors",
    "SupLinPRUCB": "policies.staged",
    "SupLinUCB": "policies.staged",
    "UCB": "policies.ucb",
    "Uniform": "policies.uniform",
    "bred": "evaluation.bred",
    "compare": "evaluation.compare",
    "evaluate": "evaluation.evaluate",
    "grid_search": "evaluation.grid",
    "ips": "evaluation.ips",
    "read_log": "logs.read",
    "replay": "evaluation.replay",
    "simulate": "evaluation.simulate",
}

__all__ = list(_MODULE_OF)
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'rebandit' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"rebandit.{_MODULE_OF[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
