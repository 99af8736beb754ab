"""Replay (Li et al. 2011), as Algorithm 1 of Nicol et al.'s supplement states it."""

from dataclasses import dataclass
from typing import Any

from rebandit._utils.frames import as_frame
from rebandit.checks import Offsets
from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.log_checks import Trust, trusted_columns
from rebandit.diagnostics.sampling import unweighted_events
from rebandit.errors import InputError
from rebandit.evaluation.alignment import in_time
from rebandit.evaluation.events import as_events
from rebandit.evaluation.refusals import refuse_biased
from rebandit.evaluation.replay_loop import tally_replay
from rebandit.evaluation.target_probabilities import for_replay
from rebandit.logs.log import Log, as_log, is_weighted
from rebandit.policies.base import Policy
from rebandit.policies.custom import as_policy


@dataclass(frozen=True, eq=False)
class Replay:
    """The mean reward `value` over the `accepted` events, whose rewards add up to `reward_sum`.

    `events` are their positions in the log as given, in order of time, if `keep_events` was set.
    """

    value: float
    accepted: int
    reward_sum: float
    events: Offsets | None
    warnings: tuple[str, ...]

    def to_frame(self) -> Any:
        """A DataFrame of one row."""
        return as_frame(
            [{name: getattr(self, name) for name in ("value", "accepted", "reward_sum")}]
        )


def replay(
    policy: Policy,
    log: Log,
    *,
    seed: int = 0,
    propensity_floor: float | None = None,
    keep_events: bool = False,
    trust: Trust = (),
    progress: bool = False,
) -> Replay:
    """Offer each event to a fresh policy, which learns from those where it picks the logged arm.

    A uniform log of T events over K arms keeps about T/K, so the value estimates a learner's mean
    reward over T/K steps, not over T. A log with propensities is first thinned to a uniform one,
    and one with row weights to an unweighted one. Events come in order of time. A log whose
    checks say that the value would be biased is refused.

    Parameters
    ----------
    policy : Policy
        A built-in policy, or a class or object with `select` and `update`.
    log : Log
        The events, as `read_log` or `Log` gives them.
    seed : int
        Fixes every random draw.
    propensity_floor : float, optional
        An event survives thinning with probability floor / propensity. By default it is the
        least propensity; a higher one keeps more events and adds bias.
    keep_events : bool
        Also give the positions of the accepted events.
    trust : list of str, or "all"
        Columns that were known before the arm was chosen, though they look like later outcomes.
        "all" runs no check of the log.
    progress : bool
        Show a progress bar on a terminal.

    Returns
    -------
    Replay
        With `value`, `accepted`, `reward_sum`, `events` and `warnings`.

    Examples
    --------
    >>> import numpy as np
    >>> from rebandit import UCB
    >>> actions = np.arange(1000) % 2
    >>> result = replay(UCB(alpha=0.1), Log(np.ones((1000, 1)), actions, rewards=actions))
    >>> result.accepted, round(result.value, 3)
    (501, 0.998)
    """
    policy, given = as_policy(policy), as_log(log)
    floor = as_events(given, propensity_floor).floor
    checked = refuse_biased("replay", policy, given, trusted_columns(given, trust))
    policy, log, order = in_time(policy, given)
    player, replayed = for_replay(policy, log)
    kept = unweighted_events(log, seed) if is_weighted(log) else None
    replayed = replayed if kept is None else replayed[kept]
    tally = tally_replay(player, replayed, seed, propensity_floor, keep_events, progress)
    about_floor = estimate_checks.floor_warnings(log, floor, tally.accepted)
    if tally.accepted == 0:
        cause = f"replay accepted none of the log's {len(log):,} events, so there is no estimate."
        raise InputError(" ".join([cause, *(about_floor or ["Use a longer log."])]))
    warnings = (
        *log.warnings,
        *checked,
        *estimate_checks.policy_warnings(policy, log),
        *about_floor,
        *estimate_checks.sample_size_warnings(tally.accepted, tally.rewarded),
    )
    estimate_checks.warn(warnings, given)
    value = tally.reward_sum / tally.accepted
    events = tally.events
    for places in (kept, order):
        events = events if places is None or events is None else places[events]
    return Replay(value, tally.accepted, tally.reward_sum, events, warnings)
