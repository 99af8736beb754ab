"""Inside the policies: the uncertainty term of the arm played (Figure 2), and what β = 0 does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from rebandit.checks import Floats
from rebandit_papers.chou2014.starts import Player, played_arms, policy_of
from rebandit_papers.environments.sample import Sample

_PROBED_RUNS = 2
_LATE_STEPS = 3


def uncertainty_terms(player: Player, samples: Sequence[Sample], steps: range) -> Floats:
    """c for LinUCB or ĉ for LinPRUCB at these steps, counted from 0, with a row for each run."""
    policy: Any = policy_of(player)
    rows = []
    for sample in samples:
        contexts, rewards = sample.contexts[: steps.stop], sample.rewards[: steps.stop]
        actions, eta = played_arms(player, contexts, rewards), getattr(policy, "eta", None)
        rows.append(played_widths(contexts, actions, policy.ridge, eta, steps.start))
    return np.array(rows)


def traced_steps(shown: int, length: int, late: bool) -> range:
    """The first steps of a run, which Figure 2 shows, or its last few to compare them with."""
    return range(length - _LATE_STEPS, length) if late else range(min(shown, length))


def terms_table(
    policies: Mapping[str, Player], samples: Sequence[Sample], shown: int
) -> pd.DataFrame:
    columns = {}
    for series, late in product(("linucb", "linprucb"), (False, True)):
        steps = traced_steps(shown, len(samples[0].contexts), late)
        terms = uncertainty_terms(policies[series], samples, steps)
        columns[series, late] = pd.DataFrame(terms, columns=np.add(steps, 1)).stack()
    return pd.concat(columns, names=["series", "late", "run", "t"]).reset_index(name="value")


def moved_choices(linprucb: Any, samples: Sequence[Sample], steps: int) -> float:
    """At α = β = 0: the share of choices among the other arms that change while arm 0 is played."""
    policy, moved = replace(linprucb, alpha=0.0, beta=0.0), []
    for sample in samples[:_PROBED_RUNS]:
        contexts, rewards = sample.contexts[:steps], sample.rewards[:steps]
        n_arms, choices = rewards.shape[1], []
        learner = policy.start(n_arms, contexts.shape[1])
        for arms in (np.arange(len(contexts)) % n_arms, np.zeros(len(contexts), dtype=int)):
            for context, arm, reward in zip(contexts, arms, rewards, strict=True):
                learner.update(context, arm, reward[arm], pool=range(n_arms))
            choices.append([learner.select(context, range(1, n_arms)) for context in contexts])
        moved.append(np.not_equal(choices[0], choices[1]).mean())
    return float(np.mean(moved))


def played_widths(
    contexts: Floats, actions: Any, ridge: float, eta: float | None, first: int = 0
) -> Floats:
    """√(xᵀQ̂⁻¹x) of the arm played, which follows from the contexts and the arms alone.

    An earlier context has weight 1 if it went to that arm. Otherwise its weight is η for each
    pseudo-reward that the arm got since, or 0 for a policy without them (`eta` None).
    """
    widths = np.empty(len(actions))
    for t in range(first, len(actions)):
        context, passed_over = contexts[t], actions[:t] != actions[t]
        fading = 0.0 if eta is None else eta ** (passed_over.sum() - passed_over.cumsum())
        weighted = contexts[:t].T * np.where(passed_over, fading, 1.0)
        gram = ridge * np.eye(len(context)) + weighted @ contexts[:t]
        widths[t] = np.sqrt(context @ np.linalg.solve(gram, context))
    return widths[first:]
