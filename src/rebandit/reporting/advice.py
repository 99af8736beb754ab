"""A report's decision and rows in plain words, for the terminal, the plot and the page."""

import os
import shlex
from typing import Any

from rebandit._utils.formatting import LONGEST_NAME, decimals, printable, shortened

Entry = dict[str, Any]


def ranked(report: Entry) -> list[Entry]:
    return sorted(report["results"], key=lambda result: result["rank"])


def rows(report: Entry) -> list[Entry]:
    """The policies from the best down, from cold, and then the baselines."""
    return [*ranked(report), *report["baselines"]]


def as_trained(row: Entry) -> Entry:
    """The row with any trained figures in place of those from cold, which go under `cold`."""
    if not row["trained"]:
        return row | {"cold": None}
    trained = row | row["trained"] | {"cold": row}
    if row.get("baseline") and trained["chosen"]:
        return trained | {"policy": trained["chosen"], "chosen": None}
    return trained


def leading_rows(report: Entry) -> list[Entry]:
    """The rows that are shown first: as trained, where the method tells, from the best down."""
    results = sorted(map(as_trained, ranked(report)), key=lambda row: -row["value"])
    return [*results, *map(as_trained, report["baselines"])]


def title(row: Entry) -> str:
    if row.get("baseline") == "best_single_arm":
        return f"best arm, {row['policy']}"
    return row["policy"]


def verdict(row: Entry) -> str:
    needed = row["events_needed"] and f" (needs about {row['events_needed']:,} events)"
    return (row["verdict"] or "") + (needed or "")


def digits_of(report: Entry) -> int:
    return decimals(row["value"] for row in (*rows(report), *leading_rows(report)))


def relative_lift(report: Entry, row: Entry) -> str:
    """A share of the log's mean reward, where that has a meaning."""
    logged = report["baselines"] and as_trained(report["baselines"][0])["value"]
    return f"{row['lift'] / logged:+.1%}" if logged and logged > 0 else ""


def trained_meaning(report: Entry) -> str:
    floor = f" with a floor of {report['floor']:g}" * bool(report["floor"])
    return (
        f"A trained value is what a policy, trained on this log{floor}, would earn at each new "
        "event without learning more. It is estimated from rewards that the policy did not learn "
        f"from{_span(report, ', among the latest events of the log')}."
        + " A saved agent is scored as it stands, with its own floor."
        * any(map(_is_saved, report["results"]))
    )


def command(report: Entry) -> str:
    """Any command of the decision, with control characters spelt so that a shell restores them."""
    given = report["decision"] and report["decision"]["command"]
    return " ".join(map(_quoted, shlex.split(given or "")))


def _quoted(word: str) -> str:
    if printable(word) == word:
        return shlex.quote(word)
    plain = (
        chr(b) if 32 <= b < 127 and chr(b) not in "\\'" else rf"\{b:03o}" for b in os.fsencode(word)
    )
    return f"$'{''.join(plain)}'"


def _is_saved(row: Entry) -> bool:
    from rebandit.specs.parse import names_agent  # too slow to import for --help

    return names_agent(row["policy"])


def _span(report: Entry, words: str) -> str:
    """The words, if the log changes with time, so that only its later events were scored."""
    return words * (report["baselines"][-1]["trained"]["method"] == "progressive_validation")


def advice(report: Entry) -> tuple[str, list[str]]:
    """A headline, and the sentences that explain it."""
    decision = report["decision"]
    if decision is None:
        return "This method cannot say what to deploy.", [
            f"The method {report['method']} gives no intervals. For a decision, use --method auto."
        ]
    shown = leading_rows(report)
    row = next(each for each in shown if each["policy"] == decision["policy"])
    name, digits = shortened(row["chosen"] or row["policy"], LONGEST_NAME), digits_of(report)
    low, high = (f"{end:+.{digits}f}" for end in row["lift_interval"])
    share = relative_lift(report, row)
    earns = (
        f"{'As it stands' if _is_saved(row) else 'Trained on this log'}, it should earn "
        f"{row['value']:.{digits}f} an event, where the log earned {shown[-2]['value']:.{digits}f}"
        f"{_span(report, ' in its latest events')}: a lift of {row['lift']:+.{digits}f}"
        f"{f' ({share})' * bool(share)}, with a {100 * report['level']:g}% interval of {low} to "
        f"{high}."
    )
    if decision["action"] == "keep":
        return "Keep the present policy.", [
            "No policy that was tried, and no single arm, earns more than the one that made the "
            f"log. The nearest is {name}. {earns}"
        ]
    if decision["action"] != "deploy":
        return "The log cannot tell what to deploy.", [
            f"The most promising is {name}. {earns}",
            *["With several policies tried, that may be chance."] * (row["lift_interval"][0] > 0),
            _what_would_settle(report, decision["events_needed"]),
        ]
    sentences = [earns]
    if row.get("baseline"):
        but = ", but for the floor's random choices" * bool(report["floor"])
        sentences.insert(0, f"That policy shows everyone the same arm{but}.")
    if row["chosen"] or row.get("baseline"):
        sentences.append(
            "The same log chose it, so these figures score that choice on events that had no part "
            "in it."
        )
    if rivals := [shortened(each, LONGEST_NAME) for each in decision["rivals"]]:
        sentences.append(
            f"The log cannot tell it from {' or '.join(rivals)}, so cost or simplicity "
            "may decide between them."
        )
    return f"Deploy {name}.", sentences


def _what_would_settle(report: Entry, needed: int | None) -> str:
    if needed is None:
        remedy = ": see the warnings." if report["warnings"] else "."
        return f"A longer log of the same kind is not expected to settle it{remedy}"
    return (
        f"If that lift is real, a log of about {needed:,} events has an 80% chance of showing it. "
        f"This log has {report['events']:,}."
    )
