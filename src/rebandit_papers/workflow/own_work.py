"""Checking the policies and estimators that a config names, before any job starts."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from rebandit.errors import InputError
from rebandit.specs.registry import make_policy
from rebandit_papers.chou2014.extras import extra_candidates
from rebandit_papers.nicol2014.extras import extra_estimator
from rebandit_papers.workflow.raw_inputs import files_of_entry


def own_work_problems(config: Mapping[str, Any]) -> list[str]:
    """What cannot be loaded or made, in a config that fits its schemas."""
    problems = []
    for key, make in _entries(config):
        try:
            make()
        except InputError as error:
            problems.append(f"{key}: {error}")
    return problems


def _entries(config: Mapping[str, Any]) -> Iterator[tuple[str, Callable[[], object]]]:
    chou = config["chou2014"]
    for name, entry in config["evaluations"].items():
        yield f"evaluations.{name}", partial(files_of_entry, entry)
    for name, settings in config["real_data"]["policies"].items():
        yield f"real_data.policies.{name}", partial(make_policy, name, settings)
    for name, entry in chou["extra_policies"].items():
        yield f"chou2014.extra_policies.{name}", partial(extra_candidates, entry, chou["ridge"])
    for name, reference in config["nicol2014"]["extra_estimators"].items():
        yield f"nicol2014.extra_estimators.{name}", partial(extra_estimator, reference)
