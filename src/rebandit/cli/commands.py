"""The commands."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from rebandit.cli import options
from rebandit.errors import InputError
from rebandit.reporting import text
from rebandit.specs.defaults import DEFAULT_LEARNER, DEFAULT_POLICIES


@click.command(cls=options.ListingPolicies)
@click.argument("log")
@click.option(
    "--policy",
    "-p",
    "policies",
    metavar="POLICY",
    multiple=True,
    help=f"A policy; repeat to compare. [default: {' '.join(DEFAULT_POLICIES)}]",
)
@click.option(
    "--method",
    type=click.Choice(["auto", "replay", "bred", "ips", "doubly_robust"]),
    default="auto",
    help="auto, the default, is recommended: it alone gives a learner an interval.",
)
@click.option(
    "--floor", type=float, help="Each arm's least probability once trained (auto). [default: 0]"
)
@click.option("--control", metavar="ARM", help="An arm to give each policy's lift over (auto).")
@click.option("--level", type=float, help="The intervals' level (auto). [default: 0.9]")
@click.option("--horizon", type=int, help="Steps from cold (auto). [default: the log's length]")
@click.option("--replicates", type=int, help="Number of replicates (bred). [default: 100]")
@click.option(
    "--jitter",
    type=float,
    help="Noise added to each feature (bred). A learner that reads the features needs it.",
)
@click.option("--window", type=int, help="Resample within windows of so many events (bred).")
@click.option("--propensity-floor", type=float, help="Raise smaller propensities to this.")
@click.option("--threads", type=click.IntRange(1), help="Threads to use. [default: every core]")
@options.seed
@options.as_json
@options.plot
@options.report
@options.trust
@options.reading_options
def evaluate(
    log: str,
    policies: tuple[str, ...],
    as_json: bool,
    plot: Path | None,
    report: Path | None,
    **given: Any,
) -> None:
    """Estimate what policies would earn once trained on a log, and say which to deploy.

    LOG is a table with one event a row (CSV, JSON Lines, Parquet, a workbook, or a folder of
    parts), or a log of Vowpal Wabbit, Open Bandit or Yahoo. Columns with no other role are
    features.

    \b
    Examples:
      rebandit evaluate clicks.csv --policy linucb:alpha=0.3 --policy ucb --report report.html
      rebandit evaluate clicks.csv --policy mymodule:MyPolicy:rate=0.1 --method replay --json
    """
    with _working():
        from rebandit.reporting.assess import assess

        found = assess(log, policies, progress=True, **given)
    _show_evaluation(found, as_json, plot, report)


@click.command()
@click.argument("log")
@options.as_json
@options.trust
@options.reading_options
def inspect(log: str, as_json: bool, trust: tuple[str, ...], **given: Any) -> None:
    """Show how a log is read, its arms and their balance, and any warnings."""
    from rebandit.reporting.assess import read_assuming
    from rebandit.reporting.describe import describe

    summary = {"log": log, **describe(read_assuming(log, progress=True, **given), trust)}
    click.echo(json.dumps(summary, indent=2) if as_json else text.inspection(summary))


@click.command(cls=options.ListingPolicies)
@click.argument("log")
@click.option(
    "--policy",
    "-p",
    metavar="POLICY",
    default=DEFAULT_LEARNER,
    help=f"[default: {DEFAULT_LEARNER}]",
)
@options.file_option(
    "--output", "-o", suffixes=(".npz",), required=True, help="The agent's file, as NAME.npz."
)
@click.option("--floor", default=0.0, help="Each arm's least probability. [default: 0]")
@options.seed
@options.as_json
@options.trust
@options.reading_options
def train(log: str, policy: str, output: Path, as_json: bool, **given: Any) -> None:
    """Train a policy on every event of a log, and save it for rebandit.load.

    \b
    Example:
      rebandit train clicks.csv --policy linucb:alpha=0.5 --floor 0.01 --output agent.npz
    """
    with _working():
        from rebandit.reporting.training import train_and_save

        summary = train_and_save(log, policy, output, progress=True, **given)
    click.echo(json.dumps(summary, indent=2) if as_json else text.training(summary))


@click.command()
@click.option("--save", type=options.FILE, help="Keep the simulated log, as this CSV file.")
@options.seed
@options.as_json
@options.plot
@options.report
def demo(
    save: Path | None, seed: int, as_json: bool, plot: Path | None, report: Path | None
) -> None:
    """Evaluate the default policies on a simulated log, beside their true rewards."""
    if save is not None and save.exists():
        raise InputError(f"{save} exists, and is left as it is. Give --save a new name.")
    with _working(), TemporaryDirectory() as scratch:
        from rebandit.cli.example import assess_example, write_example

        path = save or Path(scratch) / "clicks.csv"
        with _writing(path):
            write_example(path, seed)
        found = assess_example(path, seed)
    if save is None:
        found["decision"]["command"] = None  # its log is gone
    _show_evaluation(found, as_json, plot, report)
    if not as_json:
        if save is None:
            click.echo("\nTo keep this log, and train on it: rebandit demo --save clicks.csv")
        click.echo("\nNext: rebandit inspect YOUR_LOG.csv, then rebandit evaluate YOUR_LOG.csv")


def _show_evaluation(
    report: dict[str, Any], as_json: bool, plot: Path | None, page: Path | None
) -> None:
    curves = report.pop("curves")
    click.echo(json.dumps(report, indent=2) if as_json else text.evaluation(report))
    if plot is not None:
        from rebandit.reporting.plot import save_plot

        with _writing(plot):
            save_plot(report | {"curves": curves}, plot)
    if page is not None:
        from rebandit.reporting.page import save_page

        with _writing(page):
            save_page(report, page)


@contextmanager
def _working() -> Iterator[None]:
    """Say on a terminal why nothing shows yet, and keep a policy's prints out of the results."""
    on_terminal = sys.stderr.isatty()
    if on_terminal:
        click.echo("Working. A policy's first use compiles it.\r", nl=False, err=True)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        if on_terminal:
            click.echo("\r\x1b[K", nl=False, err=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} could not be written: {error.strerror or error}.") from None
