"""The reward models that a learner runs in, weighted by their held-out checks."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from rebandit.checks import Floats
from rebandit.evaluation.posterior.held_out_check import Check, check_model
from rebandit.logs.log import Log
from rebandit.reward_models.selection import RewardModel, fit_reward_model, fit_rival

# Leave-one-out scores from a short chain are too rough to overrule the check.
_SUREST = 0.95


class Models(NamedTuple):
    """A regression, perhaps `time_varying`, and a `softmax` model with a `share` of the draws.

    `loo_residuals` and the `check` are those of that mixture. The softmax model is denied a further
    share, the `doubt`, because the log could not tell its winners from noise.
    """

    regression: RewardModel
    loo_residuals: Floats
    time_varying: bool
    check: Check
    softmax: RewardModel | None = None
    share: float = 0.0
    doubt: float = 0.0

    def for_draw(self, number: int) -> RewardModel:
        """The softmax model's draws are evenly spread, so the first few have its share too."""
        due = round((number + 1) * self.share) > round(number * self.share)
        return self.softmax if self.softmax and due else self.regression


def checked_models(
    log: Log, weights: Floats, contextual: bool, seed: int, label: str | None, drifts: bool
) -> Models:
    model = fit_reward_model(log, weights, contextual, seed, label, drifts)
    check = check_model(log, model, weights, seed)
    models = Models(model.posterior, model.loo_residuals, model.time_varying, check)
    if (found := fit_rival(log, model, weights, seed, label)) is None:
        return models
    rival, prior, support = found
    other = check_model(log, rival, weights, seed)
    evidence = (check.gap**2 - other.gap**2) / (check.sd**2 + other.sd**2 + 1e-300)
    # The check may count against the softmax model. A lucky one does not count for it.
    share, most = (
        each if evidence >= 0 else float(expit(logit(min(each, _SUREST)) + evidence))
        for each in (prior * support, prior)
    )
    return models._replace(
        loo_residuals=(1 - share) * model.loo_residuals + share * rival.loo_residuals,
        check=Check(*np.average([check, other], axis=0, weights=[1 - share, share]).tolist()),
        softmax=rival.posterior,
        share=share,
        doubt=most - share,
    )
