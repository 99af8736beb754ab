"""Training a named policy on a log file, and saving it. The workflow runs it too."""

import warnings
from typing import Any

from rebandit._utils.files import PathLike
from rebandit._utils.user_code import user_code_errors
from rebandit.errors import LogWarning, refusals_about
from rebandit.policies._choices import checked_floor
from rebandit.policies.best_of import BestOf
from rebandit.reporting.assess import earlier_reading, heading, read_assuming
from rebandit.reporting.findings import chosen_spec
from rebandit.service.train import train_and_pick
from rebandit.specs.parse import candidates, one_policy


def train_and_save(
    source: PathLike,
    policy: str,
    output: PathLike,
    *,
    floor: float = 0.0,
    seed: int = 0,
    progress: bool = False,
    **reading: Any,
) -> dict[str, Any]:
    """What `rebandit train --json` prints."""
    with warnings.catch_warnings(record=True) as said, user_code_errors():
        warnings.simplefilter("always", LogWarning)
        listed = candidates(policy, earlier_reading(reading))
        log, chosen = read_assuming(source, progress=progress, **reading), None
        with refusals_about(source):
            floor, trained = checked_floor(floor, log), one_policy(listed)
            agent, picked = train_and_pick(trained, log, floor, seed, progress)
            if isinstance(trained, BestOf):
                chosen = chosen_spec(listed, picked)
        agent.save(output)
    return {
        **heading(source, log),
        "notes": list(log.notes),
        "warnings": [*log.warnings, *dict.fromkeys(str(each.message) for each in said)],
        "policy": policy,
        "chosen": chosen,
        "floor": floor,
        "output": str(output),
        "columns": list(log._columns.by_name),
    }
