"""One way to read section 4 of Chou et al.: its data, its tuning and its plots."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

# How many points the published curves have.
FIG1_POINTS, FIG3_POINTS = 30, 20
TABLE3_SERIES = ("linprucb", "linucb", "linprgreedy", "lingreedy")
_LAWS = {
    "ball": "contexts uniform in the unit ball",
    "uniform_length": "context lengths from U(0, 1)",
    "sphere": "contexts on the unit sphere",
    "positive": "context entries from U(0, 1), scaled to length 1",
}
_CRITERIA = {"early": "tuned on the early reward", "widest": "α held at its largest value"}


@dataclass(frozen=True)
class Reading:
    """The defaults are the paper's text. `eta_power` is 1 for Algorithm 1 and 2 for its prose.

    `criterion` picks parameters by the "final" reward, by the "early" one, or by the final one at
    the "widest" α. `alignment` takes the plotted points "as_plotted", or from the "first_step" on.
    """

    steps: int
    ridge: float
    noise: float
    law: str = "ball"
    eta_power: float = 1
    criterion: str = "final"
    alignment: str = "as_plotted"

    @classmethod
    def stated(cls, settings: Mapping[str, Any]) -> "Reading":
        """From the config's `chou2014` section."""
        return cls(settings["steps"], settings["ridge"], settings["noise"])

    def changed(self, changes: Mapping[str, Any]) -> "Reading":
        """`changes` are new values of fields, and a `steps_factor`."""
        fields = {name: changes[name] for name in changes if name in vars(self)}
        return replace(self, steps=round(self.steps * changes.get("steps_factor", 1)), **fields)

    def step_at(self, share: float) -> int:
        return max(1, round(share * self.steps))

    def plotted_steps(self, points: int) -> list[int]:
        """The step behind each point of a published curve."""
        if self.alignment == "first_step":
            return [min(1 + round(i * self.steps / points), self.steps) for i in range(points)]
        return [self.step_at((i + 1) / points) for i in range(points)]

    def alterations(self, stated: "Reading") -> list[str]:
        """Where it goes against the text."""
        words = {
            "law": _LAWS[self.law],
            "steps": f"T={self.steps:,}",
            "noise": f"noise ±{self.noise:g}",
            "criterion": _CRITERIA.get(self.criterion, ""),
        }
        return [text for name, text in words.items() if vars(self)[name] != vars(stated)[name]]

    def describe(self, stated: "Reading") -> str:
        choices = [
            f"λ={self.ridge:g}",
            *["fading by η²"] * (self.eta_power == 2),
            *["first point at step 1"] * (self.alignment == "first_step"),
        ]
        unstated, altered = f"unstated: {', '.join(choices)}", self.alterations(stated)
        return f"altered: {', '.join(altered)}; {unstated}" if altered else unstated
