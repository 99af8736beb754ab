"""A researcher's own series in Figure 3 and Table 3, from the config's `extra_policies`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rebandit._utils.user_code import user_code_errors
from rebandit.evaluation.grid import grid_points
from rebandit.kernels.jit import is_builtin
from rebandit.specs.parse import candidates as tried_settings
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.chou2014.series import Candidate, started
from rebandit_papers.series_names import SYMBOLS


def extra_candidates(entry: Mapping[str, Any], reading: Reading) -> list[Candidate]:
    """Each point of the entry's grid and its policy. A built-in one gets the reading's ridge."""
    candidates = []
    for point in grid_points(entry.get("grid", {})):
        with user_code_errors():
            found: dict[str, Any] = tried_settings(entry["policy"], {}, point)
        greek: dict[str, Any] = {name: point[name] for name in SYMBOLS if name in point}
        words = ", ".join(f"{name}={value}" for name, value in point.items())
        for spec, policy in found.items():
            if is_builtin(type(policy)) and hasattr(policy, "ridge") and "ridge" not in spec:
                policy = replace(policy, ridge=reading.ridge)
            row = {**greek, "settings": words} if len(found) == 1 else {"settings": spec}
            candidates.append((row, started("", policy, reading)))
    return candidates
