"""Published curves and cells as claims, and controls that show what their rule rejects."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from rebandit.checks import Floats
from rebandit_papers.audit.claims import Claim
from rebandit_papers.audit.rules import Finding, Rules, relative_gap

# Published curves that lie closer than this are too alike to be wrong answers for each other.
DISTINCT = 0.2
_WINDOWS = 4


class Curve(NamedTuple):
    """`match` compares our runs of this series and panel with any published rows of the figure."""

    source: str
    panel: str
    series: str
    name: str
    published: pd.DataFrame
    match: Callable[[pd.DataFrame], Finding]
    evidence: tuple[str, ...]

    def claim(self) -> Claim:
        last, test = self.published.iloc[-1], partial(self.match, self.published)
        if "plus_minus" in last:
            says = f"{last['value']:.3f} ± {last['plus_minus']:.3f}"
            return Claim("cell", self.name, self.source, says, test, self.evidence)
        says = f"ends at {last['value']:.3f}"
        return Claim("curve", self.name, self.source, says, test, self.evidence)


def term_curve(
    rules: Rules, label: str, terms: Callable[[], Floats], published: pd.DataFrame
) -> Curve:
    """A curve of Figure 2. `terms` gives our runs, when they are asked for."""
    name, match = f"Uncertainty term of {label}", partial(_terms, rules, terms)
    return Curve("Figure 2", "", label, name, published, match, ("chou_fig2",))


def _terms(rules: Rules, terms: Callable[[], Floats], published: pd.DataFrame) -> Finding:
    """We lack the contexts of the paper's one run, so quartiles in each quarter are compared."""
    ours = terms()[:, : len(published)]
    both = np.vstack([published["value"].to_numpy()[: ours.shape[1]], ours])
    windows = np.array_split(both, min(_WINDOWS, both.shape[1]), axis=1)
    quartiles = np.hstack([np.quantile(each, [0.25, 0.5, 0.75], axis=1).T for each in windows])
    return rules.among(quartiles[1:], quartiles[0])


def controls(curves: Sequence[Curve]) -> pd.DataFrame:
    """Each of our curves against its own published one, another series' and another panel's."""
    names = {
        (True, True): "its own",
        (False, True): "another series'",
        (True, False): "another panel's",
    }
    rows = []
    for ours, theirs in product(curves, curves):
        against = names.get((ours.series == theirs.series, ours.panel == theirs.panel))
        if against and ours.source == theirs.source:
            apart = relative_gap(*(each.published["value"].to_numpy() for each in (ours, theirs)))
            # A curve of ours that is itself wrong may rightly match another.
            distinct = apart > DISTINCT and bool(ours.match(ours.published).holds)
            accepted = ours.match(theirs.published).holds
            rows.append((ours.source, against, 1, accepted, distinct, accepted and distinct))
    counts = ["pairs", "accepted", "distinct", "distinct_accepted"]
    table = pd.DataFrame(rows, columns=["source", "against", *counts])
    return table.groupby(["source", "against"], sort=False).sum().reset_index()
