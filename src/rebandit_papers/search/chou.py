"""Chou et al.'s experiments under many readings, each tuned and run only as far as it is asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from rebandit.checks import Floats
from rebandit.policies.base import Policy
from rebandit_papers.audit.chou_numbers import ChouCase
from rebandit_papers.audit.chou_prose import chou_claims
from rebandit_papers.audit.claims import Claim
from rebandit_papers.audit.rules import Rules
from rebandit_papers.chou2014.data import Panel
from rebandit_papers.chou2014.mechanisms import uncertainty_terms
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.chou2014.runs import Runs
from rebandit_papers.chou2014.series import candidates


class ChouLab:
    """Readings share their runs where they can: in the screen, a shorter one takes their start."""

    def __init__(
        self, settings: Mapping[str, Any], published: Mapping[str, pd.DataFrame], stage: str
    ) -> None:
        self._settings, self._published, self._stage = settings, published, stage
        self._runs, self.policy = cache(self._new_runs), cache(self._tuned)
        self._terms = cache(self._new_terms)

    def claims(self, reading: Reading) -> list[Claim]:
        rules = Rules(**self._settings["rules"])
        return list(
            chou_claims(ChouCase(_Results(self, reading), self._published, rules, self._settings))
        )

    def runs(self, reading: Reading, shape: Sequence[int], tuning: bool = False) -> Runs:
        if self._stage == "screen":
            reading = replace(reading, steps=max(reading.steps, self._settings["stated"]["steps"]))
        return self._runs(Panel.under(reading, shape, self._settings["seed"]), tuning)

    def terms(self, reading: Reading, series: str) -> Floats:
        shape = tuple(self._settings["fig2_panel"])
        return self._terms(self.runs(reading, shape), self.policy(reading, shape, series))

    def _new_runs(self, panel: Panel, tuning: bool) -> Runs:
        sizes = self._settings[self._stage]
        seed_set, runs = (
            (f"{self._stage} tuning", "tuning_runs") if tuning else (self._stage, "runs")
        )
        return Runs(panel.samples(seed_set, sizes[runs]))

    def _tuned(self, reading: Reading, shape: tuple[int, ...], series: str) -> Policy:
        tried = candidates(series, self._settings["grid"], reading)
        return self.runs(reading, shape, tuning=True).best(series, tried, reading)[1]

    def _new_terms(self, runs: Runs, policy: Policy) -> Floats:
        return uncertainty_terms(policy, runs.samples, self._settings["fig2_steps"])


@dataclass
class _Results:
    lab: ChouLab
    reading: Reading

    def rewards(self, panel: Sequence[int], series: str, steps: Sequence[int]) -> Floats:
        runs, columns = self.lab.runs(self.reading, panel), np.array(steps) - 1
        return runs.curves(series, self.lab.policy(self.reading, tuple(panel), series))[:, columns]

    def terms(self, series: str) -> Floats:
        return self.lab.terms(self.reading, series)
