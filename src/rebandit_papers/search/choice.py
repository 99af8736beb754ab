"""Ranking readings on one part of the published evidence, with the rest held out."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from rebandit_papers.audit.chou_numbers import panel_name
from rebandit_papers.audit.claims import KEY, NUMBERS, is_altered


class Target(NamedTuple):
    """A reading is chosen on the mean gap of some curves of `source`, and judged on `rest`."""

    paper: str
    source: str
    rest: tuple[str, ...]
    ignored: tuple[str, ...] = ()


TARGETS = {
    "figures": Target("chou2014", "Figure 3", ("Figure 1", "Figure 2", "Figure 3")),
    # The table's LinGreedy earns what Figure 3's does, and so comes from other data than the rest.
    "table": Target("chou2014", "Table 3", ("Table 3",), ("LinGreedy",)),
    "news": Target("nicol2014", "Figure 1", ("Figure 2", "supplement, Figure 1")),
}


def scores(
    trials: pd.DataFrame, name: str, points: Sequence[Mapping[str, Any]], search: Mapping[str, Any]
) -> pd.DataFrame:
    """A row for each reading that was tried on all of a target's evidence, the best first."""
    target = TARGETS[name]
    numbers = _evidence(trials, target)
    numbers = numbers[
        numbers.groupby("number")["gap"].transform("size") == len(numbers[KEY].drop_duplicates())
    ]
    panels = tuple(map(panel_name, search[target.paper].get("choose_on", []))) or ("",)
    chooses = (numbers["source"] == target.source) & numbers["claim"].str.endswith(panels)
    parts = {
        part: rows.groupby("number").agg(
            gap=("gap", "mean"), matched=("holds", "sum"), of=("holds", "size")
        )
        for part, rows in (("choosing", numbers[chooses]), ("held_out", numbers[~chooses]))
    }
    table = pd.concat([rows.add_prefix(f"{part}_") for part, rows in parts.items()], axis=1)
    changes = [
        sum(value != points[0].get(axis) for axis, value in points[n].items()) for n in table.index
    ]
    table["score"] = table["choosing_gap"] + search["cost_of_a_change"] * pd.Series(
        changes, table.index
    )
    table = table.join(numbers.groupby("number")["reading"].first()).reset_index()
    return table.assign(target=name).sort_values(["score", "number"], ignore_index=True)


def to_confirm(
    screened: pd.DataFrame,
    as_stated: pd.DataFrame,
    paper: str,
    points: Sequence[Mapping[str, Any]],
    search: Mapping[str, Any],
) -> pd.DataFrame:
    """Pairs of a reading and a claim, and whether the reading is a target's `finalist`.

    Every claim is confirmed under every faithful reading. One in prose that fails as stated is also
    confirmed under the altered readings that did best on it.
    """
    pairs = []
    for name, target in TARGETS.items():
        if target.paper == paper:
            # Readings that differ only where the target cannot feel it would fill the places.
            ranked = scores(screened, name, points, search).drop_duplicates("choosing_gap")
            best = ranked["number"].head(search["finalists"])
            pairs.append(_evidence(screened[screened["number"].isin(best)], target))
    finalists = pd.concat(pairs).assign(finalist=True)
    failed = screened.merge(as_stated.loc[~as_stated["holds"], KEY])
    failed = failed[is_altered(failed) & ~failed["kind"].isin(NUMBERS)]
    failed = failed.sort_values(["holds", "gap", "number"], ascending=[False, True, True])
    hopes = failed.drop_duplicates([*KEY, "ours"]).groupby(KEY).head(search["hopes"])
    others = pd.concat([hopes, screened[~is_altered(screened)]]).assign(finalist=False)
    wanted = pd.concat([finalists, others])[["number", *KEY, "finalist"]]
    return wanted.drop_duplicates(["number", *KEY])


def shares(screened: pd.DataFrame) -> pd.DataFrame:
    """For each claim: under how many of the screened readings it held."""
    counts = screened.groupby(KEY, sort=False)["holds"].agg(holds="sum", readings="size")
    return counts.reset_index()


def _evidence(trials: pd.DataFrame, target: Target) -> pd.DataFrame:
    numbers = trials["kind"].isin(NUMBERS) & ~trials["claim"].str.startswith(target.ignored)
    return trials[numbers & trials["source"].isin([target.source, *target.rest])]
