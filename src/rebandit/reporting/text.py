"""Reports as text for a terminal."""

import shutil
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import click
from wcwidth import wcswidth

from rebandit._utils.formatting import (
    LONGEST_NAME,
    decimals,
    listed,
    narrowed,
    printable,
    shortened,
)
from rebandit.reporting.story import Column, Section, Story
from rebandit.reporting.units import label, unmarked

_MOST_ARMS, _LONGEST_COMMAND, _CHART_WIDTH = 40, 1000, 31
_COLOURS = {"void": "red", "good": "green", "warning": "yellow"}


def evaluation(report: dict[str, Any]) -> str:
    """The report's story. Its headline comes again at the end, where a terminal stops scrolling."""
    story = Story(report)
    first, *rest = story.sections()
    return _sections(
        f"{printable(narrowed(report['log']))}: {story.size}",
        *(_section(story, each) for each in (first, *rest)),
        _title(f"In short: {first.title}" + " Mind the warnings." * bool(story.lesser), first),
    )


def _title(text: str, section: Section) -> str:
    return click.style(_wrapped([unmarked(text)]), fg=_COLOURS.get(section.tone), bold=True)


def _section(story: Story, section: Section) -> str:
    command = section.command
    if len(command) > _LONGEST_COMMAND:  # cut short, it would not run
        command = "The command is too long to show here. --json gives it."
    items = _warnings(section.items) if section.tone else _wrapped(section.items, "  ")
    opening = [
        _title(section.title, section),
        _wrapped(map(unmarked, section.lead), hang=""),
        items,
        command,
    ]
    return _sections(
        "\n".join(filter(None, opening)),
        _table(section.table),
        _chart(story) if section.chart else "",
        _wrapped(map(unmarked, section.notes), hang=""),
        section.alert and click.style(section.alert, fg="yellow", bold=True),
    )


def _chart(story: Story) -> str:
    """Each policy's interval as a bar, beside what the policy does."""

    def cell(value: float) -> int:
        return round(story.place(value) * (_CHART_WIDTH - 1))

    lines = []
    for row in story.rows:
        bar, at = [" "] * _CHART_WIDTH, cell(row["value"])
        low, high = map(cell, row["interval"] or [row["value"]] * 2)
        bar[low : high + 1] = "-" * (high + 1 - low)
        bar[at] = "o"
        mark = " (recommended)" * (story.advises and row is story.rows[0])
        words = unmarked(f"{label(row['name'])}{mark} {row['does']}")
        words = _wrapped([words], " " * (_CHART_WIDTH + 4))
        lines.append(f"|{''.join(bar)}|{words[_CHART_WIDTH + 2 :]}")
    least, most = map(story.units.value, story.axis)
    return "\n".join([*lines, f"{least} {most:>{max(_CHART_WIDTH + 1 - len(least), 1)}}"])


def training(summary: dict[str, Any]) -> str:
    """The reader's notes, what was saved, and the warnings."""
    name = shortened(summary["chosen"] or summary["policy"], LONGEST_NAME)
    columns = listed(list(map(shortened, summary["columns"])), _MOST_ARMS)
    facts = [
        f"Trained {name} and saved it as {summary['output']}.",
        f"Its rows have these columns: {columns or 'none'}.",
        f"Each arm on offer keeps a probability of at least {summary['floor']:g}."
        if summary["floor"]
        else "The agent may never show some arms, and its log then cannot evaluate other policies. "
        "To prevent that, give --floor, such as --floor 0.01.",
    ]
    return _sections(_heading(summary), _wrapped(facts), _warnings(summary["warnings"]))


def inspection(summary: dict[str, Any]) -> str:
    """The reader's notes, the log's ranges, a row for each arm, and the warnings."""
    facts = [
        f"{name}: {spread['min']:.4g} to {spread['max']:.4g}, mean {spread['mean']:.4g}."
        for name, spread in (
            ("Rewards", summary["reward"]),
            ("Propensities", summary["propensity"]),
            ("Arms on offer", summary["pool_size"]),
        )
        if spread and (name != "Arms on offer" or spread["min"] < summary["arms"])
    ]
    pages = f"{summary['pages']:,} pages" if summary["pages"] else "Pages"
    facts += [f"{pages} of up to {summary['slots']} slots."] * (summary["slots"] > 1)
    facts.append(f"Replay would accept about {summary['replay_accepts']:,} events.")
    arms = summary["balance"]
    if len(arms) > _MOST_ARMS:
        facts.append(f"These are the {_MOST_ARMS} arms shown most; --json lists all {len(arms):,}.")
        arms = sorted(arms, key=lambda arm: -arm["events"])[:_MOST_ARMS]
    means = [arm["mean_reward"] for arm in arms]
    digits = decimals(filter(None, means))
    columns = [
        Column("arm", [label(arm["arm"]) for arm in arms], is_text=True),
        Column("events", [f"{arm['events']:,}" for arm in arms]),
        Column("if uniform", [f"{arm['events_if_uniform']:,.0f}" for arm in arms]),
        Column("mean reward", ["" if mean is None else f"{mean:.{digits}f}" for mean in means]),
    ]
    warnings = _warnings(summary["warnings"]) or "No warnings."
    return _sections(_heading(summary), _wrapped(facts), _table(columns), warnings)


def _heading(report: dict[str, Any]) -> str:
    size = "{events:,} events, {arms:,} arms, {features:,} features".format_map(report)
    name = click.style(f"{printable(narrowed(report['log']))}: {size}", bold=True)
    return f"{name}\n{_wrapped(report['notes'], '  ')}".rstrip()


def _warnings(messages: Iterable[str]) -> str:
    lines = _wrapped(f"WARNING: {message}" for message in messages)
    return lines and click.style(lines, fg="yellow", bold=True)


def _wrapped(paragraphs: Iterable[str], indent: str = "", hang: str = "  ") -> str:
    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    wrapper = textwrap.TextWrapper(
        width, indent, indent + hang, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(wrapper.fill(printable(narrowed(each))) for each in paragraphs)


def _table(columns: Sequence[Column]) -> str:
    padded = []
    for column in columns:
        texts = list(map(unmarked, (column.title, *column.cells)))
        gaps = [" " * (max(map(wcswidth, texts)) - wcswidth(text)) for text in texts]
        padded.append(
            [t + g if column.is_text else g + t for t, g in zip(texts, gaps, strict=True)]
        )
    rows = list(zip(*padded, strict=True))
    lines = ["  ".join(row).rstrip() for row in rows]
    # Where a row would wrap, its words take a line above its numbers. A file has room for any row.
    if max(map(wcswidth, lines), default=0) > shutil.get_terminal_size((10**6, 24)).columns:
        at = [column.is_text or column.minor for column in columns].index(False)
        words = (": ".join(map(str.strip, row[:at])) for row in rows)
        lines = [f"{a}\n  {'  '.join(b[at:])}".rstrip() for a, b in zip(words, rows, strict=True)]
    return "\n".join(lines)


def _sections(*sections: str) -> str:
    return "\n\n".join(filter(None, sections))
