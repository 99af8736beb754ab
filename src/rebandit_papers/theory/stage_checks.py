"""Each step of Chou et al.'s proof, measured on one traced run of SupLinPRUCB."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rebandit_papers.environments.sample import Sample
from rebandit_papers.theory.stage_trace import Trace, trace_run


def check_rounds(trace: Trace) -> dict[str, float]:
    """Counts of the rounds that break each statement, and how near the others come."""
    stored, missed = trace.stored != 0, trace.error > 1
    share = trace.regret / np.where(stored, 8 * 0.5**trace.stage, 2 / math.sqrt(len(stored)))
    earliest = trace.stored & -trace.stored  # 2^(s-1) for the first stage that stored the round
    deep = stored & (trace.stage >= 4)
    return {
        "rounds": len(stored),
        "deepest_stage": int(trace.stored.max()).bit_length(),
        "shared_rounds": (stored & (trace.stored != 1 << (trace.stage.astype(int) - 1))).sum(),
        "narrow_rounds": (stored & (trace.width * 2 * earliest <= 1)).sum(),
        "missed_rounds": missed.sum(),
        "error_share": trace.error.max(),
        "best_arm_lost": (~trace.survived).sum(),
        "round_regret_share": share.max(),
        "deep_round_regret_share": share[deep].max(initial=0),
        # Both follow from the widths by arithmetic alone, in any round where the widths hold.
        "unexplained_rounds": (~missed & (~trace.survived | (share > 1))).sum(),
    }


def check_independence(
    new_state: Callable[[], Any], sample: Sample, trace: Trace, stage: int
) -> dict[str, int]:
    """Lemma 1: run again with every reward of one stage's rounds flipped.

    The rounds and arms of that stage and of the earlier ones must not move. Later ones may.
    """
    members = trace.stored >> (stage - 1) & 1 == 1
    flipped = sample.rewards.copy()
    flipped[members] = 1 - flipped[members]
    other = trace_run(new_state(), sample._replace(rewards=flipped))
    moved = (other.stored != trace.stored) | (other.actions != trace.actions)
    early = (other.stored | trace.stored) & (2**stage - 1) != 0
    return {
        "flipped_stage": stage,
        "moved_members": int((moved & early).sum()),
        "moved_later": int((moved & ~early).sum()),
    }


def partitions(trace: Trace, multiple: float, n_features: int) -> pd.DataFrame:
    """Lemma 4 for each stage and arm: 2^-s·size ≤ the sum of the widths ≤ the bound."""
    rounds = pd.DataFrame({"stage": trace.stage, "arm": trace.actions, "width": trace.width})
    groups = rounds[trace.stored != 0].groupby(["stage", "arm"])["width"]
    table = groups.agg(size="size", least_width="min", width_sum="sum").reset_index()
    size = table["size"]
    # The lemma's right side is 0 for a single member, so it holds from two members on.
    bound = 5 * multiple * np.sqrt(n_features * size * np.log(size))
    return table.assign(scaled_size=size * 0.5 ** table["stage"], bound=bound.where(size > 1))


def bound9(trace: Trace) -> float:
    """2√T + Σ 2^(3−s)·|Ψ^s|."""
    stages = trace.stage[trace.stored != 0]
    return float(2 * math.sqrt(len(trace.stage)) + (8 * 0.5**stages).sum())


def theorem3_bound(horizon: float, multiple: float, n_features: int, n_arms: int) -> float:
    """Theorem 3 with the appendix's constants: 2√T + 40(1 + α + ρ)·√(d ln T)·√(SKT)."""
    log = math.log(horizon)
    size = n_features * log * math.ceil(log) * n_arms * horizon
    return 2 * math.sqrt(horizon) + 40 * multiple * math.sqrt(size)
