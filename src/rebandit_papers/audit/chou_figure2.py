"""Figure 2 under the parameters that suit it best: the paper does not say that they were tuned."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from rebandit_papers.audit.claims import Claim, try_claims
from rebandit_papers.audit.curves import term_curve
from rebandit_papers.audit.rules import Rules
from rebandit_papers.chou2014.data import Panel
from rebandit_papers.chou2014.mechanisms import uncertainty_terms
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.chou2014.series import candidates
from rebandit_papers.chou2014.starts import Player
from rebandit_papers.environments.sample import Sample
from rebandit_papers.series_names import SERIES_NAMES, SYMBOLS

_SCREENED_RUNS = 4


def fitted_claims(
    settings: Mapping[str, Any], words: str, published: pd.DataFrame, seed: int
) -> Iterator[Claim]:
    """Each curve on the stated data, at its nearest grid point, judged on fresh seeds."""
    stated = Reading(**settings["stated"])
    panel = replace(Panel.under(stated, settings["fig2_panel"], seed), steps=settings["fig2_steps"])
    screen = list(panel.samples("figure 2 screen", _SCREENED_RUNS))
    fresh = list(panel.samples("figure 2", settings["fresh_runs"]))

    rules = Rules(**settings["rules"])

    def claim(series: str, policy: Player, samples: Sequence[Sample]) -> Claim:
        terms = partial(uncertainty_terms, policy, samples, range(panel.steps))
        rows = published[published["series"] == series]
        return term_curve(rules, SERIES_NAMES[series], terms, rows).claim()

    for series in published["series"].unique():
        tried = candidates(series, settings["grid"], stated)
        screened = try_claims(claim(series, policy, screen) for _, policy in tried)
        point, policy = tried[screened["gap"].argmin()]
        at = ", ".join(f"{SYMBOLS[name]}={point[name]:g}" for name in SYMBOLS if name in point)
        reading = f"{words}; {at}, the nearest of {len(tried)} grid points"
        yield claim(series, policy, fresh)._replace(reading=reading)
