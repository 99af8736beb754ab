"""One way to read section 4 of Chou et al.: its data, its learners, its tuning and its plots."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

# How many points the published curves have.
FIG1_POINTS, FIG3_POINTS = 30, 20
TABLE3_SERIES = ("linprucb", "linucb", "linprgreedy", "lingreedy")
STARTS = ("none", "linucb", "all")
# The share of a run on which the criterion "early" is taken.
_EARLY = 0.1


@dataclass(frozen=True)
class Reading:
    """The defaults are the paper's text. `eta_power` is 1 for Algorithm 1 and 2 for its prose.

    `criterion` picks parameters by the "final" reward, by the "early" one, or by the final one at
    the "widest" α. `alignment` takes the plotted points "as_plotted", or from the "first_step" on.
    `start` says who plays each arm once before choosing: "none", "linucb" or "all".
    """

    steps: int
    ridge: float
    noise: float
    law: str = "ball"
    eta_power: float = 1
    criterion: str = "final"
    alignment: str = "as_plotted"
    start: str = "none"
    tuning_steps: int | None = None  # if only the start of a run counts in the tuning
    greedy_ridge: float | None = None  # LinGreedy's λ, if it has one of its own

    @classmethod
    def configured(cls, settings: Mapping[str, Any]) -> "Reading":
        """From the config's `chou2014` section."""
        return cls(settings["steps"], settings["ridge"], settings["noise"])

    def changed(self, changes: Mapping[str, Any]) -> "Reading":
        """`changes` are new values of fields, and a `steps_factor`."""
        fields = {name: changes[name] for name in changes if name in vars(self)}
        return replace(self, steps=round(self.steps * changes.get("steps_factor", 1)), **fields)

    @property
    def tuned_at(self) -> int:
        """The step up to which rewards count in the tuning."""
        last = self.step_at(_EARLY if self.criterion == "early" else 1)
        return min(last, self.tuning_steps or last)

    def step_at(self, share: float) -> int:
        return max(1, round(share * self.steps))

    def plotted_steps(self, points: int) -> list[int]:
        """The step behind each point of a published curve."""
        if self.alignment == "first_step":
            return [min(1 + round(i * self.steps / points), self.steps) for i in range(points)]
        return [self.step_at((i + 1) / points) for i in range(points)]
