"""Telling a classifier of clicks from one of arms, when both would have the classes 0 and 1."""

from typing import Any

import numpy as np

from rebandit.checks import Floats, Indices
from rebandit.policies._encoders import parts

_SIGMAS, _NEAR = 3.0, 0.2


def may_predict_clicks(model: Any, second: Floats, arms: Indices, rewards: Floats) -> bool:
    """From the probability of class 1, the class whose arm was shown, and the reward."""
    clicks = 1.0 * (rewards != 0)
    # It forecasts the clicks about as well as their mean does, or better.
    excess = (second - clicks) ** 2 - (clicks.mean() - clicks) ** 2
    if excess.mean() <= _SIGMAS * excess.std() / np.sqrt(len(excess)):
        return True
    # Calibrated or not, it rises with the reward whichever arm is shown.
    trends = [_trend(second[arms == arm], rewards[arms == arm]) for arm in (0, 1)]
    if min(trends) > _SIGMAS:
        return True
    if trends[1] - trends[0] > _SIGMAS * np.sqrt(2):
        return False  # it tells which arm is the better
    # On average, a model of clicks gives their rate, and one of arms the second's share of them.
    if any(getattr(part, "class_weight", None) for part in parts(model)):
        return True
    rate, share = clicks.mean(), clicks[arms == 1].sum() / max(clicks.sum(), 1)
    return bool(abs(second.mean() - rate) <= max(_NEAR * rate, abs(second.mean() - share)))


def _trend(predicted: Floats, rewards: Floats) -> float:
    """Their correlation, in standard errors."""
    if len(rewards) < 2 or not (np.ptp(predicted) and np.ptp(rewards)):
        return 0.0
    return float(np.corrcoef(predicted, rewards)[0, 1] * np.sqrt(len(rewards)))
