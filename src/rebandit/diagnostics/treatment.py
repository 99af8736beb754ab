"""A propensity column that holds the probability of treatment in every row, as is usual in trials.

Each reading of such a column gives every event a probability e of the second arm. Under the right
one, arm − e has mean 0 whatever e is, which a score test checks with two degrees of freedom.
"""

from typing import NamedTuple

import numpy as np

from rebandit.checks import Floats, Indices, Mask

# Chi-square statistics: chance exceeds 12 in one log of 400, and 20 in one of 22,000.
_FITS, _MISFITS, _CLEARLY_BETTER = 12.0, 20.0, 9.0


class OneArm(NamedTuple):
    """The `arm` whose probability every row may hold. Unless `is_sure`, both readings are open."""

    arm: int
    is_sure: bool


def one_arms_probability(actions: Indices, propensities: Floats, is_trial: bool) -> OneArm | None:
    """For two arms. Outside a trial, it is the shown arm's unless that fits clearly worse."""
    second, p = actions[propensities < 1] == 1, propensities[propensities < 1]
    shown = _misfit(second, np.where(second, p, 1 - p))
    (other, arm), (worse, _) = sorted([(_misfit(second, 1 - p), 0), (_misfit(second, p), 1)])
    if shown > _MISFITS and other < min(_FITS, worse - _CLEARLY_BETTER):
        return OneArm(arm, True)
    is_open = shown - other > _CLEARLY_BETTER and shown > 4 * other
    is_open |= is_trial and other < min(shown + _CLEARLY_BETTER, _FITS) and bool((p != 0.5).any())
    return OneArm(arm, False) if is_open else None


def _misfit(second: Mask, e: Floats) -> float:
    basis = np.stack([np.ones_like(e), e - 0.5])
    # With the residuals' own squares in the variance, no single unlikely event can decide.
    score, variance = (
        basis @ (second - e),
        (basis * (e * (1 - e) + (second - e) ** 2) / 2) @ basis.T,
    )
    return float(score @ np.linalg.pinv(variance, 1e-9) @ score)
