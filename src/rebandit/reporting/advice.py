"""A report's decision and rows in plain words, for the terminal, the plot and the page."""

from typing import Any

from rebandit._utils.formatting import decimals

Entry = dict[str, Any]


def ranked(report: Entry) -> list[Entry]:
    return sorted(report["results"], key=lambda result: result["rank"])


def rows(report: Entry) -> list[Entry]:
    """The policies from the best down, and then the baselines."""
    return [*ranked(report), *report["baselines"]]


def title(row: Entry) -> str:
    if row.get("baseline") == "best_single_arm":
        return f"best arm, {row['policy']}"
    return row["policy"]


def verdict(row: Entry) -> str:
    needed = row["events_needed"] and f" (needs about {row['events_needed']:,} events)"
    return (row["verdict"] or "") + (needed or "")


def digits_of(report: Entry) -> int:
    return decimals(row["value"] for row in rows(report))


def relative_lift(report: Entry, row: Entry) -> str:
    """A share of the log's mean reward, where that has a meaning."""
    logged = report["baselines"] and report["baselines"][0]["value"]
    return f"{row['lift'] / logged:+.1%}" if logged and logged > 0 else ""


def advice(report: Entry) -> tuple[str, list[str]]:
    """A headline, and the sentences that explain it."""
    decision = report["decision"]
    if decision is None:
        return "This method cannot say what to deploy.", [
            f"The method {report['method']} gives no intervals. For a decision, use --method auto."
        ]
    row = next(each for each in rows(report) if each["policy"] == decision["policy"])
    name, digits = row["chosen"] or row["policy"], digits_of(report)
    low, high = (f"{end:+.{digits}f}" for end in row["lift_interval"])
    share = relative_lift(report, row)
    earns = (
        f"should earn {row['value']:.{digits}f} an event, where the log earned "
        f"{report['baselines'][0]['value']:.{digits}f}: a lift of {row['lift']:+.{digits}f}"
        f"{f' ({share})' * bool(share)}, with a {100 * report['level']:g}% interval of {low} to "
        f"{high}."
    )
    if decision["action"] == "keep":
        return "Keep the present policy.", [
            "No policy that was tried, and no single arm, earns more than the one that made the "
            f"log. The nearest, {name}, {earns}"
        ]
    if decision["action"] != "deploy":
        return "The log cannot tell what to deploy.", [
            f"The most promising is {name}. It {earns}",
            *["With several policies tried, that may be chance."] * (row["lift_interval"][0] > 0),
            _what_would_settle(report, decision["events_needed"]),
        ]
    sentences = [f"It {earns}"]
    if row.get("baseline"):
        sentences.insert(0, "That policy shows everyone the same arm.")
    if row["chosen"] or row.get("baseline"):
        sentences.append(
            "The same log chose it, so these figures are corrected for selection bias."
        )
    if decision["rivals"]:
        sentences.append(
            f"The log cannot tell it from {' or '.join(decision['rivals'])}, so cost or simplicity "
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
