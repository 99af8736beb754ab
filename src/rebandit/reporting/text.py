"""Reports as text for a terminal."""

import shutil
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import click
from wcwidth import wcswidth

from rebandit._utils.formatting import decimals, printable
from rebandit.reporting.advice import advice, digits_of, relative_lift, rows, title, verdict

_MOST_ARMS = 40
_FIXED = "Each value is the mean reward of a policy that does not learn."
_MEANING = {
    "auto": "Each value is the mean reward of a fresh policy over {horizon:,} steps.",
    "replay": "Each value is the mean reward over the accepted events only, so a learner has had "
    "that many steps to learn, not the log's length. No interval is given, because the usual one "
    "misses too often: --method auto has one.",
    "bred": "Each value is the mean of BRED's replicates, of about {horizon:,} steps each. No "
    "interval is given, because their spread leaves out the log's own error: "
    "--method auto has one.",
}


def evaluation(report: dict[str, Any]) -> str:
    """The reader's notes, the ranking, the lifts, the warnings and the decision."""
    columns, meaning = ranking(report)
    table = _table(columns, left=("policy", "verdict"))
    headline, sentences = advice(report)
    decision = click.style(_wrapped([headline]), bold=True) + "\n" + _wrapped([" ".join(sentences)])
    return _sections(
        _heading(report),
        table,
        _wrapped([meaning], hang=""),
        _table(_lifts(report), left=("policy",)),
        _warnings(report),
        decision if report["decision"] else "",
    )


def ranking(report: dict[str, Any]) -> tuple[list[tuple[str, list[str]]], str]:
    """The ranked table's columns, each a title and its cells, and what they mean."""
    shown, digits = rows(report), digits_of(report)
    columns = [("policy", list(map(title, shown))), ("value", _cells(shown, "value", digits))]
    meaning = _MEANING.get(report["method"], _FIXED).format(horizon=shown[0]["horizon"])
    interval = report["level"] and f"{100 * report['level']:g}% interval"
    if interval:
        columns.append((interval, _cells(shown, "interval", digits)))
    if "truth" in shown[0]:
        columns.append(("truth", _cells(shown, "truth", digits)))
        meaning += (
            " The truth is the mean of online runs in the simulation; about one interval in ten "
            "misses it."
        )
    columns.append(("accepted", _cells(shown, "accepted", 0, ",")))
    if interval:
        gaps = ["", *_cells(shown[1:], "difference_interval", digits, "+")]
        columns.append(("effective", _cells(shown, "effective_size", 0, ",")))
        columns += [("gap to the first", gaps), ("verdict", list(map(verdict, shown)))]
        meaning += f" The gap is a paired {interval}; where it includes 0, either may be better."
    for row in filter(lambda row: row["chosen"], shown):
        meaning += (
            f" Of {row['policy']}, the best is {row['chosen']}. The same log chose it, so its "
            "value is corrected for selection bias."
        )
    return columns, meaning


def _lifts(report: dict[str, Any]) -> list[tuple[str, list[str]]]:
    shown, digits = [r for r in rows(report) if r.get("baseline") != "logged"], digits_of(report)
    columns = [
        ("policy", list(map(title, shown))),
        ("lift over the log", _cells(shown, "lift", digits, "+")),
        ("relative", [relative_lift(report, row) for row in shown]),
    ]
    if report["level"]:
        interval = f"{100 * report['level']:g}% interval"
        columns.insert(2, (interval, _cells(shown, "lift_interval", digits, "+")))
    return [column for column in columns if any(column[1])]


def _cells(shown: list[dict[str, Any]], name: str, digits: int, style: str = "") -> list[str]:
    found = (row.get(name) for row in shown)
    pairs = ([] if each is None else each if isinstance(each, list) else [each] for each in found)
    return [" to ".join(f"{end:{style}.{digits}f}" for end in pair) for pair in pairs]


def training(summary: dict[str, Any]) -> str:
    """The reader's notes, what was saved, and the warnings."""
    facts = [
        f"Trained {summary['chosen'] or summary['policy']} and saved it as {summary['output']}.",
        f"Its rows have these columns: {', '.join(summary['columns'][:_MOST_ARMS]) or 'none'}.",
        f"Each arm on offer keeps a probability of at least {summary['floor']:g}."
        if summary["floor"]
        else "The agent may never show some arms, and its log then cannot evaluate other policies. "
        "To prevent that, give --floor, such as --floor 0.01.",
    ]
    return _sections(_heading(summary), _wrapped(facts), _warnings(summary))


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
    facts.append(f"Replay would accept about {summary['replay_accepts']:,} events.")
    arms = summary["balance"]
    if len(arms) > _MOST_ARMS:
        facts.append(f"These are the {_MOST_ARMS} arms shown most; --json lists all {len(arms):,}.")
        arms = sorted(arms, key=lambda arm: -arm["events"])[:_MOST_ARMS]
    means = [arm["mean_reward"] for arm in arms]
    digits = decimals(filter(None, means))
    columns = [
        ("arm", [arm["arm"] for arm in arms]),
        ("events", [f"{arm['events']:,}" for arm in arms]),
        ("if uniform", [f"{arm['events_if_uniform']:,.0f}" for arm in arms]),
        ("mean reward", ["" if mean is None else f"{mean:.{digits}f}" for mean in means]),
    ]
    table = _table(columns, left=("arm",))
    return _sections(
        _heading(summary), _wrapped(facts), table, _warnings(summary) or "No warnings."
    )


def _heading(report: dict[str, Any]) -> str:
    size = "{events:,} events, {arms:,} arms, {features:,} features".format_map(report)
    name = click.style(f"{printable(report['log'])}: {size}", bold=True)
    return f"{name}\n{_wrapped(report['notes'], '  ')}".rstrip()


def _warnings(report: dict[str, Any]) -> str:
    lines = _wrapped(f"WARNING: {message}" for message in report["warnings"])
    return lines and click.style(lines, fg="yellow", bold=True)


def _wrapped(paragraphs: Iterable[str], indent: str = "", hang: str = "  ") -> str:
    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    wrapper = textwrap.TextWrapper(
        width, indent, indent + hang, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(wrapper.fill(printable(paragraph)) for paragraph in paragraphs)


def _table(columns: Sequence[tuple[str, Sequence[object]]], left: Sequence[str]) -> str:
    padded = []
    for head, cells in columns:
        texts = [head, *map(printable, cells)]
        gaps = [" " * (max(map(wcswidth, texts)) - wcswidth(text)) for text in texts]
        padded.append([t + g if head in left else g + t for t, g in zip(texts, gaps, strict=True)])
    header, *lines = ("  ".join(line).rstrip() for line in zip(*padded, strict=True))
    return "\n".join([click.style(header, bold=True), *lines])


def _sections(*sections: str) -> str:
    return "\n\n".join(filter(None, sections))
