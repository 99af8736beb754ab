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


def fig1_panel(chou: Mapping[str, Any], name: str) -> list[int]:
    """The paper gives none. The config's is fitted, so the reading "stated" takes the first."""
    return chou["panels"][0] if name == STATED else chou["fig1_panel"]


def chou_set_up(
    reading: ChouReading, chou: Mapping[str, Any], subject: str = "", name: str = ""
) -> SetUp:
    """Under a reading of this `name`, and the config's `chou2014` section.

    The `subject` "fig1" or "fig2" adds the points that only that figure has.
    """
    grid = {axis: sorted(chou["grid"][axis]) for axis in ("alpha", "beta", "eta")}
    sizes = {"runs": chou["runs"], "panels": sorted(chou["panels"])}
    own: dict[str, dict[str, Any]] = {
        "fig1": {"panel": fig1_panel(chou, name)},
        "fig2": {"panel": chou["fig2_panel"], "fig2_steps": chou["fig2_steps"]},
    }
    return SetUp("chou2014", {**vars(reading), **grid, **sizes, **own.get(subject, {})})


def figure_readings(
    reading: ChouReading, chou: Mapping[str, Any], name: str = ""
) -> dict[str, str]:
    """By a claim's source, for the two figures that have points of their own."""
    return {f"Figure {n}": chou_set_up(reading, chou, f"fig{n}", name).reading() for n in (1, 2)}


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


def configured_readings(config: Mapping[str, Any], subject: str) -> set[str]:
    """Those that a figure of either paper has: as the config stands, and under each chosen one."""
    chou, nicol = config["chou2014"], config["nicol2014"]
    linear, news = ChouReading.configured(chou), NewsReading.configured(nicol)
    changes = {STATED: {}, **chou["chosen"]}
    set_ups = [
        *(chou_set_up(linear.changed(changes[name]), chou, subject, name) for name in changes),
        *(news_set_up(each, nicol) for each in (news, news.changed(nicol["chosen"]))),
    ]
    return {each.reading() for each in set_ups}


def config_departures(config: Mapping[str, Any]) -> list[str]:
    """A line for each way in which the config does not run a paper's simulations as stated."""
    chou, nicol = config["chou2014"], config["nicol2014"]
    linear = ChouReading.configured(chou)
    common = chou_set_up(linear, chou).reading()
    readings = {
        "Chou et al.": common,
        **{
            f"Chou et al.'s {figure}": reading
            for figure, reading in figure_readings(linear, chou, STATED).items()
            if reading != common
        },
        "Nicol et al.": news_set_up(NewsReading.configured(nicol), nicol).reading(),
    }
    return [
        f"The config departs from the set-up of {part} ({reading})."
        for part, reading in readings.items()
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
