"""What the workflow makes of the config's `yahoo` section: its sources and their jobs."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

STAND_IN = "simulated stand-in, not Yahoo data"
TABLES = {"table1": "r6a", "table2": "r6b", "table4": "r6a", "table5": "r6b"}

# A point of the grid takes seconds on R6B, and a hundredth of a second on R6A.
_R6B_POINTS_A_JOB = 14
_PORTION_JOBS = 4


class Source(NamedTuple):
    """A series of daily files and the protocol run on it."""

    data: str  # what every output says it was made from
    days: dict[str, str]
    visits: tuple[int, int]  # tuning and testing
    grid: dict[str, list[float]]
    jobs: dict[str, int]
    page: tuple[str, int, int, int] | None = None  # a stand-in's arguments to FrontPage
    truth_runs: Any = None


def source_of(settings: Mapping[str, Any], dataset: str, portions: bool = False) -> str:
    """The name of the source that serves for a data set's tables, or for Figure 3."""
    return dataset if settings[dataset] else f"{dataset}{'_long' * portions}_stand_in"


def sources(
    settings: Mapping[str, Any], seed: int, days_in: Callable[[str, str], dict[str, str]]
) -> dict[str, Source]:
    """Every source that the config calls for, by name. `days_in` lists a folder of real files."""
    found = {}
    for dataset, portions in (("r6a", False), ("r6b", False), ("r6b", True)):
        name = source_of(settings, dataset, portions)
        protocol = settings["full" if settings[dataset] else "stand_in"]
        visits, grid = (protocol["tuning_visits"], protocol["testing_visits"]), protocol["grid"]
        shared = (visits, grid, _jobs(dataset, grid, real=bool(settings[dataset])))
        if settings[dataset]:
            days = days_in(dataset, settings[dataset])
            found[name] = Source(f"Yahoo {dataset.upper()} files", days, *shared)
        else:
            days = {"simulated": f"results/yahoo/{name}/simulated.gz"}
            length = protocol["fig3_visits"] if portions else sum(visits)
            page = (dataset, length, protocol["portions"], seed)
            runs = protocol["truth_runs"]["fig3" if portions else dataset]
            found[name] = Source(STAND_IN, days, *shared, page, runs)
    return found


def _jobs(dataset: str, grid: Mapping[str, list[float]], real: bool) -> dict[str, int]:
    """How many jobs share each stage. Only R6B's pseudo-reward policies are worth splitting."""
    points = len(grid["alpha"]) * len(grid["beta"]) * len(grid["eta"])
    tuning, series = (-(-points // _R6B_POINTS_A_JOB), 2) if dataset == "r6b" else (1, 1)
    portions = _PORTION_JOBS if real else 1
    return {"tuning": tuning, "testing": series, "truth": series, "portions": portions}
