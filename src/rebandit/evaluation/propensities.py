"""Propensities for a log that has none, or wrong ones: from the arms' shares, or from a model."""

from collections.abc import Hashable, Mapping
from copy import copy

import numpy as np

from rebandit import checks
from rebandit.checks import Floats
from rebandit.diagnostics import estimate_checks
from rebandit.diagnostics.propensity_model import cross_fitted_propensities
from rebandit.errors import InputError
from rebandit.logs.labelled import arm_places, find_arms, labelled, listed_arms
from rebandit.logs.log import Log, as_log, offered_arms
from rebandit.logs.pools import portions_at

_ESTIMATED = (
    "The propensities are estimated, from the features and the place in the log. That assumes that "
    "the logging policy saw nothing else that bears on the reward, which the log cannot check, and "
    "that it left every arm some chance. Intervals leave out the error of this estimate."
)


def assume_propensities(
    log: Log, shares: Mapping[Hashable, float] | None = None, *, seed: int = 0
) -> Log:
    """The same events, with propensities from known `shares` or else estimated by cross-fitting.

    Parameters
    ----------
    log : Log
        Any propensities that it has are replaced.
    shares : dict or Series, optional
        Each arm's share of the traffic, by its name, in any unit. They must have been the same for
        every user; where a pool lacks some arms, the others keep their proportions. Without them,
        a softmax regression gives each event's propensity, fitted on other events. On pages, it is
        fitted slot by slot, and only equal shares are taken.
    seed : int
        Fixes the folds.

    Returns
    -------
    Log
        Its `notes` and `warnings` say what was assumed.

    Examples
    --------
    >>> log = Log(np.ones((4, 1)), [0, 0, 1, 0], [0, 1, 1, 0], arm_names=["old", "new"])
    >>> assume_propensities(log, {"old": 75, "new": 25}).propensities.tolist()
    [0.75, 0.75, 0.25, 0.75]
    """
    assumed = copy(as_log(log))
    notes = [note for note in log.notes if not note.startswith(("No propensities", "Propensit"))]
    warnings = [each for each in log.warnings if each != _ESTIMATED]
    if shares is None:
        assumed.propensities = cross_fitted_propensities(log, checks.count("seed", seed, low=0))
        notes.append("Propensities: estimated by cross-fitting.")
        warnings.append(_ESTIMATED)
        estimate_checks.warn([_ESTIMATED])
    else:
        assumed.propensities = _from_shares(log, shares)
        notes.append("Propensities: the shares given, taken to be the same for every event.")
    assumed.notes, assumed.warnings = tuple(notes), tuple(warnings)
    return as_log(assumed)


def _from_shares(log: Log, shares: Mapping[Hashable, float]) -> Floats:
    given, labels, _, default = labelled(shares)
    if not labels or np.size(given) != len(labels):
        raise InputError(f"shares must be a dict from each arm's name to its share, not {shares!r}")
    if not default and None in (named := find_arms(labels, log.arm_names)):
        unknown, arms = labels[named.index(None)], listed_arms(log.arm_names)
        raise InputError(f"shares names {unknown!r}, but the arms are {arms}")
    values = np.zeros(log.n_arms)
    cells = shares.values() if isinstance(shares, Mapping) else np.ravel(given).tolist()
    values[arm_places("shares", labels, log.arm_names, default)] = [
        checks.number(f"shares[{name!r}]", share, above=True)
        for name, share in zip(labels, cells, strict=True)
    ]
    if not values.all():
        missing = log.arm_names[int(values.argmin())]
        raise InputError(f"shares lacks the arm {missing!r}: give every arm's share")
    if log._slots is not None and np.ptp(values):
        raise InputError(
            "on pages of several slots, unequal shares do not tell an arm's probability in each "
            "slot. Add a propensity column, or leave out the shares to have the propensities "
            "estimated (--estimate-propensities)."
        )
    totals = offered_arms(log) @ values
    return values[log.actions] / totals[portions_at(log.pools, np.arange(len(log)))]
