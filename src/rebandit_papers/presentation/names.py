"""How the series of the CSV files are named in figures and tables."""

from rebandit_papers.series_names import SERIES_NAMES

LABELS = {
    **SERIES_NAMES,
    "full_information_loud": "LinUCB, full, with louder noise",
    "lints": "LinTS",
    "uniform": "Uniform",
    "random": "Uniform",
    "suplinucb": "SupLinUCB",
    "suplinprucb": "SupLinPRUCB",
    "bred": "BRED",
    "bred_best": "BRED tuned in hindsight",
    "bred_windowed": "BRED in windows",
    "apart": "a fresh learner in each window",
    "carried": "one learner through all windows",
    "start_none": "no arm tried first",
    "start_linucb": "LinUCB tries each arm first",
    "start_all": "both do",
    "evaluate": "evaluate",
    "default": "the default learner",
    "nothing_better": "nothing beats the logger",
    "something_better": "other environments",
    "oracle": "oracle",
}


def label(series: str) -> str:
    """A series that is not listed here goes by its own name."""
    return LABELS.get(series, series)
