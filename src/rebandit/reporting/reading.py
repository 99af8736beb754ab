"""Reading a log and its policies as the commands and the workflow do."""

import warnings
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from rebandit._utils.files import PathLike
from rebandit.errors import InputError, LogWarning
from rebandit.logs.log import Log
from rebandit.policies.base import Policy
from rebandit.policies.spec import candidates
from rebandit.readers.read import read_log

_ASSUMPTIONS = ("shares", "estimate_propensities")


def read_policies(specs: Iterable[str], reading: Mapping[str, Any]) -> dict[str, dict[str, Policy]]:
    """For each spec, the policies that it lists. An earlier log is read as the log is."""
    own = {name: value for name, value in reading.items() if name not in _ASSUMPTIONS}
    return {spec: candidates(spec, own) for spec in specs}


def read_assuming(
    source: PathLike,
    shares: Mapping[Hashable, float] | None = None,
    estimate_propensities: bool = False,
    **reading: Any,
) -> Log:
    if shares and estimate_propensities:
        raise InputError("give either the arms' shares or estimate_propensities, not both")
    log = read_log(source, **reading)
    if not (shares or estimate_propensities):
        return log
    from rebandit.evaluation.propensities import assume_propensities

    # The log keeps its warning, and the report shows it.
    with warnings.catch_warnings(action="ignore", category=LogWarning):
        return assume_propensities(log, shares or None)
