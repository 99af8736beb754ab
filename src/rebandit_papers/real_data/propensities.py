"""The uniform policy's CTR from a Thompson sampler's log, beside that of a uniform log."""

import warnings

import pandas as pd

from rebandit.errors import LogWarning
from rebandit.evaluation.ips import ips
from rebandit.logs.log import Log
from rebandit.policies.uniform import Uniform


def uniform_ctr(random: Log, bts: Log, level: float, floor: float) -> pd.DataFrame:
    """One campaign's estimates, a row for each log and estimator."""
    ways = [
        ("random", "mean", random, True, None),
        ("bts", "IPS", bts, False, None),
        ("bts", "SNIPS", bts, True, None),
        ("bts", f"SNIPS, floor {floor:g}", bts, True, floor),
    ]
    rows = []
    for logger, estimator, log, normalised, least in ways:
        # The table gives the effective sizes and clicks that the warnings are about.
        with warnings.catch_warnings(action="ignore", category=LogWarning):
            found = ips(Uniform(), log, normalised=normalised, level=level, propensity_floor=least)
        counts = len(log), round(log.rewards.sum()), found.effective_size
        rows.append((logger, estimator, *counts, found.value, *found.interval))
    counted = ["events", "clicks", "effective_size"]
    return pd.DataFrame(rows, columns=["log", "estimator", *counted, "value", "low", "high"])
