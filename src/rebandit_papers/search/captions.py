"""The captions of the search's table and figure."""

from collections.abc import Mapping
from typing import Any


def table_caption(config: Mapping[str, Any]) -> str:
    return f"{_search(config)} Finalists are confirmed on fresh seeds; readings.csv has all."


def figure_caption(config: Mapping[str, Any]) -> str:
    return f"{_search(config)} A mark is one reading, as screened."


def _search(config: Mapping[str, Any]) -> str:
    panels = ", ".join(str(tuple(panel)) for panel in config["search"]["chou2014"]["choose_on"])
    return (
        "The search of readings, on simulated data. A gap is the mean distance from a published "
        "curve, as a share of that curve, averaged over the curves (for Table 3, the median over "
        f"cells). Chou et al.'s readings are chosen on (d, K) = {panels} of Figure 3 or of Table "
        "3, and Nicol et al.'s on Figure 1; the other curves and cells are held out."
    )
