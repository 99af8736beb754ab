"""BRED: bootstrapped replay on expanded data (Nicol, Mary and Preux 2014)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rebandit import checks
from rebandit._utils.frames import as_frame
from rebandit.checks import Floats
from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.drift import drift_size
from rebandit.diagnostics.log_checks import ALL, Trust, trusted_columns
from rebandit.errors import InputError
from rebandit.evaluation.alignment import in_time
from rebandit.evaluation.bred_loop import expanded_starts, tally_bred
from rebandit.evaluation.events import as_events, in_windows
from rebandit.evaluation.refusals import refuse_biased
from rebandit.evaluation.target_probabilities import for_replay
from rebandit.evaluation.weights import pool_sizes
from rebandit.logs.log import Log, as_log, is_weighted
from rebandit.policies.base import Policy
from rebandit.policies.custom import as_policy

MOST_REPLICATES = 100_000
_FEW_EVENTS_PER_ARM, _NOTABLE_SHARE = 5, 0.1


@dataclass(frozen=True, eq=False)
class Bred:
    """The mean `value` of the `replicates`' mean rewards, over `accepted` events each on average.

    `empty` counts the replicates that accepted nothing and were left out. The spread of the
    replicates is that of the policy's own runs: it is no confidence interval for the value.
    """

    value: float
    replicates: Floats
    accepted: int
    empty: int
    warnings: tuple[str, ...]

    def to_frame(self) -> Any:
        """A DataFrame with a row for each replicate."""
        return as_frame({"value": self.replicates})


def bred(
    policy: Policy,
    log: Log,
    replicates: int = 100,
    jitter: float | None = None,
    *,
    jitter_constant: bool = False,
    window: int | None = None,
    seed: int = 0,
    propensity_floor: float | None = None,
    threads: int | None = None,
    trust: Trust = (),
    progress: bool = False,
) -> Bred:
    """Estimate a learner's mean reward over as many steps as the log has events.

    Each replicate replays a fresh policy on K·T events drawn from the log with replacement, so
    that it accepts about T (Nicol et al. 2014, Algorithm 1). Where the pool changes, a replicate
    takes the portions in order, keeps its learner and draws Kᵢ·Tᵢ times from each. With
    propensities it draws T / floor times and thins as `replay` does. A log whose checks say
    that the value would be biased is refused.

    Parameters
    ----------
    policy : Policy
        A built-in policy, or a class or object with `select` and `update`.
    log : Log
        The events, as `read_log` or `Log` gives them.
    replicates : int
        The paper's B, at most 100,000.
    jitter : float, optional
        Every draw gets fresh N(0, jitter²) noise on the features that are not constant. It must be
        given for a learner that reads the context, which overfits the log without it.
    jitter_constant : bool
        Jitter the constant features too, as the paper's Algorithm 1 does. Its bandwidth, 50/√T on
        the news model, is meant for this.
    window : int, optional
        For rewards that drift (the paper's Section 6.2): take successive windows of this many
        events in order of time, and resample within each. Long ones blur the change; short ones
        add noise.
    seed : int
        Fixes every random draw.
    propensity_floor : float, optional
        An event survives thinning with probability floor / propensity. By default it is the
        least propensity; a higher one keeps more events and adds bias.
    threads : int, optional
        By default every core. The result does not depend on it.
    trust : list of str, or "all"
        Columns that were known before the arm was chosen, though they look like later outcomes.
        "all" runs no check of the log.
    progress : bool
        Show a progress bar on a terminal.

    Returns
    -------
    Bred
        With `value`, `replicates`, `accepted`, `empty` and `warnings`.

    Examples
    --------
    >>> from rebandit import UCB
    >>> actions = np.arange(1000) % 2
    >>> log = Log(np.ones((1000, 1)), actions, rewards=actions)
    >>> round(bred(UCB(alpha=0.1), log, replicates=20).value, 3)
    0.999
    """
    policy, log = as_policy(policy), as_log(log)
    checks.count("replicates", replicates, most=MOST_REPLICATES)
    if log._slots is not None:
        raise InputError(
            "bred cannot value a log of pages with several positions, since it resamples single "
            "events and would put one arm in every slot. Use evaluate (--method auto) or replay."
        )
    if is_weighted(log):
        raise InputError(
            "bred cannot use the log's row weights, and would be wrong without them. Use evaluate "
            "(--method auto)."
        )
    if jitter is None and policy.learns and policy.uses_context and len(log._varying_features):
        raise InputError(
            f"bred needs jitter (--jitter) for {policy!r}, which reads the context: without it the "
            "learner meets each event many times, and seems to earn far more than it would. Nicol "
            f"et al. use 50/√T, here {50 / np.sqrt(len(log)):.2g}, for features of about unit "
            "spread, but no rule suits every log. evaluate (--method auto) has nothing to tune."
        )
    jitter = checks.number("jitter", 0.0 if jitter is None else jitter, high=checks.LARGEST_VALUE)
    given, trusted = log, trusted_columns(log, trust)
    checked = refuse_biased("bred", policy, given, trusted)
    policy, log, _ = in_time(policy, given)
    if policy.learns and ALL not in trusted and (share := _in_short_portions(log)):
        raise InputError(
            f"{share:.0%} of the events lie in stretches with one pool of fewer than "
            f"{_FEW_EVENTS_PER_ARM} events an arm. bred resamples within those, so a learner would "
            "meet the same few events again and again. Use evaluate (--method auto) or replay "
            "(--method replay)."
        )
    player, cut = for_replay(policy := policy.for_log(log), log)
    if window is not None:
        cut = in_windows(cut, checks.count("window", window))
    if player is not policy:  # its contexts are then probabilities, not features
        jitter = 0.0
    settings = (replicates, jitter, seed, propensity_floor, threads, progress)
    reward_sums, accepted = tally_bred(player, cut, *settings, bool(jitter_constant))
    usable = accepted > 0
    if not usable.any():
        raise InputError(
            f"none of the {replicates} replicates accepted an event, so there is no estimate: "
            "the policy never picks an arm that the log shows. Use a longer log."
        )
    values = reward_sums[usable] / accepted[usable]
    empty = int(replicates - usable.sum())
    # However often they are drawn, only about one in K of the log's events informs the estimate.
    floor = as_events(log, propensity_floor).floor
    share = len(log) / expanded_starts(log, floor)[-1]
    rewarded = np.count_nonzero(log.rewards)
    warnings = (
        *log.warnings,
        *checked,
        *estimate_checks.policy_warnings(policy, log),
        *estimate_checks.floor_warnings(log, floor, share * len(log)),
        *(_ignored_drift(log) if policy.learns and window is None else ()),
        *_short_windows(cut) * policy.learns,
        *estimate_checks.sample_size_warnings(round(share * len(log)), round(share * rewarded)),
        *[f"{empty} of {replicates} replicates accepted nothing and were left out."] * (empty > 0),
    )
    estimate_checks.warn(warnings, given)
    return Bred(float(values.mean()), values, round(accepted[usable].mean()), empty, warnings)


def _ignored_drift(log: Log) -> list[str]:
    weights = pool_sizes(log) if log.propensities is None else 1 / log.propensities.clip(1e-50)
    message = (
        "The arms' rewards change along the log, and bred resamples across the change: its value "
        "is for the same events in random order. To follow their order, give a window (--window) "
        "or use evaluate (--method auto)."
    )
    return [message] * (len(log.pools.starts) == 2 and drift_size(log, weights) > 0)


def _in_short_portions(log: Log) -> float:
    """The share of the events in portions too short to resample; 0 unless notable."""
    lengths, sizes = np.diff(log.pools.starts), np.diff(log.pools.offsets)
    share = float(lengths[lengths < _FEW_EVENTS_PER_ARM * sizes].sum() / len(log))
    return share if len(lengths) > 1 and share >= _NOTABLE_SHARE else 0.0


def _short_windows(log: Log) -> list[str]:
    share = _in_short_portions(log)
    message = (
        f"{share:.0%} of the events lie in windows, or stretches with one pool, of fewer than "
        f"{_FEW_EVENTS_PER_ARM} events an arm, too short for resampling. Use evaluate "
        "(--method auto)."
    )
    return [message] * bool(share)
