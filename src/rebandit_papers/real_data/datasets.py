"""The real data on which the papers' protocols are run. Every arm's reward is known in each."""

from typing import NamedTuple

DATA = "real data, simulated logging"


class Dataset(NamedTuple):
    label: str
    file: str


DATASETS = {
    "web_visits_r6a": Dataset("web visits, R6A's shape", "behaviour/msweb.csv.gz"),
    "web_visits_r6b": Dataset("web visits, R6B's shape", "behaviour/msweb.csv.gz"),
    "letter": Dataset("letter", "labelled/letter.csv.gz"),
    "satimage": Dataset("satimage", "labelled/satimage.csv.gz"),
}
# An experiment may also use these.
SHIPPED_FILES = {
    **{name: dataset.file for name, dataset in DATASETS.items()},
    **{name: f"labelled/{name}.csv.gz" for name in ("digits", "vowel", "shuttle")},
    "insurance": "behaviour/insurance.csv.gz",
}
# The tables of Chou et al.'s protocol, and the data sets in each.
TESTED_TABLES = {
    "web_visits": ["web_visits_r6a", "web_visits_r6b"],
    "labelled_policies": ["letter", "satimage"],
}
