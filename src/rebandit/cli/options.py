"""The options that several commands share."""

import re
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

FILE = click.Path(dir_okay=False, path_type=Path)
_OTHER_FORMS = [
    ("linucb:alpha=[0.1,0.5]", "the best of a list of settings"),
    ("always:LABEL", "one arm for everyone"),
    ("fixed:FILE", "a table with a column of probabilities for each arm"),
    ("mymodule:MyPolicy", "your class with select and update; settings follow a colon"),
    ("mymodule:model", "your trained model with predict or predict_proba"),
    ("agent.npz", "a saved agent, as it stands (evaluate only)"),
    ("POLICY+scaled", "sees features and rewards in standard units"),
    ("POLICY+try:rate=[1,2]", "the best of a list of settings, for your class too"),
    ("POLICY+delayed:batch=100", "rewards that arrive in batches, or after a delay"),
    ("POLICY+warmstart:LOG", "trained first on an earlier log"),
]
_COLUMNS = {
    "arm": "The arm shown. [found as: arm, action, item_id]",
    "reward": "Its reward. [found as: reward, click]",
    "cost": "A column to negate, in place of the reward.",
    "count": "The number of events that a row stands for.",
    "propensity": "The probability of that arm. [found as: propensity, pscore, propensity_score]",
    "time": "When it happened. [found as: timestamp, time, date]",
    "pool": "The arms on offer, as a|b|c. [found as: pool, candidates]",
    "cluster": "Whose event it is, so that intervals allow for repeats. [found as: user_id]",
    "weight": "How much the row counts, as in a survey. [found as: sample_weight]",
    "position": "The arm's slot on a page of several, the lowest first. [found as: position, slot]",
    "page": "Which view of a page the row is part of. [found as: page_id, request_id]",
}
_COLUMN_LISTS = {
    "features": "Use only these columns as features.",
    "ignore": "Leave these columns out.",
    "categorical": "One-hot code these columns, though they hold numbers or identifiers.",
    "item-columns": "These columns describe the item shown, and become the arms' features.",
}
_FLAGS = {
    "scale": "Scale numeric features to mean 0 and variance 1.",
    "sort-by-time": "Sort the events by the time column.",
    "drop-bad-rows": "Drop and count rows with a missing or mistyped value.",
    "fill-missing": "Give a feature's missing number the mean, and a flag that says so.",
    "estimate-propensities": "Estimate the propensities from the features, by cross-fitting.",
}


def _split_names(_: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    # A backslash keeps a comma inside a name.
    parts = (part.strip() for each in given for part in re.split(r"(?<!\\),", each))
    names = tuple(part.replace(r"\,", ",") for part in parts if part)
    return None if option.name == "features" and not given else names


def _split_shares(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> Any:
    # A comma ends a share only after its number, so an arm's name may hold one.
    pairs = [pair for each in given for pair in re.findall(r"(.+?)=([^=,]*)(?:,|$)", each)]
    try:
        shares = {name.strip(): float(share.strip().removesuffix("%")) for name, share in pairs}
    except ValueError:
        shares = {}
    if given and (not shares or len(shares) < len(pairs)):
        raise click.BadParameter("write each arm once with its share, as in old=0.8,new=0.2")
    return shares


def file_option(*names: str, suffixes: tuple[str, ...], **settings: Any) -> Any:
    """A file to write. Its name must tell its format, so that no log is overwritten by a slip."""

    def check(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
        if path is not None and path.suffix.lower() not in suffixes:
            raise click.BadParameter(f"the file's name must end in {', '.join(suffixes)}")
        return path

    return click.option(*names, type=FILE, callback=check, **settings)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """The keywords of `read_assuming`."""
    options = [
        *(click.option(f"--{name}", metavar="COLUMN", help=use) for name, use in _COLUMNS.items()),
        *(
            click.option(f"--{name}", metavar="A,B", multiple=True, callback=_split_names, help=use)
            for name, use in _COLUMN_LISTS.items()
        ),
        click.option(
            "--shares",
            metavar="A=0.8,B=0.2",
            multiple=True,
            callback=_split_shares,
            help="The arms' known shares of the traffic, as the propensities.",
        ),
        click.option("--items", metavar="FILE", help="A table of the arms' features, a row each."),
        click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
        click.option("--encoding", metavar="NAME", help="Such as cp1251. [default: detected]"),
        click.option(
            "--labels",
            type=click.Choice(["exact", "loose"]),
            help="Whether labels that differ only in case or spacing stay apart.",
        ),
        click.option(
            "--date-order",
            type=click.Choice(["dmy", "mdy", "ymd"]),
            help="The order of day, month and year in a date such as 01/02/24.",
        ),
        *(click.option(f"--{name}", is_flag=True, help=use) for name, use in _FLAGS.items()),
    ]
    for option in reversed(options):
        command = option(command)
    return command


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the table.")
seed = click.option("--seed", type=click.IntRange(0), default=0, help="Random seed. [default: 0]")
trust = click.option(
    "--trust",
    metavar="A,B",
    multiple=True,
    callback=_split_names,
    help="These columns were known before the choice, and are no outcomes. 'all' runs no check.",
)
plot = file_option(
    "--plot",
    suffixes=(".png", ".pdf", ".svg"),
    help="Draw the learning curves and intervals to a PNG, PDF or SVG file.",
)
report = file_option(
    "--report", suffixes=(".html", ".htm"), help="Write what to deploy, and why, to an HTML file."
)


class ListingPolicies(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from rebandit.specs.registry import POLICIES

        rows = [(name, ", ".join(f.name for f in fields(kind))) for name, kind in POLICIES.items()]
        with formatter.section("A POLICY is NAME or NAME:SETTING=VALUE,..."):
            formatter.write_dl([*rows, *_OTHER_FORMS])
