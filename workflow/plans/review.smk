# What rules/review.smk reads: raw inputs, the article's text and the notebooks.

import re

from rebandit_papers.presentation import notebook_inputs
from rebandit_papers.presentation.notices import is_long_run, with_records
from rebandit_papers.provenance import public_config, versions

OWN_WORK = {"evaluations", "experiments"}
# By a name that is the same on every machine.
RAW_INPUTS = {
    **{
        path.relative_to(ROOT).as_posix(): resource(path.relative_to(ROOT / "resources"))
        for path in sorted([*(ROOT / "resources").rglob("[!.]*.csv*"), stated.FILE])
    },
    **{
        f"yahoo/{name}/{Path(day).name}": str(day)
        for name, table in (("r6a", "table1"), ("r6b", "table2"))
        if config["yahoo"][name]
        for day in YAHOO_SOURCES[YAHOO_TABLES[table]].days.values()
    },
}
ARTICLE_TEXT = sorted(os.path.relpath(path) for path in (ROOT / "article").glob("[!.]*"))
ARTICLE_LONG_FILES = [
    *AUDITED_LONG_TABLES,
    "search/readings.csv",
    "real_data/web_visits.csv",
    "real_data/labelled_policies.csv",
    "real_data/replay_and_bred.csv",
    "real_data/replay_and_bred.pdf",
    "evaluation/study.csv",
]


def article_outputs():
    """The outputs that the article may show. Measured times would change it on every run."""
    shown = r"paper_outputs/(?!.*times).*\.(csv|pdf)"
    return [path for path in default_outputs() if re.fullmatch(shown, path)]


def notebook_file(wildcards):
    return os.path.relpath(ROOT / f"notebooks/{wildcards.notebook}.ipynb")


def notebook_outputs(wildcards):
    names = notebook_inputs.shown_files(notebook_file(wildcards))
    return [f"paper_outputs/{name}" for name in names if not is_long_run(name)]


def notebook_long_files(wildcards):
    names = filter(is_long_run, notebook_inputs.shown_files(notebook_file(wildcards)))
    return as_they_stand(*with_records(names))(wildcards)
