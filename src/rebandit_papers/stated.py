"""Naming a set-up's departures from what its paper states, which is in published/set_ups.yaml."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from rebandit_papers.chou2014.reading import Reading as ChouReading
from rebandit_papers.nicol2014.reading import Reading as NewsReading
from rebandit_papers.yahoo.plan import Source

STATED, UNSTATED, ALTERED = "stated", "unstated", "altered"
FILE = Path(__file__).parents[2] / "resources/published/set_ups.yaml"


class SetUp(NamedTuple):
    """The `values` that are run, for some points of the paper's `experiment`."""

    experiment: str
    values: Mapping[str, Any]

    def changed(self, **values: Any) -> "SetUp":
        return self._replace(values={**self.values, **values})

    def reading(self, unchanged: str = STATED) -> str:
        """Each departure: first those against the text, then other choices where it is open.

        >>> SetUp("chou2014", {"steps": 300, "noise": 0.05, "ridge": 10}).reading()
        'altered: T=300; unstated: λ=10'
        >>> SetUp("chou2014", {"steps": 1000, "ridge": 1.0}).reading()
        'stated'
        """
        found = ((kind, self._words(kind)) for kind in (ALTERED, UNSTATED))
        return "; ".join(f"{kind}: {words}" for kind, words in found if words) or unchanged

    def caption(self) -> str:
        """The reading, and the open points that are as the rule fixes them."""
        reading, ruled = self.reading("as stated"), self._words(STATED)
        return f"{reading}. Left open, and fixed by rule: {ruled}" if ruled else reading

    def departures(self) -> str:
        """A sentence for the caption of a set-up that is partly ours, if there are any."""
        return f" Departures from the paper: {reading}." if (reading := self.reading("")) else ""

    def _words(self, kind: str) -> str:
        points = _experiments()[self.experiment]
        if unknown := self.values.keys() - points.keys():
            raise KeyError(f"{FILE.name} has no {sorted(unknown)} under {self.experiment}")
        return ", ".join(
            _say(point["words"], self.values[name])
            for name, point in points.items()
            if name in self.values and _kind(point, self.values[name]) == kind
        )


def stated_value(experiment: str, point: str) -> Any:
    return _experiments()[experiment][point]["value"]


def chou_set_up(reading: ChouReading, chou: Mapping[str, Any]) -> SetUp:
    """Under a reading and the config's `chou2014` section."""
    grid = {name: sorted(chou["grid"][name]) for name in ("alpha", "beta", "eta")}
    sizes = {"runs": chou["runs"], "panels": sorted(chou["panels"])}
    return SetUp("chou2014", {**vars(reading), **grid, **sizes})


def news_set_up(reading: NewsReading, nicol: Mapping[str, Any]) -> SetUp:
    """Under a reading and the config's `nicol2014` section."""
    values = {**vars(reading), "alpha": nicol["alpha"], "jitter": nicol["jitter"]}
    if reading.supplement_bonus == reading.bonus:
        del values["supplement_bonus"]
    return SetUp("nicol2014", {**values, "longest": max(nicol["sizes"])})


def tables_set_up(source: Source) -> SetUp:
    """Of Chou et al.'s tables on Yahoo's logs."""
    sizes = dict(zip(("tuning_visits", "testing_visits"), source.visits, strict=True))
    return SetUp(
        "chou2014_yahoo", {**sizes, **{name: sorted(each) for name, each in source.grid.items()}}
    )


def portions_set_up(protocol: Mapping[str, Any]) -> SetUp:
    """Of Nicol et al.'s Figure 3, from the config's `yahoo.fig3`."""
    return SetUp("nicol2014_yahoo", {**protocol["ucb"], "permutations": protocol["permutations"]})


def configured_set_ups(config: Mapping[str, Any]) -> list[SetUp]:
    """Of both papers' simulations: as the config has them, and under each chosen reading."""
    chou, nicol = config["chou2014"], config["nicol2014"]
    linear, news = ChouReading.configured(chou), NewsReading.configured(nicol)
    chosen = map(linear.changed, chou["chosen"].values())
    return [
        *(chou_set_up(each, chou) for each in [linear, *chosen]),
        *(news_set_up(each, nicol) for each in [news, news.changed(nicol["chosen"])]),
    ]


def config_departures(config: Mapping[str, Any]) -> list[str]:
    """A line for each paper whose simulations the config does not run as stated."""
    chou, nicol = config["chou2014"], config["nicol2014"]
    readings = {
        "Chou et al.": chou_set_up(ChouReading.configured(chou), chou).reading(),
        "Nicol et al.": news_set_up(NewsReading.configured(nicol), nicol).reading(),
    }
    return [
        f"The config departs from the set-up of {paper} ({reading})."
        for paper, reading in readings.items()
        if reading != STATED
    ]


@cache
def _experiments() -> dict[str, Any]:
    return yaml.safe_load(FILE.read_bytes())


def _kind(point: Mapping[str, Any], value: Any) -> str | None:
    """None for a value that the text gives, which needs no mention."""
    others = point.get("open", [])
    if _same(value, point["value"]):
        return STATED if others else None
    return UNSTATED if others is True or any(_same(value, each) for each in others) else ALTERED


def _same(value: Any, stated: Any) -> bool:
    # A square root is written to a few digits.
    if isinstance(value, float) and isinstance(stated, float):
        return math.isclose(value, stated, rel_tol=1e-4)
    return bool(value == stated)


def _say(words: str | Mapping[Any, str], value: Any) -> str:
    return (words if isinstance(words, str) else words.get(value) or words["other"]).format(value)
