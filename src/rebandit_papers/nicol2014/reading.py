"""One way to read Nicol et al.'s experiments on the news model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

_MODEL = ("relevant_features", "noise_sd", "weight_sd", "intercept", "shuffled")
_SPREADS = {"noise_sd": 1 / 2, "weight_sd": 1 / 5}


@dataclass(frozen=True)
class Reading:
    """The model's settings, LinUCB's `ridge`, and UCB's bonus in Figure 1 and in the supplement.

    `models` is "many", a fresh one for each run, or "one": runs take in turn the few single models
    that come nearest to the published Figure 1.
    """

    relevant_features: int
    noise_sd: float
    weight_sd: float
    intercept: bool
    shuffled: bool
    ridge: float
    bonus: str
    supplement_bonus: str
    jitter_constant: bool = True
    models: str = "many"

    @classmethod
    def configured(cls, settings: Mapping[str, Any]) -> "Reading":
        """From the config's `nicol2014` section."""
        bonuses = {
            "bonus": settings["bonus"]["fig1"],
            "supplement_bonus": settings["bonus"]["supp_fig1"],
        }
        return cls(**settings["model"], ridge=settings["ridge"], **bonuses)

    @property
    def model(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in _MODEL}

    @property
    def policies(self) -> list[str]:
        return list(dict.fromkeys(["linucb", f"ucb_{self.bonus}", f"ucb_{self.supplement_bonus}"]))

    def changed(self, changes: Mapping[str, Any]) -> "Reading":
        """New values of fields. A `bonus` serves both figures.

        `variances` says whether the paper's 1/2 and 1/5 are those or standard deviations.
        """
        fields = {name: changes[name] for name in changes if name in vars(self)}
        if "bonus" in changes:
            fields["supplement_bonus"] = changes["bonus"]
        if "variances" in changes:
            power = 0.5 if changes["variances"] else 1
            fields |= {name: round(spread**power, 8) for name, spread in _SPREADS.items()}
        new = replace(self, **fields)
        return new if new.intercept else replace(new, jitter_constant=True)
