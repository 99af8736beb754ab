"""A click log made from msweb, for the how-to: python -m rebandit_papers.real_data.web_log FILE

The users and their visits are real. The logging is simulated: each user is recommended one area at
random, and is taken to click if they did visit it.
"""

import sys
from pathlib import Path

import pandas as pd

from rebandit._utils import seeds

_VISITS = Path(__file__).parents[3] / "resources/behaviour/msweb.csv.gz"
_FEATURES, _ARMS = 7, 8


def web_log(seed: int = 0) -> pd.DataFrame:
    """The features are visits to the most popular areas, and the arms are the next most popular."""
    visits, rng = pd.read_csv(_VISITS, keep_default_na=False), seeds.generator(seed, "web log")
    areas = visits["area"].value_counts().index[: _FEATURES + _ARMS]
    visited = pd.crosstab(visits["user"], visits["area"])[areas].clip(upper=1)
    visited = visited.sample(frac=1, random_state=rng).reset_index(drop=True)
    shown = rng.integers(_FEATURES, len(areas), len(visited))
    clicks = visited.to_numpy()[visited.index, shown]
    features = visited.iloc[:, :_FEATURES].add_prefix("visited ").rename_axis(columns=None)
    return pd.concat([pd.DataFrame({"area": areas[shown], "click": clicks}), features], axis=1)


if __name__ == "__main__":
    with Path(sys.argv[1]).open("x", encoding="utf-8", newline="") as file:
        web_log().to_csv(file, index=False, lineterminator="\n")
