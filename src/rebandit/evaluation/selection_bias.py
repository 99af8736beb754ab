"""Taking out of a winner's estimate what it owes to having been picked by the same log."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from rebandit._utils import seeds
from rebandit.evaluation.estimate import Curve, Errors, Estimate, Result
from rebandit.logs.log import Log

_DRAWS = 4000
# Added to the estimates that pick, as a share of their own. It is like holding out a fifth.
_NOISE = 0.5


def pick_without_luck(results: list[Result], log: Log, seed: int) -> tuple[int, Estimate, Errors]:
    """The highest estimate's place and its result, by data fission (Leiner et al. 2023).

    For z drawn like the estimates' errors, v + τz and v − z/τ are independent. One picks and the
    other scores, as two parts of a log would, and the mean over draws loses no precision.
    """
    values = np.array([estimate.value for estimate, _ in results])
    best, apart = int(values.argmax()), np.zeros((len(values), len(values)))
    for one, other in combinations(range(len(values)), 2):
        gap = results[one][1] - results[other][1]
        apart[one, other] = apart[other, one] = gap.sampling**2 + gap.doubt[0] ** 2
    # Only the differences between the errors decide who wins.
    variances, axes = np.linalg.eigh((apart[best] + apart[best, :, None] - apart) / 2)
    normals = seeds.generator(seed, "luck of a winner").standard_normal((_DRAWS, len(values)))
    noise = np.vstack([normals, -normals]) @ (axes * np.sqrt(variances.clip(0))).T
    picked = (values + _NOISE * noise).argmax(axis=1)
    score = np.mean(values[picked] - noise[np.arange(len(noise)), picked] / _NOISE)
    return best, *less_luck(*results[best], float(values[best] - score), log)


def less_luck(estimate: Estimate, errors: Errors, luck: float, log: Log) -> Result:
    """The result lowered by `luck`, with an interval that allows for not knowing it exactly."""
    least = min(float(log.rewards.min()), estimate.value)
    luck = min(max(luck, 0.0), estimate.value - least)
    unsure = replace(errors, luck=luck)
    wider = errors.quantile(estimate.level) * (unsure.deviation - errors.deviation)
    low, high = estimate.interval
    lowered = replace(
        estimate,
        value=estimate.value - luck,
        interval=(max(low - luck - wider, min(least, low)), min(high - luck + wider, high)),
        curve=Curve(estimate.curve.steps, estimate.curve.values - luck),
    )
    return lowered, unsure
