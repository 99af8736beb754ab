"""Reports as text for a terminal."""

import shutil
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import click
from wcwidth import wcswidth

from rebandit._utils.formatting import (
    LONGEST_NAME,
    WIDEST_CELL,
    decimals,
    listed,
    narrowed,
    printable,
    shortened,
)
from rebandit.reporting.advice import (
    advice,
    command,
    digits_of,
    leading_rows,
    relative_lift,
    rows,
    title,
    trained_meaning,
    verdict,
)

_MOST_ARMS, _LONGEST_COMMAND = 40, 1000
_FIXED = "From cold, a value is the mean reward of a policy that does not learn, with no floor."
_MEANING = {
    "auto": "From cold, a value is the mean reward of a policy that starts from nothing and learns "
    "over {horizon:,} steps.",
    "replay": "Each value is the mean reward over the accepted events only, so a learner has had "
    "that many steps to learn, not the log's length. No interval is given, because the usual one "
    "misses too often: --method auto has one.",
    "bred": "Each value is the mean of BRED's replicates, of about {horizon:,} steps each. No "
    "interval is given, because their spread leaves out the log's own error: "
    "--method auto has one.",
}


Columns = list[tuple[str, list[str]]]  # each a title and its cells


def evaluation(report: dict[str, Any]) -> str:
    """The reader's notes, the trained values, those from cold, the warnings and the decision."""
    columns, meaning = ranking(report)
    ranked = _table(columns, left=("policy", "verdict")), _wrapped([meaning], hang="")
    if not report["decision"]:
        shown = [row for row in rows(report) if row.get("baseline") != "logged"]
        lifts = [("policy", list(map(title, shown))), *_lifts(report, shown)]
        return _sections(_heading(report), *ranked, _table(lifts, ("policy",)), _warnings(report))
    columns, meaning = trained_table(report, leading_rows(report))
    headline, sentences = advice(report)
    return _sections(
        _heading(report),
        _table(columns, left=("policy",)),
        _wrapped([meaning], hang=""),
        *ranked,
        _warnings(report),
        click.style(_wrapped([headline]), bold=True) + "\n" + _wrapped([" ".join(sentences)]),
        _to_train(command(report)),
    )


def _to_train(line: str) -> str:
    """A command cut short would not run."""
    if len(line) > _LONGEST_COMMAND:
        return "The command to train it is too long to show here. --json gives it."
    return line and f"To train it:\n{line}"


def trained_table(report: dict[str, Any], shown: list[dict[str, Any]]) -> tuple[Columns, str]:
    """The columns of rows as trained, and what they mean."""
    meaning = trained_meaning(report)
    for row in filter(lambda row: row["chosen"], shown):
        meaning += f" Of {row['policy']}, training picks {shortened(row['chosen'], LONGEST_NAME)}."
    if "truth" in shown[0]:
        meaning += " The truth is known from the simulation; about one interval in ten misses it."
    return [*_values(report, shown, "trained"), *_lifts(report, shown)], meaning


def ranking(report: dict[str, Any]) -> tuple[Columns, str]:
    """The columns of the ranking from cold, and what they mean."""
    shown = rows(report)
    columns = _values(report, shown, "from cold" if report["decision"] else "value")
    meaning = _MEANING.get(report["method"], _FIXED).format(horizon=shown[0]["horizon"])
    columns.append(("accepted", _cells(shown, "accepted", 0, ",")))
    if report["level"]:
        gaps = ["", *_cells(shown[1:], "difference_interval", digits_of(report), "+")]
        columns.append(("effective", _cells(shown, "effective_size", 0, ",")))
        columns += [("gap to the first", gaps), ("verdict", list(map(verdict, shown)))]
        meaning += (
            f" The gap is a paired {_interval(report)}; where it includes 0, either may be better. "
            "Gaps and verdicts are from cold, and the decision rests on the trained values."
        )
    for row in filter(lambda row: row["chosen"], shown):
        meaning += (
            f" Of {row['policy']}, the best from cold is {row['chosen']}. The same log chose it, "
            "so its value is corrected for selection bias."
        )
    return columns, meaning


def _values(report: dict[str, Any], shown: list[dict[str, Any]], head: str) -> Columns:
    digits = digits_of(report)
    columns = [("policy", list(map(title, shown))), (head, _cells(shown, "value", digits))]
    if report["level"]:
        columns.append((_interval(report), _cells(shown, "interval", digits)))
    if "truth" in shown[0]:
        columns.append(("truth", _cells(shown, "truth", digits)))
    return columns


def _lifts(report: dict[str, Any], shown: list[dict[str, Any]]) -> Columns:
    lifted, digits = [{} if r.get("baseline") == "logged" else r for r in shown], digits_of(report)
    columns = [
        ("lift over the log", _cells(lifted, "lift", digits, "+")),
        ("lift's interval", _cells(lifted, "lift_interval", digits, "+")),
        ("relative", [relative_lift(report, row) if row else "" for row in lifted]),
    ]
    return [column for column in columns if any(column[1])]


def _interval(report: dict[str, Any]) -> str:
    return f"{100 * report['level']:g}% interval"


def _cells(shown: list[dict[str, Any]], name: str, digits: int, style: str = "") -> list[str]:
    found = (row.get(name) for row in shown)
    pairs = ([] if each is None else each if isinstance(each, list) else [each] for each in found)
    return [" to ".join(f"{end:{style}.{digits}f}" for end in pair) for pair in pairs]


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
    name = click.style(f"{printable(narrowed(report['log']))}: {size}", bold=True)
    return f"{name}\n{_wrapped(report['notes'], '  ')}".rstrip()


def _warnings(report: dict[str, Any]) -> str:
    lines = _wrapped(f"WARNING: {message}" for message in report["warnings"])
    return lines and click.style(lines, fg="yellow", bold=True)


def _wrapped(paragraphs: Iterable[str], indent: str = "", hang: str = "  ") -> str:
    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    wrapper = textwrap.TextWrapper(
        width, indent, indent + hang, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(wrapper.fill(printable(narrowed(paragraph))) for paragraph in paragraphs)


def _table(columns: Sequence[tuple[str, Sequence[object]]], left: Sequence[str]) -> str:
    padded = []
    for head, cells in columns:
        texts = [head, *(shortened(printable(cell), WIDEST_CELL) for cell in cells)]
        gaps = [" " * (max(map(wcswidth, texts)) - wcswidth(text)) for text in texts]
        padded.append([t + g if head in left else g + t for t, g in zip(texts, gaps, strict=True)])
    header, *lines = ("  ".join(line).rstrip() for line in zip(*padded, strict=True))
    return "\n".join([click.style(header, bold=True), *lines])


def _sections(*sections: str) -> str:
    return "\n\n".join(filter(None, sections))
