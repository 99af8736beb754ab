"""All that an experiment gives: its tables, its figures, and a notebook that shows them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, writes

from rebandit._utils.files import write_text
from rebandit._utils.formatting import printable
from rebandit_papers.experiments import tables
from rebandit_papers.experiments.figures import draw_curves
from rebandit_papers.presentation.notebook_pages import execute, write_page
from rebandit_papers.presentation.style import save_figure
from rebandit_papers.presentation.tables import markdown_text, write_table
from rebandit_papers.tidy import write_csv

_BANDS = "over {runs:,} fresh runs. Bands are {percent} intervals for each curve and step alone."
_CAPTIONS = {
    "summary": "Means of {runs:,} fresh runs of {steps:,} steps, ± 1 standard error. Regret is "
    "summed over the steps. Differences are paired by run; in each environment, all their "
    "intervals hold at once with probability {percent} (Student's t, Bonferroni).",
    "reward": f"Mean reward up to each step, {_BANDS}",
    "regret": f"Regret summed up to each step, {_BANDS}",
    "settings": "Each listed setting's mean reward in {tuning_runs:,} tuning runs, ± 1 standard "
    "error. The winner's is flattered by the choice, so the summary has other runs.",
    "estimators": "Each policy at its chosen setting, estimated from {logs:,} uniform logs of "
    "{steps:,} events. The truth is its mean reward online over as many steps. Bias has a "
    "{percent} interval, error is the mean absolute one, and coverage the share of logs whose "
    "interval holds the truth. Built-in intervals aim at {percent}, unless given a level.",
}
_YLABELS = {"reward": "mean reward so far", "regret": "regret against\nthe {regret_against}"}
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def present(entry: Mapping[str, Any], runs: tables.Runs, logs: Any, folder: Path) -> None:
    labels, level = entry["policies"], entry["level"]
    captions = {n: c.format(**entry, percent=f"{100 * level:g}%") for n, c in _CAPTIONS.items()}
    made = {"summary": tables.summary(runs, labels, level), "settings": tables.settings(runs)}
    made["estimators"] = tables.estimators(logs, level)
    for name, table in made.items():
        paths = [folder / f"{name}.{suffix}" for suffix in ("csv", "md", "tex")]
        caption = captions[name] if len(table) else f"This experiment has no list of {name}."
        write_table(table, tables.readable(name, table, labels), paths, caption)
    about = {environment: own for (environment, _), own in runs.items()}
    for name, ylabel in _YLABELS.items():
        write_csv(table := tables.curves(runs, name, level), folder / f"{name}.csv")
        figure = draw_curves(table, labels, [ylabel.format(**own) for own in about.values()])
        save_figure(figure, [folder / f"{name}.pdf", folder / f"{name}.png"], captions[name])
    notes = [f"Environment {name} has {' '.join(own['notes'])}" for name, own in about.items()]
    _write_notebook(
        [name for name in captions if name in _YLABELS or len(made[name])], notes, folder
    )


def _write_notebook(shown: list[str], notes: list[str], folder: Path) -> None:
    cells = [new_markdown_cell(f"# Experiment {markdown_text(folder.name)}")]
    cells.append(new_code_cell("from IPython.display import Image, Markdown"))
    for name in shown:
        cells.append(new_markdown_cell(f"## {name.capitalize()}\n\n[{name}.csv]({name}.csv)"))
        if name in _YLABELS:
            cells.append(new_code_cell(f'Image("{name}.png", alt="{name} curves")'))
        else:
            cells.append(new_code_cell(f'Markdown(filename="{name}.md")'))
    lines = ["## Environments", *(markdown_text(printable(note)) for note in notes)]
    cells.append(new_markdown_cell("\n\n".join(lines)))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # in place of a random one
    notebook = new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})
    write_page(notebook, execute(notebook, folder), folder / "experiment.html")
    write_text(writes(notebook), folder / "experiment.ipynb")
