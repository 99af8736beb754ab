"""Training a named policy on a log file, and saving it. The workflow runs it too."""

import warnings
from collections.abc import Sequence
from typing import Any

from rebandit._utils.files import PathLike
from rebandit._utils.formatting import narrowed, printable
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
    trust: Sequence[str] = (),
    progress: bool = False,
    **reading: Any,
) -> dict[str, Any]:
    """What `rebandit train --json` prints."""
    with warnings.catch_warnings(record=True) as said, user_code_errors():
        warnings.simplefilter("always", LogWarning)
        # An earlier log's warnings come with its policy's.
        with warnings.catch_warnings(action="ignore", category=LogWarning):
            listed = candidates(policy, earlier_reading(reading))
        log, chosen = read_assuming(source, progress=progress, **reading), None
        with refusals_about(source):
            floor, trained = checked_floor(floor, log), one_policy(listed)
            agent, picked = train_and_pick(trained, log, floor, seed, progress, trust)
            if isinstance(trained, BestOf):
                chosen = chosen_spec(listed, picked)
        agent.save(output)
    issued = dict.fromkeys(str(each.message) for each in said)
    own = {printable(narrowed(each)) for each in log.warnings}
    return {
        **heading(source, log),
        "notes": [*log.notes, *_how_to_serve(log._slot_names)],
        "warnings": [*log.warnings, *(each for each in issued if each not in own)],
        "policy": policy,
        "chosen": chosen,
        "floor": floor,
        "output": str(output),
        "columns": list(log._columns.by_name),
        "positions": list(log._slot_names),
    }


def _how_to_serve(positions: tuple[int, ...]) -> list[str]:
    if len(positions) < 2:
        return []
    return [
        f"Fill a page with agent.rank(row, {len(positions)}), and give agent.learn each slot's "
        f"position as the log has it, from {positions[0]} to {positions[-1]}."
    ]
