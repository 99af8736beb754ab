"""Trying a paper's claims under numbered readings, each run only as far as it is asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from rebandit.checks import Floats
from rebandit_papers.audit.chou_numbers import ChouCase
from rebandit_papers.audit.chou_prose import chou_claims
from rebandit_papers.audit.claims import KEY, Claim, try_claims
from rebandit_papers.audit.nicol_numbers import NewsCase
from rebandit_papers.audit.nicol_prose import news_claims
from rebandit_papers.audit.rules import Rules
from rebandit_papers.chou2014.data import Panel
from rebandit_papers.chou2014.mechanisms import traced_steps, uncertainty_terms
from rebandit_papers.chou2014.reading import Reading as ChouReading
from rebandit_papers.chou2014.runs import Runs, first_steps
from rebandit_papers.chou2014.series import candidates
from rebandit_papers.chou2014.starts import Player
from rebandit_papers.nicol2014.news_runs import NewsStudy
from rebandit_papers.nicol2014.news_tables import nearest_models, with_errors
from rebandit_papers.nicol2014.reading import Reading as NewsReading

# The bonus only picks among the forms of UCB, which are all run.
_ANY_BONUS: dict[str, Any] = {"bonus": "", "supplement_bonus": "", "models": ""}
_ONLINE = ("singles", "runs", "truths")


def try_readings(
    paper: str,
    stage: str,
    points: Mapping[int, tuple[Mapping[str, Any], str]],
    settings: Mapping[str, Any],
    published: Mapping[str, pd.DataFrame],
    wanted: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Every claim under each reading, or only the `wanted` pairs of a `number` and a claim.

    A point is its changes and its name. The `stage`, "screen" or "confirm", has its own seeds, and
    its sizes in the settings.
    """
    lab: Any = {"chou2014": ChouLab, "nicol2014": NewsLab}[paper](settings, published, stage)
    tables = []
    for number, (changes, name) in points.items():
        claims = lab.claims(lab.stated.changed(changes))
        if wanted is not None:
            keys = set(wanted.loc[wanted["number"] == number, KEY].itertuples(index=False))
            claims = [each for each in claims if (each.source, each.claim) in keys]
        tables.append(try_claims(claims, name).assign(number=number))
    return pd.concat(tables, ignore_index=True)


class ChouLab:
    """Readings share their runs where they can: in the screen, a shorter one takes their start."""

    def __init__(
        self, settings: Mapping[str, Any], published: Mapping[str, pd.DataFrame], stage: str
    ) -> None:
        self._settings, self._published, self._stage = settings, published, stage
        self.stated = ChouReading(**settings["stated"])
        self._runs, self.policy = cache(self._new_runs), cache(self._tuned)
        self._terms = cache(self._new_terms)

    def claims(self, reading: ChouReading) -> list[Claim]:
        rules, results = Rules(**self._settings["rules"]), _Results(self, reading)
        return list(chou_claims(ChouCase(results, self._published, rules, self._settings)))

    def runs(self, reading: ChouReading, shape: Sequence[int], tuning: bool = False) -> Runs:
        if self._stage == "screen":
            reading = replace(reading, steps=max(reading.steps, self._settings["stated"]["steps"]))
        panel = Panel.under(reading, shape, self._settings["seed"])
        return self._runs(panel, tuning, reading.tuning_steps if tuning else None)

    def terms(self, reading: ChouReading, series: str, late: bool) -> Floats:
        steps = traced_steps(self._settings["fig2_steps"], reading.steps, late)
        shape = tuple(self._settings["fig2_panel"])
        return self._terms(self.runs(reading, shape), self.policy(reading, shape, series), steps)

    def _new_runs(self, panel: Panel, tuning: bool, steps: int | None) -> Runs:
        sizes = self._settings[self._stage]
        if tuning:
            return Runs(
                first_steps(panel.samples(f"{self._stage} tuning", sizes["tuning_runs"]), steps)
            )
        return Runs(panel.samples(self._stage, sizes["runs"]))

    def _tuned(self, reading: ChouReading, shape: tuple[int, ...], series: str) -> Player:
        tried = candidates(series, self._settings["grids"][self._stage], reading)
        return self.runs(reading, shape, tuning=True).best(series, tried, reading)[1]

    def _new_terms(self, runs: Runs, policy: Player, steps: range) -> Floats:
        return uncertainty_terms(policy, runs.samples, steps)


@dataclass
class _Results:
    lab: ChouLab
    reading: ChouReading

    def rewards(self, panel: Sequence[int], series: str, steps: Sequence[int]) -> Floats:
        runs, columns = self.lab.runs(self.reading, panel), np.array(steps) - 1
        if series == "oracle":
            return runs.oracle()[:, columns]
        return runs.curves(series, self.lab.policy(self.reading, tuple(panel), series))[:, columns]

    def terms(self, series: str, late: bool = False) -> Floats:
        return self.lab.terms(self.reading, series, late)


class NewsLab:
    def __init__(
        self, settings: Mapping[str, Any], published: Mapping[str, pd.DataFrame], stage: str
    ) -> None:
        self._settings, self._published, self._stage = settings, published, stage
        self.stated = NewsReading(**settings["stated"])
        self._table = cache(self._run)

    def claims(self, reading: NewsReading) -> list[Claim]:
        rules, results = Rules(**self._settings["rules"]), partial(self._results, reading)
        return list(news_claims(NewsCase(reading, results, self._published, rules)))

    def _results(self, reading: NewsReading, name: str) -> pd.DataFrame:
        pool: list[int] = []
        if reading.models == "one" and name != "singles":
            singles, nearest = self._results(reading, "singles"), self._settings["nearest"]
            pool = nearest_models(singles, self._published["fig1"], reading.bonus, nearest)
        return self._shared(replace(reading, **_ANY_BONUS), tuple(pool), name)

    def _shared(self, reading: NewsReading, pool: tuple[int, ...], name: str) -> pd.DataFrame:
        return self._table(
            replace(reading, jitter_constant=True) if name in _ONLINE else reading, pool, name
        )

    def _run(self, reading: NewsReading, pool: tuple[int, ...], name: str) -> pd.DataFrame:
        given = {**self._settings, **self._settings[self._stage]}
        alpha, seed, logs = given["alpha"], given["seed"], given["logs"]
        study = NewsStudy(
            reading.model, alpha, reading.ridge, seed, reading.jitter_constant, pool, self._stage
        )
        if name == "singles":
            return study.singles(given["singles"], given["single_runs"], given["steps"])
        if name == "runs":
            return study.learning_runs(given["runs"], given["steps"])
        if name == "twice":
            return study.twice(**given["twice"], jitter=given["jitter"])
        if name == "truths":
            sizes = sorted({*given["sizes"], *given["sweep"]["sizes"]})
            return study.truths(logs, sizes, given["truth_runs"])
        if name == "sweep":
            estimates = study.sweep(range(logs), **{**given["sweep"], "replicates": 1})
        else:
            bandwidths = {"bred_no_jitter": 0, "bred_jitter": given["jitter"]}
            estimates = study.offline(range(logs), given["sizes"], bandwidths, given["replicates"])
        return with_errors(estimates, self._shared(reading, pool, "truths"))
